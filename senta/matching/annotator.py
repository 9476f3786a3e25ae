"""Find units in new text. Each token belongs to one unit at most: the one with the higher score."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from senta._core.arrays import Ids, Indices, Records
from senta._core.match import Joiner
from senta.corpus.corpus import Corpus
from senta.corpus.strings import Lines
from senta.engine.shapes import offsets
from senta.engine.text import sentence_stretches
from senta.errors import ParameterError
from senta.listing import Listing
from senta.methods.base import Method, Patterns
from senta.runtime.resources import Allowance, Resources
from senta.runtime.runners import run_lazily
from senta.sources.inputs import Source
from senta.sources.reader import ReadOptions, read_like
from senta.table import UnitTable, has_gap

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


Annotated = list[str] | list[Span]  # One sentence.


@dataclass(frozen=True)
class Stretch:
    """Some sentences and their matches, in text order. Positions count from its first token."""

    forms: Lines
    tokens: Ids
    starts: Ids
    matches: Records

    @cached_property
    def bounds(self) -> Indices:
        """Sentence s has matches[bounds[s]:bounds[s + 1]]."""
        return np.searchsorted(self.matches["start"], self.starts)

    @cached_property
    def sentence_of_match(self) -> Indices:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.bounds))

    def members(self) -> tuple[Indices, Indices]:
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


class Applied(NamedTuple):
    """The units to find in a text, best first."""

    table: UnitTable
    method: Method
    patterns: Patterns


class Annotator:
    def __init__(self, listing: Listing) -> None:
        self._listing = listing.take(~listing.table.rows["rejected"])
        self.needs_tags = listing.method.needs_tags

    @cached_property
    def every(self) -> Applied:
        return _best_first(self._listing)

    @cached_property
    def contiguous(self) -> Applied:
        shapes = self._listing.table.rows["shape"]
        return _best_first(self._listing.take(~has_gap(shapes)))

    def read(self, source: Source, options: ReadOptions, resources: Resources) -> Corpus:
        return read_like(source, self._listing.reading, options, resources, self.needs_tags, False)

    @cached_property
    def joiner(self) -> Joiner:
        """For one sentence at a time, with no corpus built. Not for units that need tags."""
        patterns, normalise = self.contiguous.patterns, self._listing.reading.normalise
        words = {word: n for n, word in enumerate(Lines(patterns.vocabulary.lines()).tolist())}

        def look_up(token: str) -> int:
            return words.get(normalise(_checked_token(token)), 0)

        return Joiner(patterns.matcher, look_up)

    def annotate(
        self, source: Source, style: str, delimiter: str, options: ReadOptions, allowance: Allowance
    ) -> list[Annotated]:
        """One result for each sentence, and for each empty line or list of tokenised input."""
        if isinstance(source, str) and source != "-" and not os.path.exists(source):
            raise ParameterError(f"{source[:200]}: no such file or folder. {_HOW_TO_PASS_TEXT}")
        column = source.to_list() if hasattr(source, "to_list") else []
        if any(isinstance(row, _SEQUENCES) for row in column):
            source = [row if isinstance(row, _SEQUENCES) else [] for row in column]
        if isinstance(source, _SEQUENCES) and all(isinstance(row, _SEQUENCES) for row in source):
            if style == "joined" and not (options or self.needs_tags):
                return [self.joiner.join(tokens, delimiter) for tokens in source]
            options = options | {"dedupe": False}  # The results must line up with the lists.
        with allowance.open() as resources:
            corpus = self.read(source, options, resources)
            if style == "joined":
                return [*self._joined(corpus, delimiter, resources)]
            return [*chain.from_iterable(rendered(corpus, self.every, resources, self._spans))]

    def _joined(self, corpus: Corpus, delimiter: str, resources: Resources) -> Iterator[list[str]]:
        if "\t" in delimiter or "\n" in delimiter:
            raise ParameterError("delimiter must hold no tab or line break for this source")
        texts = rendered(corpus, self.contiguous, resources, lambda s: s.joined(b"\t", delimiter))
        for lines in texts:
            yield from (line.split("\t") if line else [] for line in Lines(lines).tolist())

    def _spans(self, stretch: Stretch) -> list[list[Span]]:
        matches = stretch.matches
        units = self.every.table.take(matches["unit"])
        firsts = matches["start"] - stretch.starts[stretch.sentence_of_match]
        columns = (units.phrases(), firsts, matches["members"], units.rows["score"])
        spans = [
            Span(phrase, tuple([first + k for k in offsets(members)]), score)
            for phrase, first, members, score in zip(*(c.tolist() for c in columns), strict=True)
        ]
        return [spans[a:b] for a, b in pairwise(stretch.bounds.tolist())]


def rendered(
    corpus: Corpus, units: Applied, resources: Resources, render: Callable[[Stretch], T]
) -> Iterator[T]:
    """Match and render stretch by stretch, on the threads, and yield the results in order."""
    search = units.method.start(corpus, resources)
    find, forms = search.finder(units.patterns, False, resources), corpus.forms

    def work(starts: Ids) -> T:
        matches = find(starts)
        matches["start"] -= starts[0]
        tokens = corpus.tokens[starts[0] : starts[-1]]
        return render(Stretch(forms, tokens, starts - starts[0], matches))

    stretches = sentence_stretches(corpus.line_starts, len(corpus) // _TOKENS_AT_A_TIME + 1)
    return run_lazily(resources.threads, work, stretches)


def _checked_token(token: str) -> str:
    if sum(map(str.isalpha, token.split())) > 3:
        raise ParameterError(f"{token[:40]!r} is no token. {_HOW_TO_PASS_TEXT}")
    return token


def as_sentence(source: object) -> list[str] | None:
    """The tokens, if the source is one list of them."""
    if isinstance(source, _SEQUENCES) and all(isinstance(item, str) for item in source):
        return [*map(_checked_token, source)]
    return None


def _best_first(listing: Listing) -> Applied:
    """By score, whatever the list was sorted by."""
    table, rows = listing.table, listing.table.rows
    if not (rows["score"][1:] <= rows["score"][:-1]).all():
        table = table.take(np.lexsort((-rows["count"].astype(np.int64), -rows["score"])))
    table = table.compact()
    return Applied(table, listing.method, listing.method.patterns(table))
