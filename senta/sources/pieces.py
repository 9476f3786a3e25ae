"""A piece is a scanned stretch of a corpus: its distinct items, and the order they come in."""

from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from senta._core.arrays import Ids
from senta._core.heads import NO_NUMBER
from senta._core.layout import DOCUMENT_START, FIRST_ITEM, LINE_END
from senta._core.scan import Scanner
from senta._core.vocabulary import Vocabulary
from senta.corpus.arcs import Arcs
from senta.corpus.corpus import Corpus
from senta.corpus.strings import as_lines
from senta.tagging.spacy_pipeline import Analysed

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

    @classmethod
    def of_analysed(cls, sentences: list[list[Analysed]]) -> "ArcRows | None":
        if not any(token.label for tokens in sentences for token in tokens):
            return None
        numbered = [pair for tokens in sentences for pair in enumerate(tokens, 1)]
        rows, labels = np.empty((len(numbered), ROW_WIDTH), np.uint32), Vocabulary(b"\n")
        rows[:, NUMBER] = NO_NUMBER
        rows[:, HEAD] = [number + token.head for number, token in numbered]
        rows[:, LABEL] = labels.add(as_lines(token.label for _, token in numbered))
        return cls(rows, labels.lines())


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
    def of_analysed(
        cls, kind: Items, name: str, sentences: list[list[Analysed]], language: str | None
    ) -> "Piece":
        """One document."""
        scanner = Scanner()
        scanner.start_document(name)
        for tokens in sentences:
            scanner.types([token.type for token in tokens])
        return replace(cls.scanned(kind, scanner, language), arcs=ArcRows.of_analysed(sentences))
