"""Project Gutenberg's books, without the header, credits and licence around each."""

import re
from collections.abc import Iterator

from senta.corpus.corpus import ReadSettings
from senta.sources.files import Block, File
from senta.sources.formats.base import Document, Format
from senta.sources.formats.text import Text

_LONGEST_HEADER = 1 << 15  # In bytes. This much is always in view beyond a marker.
_PUBLISHER = rb"(?:th(?:e|is) +)?(?:copyrighted +)?proje[ck]t +gutenberg"
# A marker starts a line, and a long title may carry it over to the next ones.
_MARKER = re.compile(
    rb"(?i)\n(?:\xef\xbb\xbf)?[ \t]*+(?:"
    rb"(?P<start>\*+ *start +of +" + _PUBLISHER + rb"(?:[^*\n]*(?:\n[^*\n]+){1,2}\*+)?.*)"
    rb"|(?P<small_print>\*+ *end[* ]+the small print.*)"
    rb"|\** *end +of +" + _PUBLISHER + rb")"
)
_CREDITS = re.compile(
    rb"(?i)\s*+(?:th(?:is|e) +)?(?:(?:e-?text|e-?book|file) +(?:was +)?)?"
    rb"(?:produced|prepared|transcribed|scanned) +(?:by|from)\b.*(?:\n.*\S.*){0,9}(?=\n[ \t]*\n)"
)


class Gutenberg(Format):
    name, title = "text", "Project Gutenberg text, without its header and licence"

    @classmethod
    def documents(cls, file: File, settings: ReadSettings) -> Iterator[Document]:
        format, books, in_book = Text.like(settings), 0, False
        name: str | None = None
        for block, length in _with_lookahead(file):
            start = 0
            for marker in _MARKER.finditer(block.data):
                if marker.start() >= length:
                    break
                if in_book:
                    yield Document(name, format, _part(block, start, marker.start()))
                    name = None
                in_book = _starts_a_book(marker)
                credits = _CREDITS.match(block.data, marker.end())
                start = (credits or marker).end()
                if in_book:
                    name = f"{file.name} #{books}" if books else file.name
                    books += 1
            if in_book:
                yield Document(name, format, _part(block, start, length))
                name = None


def has_start(head: bytes) -> bool:
    return any(marker.lastgroup for marker in _MARKER.finditer(b"\n" + head))


def _starts_a_book(marker: re.Match[bytes]) -> bool:
    """The small print comes before the oldest books, but after some that have a start marker."""
    if not marker["small_print"]:
        return marker["start"] is not None
    following = _MARKER.search(marker.string, marker.end(), marker.end() + _LONGEST_HEADER)
    return not (following and following.lastgroup)


def _with_lookahead(file: File) -> Iterator[tuple[Block, int]]:
    """Blocks that start with a line feed, each with the length that the next does not repeat."""
    data, line = b"\n", 0
    for block in file.blocks(whole_lines=True):
        if len(data) > 2 * _LONGEST_HEADER and (cut := _cut(data)) > 0:
            yield Block(data, file.source, line), cut
            data, line = data[cut:], line + data.count(b"\n", 0, cut)
        data += block.data
    yield Block(data, file.source, line), len(data)


def _cut(data: bytes) -> int:
    """At the end of a paragraph if one is near, so that markers and broken words stay whole."""
    end = len(data) - _LONGEST_HEADER
    paragraph_end = data.rfind(b"\n\n", end - _LONGEST_HEADER, end)
    return paragraph_end if paragraph_end > 0 else data.rfind(b"\n", 0, end)


def _part(block: Block, start: int, end: int) -> Block:
    line = block.first_line + block.data.count(b"\n", 0, start)
    return Block(block.data[start:end], block.source, line)
