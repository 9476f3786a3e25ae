from collections.abc import Callable, Iterable
from typing import final

from senta._core.arrays import Ids
from senta._core.layout import Array

@final
class Matcher:
    def __init__(self, words: Ids, shapes: Array, vocabulary: int) -> None: ...
    def find(self, text: Ids, sentence_starts: Ids, overlap: bool) -> Array: ...
    def find_pooled(
        self, text: Ids, sentence_starts: Ids, overlap: bool, roles: Array, limit: int
    ) -> Array: ...

@final
class Joiner:
    def __init__(self, matcher: Matcher, look_up: Callable[[str], int]) -> None: ...
    def join(self, sentence: Iterable[str], delimiter: str) -> list[str]: ...
