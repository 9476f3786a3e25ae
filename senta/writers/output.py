"""Where output goes, and which format its name asks for."""

import io
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from senta.corpus.container import atomic
from senta.corpus.destination import check_destination, is_inside
from senta.errors import ParameterError, check_choice
from senta.runtime.memory import Store
from senta.sources.compression import SUFFIXES
from senta.sources.files import extensions
from senta.sources.outputs import head_of, is_output

Destination = str | os.PathLike[str] | IO[bytes]

# Formats by extension. The first is for a stream, or a name with no extension.
TABLES = {
    ".tsv": "tsv",
    ".txt": "tsv",
    ".csv": "csv",
    ".jsonl": "jsonl",
    ".xlsx": "xlsx",
    ".html": "html",
    ".xml": "xml",
    ".units": "units",
}
MARKUP = {".txt": "joined", ".tok": "joined", ".jsonl": "spans", ".cupt": "cupt"}
_ADVICE = "Choose another name, or delete the file first."
_COMPRESSOR_BYTES = {".xz": 100_000_000, ".bz2": 10_000_000}


def format_for(destination: Destination, given: str | None, formats: Mapping[str, str]) -> str:
    if given is not None:
        return check_choice("the output format", given, dict.fromkeys(formats.values()))
    path = Path(destination if isinstance(destination, str | os.PathLike) else "")
    if not (suffixes := extensions(path.name)):
        return next(iter(formats.values()))
    if suffixes[-1] == ".units" and path.suffix.lower() != ".units":
        raise ParameterError("Saved units cannot be compressed. End the name with .units")
    return formats[check_choice("the output's extension", suffixes[-1], formats)]


def check_table(path: str | os.PathLike[str], inputs: Sequence[Path]) -> None:
    """A table, page, entry file or span file replaces only an earlier one."""
    check_destination(path, inputs)
    if "".join(extensions(Path(path).name)[-1:]) in ("", ".txt"):
        _check_outside(path, inputs)
    if os.path.isfile(path) and os.path.getsize(path) and not is_output(path):
        raise ParameterError(f"The output {path} exists, and is not as senta wrote it. {_ADVICE}")


def check_text(
    path: str | os.PathLike[str], inputs: Sequence[Path], is_earlier: Callable[[bytes], bool]
) -> None:
    """For output that reads as a corpus. `is_earlier` judges the head of a file that may be one
    of the inputs, as the first is in `-o *.txt`."""
    check_destination(path, inputs)
    _check_outside(path, inputs)
    target = Path(path).absolute()
    has_twin = any((p.parent, p.suffix) == (target.parent, target.suffix) for p in inputs)
    if has_twin and target.is_file() and (head := head_of(target)) and not is_earlier(head):
        raise ParameterError(
            f"The output {path} exists, and looks like one of the inputs. {_ADVICE}"
        )


def check_markup(destination: Destination, inputs: Sequence[Path], style: str, joint: str) -> None:
    if not isinstance(destination, str | os.PathLike):
        return
    if style == "spans":
        return check_table(destination, inputs)
    sign = joint.encode() if style == "joined" else b"PARSEME:MWE"
    check_text(destination, inputs, lambda head: sign in head)


def _check_outside(path: str | os.PathLike[str], inputs: Sequence[Path]) -> None:
    if is_inside(path, inputs):
        raise ParameterError(
            f"The output {path} is inside the corpus, where the next run would count it as text. "
            "Put it elsewhere."
        )


@contextmanager
def opened(destination: Destination, store: Store) -> Iterator[IO[bytes]]:
    """A file is written whole or not at all, and compressed if its name says so."""
    if isinstance(destination, io.TextIOBase):
        raise ParameterError("The output must be a path or a binary stream, like sys.stdout.buffer")
    if not isinstance(destination, str | os.PathLike):
        yield destination
        return
    with atomic(destination) as file:
        if (suffix := Path(destination).suffix.lower()) in SUFFIXES:
            from xopen import xopen

            store.require(_COMPRESSOR_BYTES.get(suffix, 0), f"Compressing as {suffix}")
            with xopen(file, "wb", threads=0, format=suffix[1:]) as compressed:
                yield compressed
        else:
            yield file
