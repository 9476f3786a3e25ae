"""Stop lists and lexicons: an entry a line, as Notepad, Excel or senta itself saves them."""

import csv
import io
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from senta.corpus.cells import unguarded
from senta.corpus.strings import normalise
from senta.errors import InputError, ParameterError
from senta.reading.files import check_encoding, extensions, read_text

ListSource = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
_COMMENT = re.compile(r"^#(?: |.* ).*|(?:^|\s)\|.*")  # The second kind is Snowball's.
_JSON = re.compile(r'\s*[\[{]\s*[{"]')
_NO = ("", "false", "0", "no", "väär")  # Estonian Excel writes the last.
_SEPARATOR = re.compile(r";|,(?!\d)")


def read_rows(source: ListSource, name: str, encoding: str | None) -> list[list[str]]:
    """The cells of each entry, the phrase first. A lone string is a path; in a list, an entry."""
    if isinstance(source, str | os.PathLike):
        source = [Path(source)]
    if not isinstance(source, Iterable):
        raise ParameterError(f"{name} must be a file or a list of strings, not {source!r}")
    rows: list[list[str]] = []
    for item in source:
        if isinstance(item, os.PathLike):
            rows += _file_rows(Path(item), name, encoding)
        elif isinstance(item, str):
            rows.append(item.split("\t"))
        else:
            raise ParameterError(f"{name} must hold strings or paths, not {item!r}")
    return rows


def words_of(phrase: str, lowercase: bool) -> list[str]:
    return normalise(phrase.replace("\ufeff", " ").replace("\u200b", ""), lowercase).split()


def stopwords_in(rows: list[list[str]], lowercase: bool) -> tuple[str, ...]:
    """Words may also share a cell, with spaces or commas between them, or fill a single row."""
    cells = rows[0] if len(rows) == 1 else [row[0] for row in rows]
    text = _SEPARATOR.sub(" ", " ".join(cells))
    return tuple(sorted(set(words_of(text, lowercase))))


def _file_rows(path: Path, name: str, encoding: str | None) -> Iterator[list[str]]:
    if not os.path.exists(path) or path.is_dir():
        raise InputError(f"{path}: no such file. {name} takes a file, or a list of strings.")
    check_encoding(encoding)
    try:
        text = read_text(path, None)
    except InputError:  # `encoding` is the corpus's, and a list in UTF-8 must still be read right.
        text = read_text(path, encoding)
    delimiter = _csv_delimiter(text) if extensions(path.name)[-1:] == [".csv"] else "\t"
    if _JSON.match(text):
        raise InputError(f"{path} looks like JSON. {name} takes text with an entry on each line.")
    header: list[str] = []
    for number, line in enumerate(io.StringIO(text), 1):  # A stray quote spoils one line at most.
        try:
            row = csv.reader([line if header else _COMMENT.sub("", line)], delimiter=delimiter)
            cells = [cell.strip() for cell in next(row, [])]
        except csv.Error as error:
            raise InputError(
                f"{path}, line {number}: {error}. Put one entry on each line."
            ) from None
        names = [cell.lower() for cell in cells]
        column = header.index("phrase") if header else 0
        if "phrase" in names and any(cells[1:]):
            header = names
        elif any(cells[column : column + 1]):
            rejected = dict(zip(header, names, strict=False)).get("rejected", "") not in _NO
            others = [*cells[:column], *cells[column + 1 :], *["rejected"] * rejected]
            yield [unguarded(cells[column]), *others]


def _csv_delimiter(text: str) -> str:
    """The mark on most lines. Excel writes none for one column, whose entries may hold commas."""
    lines = [line for line in re.sub('"[^"\n]*"', "x", text).split("\n") if line.strip()]
    on_most = (mark for mark in "\t;," if 2 * sum(mark in line for line in lines) >= len(lines))
    return next(on_most, "\t")
