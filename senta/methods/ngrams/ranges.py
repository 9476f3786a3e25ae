"""Divide a walk to the uses of units into tasks."""

from itertools import pairwise

import numpy as np

from senta._core.arrays import Ids

_USES_PER_UNIT = 50  # A unit takes about as long as this many uses of its first word.


def walk_ranges(firsts: Ids, word_counts: Ids, tasks: int) -> list[slice]:
    """Of about equal work. `firsts` rise, and all the units of one first word stay together."""
    units_before = np.searchsorted(firsts, np.arange(len(word_counts) + 1, dtype=np.uint32))
    uses_before = np.append(0, np.cumsum(word_counts, dtype=np.int64))
    work = _USES_PER_UNIT * units_before + uses_before
    cuts = units_before[np.searchsorted(work, np.linspace(0, work[-1], tasks + 1)[:-1])]
    return [slice(*span) for span in pairwise(sorted({*cuts.tolist(), len(firsts)}))]
