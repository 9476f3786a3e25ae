"""A table with all that says how it was made: the data behind `Units`, and its saved form."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from senta._core.layout import MAX_OFFSET
from senta.corpus import container
from senta.corpus.container import expect
from senta.corpus.corpus import ReadSettings
from senta.corpus.strings import Lines
from senta.methods import METHODS
from senta.methods.base import Method
from senta.ranking.lexicon import Lexicon
from senta.ranking.reviews import Reviews
from senta.sources.lists import Review
from senta.table import Selection, UnitTable


@dataclass(frozen=True, eq=False)
class Listing:
    table: UnitTable
    method: Method
    reading: ReadSettings
    tokens: int
    lexicon: Lexicon | None
    inputs: tuple[Path, ...]  # What it was made from. Not saved.
    reviews: Reviews
    fingerprint: int | None = None  # Of the corpus. Known once the list has been saved.

    def take(self, selection: Selection) -> "Listing":
        return replace(self, table=self.table.take(selection))

    def save(self, path: str | os.PathLike[str]) -> None:
        table = self.table.compact()
        header = {
            "search": self.method.settings(),
            "reading": self.reading.as_options(),
            "tokens": self.tokens,
            "lexicon": self.lexicon,
            "fingerprint": self.fingerprint,
        }
        if self.reviews:
            header["reviews"] = {phrase: [*review] for phrase, review in self.reviews.items()}
        columns = {name: table.rows[name] for name in table.rows.dtype.names or ()}
        arrays = columns | {"vocabulary": table.words.data, "texts": table.texts.data}
        container.save(path, "units", header, arrays, self.inputs)

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> "Listing":
        with container.opened(path, "units") as (header, arrays):
            method = METHODS[header["search"]["method"]].checked(header["search"])
            words = Lines(container.lines_in(arrays["vocabulary"]))
            rows = np.zeros(len(arrays["shape"]), method.dtype)
            for name in method.dtype.names or ():
                rows[name] = arrays[name]
            shapes, sizes = rows["shape"], np.bitwise_count(rows["shape"])
            expect((rows["words"] < len(words)).all() and (shapes < 2 << MAX_OFFSET).all())
            expect(((shapes & 1 == 1) & (sizes >= 2) & (sizes <= method.max_size)).all())
            texts = Lines(container.lines_in(arrays["texts"]))
            table = method.table(rows, words, header["lexicon"], texts)
            columns = table.columns + table.hidden
            expect(all((rows[c.name] <= len(texts)).all() for c in columns if c.is_text))
            expect(method.is_sound(table))
            reviews = dict(header.get("reviews", {}))
            return cls(
                table,
                method,
                ReadSettings(**header["reading"]),
                int(header["tokens"]),
                header["lexicon"],
                (Path(path).absolute(),),
                {phrase: Review(*map(str, cells)) for phrase, cells in reviews.items()},
                header["fingerprint"],
            )
