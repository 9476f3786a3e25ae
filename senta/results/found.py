"""The data behind `Units`, and its saved form."""

import os
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from senta._core.layout import MAX_OFFSET, Array
from senta._core.phrases import spell
from senta.corpus import container
from senta.corpus.container import expect
from senta.corpus.corpus import ReadSettings
from senta.corpus.strings import Lines
from senta.engine import search, tasks
from senta.engine.search import Search
from senta.verbs import rows, settings
from senta.verbs.profile import Profile
from senta.verbs.settings import VerbSearch


@dataclass(frozen=True, eq=False)
class Found:
    rows: Array  # Records, whose `words` are numbers in `words` below, padded with 0.
    words: Lines
    search: Search | VerbSearch
    reading: ReadSettings
    tokens: int
    lexicon: dict[str, bool] | None = None
    fingerprint: int | None = None  # Of the corpus. Known once the list has been saved.
    inputs: tuple[Path, ...] = ()  # What it was made from. Not saved.

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The columns that users see, in order, after `phrase`."""
        if isinstance(self.search, Search):
            return tuple(
                dict.fromkeys(("count", "documents", "ne", "me", self.search.measure, "score"))
            )
        rejected = ("rejected",) * (False in (self.lexicon or {}).values())
        distances = ("distances",) * (self.search.method == "senva")
        return ("count", "documents", "ne", "me", "score", "known", *rejected, *distances)

    def take(self, which: slice | list[int] | Array) -> "Found":
        return replace(self, rows=self.rows[which])

    def phrases(self, words: Lines | None = None, space: bytes = b" ", gap: bytes = b"_ ") -> Lines:
        """`words` may stand in for the vocabulary, as an escaped copy of it."""
        words = self.words if words is None else words
        matrix, shapes = self.rows["words"], self.rows["shape"]
        return Lines(spell(words.data, words.starts, matrix, shapes, space, gap))

    def compact(self) -> "Found":
        """With only the words that the rows use, so that no more of the corpus is passed on."""
        rows, used = self.rows.copy(), np.zeros(len(self.words) + 1, bool)
        present = np.arange(self.search.max_size) < np.bitwise_count(rows["shape"])[:, None]
        used[rows["words"][present]] = True
        rows["words"] = np.cumsum(used, dtype=np.uint32)[rows["words"]] * present
        words = Lines(b"\t\n" + self.words.take(np.flatnonzero(used)).data)  # 0 is padding.
        return replace(self, rows=rows, words=words)

    def save(self, path: str | os.PathLike[str]) -> None:
        compact = self.compact()
        header = {
            "search": asdict(self.search),
            "reading": asdict(self.reading),
            "tokens": self.tokens,
            "lexicon": self.lexicon,
            "fingerprint": self.fingerprint,
        }
        columns = {name: compact.rows[name] for name in compact.rows.dtype.names or ()}
        arrays: dict[str, Array | bytes] = {"vocabulary": compact.words.data, **columns}
        container.save(path, "units", header, arrays, self.inputs)

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> "Found":
        with container.opened(path, "units") as (header, arrays):
            words = Lines(container.lines_in(arrays["vocabulary"]))
            how, dtype = _search(header["search"])
            table = np.zeros(len(arrays["shape"]), dtype)
            for name in dtype.names or ():
                table[name] = arrays[name]
            shapes, sizes = table["shape"], np.bitwise_count(table["shape"])
            expect((table["words"] < len(words)).all() and (shapes < 2 << MAX_OFFSET).all())
            expect(((shapes & 1 == 1) & (sizes >= 2) & (sizes <= how.max_size)).all())
            reading = ReadSettings(**header["reading"])
            facts = int(header["tokens"]), header["lexicon"], header.get("fingerprint")
            return cls(table, words, how, reading, *facts, (Path(path).absolute(),))


def _search(saved: dict[str, Any]) -> tuple[Search | VerbSearch, np.dtype[Any]]:
    min_count = int(saved["min_count"])
    if "method" in saved:
        method, distances, size = saved["method"], saved["distances"], saved["max_size"]
        verbs = settings.checked(
            method, distances, size, saved["partners"], Profile(**saved["profile"])
        )
        verbs = replace(verbs, min_count=min_count)
        return verbs, rows.row_dtype(verbs.max_size, verbs.method)
    plain = search.checked(*(saved[name] for name in ("window", "max_gap", "max_size", "measure")))
    plain = replace(plain, min_count=min_count, stopwords=tuple(saved["stopwords"]))
    return plain, tasks.row_dtype(plain.max_size, plain.measure)
