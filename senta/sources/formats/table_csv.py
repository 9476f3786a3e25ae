"""CSV and TSV as spreadsheets, pandas, R and scripts save them. The first lines give the layout."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec, module_from_spec
from itertools import chain, islice, tee
from types import ModuleType
from typing import NamedTuple

from senta.errors import InputError
from senta.sources.files import Block, File, extensions
from senta.sources.formats.table_arrow import RegularRows
from senta.sources.formats.table_columns import (
    MAX_CELL,
    TEXT_NAMES,
    Column,
    chosen,
    first_lines,
    in_blocks,
    key,
    lines_in,
    words_in_a_cell,
)

_DELIMITERS = "\t;,|"  # Of two that fit as well, the earlier is the less likely to be punctuation.
_MISSING = {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "\\N"}
_UNNAMED_SERIES = ["", "0"]  # The header that pandas gives one.
_BLOCKS_WORTH_PYARROW = 2  # Less is read before it would have loaded.
_MOST_TITLE_ROWS = 20
_MOST_WORDS_IN_A_NAME = 3
_EVEN_SHARE = 0.75  # A delimiter gives this share of the rows the same number of cells.
_NUMBER = re.compile(r"\s*[-+]?\d[\d\s.,:/-]*")  # Or a date.
_Row = list[str]
_Numbered = Iterator[tuple[int, _Row]]  # Each row with the line on which it starts.


class _Layout(NamedTuple):
    delimiter: str
    width: int
    header: _Row  # Empty if there is none.
    first_line: int  # Below the header.
    body: list[_Row]  # The sample's rows from there on.

    def names(self) -> list[str]:
        """A column with no name goes by its number."""
        return [*map(str, range(1, self.width - len(self.header) + 1)), *self.header]


def text_column(file: File, option: str | None) -> Column:
    top, blocks = _with_first_lines(file.blocks(whole_lines=True))
    is_tsv = ".tsv" in extensions(file.source) and any("\t" in line for line in top)
    samples = {mark: _sample(top, mark) for mark in ("\t" if is_tsv else _DELIMITERS)}
    wanted = TEXT_NAMES if option is None or option.isdecimal() else {key(option)}
    layout = _by_name(samples, wanted) or _by_shape(samples, top)
    columns = [_cells(layout.body, i) for i in range(layout.width)]
    place, guess = chosen(file.source, layout.names(), columns, option)
    return Column(_rows(_from_line(blocks, layout.first_line), layout, place), guess)


def _with_first_lines(blocks: Iterator[Block]) -> tuple[list[str], Iterator[Block]]:
    """The sample, and all of the blocks still. `tee` would hold dozens of them at a time."""
    taken: list[Block] = []

    def noted() -> Iterator[Block]:
        for block in blocks:
            taken.append(block)
            yield block

    return first_lines(lines_in(noted())), chain(taken, blocks)


def _from_line(blocks: Iterator[Block], line: int) -> Iterator[Block]:
    for block in blocks:
        if (above := line - block.first_line) <= 0:
            yield block
        elif below := block.data.split(b"\n", above)[above:]:
            yield Block(below[0], block.source, line)


def _rows(blocks: Iterator[Block], layout: _Layout, place: int) -> Iterator[bytes]:
    first = [*islice(blocks, _BLOCKS_WORTH_PYARROW)]
    blocks = chain(first, blocks)
    if len(first) == _BLOCKS_WORTH_PYARROW and layout.width > 1 and find_spec("pyarrow"):
        name = layout.names()[place].strip() if layout.header else None
        spaced = [f" {value}" for value in _MISSING if layout.delimiter != "\t"]
        regular = RegularRows(layout.delimiter, layout.width, place, name, [*_MISSING, *spaced])
        blocks = yield from regular.read(blocks)
    if block := next(blocks, None):
        lines = lines_in(chain([block], blocks))
        if layout.delimiter == "\t":
            rows = _tab_rows(lines, layout.width, block.first_line)
        else:
            rows = _strict_rows(lines, layout.delimiter, block.source, block.first_line)
        yield from in_blocks(_texts(rows, layout, place, block.source))


@cache
def _parser() -> ModuleType:
    """A copy of the csv module's parser, since its limit on cells is the whole program's."""
    spec = find_spec("_csv")
    assert spec is not None
    assert spec.loader is not None
    parser = module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(MAX_CELL)
    return parser


def _strict_rows(lines: Iterable[str], delimiter: str, source: str, first: int) -> _Numbered:
    reader = _parser().reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = first
    try:
        for row in reader:
            yield line, row
            line = first + reader.line_num
    except _parser().Error as error:
        raise InputError(
            f'{source}, line {line}: {error}. A cell that starts with " must end with one, have '
            f'each " inside it doubled, and hold at most {MAX_CELL:,} characters.'
        ) from None


def _tab_rows(lines: Iterable[str], width: int, first: int) -> _Numbered:
    """Some programs quote cells and some never do, so a quote counts only if it makes sense."""
    numbered, *_ = tee(enumerate(lines, first), 1)  # Further tees of a tee share its buffer.
    for number, line in numbered:
        row = line.removesuffix("\n").split("\t")
        if line.startswith('"') or '\t"' in line:
            later = (text for _, text in tee(numbered)[1])
            if quoted := _quoted_row(line, later, width):
                row, further_lines = quoted
                for _ in range(further_lines):
                    next(numbered)
            del later  # It would hold every line from here on.
        yield number, row


def _quoted_row(line: str, later: Iterator[str], width: int) -> tuple[_Row, int] | None:
    """With the number of further lines that it takes. None if its quotes are part of the text."""
    reader = _parser().reader(chain([line], later), delimiter="\t", strict=True)
    try:
        row = next(reader)
    except _parser().Error:
        return None
    tabs = len(row) - 1 + sum(cell.count("\t") for cell in row)
    joins_whole_rows = reader.line_num > 1 and 0 < tabs == reader.line_num * (width - 1)
    return None if joins_whole_rows else (row, reader.line_num - 1)


def _texts(rows: _Numbered, layout: _Layout, place: int, source: str) -> Iterator[str]:
    width, header = layout.width, layout.header
    for line, row in rows:
        if len(row) != width:
            if not any(map(str.strip, row)):
                continue
            # Words that belong in no column, or too early a one, would be lost without a sign.
            if any(map(str.strip, row[width:])) or (len(row) <= place and words_in_a_cell(row)):
                raise InputError(
                    f"{source}, line {line}: this row has {len(row)} of {width} cells. Put a cell "
                    f"in quotes if it holds {layout.delimiter!r} or a line break."
                )
            row = row + [""] * width
        if row != header:  # Files that were joined repeat it.
            yield "" if row[place] in _MISSING else row[place]


def _sample(top: list[str], delimiter: str) -> list[_Row]:
    """The rows above the first fault, which may only be that the sample ends."""
    rows: list[_Row] = []
    if delimiter == "\t":
        width = 1 + Counter(line.count("\t") for line in top).most_common(1)[0][0]
        return [row for _, row in _tab_rows(top, width, 1)]
    with suppress(InputError):
        for _, row in _strict_rows(top, delimiter, "", 1):
            rows.append(row)
    return rows


def _by_name(samples: dict[str, list[_Row]], wanted: set[str]) -> _Layout | None:
    """The widest header that has one of the names."""
    layouts = []
    for delimiter, rows in samples.items():
        for at, row in enumerate(rows[: _MOST_TITLE_ROWS + 1]):
            named = [i for i, cell in enumerate(row) if key(cell) in wanted]
            if not named or (len(row) == 1 and _even_width(rows[at + 1 :]) > 1):
                continue
            below = _cells(rows[at + 1 :], named[0])
            is_label = sum(cell == row[named[0]] for cell in below) > 1  # As in a column of kinds.
            has_prose = words_in_a_cell(below) > 1
            if has_prose or (not is_label and _is_header(rows, at)):
                layouts.append(_with_header(delimiter, rows, at))
                break
    return max(layouts, key=lambda layout: layout.width, default=None)


def _by_shape(samples: dict[str, list[_Row]], top: list[str]) -> _Layout:
    """By the first delimiter that gives even rows. A file of one column is read as if by tabs."""
    for delimiter, rows in samples.items():
        if (width := _even_width(rows)) == 1:
            continue
        for at, row in enumerate(rows[: _MOST_TITLE_ROWS + 1]):
            if len(row) in (width, width - 1) and _filled(row) >= width - 1 and len(row) > 1:
                is_title = row[-1] == "" and _filled(row) == 1
                if not is_title and _is_header(rows, at):
                    return _with_header(delimiter, rows, at)
        text = "".join(top)
        is_punctuation = delimiter != "\t" and text.count(delimiter) == text.count(delimiter + " ")
        if not is_punctuation:
            return _Layout(delimiter, width, [], 1, rows)
    rows = samples["\t"]
    if len(rows) > 1 and len(rows[0]) == 1 and len(rows[0][0].split()) == 1 and _is_header(rows, 0):
        return _with_header("\t", rows, 0)
    return _Layout("\t", 1, [], 1, rows)


def _with_header(delimiter: str, rows: list[_Row], at: int) -> _Layout:
    header, body = rows[at], rows[at + 1 :]
    filled = [row for row in body if _filled(row)]
    # R's write.table gives its row numbers no name. Surplus commas are more likely punctuation.
    has_row_numbers = (delimiter == "\t" and bool(filled)) and all(
        len(row) == len(header) + 1 and row[0].isdecimal() and row[-1] for row in filled
    )
    lines_above = sum(1 + "".join(row).count("\n") for row in rows[: at + 1])
    return _Layout(delimiter, len(header) + has_row_numbers, header, lines_above + 1, body)


def _is_header(rows: list[_Row], at: int) -> bool:
    """It has only titles above it, and looks like names or stands over a column of numbers."""
    row, below = rows[at], rows[at + 1 :]
    if row == _UNNAMED_SERIES:
        return at == 0
    titles = [title for title in rows[:at] if title and not title[0].startswith("#")]
    if any(_filled(title) >= max(_filled(row), 2) for title in titles):
        return False
    if any(_NUMBER.fullmatch(title[0]) for title in titles) or any(map(_NUMBER.fullmatch, row)):
        return False
    columns = [_cells(below, i) for i, name in enumerate(row) if name]
    heads_numbers = any(cells and all(map(_NUMBER.fullmatch, cells)) for cells in columns)
    return heads_numbers or all(map(_is_name, row))


def _is_name(cell: str) -> bool:
    is_sentence = cell.rstrip().endswith((".", "!", "?", "。"))
    return not is_sentence and words_in_a_cell([cell]) <= _MOST_WORDS_IN_A_NAME


def _even_width(rows: list[_Row]) -> int:
    """The number of cells that most rows below any titles have, or else 1."""
    widths = [len(row) for row in rows if _filled(row)]
    titles = next((i for i, width in enumerate(widths[:_MOST_TITLE_ROWS]) if width > 1), 0)
    if not widths or titles > len(widths) - 2 > -1:
        return 1
    width, count = Counter(widths[titles:]).most_common(1)[0]
    return width if count >= _EVEN_SHARE * (len(widths) - titles - 1) else 1


def _cells(rows: list[_Row], place: int) -> list[str]:
    """Those of a column that hold something."""
    cells = (row[place] for row in rows if place < len(row))
    return [cell for cell in cells if cell and cell not in _MISSING]


def _filled(row: _Row) -> int:
    return sum(bool(cell.strip()) for cell in row)
