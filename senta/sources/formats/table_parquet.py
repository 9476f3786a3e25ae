"""Parquet, by pyarrow. Only the text column is read in full, a few rows at a time."""

import io
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, TYPE_CHECKING

import numpy as np

from senta.errors import InputError, SentaError, require
from senta.sources import files
from senta.sources.compression import as_file, decompressed
from senta.sources.files import File
from senta.sources.formats.table_arrow import joined_strings
from senta.sources.formats.table_columns import MAX_CELL, TOO_LONG, Column, chosen, in_blocks

if TYPE_CHECKING:
    from pyarrow import Array
    from pyarrow.parquet import ParquetFile

_MAGIC = b"PAR1"
_BATCH_ROWS = 1024  # Few, since each may be a book.
_BUFFER_BYTES = 1 << 20  # With no buffer, pyarrow reads a row group's whole column at once.


def text_column(file: File, option: str | None) -> Column:
    parquet = require("pyarrow.parquet", "parquet", "Reading Parquet")
    stream = file.stream if is_plain(file.stream) else _unpacked(file)
    with _reporting_damage(file.source):
        table = parquet.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)
        leaves = [table.schema.column(i) for i in range(len(table.schema))]
        names = [leaf.path for leaf in leaves]
        strings = [
            leaf.path
            for leaf in leaves
            if leaf.physical_type == "BYTE_ARRAY" and not leaf.max_repetition_level
        ]
        needs_samples = option is None and "text" not in names
        samples = [_sample(table, n) if needs_samples and n in strings else [] for n in names]
    place, guess = chosen(file.source, names, samples, option)
    if names[place] not in strings:
        raise InputError(
            f"{file.source}: column {names[place]!r} does not hold a string in each row. "
            "Pass another --text-column."
        )
    return Column(_rows(table, names[place], file.source), guess)


def is_plain(stream: IO[bytes]) -> bool:
    """Whether pyarrow can take it as it is. The stream stays where it was."""
    if isinstance(stream, io.TextIOBase) or not stream.seekable():
        return False
    position = stream.tell()
    stream.seek(0)
    start = stream.read(len(_MAGIC) + 1)
    stream.seek(position)
    return start[:-1] == _MAGIC and start[-1:] < b" " and start[-1:] not in b"\t\r\n"


def _unpacked(file: File) -> IO[bytes]:
    """Parquet is read from its end, so a pipe or a compressed file needs a copy."""
    if isinstance(file.stream, io.TextIOBase):
        raise InputError(f"{file.source} is open as text. Open Parquet with mode 'rb'.")
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    weakref.finalize(file, copy.close)
    reads = iter(partial(file.stream.read, _BUFFER_BYTES), b"")
    with decompressed(as_file(reads), file.source) as stream:
        shutil.copyfileobj(stream, copy)
    return copy


@contextmanager
def _reporting_damage(source: str) -> Iterator[None]:
    from pyarrow import ArrowException

    try:
        yield
    except SentaError:
        raise
    except (ArrowException, OSError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise InputError(
            f"{source} is no readable Parquet file ({cause}). Save it again."
        ) from None


def _batches(table: "ParquetFile", name: str) -> Iterator["Array"]:
    for group in range(table.num_row_groups):  # A reader of several keeps them all in memory.
        for batch in table.iter_batches(_BATCH_ROWS, [group], [name], use_threads=False):
            cells = batch.column(0)
            while cells.type.num_fields:  # A struct, of which one field was read.
                cells = cells.flatten()[0]
            yield cells


def _sample(table: "ParquetFile", name: str) -> list[str]:
    cells = next(_batches(table, name), None)
    return [cell for cell in cells.to_pylist() if isinstance(cell, str)] if cells else []


def _rows(table: "ParquetFile", name: str, source: str) -> Iterator[bytes]:
    first_row = 1
    with _reporting_damage(source):
        for cells in _batches(table, name):
            if rows := _plain_rows(cells):
                yield rows
            else:
                yield from in_blocks(_texts(cells, source, first_row))
            first_row += len(cells)


def _plain_rows(cells: "Array") -> bytes | None:
    """Short strings with no NUL need no Python object each."""
    if cells.type != "string" or cells.nbytes > files.BLOCK_BYTES:
        return None
    cells.validate(full=True)
    rows = joined_strings(cells)
    nuls = len(rows) - np.count_nonzero(np.frombuffer(rows, np.uint8))
    return files.with_line_feeds(rows) if nuls == len(cells) else None


def _texts(cells: "Array", source: str, first_row: int) -> Iterator[str]:
    for row, cell in enumerate(cells.to_pylist(), first_row):
        if not isinstance(cell, str):
            cell = "" if cell is None else _decoded(cell, f"{source}, row {row}")
        if len(cell) > MAX_CELL:
            raise InputError(f"{source}, row {row}: {TOO_LONG}")
        yield cell


def _decoded(cell: bytes, place: str) -> str:
    """Older writers store strings as plain bytes."""
    try:
        return str(cell, "utf-8")
    except (UnicodeDecodeError, TypeError):
        raise InputError(f"{place}: this is not UTF-8 text. Pass another --text-column.") from None
