import numpy as np
from numpy.typing import NDArray

from senta._core.arrays import Ids

def matching(text: Ids, positions: Ids, words: Ids, offsets: NDArray[np.intc]) -> Ids: ...
def tally_around(text: Ids, positions: Ids, words: int) -> Ids: ...
