"""What the rows of a stop list, a lexicon or a gold list mean."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from pathlib import Path
from typing import NamedTuple

from senta.corpus.cells import unguarded
from senta.corpus.corpus import ReadSettings
from senta.errors import InputError, ParameterError
from senta.sources.rows import MARKS, NO, YES, Row, rows_in

ListItem = str | os.PathLike[str]
ListSource = ListItem | Iterable[ListItem]
BYTES_PER_BYTE = 30  # The memory that a list takes while it is read, for each byte of its file.
_OWN_COLUMNS = {"count", "ne", "me", "score"}  # By which senta's own table is known.
_EXPORT_COLUMNS = ["phrase", "status", "headword"]  # An export of the review page starts so.
_STATUSES = {"known": True, "accepted": True, "rejected": False, "undecided": None}
_BREAK = re.compile(r"[\t\r\n]+")
_SEPARATOR = re.compile(r";|,(?!\d)")
_QUOTED = re.compile(r"""(?<!\S)(["'])(\S+)\1(?=\s*(?:,|$))""")
_WORD = re.compile(r"(?<![\d.])[^\W\d]")  # Not the exponent of a number.


class Review(NamedTuple):
    """What the review page exported about a phrase. `accepted` is the status of a new entry."""

    status: str
    headword: str
    note: str
    example: str
    source: str  # Of the example.


class Entry(NamedTuple):
    phrase: str
    accepted: bool | None  # None if it is undecided.
    review: Review | None = None


def items_of(source: ListSource, name: str) -> list[ListItem]:
    """Entries as strings, and files as paths. A lone string is a path."""
    items = [Path(source)] if isinstance(source, str | os.PathLike) else source
    if not isinstance(items, Iterable):
        raise ParameterError(f"{name} must be a file or a list of strings, not {source!r}")
    for item in (items := list(items)):
        if isinstance(item, os.PathLike):
            if not os.path.exists(item) or os.path.isdir(item):
                raise InputError(
                    f"{item}: no such file. {name} takes a file, or a list of strings."
                )
        elif not isinstance(item, str):
            raise ParameterError(f"{name} must hold strings or paths, not {item!r}")
        elif os.path.splitext(item)[1] and os.path.isfile(item):
            raise ParameterError(f"{name} takes strings in a list as entries. Pass Path({item!r}).")
    return items


def read_rows(source: ListSource, name: str) -> Iterator[Row]:
    for number, item in enumerate(items_of(source, name), 1):
        if isinstance(item, str):
            phrase, *after = item.split("\t")
            yield Row(name, number, phrase, after, {})
        else:
            yield from rows_in(Path(item))


def words_of(phrase: str, reading: ReadSettings) -> list[str]:
    return reading.normalise(phrase.replace("\ufeff", " ").replace("\u200b", "")).split()


def read_stopwords(source: ListSource) -> str:
    """With spaces between them. Words may also share a cell, or fill a single row."""
    rows = read_rows(source, "stopwords")
    first = [*islice(rows, 2)]
    if len(first) == 1 and not first[0].named:
        cells: Iterable[str] = [first[0].phrase, *first[0].after]
    else:
        cells = map(_stop_word, chain(first, rows))
    return _SEPARATOR.sub(" ", " ".join(_QUOTED.sub(r"\2", cell) for cell in cells))


def _stop_word(row: Row) -> str:
    if not row.named and (word := next(filter(_WORD.search, row.after), None)):
        raise row.error(
            f"{word[:40]!r} could be a stop word or a note. Put one word on each line, or head "
            "the column of stop words with the name phrase."
        )
    return row.phrase


def read_entries(source: ListSource) -> list[Entry]:
    """The lines of lexicons."""
    entries = []
    for file, rows in groupby(read_rows(source, "lexicon"), lambda row: row.source):
        marked = [e for e in map(_entry, rows) if e.review or e.accepted is not None]
        if not marked:
            raise InputError(
                f"{file} is a list of candidates, and none is marked. Add a column named accepted "
                "or rejected, with true or x in the rows that you have decided. If all its rows "
                "are entries, keep the column phrase alone."
            )
        entries += marked
    return entries


def verdicts(entries: list[Entry]) -> list[tuple[str, bool]]:
    """Each decided entry, and whether it is accepted. A later export may withdraw a decision."""
    latest = {entry.phrase: entry for entry in entries if entry.review}
    standing = (entry for entry in entries if not entry.review or latest[entry.phrase] is entry)
    return [(entry.phrase, entry.accepted) for entry in standing if entry.accepted is not None]


def _entry(row: Row) -> Entry:
    if [*row.named][: len(_EXPORT_COLUMNS)] != _EXPORT_COLUMNS:
        return Entry(row.phrase, _verdict(row))
    cells = (unguarded(_BREAK.sub(" ", row.named.get(name, ""))) for name in Review._fields)
    review = Review(*cells)
    status = review.status.lower() or "undecided"
    if status not in _STATUSES:
        raise row.error(f"status must be one of {', '.join(_STATUSES)}, not {status[:40]!r}.")
    return Entry(row.phrase, _STATUSES[status], review._replace(status=status))


def _verdict(row: Row) -> bool | None:
    """None for a candidate that nobody has decided."""
    cells = {cell.lower() for cell in (*row.after, *row.named.values())}
    marks = {mark for mark in MARKS if mark in cells or _is_true(row, mark)}
    if marks:
        return "rejected" not in marks
    lists_candidates = row.named.keys() >= _OWN_COLUMNS or row.named.keys() & {"known", "accepted"}
    return None if lists_candidates else True


def _is_true(row: Row, column: str) -> bool:
    value = row.named.get(column, "").lower()
    if value and value not in YES and value not in NO and value not in MARKS:
        raise row.error(f"{column} must be true or false, not {value[:40]!r}.")
    return value in YES


def read_gold(source: ListSource, default: int) -> dict[str, int]:
    """Each phrase's uses: the number after it, or `default`."""
    rows = read_rows(source, "gold")
    return {row.phrase: int(next(filter(str.isdecimal, row.after[:1]), default)) for row in rows}
