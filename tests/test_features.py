"""The features of the method `context` and its perceptron, against plain restatements."""

import math
from collections import Counter, defaultdict
from statistics import fmean

import numpy as np
import oracle
import pytest
from support import prose

import senta
from senta._core import mates, perceptron
from senta.engine.shapes import offsets
from senta.methods.context import describing
from senta.ranking.perceptron import shipped
from senta.runtime.resources import Allowance

SLICES, TOKENS = 128, 4096  # So the slices are equal.
SAMPLE, COMPARED = 40, 20
EDGE = ""


def close_to(expected):
    return pytest.approx(expected, abs=2e-4)


class Described:
    """A corpus, and the kernels' features of each n-gram that passes the sieve."""

    def __init__(self):
        self.sentences = prose(TOKENS - 500) + [["fast", "asleep"], ["fast", "asleep", "!"]] * 2
        self.sentences += [[*s[: n % 3], "by", "far", s[3]] for n, s in enumerate(prose(900, 2))]
        self.sentences += [["."]] * (TOKENS - sum(map(len, self.sentences)))
        self.counts = Counter(token for sentence in self.sentences for token in sentence)
        self.places, position = defaultdict(list), 0
        for sentence in self.sentences:
            for start, token in enumerate(sentence):
                self.places[token].append((position + start, sentence, start))
            position += len(sentence)

        search = senta.extract(self.sentences, top=0)._search
        search._original = search.corpus  # Copies count too.
        with Allowance().open() as resources:
            _, units, profiles, text = search.sift(resources)
        by_role = [describing.mates_in(units, profiles, role) for role in range(mates.ROLE_COUNT)]
        features, fillers = describing.describe_units(text, profiles, units, np.stack(by_role, 1))
        words = search.words.take(profiles.word_of_code).tolist()
        self.rank = {word: code for code, word in enumerate(words[1:-1], 1)}
        self.vectors = profiles.codes["vector"].astype(float)
        self.features, self.fillers = {}, {}
        for row, shape in enumerate(units.shapes.tolist()):
            at = dict(zip(offsets(shape), units.words[row], strict=False))
            gram = tuple(words[at[k]] if k in at else None for k in range(shape.bit_length()))
            self.features[gram] = features[row]
            self.fillers[gram] = [words[code] for code in fillers[row] if code]
        commonest = sorted(self.features, key=lambda gram: -len(self.uses(gram)))
        self.some = commonest[:30] + commonest[30::7] + [("fast", "asleep")]
        assert len(self.uses(commonest[0])) > SAMPLE

    def uses(self, gram):
        return [
            (position, sentence, start)
            for position, sentence, start in self.places[gram[0]]
            if len(sentence) >= start + len(gram)
            and all(word in (None, sentence[start + k]) for k, word in enumerate(gram))
        ]

    def tokens_at(self, gram, offset):
        """In evenly spaced uses. A rare word is None."""
        uses = self.uses(gram)
        if len(uses) > SAMPLE:
            uses = [uses[i * len(uses) // SAMPLE] for i in range(SAMPLE)]
        tokens = [s[k + offset] if 0 <= k + offset < len(s) else EDGE for _, s, k in uses]
        return [token if token == EDGE or token in self.rank else None for token in tokens]

    def rarity(self, token):
        uses = len(self.sentences) + 1 if token == EDGE else self.counts[token]
        return math.log(TOKENS / max(uses, 2))

    def vector(self, token):
        return self.vectors[-1 if token == EDGE else self.rank.get(token, 0)]


@pytest.fixture(scope="module")
def described():
    return Described()


def is_mark(token):
    return token is not None and not oracle.has_letter(token)


@pytest.mark.parametrize("side", ["before", "after", "gap"])
def test_company(described, side):
    for gram in described.some:
        found = described.features[gram][side]
        if side == "gap" and None not in gram:
            assert not any(found.tobytes())
            continue
        offset = gram.index(None) if side == "gap" else {"before": -1, "after": len(gram)}[side]
        tokens = described.tokens_at(gram, offset)
        words, n = Counter(t for t in tokens if t and not is_mark(t)), len(tokens)
        vectors = np.array([*map(described.vector, tokens)])
        cosines, centre = vectors @ vectors.T, vectors.mean(0)
        expected = {
            "at_edge": tokens.count(EDGE) / n,
            "at_mark": fmean(map(is_mark, tokens)),
            "commonest": max(words.values(), default=0) / n,
            "repeats": math.sqrt(sum(f * (f - 1) for f in words.values()) / (n * (n - 1))),
            "rarity": fmean(map(described.rarity, tokens)),
        }
        assert {name: found["company"][name] for name in expected} == close_to(expected), gram
        if EDGE not in tokens:
            likeness = (cosines.sum() - cosines.trace()) / (n * (n - 1))
            assert found["company"]["likeness"] == close_to(likeness)
        with_last = centre @ described.vector(gram[-1]) / math.sqrt(centre @ centre + 1e-6)
        assert found["has_last_word"] == close_to(with_last)


def test_standing_alone(described):
    for gram in described.some:
        around = [
            *zip(
                *(described.tokens_at(gram, len(gram) * (k >= 0) + k) for k in (-1, 0, 1)),
                strict=True,
            )
        ]
        between_marks = fmean(is_mark(a) and is_mark(b) for a, b, _ in around)
        as_sentence = fmean(a == EDGE and is_mark(b) and c == EDGE for a, b, c in around)
        found = described.features[gram]["alone"]
        assert [found["between_marks"], found["as_sentence"]] == close_to(
            [between_marks, as_sentence]
        )


def test_attraction_and_spread(described):
    for gram in described.some:
        uses, at = described.uses(gram), oracle.members(gram)
        f, rests = len(uses), [len(described.uses(oracle.without(gram, i))) for i in at]
        rarities = [described.rarity(gram[i]) for i in at]
        first_pair = len(described.uses(gram[: at[1] + 1]))
        of_ends = [math.log(f / rests[i]) + rarities[i] for i in (0, -1)]
        expected = {
            "ne": math.log(f / fmean(rests)),
            "of_prefix": math.log(f / rests[-1]),
            "of_suffix": math.log(f / rests[0]),
            "of_rarest_word": math.log(f / min(described.counts[gram[i]] for i in at)),
            "of_first_pair": math.log(f / first_pair),
            "of_inner_subgrams": math.log(f / fmean(rests[1:-1] or [f])),
            "pmi_of_first": of_ends[0],
            "pmi_of_last": of_ends[1],
            "least_pmi": min(of_ends),
            "pmi_of_first_pair": math.log(first_pair / TOKENS) + sum(rarities[:2]),
            "pmi_of_all": (math.log(f / TOKENS) + sum(rarities)) / (len(at) - 1),
        }
        found = described.features[gram]
        assert {name: found["attraction"][name] for name in expected} == close_to(expected), gram
        slices = len({position * SLICES // TOKENS for position, _, _ in uses})
        by_chance = SLICES * (1 - math.exp(-f / SLICES))
        spread = found["spread"]  # Cython shows a struct of two floats as a complex number.
        assert [found["frequency"], spread.real, spread.imag] == close_to(
            [math.log(f), math.log(slices), math.log(slices / by_chance)]
        )


@pytest.mark.parametrize(("role", "member"), [("of_first", 0), ("of_last", -1), ("of_second", 1)])
def test_mates(described, role, member):
    frames = defaultdict(list)
    for gram in described.features:
        at = oracle.members(gram)
        if role != "of_second" or len(at) > 2:
            frames[gram[: at[member]], gram[at[member] + 1 :]].append(gram[at[member]])
    assert role == "of_second" or max(map(len, frames.values())) > COMPARED
    for (head, tail), words in frames.items():
        uses = {word: len(described.uses((*head, word, *tail))) for word in words}
        words.sort(key=lambda word: (-uses[word], described.rank[word]))
        for place, word in enumerate(words):
            of_stem = [other for other in words[:COMPARED] if other[:4] == word[:4]]
            cosines = {
                other: max(described.vector(word) @ described.vector(other), 0)
                for other in words[:COMPARED]
                if other not in of_stem
            }
            expected = {
                "likest": max(cosines.values(), default=0),
                "number": math.log(len(words)),
                "number_alike": math.log1p(sum(cosine**4 for cosine in cosines.values())),
                "uses_alike": math.log1p(
                    sum(c**4 * uses[w] for w, c in cosines.items()) / uses[word]
                ),
                "uses_of_stem": math.log1p(sum(uses[w] for w in of_stem if w != word) / uses[word]),
                "rank": math.log1p(place),
            }
            found = described.features[*head, word, *tail]["freedom"][role]
            assert {name: found[name] for name in expected} == close_to(expected)


def test_fillers_are_the_commonest_if_they_make_up_half(described):
    sizes = set()
    for gram, fillers in described.fillers.items():
        tokens = described.tokens_at(gram, gram.index(None)) if None in gram else []
        usual = Counter(filter(None, tokens)).most_common(3)
        usual = {token: uses for token, uses in usual if uses > 1 or len(tokens) <= 3}
        assert fillers == ([*usual] if 2 * sum(usual.values()) >= len(tokens) else []), gram
        sizes.add(len(fillers))
    assert sizes == {0, 1, 2, 3}


def test_the_perceptron_equals_numpy_and_ignores_the_batch():
    rng, inputs, blocks = np.random.default_rng(0), 13, 3
    features = rng.standard_normal((50, inputs), np.float32)
    bounds = np.sort(rng.standard_normal((2, inputs), np.float32), 0)
    weights = rng.standard_normal((blocks, inputs + 1, perceptron.BLOCK_SIZE), np.float32)
    outputs = rng.standard_normal((blocks, perceptron.BLOCK_SIZE), np.float32)
    hidden = np.column_stack([np.clip(features, *bounds), np.ones(50)]) @ np.hstack(weights)
    odds = perceptron.log_odds(features, np.arange(50), bounds, weights, outputs)
    assert odds == close_to(np.maximum(hidden, 0) @ outputs.ravel())
    rows = np.array([41, 7])
    assert (perceptron.log_odds(features, rows, bounds, weights, outputs) == odds[rows]).all()


def test_weights_for_other_features_are_refused():
    with pytest.raises(ValueError, match="other features"):
        shipped("gapped").log_odds(np.zeros((1, 5), np.float32), np.arange(1))
