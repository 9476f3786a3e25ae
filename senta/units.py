"""`Units`: the list that `extract`, `extract_terms` and `extract_verbs` return."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, Any, Unpack, overload

import numpy as np

from senta._core.arrays import Mask
from senta.corpus.corpus import Corpus
from senta.corpus.migrations import Header
from senta.engine.explain import Explanation
from senta.engine.shapes import offsets
from senta.errors import ParameterError, check_choice, check_integer, require
from senta.listing import Listing
from senta.matching import evidence
from senta.matching.annotator import Annotator, as_sentence
from senta.matching.evidence import Phrase
from senta.matching.examples import Example
from senta.methods.base import Search
from senta.runtime.resources import Allowance
from senta.sources.inputs import Source, noting_paths
from senta.sources.lists import words_of
from senta.sources.reader import ReadOptions
from senta.table import KNOWN, LIKELY, Selection, UnitTable
from senta.writers import markup, output, review, tables, tei
from senta.writers.examples import MOST_EXAMPLES, with_examples

if TYPE_CHECKING:
    from pandas import DataFrame

_PREVIEW_ROWS = 20
_ROWS_AT_A_TIME = 4096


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
    elected: bool = True  # By GenLocalMaxs, or by its method's own rule.
    likely: bool = False  # Good enough to use with no review. From `context` and terms.
    headword: str = ""  # The phrase as people would write it.
    kind: str = ""  # Of a verb expression, such as "particle".


class Units(Sequence[Unit]):
    """Multiword units, best first. They are held as columns; a row becomes a `Unit` on demand."""

    def __init__(
        self,
        listing: Listing,
        search: Search | None,
        allowance: Allowance,
        notes: Sequence[str] = (),
        remarks: Sequence[str] = (),
    ) -> None:
        self._listing, self._table, self._search = listing, listing.table, search
        self._allowance, self._remarks, self.notes = allowance, remarks, tuple(notes)

    def __len__(self) -> int:
        return len(self._table)

    @overload
    def __getitem__(self, index: int) -> Unit: ...
    @overload
    def __getitem__(self, index: Selection) -> "Units": ...
    def __getitem__(self, index: int | Selection) -> "Unit | Units":
        if isinstance(index, str):
            raise TypeError("Units are indexed by position. For a phrase, call explain(phrase).")
        if isinstance(index, int | np.integer):
            row = range(len(self))[index]
            return next(iter(self[row : row + 1]))
        listing = self._listing.take(index)
        return Units(listing, self._search, self._allowance, self.notes, self._remarks)

    def __contains__(self, item: object) -> bool:
        """A `Unit`, or a phrase as the list spells it."""
        return item in self._phrases if isinstance(item, str) else super().__contains__(item)

    def __iter__(self) -> Iterator[Unit]:
        for part in tables.in_parts(self._table, _ROWS_AT_A_TIME):
            yield from _as_objects(part, self._listing.method.measure)

    def __repr__(self) -> str:
        return f"{self[:_PREVIEW_ROWS].table()}\n{self.summary}"

    def _repr_html_(self) -> str:
        return tables.as_html(self[:_PREVIEW_ROWS]._for_reading(), self.summary)

    @property
    def tokens(self) -> int:
        """N, the size of the corpus."""
        return self._listing.tokens

    @property
    def min_count(self) -> int:
        return self._listing.method.min_count

    @property
    def settings(self) -> Header:
        """How the corpus was read and searched."""
        return self._listing.reading.as_options() | self._listing.method.settings()

    @property
    def summary(self) -> str:
        """One line. It says why a list is empty, and what is odd about the corpus."""
        line = f"{self.tokens:,} tokens, min_count {self.min_count}, {len(self):,} unit"
        line += "" if len(self) == 1 else "s"
        if LIKELY in self._table.columns:
            line += f", {np.count_nonzero(self._table.rows['likely']):,} likely"
        remarks = [*self._remarks]
        if self._search:
            remarks += [*self._search.remarks, *_oddities(self._search.corpus)]
        return f"{line} ({'; '.join(remarks)})" if remarks else line

    def columns(self) -> dict[str, Any]:
        """`phrase` as a list of strings, and the figures as numpy arrays."""
        return tables.columns(self._table)

    def to_pandas(self) -> "DataFrame":
        return require("pandas", "pandas", "to_pandas").DataFrame(self.columns())

    def table(self) -> str:
        """Aligned text, with rounded figures."""
        return tables.as_text(self._for_reading())

    def write(
        self,
        destination: output.Destination,
        format: str | None = None,
        *,
        examples: int | None = None,
    ) -> None:
        """Write tsv, csv, jsonl, xlsx, html (the review page), xml (TEI Lex-0) or units, by the
        extension. `examples` is the most for each row: by default none in a table, and 3 in xml."""
        format = output.format_for(destination, format, output.TABLES)
        if examples is not None:
            examples = check_integer("examples", examples, 0, MOST_EXAMPLES)
        if examples:
            self._with_corpus()
        if format == "units":
            if not isinstance(destination, str | os.PathLike):
                raise ParameterError("Units can be saved only to a path")
            return self.save(destination)
        if isinstance(destination, str | os.PathLike):
            output.check_table(destination, self._listing.inputs)
        with (
            self._allowance.open() as resources,
            output.opened(destination, resources.store) as file,
        ):
            if format == "html":
                review.write_review(self._listing, self._search, self.summary, file, resources)
            elif format == "xml":
                limit = tei.USUAL_EXAMPLES if examples is None else examples
                tei.write_tei(self._listing, self._search, limit, file, resources)
            else:
                table, as_json = self._table, format == "jsonl"
                if examples:
                    table = with_examples(table, self._with_corpus(), examples, as_json, resources)
                tables.WRITERS[format](table, file, resources)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the rows with their settings, for `senta.load`."""
        with self._allowance.open() as resources:
            resources.store.require(3 * self._table.rows.nbytes, "Saving the units")
        listing, search = self._listing, self._search
        (replace(listing, fingerprint=search.corpus.fingerprint) if search else listing).save(path)

    def explain(self, phrase: Phrase | Unit) -> Explanation:
        """Any phrase's count, NE and ME, and why it was elected or not."""
        with self._allowance.open() as resources:
            return evidence.explain(self._with_corpus(), self._as_phrase(phrase), resources)

    def examples(self, phrase: Phrase | Unit, limit: int = 10) -> list[Example]:
        """Concordance lines for any phrase or word, short and clear sentences first."""
        search, limit = self._with_corpus(), check_integer("limit", limit, 0)
        with self._allowance.open() as resources:
            return evidence.examples(search, self._as_phrase(phrase), limit, resources)

    def fillers(self, phrase: Phrase | Unit) -> Counter[str]:
        """What stands in a phrase's gaps, with counts, the commonest first."""
        with self._allowance.open() as resources:
            return evidence.fillers(self._with_corpus(), self._as_phrase(phrase), resources)

    def variants(self, phrase: Phrase | Unit) -> Counter[str]:
        """A phrase's spellings, inflections and orders, with counts, the commonest first."""
        with self._allowance.open() as resources:
            return evidence.variants(self._with_corpus(), self._as_phrase(phrase), resources)

    def complements(self, phrase: Phrase | Unit) -> Counter[str]:
        """The adpositions and cases that a verb expression governs, with counts."""
        with self._allowance.open() as resources:
            return evidence.complements(self._with_corpus(), self._as_phrase(phrase), resources)

    def containing(self, word: str) -> "Units":
        """The rows that hold a word, or each of several."""
        words = self._search.tokens(word) if self._search else words_of(word, self._listing.reading)
        if not words:
            raise ParameterError(f"word must hold a word, not {word!r}")
        holds_all: Mask = np.logical_and.reduce([self._holding(word) for word in words])
        return self[holds_all]

    def _holding(self, word: str) -> Mask:
        names = {word, self._search.counted_as(word) if self._search else word}
        masks = [self._listing.method.holding(self._table, name) for name in names]
        holds: Mask = np.logical_or.reduce(masks)
        return holds

    def unused(self) -> list[str]:
        """The lexicon's entries that the corpus never uses."""
        if (lexicon := self._listing.lexicon) is None:
            raise ParameterError(
                "Listing unused entries needs a list that was made with a lexicon."
            )
        with self._allowance.open() as resources:
            search = self._with_corpus()
            unused = search.unused([entry for entry in lexicon if lexicon[entry]], resources)
        rows = search.row_spelt(unused, self._table)
        return [entry for entry, row in zip(unused, rows, strict=True) if row < 0]

    def annotate(
        self,
        source: Source,
        style: str = "joined",
        delimiter: str = "_",
        **options: Unpack[ReadOptions],
    ) -> list[Any]:
        """Find the units in one sentence, given as a list of tokens, or in each of a source's.

        `joined` gives tokens, those of a contiguous unit joined by `delimiter`. `spans` gives a
        `Span` for each unit, gapped and reordered ones too.
        """
        annotator = self._annotator
        needs_no_corpus = style == "joined" and not (options or annotator.needs_tags)
        if needs_no_corpus and type(source) is list and source and type(source[0]) is str:
            # The usual call in a loop over sentences, so it comes first.
            return annotator.joiner.join(source, delimiter)
        check_choice("style", style, ("joined", "spans"))
        if (tokens := as_sentence(source)) is not None:
            return annotator.annotate([tokens], style, delimiter, options, self._allowance)[0]
        return annotator.annotate(source, style, delimiter, options, self._allowance)

    def write_annotated(
        self,
        source: Source,
        destination: output.Destination,
        *,
        style: str | None = None,
        delimiter: str = "_",
        threads: int | None = None,
        **options: Unpack[ReadOptions],
    ) -> None:
        """Annotate from file to file. The extension picks joined, spans (.jsonl) or cupt."""
        style = output.format_for(destination, style, output.MARKUP)
        allowance, inputs = self._allowance, [*self._listing.inputs]
        if threads is not None:
            allowance = replace(allowance, threads=threads)
        source = noting_paths(source, inputs)
        output.check_markup(destination, inputs, style, delimiter)
        with allowance.open() as resources, output.opened(destination, resources.store) as file:
            markup.write(self._annotator, source, file, style, delimiter, options, resources)
            output.check_markup(destination, inputs, style, delimiter)  # A generator's files too.

    def _as_phrase(self, given: Phrase | Unit) -> Phrase:
        """A row's own phrase or headword always means that row."""
        if isinstance(given, str):
            entry = " ".join(words_of(given, self._listing.reading))
            (row,) = self._with_corpus().row_spelt([entry], self._table).tolist()
            given = given if row < 0 else self[row]
        if not isinstance(given, Unit):
            return given
        at = dict(zip(given.offsets, given.words, strict=True))
        return [at.get(k, "_") for k in range(given.offsets[-1] + 1)]

    def _for_reading(self) -> UnitTable:
        """With no lexicon, `known` says nothing."""
        if self._listing.lexicon is not None:
            return self._table
        return replace(self._table, columns=tuple(c for c in self._table.columns if c != KNOWN))

    @cached_property
    def _phrases(self) -> frozenset[str]:
        return frozenset(self._table.phrases().tolist())

    @cached_property
    def _annotator(self) -> Annotator:
        return Annotator(self._listing)

    def _with_corpus(self) -> Search:
        if self._search is None:
            raise ParameterError("Saved units hold no text. Pass it: senta.load(path, corpus=...)")
        return self._search

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle, like a saved file, holds the rows and not the corpus."""
        listing = replace(self._listing, table=self._table.compact())
        return Units, (listing, None, Allowance(), self.notes, self._remarks)


def _oddities(corpus: Corpus) -> Iterator[str]:
    yield from corpus.read_as
    length = len(corpus) / max(len(corpus.sentence_starts) - 1, 1)
    if len(corpus) > 1000 and length <= 2:
        yield f"sentences average {length:.1f} tokens; was a list of words given as the source?"
    if length > 100:
        yield f"sentences average {length:,.0f} tokens; if each line is one, see --format lines"


def _as_objects(table: UnitTable, measure: str) -> Iterator[Unit]:
    """Each field of `Unit` takes the column of its name, or else its default."""
    rows, phrases = table.rows, table.phrases()
    values: dict[str, Iterable[object]] = {
        **dict.fromkeys(("phrase", "headword"), phrases.tolist()),
        "words": (tuple(line.split("\t")) for line in table.phrases(None, b"\t", b"").tolist()),
        "offsets": map(offsets, rows["shape"].tolist()),
        "association": rows[measure].tolist(),
    }
    for column in table.columns:
        cells = (table.text(column, phrases) if column.is_text else rows[column.name]).tolist()
        values[column.name] = map(offsets, cells) if column.is_set else cells
    return map(Unit, *(values.get(field.name, repeat(field.default)) for field in fields(Unit)))
