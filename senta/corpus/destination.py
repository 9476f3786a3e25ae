"""No output replaces what its call has read."""

import os
from collections.abc import Iterable
from pathlib import Path

from senta.errors import ParameterError


def check_destination(path: str | os.PathLike[str], inputs: Iterable[Path]) -> None:
    """Also fails now, rather than after a long run, if the file could not be written."""
    target = Path(path)
    if target.is_dir() or not target.parent.is_dir():
        raise ParameterError(f"The output must be a file in an existing folder, not {path}")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise ParameterError(f"The output {path} cannot be written. Choose another.")
    if target.is_file() and any(os.path.isfile(p) and p.samefile(target) for p in inputs):
        raise ParameterError(f"The output {path} is also an input. Choose another name.")


def is_inside(path: str | os.PathLike[str], inputs: Iterable[Path]) -> bool:
    """Whether reading these inputs again would come upon this file."""
    folder = Path(path).parent.resolve()
    return any(os.path.isdir(p) and folder.is_relative_to(p.resolve()) for p in inputs)
