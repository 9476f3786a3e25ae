"""The table that every method fills: a row for each unit, with named and typed columns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from senta._core.arrays import Indices, Mask, Records, Shapes
from senta._core.phrases import spell
from senta._core.vocabulary import Vocabulary
from senta.corpus.strings import NO_LINES, Lines, as_lines

Selection = slice | list[int] | Indices | Mask


class Column(NamedTuple):
    name: str
    dtype: str
    is_set: bool = False  # It holds small numbers, each as a bit.
    is_text: bool = False  # It holds a line of the table's `texts` from 1, or 0 for the phrase.


COUNT, DOCUMENTS = Column("count", "u4"), Column("documents", "u4")
NE, ME, SCORE = Column("ne", "f8"), Column("me", "f8"), Column("score", "f8")
ELECTED, LIKELY = Column("elected", "?"), Column("likely", "?")
HEADWORD, KIND = Column("headword", "u4", is_text=True), Column("kind", "u4", is_text=True)
KNOWN, REJECTED = Column("known", "?"), Column("rejected", "?")


def row_dtype(columns: Iterable[Column], max_size: int) -> np.dtype[np.void]:
    """Every row also has its `words`, padded with 0, its `shape`, and a lexicon's marks."""
    fields = {column.name: np.dtype(column.dtype) for column in (*columns, KNOWN, REJECTED)}
    fields |= {"words": np.dtype(("u4", (max_size,))), "shape": np.dtype("u2")}
    widest_first = sorted(fields.items(), key=lambda field: -field[1].alignment)
    return np.dtype(widest_first, align=True)


def has_gap(shapes: Shapes) -> Mask:
    gapped: Mask = shapes & (shapes + 1) != 0
    return gapped


def present_words(rows: Records) -> Mask:
    """Which cells of `words` are no padding."""
    present: Mask = np.arange(rows["words"].shape[1]) < np.bitwise_count(rows["shape"])[:, None]
    return present


def converted(rows: Records, dtype: np.dtype[np.void]) -> Records:
    """With the columns of `dtype`. New ones are 0."""
    result = np.zeros(len(rows), dtype)
    for name in {*(dtype.names or ())} & {*(rows.dtype.names or ())}:
        result[name] = rows[name]
    return result


@dataclass(frozen=True, eq=False)
class UnitTable:
    rows: Records
    words: Lines  # What the numbers in the rows' `words` stand for.
    columns: tuple[Column, ...] = ()  # Those that users see, in order, after `phrase`.
    has_offsets: bool = True  # Or else a unit's words may stand in any order.
    texts: Lines = NO_LINES
    hidden: tuple[Column, ...] = ()  # Those that only its method reads.

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def take(self, selection: Selection) -> "UnitTable":
        return replace(self, rows=self.rows[selection])

    def phrases(self, words: Lines | None = None, space: bytes = b" ", gap: bytes = b"_ ") -> Lines:
        """`words` may stand in for the vocabulary, as an escaped copy of it."""
        words = self.words if words is None else words
        matrix, shapes = self.rows["words"], self.rows["shape"]
        return Lines(spell(words.data, words.starts, matrix, shapes, space, gap))

    def holding(self, word: str) -> Mask:
        """Whether each row has the word."""
        is_the_word = Vocabulary(as_lines([word])).find(self.words.data) == 0
        holds: Mask = (is_the_word[self.rows["words"]] & present_words(self.rows)).any(1)
        return holds

    def text(self, column: Column, phrases: Lines) -> Lines:
        """The cells of a text column. `phrases` are the table's own."""
        numbers = self.rows[column.name]
        own, lines = np.flatnonzero(numbers), np.arange(len(self))
        lines[own] = len(self) + np.arange(len(own))
        return Lines(phrases.data + self.texts.take(numbers[own] - 1).data).take(lines)

    def compact(self) -> "UnitTable":
        """With only the words and texts of its rows, so that no more of the corpus is passed on."""
        rows, used = self.rows.copy(), np.zeros(len(self.words) + 1, bool)
        present = present_words(rows)
        used[rows["words"][present]] = True
        rows["words"] = np.cumsum(used, dtype=np.uint32)[rows["words"]] * present
        words = Lines(b"\t\n" + self.words.take(np.flatnonzero(used)).data)  # 0 is padding.
        texts, lines = b"", 0
        for name in (column.name for column in self.columns + self.hidden if column.is_text):
            own = np.flatnonzero(rows[name])
            texts += self.texts.take(rows[name][own] - 1).data
            rows[name][own], lines = lines + 1 + np.arange(len(own)), lines + len(own)
        return replace(self, rows=rows, words=words, texts=Lines(texts))
