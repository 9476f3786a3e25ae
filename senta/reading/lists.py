"""Stop lists and lexicons: an entry a line, as Notepad, Excel, pandas or senta saves them."""

import csv
import io
import logging
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from senta.corpus.cells import unguarded
from senta.corpus.strings import normalise
from senta.errors import InputError, ParameterError
from senta.reading.files import check_encoding, extensions, read_text

ListSource = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
_COMMENT = re.compile(r"^#(?: |.* ).*|(?:^|\s)\|.*")  # The second kind is Snowball's.
_JSON = re.compile(r"""\s*[\[{]\s*[{"']""")
# With the words that Excel writes in Estonian, Finnish and German.
_YES = ("rejected", "true", "1", "1.0", "yes", "x", "jah", "tõene", "tosi", "wahr")
_NO = ("", "false", "0", "0.0", "no", "ei", "väär", "epätosi", "falsch")
_SEPARATOR = re.compile(r";|,(?!\d)")
_QUOTED = re.compile(r"""(?<!\S)(["'])(\S+)\1(?=\s*(?:,|$))""")
_WORD = re.compile(r"(?<![\d.])[^\W\d]")  # Not the exponent of a number.


class Row(NamedTuple):
    where: str  # For messages.
    phrase: str
    after: list[str]  # The cells to its right.
    named: dict[str, str]  # Every cell by its column's name. Empty with no header.


def read_rows(source: ListSource, name: str, encoding: str | None) -> list[Row]:
    """A lone string is a path. In a list, a string is an entry."""
    if isinstance(source, str | os.PathLike):
        source = [Path(source)]
    if not isinstance(source, Iterable):
        raise ParameterError(f"{name} must be a file or a list of strings, not {source!r}")
    rows: list[Row] = []
    for item in source:
        if isinstance(item, os.PathLike):
            rows += _file_rows(Path(item), name, encoding)
        elif not isinstance(item, str):
            raise ParameterError(f"{name} must hold strings or paths, not {item!r}")
        elif os.path.splitext(item)[1] and os.path.isfile(item):
            raise ParameterError(f"{name} takes strings in a list as entries. Pass Path({item!r}).")
        else:
            phrase, *after = item.split("\t")
            rows.append(Row(name, phrase, after, {}))
    return rows


def words_of(phrase: str, lowercase: bool) -> list[str]:
    return normalise(phrase.replace("\ufeff", " ").replace("\u200b", ""), lowercase).split()


def read_stopwords(source: ListSource, encoding: str | None) -> str:
    """With spaces between them. Words may also share a cell, or fill a single row."""
    rows = read_rows(source, "stopwords", encoding)
    cells = [row.phrase for row in rows]
    for row in (row for row in rows if not row.named):
        if len(rows) == 1:
            cells += row.after
        elif word := next(filter(_WORD.search, row.after), None):
            raise InputError(
                f"{row.where}: {word[:40]!r} could be a stop word or a note. Put one word on each "
                "line, or head the column of stop words with the name phrase."
            )
    return _SEPARATOR.sub(" ", " ".join(_QUOTED.sub(r"\2", cell) for cell in cells))


def read_lexicon(source: ListSource, encoding: str | None) -> list[tuple[str, bool]]:
    """Each entry, and whether it is accepted."""
    entries, rows = [], read_rows(source, "lexicon", encoding)
    if {"true", "false"} <= {row.named.get("known", "").lower() for row in rows}:
        logging.getLogger("senta").warning(
            "Every row of a lexicon is an entry, also where its column known says false. Delete "
            "the rows that you have not accepted, or mark them rejected."
        )
    for row in rows:
        if (value := row.named.get("rejected", "").lower()) not in _YES + _NO:
            raise InputError(f"{row.where}: rejected must be true or false, not {value[:40]!r}.")
        cells = map(str.lower, [*row.after, *row.named.values()])
        entries.append((row.phrase, value in _NO and "rejected" not in cells))
    return entries


def read_gold(source: ListSource, default: int) -> dict[str, int]:
    """Each phrase's uses: the number after it, or `default`."""
    rows = read_rows(source, "gold", None)
    return {row.phrase: int(next(filter(str.isdecimal, row.after[:1]), default)) for row in rows}


def _file_rows(path: Path, name: str, encoding: str | None) -> Iterator[Row]:
    if not os.path.exists(path) or path.is_dir():
        raise InputError(f"{path}: no such file. {name} takes a file, or a list of strings.")
    check_encoding(encoding)
    try:
        text = read_text(path, None)
    except InputError:  # `encoding` is the corpus's, and a list in UTF-8 must still be read right.
        text = read_text(path, encoding)
    if _JSON.match(text):
        raise InputError(f"{path} looks like JSON. {name} takes text with an entry on each line.")
    lines = list(_lines(path, text))
    header: list[str] = []
    # pandas, R and databases put a row number before each entry, and a header above.
    if len(lines) > 1 and all(_is_numbered(cells) for _, cells in lines[1:]):
        names = [] if _is_numbered(lines[0][1]) else [name.lower() for name in lines.pop(0)[1]]
        if len(names) < len(lines[0][1]):  # R gives the numbers no name.
            names.insert(0, "")
        header = names if "phrase" in names else ["", "phrase", *names[2:]]
    for where, cells in lines:
        column = header.index("phrase") if header else 0
        if _is_header(cells):
            header = [cell.lower() for cell in cells]
        elif any(cells[column : column + 1]):
            named = dict(zip(header, cells, strict=False))
            yield Row(where, unguarded(cells[column]), cells[column + 1 :], named)


def _lines(path: Path, text: str) -> Iterator[tuple[str, list[str]]]:
    """Where each line that holds something is, and its cells."""
    delimiter = _csv_delimiter(text) if extensions(path.name)[-1:] == [".csv"] else "\t"
    has_header = False
    for number, line in enumerate(io.StringIO(text), 1):  # A stray quote spoils one line at most.
        where = f"{path}, line {number}"
        try:
            row = csv.reader([line if has_header else _COMMENT.sub("", line)], delimiter=delimiter)
            cells = [cell.strip() for cell in next(row, [])]
        except csv.Error as error:
            raise InputError(f"{where}: {error}. Put one entry on each line.") from None
        has_header |= _is_header(cells)
        if any(cells):
            yield where, cells


def _is_header(cells: list[str]) -> bool:
    return "phrase" in map(str.lower, cells) and any(cells[1:])


def _is_numbered(cells: list[str]) -> bool:
    return len(cells) > 1 and cells[0].isdecimal() and not cells[1].isdecimal()


def _csv_delimiter(text: str) -> str:
    """The mark on most lines. Excel writes none for one column, whose entries may hold commas."""
    lines = [line for line in re.sub('"[^"\n]*"', "x", text).split("\n") if line.strip()]
    on_most = (mark for mark in "\t;," if 2 * sum(mark in line for line in lines) >= len(lines))
    return next(on_most, "\t")
