from senta._core.arrays import Ids, Indices, Records, Shapes, Singles

ROLE_COUNT: int
FIGURE_COUNT: int

def frames(words: Ids, shapes: Shapes, places: Ids) -> Ids: ...
def compare(
    order: Indices,
    frame_of_unit: Ids,
    word_of_unit: Ids,
    counts: Ids,
    of_code: Records,
    stem_of_word: Ids,
) -> Singles: ...
