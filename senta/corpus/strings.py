"""Tables of strings, and the normalisation that turns spellings into words."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import orjson
from numpy.typing import NDArray

from senta._core.arrays import Flags, Ids, Indices, Integers, Totals
from senta._core.phrases import take_lines
from senta._core.vocabulary import Vocabulary, line_starts

_PLAIN = {"\u00ad": "", "\u2019": "'", "\u2018": "'", "\u02bc": "'", "\u2010": "-", "\u2011": "-"}
_RANGE_DASH = re.compile(r"\u2013(?<=\d.)(?=\d)")

# Printers' ligatures, and the full-width and half-width forms.
_TYPESET = re.compile("[\u0132\u0133\ufb00-\ufb17\uff01-\uff9f]+")


def plain_letters(text: str) -> str:
    """Composed, so that a capital with a combining dot is one letter."""
    plain = _TYPESET.sub(lambda letters: unicodedata.normalize("NFKC", letters[0]), text)
    return unicodedata.normalize("NFC", plain)


def normalise(text: str, lowercase: bool) -> str:
    """Works alike on one token and on many lines of them."""
    if not text.isascii():
        for fancy, plain in _PLAIN.items():
            text = text.replace(fancy, plain)
        text = unicodedata.normalize("NFC", _RANGE_DASH.sub("-", text))
    return text.lower() if lowercase else text


def as_lines(strings: Iterable[str]) -> bytes:
    """One line for each string, whatever it holds."""
    return "".join(s.replace("\n", " ") + "\n" for s in strings).encode(errors="replace")


def count_lines(data: bytes) -> int:
    """Several times as fast as `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def as_numbers(values: NDArray[np.generic]) -> bytes:
    """A line for each value, in the shortest form that reads back exactly."""
    listed = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)
    return listed[1:-1].replace(b",", b"\n") + b"\n" * bool(len(values))


@dataclass(frozen=True, eq=False)
class Lines:
    """Strings by number, kept as UTF-8 with a line feed after each."""

    data: bytes

    @cached_property
    def starts(self) -> Totals:
        return line_starts(self.data)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, number: int) -> str:
        return self.data[self.starts[number] : self.starts[number + 1] - 1].decode()

    def take(self, numbers: Integers) -> "Lines":
        return Lines(take_lines(self.data, self.starts, np.ascontiguousarray(numbers, np.uint32)))

    def grouped(self, numbers: Ids, starts: Integers, spaces: Flags) -> bytes:
        """A line for each group numbers[starts[g]:starts[g + 1]], which may be empty.

        `spaces` has the byte that follows each string, and is overwritten.
        """
        is_empty = starts[1:] == starts[:-1]
        spaces[starts[1:][~is_empty] - 1] = ord("\n")
        if not is_empty.any():
            return take_lines(self.data, self.starts, numbers, spaces)
        places, padded = starts[1:][is_empty].astype(np.intp), self._with_empty_line
        numbers, spaces = np.insert(numbers, places, len(self)), np.insert(spaces, places, 10)
        return take_lines(padded.data, padded.starts, numbers, spaces)

    @cached_property
    def _with_empty_line(self) -> "Lines":
        return Lines(self.data + b"\n")

    def tolist(self) -> list[str]:
        return self.data.decode().split("\n")[:-1]


NO_LINES = Lines(b"")


@dataclass(frozen=True, eq=False)
class Attribute:
    """One attribute of the corpus's types: its distinct values, and each type's value."""

    values: Vocabulary
    of_type: Ids

    @classmethod
    def of(cls, lines: bytes) -> "Attribute":
        values = Vocabulary()
        return cls(values, values.add(lines))

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.values.lines())


def commonest(groups: Integers, counts: Integers) -> Indices:
    """In each group, the item with the highest count. The first wins a tie."""
    order = np.lexsort((-counts, groups))
    return order[np.flatnonzero(np.diff(groups[order], prepend=-1))]


def usual(values: Ids, groups: Ids, counts: Totals) -> Ids:
    """For each group from 0, none of which is empty: the value whose items count for most."""
    pairs, pair_of_item = np.unique(groups.astype(np.int64) << 32 | values, return_inverse=True)
    totals = np.bincount(pair_of_item, counts).astype(np.int64)
    return pairs[commonest(pairs >> 32, totals)].astype(np.uint32)
