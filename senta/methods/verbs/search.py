"""Questions about verb expressions in one corpus, whose words may stand in any order."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from senta._core.arrays import Ids, Indices, Mask, Records
from senta._core.layout import MAX_OFFSET
from senta._core.match import Matcher
from senta.corpus.corpus import Corpus
from senta.corpus.strings import as_lines
from senta.engine.explain import Explanation
from senta.engine.text import encode
from senta.methods.base import Finder, Members, Patterns, Search
from senta.methods.verbs.grammar import Grammar
from senta.methods.verbs.method import VerbMethod, pooled, pooled_patterns
from senta.methods.verbs.profile import load_profile
from senta.runtime.resources import Resources
from senta.table import UnitTable

REACH = 8  # The farthest that a partner may stand from its verb.


class VerbSearch(Search):
    method: VerbMethod

    def __init__(self, method: VerbMethod, corpus: Corpus) -> None:
        self.method, self.corpus = method, corpus
        self.grammar = Grammar.of(corpus, method.profile)
        self.words = self.grammar.words

    @abstractmethod
    def matching_roles(self, overlap: bool) -> Records:
        """What each type is to the matcher, as `Grammar.roles` lays it out."""

    @abstractmethod
    def may_be_partner(self) -> Mask:
        """By type."""

    @abstractmethod
    def verdict(self, phrase: str, ids: Ids, resources: Resources) -> Explanation:
        """Of a verb, ids[0], with partners that the settings allow."""

    @property
    def remarks(self) -> list[str]:
        if self.method.profile != load_profile(None):
            return super().remarks
        return ["neutral profile, see --language", *super().remarks]

    def types_of(self, word: int) -> Mask:
        uses: Mask = (self.grammar.key == word) | (self.grammar.form == word)
        return uses

    def word_ids(self, words: Iterable[str]) -> Indices:
        return self.grammar.vocabulary.find(as_lines(words))

    def rows_of(self, entries: Sequence[str], table: UnitTable) -> Indices:
        """Word order matters only where it tells two rows apart: two verbs, either the head."""
        phrases, host_of = table.phrases().tolist(), self.grammar.vocabulary.host_of
        in_order = {phrase: row for row, phrase in enumerate(phrases)}
        commonest_last = np.argsort(table.rows["count"], kind="stable").tolist()
        in_any_order = {_bag(phrases[row]): row for row in commonest_last}
        keys = (" ".join(host_of.get(word, word) for word in entry.split()) for entry in entries)
        return np.array([in_order.get(k, in_any_order.get(_bag(k), -1)) for k in keys], np.intp)

    def roles(self, rows: Records) -> dict[str, Ids]:
        verbs, partners = self.method.parts(rows)
        unpadded = np.where(partners == 0, partners[:, :1], partners)
        return {"verb": verbs[:, None], "partner": unpadded}

    def type_text(self, resources: Resources) -> Ids:
        """The corpus as links.pxd reads it."""
        resources.store.require(4 * len(self.corpus), "Searching this corpus")
        return encode(self.corpus, np.arange(len(self.corpus.types), dtype="u4"), resources.threads)

    def finder(self, patterns: Patterns, overlap: bool, resources: Resources) -> Finder:
        roles, ids = self.matching_roles(overlap), patterns.ids(self.words)
        for role in ("verb", "partner"):
            roles[role] = ids[roles[role]]
        text = self.type_text(resources)
        return lambda starts: patterns.matcher.find_pooled(text, starts, overlap, roles, REACH)

    def pattern_of(self, members: Members) -> Patterns:
        words, numbers = np.unique([0, *self._verb_first(members)], return_inverse=True)
        verb, partners = numbers[1:2].astype(np.uint32), numbers[None, 2:].astype(np.uint32)
        return pooled_patterns(self.words.take(words), verb, partners)

    def explain(self, members: Members, resources: Resources) -> Explanation:
        phrase, ids = " ".join(members.values()), self._verb_first(members)
        if not self._is_verb[ids[0]]:
            why = "filtered; no word is a verb lemma."
            return Explanation(phrase, 0, 0.0, 0.0, "filtered", why)
        usable = self._is_partner[ids[1:]]
        if not usable.all():
            word = self.words[ids[1:][~usable][0]]
            reason = "filtered"
            why = f"filtered; '{word}' is no partner, by its part of speech or by the profile."
        elif len(ids) > self.method.max_size:
            reason, why = "too long", f"too long; max_size is {self.method.max_size}."
        else:
            return self.verdict(phrase, ids, resources)
        return Explanation(phrase, self.uses(ids, True, resources), 0.0, 0.0, reason, why)

    def uses(self, ids: Ids, in_clause: bool, resources: Resources) -> int:
        """Of a verb, ids[0], with the other words, whatever their tags."""
        roles = self.grammar.roles(self.grammar.form, in_clause)
        matcher = Matcher(*pooled(ids[:1], ids[None, 1:]), len(self.words))
        text, starts = self.type_text(resources), self.corpus.sentence_starts
        return len(matcher.find_pooled(text, starts, True, roles, REACH))

    def unused(self, entries: Sequence[str], resources: Resources) -> list[str]:
        """Those whose words never stand within REACH tokens of their verb.

        Clause boundaries and tags are ignored, so an entry that is listed is surely unused.
        """
        grammar = self.grammar
        readings = [  # Any word may be the verb.
            (number, entry[i:] + entry[:i])
            for number, entry in enumerate(e.replace(",", " ").split() for e in entries)
            for i in range(len(entry) if len(entry) <= MAX_OFFSET else 0)
        ]
        sizes = np.array([len(words) for _, words in readings], int)
        ids = np.zeros((len(readings), MAX_OFFSET), np.intp)
        all_words = (word for _, words in readings for word in words)
        ids[np.arange(MAX_OFFSET) < sizes[:, None]] = self.word_ids(all_words)
        possible = np.flatnonzero((ids >= 0).all(1))
        words = ids[possible].astype(np.uint32)
        with_shapes = np.column_stack(pooled(words[:, 0], words[:, 1:])).astype(np.uint32)
        patterns, pattern_of_reading = np.unique(with_shapes, axis=0, return_inverse=True)
        matcher = Matcher(patterns, patterns[:, -1].astype(np.uint16), len(self.words))
        text, starts = self.type_text(resources), self.corpus.sentence_starts
        seen = (sizes[possible] == 1) & (grammar.total(grammar.key)[words[:, 0]] > 0)
        for partner in (grammar.form, grammar.key):  # A second verb may be cited either way.
            matches = matcher.find_pooled(text, starts, True, grammar.roles(partner, False), REACH)
            seen |= np.isin(pattern_of_reading, matches["unit"])
        used = {readings[i][0] for i in possible[seen]}
        return [entry for number, entry in enumerate(entries) if number not in used]

    @cached_property
    def _is_verb(self) -> Mask:
        """By word, as is `_is_partner`."""
        return self.grammar.total(self.grammar.lemma * self.grammar.is_verb) > 0

    @cached_property
    def _is_partner(self) -> Mask:
        words = self.matching_roles(True)["partner"][:-1]
        return self.grammar.total(words * self.may_be_partner()) > 0

    def _verb_first(self, members: Members) -> Ids:
        """The verb is the verb lemma nearest its usual place."""
        ids = self.word_ids(members.values()).astype(np.uint32)
        order = np.arange(len(ids))[:: 1 if self.method.verb_is_first else -1]
        verb = order[np.argmax(self._is_verb[ids[order]])]
        return np.insert(np.delete(ids, verb), 0, ids[verb])


def _bag(phrase: str) -> tuple[str, ...]:
    return tuple(sorted(phrase.split()))
