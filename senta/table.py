"""The table that every method fills: a row for each unit, with named and typed columns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from senta._core.arrays import Indices, Mask, Records
from senta._core.phrases import spell
from senta.corpus.strings import Lines

Selection = slice | list[int] | Indices | Mask


class Column(NamedTuple):
    name: str
    dtype: str
    is_set: bool = False  # It holds small numbers, each as a bit.


COUNT, DOCUMENTS = Column("count", "u4"), Column("documents", "u4")
NE, ME, SCORE = Column("ne", "f8"), Column("me", "f8"), Column("score", "f8")
KNOWN, REJECTED = Column("known", "?"), Column("rejected", "?")


def row_dtype(columns: Iterable[Column], max_size: int) -> np.dtype[np.void]:
    """Every row also has its `words`, padded with 0, its `shape`, and a lexicon's marks."""
    fields = {column.name: np.dtype(column.dtype) for column in (*columns, KNOWN, REJECTED)}
    fields |= {"words": np.dtype(("u4", (max_size,))), "shape": np.dtype("u2")}
    widest_first = sorted(fields.items(), key=lambda field: -field[1].alignment)
    return np.dtype(widest_first, align=True)


@dataclass(frozen=True, eq=False)
class UnitTable:
    rows: Records
    words: Lines  # What the numbers in the rows' `words` stand for.
    columns: tuple[Column, ...] = ()  # Those that users see, in order, after `phrase`.
    has_offsets: bool = True  # Or else a unit's words may stand in any order.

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

    def compact(self) -> "UnitTable":
        """With only the words that the rows use, so that no more of the corpus is passed on."""
        rows, used = self.rows.copy(), np.zeros(len(self.words) + 1, bool)
        present = np.arange(rows["words"].shape[1]) < np.bitwise_count(rows["shape"])[:, None]
        used[rows["words"][present]] = True
        rows["words"] = np.cumsum(used, dtype=np.uint32)[rows["words"]] * present
        words = Lines(b"\t\n" + self.words.take(np.flatnonzero(used)).data)  # 0 is padding.
        return replace(self, rows=rows, words=words)
