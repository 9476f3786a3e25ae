"""What a source may be, and which files it names: those are read, and no output replaces them."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Protocol, TypeGuard

from senta.corpus import container
from senta.corpus.corpus import Corpus
from senta.errors import InputError
from senta.sources.outputs import is_among_its_sources

# Hidden files, and what editors and desktops leave beside a text.
_LITTER = re.compile(
    r"(?is)(\.|~\$).*|#.*#|.*(~|\.(bak|backup|old|orig|sw[op]|tmp|wbk))"
    r"|thumbs\.db|desktop\.ini|__macosx"
)


class CorpusReader(Protocol):
    """NLTK's."""

    def fileids(self) -> Iterable[str]: ...
    def sents(self, fileids: str, /) -> Iterable[Iterable[str]]: ...


# An iterable holds paths, texts, lists of tokens, spaCy Docs or missing values.
Source = str | os.PathLike[str] | Corpus | IO[bytes] | IO[str] | CorpusReader | Iterable[object]


def noting_paths(source: Source, paths: list[Path]) -> Source:
    """The same source. The paths that it names are in `paths` once it has been read."""
    if isinstance(source, Iterator) and not isinstance(source, io.IOBase):
        return _noted(source, paths)
    if isinstance(source, io.IOBase) and isinstance(name := getattr(source, "name", None), str):
        paths.append(Path(name).absolute())
    paths += paths_in(source)
    return source


def paths_in(source: object) -> list[Path]:
    """The files and folders that a source names. Strings in a list are texts."""
    if isinstance(source, Corpus):
        return [*source.inputs]
    values = source if isinstance(source, list | tuple) else ()
    if any(issubclass(kind, os.PathLike) for kind in set(map(type, values))):
        return [Path(value).absolute() for value in values if isinstance(value, os.PathLike)]
    return [Path(source).absolute()] if isinstance(source, str | os.PathLike) else []


def _noted(values: Iterable[object], paths: list[Path]) -> Iterator[object]:
    for value in values:
        if isinstance(value, os.PathLike):
            paths.append(Path(value).absolute())
        yield value


def is_saved(source: object) -> TypeGuard[str | os.PathLike[str]]:
    """Whether the source is a path to a file that senta saved."""
    if not isinstance(source, str | os.PathLike) or not os.path.isfile(source):
        return False
    return container.has_magic(source) or Path(source).suffix.lower() == ".senta"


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


def corpus_files(folder: Path) -> list[Path]:
    """Less what senta wrote there. A table with the name of a text is known only once opened."""
    paths = [path for path in files_in(folder) if not is_among_its_sources(path)]
    saved = [path for path in paths if path.suffix.lower() == ".senta"]
    own = {path for path in saved if container.is_in_source(path)}
    if len(own) < len(paths):
        paths, saved = [p for p in paths if p not in own], [p for p in saved if p not in own]
    if 0 < len(saved) < len(paths):
        raise InputError(
            f"{saved[0]} is a saved corpus among other files, so their text might count twice. "
            "Move it, or name the files to read."
        )
    return paths
