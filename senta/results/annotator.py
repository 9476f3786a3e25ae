"""Find units in new text. Each token belongs to one unit at most: the one with the higher score."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from senta._core.layout import Array, Ids
from senta._core.phrases import take_lines
from senta.corpus.corpus import Corpus
from senta.corpus.strings import Lines, normalise
from senta.engine.search import Search
from senta.engine.shapes import offsets
from senta.engine.text import sentence_runs
from senta.reading.reader import ReadOptions, read_like
from senta.results.finder import Finder
from senta.results.found import Found
from senta.runtime.resources import Resources

_TOKENS_AT_A_TIME = 1 << 20
_SPELLINGS_KEPT = 1 << 20


@dataclass(frozen=True)
class Span:
    """One unit in a sentence. `positions` are its members' indices among the tokens."""

    phrase: str
    positions: tuple[int, ...]
    score: float


@dataclass(frozen=True)
class Stretch:
    """Some sentences and their matches, in text order. Positions count from its first token."""

    forms: Lines
    tokens: Ids
    starts: Ids
    matches: Array

    @cached_property
    def bounds(self) -> Array:
        """Sentence s has matches[bounds[s]:bounds[s + 1]]."""
        return np.searchsorted(self.matches["start"], self.starts)

    @cached_property
    def sentence_of_match(self) -> Array:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.bounds))

    def members(self) -> tuple[Array, Array]:
        """For each token of each match, in order: the match's index and the token's position."""
        bits = np.ascontiguousarray(self.matches["members"]).view(np.uint8).reshape(-1, 4)
        match, offset = np.nonzero(np.unpackbits(bits, axis=1, bitorder="little"))
        return match, self.matches["start"][match] + offset

    def joined(self, space: bytes, delimiter: str) -> bytes:
        """A line for each sentence. Only matches with no gap are joined."""
        ends = np.full(len(self.tokens), ord(space), np.uint8)
        positions, members = self.matches["start"], self.matches["members"]
        joins = np.where(members & (members + 1), 0, np.bitwise_count(members) - 1)
        for k in range(joins.max(initial=0)):
            ends[positions[joins > k] + k] = ord("\r")  # No token holds one.
        ends[self.starts[1:] - 1] = ord("\n")
        lines = take_lines(self.forms.data, self.forms.starts, self.tokens, ends)
        return lines.replace(b"\r", delimiter.encode())


class Annotator:
    def __init__(self, found: Found) -> None:
        if "rejected" in found.names:
            found = found.take(~found.rows["rejected"])
        self._found, self._spellings = found, dict[str, int]()
        self.needs_tags = not isinstance(found.search, Search)

    @cached_property
    def every(self) -> Finder:
        return _best_first(self._found)

    @cached_property
    def contiguous(self) -> Finder:
        shapes = self._found.rows["shape"]
        return _best_first(self._found.take(shapes & (shapes + 1) == 0))

    def read(self, source: Any, options: ReadOptions, using: Resources) -> Corpus:
        return read_like(source, self._found.reading, options, using, self.needs_tags, same=False)

    def join(self, tokens: list[str], delimiter: str) -> list[str]:
        """One sentence, with no corpus built. Not for units that need tags."""
        return self.contiguous.matcher.join(tokens, self._spellings, self._look_up, delimiter)

    def joined(self, corpus: Corpus, delimiter: str, using: Resources) -> Iterator[list[str]]:
        for stretch in stretches(corpus, self.contiguous, using):
            lines = Lines(stretch.joined(b"\t", delimiter)).tolist()
            yield from (line.split("\t") for line in lines)

    def spans(self, corpus: Corpus, using: Resources) -> Iterator[list[Span]]:
        for stretch in stretches(corpus, self.every, using):
            matches = stretch.matches
            units = self.every.found.take(matches["unit"])
            firsts = matches["start"] - stretch.starts[stretch.sentence_of_match]
            columns = (units.phrases(), firsts, matches["members"], units.rows["score"])
            spans = [
                Span(phrase, tuple([first + k for k in offsets(members)]), score)
                for phrase, first, members, score in zip(
                    *(c.tolist() for c in columns), strict=True
                )
            ]
            yield from (spans[a:b] for a, b in pairwise(stretch.bounds.tolist()))

    def _look_up(self, token: str) -> int:
        if not isinstance(token, str):
            raise TypeError(f"a token must be a string, not {token!r}")
        if len(self._spellings) > _SPELLINGS_KEPT:
            self._spellings.clear()
        word = normalise(token, self._found.reading.lowercase)
        number = self._spellings[token] = self._words.get(word, 0)
        return number

    @cached_property
    def _words(self) -> dict[str, int]:
        words = Lines(self.contiguous.vocabulary[0].lines()).tolist()
        return {word: number for number, word in enumerate(words)}


def stretches(corpus: Corpus, finder: Finder, using: Resources) -> Iterator[Stretch]:
    runs = sentence_runs(corpus, len(corpus) // _TOKENS_AT_A_TIME + 1)
    for starts, matches in zip(runs, finder.find(corpus, runs, using), strict=True):
        matches = matches.take(np.argsort(matches["start"], kind="stable"))
        matches["start"] -= starts[0]
        tokens = corpus.tokens[starts[0] : starts[-1]]
        yield Stretch(corpus.forms, tokens, starts - starts[0], matches)


def _best_first(found: Found) -> Finder:
    """By score, whatever the list was sorted by."""
    rows = found.rows
    if not (rows["score"][1:] <= rows["score"][:-1]).all():
        found = found.take(np.lexsort((-rows["count"].astype(np.int64), -rows["score"])))
    return Finder(found.compact())
