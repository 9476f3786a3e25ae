"""The local-maximum rule, for the list and for `explain` alike."""

import numpy as np

from senta._core.arrays import Ids, Mask, Records

NEEDED = "needs over a quarter, or over a twentieth with its partners mostly side by side"
_FEWEST_TO_REPLACE = 5  # A few uses often share a neighbour by chance.


def stands_alone(tallies: Records, rarest_shorter: Ids) -> Mask:
    """Of expressions with several partners, given the meetings of the rarest that each extends."""
    count, shorter = tallies["count"].astype(np.int64), rarest_shorter.astype(np.int64)
    is_close_knit = tallies["side_by_side"] > count // 2
    stands: Mask = (4 * count > shorter) | (20 * count > shorter) & is_close_knit
    return stands


def is_replaced(count: Ids, closed_uses_of_longer: Ids) -> Mask:
    """When over nine tenths of its uses are those of an expression with one more partner."""
    longer = closed_uses_of_longer.astype(np.int64)
    return (10 * longer > 9 * count.astype(np.int64)) & (longer >= _FEWEST_TO_REPLACE)
