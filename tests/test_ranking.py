"""The score of the method `senta`, against the table of factors in docs/method.md."""

import math
import random
from collections import defaultdict
from typing import NamedTuple

import oracle
import pytest
from support import by_the_papers

SLICES = 128
TOKENS = 4096  # A multiple of SLICES, so that the slices are equal.

# Model-written. `the` is never last, so it never closes a stretch.
EXPRESSIONS = [
    "by and large",
    "the end",
    "the Old Bailey",
    "New York",
    "new york",
    "Red Sea",
    "page 12",
    "b2 bomber",
    "extraordinary circumstances",
    "õige käsi",
    "stop , thief",
    "neither * * nor",
    "as * as possible",
]


class Word(NamedTuple):
    probability: float
    opens: float
    closes: float
    capitalised: float

    @classmethod
    def of(cls, uses):
        """A use is a token with its two neighbours. The shares of edges are smoothed."""
        opens = sum(not oracle.has_letter(before) for before, _, _ in uses)
        closes = sum(not oracle.has_letter(after) for _, _, after in uses)
        return cls(
            probability=len(uses) / TOKENS,
            opens=(opens + 0.2) / (len(uses) + 1),
            closes=(closes + 0.2) / (len(uses) + 1),
            capitalised=sum(token[0].isupper() for _, token, _ in uses) / len(uses),
        )


def factors(unit, words, spread):
    first, last, size = words[unit.words[0]], words[unit.words[-1]], len(unit.words)
    by_chance = math.prod(words[word].probability for word in unit.words)
    pmi = math.log2(unit.count / TOKENS / by_chance) / (size - 1)
    return {
        "spread": math.log2(1 + spread),
        "attraction": math.log2(1 + 2**pmi),
        "first opens": (1 - first.opens) ** 0.75,
        "last opens": (1 - last.opens) ** 0.75,
        "first is frequent": min(1, 0.005 / first.probability) ** 0.25,
        "last is frequent": min(1, 0.005 / last.probability) ** 0.25,
        "first closes": min(1, 10 * first.closes) ** 0.12,
        "last closes": min(1, 4 * last.closes) ** 0.2,
        "first is long": (4 / max(4, len(unit.words[0]))) ** 0.6,
        "last is long": (4 / max(4, len(unit.words[-1]))) ** 0.6,
        "capitals": 1 - 0.5 * min(words[word].capitalised for word in unit.words),
        "digit": 0.1 if any(map(str.isdigit, unit.phrase)) else 1,
        "words": (size - 1) ** -0.3,
        "gaps": 0.4 ** (unit.offsets[-1] + 1 - size),
    }


def spread_of(unit, sentences):
    """The number of slices in which some occurrence starts."""
    slices, position = set(), 0
    for sentence in sentences:
        for start in range(len(sentence) - unit.offsets[-1]):
            members = zip(unit.offsets, unit.words, strict=True)
            if all(sentence[start + offset].lower() == word for offset, word in members):
                slices.add((position + start) * SLICES // TOKENS)
        position += len(sentence)
    return len(slices)


@pytest.fixture(scope="module")
def sentences():
    rng = random.Random(0)
    fillers = [a + b + c for a in "bdfgklmnprst" for b in "aeiou" for c in "bdfgklmnprst"]
    found = []
    while (room := TOKENS - sum(map(len, found))) > 0:
        expression = rng.choices(EXPRESSIONS, range(len(EXPRESSIONS), 0, -1))[0]
        before, after = (rng.choice(["", "", "*", "* *", "* , *", ","]) for _ in range(2))
        pattern = f"{before} {expression} {after}".split()[:room]
        found.append([rng.choice(fillers) if token == "*" else token for token in pattern])
    return found


@pytest.mark.parametrize("threads", [1, 3])
def test_the_score_is_the_product_of_its_factors(sentences, threads):
    uses = defaultdict(list)
    for sentence in sentences:
        for use in zip([".", *sentence[:-1]], sentence, [*sentence[1:], "."], strict=True):
            uses[use[1].lower()].append(use)
    words = {word: Word.of(its_uses) for word, its_uses in uses.items()}
    units = by_the_papers(sentences, threads=threads)
    expected = {unit.phrase: factors(unit, words, spread_of(unit, sentences)) for unit in units}
    for name in expected["by and large"]:
        values = {of_unit[name] for of_unit in expected.values()}
        assert len(values) > 1, f"the corpus must tell the factor {name!r} from a constant"
    products = {phrase: math.prod(of_unit.values()) for phrase, of_unit in expected.items()}
    assert {unit.phrase: unit.score for unit in units} == pytest.approx(products, rel=1e-9)


@pytest.mark.parametrize(("count", "spread"), [(16, 2), (16, 16), (128, 127), (256, SLICES)])
def test_only_spread_tells_apart_the_same_sentences_in_two_orders(count, spread):
    def score(slice_count):
        slices = [[] for _ in range(SLICES)]
        for use in range(count):
            slices[use % slice_count].append(["dry", "dock"])
        padded = [part + [[".", "."]] * (count - len(part)) for part in slices]
        (unit,) = by_the_papers([sentence for part in padded for sentence in part])
        return unit.score

    assert score(spread) / score(1) == pytest.approx(math.log2(1 + spread))
