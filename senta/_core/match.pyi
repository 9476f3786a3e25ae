from collections.abc import Callable, Iterable
from typing import final

from senta._core.arrays import Ids, Records, Shapes
from senta._core.linker import Linker

@final
class Matcher:
    def __init__(self, words: Ids, shapes: Shapes, vocabulary: int) -> None: ...
    def find(self, text: Ids, sentence_starts: Ids, overlap: bool) -> Records: ...
    def find_pooled(
        self,
        linker: Linker,
        sentence_starts: Ids,
        overlap: bool,
        whole: bool = True,
        any_verb: bool = False,
    ) -> Records: ...

@final
class Joiner:
    def __init__(self, matcher: Matcher, look_up: Callable[[str], int]) -> None: ...
    def join(self, sentence: Iterable[str], delimiter: str) -> list[str]: ...
