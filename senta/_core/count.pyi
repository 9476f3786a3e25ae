from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from senta._core.arrays import Ids, Records, Shapes, Totals

class TooDeep(Exception): ...

def page_documents(document_starts: Ids) -> Ids: ...
def scratch_bytes(
    occurrences: int, most_frequent: int, words: int, batch: int, depth: int
) -> int: ...
def count_grams(
    text: Ids,
    word_counts: Ids,
    document_starts: Ids,
    pages: Ids,
    steps: Shapes,
    numbers: NDArray[np.uint16],
    first: int,
    stop: int,
    second_offsets: int,
    min_count: int,
    batch: int,
    sink: Callable[[Records, Totals], None],
    depth: int = ...,
) -> None: ...
def positions_of(
    text: Ids, word_counts: Ids, first: int, stop: int, word_of_entry: Ids | None = None
) -> Ids: ...
