"""Join the arcs of scanned pieces, in order. A sentence may go on from one piece to the next."""

import numpy as np

from senta._core.arrays import Ids
from senta._core.heads import find_heads, number_rows
from senta._core.vocabulary import Vocabulary
from senta.corpus.arcs import Arcs
from senta.corpus.strings import Lines, count_lines
from senta.sources.pieces import LABEL, ROW_WIDTH, Piece

_ROW_BYTES = 4 * ROW_WIDTH
_PER_ROW = 48  # Bytes that `add` works with.
_PER_TOKEN = 4  # A head and a label of 16 bits each, until `finish`.
_PER_SPARE_LABEL = 400  # `Arcs.of` ranks them as Python strings.
_LAST_LABEL = np.iinfo(np.uint16).max  # A token with a later one has no arc.


class Linker:
    def __init__(self) -> None:
        self._labels = Vocabulary(b"\n")
        self._heads, self._relations = bytearray(), bytearray()  # Empty until a token has an arc.
        self._rows = bytearray()  # Those of the last sentence, which may go on.
        self._first = 0  # The position of the first of them.
        self._last_number = 0

    def bytes_to_add(self, piece: Piece, position: int) -> int:
        """The further memory that `add` takes."""
        size = _PER_ROW * (len(self._rows) // _ROW_BYTES)
        if piece.arcs is None:
            return size
        labels = piece.arcs.labels
        size += _PER_ROW * len(piece.arcs.rows)
        if count_lines(labels) > 1:
            size += _PER_TOKEN * position - len(self._heads) - len(self._relations)
        return size + self._labels.bytes_to_add(count_lines(labels), len(labels))

    def add(self, piece: Piece, position: int, sentence_starts: Ids) -> None:
        """`position` is that of the piece's first token in the corpus."""
        if piece.arcs is None:
            self._link_rest()
            return
        if not self._rows:
            self._first = position
        labels = self._labels.add(piece.arcs.labels)
        labels[labels > _LAST_LABEL] = 0
        rows = piece.arcs.rows.copy()
        if len(labels) > 1:
            rows[:, LABEL] = labels.take(rows[:, LABEL])
        self._last_number = number_rows(piece.stream, rows, self._last_number)
        self._rows += rows.ravel().data
        if len(sentence_starts):
            self._link(sentence_starts)

    def bytes_to_finish(self, tokens: int) -> int:
        if len(self._labels) == 1:
            return 0
        padding = _PER_TOKEN * tokens - len(self._heads) - len(self._relations)
        return padding + tokens + 3 * len(self._rows) + _PER_SPARE_LABEL * len(self._labels)

    def finish(self, tokens: int) -> Arcs | None:
        self._link_rest()
        if not self._heads:
            return None
        self._pad(tokens)
        heads = np.frombuffer(self._heads, np.int16)
        return Arcs.of(
            heads, np.frombuffer(self._relations, np.uint16), Lines(self._labels.lines())
        )

    def _link_rest(self) -> None:
        if self._rows:
            self._link(np.array([self._first + len(self._rows) // _ROW_BYTES], np.uint32))

    def _link(self, ends: Ids) -> None:
        """Find the heads in the sentences that end at these positions, and drop their rows."""
        starts = np.insert(ends.astype(np.int64) - self._first, 0, 0)
        if len(self._labels) > 1:
            heads, relations = find_heads(
                np.frombuffer(self._rows, np.uint32).reshape(-1, ROW_WIDTH), starts
            )
            self._pad(self._first)
            self._heads += heads.data
            self._relations += relations.data
        self._rows = self._rows[_ROW_BYTES * int(starts[-1]) :]
        self._first = int(ends[-1])

    def _pad(self, position: int) -> None:
        """The tokens before this position that no row stood for have no arcs."""
        for array in (self._heads, self._relations):
            array += bytes(2 * position - len(array))
