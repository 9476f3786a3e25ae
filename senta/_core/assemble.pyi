from senta._core.arrays import Flags, Ids
from senta._core.layout import Array

class Assembler:
    @property
    def tokens(self) -> int: ...
    def feed(
        self,
        stream: Ids,
        item_of_id: Ids,
        item_starts: Array,
        item_types: Ids,
        item_flags: Flags,
        ends_to_break: int,
    ) -> tuple[Ids, Ids, Ids, Ids]: ...
