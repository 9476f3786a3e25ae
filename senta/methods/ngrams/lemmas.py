"""From the words of a phrase, as people write it, to the lemmas that a list counts."""

import numpy as np

from senta._core.arrays import Indices
from senta.corpus.corpus import Corpus
from senta.corpus.strings import as_lines, usual
from senta.methods.base import Members, members_of


class Lemmatiser:
    """It knows only what the corpus's own tokens tell."""

    def __init__(self, corpus: Corpus) -> None:
        self._by_lemma, self._by_word = corpus, corpus.counted_by("word")
        forms = self._by_word.words.of_type
        self._usual_lemma = usual(corpus.words.of_type, forms, corpus.type_counts)  # By form.

    def has_form(self, token: str) -> bool:
        return bool(self._forms([token])[0] >= 0)

    def _forms(self, tokens: list[str]) -> Indices:
        return self._by_word.words.values.find(as_lines(tokens))

    def lemmas(self, tokens: list[str]) -> list[str]:
        """Each word's commonest lemma. A sign, or a word that the corpus lacks, stays as it is."""
        lemmas, is_word = self._by_lemma.words.lines, self._by_word.is_member
        return [
            lemmas[self._usual_lemma[form]] if form >= 0 and is_word[form] else token
            for token, form in zip(tokens, self._forms(tokens).tolist(), strict=True)
        ]

    def reading(self, tokens: list[str]) -> list[str]:
        """The tokens if they occur as lemmas, and else their commonest lemmas in this phrase."""
        members = members_of(tokens)
        if not members or len(_uses(self._by_lemma, members)):
            return tokens
        if not len(uses := _uses(self._by_word, members)):
            return self.lemmas(tokens)
        words = self._by_lemma.words
        lemmas = words.of_type[self._by_lemma.tokens[uses[:, None] + np.array([*members])]]
        readings, counts = np.unique(lemmas, axis=0, return_counts=True)
        places = (place for place, token in enumerate(tokens) if any(map(str.isalnum, token)))
        best = dict(zip(places, words.lines.take(readings[counts.argmax()]).tolist(), strict=True))
        return [best.get(place, token) for place, token in enumerate(tokens)]


def _uses(corpus: Corpus, members: Members) -> Indices:
    """Where the words stand at their offsets, even across a sentence's end."""
    words, ids = corpus.words.of_type, corpus.words.values.find(as_lines(members.values()))
    starts = np.flatnonzero((words == ids[0])[corpus.tokens[: max(len(corpus) - max(members), 0)]])
    for offset, word in zip(members, ids.tolist(), strict=True):
        starts = starts[words[corpus.tokens[starts + offset]] == word]
    return starts
