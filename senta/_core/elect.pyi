from senta._core.arrays import Flags, Floats, Ids
from senta._core.layout import Array

def read_words(text: Ids, positions: Ids, shape: int) -> Ids: ...
def score_grams(
    text: Ids,
    pieces: list[Array],
    shape: int,
    table: tuple[Array, Ids, int] | None,
    subtables: list[tuple[Array, Ids, int]],
    beaten: list[Flags],
    word_counts: Ids,
    word_flags: Flags,
    measure: int,
    tokens: float,
    compete: bool,
) -> Array | None: ...
def survivors(contenders: Array, beaten: Flags, buckets: Array) -> list[Array]: ...
def associate(measure: int, counts: Ids, words: Ids, rests: Ids, tokens: float) -> Floats: ...
def passes(flags: Flags) -> bool: ...
