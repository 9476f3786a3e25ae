from senta._core.arrays import Ids, Indices, Records, Totals
from senta._core.linker import Linker

def portray(
    linker: Linker,
    links: Records,
    sights: Records,
    uses: Records,
    starts: Totals,
    chosen: Indices,
    partners: int,
    document_starts: Ids,
) -> tuple[Records, Ids]: ...
def by_word(
    linker: Linker, links: Records, sights: Records, wanted: Indices, of_verbs: bool, scratch: Ids
) -> tuple[Ids, Ids]: ...
