"""Units as tables: TSV, CSV, JSON Lines, xlsx, and short ones for a terminal or notebook."""

import codecs
import html
import io
import re
import tempfile
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, starmap
from typing import IO, TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from senta._core.arrays import Integers
from senta._core.layout import MAX_OFFSET
from senta._core.phrases import interleave
from senta.corpus.cells import guarded
from senta.corpus.strings import Lines, as_lines, as_numbers
from senta.engine.shapes import offsets
from senta.errors import ParameterError, printable, require
from senta.runtime.resources import Resources
from senta.runtime.runners import run_lazily
from senta.sources.outputs import SHEET_NAME
from senta.table import Column, UnitTable

if TYPE_CHECKING:
    from xlsxwriter.workbook import Workbook
    from xlsxwriter.worksheet import Worksheet

Values = list[str] | NDArray[np.generic]
JSON_EXAMPLES = Column("examples", "u4", is_text=True)  # Its cells are JSON already.
_ROWS_AT_A_TIME = 1 << 14
_FEWEST_ROWS_AT_A_TIME = 1 << 10
_BYTES_PER_ROW = 800  # While its line is put together.
_XLSX_ROWS, _XLSX_CHARACTERS, _XLSX_BYTES_PER_ROW = 1_048_575, 32_767, 100
_XLSX_WIDTHS = {"headword": 40, "kind": 14, "example": 70, "source": 28}
_XLSX_FIGURE_WIDTH = 12
_SMALLEST_IN_DECIMALS = 0.01
# A spreadsheet may also split a TSV line at commas and semicolons, unless the cell is quoted.
_NEEDS_QUOTES = re.compile(rb'(?m)^.*(?:"|[,;] *[=+\-@]).*$')
_SPLIT_RISKS = [re.compile(mark + rb" *[=+\-@]") for mark in (b",", b";")]  # Quick to search.


def columns(table: UnitTable) -> dict[str, Values]:
    """Text and sets as lists of strings, and the rest as arrays."""
    phrases = table.phrases()
    values: dict[str, Values] = {"phrase": phrases.tolist()}
    for column in table.columns:
        cells = table.rows[column.name]
        if column.is_text:
            values[column.name] = table.text(column, phrases).tolist()
        else:
            values[column.name] = _bits_as_text(cells).tolist() if column.is_set else cells.copy()
    return values


def write_tsv(table: UnitTable, file: IO[bytes], resources: Resources) -> None:
    joints = [b"", *[b"\t"] * len(table.names), b"\n"]
    file.write("\t".join(["phrase", *table.names]).encode() + b"\n")
    _write_rows(table, file, lambda part: interleave(_cells(part, _for_tsv), joints), resources)


def write_csv(table: UnitTable, file: IO[bytes], resources: Resources) -> None:
    """With the byte order mark by which Excel knows UTF-8."""
    joints = [b"", *[b","] * len(table.names), b"\r\n"]
    file.write(codecs.BOM_UTF8 + ",".join(["phrase", *table.names]).encode() + b"\r\n")
    _write_rows(table, file, lambda part: interleave(_cells(part, _for_csv), joints), resources)


def write_jsonl(table: UnitTable, file: IO[bytes], resources: Resources) -> None:
    escaped = json_escaped(table.words)
    set_names = ["offsets"] if table.has_offsets else []
    keys = [b',"%b":' % name.encode() for name in set_names + table.names]
    joints = [b'{"phrase":', b',"words":["', b'"]' + keys[0], *keys[1:], b"}\n"]

    def lines(part: UnitTable) -> bytes:
        phrases, *others = _cells(part, _for_json, as_json=True)
        texts = [phrases, part.phrases(escaped, b'","', b"").data]
        if table.has_offsets:
            texts.append(_bits_as_text(part.rows["shape"], as_json=True).data)
        return interleave([*texts, *others], joints)

    _write_rows(table, file, lines, resources)


def _guarded_inside(cells: Lines) -> Lines:
    """Quotes hold only a row's first cell together when it is split at another delimiter."""
    text = cells.data
    for mark in (b",", b";"):
        text = re.sub(mark + rb'(?=[ "]*[=+\-@])', mark + b"'", text)
    return Lines(text)


def _for_tsv(cells: Lines) -> bytes:
    text = guarded(cells.data)
    if b'"' in text or any(risk.search(text) for risk in _SPLIT_RISKS):
        return _NEEDS_QUOTES.sub(lambda row: b'"%b"' % row[0].replace(b'"', b'""'), text)
    return text


def _for_csv(cells: Lines) -> bytes:
    return interleave([guarded(cells.data).replace(b'"', b'""')], [b'"', b'"\n'])


def _for_json(cells: Lines) -> bytes:
    return interleave([json_escaped(cells).data], [b'"', b'"\n'])


def write_xlsx(table: UnitTable, file: IO[bytes], resources: Resources) -> None:
    """Cells are typed as text, so they need no guard."""
    if len(table) > _XLSX_ROWS:
        raise ParameterError(
            f"A sheet holds {_XLSX_ROWS:,} rows and there are {len(table):,}. "
            "Pass top (--top), or write TSV."
        )
    xlsxwriter = require("xlsxwriter", "xlsx", "Writing xlsx")
    resources.store.require(len(table) * _XLSX_BYTES_PER_ROW, "Writing the spreadsheet")
    packed = io.BytesIO()  # The library cleans up after neither its drafts nor a failed archive.
    with tempfile.TemporaryDirectory() as drafts:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": drafts})
        _fill_sheet(table, book)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            cause: OSError = error.args[0]
            traceback.clear_frames(cause.__traceback__)  # Closes the archive before its buffer.
            raise cause from None
    file.write(packed.getbuffer())


