"""A number, a tab and a text on each line, as the Leipzig Corpora Collection has them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from senta.corpus.corpus import ReadSettings
from senta.sources.files import File
from senta.sources.formats.base import Document, Format
from senta.sources.formats.lines import LineTexts

_NUMBER = re.compile(rb"\n *\d+[\t ]")  # Led by a literal, which is much quicker than `^`.


class Numbered(Format):
    name, title = "numbered", "numbered lines"

    @classmethod
    def documents(cls, file: File, settings: ReadSettings) -> Iterator[Document]:
        for i, block in enumerate(file.blocks(whole_lines=True)):
            texts = _NUMBER.sub(b"\n", b"\n" + block.data)[1:]
            yield Document(None if i else file.name, LineTexts(), replace(block, data=texts))
