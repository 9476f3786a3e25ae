from senta._core.arrays import Ids, Indices, Records, Totals

def find_links(
    text: Ids, roles: Records, limit: int, positions: Ids, with_others: bool, later_only: bool
) -> tuple[Ids, Ids]: ...
def refine(
    starts: Totals, words: Ids, vocabulary: int, min_count: int
) -> tuple[Indices, Totals]: ...
