"""`Units`: the list that `extract` and `extract_verbs` return."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, Unpack, overload

import numpy as np

from senta.corpus.corpus import Corpus
from senta.engine.explain import Explanation
from senta.engine.shapes import offsets
from senta.errors import ParameterError, check_choice, check_integer, require
from senta.results import markup, output, review, tables
from senta.results.annotator import Annotator
from senta.results.evidence import Evidence, Phrase
from senta.results.examples import Example
from senta.results.found import Found
from senta.runtime.resources import Allowance, Resources
from senta.sources.inputs import noting_paths
from senta.sources.reader import ReadOptions

Rows = slice | list[int] | np.ndarray[Any, Any]
_PREVIEW_ROWS = 20
_BYTES_PER_PAGE_ROW = 8000  # Mostly its examples.


@dataclass(frozen=True, slots=True)
class Unit:
    """One row. A verb expression is in citation form, so its offsets have no gaps."""

    phrase: str
    words: tuple[str, ...]
    offsets: tuple[int, ...]
    count: int
    documents: int
    ne: float
    me: float
    score: float
    association: float  # The value of the measure that elected it.
    known: bool = False
    rejected: bool = False
    distances: tuple[int, ...] = ()


class Units(Sequence[Unit]):
    """Multiword units, best first. They are held as columns; a row becomes a `Unit` on demand."""

    def __init__(
        self,
        found: Found,
        evidence: Evidence | None = None,
        notes: Sequence[str] = (),
        remarks: Sequence[str] = (),
        limits: tuple[int | None, int | str | None] = (None, None),  # Threads and memory.
    ) -> None:
        self._found, self._evidence, self._remarks = found, evidence, remarks
        self.notes, self._limits = tuple(notes), limits

    def __len__(self) -> int:
        return len(self._found.rows)

    @overload
    def __getitem__(self, index: int) -> Unit: ...
    @overload
    def __getitem__(self, index: Rows) -> "Units": ...
    def __getitem__(self, index: int | Rows) -> "Unit | Units":
        if isinstance(index, str):
            raise TypeError("Units are indexed by position. For a phrase, call explain(phrase).")
        if isinstance(index, int | np.integer):
            row = range(len(self))[index]
            return next(iter(self[row : row + 1]))
        rows = self._found.take(index)
        return Units(rows, self._evidence, self.notes, self._remarks, self._limits)

    def __contains__(self, item: object) -> bool:
        """A `Unit`, or a phrase as the list spells it."""
        return item in self._phrases if isinstance(item, str) else super().__contains__(item)

    def __iter__(self) -> Iterator[Unit]:
        for first in range(0, len(self), 4096):
            yield from _as_objects(self._found.take(slice(first, first + 4096)))

    def __repr__(self) -> str:
        return f"{tables.as_text(self._found.take(slice(_PREVIEW_ROWS)))}\n{self.summary}"

    def _repr_html_(self) -> str:
        return tables.as_html(self._found.take(slice(_PREVIEW_ROWS)), self.summary)

    @property
    def tokens(self) -> int:
        """N, the size of the corpus."""
        return self._found.tokens

    @property
    def min_count(self) -> int:
        return self._found.search.min_count

    @property
    def settings(self) -> dict[str, Any]:
        """How the corpus was read and searched."""
        return asdict(self._found.reading) | asdict(self._found.search)

    @property
    def summary(self) -> str:
        """One line. It says why a list is empty, and what is odd about the corpus."""
        line = f"{self.tokens:,} tokens, min_count {self.min_count}, {len(self):,} unit"
        line += "s" * (len(self) != 1)
        remarks = [*self._remarks, *(_oddities(self._evidence.corpus) if self._evidence else ())]
        return f"{line} ({'; '.join(remarks)})" if remarks else line

    def columns(self) -> dict[str, Any]:
        """`phrase` as a list of strings, and the figures as numpy arrays."""
        return tables.columns(self._found)

    def to_pandas(self) -> Any:
        return require("pandas", "pandas", "to_pandas").DataFrame(self.columns())

    def table(self) -> str:
        """Aligned text, with rounded figures."""
        return tables.as_text(self._found)

    def write(self, destination: output.Destination, format: str | None = None) -> None:
        """Write tsv, csv, jsonl, xlsx, html (the review page) or units, by the extension."""
        format = output.format_for(destination, format, output.TABLES)
        if format == "units":
            if not isinstance(destination, str | os.PathLike):
                raise ParameterError("Units can be saved only to a path")
            return self.save(destination)
        if isinstance(destination, str | os.PathLike):
            output.check_table(destination, self._found.inputs)
        with self._resources() as resources, output.opened(destination, resources.store) as file:
            if format == "html":
                shown = min(len(self), review.MAX_ROWS)
                resources.store.require(shown * _BYTES_PER_PAGE_ROW, "Writing the review page")
                review.write_review(self._found, self._evidence, self.summary, file)
            else:
                tables.WRITERS[format](self._found, file, resources)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the rows with their settings, for `senta.load`."""
        with self._resources() as resources:
            resources.store.require(3 * self._found.rows.nbytes, "Saving the units")
        self._with_fingerprint().save(path)

    def explain(self, phrase: Phrase | Unit) -> Explanation:
        """Any phrase's count, NE and ME, and why it was elected or not."""
        return self._with_corpus().explain(_as_phrase(phrase))

    def examples(self, phrase: Phrase | Unit, limit: int = 10) -> list[Example]:
        """Concordance lines for any phrase, short and clear sentences first."""
        return self._with_corpus().examples(_as_phrase(phrase), check_integer("limit", limit, 0))

    def unused(self) -> list[str]:
        """The lexicon's entries that the corpus never uses."""
        return self._with_corpus().unused()

    def annotate(
        self,
        source: Any,
        style: str = "joined",
        delimiter: str = "_",
        **options: Unpack[ReadOptions],
    ) -> list[Any]:
        """Find the units in one sentence, given as a list of tokens, or in each of a source's.

        `joined` gives tokens, those of a contiguous unit joined by `delimiter`. `spans` gives a
        `Span` for each unit, gapped and reordered ones too.
        """
        annotator = self._annotator
        is_sentence = type(source) is list and source and type(source[0]) is str
        if is_sentence and style == "joined" and not (options or annotator.needs_tags):
            # The usual call in a loop over sentences, so it comes first.
            return annotator.joiner.join(source, delimiter)
        check_choice("style", style, ("joined", "spans"))
        return annotator.annotate(source, style, delimiter, options)

    def write_annotated(
        self,
        source: Any,
        destination: output.Destination,
        *,
        style: str | None = None,
        delimiter: str = "_",
        threads: int | None = None,
        **options: Unpack[ReadOptions],
    ) -> None:
        """Annotate from file to file. The extension picks joined, spans (.jsonl) or cupt."""
        style, annotator = output.format_for(destination, style, output.MARKUP), self._annotator
        inputs = [*self._found.inputs]
        source = noting_paths(source, inputs)

        def check_destination() -> None:
            if not isinstance(destination, str | os.PathLike):
                return
            if style == "spans":
                return output.check_table(destination, inputs)
            sign = delimiter.encode() if style == "joined" else b"PARSEME:MWE"
            output.check_text(destination, inputs, lambda head: sign in head)

        check_destination()
        with (
            self._resources(threads) as resources,
            output.opened(destination, resources.store) as file,
        ):
            if style == "cupt":
                markup.write_cupt(annotator, source, file, options, resources)
            elif style == "spans":
                markup.write_spans(
                    annotator, annotator.read(source, options, resources), file, resources
                )
            else:
                corpus = annotator.read(source, options, resources)
                markup.write_joined(annotator, corpus, file, delimiter, resources)
            check_destination()  # By now a generator has named its files.

    def _resources(self, threads: int | None = None) -> AbstractContextManager[Resources]:
        own_threads, memory = self._limits
        return Allowance(own_threads if threads is None else threads, memory).open()

    def _with_fingerprint(self) -> Found:
        if self._evidence is None:
            return self._found
        return replace(self._found, fingerprint=self._evidence.corpus.fingerprint)

    @cached_property
    def _phrases(self) -> frozenset[str]:
        return frozenset(self._found.phrases().tolist())

    @cached_property
    def _annotator(self) -> Annotator:
        return Annotator(self._found)

    def _with_corpus(self) -> Evidence:
        if self._evidence is None:
            raise ParameterError("Saved units hold no text. Pass it: senta.load(path, corpus=...)")
        return self._evidence

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle, like a saved file, holds the rows and not the corpus."""
        return Units, (self._found.compact(), None, self.notes, self._remarks)


def _oddities(corpus: Corpus) -> Iterator[str]:
    length = len(corpus) / max(len(corpus.sentence_starts) - 1, 1)
    if len(corpus) > 1000 and length <= 2:
        yield f"sentences average {length:.1f} tokens; was a list of words given as the source?"
    elif corpus.repeated_share >= 0.1:
        yield f"{corpus.repeated_share:.0%} of the text is repeated sentences, see --dedupe"
    if length > 100:
        yield f"sentences average {length:,.0f} tokens; if each line is one, see --format tokens"


def _as_phrase(given: Phrase | Unit) -> Phrase:
    if not isinstance(given, Unit):
        return given
    at = dict(zip(given.offsets, given.words, strict=True))
    return [at.get(k, "_") for k in range(given.offsets[-1] + 1)]


def _as_objects(found: Found) -> Iterator[Unit]:
    rows, names = found.rows, found.rows.dtype.names or ()
    words = (tuple(line.split("\t")) for line in found.phrases(None, b"\t", b"").tolist())
    figures = ["count", "documents", "ne", "me", "score", getattr(found.search, "measure", "me")]
    columns = [rows[name].tolist() for name in figures + ["known", "rejected"] * ("known" in names)]
    if "distances" in names:
        columns.append(map(offsets, rows["distances"].tolist()))
    shapes = map(offsets, rows["shape"].tolist())
    return map(Unit, found.phrases().tolist(), words, shapes, *columns)