def _fill_sheet(table: UnitTable, book: "Workbook") -> None:
    sheet = book.add_worksheet(SHEET_NAME)
    sheet.set_column(0, 0, _XLSX_WIDTHS["headword"])
    for place, shown in enumerate(table.columns, 1):
        width = _XLSX_WIDTHS.get(shown.name.partition("_")[0], _XLSX_FIGURE_WIDTH)
        style = book.add_format({"num_format": _number_format(table, shown)})
        sheet.set_column(place, place, width, style)
    sheet.write_row(0, 0, ["phrase", *table.names], book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), len(table.names))
    by_type = {str: partial(_write_text, sheet), bool: sheet.write_boolean}
    parts = (columns(part).values() for part in in_parts(table))
    lists = ((np.asarray(values, object).tolist() for values in part) for part in parts)
    for row, cells in enumerate(chain.from_iterable(starmap(zip, lists)), 1):
        if len(cells[0].encode("utf-16-le")) > 2 * _XLSX_CHARACTERS:
            raise ParameterError(
                f"A cell holds {_XLSX_CHARACTERS:,} characters, and the phrase in row {row:,} is "
                f"longer ({cells[0][:20]}…). Write TSV."
            )
        for column, cell in enumerate(cells):
            by_type.get(type(cell), sheet.write_number)(row, column, cell)


def _number_format(table: UnitTable, column: Column) -> str:
    """Figures are shown rounded, and keep their exact values for sorting."""
    values = table.rows[column.name]
    if column.is_text or column.is_set or values.dtype == bool or not len(values):
        return "General"
    if values.dtype.kind != "f":
        return "#,##0"
    return "0.000" if np.median(np.abs(values)) >= _SMALLEST_IN_DECIMALS else "0.00E+00"


def _write_text(sheet: "Worksheet", row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # The library would pass it on as markup. In three runs, the fewest it takes, it is text.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    elif text:
        sheet.write_string(row, column, text)


WRITERS = {"tsv": write_tsv, "csv": write_csv, "jsonl": write_jsonl, "xlsx": write_xlsx}


def as_text(table: UnitTable) -> str:
    phrases, *others = _short_columns(table)
    padded = [[cell.ljust(max(map(len, phrases))) for cell in phrases]]
    padded += [[cell.rjust(max(map(len, column))) for cell in column] for column in others]
    return "\n".join("  ".join(row) for row in zip(*padded, strict=True))


def as_html(table: UnitTable, caption: str) -> str:
    def row(cells: tuple[str, ...], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

    head, *rest = zip(*_short_columns(table), strict=True)
    body = row(head, "th") + "".join(row(cells, "td") for cells in rest)
    # The classes keep a notebook from typesetting dollar signs in corpus text.
    classes = "tex2jax_ignore mathjax_ignore"
    return f'<table class="{classes}">{body}</table><p>{html.escape(caption)}</p>'


def json_escaped(lines: Lines) -> Lines:
    """Each line as the inside of a JSON string."""
    data = lines.data.replace(b"\\", b"\\\\").replace(b'"', b'\\"')
    if np.count_nonzero(np.frombuffer(data, np.uint8) < ord(" ")) == len(lines):
        return Lines(data)  # Only the line feeds, which is ten times as quick to learn.
    return Lines(re.sub(rb"[\x00-\t\v-\x1f]", lambda sign: b"\\u%04x" % sign[0][0], data))


def _short_columns(table: UnitTable) -> list[list[str]]:
    return [
        [name, *(f"{v:.3g}" if isinstance(v, float) else printable(str(v)) for v in values)]
        for name, values in columns(table).items()
    ]


def _cells(table: UnitTable, quote: Callable[[Lines], bytes], as_json: bool = False) -> list[bytes]:
    """Each column as lines, the phrases first."""
    phrases = table.phrases()
    cells = [quote(phrases)]
    for column in table.columns:
        if column == JSON_EXAMPLES:
            cells.append(table.text(column, phrases).data)
        elif column.is_text:
            text = table.text(column, phrases)
            cells.append(quote(text if as_json else _guarded_inside(text)))
        elif column.is_set:
            cells.append(_bits_as_text(table.rows[column.name], as_json).data)
        else:
            cells.append(as_numbers(table.rows[column.name]))
    return cells


def _bits_as_text(bits: Integers, as_json: bool = False) -> Lines:
    """Sets of numbers, held as bits. Spaces part them, since Excel reads `0,1` as a decimal."""
    brackets, comma = ("[{}]", ",") if as_json else ("{}", " ")
    distinct = np.flatnonzero(np.bincount(bits, minlength=2 << MAX_OFFSET))
    texts = (brackets.format(comma.join(map(str, offsets(int(b))))) for b in distinct)
    return Lines(as_lines(texts)).take(np.searchsorted(distinct, bits))


def in_parts(table: UnitTable, size: int = _FEWEST_ROWS_AT_A_TIME) -> Iterator[UnitTable]:
    return (table.take(slice(first, first + size)) for first in range(0, len(table), size))


def _write_rows(
    table: UnitTable, file: IO[bytes], lines: Callable[[UnitTable], bytes], resources: Resources
) -> None:
    threads = resources.threads
    rows_in_flight = max(resources.store.room // (2 * _BYTES_PER_ROW), _FEWEST_ROWS_AT_A_TIME)
    resources.store.require(min(len(table), _FEWEST_ROWS_AT_A_TIME) * _BYTES_PER_ROW, "Writing")
    parts = in_parts(table, min(_ROWS_AT_A_TIME, rows_in_flight // (threads.workers + 2) + 1))
    file.writelines(run_lazily(threads, lines, parts))
