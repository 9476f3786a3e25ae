"""The fast way through a large CSV or TSV file, for as long as pyarrow reads it as `csv` would."""

from collections.abc import Collection, Generator, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from senta.sources.files import Block
from senta.sources.formats.table_columns import MAX_CELL

if TYPE_CHECKING:
    from pyarrow import Array

_QUOTE, _LINE_FEED, _TAB = b'"\n\t'


def joined_strings(strings: "Array") -> bytes:
    """A NUL and then each cell of a `string` array, whose missing cells must take no bytes."""
    starts, text = _parts(strings)
    return np.insert(text, starts[:-1], 0).tobytes()


def _parts(strings: "Array") -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """Where each cell starts and the last ends, and their bytes."""
    _, offsets, data = strings.buffers()
    starts = np.frombuffer(offsets, np.int32, len(strings) + 1, 4 * strings.offset)
    return starts - starts[0], np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]]


@dataclass(frozen=True)
class RegularRows:
    """Rows that all have `width` cells, with quotes only around whole cells."""

    delimiter: str
    width: int
    place: int  # Of the text column.
    name: str | None  # Its header, which is no row if it comes again.
    missing: Collection[str]

    def read(self, blocks: Iterator[Block]) -> Generator[bytes, None, Iterator[Block]]:
        """Yield joined rows. Return the blocks from the first that has any other kind of row."""
        open_row: list[Block] = []
        for block in blocks:
            for start in open_row:
                block = replace(start, data=start.data + block.data)
            end = self._regular_end(block.data) if len(block.data) <= MAX_CELL else None
            rows = None if end is None else self._joined(replace(block, data=block.data[:end]))
            if rows is None:
                return chain([block], blocks)
            yield rows
            open_row = []
            if rest := block.data[end:]:
                line = block.first_line + block.data.count(b"\n", 0, end)
                open_row = [Block(rest, block.source, line)]
        return iter(open_row)

    def _regular_end(self, data: bytes) -> int | None:
        """Where the last whole row ends. None if a quote is out of place."""
        if b'"' not in data:
            return len(data)
        text = np.frombuffer(data, np.uint8)
        quotes = np.flatnonzero(text == _QUOTE)
        opening, closing = quotes[::2], quotes[1::2]
        before, after = opening[opening > 0] - 1, closing[closing < len(text) - 1] + 1
        edges = [ord(self.delimiter), _LINE_FEED, _QUOTE]
        if not np.isin(text[np.concatenate([before, after])], edges).all():
            return None
        # Stray quotes in two rows of a TSV look like one cell that holds a tab.
        if self.delimiter == "\t" and (quotes.searchsorted(np.flatnonzero(text == _TAB)) % 2).any():
            return None
        if len(opening) == len(closing):
            return len(data)
        line_feeds = np.flatnonzero(text == _LINE_FEED)
        row_ends = line_feeds[quotes.searchsorted(line_feeds) % 2 == 0]
        return int(row_ends.max(initial=-1)) + 1

    def _joined(self, block: Block) -> bytes | None:
        import pyarrow
        from pyarrow import csv

        if not block.text():  # It also checks the encoding of the other columns.
            return b""
        names = [str(i) for i in range(self.width)]
        column = names[self.place]
        try:
            table = csv.read_csv(
                pyarrow.BufferReader(block.data),
                csv.ReadOptions(column_names=names, use_threads=False, block_size=MAX_CELL + 1),
                csv.ParseOptions(delimiter=self.delimiter, newlines_in_values=True),
                csv.ConvertOptions(
                    include_columns=[column],
                    column_types={column: pyarrow.string()},
                    null_values=[*self.missing],
                    strings_can_be_null=True,
                    check_utf8=False,
                ),
            )
        except pyarrow.ArrowInvalid:
            return None
        cells = table.column(0)
        if self.name is not None and any(_holds(chunk, self.name) for chunk in cells.chunks):
            return None
        return b"".join(map(joined_strings, cells.chunks))


def _holds(strings: "Array", name: str) -> bool:
    """Whether a cell is the name, perhaps after a space. Only short ones are looked at."""
    starts, text = _parts(strings)
    spare_bytes = np.diff(starts) - len(name.encode())
    rows = np.flatnonzero((spare_bytes == 0) | (spare_bytes == 1))
    return any(text[starts[i] : starts[i + 1]].tobytes().strip() == name.encode() for i in rows)
