"""Which contiguous units stand inside which."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from senta._core.arrays import Floats, Ids, Indices


class Nesting(NamedTuple):
    """For each unit."""

    holders: Floats  # How many longer ones hold it,
    in_holders: Floats  # the sum of their counts,
    in_commonest_holder: Floats  # and the highest.
    commonest_part: Floats  # The highest count of a shorter one that it holds.

    def c_value(self, sizes: Indices, counts: Floats) -> Floats:
        """As Frantzi, Ananiadou and Mima (2000) define it."""
        values: Floats = np.log2(sizes) * (counts - self.in_holders / np.maximum(self.holders, 1))
        return values


def nesting(words: Ids, sizes: Indices, counts: Floats) -> Nesting:
    """`words` has a distinct row for each unit."""
    result = Nesting(*np.zeros((4, len(sizes))))
    for size in range(2, sizes.max(initial=0)):
        if not len(own := np.flatnonzero(sizes == size)):
            continue
        keys = _as_keys(words[own, :size])
        order = np.argsort(keys)
        keys, own = keys[order], own[order]
        for first in range(sizes.max() - size + 1):
            longer = np.flatnonzero((sizes > size) & (sizes >= first + size))
            wanted = _as_keys(words[longer, first : first + size])
            nearest = np.searchsorted(keys, wanted) % len(keys)
            is_found = keys[nearest] == wanted
            parts, holders = own[nearest[is_found]], longer[is_found]
            np.add.at(result.holders, parts, 1)
            np.add.at(result.in_holders, parts, counts[holders])
            np.maximum.at(result.in_commonest_holder, parts, counts[holders])
            np.maximum.at(result.commonest_part, holders, counts[parts])
    return result


def _as_keys(words: Ids) -> NDArray[np.bytes_]:
    return np.ascontiguousarray(words).view(f"S{words.itemsize * words.shape[1]}").ravel()
