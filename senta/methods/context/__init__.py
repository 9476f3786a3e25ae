"""The default method: every n-gram that may be an expression, ranked by the company it keeps.

copies ─► the engine, with a sieve ─► profiles of words ─► features ─► log odds ─► headwords
"""

from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from senta._core.arrays import Floats, Ids, Indices, Mask, Records, Shapes, Singles
from senta.corpus.corpus import Corpus
from senta.engine.explain import Explanation
from senta.engine.schedule import elect
from senta.engine.shapes import Rules, Sieve
from senta.engine.tasks import SUB_COUNTS
from senta.methods.base import Members, Search
from senta.methods.context import describing, explain
from senta.methods.context.copies import without_copies
from senta.methods.context.describing import Describer, Listed
from senta.methods.context.headwords import give_headwords
from senta.methods.context.priors import priors
from senta.methods.context.profiles import Profiles, coded_text
from senta.methods.ngrams import NgramSearch, Senta, cite
from senta.ranking import scores
from senta.ranking.lexicon import Lexicon, marks
from senta.ranking.perceptron import shipped
from senta.ranking.rank import Candidates
from senta.runtime.resources import Resources
from senta.runtime.runners import resilient
from senta.table import ELECTED, HEADWORD, LIKELY, Column, converted, has_gap

SIEVE = Sieve(
    least_attraction=0.7, gap_factor=4, telling_share=0.25, fragment_share=0.9, edge_word_ratio=1000
)
LEAST_GAPPED_LOG_ODDS = -3.8  # Below this a gapped unit is hopeless too, unless its NE is telling.
_BYTES_TO_REFIT = 2200  # For each unit.
_ROWS_AT_A_TIME = 1024
_REPEATS_WORTH_A_REMARK = 0.01


@dataclass(frozen=True, kw_only=True)
class Context(Senta):
    name: ClassVar[str] = "context"

    @property
    def rules(self) -> Rules:
        return replace(super().rules, sieve=SIEVE, further=(ELECTED, *SUB_COUNTS))

    def columns(self, lexicon: Lexicon | None) -> tuple[Column, ...]:
        return *self.rules.columns, ELECTED, LIKELY, HEADWORD, *marks(lexicon)

    def on(self, corpus: Corpus) -> Search:
        return ContextSearch(self, corpus)


class Sifted(NamedTuple):
    """The units that passed the sieve, and what their features are made from."""

    units: Listed
    profiles: Profiles


