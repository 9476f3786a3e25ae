"""Questions about one phrase, answered from the corpus that the units came from."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from senta._core.layout import MATCH, MAX_OFFSET, Array
from senta._core.vocabulary import Vocabulary
from senta.corpus.corpus import Corpus
from senta.corpus.strings import Lines, as_lines, normalise
from senta.engine.explain import Explainer, Explanation, absent
from senta.engine.search import Search
from senta.engine.text import Alphabet, Text, sentence_runs
from senta.errors import ParameterError
from senta.results.examples import Example, clearest, spelt_out
from senta.results.finder import Finder
from senta.results.found import Found
from senta.runtime.resources import Allowance
from senta.runtime.runners import in_order
from senta.sources.lists import words_of
from senta.verbs import rows
from senta.verbs.clitics import HostVocabulary
from senta.verbs.explain import VerbExplainer, verb_first
from senta.verbs.grammar import Grammar
from senta.verbs.lexicon import Lexicon

Phrase = str | Sequence[str]
_TOKENS_AT_A_TIME = 1 << 22
# What a user may mean as a wildcard or an alternative, which a gap would answer wrongly.
_PATTERN_SIGN = re.compile(r"[*%+|/\\^$~=<>()\[\]{}…]+|\.{2,}|_{2,}")


class Evidence:
    """Keeps what one question prepared for the next."""

    def __init__(
        self, found: Found, corpus: Corpus, threads: int | None, grammar: Grammar | None = None
    ) -> None:
        self._found, self.corpus, self._known_grammar = found, corpus, grammar
        self._threads = threads

    @cached_property
    def grammar(self) -> Grammar | None:
        if isinstance(search := self._found.search, Search):
            return None
        return self._known_grammar or Grammar.of(self.corpus, search.profile)

    def explain(self, phrase: Phrase) -> Explanation:
        members, search = self._members(phrase), self._found.search
        spelt = " ".join(members.get(k, "_") for k in range(max(members) + 1))
        ids = self._vocabulary.find(as_lines(members.values()))
        if ids.min() < 0:
            return absent(spelt, f"the corpus has no word '{[*members.values()][ids.argmin()]}'")
        if not isinstance(search, Search):
            return self._verb_explainer.explain(list(members.values()))
        text, rank_of_word = self._ranked
        gram = tuple(zip(members, rank_of_word[ids].tolist(), strict=True))
        return Explainer(text, self.corpus.words.lines).explain(spelt, gram, search)

    def examples(self, phrase: Phrase, limit: int) -> list[Example]:
        members, search = self._members(phrase), self._found.search
        words = Lines(b"\t\n" + as_lines(members.values()))
        if max(members) > MAX_OFFSET:
            return []
        if isinstance(search, Search):
            row = np.zeros(1, [("words", "u4", len(members)), ("shape", "u2")])
            row["words"], row["shape"] = np.arange(1, len(words)), sum(1 << k for k in members)
        else:
            assert self.grammar is not None
            ids = verb_first(list(members.values()), self.grammar, search)
            if not ids.all():
                return []
            words = self.grammar.words.take(np.insert(ids, 0, 0))
            search = replace(search, max_size=len(ids))
            numbers = np.arange(1, len(words), dtype=np.uint32)
            row = rows.cited(numbers[:1], numbers[None, 1:], search)
        one = replace(self._found, rows=row, words=words, search=search)
        return self.examples_of(one, limit)[0]

    def examples_of(self, compact: Found, limit: int) -> list[list[Example]]:
        """Run by run, so that only the best of a frequent unit's matches are held."""
        corpus, best = self.corpus, np.empty(0, MATCH)
        with Allowance(self._threads).open() as resources:
            search = Finder(compact).searcher(corpus, resources, True, self.grammar)
            parts = max(resources.threads.workers, len(corpus) // _TOKENS_AT_A_TIME)
            runs = sentence_runs(corpus.sentence_starts, parts)
            for matches in in_order(
                resources.threads, (resources.threads.submit(search, r) for r in runs)
            ):
                best = clearest(corpus, np.concatenate([best, matches]), limit)
        return spelt_out(corpus, best, len(compact.rows))

    def unused(self) -> list[str]:
        if self.grammar is None or self._found.lexicon is None:
            raise ParameterError(
                "Listing unused entries needs verb expressions found with a lexicon."
            )
        with Allowance(self._threads).open() as resources:
            return Lexicon(self._found.lexicon).unused(self.grammar, resources)

    def _members(self, phrase: Phrase) -> dict[int, str]:
        """By offset. Punctuation in a phrase is a gap, as it is in the corpus."""
        lowercase = self._found.reading.lowercase
        if isinstance(phrase, str):
            words = [token for run in words_of(phrase, lowercase) for token in self._tokens(run)]
        else:
            words = [normalise(str(token), lowercase) for token in phrase]
        if any(map(_PATTERN_SIGN.fullmatch, words)) or "_" in words[:1] + words[-1:]:
            raise ParameterError(
                "phrase must be words, with one _ for each token skipped between them. There are "
                f"no wildcards, and no gaps at the ends: {phrase!r}"
            )
        found = {k: word for k, word in enumerate(words) if any(map(str.isalnum, word))}
        if not 2 <= len(found) <= MAX_OFFSET + 1:
            raise ParameterError(f"phrase must have 2 to {MAX_OFFSET + 1} words, not {phrase!r}")
        return {k - min(found): word for k, word in found.items()}

    def _tokens(self, run: str) -> list[str]:
        """What the corpus does not have as one word, like `yes,`, is split as raw text is."""
        if not run.strip("_"):
            return [run]
        if run.isalnum() or self._vocabulary.find(as_lines([run]))[0] >= 0:
            return [run]
        from senta.sources.tokeniser import tokens_of

        return tokens_of(run)

    @property
    def _vocabulary(self) -> Vocabulary | HostVocabulary:
        return self.grammar.vocabulary if self.grammar else self.corpus.words.values

    @cached_property
    def _ranked(self) -> tuple[Text, Array]:
        """With each word's rank."""
        assert isinstance(self._found.search, Search)
        alphabet = Alphabet.plain(self.corpus, self._found.search.stopwords)
        with Allowance(self._threads).open() as resources:
            text = Text.of(self.corpus, alphabet, 1, resources.threads)
        rank_of_word = np.zeros(len(alphabet.members), np.intp)
        rank_of_word[text.words[1:]] = np.arange(1, len(text.words))
        return text, rank_of_word

    @cached_property
    def _verb_explainer(self) -> VerbExplainer:
        assert self.grammar is not None
        assert not isinstance(self._found.search, Search)
        with Allowance(self._threads).open() as resources:
            return VerbExplainer(self.grammar, self._found.search, resources)
