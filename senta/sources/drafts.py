"""Tagged batches that wait in a hidden folder beside an output, so that a second run resumes.

Runs on one output share the folder and need no lock. A draft is named by what it was made from
and is written whole or not at all, so any run may use it. The first run to succeed removes the
folder, so no run may rely on its being there.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from senta.corpus.corpus import Corpus
from senta.errors import InputError


@contextmanager
def drafts_for(output: str | os.PathLike[str]) -> Iterator[Path]:
    """The folder, which the first draft creates. It stays if the block raises."""
    folder = Path(output).with_name(f".{Path(output).name}.partial")
    yield folder
    shutil.rmtree(folder, ignore_errors=True)  # A run that still writes there removes it later.


def open_draft(path: Path) -> Corpus | None:
    """None if it is missing or damaged."""
    try:
        return Corpus.open(path)
    except (FileNotFoundError, InputError):
        return None


def save_draft(batch: Corpus, path: Path) -> None:
    # Either error means that another run removed the folder between two steps.
    with suppress(FileNotFoundError, FileExistsError):
        path.parent.mkdir(exist_ok=True)
        batch.save(path)
