"""The local-maximum rule, for the list and for `explain` alike.

Each function takes triples, and the count of one of each triple's pairs.
"""

import numpy as np

from senta._core.arrays import Integers, Mask
from senta.methods.clause.counting import Tally


def is_listed_for(triples: Tally, pair_count: Integers) -> Mask:
    """The triple has over two thirds of the pair's uses."""
    return 3 * triples["count"] > 2 * pair_count


def replaces(triples: Tally, pair_count: Integers) -> Mask:
    """So have its uses with the partners side by side. Elsewhere in the clause, a frequent word
    can share most of a rare pair's uses by chance."""
    return is_listed_for({"count": triples["side_by_side"]}, pair_count)


def second_leads(triples: Tally) -> Mask:
    """Partners are cited in their commoner order, and on a tie the lower id first."""
    margin = triples["count"] - 2 * triples["in_order"]
    return np.where(margin == 0, triples["second"] < triples["partner"], margin > 0)
