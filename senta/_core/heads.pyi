import numpy as np
from numpy.typing import NDArray

from senta._core.arrays import Ids, Totals

NO_NUMBER: int

def number_rows(stream: Ids, rows: Ids, last: int) -> int: ...
def find_heads(rows: Ids, starts: Totals) -> tuple[NDArray[np.int16], NDArray[np.uint16]]: ...
def stay_in_sentences(heads: NDArray[np.int16], starts: Ids) -> bool: ...
