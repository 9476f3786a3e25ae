from collections.abc import Iterator

from senta._core.arrays import Ids
from senta._core.layout import Array

def empty_tables(pieces: list[Array], tag_bits: int = 32) -> Iterator[tuple[Array, Ids, int]]: ...
