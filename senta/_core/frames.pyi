from collections.abc import Callable

from senta._core.arrays import Ids, Records, Totals
from senta._core.linker import Linker

def link(linker: Linker, verbs: Ids) -> tuple[Records, Records]: ...
def grow(
    linker: Linker,
    links: Records,
    uses: Records,
    starts: Totals,
    partners: int,
    min_count: int,
    scratch: Ids,
    require: Callable[[int], None],
) -> tuple[Records, Totals, Records]: ...
