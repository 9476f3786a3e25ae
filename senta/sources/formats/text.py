"""Raw text. It is scanned as runs, which the tokeniser splits later."""

import re
from typing import Self

from senta._core.scan import Scanner
from senta.corpus.corpus import ReadSettings
from senta.sources.files import Block
from senta.sources.formats.base import Format
from senta.sources.pieces import Items

_WRAPPED_AT_HYPHEN = re.compile(rb"-(?<=[\w\x80-\xff]-)[ \t]{0,80}\n[ \t]{0,80}(?=[\w\xc3-\xe1])")


class Text(Format):
    name = "text"
    items = Items.RUNS

    @classmethod
    def like(cls, settings: ReadSettings) -> Self:
        return cls()

    def scan(self, scanner: Scanner, block: Block) -> None:
        scanner.words(_WRAPPED_AT_HYPHEN.sub(b"-", block.data))
