"""Patterns over UPOS tags, such as `ADJ* NOUN+`.

A match follows every way through the pattern at once, as a bit for each place in a unit that it
has reached. `re` tries them one by one, and can take minutes on repeats within repeats.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from senta._core.arrays import Flags, Indices, Mask, distinct_rows
from senta.errors import ParameterError
from senta.methods.ngrams.survey import NO_TAG
from senta.tagging.tags import UPOS

_PIECE = re.compile(r"\w+|\S")
_QUANTIFIERS, _OPENING, _CLOSING = ("?", "*", "+"), ("(", "["), (")", "]")
_PARTNER = dict(zip(_OPENING, _CLOSING, strict=True))
_DEEPEST = 3  # Repeats within repeats take time that grows exponentially with their depth.
_MOST_PIECES = 500
_EXAMPLE = "A pattern is UPOS tags with ?, *, +, | and brackets, as in '(ADJ|NOUN)* NOUN'."


@dataclass
class _Part:
    content: "int | Alternatives"  # A tag's place in UPOS from 1, or what brackets hold.
    quantifier: str = ""


Alternatives = list[list[_Part]]


def parsed(pattern: object) -> Alternatives:
    if not isinstance(pattern, str):
        raise ParameterError(f"pattern must be a string, not {pattern!r}. {_EXAMPLE}")
    pieces = _PIECE.findall(pattern)
    if len(pieces) > _MOST_PIECES:
        raise ParameterError(f"pattern is too long: it may have {_MOST_PIECES} tags and signs.")
    if fault := _fault(pieces):
        raise ParameterError(f"pattern {pattern!r} {fault}. {_EXAMPLE}")
    return _alternatives(iter(pieces))


def _alternatives(pieces: Iterator[str]) -> Alternatives:
    """Up to the end, or the bracket that closes them. The pieces have no fault."""
    alternatives: Alternatives = [[]]
    for piece in pieces:
        if piece in _CLOSING:
            break
        if piece == "|":
            alternatives.append([])
        elif piece in _QUANTIFIERS:
            alternatives[-1][-1].quantifier = piece
        elif piece in _OPENING:
            alternatives[-1].append(_Part(_alternatives(pieces)))
        else:
            alternatives[-1].append(_Part(UPOS.index(piece.upper()) + 1))
    return alternatives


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
    firsts, which = distinct_rows(tags)
    distinct, bits = tags[firsts], 1 << np.arange(tags.shape[1])
    places_of_tag = np.array([(distinct == code) @ bits for code in range(len(UPOS) + 1)])
    ends = _ends(parsed(pattern), np.ones(len(distinct), np.intp), places_of_tag)
    fits: Mask = ends >> (distinct != NO_TAG).sum(1) > 0
    return fits[which]


def _ends(content: int | Alternatives, starts: Indices, places_of_tag: Indices) -> Indices:
    """For each unit, the places where a match can end that begins at one of its `starts`."""
    ends: Indices = np.zeros_like(starts)
    if isinstance(content, int):
        ends |= (starts & places_of_tag[content]) << 1
        return ends
    for parts in content:
        reached = starts
        for part in parts:
            reached = _ends_of_part(part, reached, places_of_tag)
        ends |= reached
    return ends


def _ends_of_part(part: _Part, starts: Indices, places_of_tag: Indices) -> Indices:
    ends = fresh = _ends(part.content, starts, places_of_tag)
    while part.quantifier in ("*", "+") and fresh.any():
        fresh = _ends(part.content, fresh, places_of_tag) & ~ends
        ends = ends | fresh
    return ends | starts if part.quantifier in ("*", "?") else ends


def in_words(tags: Flags) -> str:
    """One unit's tags, by name."""
    return " ".join(UPOS[code - 1] if code else "_" for code in tags.tolist() if code != NO_TAG)
