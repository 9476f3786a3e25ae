"""A piece is a scanned stretch of a corpus: its distinct items, and the order they come in."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

import numpy as np

from senta._core.arrays import Ids
from senta._core.heads import NO_NUMBER
from senta._core.layout import DOCUMENT_START, FIRST_ITEM, LINE_END
from senta._core.scan import Scanner
from senta.corpus.arcs import Arcs
from senta.corpus.corpus import Corpus

NUMBER, HEAD, LABEL, ROW_WIDTH = range(4)  # As in fields.pxd.


class Items(Enum):
    """What the items of a piece are."""

    RUNS = "runs of raw text between spaces"
    TYPES = "tokens, with one or more line ends after each sentence"
    LINES = "tokens, a sentence a line, where empty lines are worth keeping"
    UNBROKEN = "tokens whose sentences end at punctuation"


@dataclass(frozen=True)
class ArcRows:
    """A piece's arcs as its source gives them."""

    # For each token its NUMBER, or NO_NUMBER if it follows the last; its HEAD's number, or 0 for
    # a root; and its LABEL's line.
    rows: Ids
    labels: bytes  # The first is empty, and stands for no arc.

    @classmethod
    def scanned(cls, scanner: Scanner) -> "ArcRows | None":
        if (rows := scanner.arc_rows()) is None:
            return None
        return cls(rows, scanner.labels.lines().decode(errors="replace").encode())

    @classmethod
    def of(cls, arcs: Arcs, sentence_starts: Ids) -> "ArcRows":
        rows = np.empty((len(arcs.heads), ROW_WIDTH), np.uint32)
        numbers = np.arange(1, len(rows) + 1, dtype=np.uint32)
        numbers -= np.repeat(sentence_starts[:-1], np.diff(sentence_starts))
        rows[:, NUMBER], rows[:, LABEL] = NO_NUMBER, arcs.relations
        np.add(numbers, arcs.heads, out=rows[:, HEAD], casting="unsafe")  # A root heads itself.
        return cls(rows, arcs.labels.data)


@dataclass(frozen=True)
class Piece:
    kind: Items
    items: bytes
    stream: Ids
    document_names: list[str]
    language: str | None = None
    arcs: ArcRows | None = None
    read_as: tuple[tuple[str, str], ...] = ()  # Files whose names misled, each with its format.

    @classmethod
    def scanned(cls, kind: Items, scanner: Scanner, language: str | None = None) -> "Piece":
        arcs = ArcRows.scanned(scanner)
        return cls(kind, scanner.items.lines(), scanner.stream(), scanner.names, language, arcs)

    @classmethod
    def of(cls, corpus: Corpus) -> "Piece":
        starts = corpus.sentence_starts[:-1].astype(np.intp)
        marks = np.where(np.isin(starts, corpus.document_starts), DOCUMENT_START, LINE_END)
        stream = np.insert(corpus.tokens + np.uint32(FIRST_ITEM), starts, marks)
        names = corpus.document_names.tolist()
        arcs = ArcRows.of(corpus.arcs, corpus.sentence_starts) if corpus.arcs else None
        return cls(Items.TYPES, corpus.types.data, stream, names, corpus.settings.language, arcs)

    @classmethod
    def of_types(
        cls, kind: Items, name: str, sentences: Iterable[list[str]], language: str | None
    ) -> "Piece":
        """One document."""
        scanner = Scanner()
        scanner.start_document(name)
        for types in sentences:
            scanner.types(types)
        return cls.scanned(kind, scanner, language)
