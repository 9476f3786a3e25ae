"""From the way that people cite a verb expression to the words that it is counted by."""

from collections.abc import Iterable, Iterator

import numpy as np

from senta._core.arrays import Mask
from senta.corpus.strings import as_lines, commonest
from senta.methods.verbs.grammar import Grammar
from senta.sources.notation import GAP

_INFINITIVE_MARK = "to"
_SHORTEST_PARTICLE, _LONGEST_PARTICLE, _SHORTEST_VERB = 2, 12, 3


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
        nominals = grammar.total(grammar.form * grammar.tagged("NOUN", "PROPN", "ADJ", "NUM"))
        self._may_be_nominal = (nominals > 0) | (grammar.total(grammar.form) == 0) & ~is_verb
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
        if len(pairs) > 2 and self._marks_an_infinitive(pairs[0][0], pairs[1][1]):
            del pairs[0]
        content = [
            pair for k, pair in enumerate(pairs) if not self._is_left_out(*pair, pairs[k + 1 :])
        ]
        if len(content) > 1:
            pairs = content
        ids = [word for _, word in pairs]
        if len(ids) > 1 and not any(word >= 0 and self._is_verb[word] for word in ids):
            ids = self._with_a_lemma(ids)
        spelt = self._grammar.words
        tokens = [t if new == old else spelt[new] for (t, old), new in zip(pairs, ids, strict=True)]
        return [part for pair in zip(tokens, ids, strict=True) for part in self._apart(*pair)]

    def _apart(self, token: str, word: int) -> list[str]:
        """A dictionary writes `abhängen` as one word, also if this corpus has it only apart."""
        if word in self._fused:
            return [self._grammar.words[part] for part in self._fused[word]]
        if word < 0 and (self._fused or self._grammar.profile.separable_verbs == "yes"):
            for parts in splits(token):
                particle, verb = self.ids(parts)
                if min(particle, verb) >= 0 and self._is_partner[particle] and self._is_verb[verb]:
                    return [*parts]
        return [token]

    def _marks_an_infinitive(self, token: str, next_word: int) -> bool:
        """`to give up` is not `give up to`."""
        return token == _INFINITIVE_MARK and next_word >= 0 and bool(self._is_verb[next_word])

    def _is_left_out(self, token: str, word: int, later: list[tuple[str, int]]) -> bool:
        """An article of the profile's counts even where this corpus lacks it. Any other determiner
        needs a noun after it: `omadega läbi tulema` is not `läbi tulema`."""
        if token in self._grammar.profile.articles:
            return word < 0 or not self._is_partner[word] or bool(self._is_article[word])
        has_a_noun = any(other < 0 or self._may_be_nominal[other] for _, other in later)
        return word >= 0 and has_a_noun and bool(self._is_article[word])

    def _with_a_lemma(self, ids: list[int]) -> list[int]:
        """Of the inflected verb nearest its usual place."""
        places = range(len(ids))[:: 1 if self._grammar.profile.verb_position == "first" else -1]
        verb = next((k for k in places if ids[k] in self._lemmas), None)
        return [self._lemmas[word] if k == verb else word for k, word in enumerate(ids)]


def splits(lemma: str) -> Iterator[tuple[str, str]]:
    """Into a particle and a verb. Some treebanks mark the joint: `op_geven`."""
    for cut in range(_SHORTEST_PARTICLE, min(_LONGEST_PARTICLE, len(lemma) - _SHORTEST_VERB) + 1):
        yield lemma[:cut], lemma[cut:].removeprefix("_")
