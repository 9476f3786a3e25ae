from collections.abc import Callable
from typing import final

from senta._core.layout import Array, Ids

@final
class Matcher:
    def __init__(self, words: Ids, shapes: Array, vocabulary: int) -> None: ...
    def find(self, text: Ids, sentence_starts: Ids, overlap: bool) -> Array: ...
    def find_pooled(
        self, text: Ids, sentence_starts: Ids, overlap: bool, roles: Array, limit: int
    ) -> Array: ...
    def join(
        self,
        tokens: list[str],
        known: dict[str, int],
        look_up: Callable[[str], int],
        delimiter: str,
    ) -> list[str]: ...
