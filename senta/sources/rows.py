"""A list file as rows of cells, as Notepad, a spreadsheet, pandas, R or senta saves it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee
from pathlib import Path
from typing import Literal, NamedTuple

from senta.corpus.cells import unguarded
from senta.errors import InputError, require
from senta.sources.files import extensions, read_text

# With the words that spreadsheets write in other languages.
YES = {
    "true", "1", "1.0", "yes", "y", "x", "+", "jah", "ja", "oui", "tõene", "tosi", "wahr", "vrai",
    "verdadero", "verdadeiro", "vero", "waar", "sant", "sand", "sann", "prawda", "pravda", "igaz",
    "doğru", "истина",
}  # fmt: skip
NO = {
    "false", "0", "0.0", "no", "n", "-", "ei", "nein", "non", "väär", "epätosi", "falsch", "faux",
    "falso", "onwaar", "falskt", "falsk", "usann", "fałsz", "nepravda", "hamis", "yanliş", "ложь",
}  # fmt: skip
MARKS = ("rejected", "accepted", "known")  # Each may name a column, or fill a cell.
# What the column of entries may be called, best first.
_PHRASE_NAMES = ("phrase", "expression", "mwe", "entry", "term", "headword", "word", "väljend")
_MOST_TITLE_ROWS = 8
_ROWS_THAT_SHOW_NUMBERING = 100
_COMMENT = re.compile(r"^#.* .*|(?:^|\s)(?:#(?:\s.*)?|\|.*)$")  # `|` starts Snowball's.
_JSON = re.compile(r"""\s*[\[{]\s*[{"']""")


class Row(NamedTuple):
    source: str  # For messages, with `line`.
    line: int
    phrase: str
    after: list[str]  # The cells to its right.
    named: dict[str, str]  # Every cell by its column's name. Empty with no header.

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.source}, line {self.line}: {problem}")


class _Record(NamedTuple):
    line: int
    cells: list[str]
    is_quoted: bool  # Its first cell.


def rows_in(path: Path) -> Iterator[Row]:
    suffix = "".join(extensions(path.name)[-1:])
    text = _sheet_as_text(path) if suffix == ".xlsx" else read_text(path)
    if _JSON.match(text):
        raise InputError(f"{path} looks like JSON. A list is text with an entry on each line.")
    if text.startswith("<?xml"):
        raise InputError(f"{path} looks like XML. A list is text with an entry on each line.")
    header, records = _split_off_header(_records(path, text, _delimiter(text, suffix)))
    column = header.index("phrase") if header else 0
    for record in records:
        cells = record.cells if header else _without_comment(record)
        if any(cells[column : column + 1]):
            named = dict(zip(header, cells, strict=False))
            yield Row(str(path), record.line, unguarded(cells[column]), cells[column + 1 :], named)


def _sheet_as_text(path: Path) -> str:
    openpyxl = require("openpyxl", "xlsx", "Reading xlsx")
    try:
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs state too few rows.
        sheets = [rows for sheet in book.worksheets if any(map(any, rows := [*sheet.values]))]
    except Exception as error:  # It passes on whatever its zip and XML parsers raise.
        raise InputError(f"{path} is no readable xlsx file ({error}). Save it again.") from None
    if len(sheets) > 1:
        raise InputError(f"{path} has {len(sheets)} filled sheets. Save the list's sheet alone.")
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(chain.from_iterable(sheets))
    return text.getvalue()


def _delimiter(text: str, suffix: str) -> str:
    """A file of one column has none, and its entries may hold commas."""
    sample = re.sub('"([^"]*)"', lambda cell: re.sub(r"\W", "", cell[1]), text[: 1 << 16])
    names = "|".join([*_PHRASE_NAMES, *MARKS])
    if beside_name := re.search(rf"(?im)^(?:{names}) *([\t;,])|([\t;,]) *(?:{names}) *$", sample):
        return "\t" if "\t" in sample else beside_name[1] or beside_name[2]
    lines = [line for line in sample.split("\n") if line.strip()]
    marks = "\t;," if suffix == ".csv" else ""
    return next((m for m in marks if 2 * sum(m in line for line in lines) >= len(lines)), "\t")


def _records(path: Path, text: str, delimiter: str) -> Iterator[_Record]:
    """Those that hold something. With no delimiter anywhere, a stray quote is only a sign."""
    is_plain = delimiter not in text
    lines, first_lines = tee(io.StringIO(text))
    quoting: Literal[0, 3] = csv.QUOTE_NONE if is_plain else csv.QUOTE_MINIMAL
    reader = csv.reader(
        lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            first_line, *_ = islice(first_lines, reader.line_num - line + 1)
            if is_plain and (whole := re.fullmatch(r'"((?:[^"]|"")*)"\s*', first_line)):
                cells = [whole[1].replace('""', '"')]
            if any(cells := [cell.strip() for cell in cells]):
                yield _Record(line, cells, first_line.startswith('"'))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f'{path}, line {line}: {error}. A cell that starts with " must end with one, and '
            "each entry needs a line of its own."
        ) from None


def _split_off_header(records: Iterator[_Record]) -> tuple[list[str], Iterator[_Record]]:
    """Only the first row below any title can be a header. It names one column `phrase`."""
    top = [*islice(records, _MOST_TITLE_ROWS + 1)]
    widths = [sum(map(bool, record.cells)) for record in top]
    for at, record in enumerate(top):
        if at and widths[at] <= max(widths[:at]):
            continue  # A title has fewer cells than its table.
        records, ahead = tee(records)
        below = (later.cells for later in chain(top[at + 1 :], ahead))
        if header := _as_header([cell.lower() for cell in record.cells], below):
            body = chain(top[at + 1 :], records)
            return header, (later for later in body if later.cells != record.cells)
    if len(top) > 1 and all(_is_numbered(record.cells) for record in top):
        return ["", "phrase"], chain(top, records)
    return [], chain(top, records)


def _as_header(names: list[str], below: Iterator[list[str]]) -> list[str]:
    """Empty if the row is an entry, like `by and large ⇥ phrase` or `give in ⇥ rejected`."""
    if any(map(str.isdecimal, names)):
        return []
    first_rows = [*islice(below, _ROWS_THAT_SHOW_NUMBERING)]
    is_numbered = bool(first_rows) and all(map(_is_numbered, first_rows))
    if is_numbered and len(names) < min(map(len, first_rows)):
        names = ["", *names]  # R gives its row numbers no name.
    column = next((names.index(name) for name in _PHRASE_NAMES if name in names), None)
    has_name = names == ["phrase"] or (column is not None and names[1:] and " " not in names[0])
    if not (has_name or is_numbered or _heads_truth_values(names, chain(first_rows, below))):
        return []
    column = int(is_numbered) if column is None else column
    return ["phrase" if i == column else name for i, name in enumerate(names)]


def _heads_truth_values(names: list[str], below: Iterable[list[str]]) -> bool:
    columns = [i for i, name in enumerate(names) if name in MARKS]
    cells = (cell.lower() for row in below for i in columns for cell in row[i : i + 1])
    return bool(columns) and any(cell in YES or cell in NO for cell in cells)


def _is_numbered(cells: list[str]) -> bool:
    return len(cells) > 1 and cells[0].isdecimal() and not cells[1].isdecimal()


def _without_comment(record: _Record) -> list[str]:
    """A mark counts also after a comment."""
    cells = record.cells
    for i in range(record.is_quoted, len(cells)):
        if comment := _COMMENT.search(cells[i]):
            marks = [cell for cell in cells[i + 1 :] if cell.lower() in MARKS]
            return [*cells[:i], cells[i][: comment.start()].strip(), *marks]
    return cells
