"""A seeded corpus of any size, with about as many repeated n-grams as English novels have.

usage: python bench/synthetic.py TOKENS OUTPUT.tok

Words follow Zipf's law over a vocabulary of two million. A share of the text comes from a
Zipf-distributed stock of five million phrases, some with an open slot. Nothing is copied.
"""

import sys

import numpy as np

from senta._core.count import count_grams
from senta._core.phrases import take_lines
from senta.corpus.strings import Lines, as_lines
from senta.engine.shapes import plan
from senta.engine.text import Alphabet, Text
from senta.runtime.resources import Allowance

WORDS, PHRASES, LONGEST = 2_000_000, 5_000_000, 4
COMMA, STOP, SLOT = WORDS, WORDS + 1, WORDS + 2
ITEMS_AT_A_TIME = 1 << 20


def zipf(rng, size, count, exponent, offset):
    """By the inverse of the continuous distribution."""
    low, high = offset ** (1 - exponent), (count + offset) ** (1 - exponent)
    drawn = rng.uniform(high, low, size) ** (1 / (1 - exponent)) - offset
    return np.minimum(drawn, count - 1).astype(np.uint32)


def write(tokens, path):
    rng = np.random.default_rng(2003)

    def words(size):
        return zipf(rng, size, WORDS, 1.22, 3.0)

    syllables = [c + v for c in "ptkmnslrvh" for v in "aeiou"]
    spellings = (
        "".join(syllables[number // 50**k % 50] for k in range(4) if k == 0 or number >= 50**k)
        for number in range(WORDS)
    )
    vocabulary = Lines(as_lines([*spellings, ",", "."]))
    stock = words((PHRASES, LONGEST))
    stock[rng.random(PHRASES) < 0.2, 1] = SLOT
    sizes = rng.choice([2, 3, 4], PHRASES, p=[0.6, 0.3, 0.1])
    with open(path, "wb") as file:
        while tokens > 0:
            chosen = zipf(rng, ITEMS_AT_A_TIME, PHRASES, 1.01, 30.0)
            items, size, kind = stock[chosen], sizes[chosen], rng.random(ITEMS_AT_A_TIME)
            size[kind < 0.72] = 1
            items[kind < 0.72, 0] = SLOT
            items[kind < 0.2, 0] = COMMA
            items[kind < 0.065, 0] = STOP
            text = items[np.arange(LONGEST) < size[:, None]][:tokens]
            text[text == SLOT] = words((text == SLOT).sum())
            ends = np.where(text == STOP, ord("\n"), ord(" ")).astype(np.uint8)
            file.write(take_lines(vocabulary.data, vocabulary.starts, text, ends))
            tokens -= len(text)


def frequent_occurrences(corpus):
    """Per token: the occurrences of n-grams, of any shape, that are seen twice or more."""
    shapes, total = plan(10, None, 6), 0
    with Allowance().open() as resources:
        text = Text.of(corpus, Alphabet.plain(corpus), 2, resources.threads)

    def add(records, _):
        nonlocal total
        large = records["position"][records["count"] == 0][1::3]  # See grams.pxd.
        total += int(records["count"].sum() + large.sum())

    count_grams(
        text.ranks, text.counts, text.document_starts, text.pages, shapes.steps, shapes.numbers,
        1, len(text.counts), 0xFFFF, 2, 1 << 20, add,
    )  # fmt: skip
    return total / len(corpus)


if __name__ == "__main__":
    write(int(float(sys.argv[1])), sys.argv[2])
