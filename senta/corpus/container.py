"""Files that senta saves: a JSON header and aligned arrays. docs/formats.md has the layout."""

import mmap
import os
import stat
import struct
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
import orjson
from numpy.typing import NDArray

from senta._core.arrays import Flags
from senta.corpus.destination import check_destination, is_inside
from senta.corpus.migrations import STEPS, VERSION, Arrays, Header
from senta.errors import InputError, ParameterError

MAGIC = b"\x89SENTA\r\n"
_PREFIX = struct.Struct("<8sIII")  # The magic, the version, and the header's size and CRC-32.
_ALIGNMENT = 64
Contents = Mapping[str, NDArray[np.generic] | bytes]
_DTYPES = ("|u1", "|b1", "<i2", "<u2", "<u4", "<f8")


@contextmanager
def atomic(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Write a file whole or not at all. One that exists keeps its permissions."""
    given = Path(path)
    if given.exists() and not given.is_file():  # A pipe or device cannot be replaced.
        with given.open("wb") as file:
            yield file
        return
    target = given.resolve()
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(given)
        raise
    finally:
        draft.unlink(missing_ok=True)


def has_magic(path: str | os.PathLike[str]) -> bool:
    with open(path, "rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def check_replaceable(path: str | os.PathLike[str]) -> None:
    """A slip in the arguments must not turn a text into a saved file."""
    ours = Path(path).suffix.lower() in (".senta", ".units")
    if not ours and os.path.isfile(path) and os.path.getsize(path) and not has_magic(path):
        raise ParameterError(f"{path} exists and was not saved by senta. Choose another name.")


def is_in_source(path: str | os.PathLike[str]) -> bool:
    """Whether the file was saved inside the folder that it was made from."""
    with open(path, "rb") as file:
        return b',"in_source":true,' in file.read(64)


def save(
    path: str | os.PathLike[str],
    kind: str,
    settings: Header,
    arrays: Contents,
    inputs: Sequence[Path] = (),
) -> None:
    check_destination(path, inputs)
    check_replaceable(path)
    views = {
        name: np.frombuffer(a, np.uint8) if isinstance(a, bytes) else np.ascontiguousarray(a)
        for name, a in arrays.items()
    }
    described = [
        {"name": name, "dtype": a.dtype.str, "shape": a.shape, "crc32": zlib.crc32(a.data)}
        for name, a in views.items()
    ]
    origin = {"kind": kind, "in_source": is_inside(path, inputs)}
    header = orjson.dumps(origin | {"settings": settings, "arrays": described})
    with atomic(path) as file:
        size = file.write(_PREFIX.pack(MAGIC, VERSION, len(header), zlib.crc32(header)) + header)
        for array in views.values():
            size += file.write(bytes(-size % _ALIGNMENT)) + file.write(array.ravel().data)


@contextmanager
def opened(path: str | os.PathLike[str], kind: str) -> Iterator[tuple[Header, Arrays]]:
    """The settings and read-only mapped arrays, verified and in the current version.

    The caller checks their meaning inside the block: any failure there reports a damaged file.
    """
    with open(path, "rb") as file:
        prefix = file.read(_PREFIX.size)
        if not prefix.startswith(MAGIC) or len(prefix) < _PREFIX.size:
            raise InputError(f"{path} is not a file of saved senta {kind}, or is truncated.")
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    _, version, size, crc = _PREFIX.unpack(prefix)
    if not 1 <= version <= VERSION:
        raise InputError(
            f"{path} has format version {version}, and this senta reads up to {VERSION}. "
            "Upgrade senta."
        )
    try:
        end = _PREFIX.size + size
        expect(zlib.crc32(data[_PREFIX.size : end]) == crc)
        header, arrays = orjson.loads(data[_PREFIX.size : end]), {}
        if header["kind"] != kind:
            raise InputError(f"{path} holds saved {header['kind']}, not {kind}.")
        for entry in header["arrays"]:
            expect(entry["dtype"] in _DTYPES)
            end += -end % _ALIGNMENT
            array = np.ndarray(entry["shape"], entry["dtype"], data, end)
            expect(zlib.crc32(array.data) == entry["crc32"])
            arrays[entry["name"]] = array
            end += array.nbytes
        expect(end == len(data))
        for migrate in STEPS[kind][version - 1 :]:
            migrate(header["settings"], arrays)
        yield header["settings"], arrays
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        raise InputError(f"{path} is truncated or damaged. Copy it or make it again.") from error


def expect(condition: object) -> None:
    if not condition:
        raise ValueError("inconsistent contents")


def lines_in(array: Flags) -> bytes:
    data = array.tobytes()
    expect(data.decode()[-1:] in ("", "\n"))
    return data
