"""Where output goes, and which format its name asks for."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from senta.corpus.container import atomic
from senta.errors import ParameterError, check_choice
from senta.reading.files import COMPRESSION, extensions

Destination = str | os.PathLike[str] | IO[bytes]

# Formats by extension. The first is for a stream, or a name with no extension.
TABLES = {
    ".tsv": "tsv",
    ".txt": "tsv",
    ".csv": "csv",
    ".jsonl": "jsonl",
    ".xlsx": "xlsx",
    ".html": "html",
    ".units": "units",
}
MARKUP = {".txt": "joined", ".tok": "joined", ".jsonl": "spans", ".cupt": "cupt"}


def format_for(destination: Destination, given: str | None, formats: Mapping[str, str]) -> str:
    if given is not None:
        return check_choice("the output format", given, dict.fromkeys(formats.values()))
    named = isinstance(destination, str | os.PathLike)
    found = extensions(Path(destination).name) if named else []  # type: ignore[arg-type]
    if not found:
        return next(iter(formats.values()))
    if found[-1] == ".units" and Path(str(destination)).suffix.lower() != ".units":
        raise ParameterError("Saved units cannot be compressed. End the name with .units")
    return formats[check_choice("the output's extension", found[-1], formats)]


def check_destination(path: str | os.PathLike[str], inputs: Iterable[object] = ()) -> None:
    """Fail now rather than after a long run, and never write over an input."""
    target = Path(path)
    if target.is_dir() or not target.parent.is_dir():
        raise ParameterError(f"The output must be a file in an existing folder, not {path}")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise ParameterError(f"The output {path} cannot be written. Choose another.")
    real, found = target.resolve(), extensions(target.name)
    # A later run over the folder would take plain text for part of the corpus; it refuses the rest.
    readable = not found or found[-1] in (".txt", ".tok", ".cupt")
    for source in (Path(s).resolve() for s in inputs if isinstance(s, str | os.PathLike)):
        if source == real or (target.is_file() and source.is_file() and source.samefile(target)):
            raise ParameterError(f"The output {path} is also an input. Choose another name.")
        if source in real.parents and (readable or target.exists()):
            raise ParameterError(f"The output {path} is inside the corpus. Put it elsewhere.")


@contextmanager
def opened(destination: Destination) -> Iterator[IO[bytes]]:
    """A file is written whole or not at all, and compressed if its name says so."""
    if isinstance(destination, io.TextIOBase):
        raise ParameterError("The output must be a path or a binary stream, like sys.stdout.buffer")
    if not isinstance(destination, str | os.PathLike):
        yield destination
        return
    with atomic(destination) as file:
        if (suffix := Path(destination).suffix.lower()) in COMPRESSION:
            from xopen import xopen

            with xopen(file, "wb", threads=0, format=suffix[1:]) as compressed:
                yield compressed
        else:
            yield file
