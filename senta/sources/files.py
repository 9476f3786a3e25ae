"""Files as blocks of UTF-8 with line feeds, whatever their compression and encoding."""

import codecs
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from senta._core.arrays import Flags
from senta._core.wrapping import line_feeds
from senta.corpus.strings import count_lines
from senta.errors import InputError, ParameterError
from senta.sources.compression import SUFFIXES, as_file, decompressed

BLOCK_BYTES = 1 << 22
HEAD_BYTES = 1 << 16  # How much of a file decides its format and its columns.
MAX_RUN_BYTES = 1 << 24  # The longest stretch with nowhere to cut it.
_ENCODING_BY_MARK = {  # UTF-32 comes first, since its mark may start with that of UTF-16.
    **dict.fromkeys((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    **dict.fromkeys((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    codecs.BOM_UTF8: "utf-8",
}
_NAME_THE_ENCODING = (
    "Save it as UTF-8, or name its encoding with --encoding (cp1257 or iso-8859-15 for older "
    "Estonian files, cp1252 for Western European ones)."
)
_SIGNATURES = {
    b"%PDF": "a PDF file",
    b"PK\x03\x04": "a zip archive, or a Word or Excel file",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file",
    b"{\\rtf": "an RTF file",
    b"\x89SENTA": "a file saved by senta, which opens only as a plain, uncompressed file",
}


@dataclass(frozen=True)
class Block:
    data: bytes
    source: str  # For messages.
    first_line: int = 1

    def __reduce__(self) -> tuple[object, ...]:
        """As an array, which Dask sends without copying it into the pickle."""
        return _unpickled_block, (np.frombuffer(self.data, np.uint8), self.source, self.first_line)

    def head(self) -> "Block":
        return Block(self.data[:HEAD_BYTES], self.source)

    def error(self, offset: int, problem: str) -> InputError:
        line = self.first_line + self.data.count(b"\n", 0, offset)
        return InputError(f"{self.source}, line {line}: {problem}")

    def text(self, advice: str = _NAME_THE_ENCODING) -> str:
        try:
            return self.data.decode()
        except UnicodeDecodeError as error:
            raise self.error(error.start, _wrong_encoding("UTF-8", advice)) from None


def _unpickled_block(data: Flags, source: str, first_line: int) -> Block:
    return Block(data.tobytes(), source, first_line)


class File:
    """An open file. Nothing is read until a format asks, so that it may take `stream` itself."""

    def __init__(self, stream: IO[bytes], source: str, name: str, encoding: str | None) -> None:
        self.stream, self.source, self.name, self.encoding = stream, source, name, encoding
        self._blocks = _decoded(stream, source, encoding)
        self._head: Block | None = None  # `cached_property` would make threads take turns.

    def head(self) -> Block:
        if self._head is None:
            first, data = [], b""
            while len(data) < HEAD_BYTES and (block := next(self._blocks, None)):
                first.append(block)
                data += block.data[:HEAD_BYTES]
            self._blocks = chain(first, self._blocks)
            self._head = Block(data[:HEAD_BYTES], self.source)
        return self._head

    def uncut_blocks(self) -> Iterator[Block]:
        """As they were read, for a parser that takes its input in any pieces."""
        return self._blocks

    def blocks(self, whole_lines: bool) -> Iterator[Block]:
        """Cut after whole lines, or else also after spaces and Chinese full stops."""
        if (block := next(self._blocks, None)) is None:
            return
        for later in self._blocks:
            cut = _last_cut(block.data, whole_lines)
            rest = block.data[cut:]
            if len(rest) > MAX_RUN_BYTES:
                gap = "line break" if whole_lines else "white space"
                raise block.error(cut, f"over {MAX_RUN_BYTES >> 20} MiB with no {gap}. Split it.")
            yield Block(block.data[:cut], self.source, block.first_line)
            block = Block(rest + later.data, self.source, later.first_line - rest.count(b"\n"))
        yield block


def check_encoding(encoding: str | None) -> None:
    try:
        "".encode(encoding or "utf-8") + b"x".decode(encoding or "utf-8", "ignore").encode()
    except (LookupError, TypeError):
        raise ParameterError(
            f"encoding must name a text encoding, such as utf-8 or cp1257, not {encoding!r}"
        ) from None


def extensions(name: str) -> list[str]:
    """In lower case, less the one for compression."""
    endings = Path(os.path.basename(name).lower()).suffixes
    return endings[:-1] if endings and endings[-1] in SUFFIXES else endings


def _decoded(file: IO[bytes], source: str, encoding: str | None) -> Iterator[Block]:
    """The file cut anywhere. UTF-8 passes unchecked: scanning checks each distinct item once."""
    with decompressed(as_file(_bytes_of(file, source)), source) as stream:
        data = stream.read(BLOCK_BYTES)
        for signature, kind in _SIGNATURES.items():
            if data.startswith(signature):
                raise InputError(f"{source} is {kind}. Convert it to plain text.")
        if data.startswith(b"PAR1\x15"):
            raise InputError(f"{source} is a Parquet file. Pass --format table.")
        mark = next(filter(data.startswith, _ENCODING_BY_MARK), b"")  # It outranks the option.
        codec = codecs.lookup(_ENCODING_BY_MARK.get(mark, encoding or "utf-8"))
        decoder = None if codec.name.startswith("utf-8") else codec.incrementaldecoder()
        data, line, after_return = data.removeprefix(codecs.BOM_UTF8), 1, False
        while data:
            following = stream.read(BLOCK_BYTES)
            if decoder:
                try:
                    data = decoder.decode(data, final=not following).encode()
                except UnicodeError as error:
                    good = _text_before(error, mark, codec.name).removeprefix(b"\n" * after_return)
                    block = Block(with_line_feeds(good), source, line)
                    raise block.error(len(good), _wrong_encoding(codec.name)) from None
            data, after_return = data.removeprefix(b"\n" * after_return), data.endswith(b"\r")
            block = Block(with_line_feeds(data), source, line)
            if (offset := block.data.find(b"\0")) >= 0:
                raise block.error(
                    offset,
                    "this is binary data, not text. If it is UTF-16 with no byte order mark, "
                    "pass --encoding utf-16-le.",
                )
            yield block
            if data := following:
                line += count_lines(block.data)


def _text_before(error: UnicodeError, mark: bytes, encoding: str) -> bytes:
    """The mark gives the byte order, which a later block does not show."""
    good = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
    return (mark + good).decode(encoding, "ignore").replace("\ufeff", "").encode(errors="replace")


def with_line_feeds(data: bytes) -> bytes:
    return line_feeds(data) if b"\r" in data else data


def _last_cut(data: bytes, whole_lines: bool) -> int:
    if whole_lines:
        return data.rfind(b"\n") + 1
    for mark in (b" ", b"\n", b"\t", "\u00a0".encode(), "。".encode()):
        at = data.rfind(mark)
        while at > 0 and data[max(at - 200, 0) : at].rstrip().endswith(b"-"):  # A wrapped word?
            at = data.rfind(mark, 0, at)
        if at >= 0:
            return at + len(mark)
    return 0


def read_text(path: str | os.PathLike[str]) -> str:
    """A list or a profile. `encoding` describes the corpus alone, so this must be Unicode."""
    return read_whole(path, None).text(advice="Save it as UTF-8 (in Excel: CSV UTF-8).")


def read_whole(path: str | os.PathLike[str], encoding: str | None) -> Block:
    """`-` is standard input."""
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else open(path, "rb") as file:
        data = b"".join(block.data for block in _decoded(file, str(path), encoding))
    return Block(data, str(path))


def _bytes_of(file: IO[bytes] | IO[str], source: str) -> Iterator[bytes]:
    try:
        while data := file.read(1 << 20):
            yield data.encode(errors="replace") if isinstance(data, str) else data
    except UnicodeDecodeError as error:  # From a file that the caller opened as text.
        raise InputError(f"{source}: {_wrong_encoding(error.encoding)}") from None


def _wrong_encoding(name: str, advice: str = _NAME_THE_ENCODING) -> str:
    return f"this is not valid {name}. {advice}"
