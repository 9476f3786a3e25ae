"""JSON Lines: an object on each line. A nested value's column is named `outer.inner`."""

import json
import math
from collections.abc import Iterable, Iterator
from itertools import chain

import orjson

from senta.errors import InputError
from senta.sources.files import File
from senta.sources.formats.table_columns import Column, chosen, first_lines, in_blocks, lines_in

MAX_COLUMN_DEPTH = 8
_TOO_DEEP = "it is nested too deeply"
_Path = tuple[str, ...]


def text_column(file: File, option: str | None) -> Column:
    lines = lines_in(file.blocks(whole_lines=True))
    top = first_lines(lines)
    samples: dict[_Path, list[str]] = {}
    for _, record in _records(top, file.source):
        for path, value in _leaves(record, ()):
            samples.setdefault(path, []).append(value if isinstance(value, str) else "")
    names = [".".join(path) for path in samples]
    place, guess = chosen(file.source, names, [*samples.values()], option)
    return Column(in_blocks(_texts(chain(top, lines), [*samples][place], file.source)), guess)


def _records(lines: Iterable[str], source: str) -> Iterator[tuple[int, dict[str, object]]]:
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            record = _parsed(line)
        except (ValueError, RecursionError) as error:
            cause = _TOO_DEEP if isinstance(error, RecursionError) else getattr(error, "msg", error)
            raise _not_an_object(source, number, cause) from None
        if not isinstance(record, dict):
            raise _not_an_object(source, number, "it is another kind of value")
        yield number, record


def _parsed(line: str) -> object:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        # Python writes NaN and halves of surrogate pairs, which strict JSON forbids.
        return json.loads(line.removeprefix("\ufeff"))


def _not_an_object(source: str, line: int, cause: object) -> InputError:
    return InputError(
        f"{source}, line {line}: this is no JSON object ({cause}). senta reads JSON Lines, with "
        "one whole object on each line; jq -c '.[]' makes that of an array."
    )


def _leaves(record: dict[str, object], above: _Path) -> Iterator[tuple[_Path, object]]:
    for name, value in record.items():
        path = (*above, name)
        if isinstance(value, dict) and len(path) < MAX_COLUMN_DEPTH:
            yield from _leaves(value, path)
        else:
            yield path, value


def _texts(lines: Iterable[str], path: _Path, source: str) -> Iterator[str]:
    for number, record in _records(lines, source):
        value: object = record
        for name in path:
            value = value.get(name) if isinstance(value, dict) else None
        if isinstance(value, str):
            yield value
        elif value is None or (isinstance(value, float) and math.isnan(value)):
            yield ""
        elif isinstance(value, int | float):  # A text such as 42, which its writer took for one.
            yield json.dumps(value)
        else:
            kind = "a list" if isinstance(value, list) else "an object"
            raise InputError(
                f"{source}, line {number}: {'.'.join(path)!r} holds {kind}, not text. Make it one "
                "string, or pass another --text-column."
            )
