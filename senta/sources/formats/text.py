"""Raw text. It is scanned as runs, which the tokeniser splits later."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from senta._core.scan import Scanner
from senta._core.wrapping import STRETCH_BYTES, unwrap
from senta.corpus.corpus import EDITION, ReadSettings
from senta.sources.files import Block, File
from senta.sources.formats.base import Document, Format
from senta.sources.pieces import Items, Piece

_WRAPPED_AT_HYPHEN = re.compile(rb"-(?<=[\w\x80-\xff]-)[ \t]{0,80}\n[ \t]{0,80}(?=[\w\xc3-\xe1])")
_LONGEST_LINE_BYTES = 1000  # That could be wrapped.


@dataclass(frozen=True)
class Text(Format):
    """A NUL byte starts a document with no name."""

    name = "text"
    items = Items.RUNS

    language: str | None = None
    edition: int = EDITION

    @classmethod
    def like(cls, settings: ReadSettings) -> Self:
        return cls(language=settings.language, edition=settings.edition)

    @classmethod
    def documents(cls, file: File, settings: ReadSettings) -> Iterator[Document]:
        for i, block in enumerate(judgeable(file.blocks(whole_lines=False))):
            yield Document(None if i else file.name, cls.like(settings), block)

    def scan(self, scanner: Scanner, block: Block) -> None:
        if self.edition == 1:  # It took every line for wrapped.
            scanner.words(_WRAPPED_AT_HYPHEN.sub(b"-", block.data), True)
        else:
            scanner.words(unwrap(block.data), True)

    def piece(self, scanner: Scanner) -> Piece:
        return Piece.scanned(self.items, scanner, self.language)


def judgeable(blocks: Iterator[Block]) -> Iterator[Block]:
    """Each with lines enough to show its wrapping, and indented by what its first line lost."""
    if (held := next(blocks, None)) is None:
        return
    for block in blocks:
        if min(len(held.data), len(block.data)) < STRETCH_BYTES:
            held = replace(held, data=held.data + block.data)
            continue
        yield held
        lost = held.data[-_LONGEST_LINE_BYTES:].rpartition(b"\n")[2].decode(errors="ignore")
        held = replace(block, data=b" " * len(lost) + block.data)
    yield held
