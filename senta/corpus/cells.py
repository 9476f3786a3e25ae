"""Corpus text in a spreadsheet stays text.

A cell that could run as a formula gets an apostrophe in front. So does one that already has
apostrophes before such a start, which makes the guard reversible.
"""

import re

_RISKY = r"(?='*[ \t]*[=+\-@])"
_LINE = re.compile(b"\n" + _RISKY.encode())
_GUARD = re.compile("^'" + _RISKY)


def guarded(lines: bytes) -> bytes:
    return _LINE.sub(b"\n'", b"\n" + lines)[1:]


def unguarded(cell: str) -> str:
    return _GUARD.sub("", cell)
