from senta._core.arrays import Flags, Floats, Ids, Indices, Shapes, Totals

def spell(
    lines: bytes,
    starts: Totals,
    words: Ids,
    shapes: Shapes,
    space: bytes = b" ",
    gap: bytes = b"_ ",
) -> bytes: ...
def take_lines(lines: bytes, starts: Totals, ids: Ids, ends: Flags | None = None) -> bytes: ...
def interleave(columns: list[bytes], joints: list[bytes]) -> bytes: ...
def order_ties(
    keys: Floats, counts: Ids, words: Ids, shapes: Shapes, lines: bytes, starts: Totals
) -> Indices: ...
