from collections.abc import Iterator

from senta._core.arrays import Ids, Records

def empty_tables(
    pieces: list[Records], tag_bits: int = 32
) -> Iterator[tuple[Records, Ids, int]]: ...
