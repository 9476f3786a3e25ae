from senta._core.arrays import Ids

class Walk:
    def __init__(self, text: Ids, word_counts: Ids, size: int) -> None: ...
