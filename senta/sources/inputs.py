"""The files and folders that a call reads, which no output may replace."""

import io
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Protocol

from senta.corpus.corpus import Corpus


class CorpusReader(Protocol):
    """NLTK's."""

    def fileids(self) -> Iterable[str]: ...
    def sents(self, fileids: str, /) -> Iterable[Iterable[str]]: ...


# An item of an iterable is a path, a text, a list of tokens, a spaCy Doc or a missing value.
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
    if isinstance(source, list | tuple):
        is_paths = any(issubclass(kind, os.PathLike) for kind in set(map(type, source)))
        return (
            [Path(p).absolute() for p in source if isinstance(p, os.PathLike)] if is_paths else []
        )
    return [Path(source).absolute()] if isinstance(source, str | os.PathLike) else []


def _noted(items: Iterable[object], paths: list[Path]) -> Iterator[object]:
    for item in items:
        if isinstance(item, os.PathLike):
            paths.append(Path(item).absolute())
        yield item
