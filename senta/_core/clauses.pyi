from senta._core.arrays import Ids, Indices
from senta._core.layout import Array

def find_links(
    text: Ids, roles: Array, limit: int, positions: Ids, seconds: bool, later_only: bool
) -> tuple[Ids, Ids]: ...
def refine(starts: Array, words: Ids, vocabulary: int, min_count: int) -> tuple[Indices, Array]: ...
