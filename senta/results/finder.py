"""Find units in a corpus: the one they came from, or any other."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from senta._core.arrays import Ids
from senta._core.layout import Array
from senta._core.match import Matcher
from senta._core.text import encode
from senta._core.vocabulary import Vocabulary
from senta.corpus.corpus import Corpus
from senta.corpus.strings import Lines
from senta.engine.search import Search
from senta.results.found import Found
from senta.runtime.resources import Resources
from senta.verbs.clause import LIMIT, type_text
from senta.verbs.grammar import Grammar
from senta.verbs.rows import parts, pooled_pattern


@dataclass(frozen=True, eq=False)
class Finder:
    """Where two units want a token, the earlier row takes it."""

    found: Found  # Compact, so that no word is 0.

    @cached_property
    def vocabulary(self) -> tuple[Vocabulary, Ids]:
        """The distinct strings among the rows' words, and the id of each word there."""
        vocabulary = Vocabulary()
        return vocabulary, vocabulary.add(self.found.words.data)

    @cached_property
    def matcher(self) -> Matcher:
        rows, search, (vocabulary, ids) = self.found.rows, self.found.search, self.vocabulary
        if isinstance(search, Search):
            return Matcher(ids[rows["words"]], rows["shape"], len(vocabulary))
        verbs, partners = parts(rows, search)
        return Matcher(*pooled_pattern(ids[verbs], ids[partners]), len(vocabulary))

    def searcher(
        self, corpus: Corpus, resources: Resources, overlap: bool, grammar: Grammar | None = None
    ) -> Callable[[Ids], Array]:
        """From a run of sentence starts to its MATCH records. `overlap` keeps them all."""
        search, matcher = self.found.search, self.matcher
        if isinstance(search, Search):
            word_of_type = self._ids(corpus.words.lines)[corpus.words.of_type]
            return lambda run: _find(matcher, corpus.tokens, word_of_type, run, overlap)
        grammar = grammar or Grammar.of(corpus, search.profile)
        if search.method == "senva":  # As evidence, its n-grams may cross a comma.
            roles = grammar.roles(grammar.key, in_clause=not overlap)
        else:
            roles = grammar.roles(grammar.form * grammar.is_partner(search.partners))
        ids, types = self._ids(grammar.words), type_text(grammar, resources)
        for role in ("verb", "partner"):
            roles[role] = ids[roles[role]]
        return lambda run: matcher.find_pooled(types, run, overlap, roles, LIMIT)

    def _ids(self, words: Lines) -> Ids:
        """0 for a word that no unit has."""
        return np.maximum(self.vocabulary[0].find(words.data), 0).astype(np.uint32)


def _find(matcher: Matcher, tokens: Ids, word_of_type: Ids, run: Ids, overlap: bool) -> Array:
    """Each run is encoded by itself, so it is still in cache when it is matched."""
    starts, text = run - run[0], np.empty(run[-1] - run[0] + 1, np.uint32)
    encode(tokens[run[0] : run[-1]], word_of_type, starts, text)
    matches = matcher.find(text, starts, overlap)
    matches["start"] += run[0]
    return matches
