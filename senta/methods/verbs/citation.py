"""From the way that people cite a verb expression to the words that it is counted by."""

from collections.abc import Iterable

import numpy as np

from senta._core.arrays import Mask
from senta.corpus.strings import as_lines
from senta.methods.verbs.grammar import Grammar, commonest
from senta.sources.notation import GAP


class Citation:
    def __init__(
        self, grammar: Grammar, is_verb: Mask, is_partner: Mask, fused: dict[int, list[int]]
    ) -> None:
        """The masks are by word."""
        self._grammar, self._is_verb, self._is_partner = grammar, is_verb, is_partner
        self._fused = fused
        is_determiner = grammar.tagged("DET") | grammar.marked("Poss=Yes")
        determiners = grammar.total(grammar.form * is_determiner)
        self._is_article = (2 * determiners > grammar.total(grammar.form)) & ~is_verb
        verbs = np.flatnonzero(grammar.is_verb)
        verbs = verbs[commonest(grammar.form[verbs], grammar.corpus.type_counts[verbs])]
        self._lemmas = dict(
            zip(grammar.form[verbs].tolist(), grammar.lemma[verbs].tolist(), strict=True)
        )

    def ids(self, words: Iterable[str]) -> list[int]:
        """-1 for a word that the corpus lacks."""
        numbers: list[int] = self._grammar.vocabulary.find(as_lines(words)).tolist()
        return numbers

    def plain(self, tokens: list[str]) -> list[str]:
        """With no gaps or articles, the verb as its lemma, and a fused particle apart."""
        tokens = [t for k, t in enumerate(tokens) if t != GAP or k in (0, len(tokens) - 1)]
        pairs = [*zip(tokens, self.ids(tokens), strict=True)]
        if len(content := [pair for pair in pairs if not self._is_left_out(*pair)]) > 1:
            pairs = content
        ids = [word for _, word in pairs]
        if len(ids) > 1 and not any(word >= 0 and self._is_verb[word] for word in ids):
            ids = self._with_a_lemma(ids)
        spelt = self._grammar.words
        return [
            text
            for (token, given), word in zip(pairs, ids, strict=True)
            for text in (
                [token] if word == given and word not in self._fused
                else [spelt[part] for part in self._fused.get(word, [word])]
            )
        ]  # fmt: skip

    def _is_left_out(self, token: str, word: int) -> bool:
        """An article of the profile's counts even where this corpus lacks it."""
        if token in self._grammar.profile.articles:
            return word < 0 or not self._is_partner[word] or bool(self._is_article[word])
        return word >= 0 and bool(self._is_article[word])

    def _with_a_lemma(self, ids: list[int]) -> list[int]:
        """Of the inflected verb nearest its usual place."""
        places = range(len(ids))[:: 1 if self._grammar.profile.verb_position == "first" else -1]
        verb = next((k for k in places if ids[k] in self._lemmas), None)
        return [self._lemmas[word] if k == verb else word for k, word in enumerate(ids)]
