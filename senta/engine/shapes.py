"""Which shapes compete, and which others must be counted to score them.

A shape is an integer whose bit k says that a member stands at offset k.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from senta._core.arrays import Shapes
from senta._core.layout import MAX_OFFSET
from senta.table import COUNT, DOCUMENTS, ME, NE, SCORE, Column, row_dtype

_ALL = 1 << (MAX_OFFSET + 1)


@cache
def offsets(shape: int) -> tuple[int, ...]:
    return tuple(k for k in range(shape.bit_length()) if shape >> k & 1)


@cache
def subshapes(shape: int) -> tuple[int, ...]:
    """The shapes left by dropping each member in turn."""
    rests = (shape ^ 1 << k for k in offsets(shape))
    return tuple(rest // (rest & -rest) for rest in rests)


def fits(shape: int, window: int, max_gap: int | None) -> bool:
    """Whether some member has all the others within window / 2, and no gap is too wide."""
    at = offsets(shape)
    if max_gap is not None and any(b - a - 1 > max_gap for a, b in pairwise(at)):
        return False
    return any(max(k, at[-1] - k) <= window // 2 for k in at)


@dataclass(frozen=True)
class Plan:
    candidates: frozenset[int]  # They compete, up to one word above max_size.
    scored: frozenset[int]  # Candidates and their sub-shapes, whose scores they must match.
    levels: dict[int, list[int]]  # Those and their own sub-shapes, by size and then by number.
    steps: Shapes  # As count_grams takes them.
    numbers: Shapes

    def rivals(self, shape: int) -> tuple[int, ...]:
        """The shapes whose tables it takes to score this one."""
        return subshapes(shape) if shape.bit_count() > 2 and shape in self.scored else ()


@cache
def plan(window: int, max_gap: int | None, max_size: int) -> Plan:
    def below(shapes: frozenset[int]) -> frozenset[int]:
        return frozenset(sub for shape in shapes for sub in subshapes(shape)) - {1}

    candidates = frozenset(
        shape
        for shape in range(3, 2 << window, 2)
        if shape.bit_count() <= max_size + 1 and fits(shape, window, max_gap)
    )
    scored = candidates | below(candidates)
    # Widest first: once a span is done, nothing needs the tables of that span one level down.
    counted = sorted(scored | below(scored), key=lambda shape: (shape.bit_count(), -shape))
    levels: dict[int, list[int]] = {}
    steps, numbers = [0] * _ALL, [0] * _ALL
    for number, shape in enumerate(counted, 1):
        levels.setdefault(shape.bit_count(), []).append(shape)
        numbers[shape] = number
        for k in offsets(shape)[1:]:
            steps[shape % (1 << k)] |= 1 << k
    return Plan(candidates, scored, levels, *np.array([steps, numbers], dtype=np.uint16))


class Sieve(NamedTuple):
    """Which frequent n-grams are kept, if not just the elected. The defaults keep them all.

    An n-gram is hopeless if some word meets the rest less than `least_attraction` times as often as
    chance would have it, in less than `telling_share` of the uses of the rarer of the two.

    One that is not hopeless absorbs a sub-gram when it has `fragment_share` of its uses, unless it
    adds at an end a word with over `edge_word_ratio` times its own uses, like an article.
    """

    least_attraction: float = 0
    telling_share: float = 0
    fragment_share: float = 2
    edge_word_ratio: float = 0
    gap_factor: float = 1  # With k tokens skipped, `least_attraction` is gap_factor ** k² as high.

    def of_shape(self, shape: int) -> tuple[float, float, float, float]:
        skipped = shape.bit_length() - shape.bit_count()
        least = self.least_attraction * float(self.gap_factor) ** (skipped**2)
        return least, self.telling_share, self.fragment_share, self.edge_word_ratio


@dataclass(frozen=True)
class Rules:
    """SENTA's parameters."""

    window: int
    max_gap: int | None
    max_size: int
    min_count: int
    measure: str = "me"
    sieve: Sieve | None = None  # None keeps the elected.
    further: tuple[Column, ...] = ()  # Fields of a Contender (grams.pxd) that the rows get too.

    @property
    def plan(self) -> Plan:
        return plan(self.window, self.max_gap, self.max_size)

    @property
    def columns(self) -> tuple[Column, ...]:
        """A measure other than ME has a column of its own name."""
        return tuple(dict.fromkeys((COUNT, DOCUMENTS, NE, ME, Column(self.measure, "f8"), SCORE)))

    @cached_property
    def dtype(self) -> np.dtype[np.void]:
        return row_dtype((*self.columns, *self.further), self.max_size)
