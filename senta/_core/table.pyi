from senta._core.layout import Array, Floats, Ids

def build_table(
    grams: Array, words: Ids, scores: Floats, tag_bits: int = 32
) -> tuple[Array, Ids, int, Ids]: ...
