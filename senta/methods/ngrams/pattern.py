"""Patterns over UPOS tags, such as `ADJ* NOUN+`."""

import re

import numpy as np

from senta._core.arrays import Flags, Mask
from senta.errors import ParameterError
from senta.methods.ngrams.survey import NO_TAG
from senta.tagging.tags import UPOS

_PIECE = re.compile(r"\w+|\S")
_QUANTIFIERS, _OPENING, _CLOSING = ("?", "*", "+"), ("(", "["), (")", "]")
_PARTNER = dict(zip(_OPENING, _CLOSING, strict=True))
_DEEPEST = 3  # Repeats within repeats take time that grows exponentially with their depth.
_MOST_PIECES = 500
_EXAMPLE = "A pattern is UPOS tags with ?, *, +, | and brackets, as in '(ADJ|NOUN)* NOUN'."


def compiled(pattern: object) -> re.Pattern[bytes]:
    """For strings with a byte for each tag: its place in UPOS, from 1."""
    if not isinstance(pattern, str):
        raise ParameterError(f"pattern must be a string, not {pattern!r}. {_EXAMPLE}")
    pieces = _PIECE.findall(pattern)
    if len(pieces) > _MOST_PIECES:
        raise ParameterError(f"pattern is too long: it may have {_MOST_PIECES} tags and signs.")
    if fault := _fault(pieces):
        raise ParameterError(f"pattern {pattern!r} {fault}. {_EXAMPLE}")
    signs = dict.fromkeys(_OPENING, "(?:") | dict.fromkeys(_CLOSING, ")")
    signs |= {tag: f"\\x{code:02x}" for code, tag in enumerate(UPOS, 1)}
    return re.compile("".join(signs.get(piece.upper(), piece) for piece in pieces).encode())


def _fault(pieces: list[str]) -> str | None:
    if not pieces:
        return "is empty"
    brackets: list[str] = []
    for before, piece in zip(["|", *pieces], [*pieces, "|"], strict=True):
        follows_a_tag = before not in ("|", *_OPENING)
        if piece in _OPENING:
            brackets.append(piece)
            if len(brackets) > _DEEPEST:
                return f"has brackets more than {_DEEPEST} deep"
        elif piece in _QUANTIFIERS:
            if not follows_a_tag or before in _QUANTIFIERS:
                return f"has a {piece} that follows no tag or bracket"
        elif piece in ("|", *_CLOSING):
            if not follows_a_tag:
                return "has an empty alternative or bracket"
            if piece in _CLOSING and not (brackets and _PARTNER[brackets.pop()] == piece):
                return f"has a {piece} that closes nothing"
        elif piece.upper() not in UPOS:
            return f"has {piece!r}, which is none of {', '.join(UPOS)}"
    return f"has a {brackets[-1]} that is not closed" if brackets else None


def matching(pattern: str, tags: Flags) -> Mask:
    """`tags` has a row for each unit, and is padded with NO_TAG."""
    rows = np.ascontiguousarray(tags).view((np.void, tags.shape[1])).ravel()
    distinct, which = np.unique(rows, return_inverse=True)
    fits, padding = compiled(pattern).fullmatch, bytes([NO_TAG])
    return np.array([bool(fits(row.rstrip(padding))) for row in distinct.tolist()], bool)[which]


def in_words(tags: Flags) -> str:
    """One unit's tags, by name."""
    return " ".join(UPOS[code - 1] if code else "_" for code in tags.tolist() if code != NO_TAG)