class ContextSearch(NgramSearch):
    _original: Corpus | None = None
    _sifted: Sifted | None = None  # Kept for `explain`.

    def counted(self, resources: Resources) -> Corpus:
        if self._original is None:
            self._original = without_copies(self.corpus, resources)
        return self._original

    @property
    def remarks(self) -> list[str]:
        share = 0 if self._original is None else 1 - len(self._original) / max(len(self.corpus), 1)
        remark = f"{share:.0%} of the text repeats earlier passages and is not counted"
        return [remark] if share >= _REPEATS_WORTH_A_REMARK else []

    def find(self, resources: Resources, for_refit: bool) -> Candidates:
        if (sifted := self.sift(resources)) is None:
            return Candidates([np.zeros(0, self.method.dtype)])
        rows, units, profiles, text = sifted
        corpus, describer = self.counted(resources), describer_of(text, profiles)
        if for_refit:
            resources.store.require(len(rows) * _BYTES_TO_REFIT, "Learning from the lexicon")
        parts = resilient(lambda: [*describing.score(describer, units, for_refit, resources)])
        odds, sentence_share, fillers, features = map(np.concatenate, zip(*parts, strict=True))
        del parts
        rows["score"] = odds + sum(priors(corpus, profiles, units, sentence_share).values())
        kept = np.flatnonzero(~_is_hopeless(rows["shape"], rows["score"], rows["ne"]))
        if self.method.counts_lemmas or self.pattern:
            surveyor, left = self.surveyor(resources), units.take(kept)
            glances = surveyor.glances(profiles.coded(text), left.words, left.shapes, resources)
            fit = self.fit_the_pattern(surveyor, glances, left.shapes)
            kept, glances = kept[fit], glances[fit]
        rows = converted(rows.take(kept), self.method.dtype)
        if self.method.counts_lemmas:
            headwords = cite(rows, surveyor, glances)
        else:
            headwords = give_headwords(rows, fillers[kept], corpus, profiles.word_of_code)
        learnable = _learnable(features, units, kept, describer) if for_refit else {}
        return Candidates([rows], learnable, scores.probability, headwords)

    def sift(self, resources: Resources) -> tuple[Records, Listed, Profiles, Ids] | None:
        """The engine's rows, sorted by first word, and what describes them. None with no rows."""
        text = self.text(self.method.min_count, resources)
        parts, ranked = elect(text, self.method.rules, None, resources), text.words
        del text
        if not sum(map(len, parts)):
            return None
        rows, ranks = self.by_first_word(parts, ranked, resources)
        del parts
        units = Listed.of(rows, ranks)
        profiles, coded = Profiles.of(self.counted(resources), self.alphabet, ranked, resources)
        self._sifted = Sifted(units, profiles)
        return rows, units, profiles, coded

    def explain(self, members: Members, resources: Resources) -> Explanation:
        fate = super().explain(members, resources)
        if not fate.listed:
            return fate
        if self._sifted is None:
            self.sift(resources)
        assert self._sifted is not None  # This unit passed the sieve.
        (units, profiles), corpus = self._sifted, self.counted(resources)
        row = _row_of(
            units, profiles.word_of_code, self.word_ids(members.values()).tolist(), members
        )
        unit = units.take(slice(row, row + 1))
        describer = describer_of(
            coded_text(corpus, profiles.word_of_code, resources.threads), profiles
        )
        features, _ = describing.describe_units(
            describer.text, profiles, unit, explain.their_mates(units, row, profiles)
        )
        fixed = priors(corpus, profiles, unit, features["alone"]["as_sentence"])
        odds = describer.log_odds(features, unit.shapes) + sum(fixed.values())
        effects = explain.effects(describer, features, unit.shapes)
        account = explain.in_words(odds[0], effects | {why: by[0] for why, by in fixed.items()})
        if _is_hopeless(unit.shapes, odds, np.array([fate.ne]))[0]:
            return replace(fate, reason="hopeless", detail=f"hopeless for a gapped unit; {account}")
        return replace(fate, detail=f"{account}\n  GenLocalMaxs: {fate.detail}")


def describer_of(text: Ids, profiles: Profiles) -> Describer:
    return Describer(text, profiles, shipped("contiguous"), shipped("gapped"))


def _is_hopeless(shapes: Shapes, log_odds: Floats, ne: Floats) -> Mask:
    return has_gap(shapes) & (log_odds < LEAST_GAPPED_LOG_ODDS) & (ne < SIEVE.telling_share)


def _row_of(units: Listed, word_of_code: Ids, words: list[int], members: Members) -> int:
    same_shape = np.flatnonzero(units.shapes == sum(1 << offset for offset in members))
    is_same = word_of_code[units.words[same_shape, : len(words)]] == words
    return int(same_shape[is_same.all(1)][0])


def _learnable(
    features: Singles, units: Listed, kept: Indices, describer: Describer
) -> scores.Features:
    """For the kept units: the features on one scale, and the first and the last word's vectors."""
    vectors = describer.profiles.codes["vector"]
    columns = np.empty((features.shape[1] + 2 * vectors.shape[1], len(kept)), np.float32)
    for at in range(0, len(kept), _ROWS_AT_A_TIME):
        rows = kept[at : at + _ROWS_AT_A_TIME]
        scaled = describer.contiguous.on_one_scale(features[rows])
        first = units.words[rows, 0]
        last = units.words[rows, np.bitwise_count(units.shapes[rows]) - 1]
        columns[:, at : at + len(rows)] = np.hstack([scaled, vectors[first], vectors[last]]).T
    return {str(number): column for number, column in enumerate(columns)}
