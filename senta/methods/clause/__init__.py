"""The clause method: verbs with their partners in one clause, in any order."""

from dataclasses import dataclass
from typing import ClassVar

from senta._core.arrays import Ids, Mask, Records
from senta.corpus.corpus import Corpus
from senta.engine.explain import Explanation
from senta.methods.base import Search
from senta.methods.clause import counting, explain, features
from senta.methods.clause.counting import ClauseText
from senta.methods.verbs.method import DISTANCES, VerbMethod
from senta.methods.verbs.search import VerbSearch
from senta.ranking import scores
from senta.ranking.rank import Candidates
from senta.runtime.resources import Resources
from senta.runtime.runners import resilient

_BYTES_PER_CANDIDATE = 600  # Mostly its features.


@dataclass(frozen=True, kw_only=True)
class Clause(VerbMethod):
    name: ClassVar[str] = "clause"
    most_words: ClassVar[int] = 3

    @property
    def notes(self) -> list[str]:
        unused = "distances applies only to the method senva, so it is not used."
        return [] if self.distances == DISTANCES else [unused]

    def on(self, corpus: Corpus) -> Search:
        return ClauseSearch(self, corpus)


class ClauseSearch(VerbSearch):
    _explained_text: ClauseText | None = None

    def may_be_partner(self) -> Mask:
        return self.grammar.is_partner(self.method.partners)

    def matching_roles(self, overlap: bool) -> Records:
        return self.grammar.roles(self.grammar.form * self.may_be_partner())

    def find(self, resources: Resources, for_refit: bool) -> Candidates:
        method, text = self.method, self._text(resources)
        counts = resilient(lambda: counting.count(text, method, resources))
        most = len(counts.pairs["count"]) + len(counts.triples["count"])
        resources.store.require(most * _BYTES_PER_CANDIDATE, f"Ranking {most:,} candidates")
        rows, values = features.describe(self.grammar, text, counts, method)
        rows["score"] = scores.log_odds(values, method.profile.weights)
        return Candidates([rows], values, scores.strongest_first)

    def verdict(self, phrase: str, ids: Ids, resources: Resources) -> Explanation:
        self._explained_text = self._explained_text or self._text(resources)
        return explain.verdict(self, self._explained_text, phrase, ids, resources)

    def _text(self, resources: Resources) -> ClauseText:
        return ClauseText.of(self.grammar, self.type_text(resources), self.matching_roles(True))
