"""Why one n-gram was elected or not, worked out from the text alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from senta._core.arrays import Floats, Ids, Integers
from senta._core.count import positions_of
from senta._core.elect import associate, passes, sift
from senta._core.layout import MAX_OFFSET, MEASURES
from senta._core.probe import matching, tally_around
from senta.corpus.strings import Lines
from senta.engine.shapes import Rules, Sieve, fits
from senta.engine.text import Text
from senta.errors import printable

RankedWords = tuple[tuple[int, int], ...]  # (offset, rank) by rising offset, from any origin.
_VERDICTS = {"elected": "Elected", "listed": "Listed", "beaten": "Not elected"}


@dataclass(frozen=True)
class Explanation:
    """`print` it for a sentence. Scores are 0 for a phrase that never occurs."""

    phrase: str
    count: int
    ne: float
    me: float
    reason: str  # docs/reference.md lists them.
    detail: str
    rival: str | None = None  # What beat it, and with what value of the measure.
    rival_score: float | None = None

    @property
    def elected(self) -> bool:
        return self.reason == "elected"

    @property
    def listed(self) -> bool:
        return self.reason in ("elected", "listed")

    def __str__(self) -> str:
        figures = f"{self.phrase}: count {self.count:,}, NE {self.ne:.4g}, ME {self.me:.4g}"
        verdict = f"{_VERDICTS.get(self.reason, 'Not listed')}: {self.detail}"
        return "\n".join(map(printable, [figures, *verdict.split("\n")]))


def too_rare(min_count: int) -> tuple[str, str]:
    return "too rare", f"too rare; min_count is {min_count}."


def absent(phrase: str, why: str) -> Explanation:
    return Explanation(phrase, 0, 0.0, 0.0, "too rare", f"too rare; {why}.")


class Explainer:
    """`text` must rank every member, as it does with a `min_count` of 1."""

    def __init__(self, text: Text, words: Lines) -> None:
        self._text, self._words = text, words
        self._positions = cache(self._find_word)
        self._occurrences = cache(self._find_gram)

    def spell(self, gram: RankedWords) -> str:
        words = {offset: self._words[self._text.words[rank]] for offset, rank in gram}
        return " ".join(words.get(k, "_") for k in range(gram[0][0], gram[-1][0] + 1))

    def explain(self, phrase: str, gram: RankedWords, rules: Rules) -> Explanation:
        if not all(rank for _, rank in gram) or not (count := self._count(gram)):
            return absent(phrase, "these word forms never stand in this order and at these gaps")
        ne = count * len(gram) / sum(map(self._count, _subgrams(gram)))
        figures = phrase, count, ne, self._score(gram, "me") / self._text.tokens
        if count < rules.min_count:
            return Explanation(*figures, *too_rare(rules.min_count))
        if not self._fits(gram, rules):
            limits = f"window is {rules.window} and max_gap is {rules.max_gap}"
            return Explanation(*figures, "outside the window", f"outside the window; {limits}.")
        if len(gram) > rules.max_size:
            return Explanation(*figures, "too long", f"too long; max_size is {rules.max_size}.")
        if not self._passes(gram):
            why = "filtered; it begins or ends with a stop word, or lacks a verb."
            return Explanation(*figures, "filtered", why)
        fate = self._election(gram, rules, figures)
        return self._sifting(gram, rules, rules.sieve, fate) if rules.sieve else fate

    def _sifting(
        self, gram: RankedWords, rules: Rules, sieve: Sieve, fate: Explanation
    ) -> Explanation:
        if not self._sift(gram, sieve)[0]:
            why = "hopeless; one of its words meets the rest too seldom, against chance."
            return replace(fate, reason="hopeless", detail=why)
        origin, positions = self._occurrences(gram)
        around = tally_around(self._text.ranks, positions, len(self._text.counts))[:, 1:]
        enough = max(sieve.fragment_share * fate.count, rules.min_count)
        for k, rank in np.argwhere(around >= enough).tolist():
            added = k - MAX_OFFSET + origin, rank + 1
            longer = tuple(sorted({*gram, added}))
            is_candidate = longer != gram and self._fits(longer, rules) and self._passes(longer)
            if is_candidate and self._sift(longer, sieve)[1] >> longer.index(added) & 1:
                uses, rival = self._count(longer), self.spell(longer)
                why = f"a fragment of '{rival}', which has {uses:,} of its {fate.count:,} uses."
                share = uses / fate.count
                return replace(fate, reason="fragment", detail=why, rival=rival, rival_score=share)
        return fate if fate.elected else replace(fate, reason="listed")

    def _sift(self, gram: RankedWords, sieve: Sieve) -> tuple[bool, int]:
        alone = self._text.counts[[rank for _, rank in gram]]
        rests = np.array([*map(self._count, _subgrams(gram))], np.uint32)
        limits = sieve.of_shape(_shape(gram))
        return sift(self._count(gram), alone, rests, len(self._text), limits)

    def _election(
        self, gram: RankedWords, rules: Rules, figures: tuple[str, int, float, float]
    ) -> Explanation:
        own, name = self._score(gram, rules.measure), rules.measure.upper()
        scale = self._text.tokens if rules.measure == "me" else 1
        subs = [sub for sub in _subgrams(gram) if len(sub) > 1 and self._passes(sub)]
        rivals = [(s, sub) for sub in subs if (s := self._score(sub, rules.measure)) > own]
        rivals += [(s, longer) for s, longer in self._best_extensions(gram, rules) if s >= own]
        if not rivals:
            why = f"its {name} is a local maximum among its sub-grams and extensions."
            return Explanation(*figures, "elected", why)
        best, rival = max(rivals)
        tie = ", and a tie goes to the longer" if best == own else ""
        why = (
            f"beaten by '{self.spell(rival)}' (count {self._count(rival):,}), "
            f"with {name} {best / scale:.4g} against {own / scale:.4g}{tie}."
        )
        return Explanation(*figures, "beaten", why, self.spell(rival), best / scale)

    def _best_extensions(
        self, gram: RankedWords, rules: Rules
    ) -> Iterator[tuple[float, RankedWords]]:
        """The best candidate that adds a word at each free offset."""
        text, grams = self._text, [gram, *_subgrams(gram)]
        around = []
        for part in grams:
            origin, positions = self._occurrences(part)
            around.append((origin, tally_around(text.ranks, positions, len(text.counts))))
        for k in range(gram[-1][0] - MAX_OFFSET, gram[0][0] + MAX_OFFSET + 1):
            if k in dict(gram) or not self._fits(tuple(sorted([*gram, (k, 0)])), rules):
                continue
            counts, *rests = (tally[MAX_OFFSET + k - origin] for origin, tally in around)
            added = np.flatnonzero(counts[1:] >= rules.min_count) + 1
            place = sum(offset < k for offset, _ in gram)
            ranks = np.insert(np.tile([r for _, r in gram], (len(added), 1)), place, added, 1)
            without = np.insert(np.array([r[added] for r in rests]).T, place, self._count(gram), 1)
            scores = self._scores(rules.measure, counts[added], ranks, without)
            for i in np.argsort(-scores, kind="stable"):
                if self._passes(longer := tuple(sorted([*gram, (k, int(added[i]))]))):
                    yield float(scores[i]), longer
                    break

    def _score(self, gram: RankedWords, measure: str) -> float:
        ranks, rests = [[rank for _, rank in gram]], [list(map(self._count, _subgrams(gram)))]
        return float(self._scores(measure, *map(np.array, ([self._count(gram)], ranks, rests)))[0])

    def _scores(self, measure: str, counts: Integers, ranks: Integers, rests: Integers) -> Floats:
        alone = self._text.counts[ranks]
        counts, alone, rests = (np.ascontiguousarray(a, np.uint32) for a in (counts, alone, rests))
        return associate(MEASURES.index(measure), counts, alone, rests, self._text.tokens)

    def _passes(self, gram: RankedWords) -> bool:
        return passes(self._text.flags[[rank for _, rank in gram]])

    @staticmethod
    def _fits(gram: RankedWords, rules: Rules) -> bool:
        return fits(_shape(gram), rules.window, rules.max_gap)

    def _count(self, gram: RankedWords) -> int:
        if len(gram) == 1:
            return int(self._text.counts[gram[0][1]])
        return len(self._occurrences(gram)[1])

    def _find_word(self, rank: int) -> Ids:
        return positions_of(self._text.ranks, self._text.counts, rank, rank + 1)

    def _find_gram(self, gram: RankedWords) -> tuple[int, Ids]:
        """The offset of its rarest word, and where that word stands in each occurrence."""
        origin, rarest = max(gram, key=lambda member: member[1])
        if len(gram) == 1:
            return origin, self._positions(rarest)
        offsets, ranks = np.array(gram).T
        offsets, ranks = (offsets - origin).astype(np.intc), ranks.astype(np.uint32)
        return origin, matching(self._text.ranks, self._positions(rarest), ranks, offsets)


def _shape(gram: RankedWords) -> int:
    return sum(1 << (k - gram[0][0]) for k, _ in gram)


def _subgrams(gram: RankedWords) -> list[RankedWords]:
    return [gram[:i] + gram[i + 1 :] for i in range(len(gram))]
