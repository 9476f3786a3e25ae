"""Find units in new text. Each token belongs to one unit at most: the one with the higher score."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, TypeVar

import numpy as np

from senta._core.arrays import Ids
from senta._core.layout import Array
from senta._core.match import Joiner
from senta.corpus.corpus import Corpus
from senta.corpus.strings import Lines, normalise
from senta.engine.search import Search
from senta.engine.shapes import offsets
from senta.engine.text import sentence_runs
from senta.errors import ParameterError
from senta.results.finder import Finder
from senta.results.found import Found
from senta.runtime.resources import Allowance, Resources
from senta.runtime.runners import in_order
from senta.sources.reader import ReadOptions, read_like

T = TypeVar("T")
_HOW_TO_PASS_TEXT = "Pass a sentence as a list of tokens, and text as senta.read([text])."
_TOKENS_AT_A_TIME = 1 << 18
_SEQUENCES = (list, tuple, np.ndarray)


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
        positions, members = self.matches["start"].astype(np.intp), self.matches["members"]
        joins = np.where(members & (members + 1), 0, members >> 1)
        while len(left := np.flatnonzero(joins)):
            ends[positions[left]] = ord("\r")  # No token holds one.
            positions, joins = positions[left] + 1, joins[left] >> 1
        return self.forms.grouped(self.tokens, self.starts, ends).replace(b"\r", delimiter.encode())


class Annotator:
    def __init__(self, found: Found) -> None:
        if "rejected" in found.names:
            found = found.take(~found.rows["rejected"])
        self._found = found
        self.needs_tags = not isinstance(found.search, Search)

    @cached_property
    def every(self) -> Finder:
        return _best_first(self._found)

    @cached_property
    def contiguous(self) -> Finder:
        shapes = self._found.rows["shape"]
        return _best_first(self._found.take(shapes & (shapes + 1) == 0))

    def read(self, source: Any, options: ReadOptions, resources: Resources) -> Corpus:
        return read_like(
            source, self._found.reading, options, resources, self.needs_tags, same=False
        )

    @cached_property
    def joiner(self) -> Joiner:
        """For one sentence at a time, with no corpus built. Not for units that need tags."""
        finder, lowercase = self.contiguous, self._found.reading.lowercase
        words = {word: n for n, word in enumerate(Lines(finder.vocabulary[0].lines()).tolist())}

        def look_up(token: str) -> int:
            return words.get(normalise(_checked_token(token), lowercase), 0)

        return Joiner(finder.matcher, look_up)

    def annotate(self, source: Any, style: str, delimiter: str, options: ReadOptions) -> list[Any]:
        """One result for each sentence, and for each empty line or list of tokenised input."""
        if isinstance(source, str) and source != "-" and not os.path.exists(source):
            raise ParameterError(f"{source[:200]}: no such file or folder. {_HOW_TO_PASS_TEXT}")
        column = source.to_list() if hasattr(source, "to_list") else []
        if any(isinstance(row, _SEQUENCES) for row in column):
            source = [row if isinstance(row, _SEQUENCES) else [] for row in column]
        if _holds(source, str):
            return list(
                self.annotate([[*map(_checked_token, source)]], style, delimiter, options)[0]
            )
        if _holds(source, _SEQUENCES):
            if style == "joined" and not (options or self.needs_tags):
                return [self.joiner.join(tokens, delimiter) for tokens in source]
            options = options | {"dedupe": False}  # The results must line up with the lists.
        with Allowance().open() as resources:
            corpus = self.read(source, options, resources)
            if style == "joined":
                return list(self.joined(corpus, delimiter, resources))
            return list(self.spans(corpus, resources))

    def joined(self, corpus: Corpus, delimiter: str, resources: Resources) -> Iterator[list[str]]:
        if "\t" in delimiter or "\n" in delimiter:
            raise ParameterError("delimiter must hold no tab or line break for this source")
        for lines in rendered(
            corpus, self.contiguous, resources, lambda s: s.joined(b"\t", delimiter)
        ):
            yield from (line.split("\t") if line else [] for line in Lines(lines).tolist())

    def spans(self, corpus: Corpus, resources: Resources) -> Iterator[list[Span]]:
        return chain.from_iterable(rendered(corpus, self.every, resources, self._spans))

    def _spans(self, stretch: Stretch) -> list[list[Span]]:
        matches = stretch.matches
        units = self.every.found.take(matches["unit"])
        firsts = matches["start"] - stretch.starts[stretch.sentence_of_match]
        columns = (units.phrases(), firsts, matches["members"], units.rows["score"])
        spans = [
            Span(phrase, tuple([first + k for k in offsets(members)]), score)
            for phrase, first, members, score in zip(*(c.tolist() for c in columns), strict=True)
        ]
        return [spans[a:b] for a, b in pairwise(stretch.bounds.tolist())]


def rendered(
    corpus: Corpus, finder: Finder, resources: Resources, render: Callable[[Stretch], T]
) -> Iterator[T]:
    """Match and render stretch by stretch, on the threads, and yield the results in order."""
    search, forms = finder.searcher(corpus, resources, overlap=False), corpus.forms

    def work(starts: Ids) -> T:
        matches = search(starts)
        matches["start"] -= starts[0]
        tokens = corpus.tokens[starts[0] : starts[-1]]
        return render(Stretch(forms, tokens, starts - starts[0], matches))

    runs = sentence_runs(corpus.line_starts, len(corpus) // _TOKENS_AT_A_TIME + 1)
    return in_order(resources.threads, (resources.threads.submit(work, starts) for starts in runs))


def _checked_token(token: str) -> str:
    if sum(map(str.isalpha, token.split())) > 3:
        raise ParameterError(f"{token[:40]!r} is no token. {_HOW_TO_PASS_TEXT}")
    return token


def _holds(source: Any, kind: type | tuple[type, ...]) -> bool:
    return isinstance(source, _SEQUENCES) and all(isinstance(item, kind) for item in source)


def _best_first(found: Found) -> Finder:
    """By score, whatever the list was sorted by."""
    rows = found.rows
    if not (rows["score"][1:] <= rows["score"][:-1]).all():
        found = found.take(np.lexsort((-rows["count"].astype(np.int64), -rows["score"])))
    return Finder(found.compact())
