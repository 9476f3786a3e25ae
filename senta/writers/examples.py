"""A table's examples, as further text columns."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import orjson

from senta.corpus.strings import Lines, as_lines
from senta.errors import printable
from senta.matching.details import examples_of
from senta.matching.examples import Example
from senta.methods.base import Search
from senta.runtime.resources import Resources
from senta.table import Column, UnitTable, converted, row_dtype
from senta.writers.tables import JSON_EXAMPLES, in_parts

MOST_EXAMPLES = 100
_EXAMPLES_AT_A_TIME = 60_000  # Each lot takes a pass over the corpus.
_BYTES_AS_OBJECT, _BYTES_AS_TEXT = 3600, 600  # For each example.
_LONGEST_CELL = 8000  # Characters. Spreadsheets and readers of CSV have limits.


def in_lots(table: UnitTable, examples: int, resources: Resources) -> Iterator[UnitTable]:
    """Compact parts whose examples can be held at once."""
    each = max(examples, 1)
    at_a_time = min(_EXAMPLES_AT_A_TIME, resources.store.room // (2 * _BYTES_AS_OBJECT))
    rows = max(at_a_time // each, 1)
    resources.store.require(min(rows, len(table)) * each * _BYTES_AS_OBJECT, "Finding examples")
    return (part.compact() for part in in_parts(table, rows))


def with_examples(
    table: UnitTable, search: Search, limit: int, as_json: bool, resources: Resources
) -> UnitTable:
    resources.store.require(len(table) * limit * _BYTES_AS_TEXT, "Writing examples")
    names = (f"{name}_{n}" for n in range(1, limit + 1) for name in ("example", "source"))
    added = [JSON_EXAMPLES] if as_json else [Column(name, "u4", is_text=True) for name in names]
    texts = [table.texts.data]
    for part in in_lots(table, limit, resources):
        found = examples_of(search, search.method.patterns(part), len(part), limit, resources)
        cells = ([_as_json(listed)] if as_json else _as_cells(listed, limit) for listed in found)
        texts.append(as_lines(chain.from_iterable(cells)))

    columns = (*table.columns, *added)
    rows = converted(table.rows, row_dtype(columns + table.hidden, search.method.max_size))
    for line, column in enumerate(added, len(table.texts) + 1):
        rows[column.name] = line + len(added) * np.arange(len(rows))
    return replace(table, rows=rows, columns=columns, texts=Lines(b"".join(texts)))


def _as_json(examples: list[Example]) -> str:
    return orjson.dumps(examples).decode()


def _as_cells(examples: list[Example], limit: int) -> list[str]:
    cells = [printable(cell[:_LONGEST_CELL]) for e in examples for cell in (e.marked, e.source)]
    return cells + [""] * (2 * limit - len(cells))
