"""Compressed files, recognised by their first bytes and read to their very end."""

import bz2
import io
import lzma
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING

from senta.errors import InputError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
# zstd may open with a skippable frame, as pzstd's output does.
_SIGNATURE = re.compile(
    rb"(?P<gz>\x1f\x8b)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P\x90))|(?P<xz>\xfd7zXZ\0)"
    rb"|(?P<zst>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
_SIGNATURE_BYTES = 10
_READ_BYTES = 1 << 18
_Decompressor = bz2.BZ2Decompressor | lzma.LZMADecompressor


class _Joined(io.RawIOBase):
    def __init__(self, reads: Iterator[bytes]) -> None:
        self._reads, self._rest = filter(None, reads), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        data, target = self._rest or memoryview(next(self._reads, b"")), memoryview(buffer)
        size = min(len(data), len(target))
        target[:size], self._rest = data[:size], data[size:]
        return size


def as_file(reads: Iterator[bytes]) -> io.BufferedReader:
    return io.BufferedReader(_Joined(reads))


@contextmanager
def decompressed(file: io.BufferedReader, source: str) -> Iterator[IO[bytes]]:
    """`source` is the file's name."""
    start = file.peek(_SIGNATURE_BYTES)[:_SIGNATURE_BYTES]
    signature = _SIGNATURE.match(start)
    if signature is None:
        if source.lower().endswith(SUFFIXES) and len(start) < _SIGNATURE_BYTES:
            raise _damaged(source, f"it has {len(start)} bytes")
        yield file
        return
    try:
        if signature["xz"]:
            yield as_file(_streams(file, lzma.LZMADecompressor))
        elif signature["bz2"]:
            yield as_file(_streams(file, bz2.BZ2Decompressor))
        else:
            from xopen import xopen  # Slow to import.

            yield xopen(file, "rb", threads=0, format=signature.lastgroup)
    except Exception as error:
        # Each decompressor has an error class of its own, called `error` or `ZstdError`.
        known = (EOFError, OSError, lzma.LZMAError)
        if isinstance(error, known) or type(error).__name__ in ("error", "IsalError", "ZstdError"):
            raise _damaged(source, error) from None
        raise


def _streams(file: IO[bytes], start: Callable[[], _Decompressor]) -> Iterator[bytes]:
    """`lzma.open` and `bz2.open` stop without a word at padding, or at a damaged later stream."""
    data = b""
    while data or (data := file.read(_READ_BYTES)):
        if not (data := data.lstrip(b"\0")):
            continue
        stream = start()
        while not stream.eof:
            if stream.needs_input and not data and not (data := file.read(_READ_BYTES)):
                raise EOFError("it ends in mid-stream")
            yield stream.decompress(data, 4 * _READ_BYTES)
            data = b""
        data = stream.unused_data


def _damaged(source: str, cause: object) -> InputError:
    return InputError(f"{source} is truncated or damaged ({cause}). Copy it again.")
