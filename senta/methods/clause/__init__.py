"""The clause method: verbs with the partners that stand near them in one clause."""

from dataclasses import dataclass
from typing import ClassVar

from senta.corpus.corpus import Corpus
from senta.methods.base import Search
from senta.methods.linked.method import LinkedMethod
from senta.methods.linked.pooling import Pooling
from senta.methods.linked.search import LinkedSearch


@dataclass(frozen=True, kw_only=True)
class Clause(LinkedMethod):
    name: ClassVar[str] = "clause"
    default_size: ClassVar[int] = 4

    def on(self, corpus: Corpus) -> Search:
        return ClauseSearch(self, corpus)


class ClauseSearch(LinkedSearch):
    why_unlinked = "the other times a clause boundary parts them, or a word is tagged as no partner"

    def pooling(self) -> Pooling:
        grammar, tags = self.grammar, self.method.partners
        may_be_subject = ~grammar.has("Case")  # Like French `nous`.
        is_partner = grammar.is_partner(tags)
        return Pooling.of(grammar, grammar.is_verb, is_partner, "PRON" in tags, may_be_subject)
