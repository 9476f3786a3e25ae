"""Files as blocks of UTF-8 with line feeds, whatever their compression and encoding."""

import codecs
import io
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from senta.errors import InputError, ParameterError
from senta.sources.compression import SUFFIXES, Chunks, decompressed

BLOCK_BYTES = 1 << 22
MAX_RUN_BYTES = 1 << 24  # The longest stretch with nowhere to cut it.
# Hidden files, and what editors and desktops leave beside a text.
_LITTER = re.compile(
    r"(?is)(\.|~\$).*|#.*#|.*(~|\.(bak|backup|old|orig|sw[op]|tmp|wbk))"
    r"|thumbs\.db|desktop\.ini|__macosx"
)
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

    def __reduce__(self) -> tuple[Any, ...]:
        """As an array, which Dask sends without copying it into the pickle."""
        return _unpickled_block, (np.frombuffer(self.data, np.uint8), self.source, self.first_line)

    def error(self, offset: int, problem: str) -> InputError:
        line = self.first_line + self.data.count(b"\n", 0, offset)
        return InputError(f"{self.source}, line {line}: {problem}")

    def text(self, advice: str = _NAME_THE_ENCODING) -> str:
        try:
            return self.data.decode()
        except UnicodeDecodeError as error:
            raise self.error(error.start, _wrong_encoding("UTF-8", advice)) from None


def _unpickled_block(data: Any, source: str, first_line: int) -> Block:
    return Block(data.tobytes(), source, first_line)


def check_encoding(encoding: str | None) -> None:
    try:
        "".encode(encoding or "utf-8") + b"x".decode(encoding or "utf-8", "ignore").encode()
    except (LookupError, TypeError):
        raise ParameterError(
            f"encoding must name a text encoding, such as utf-8 or cp1257, not {encoding!r}"
        ) from None


def files_in(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Recursively, in code point order, without hidden files, backups and the like."""
    if (real := folder.resolve()) in above:
        return
    for name in sorted(os.listdir(folder)):
        if _LITTER.fullmatch(name):
            continue
        if (path := folder / name).is_dir():
            yield from files_in(path, above | {real})
        else:
            yield path


def extensions(name: str) -> list[str]:
    """In lower case, less the one for compression."""
    found = Path(name.lower()).suffixes
    return found[:-1] if found and found[-1] in SUFFIXES else found


def read_chunks(file: IO[bytes] | IO[str], source: str, encoding: str | None) -> Iterator[Block]:
    """The file cut anywhere. UTF-8 passes unchecked: scanning checks each distinct item once."""
    with decompressed(io.BufferedReader(Chunks(_bytes_of(file, source))), source) as stream:
        data = stream.read(BLOCK_BYTES)
        for signature, kind in _SIGNATURES.items():
            if data.startswith(signature):
                raise InputError(
                    f"{source} is {kind}. senta reads text, CoNLL-U and vertical files."
                )
        by_mark = json.detect_encoding(data)  # A byte order mark outranks the option.
        has_mark = by_mark in ("utf-8-sig", "utf-16", "utf-32")
        codec = codecs.lookup(by_mark if has_mark else encoding or "utf-8")
        decoder = None if codec.name.startswith("utf-8") else codec.incrementaldecoder()
        data, line, after_return = data.removeprefix(codecs.BOM_UTF8), 1, False
        while data:
            following = stream.read(BLOCK_BYTES)
            if decoder:
                try:
                    data = decoder.decode(data, final=not following).encode()
                except UnicodeError as error:
                    good = data[: getattr(error, "start", 0)].decode(codec.name, "ignore").encode()
                    block = Block(good, source, line)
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
                line += int(np.count_nonzero(np.frombuffer(block.data, np.uint8) == ord("\n")))


def with_line_feeds(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def cut_cleanly(chunks: Iterator[Block], within_lines: bool) -> Iterator[Block]:
    """Cut after whole lines or, `within_lines`, also after spaces and Chinese full stops."""
    block = next(chunks, None)
    for chunk in chunks:
        assert block is not None
        cut = _last_cut(block.data, within_lines)
        rest = block.data[cut:]
        if len(rest) > MAX_RUN_BYTES:
            missing = "white space" if within_lines else "line break"
            raise block.error(cut, f"over {MAX_RUN_BYTES >> 20} MiB with no {missing}. Split it.")
        yield Block(block.data[:cut], block.source, block.first_line)
        block = Block(rest + chunk.data, chunk.source, chunk.first_line - rest.count(b"\n"))
    if block:
        yield block


def _last_cut(data: bytes, within_lines: bool) -> int:
    if not within_lines:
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
        data = b"".join(chunk.data for chunk in read_chunks(file, str(path), encoding))
    return Block(data, str(path))


def _bytes_of(file: IO[bytes] | IO[str], source: str) -> Iterator[bytes]:
    try:
        while data := file.read(1 << 20):
            yield data.encode(errors="replace") if isinstance(data, str) else data
    except UnicodeDecodeError as error:  # From a file that the caller opened as text.
        raise InputError(f"{source}: {_wrong_encoding(error.encoding)}") from None


def _wrong_encoding(name: str, advice: str = _NAME_THE_ENCODING) -> str:
    return f"this is not valid {name}. {advice}"
