"""Questions about verb expressions in one corpus, whose words may stand in any order."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from senta._core.arrays import Ids, Indices, Mask, Records
from senta._core.layout import MAX_OFFSET
from senta._core.linker import Linker
from senta._core.match import Matcher
from senta.corpus.corpus import Corpus
from senta.corpus.strings import as_lines
from senta.engine.explain import Explanation
from senta.engine.text import encode
from senta.methods.base import Finder, Members, Patterns, Search, members_of
from senta.methods.verbs.citation import Citation
from senta.methods.verbs.grammar import Grammar
from senta.methods.verbs.method import VerbMethod, pooled, pooled_patterns
from senta.methods.verbs.profile import load_profile
from senta.runtime.resources import Resources
from senta.sources.lists import words_of
from senta.sources.notation import readings
from senta.table import UnitTable

REACH = 8  # The farthest that a partner may stand from its verb.


class VerbSearch(Search):
    method: VerbMethod
    counts_whole_uses: ClassVar[bool]  # As links.pxd defines them.

    def __init__(self, method: VerbMethod, corpus: Corpus, completes_tags: bool = False) -> None:
        self.method, self.corpus = method, corpus
        self.grammar = Grammar.read(corpus, method.profile, completes_tags)
        self.words = self.grammar.words
        self.keys = np.arange(len(self.words), dtype=np.uint32)  # What each partner counts as.
        self.fused: dict[int, list[int]] = {}  # The lemmas that count as a particle and a verb.

    @abstractmethod
    def partner_words(self) -> Ids:
        """Each type's key as a partner, or 0."""

    def verb_words(self) -> Ids:
        """Each type's lemma as a verb, or 0."""
        return self.grammar.lemma * self.grammar.is_verb

    @abstractmethod
    def linker(self, patterns: Patterns, overlap: bool, resources: Resources) -> Linker:
        """The corpus, with its words numbered as the patterns number them."""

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

    def reading(self, phrase: str) -> list[str]:
        """The first reading of its dictionary notation that has several words, all in the corpus.
        So `do something` is taken literally."""
        entry = " ".join(words_of(phrase, self.corpus.settings))
        options = [self._citation.plain(self.tokens(reading)) for reading in readings(entry)]
        options = [words for words in options if len(words) > 1] or options
        return next((o for o in options if (self.word_ids(o) >= 0).all()), options[0])

    def counted_as(self, word: str) -> str:
        (number,) = self.word_ids([word])
        return word if number < 0 else self.words[self.keys[number]]

    def row_spelt(self, entries: Sequence[str], table: UnitTable) -> Indices:
        return self._row_by_phrase_or_headword(entries, table)

    def rows_of(self, entries: Sequence[str], table: UnitTable) -> Indices:
        """Word order matters only where it tells two rows apart: two verbs, either the head."""
        spelt = [tuple(filter(None, words)) for words in table.rows["words"].tolist()]
        in_order = {words: row for row, words in enumerate(spelt)}
        keys, commonest_last = self.keys.tolist(), np.argsort(table.rows["count"], kind="stable")

        def bag(words: Iterable[int]) -> tuple[int, ...]:
            return tuple(sorted(keys[word] if word >= 0 else word for word in words))

        in_any_order = {bag(spelt[row]): row for row in commonest_last.tolist()}
        wanted = (tuple(self._ids_of(entry)) for entry in entries)
        rows = np.array([in_order.get(w, in_any_order.get(bag(w), -1)) for w in wanted], np.intp)
        as_spelt = self.row_spelt(entries, table)
        return np.where(as_spelt >= 0, as_spelt, rows)

    def _ids_of(self, entry: str) -> list[int]:
        words = members_of(self._citation.plain(self.tokens(entry))).values()
        return self._citation.ids(words)

    def roles(self, rows: Records) -> dict[str, Ids]:
        verbs, partners = self.method.parts(rows)
        unpadded = np.where(partners == 0, partners[:, :1], partners)
        return {"verb": verbs[:, None], "partner": self.keys[unpadded]}

    def type_text(self, resources: Resources) -> Ids:
        """The corpus as linker.pxd reads it."""
        resources.store.require(4 * len(self.corpus), "Searching this corpus")
        return encode(self.corpus, np.arange(len(self.corpus.types), dtype="u4"), resources.threads)

    def finder(self, patterns: Patterns, overlap: bool, resources: Resources) -> Finder:
        linker, whole = self.linker(patterns, overlap, resources), self.counts_whole_uses
        return lambda starts: patterns.matcher.find_pooled(linker, starts, overlap, whole)

    def pattern_of(self, members: Members) -> Patterns:
        words, numbers = np.unique([0, *self.verb_first(members)], return_inverse=True)
        verb, partners = numbers[1:2].astype(np.uint32), numbers[None, 2:].astype(np.uint32)
        return pooled_patterns(self.words.take(words), verb, partners)

    def explain(self, members: Members, resources: Resources) -> Explanation:
        phrase, ids = " ".join(members.values()), self.verb_first(members)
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
        roles = self.grammar.roles(self.keys[self.grammar.form], in_clause)
        matcher = Matcher(*pooled(ids[:1], ids[None, 1:]), len(self.words))
        linker = Linker(self.type_text(resources), roles, REACH)
        return len(matcher.find_pooled(linker, self.corpus.sentence_starts, True, whole=False))

    def unused(self, entries: Sequence[str], resources: Resources) -> list[str]:
        """Those whose words never stand within REACH tokens of their verb.

        Clause boundaries and tags are ignored, so an entry that is listed is surely unused.
        """
        self.prepare(resources)
        grammar = self.grammar
        rotations = [  # Any word may be the verb.
            (number, entry[i:] + entry[:i])
            for number, listed in enumerate(entries)
            for entry in map(self._ids_of, readings(listed))
            for i in range(len(entry) if len(entry) <= MAX_OFFSET else 0)
        ]
        sizes = np.array([len(words) for _, words in rotations], int)
        ids = np.zeros((len(rotations), MAX_OFFSET), np.intp)
        ids[np.arange(MAX_OFFSET) < sizes[:, None]] = [w for _, words in rotations for w in words]
        possible = np.flatnonzero((ids >= 0).all(1))
        words = ids[possible].astype(np.uint32)
        words[:, 1:] = self.keys[words[:, 1:]]
        with_shapes = np.column_stack(pooled(words[:, 0], words[:, 1:])).astype(np.uint32)
        patterns, pattern_of_reading = np.unique(with_shapes, axis=0, return_inverse=True)
        matcher = Matcher(patterns, patterns[:, -1].astype(np.uint16), len(self.words))
        text, starts = self.type_text(resources), self.corpus.sentence_starts
        seen = (sizes[possible] == 1) & (grammar.total(grammar.key)[words[:, 0]] > 0)
        for partner in (grammar.form, grammar.key):  # A second verb may be cited either way.
            roles = grammar.roles(self.keys[partner], False)
            roles["verb"][:-1] = self.verb_words()
            matches = matcher.find_pooled(Linker(text, roles, REACH), starts, True, whole=False)
            seen |= np.isin(pattern_of_reading, matches["unit"])
        used = {rotations[i][0] for i in possible[seen]}
        return [entry for number, entry in enumerate(entries) if number not in used]

    @cached_property
    def _is_verb(self) -> Mask:
        """By word, as is `_is_partner`."""
        return self.grammar.total(self.verb_words()) > 0

    @cached_property
    def _is_partner(self) -> Mask:
        return self.grammar.total(self.partner_words()) > 0

    @cached_property
    def _citation(self) -> Citation:
        return Citation(self.grammar, self._is_verb, self._is_partner[self.keys], self.fused)

    def verb_first(self, members: Members) -> Ids:
        """The verb is the verb lemma nearest its usual place. The partners' keys follow it."""
        ids = self.word_ids(members.values()).astype(np.uint32)
        order = np.arange(len(ids))[:: 1 if self.method.verb_is_first else -1]
        verb = order[np.argmax(self._is_verb[ids[order]])]
        return np.insert(self.keys[np.delete(ids, verb)], 0, ids[verb])


def renumbered(roles: Records, ids: Ids) -> Records:
    """With another number for each word."""
    result = roles.copy()
    for role in ("verb", "partner", "prefix"):
        result[role] = ids[roles[role]]
    return result
