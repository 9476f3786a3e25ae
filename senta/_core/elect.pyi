from senta._core.arrays import Flags, Floats, Ids, Records

def read_words(text: Ids, positions: Ids, shape: int) -> Ids: ...
def score_grams(
    text: Ids,
    pieces: list[Records],
    shape: int,
    table: tuple[Records, Ids, int] | None,
    subtables: list[tuple[Records, Ids, int]],
    beaten: list[Flags],
    word_counts: Ids,
    word_flags: Flags,
    measure: int,
    tokens: float,
    compete: bool,
    sieve: tuple[float, float, float, float] | None,
) -> Records | None: ...
def survivors(
    contenders: Records, beaten: Flags, buckets: Records, only_elected: bool
) -> tuple[Records, Ids, Floats]: ...
def associate(measure: int, counts: Ids, words: Ids, rests: Ids, tokens: float) -> Floats: ...
def sift(
    count: int, words: Ids, rests: Ids, tokens: float, sieve: tuple[float, float, float, float]
) -> tuple[bool, int]: ...
def passes(flags: Flags) -> bool: ...
