from senta._core.arrays import Flags, Ids, Totals

class Assembler:
    @property
    def tokens(self) -> int: ...
    def feed(
        self,
        stream: Ids,
        item_of_id: Ids,
        item_starts: Totals,
        item_types: Ids,
        item_flags: Flags,
        item_abbreviations: Ids,
        ends_to_break: int,
    ) -> tuple[Ids, Ids, Ids, Ids, int]: ...
