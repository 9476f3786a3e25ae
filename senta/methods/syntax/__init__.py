"""The syntax method: verbs with the parts that depend on them. _core/trees.pxd follows the arcs."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from senta._core.arrays import Mask
from senta._core.linker import Relation
from senta.corpus.corpus import Corpus
from senta.errors import InputError
from senta.methods.base import Search
from senta.methods.linked.method import LinkedMethod
from senta.methods.linked.pooling import Pooling
from senta.methods.linked.search import LinkedSearch
from senta.methods.linked.text import Trees
from senta.methods.syntax.relations import trees_of
from senta.runtime.resources import Resources

_EXPLETIVE_SHARE = 0.03  # Of a pronoun's uses. Treebanks often call such a use its subject.


@dataclass(frozen=True, kw_only=True)
class Syntax(LinkedMethod):
    name: ClassVar[str] = "syntax"
    default_size: ClassVar[int] = 5
    bytes_per_token_to_start: ClassVar[int] = 6  # Arcs in another scheme, and a mask over them.

    def on(self, corpus: Corpus) -> Search:
        return SyntaxSearch(self, corpus)


class SyntaxSearch(LinkedSearch):
    why_unlinked = (
        "the other times no arc joins them, a noun lacks its adposition, or a word is tagged as no "
        "partner"
    )

    @cached_property
    def trees(self) -> Trees | None:
        """A list still annotates text with no arcs, by clauses."""
        return None if self.corpus.arcs is None else trees_of(self.corpus)

    def prepare(self, resources: Resources) -> None:
        if self.corpus.arcs is None and len(self.corpus):
            raise InputError(
                "The method syntax needs dependency arcs, and this text has none. Give parsed "
                "text, parse it with --tagger, or make the list with --method clause."
            )
        super().prepare(resources)

    def pooling(self) -> Pooling:
        grammar, tags = self.grammar, self.method.partners
        # Some taggers call `upon` a conjunction, even where their own parser does not.
        conjunctions = grammar.tagged("SCONJ")
        grammar.retag(self._are_often(conjunctions, Relation.CASE_MARKER, 0.5), "ADP")
        is_auxiliary = grammar.tagged("AUX") & self.corpus.is_word
        is_verb = grammar.is_verb | is_auxiliary & ~grammar.among(
            grammar.lemma, grammar.profile.negators
        )
        is_partner = grammar.is_partner(tags)
        if "PRON" in tags:
            # As in `es geben` and `il y avoir`.
            pronouns = grammar.tagged("PRON") & ~grammar.marked("Person=1", "Person=2")
            expletives = self._are_often(pronouns, Relation.EXPLETIVE, _EXPLETIVE_SHARE)
            is_partner |= expletives & ~grammar.is_ignored
        if "VERB" in tags:
            is_partner |= grammar.is_verb & ~grammar.marked("VerbForm=Fin") & ~grammar.is_ignored
        subjects = np.zeros_like(is_verb) if self.trees else ~grammar.has("Case")
        return Pooling.of(grammar, is_verb, is_partner, "PRON" in tags, subjects)

    def _are_often(self, types: Mask, relation: Relation, share: float) -> Mask:
        """Those of the types whose spelling has this relation in over a share of such uses."""
        grammar, trees = self.grammar, self.trees
        if trees is None:
            return np.zeros_like(types)
        tokens = self.corpus.tokens[(trees.relations == relation)[trees.labels]]
        uses = np.bincount(grammar.form[tokens[types[tokens]]], minlength=len(grammar.words))
        is_often = uses > share * grammar.total(grammar.form * types)
        return types & is_often[grammar.form]
