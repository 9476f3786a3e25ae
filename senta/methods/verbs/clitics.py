"""Clitics, such as Estonian -gi, which leave a frozen partner the same word."""

import re

import numpy as np

from senta._core.arrays import Indices
from senta._core.vocabulary import Vocabulary
from senta.corpus.strings import NO_LINES, Lines


def ending_in(words: Lines, clitics: list[str]) -> Indices:
    """The numbers of the words that end like one of the clitics."""
    if not clitics:
        return np.zeros(0, np.intp)
    pattern = b"|".join(re.escape(clitic.encode()) + b"\n" for clitic in clitics)
    ends = [match.end() for match in re.finditer(pattern, words.data)]
    return np.searchsorted(words.starts, ends) - 1


def without_clitic(form: str, lemma: str, clitics: list[str]) -> str:
    """The form itself, unless the lemma shows that its ending is no part of the word.

    It looks at one token alone, so that any text is read as the corpus was.
    """
    clitic = next((clitic for clitic in clitics if clitic and form.endswith(clitic)), "")
    host = form.removesuffix(clitic)
    if not host or not lemma:
        return form
    # Only the lemma itself is surely a host here: `katki`, `midagi` of `miski`, `rukki` of `rukis`.
    if lemma.endswith(tuple(clitics)) or host.endswith(clitic[:1]):
        return host if host.lower() == lemma else form
    # The stem's own consonant, in either grade: `märki` and `märgi` of `märk`.
    if lemma[len(host) :].startswith(tuple(clitic[:1] for clitic in clitics)):
        return form
    return host


class HostVocabulary:
    """A vocabulary that finds a form with a clitic as the word that it is counted under."""

    def __init__(self, lines: bytes) -> None:
        self.spellings = Vocabulary(lines)
        self.hosts: dict[int, int] = {}
        self._lines = NO_LINES

    @property
    def lines(self) -> Lines:
        """With the lemmas that have been added so far."""
        if len(self._lines) != len(self.spellings):
            self._lines = Lines(self.spellings.lines())
        return self._lines

    def find(self, lines: bytes) -> Indices:
        return np.array(
            [self.hosts.get(n, n) for n in self.spellings.find(lines).tolist()], np.intp
        )
