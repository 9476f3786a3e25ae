from collections.abc import Callable

from senta._core.arrays import Ids
from senta._core.layout import Array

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
    steps: Array,
    numbers: Array,
    first: int,
    stop: int,
    seconds: int,
    min_count: int,
    batch: int,
    sink: Callable[[Array, Array], None],
    depth: int = ...,
) -> None: ...
def positions_of(
    text: Ids, word_counts: Ids, first: int, stop: int, word_of_entry: Ids | None = None
) -> Ids: ...
