"""A piece is a scanned stretch of a corpus: its distinct items, and the order they come in."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum

import numpy as np

from senta._core.arrays import Ids
from senta._core.layout import DOCUMENT_START, FIRST_ITEM, LINE_END
from senta._core.scan import Scanner
from senta.corpus.corpus import Corpus


class Items(Enum):
    """What the items of a piece are."""

    RUNS = "runs of raw text between spaces"
    TYPES = "tokens, with one or more line ends after each sentence"
    LINES = "tokens, a sentence a line, where empty lines are worth keeping"
    UNBROKEN = "tokens whose sentences end at punctuation"


@dataclass(frozen=True)
class Piece:
    kind: Items
    items: bytes
    stream: Ids
    document_names: list[str]
    language: str | None = None
    read_as: tuple[tuple[str, str], ...] = ()  # Files whose names misled, each with its format.

    @classmethod
    def scanned(cls, kind: Items, scanner: Scanner, language: str | None = None) -> "Piece":
        return cls(kind, scanner.items.lines(), scanner.stream(), scanner.names, language)

    @classmethod
    def of(cls, corpus: Corpus) -> "Piece":
        starts = corpus.sentence_starts[:-1].astype(np.intp)
        marks = np.where(np.isin(starts, corpus.document_starts), DOCUMENT_START, LINE_END)
        stream = np.insert(corpus.tokens + np.uint32(FIRST_ITEM), starts, marks)
        names = corpus.document_names.tolist()
        return cls(Items.TYPES, corpus.types.data, stream, names, corpus.settings.language)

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
