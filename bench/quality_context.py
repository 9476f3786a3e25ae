"""The context method's figures in docs/benchmarks.md. It takes about half an hour.

usage: python bench/quality_context.py [FOLDER]   (which receives each left-out list as TSV)
"""

import random
import sys
import time
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np
from common import DATA, print_table
from fit_context import NOVELS, fit, novels

import senta
from senta.sources.lists import read_gold

FIGURES = ("rows", "recall", "p_at_1000", "ap")
ADDED, CHANGED = 0.3, 0.03  # Of the text, and of the words in a near copy.


def figures(units, name, **options):
    """With the recall of the first 20,000 rows."""
    gold, options = (
        DATA / f"general/{name}.gold.tsv",
        options | {"ordered": True, "min_attested": 5},
    )
    whole, top = (senta.evaluate(rows, gold, **options) for rows in (units, units[:20_000]))
    return *(whole[figure] for figure in FIGURES), top["recall"]


def left_out(language, folder):
    corpus, name = novels(language), f"{language}_novels"
    entries = [*read_gold(DATA / f"general/{name}.gold.tsv", 0)]
    half = random.Random(0).sample(entries, len(entries) // 2)
    with patch("senta.methods.context.shipped", fit([n for n in NOVELS if n != language]).get):
        units, refitted = senta.extract(corpus), senta.extract(corpus, lexicon=half)
    if folder:
        units.write(Path(folder, f"{name}.tsv"))
    yield f"{name}, senta", *figures(senta.extract(corpus, method="senta"), name)
    yield f"{name}, left out", *figures(units, name)
    yield "the same, on half the gold list", *figures(units, name, known=half)
    yield "the same, with the other half as lexicon", *figures(refitted, name, known=half)
    yield f"{name}, shipped weights", *figures(shipped := senta.extract(corpus), name)
    if language == "en":
        yield "slots, left out", *figures(units, "en_novels_slots")
        yield "slots, shipped weights", *figures(shipped, "en_novels_slots")


def sentences(corpus, share):
    forms, starts = corpus.forms.take(corpus.tokens).tolist(), corpus.sentence_starts.tolist()
    return [forms[a:b] for a, b in pairwise(starts) if b <= share * len(corpus)]


def repetition():
    """What additions do to the first 1,000 rows of English."""
    corpus, rng = novels("en"), np.random.default_rng(0)
    text, others = sentences(corpus, 1), senta.read(DATA / "en_novels/b")
    words = [word for sentence in text[:20_000] for word in sentence]
    near = [
        [words[rng.integers(len(words))] if changes else word for word, changes in pairs]
        for sentence in sentences(corpus, ADDED)
        for pairs in [zip(sentence, rng.random(len(sentence)) < CHANGED, strict=True)]
    ]
    new, first = sentences(others, ADDED * len(corpus) / len(others)), None
    for title, added in (
        ("nothing", []),
        ("near copies", near),
        ("new text", new),
        ("itself", text),
    ):
        longer, start = senta.read(text + added), time.perf_counter()
        top = set(senta.extract(longer)[:1000].columns()["phrase"])
        first = first or top
        yield title, len(longer), len(first - top), time.perf_counter() - start


if __name__ == "__main__":
    folder = sys.argv[1] if sys.argv[1:] else None
    rows = (row for language in NOVELS for row in left_out(language, folder))
    print_table(["List", *FIGURES, "recall at 20,000"], rows)
    print_table(["Added", "Tokens", "Rows that left the top 1,000", "Seconds"], repetition())
