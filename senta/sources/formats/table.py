"""A table with a text column. Each row is a document of raw text."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from senta.corpus.corpus import ReadSettings
from senta.errors import ParameterError
from senta.sources.files import Block, File, extensions
from senta.sources.formats.base import Document, Format
from senta.sources.formats.text import Text

if TYPE_CHECKING:
    from senta.sources.formats.table_columns import Column

_JSON_EXTENSIONS = (".jsonl", ".ndjson", ".json")
_PARQUET_EXTENSIONS = (".parquet", ".pq")
_JSON_START = rb'\s*(?:\[\s*)?\{\s*"'  # An array too, for which the reader has advice.


class Table(Format):
    name = "table"
    title = "JSON Lines"  # The only kind of table that its first line gives away.
    extensions = (".csv", ".tsv", *_JSON_EXTENSIONS, *_PARQUET_EXTENSIONS)

    @classmethod
    def of(cls, head: Block, columns: str | None) -> Self:
        """Only a string in a list comes this way."""
        raise ParameterError("format table is for files. Pass a path, an open file, or no format.")

    @classmethod
    def documents(cls, file: File, settings: ReadSettings) -> Iterator[Document]:
        if (column := _text_column(file, settings.text_column)) is None:
            return
        name: str | None = file.name
        read_as = f"a table with its text in column {column.guess}" if column.guess else None
        for rows in filter(None, column.rows):
            yield Document(name, Text.like(settings), Block(rows, file.source), read_as)
            name = read_as = None


def _text_column(file: File, option: str | None) -> "Column | None":
    """None if the file is empty."""
    from senta.sources.formats import table_csv, table_json, table_parquet  # Only tables pay.

    ending = "".join(extensions(file.source)[-1:])
    if ending in _PARQUET_EXTENSIONS or table_parquet.is_plain(file.stream):
        return table_parquet.text_column(file, option)
    if not file.head().data.strip():
        return None
    if ending in _JSON_EXTENSIONS or re.match(_JSON_START, file.head().data):
        return table_json.text_column(file, option)
    return table_csv.text_column(file, option)
