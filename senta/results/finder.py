"""Find units in a corpus: the one they came from, or any other."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from senta._core.layout import Array, Ids
from senta._core.match import Matcher
from senta._core.vocabulary import Vocabulary
from senta.corpus.corpus import Corpus
from senta.corpus.strings import Lines
from senta.engine.search import Search
from senta.engine.text import encode
from senta.results.found import Found
from senta.runtime.resources import Resources
from senta.runtime.runners import in_order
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

    def find(
        self,
        corpus: Corpus,
        runs: list[Ids],
        using: Resources,
        overlap: bool = False,
        grammar: Grammar | None = None,
    ) -> Iterator[Array]:
        """The MATCH records of each run of sentences. With `overlap` all are kept, as evidence."""
        search, matcher, threads = self.found.search, self.matcher, using.threads
        if isinstance(search, Search):
            text = encode(corpus, self._ids(corpus.words.lines)[corpus.words.of_type], threads)
            return in_order(threads, (threads.submit(matcher.find, text, r, overlap) for r in runs))
        grammar = grammar or Grammar.of(corpus, search.profile)
        if search.method == "senva":
            roles = grammar.roles(grammar.key, in_clause=not overlap)
        else:
            roles = grammar.roles(grammar.form * grammar.is_partner(search.partners))
        ids, text = self._ids(grammar.words), type_text(grammar, using)
        for role in ("verb", "partner"):
            roles[role] = ids[roles[role]]
        find = matcher.find_pooled
        return in_order(
            threads, (threads.submit(find, text, r, overlap, roles, LIMIT) for r in runs)
        )

    def _ids(self, words: Lines) -> Ids:
        """0 for a word that no unit has."""
        return np.maximum(self.vocabulary[0].find(words.data), 0).astype(np.uint32)
