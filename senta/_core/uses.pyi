from typing import final

import numpy as np

from senta._core.arrays import Ids, Records, Shapes, Singles
from senta._core.walk import Walk

COUNTS: np.dtype[np.void]
FEATURES: np.dtype[np.void]
FILLER_COUNT: int

@final
class Describing(Walk):
    def __init__(self, text: Ids, word_counts: Ids, of_code: Records, of_word: Records) -> None: ...
    def describe(
        self, positions: Ids, words: Ids, shapes: Shapes, counts: Records, mates: Singles
    ) -> tuple[Records, Ids]: ...
