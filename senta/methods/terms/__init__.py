"""A domain's multiword terms: the default method's engine and features, with others added.

the engine, contiguous ─► usual tags ─► features ─► log odds ─► headwords
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from senta._core.arrays import Floats, Records, Singles
from senta.corpus.corpus import Corpus
from senta.engine.explain import Explanation
from senta.engine.shapes import Rules, Sieve
from senta.methods.base import Members, Search, spelt
from senta.methods.context import Context, ContextSearch, describer_of, describing
from senta.methods.context.describing import Listed
from senta.methods.ngrams import NgramSearch, cite
from senta.methods.ngrams.survey import Surveyor
from senta.methods.terms import features
from senta.methods.terms.priors import priors, with_kin
from senta.ranking import scores
from senta.ranking.lexicon import Lexicon, marks
from senta.ranking.perceptron import Perceptron, shipped
from senta.ranking.rank import Candidates
from senta.runtime.resources import Resources
from senta.runtime.runners import resilient
from senta.table import HEADWORD, LIKELY, Column, UnitTable, converted
from senta.tagging.coverage import untagged_documents
from senta.tagging.tags import UPOS

# No fragment is dropped: a term is a term also where it stands only inside longer ones.
SIEVE = Sieve(least_attraction=0.7, telling_share=0.25)
_CONTENT_WORD = "ADJ|ADV|NOUN|NUM|PROPN|SYM|VERB|X"
DEFAULT_PATTERN = f"(ADP|{_CONTENT_WORD}) ({'|'.join(UPOS)})* ({_CONTENT_WORD})"
_BYTES_PER_CANDIDATE = 2500


@dataclass(frozen=True, kw_only=True)
class Terms(Context):
    name: ClassVar[str] = "terms"
    kind: ClassVar[str] = "terms"
    ways_to_count: ClassVar[tuple[str, ...]] = ("word", "usual lemma")

    @property
    def rules(self) -> Rules:
        return replace(super().rules, sieve=SIEVE)

    def columns(self, lexicon: Lexicon | None) -> tuple[Column, ...]:
        return *self.rules.columns, LIKELY, HEADWORD, *marks(lexicon)

    def on(self, corpus: Corpus) -> Search:
        return TermSearch(self, corpus)


class Described(NamedTuple):
    rows: Records  # The engine's.
    features: Singles
    priors: Floats
    units: Listed
    glances: Records
    surveyor: Surveyor


class TermSearch(ContextSearch):
    _scores: dict[str, float] | None = None  # Kept for `explain`.

    @cached_property
    def is_tagged(self) -> bool:
        return not untagged_documents(self.corpus).any() and self.tags.cover(self.corpus)

    @property
    def pattern(self) -> str | None:
        return self.method.pattern or (DEFAULT_PATTERN if self.is_tagged else None)

    @property
    def remarks(self) -> list[str]:
        if self.is_tagged or not len(self.corpus):
            return super().remarks
        return ["ranked without UPOS tags, which some or all of the text lacks", *super().remarks]

    def describe(self, resources: Resources) -> Described | None:
        """None with no candidate."""
        if (sifted := self.sift(resources)) is None:
            return None
        rows, units, profiles, text = sifted
        corpus, surveyor = self.counted(resources), self.surveyor(resources, looks_round=True)
        glances = surveyor.glances(profiles.coded(text), units.words, units.shapes, resources)
        kept = np.flatnonzero(self.fit_the_pattern(surveyor, glances, units.shapes))
        if not len(kept):
            return None
        rows, units, glances = rows.take(kept), units.take(kept), glances.take(kept)
        resources.store.require(len(rows) * _BYTES_PER_CANDIDATE, f"Ranking {len(rows):,} terms")
        describer = describer_of(text, profiles)
        parts = resilient(lambda: [*describing.score(describer, units, True, resources)])
        as_expression, _, _, general = map(np.concatenate, zip(*parts, strict=True))
        own = features.of_words(corpus, profiles, units, rows, glances)
        own["as_expression"] = as_expression
        if self.is_tagged:
            tags = surveyor.usual_tags(glances, units.shapes)
            own |= features.of_tags(corpus, surveyor, profiles, units, glances, tags)
        matrix = features.as_matrix(general, own)
        return Described(
            rows, matrix, priors(units, glances, as_expression), units, glances, surveyor
        )

    @property
    def model(self) -> Perceptron:
        return shipped("terms_tagged" if self.is_tagged else "terms_untagged")

    def find(self, resources: Resources, for_refit: bool) -> Candidates:
        if (described := self.describe(resources)) is None:
            return Candidates([np.zeros(0, self.method.dtype)])
        rows, model = converted(described.rows, self.method.dtype), self.model
        odds = model.log_odds(described.features, np.arange(len(rows)))
        rows["score"] = with_kin(odds + described.priors, described.units)
        headwords = cite(rows, described.surveyor, described.glances)
        columns = model.on_one_scale(described.features).T if for_refit else ()
        learnable = {str(number): column for number, column in enumerate(columns)}
        return Candidates([rows], learnable, scores.probability, headwords)

    def explain(self, members: Members, resources: Resources) -> Explanation:
        fate = NgramSearch.explain(self, members, resources)
        if not fate.listed:
            return fate
        if self._scores is None:
            rows = self.find(resources, False).parts[0][:]
            phrases = UnitTable(rows, self.words).phrases().tolist()
            self._scores = dict(zip(phrases, scores.probability(rows).tolist(), strict=True))
        detail = f"score {self._scores[spelt(members)]:.3g} as a term, by the shipped weights."
        return replace(fate, reason="listed", detail=detail, rival=None, rival_score=None)
