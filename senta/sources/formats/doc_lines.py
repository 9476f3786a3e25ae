"""Prose between `<doc>` and `</doc>`, as WikiExtractor writes it.

It is not XML: there is no root, and `&` and `<` may stand bare.
"""

import re
from collections.abc import Iterator

from senta.corpus.corpus import ReadSettings
from senta.sources.files import Block, File
from senta.sources.formats.base import Document, Format, unescaped
from senta.sources.formats.lines import LineTexts
from senta.sources.formats.text import Text

_ATTRIBUTES = rb"""(?:[ \t](?:"[^"\n]*"|[^<>\n])*+)?"""
_OPENING = re.compile(rb"(<doc" + _ATTRIBUTES + rb">)")
_BOUNDARY = re.compile(rb"<(?:/doc|\?xml|/?(?:p|s|head|title|h\d|li))" + _ATTRIBUTES + rb">")
_OTHER_TAG = re.compile(rb"</[a-zA-Z]\w*>|<[a-zA-Z]\w*(?: +[\w:-]+=[^<>\n]*| */)?>")
_ID = re.compile(rb"""\sid=(?:"([^"]*)"|'([^']*)'|([^\s>]*))""")
_WIKIEXTRACTOR = re.compile(rb'\s*<doc id="[^"]*" (?:revid="\d*" )?url="[^"]*" title=')


class DocLines(Format):
    name, title = "xml", "prose in <doc> lines"

    @classmethod
    def documents(cls, file: File, settings: ReadSettings) -> Iterator[Document]:
        is_never_wrapped = _WIKIEXTRACTOR.match(file.head().data)
        format = LineTexts() if is_never_wrapped else Text.like(settings)
        yield Document(file.name, format, Block(b"", file.source))
        for block in file.blocks(whole_lines=True):
            block.text()  # Checks the encoding while the lines still have their numbers.
            continued, *rest = _OPENING.split(block.data)
            yield Document(None, format, Block(_prose(continued), file.source))
            for tag, text in zip(rest[::2], rest[1::2], strict=True):
                yield Document(_name_in(tag), format, Block(_prose(text), file.source))


def _prose(text: bytes) -> bytes:
    return unescaped(_OTHER_TAG.sub(b"", _BOUNDARY.sub(b"\n\n", text)))


def _name_in(tag: bytes) -> str:
    match = _ID.search(tag)
    return unescaped(b"".join(match.groups(b""))).decode() if match else ""
