"""Scanning: the part of reading that runs on workers, a few megabytes to a task."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import chain, groupby
from typing import IO

import numpy as np

from senta._core.arrays import Ids
from senta._core.layout import DOCUMENT_START, FIRST_ITEM, LINE_END
from senta._core.scan import BadLine, Scanner
from senta.corpus.corpus import Corpus, ReadSettings
from senta.sources.files import Block, cut_cleanly, read_chunks
from senta.sources.formats import HEAD_BYTES, Layout, format_by_name, layout_of

_WRAPPED_AT_HYPHEN = re.compile(rb"-(?<=[\w\x80-\xff]-)[ \t]{0,80}\n[ \t]{0,80}(?=[\w\xc3-\xe1])")
# XML's only: HTML's rules would also find one in `x&notes`.
_ENTITY = re.compile(rb"&(?:lt|gt|quot|apos|amp|#\d{1,7}|#x[\da-fA-F]{1,6});")


class Items(Enum):
    """What the items of a piece are."""

    CHUNKS = "runs of raw text between spaces"
    TYPES = "tokens, with one or more line ends after each sentence"
    LINES = "tokens, a sentence a line, where empty lines are worth keeping"
    RUNNING = "tokens whose sentences end at punctuation"


@dataclass(frozen=True)
class Piece:
    """Part of a corpus, numbered by its own table of items."""

    kind: Items
    items: bytes
    stream: Ids
    document_names: list[str]
    language: str | None = None

    @classmethod
    def scanned(cls, kind: Items, scanner: Scanner, language: str | None = None) -> "Piece":
        return cls(kind, scanner.items.lines(), scanner.stream(), scanner.names, language)

    @classmethod
    def of(cls, corpus: Corpus) -> "Piece":
        starts = corpus.sentence_starts[:-1].astype(np.intp)
        marks = np.where(np.isin(starts, corpus.document_starts), DOCUMENT_START, LINE_END)
        stream = np.insert(corpus.tokens + np.uint32(FIRST_ITEM), starts, marks)
        names = corpus.document_names.tolist()
        return cls(Items.TYPES, corpus.types.data, stream, names, corpus.settings.language)


@dataclass(frozen=True)
class Part:
    """A block to scan, with the name of the document that it starts, if it starts one."""

    block: Block
    layout: Layout
    document: str | None


@dataclass(frozen=True)
class SmallFile:
    """A file's bytes as stored, so that workers decompress it and need no shared disk."""

    data: bytes
    source: str
    name: str


def parts_of(file: IO[bytes], source: str, name: str, settings: ReadSettings) -> Iterator[Part]:
    format = settings.format or format_by_name(name, source)
    chunks = read_chunks(file, source, settings.encoding)
    first, head = [], b""
    while len(head) < HEAD_BYTES and (chunk := next(chunks, None)):
        first.append(chunk)
        head += chunk.data[:HEAD_BYTES]
    layout = layout_of(Block(head, source), format, settings.columns)
    for i, block in enumerate(cut_cleanly(chain(first, chunks), not layout.names)):
        yield Part(block, layout, None if i else name)


def scan(job: tuple[Part | SmallFile, ...], settings: ReadSettings) -> list[Piece]:
    parts = chain.from_iterable(
        [item]
        if isinstance(item, Part)
        else parts_of(io.BytesIO(item.data), item.source, item.name, settings)
        for item in job
    )
    return [_scan(layout, same) for layout, same in groupby(parts, lambda part: part.layout)]


def _scan(layout: Layout, parts: Iterator[Part]) -> Piece:
    scanner = Scanner()
    for part in parts:
        if part.document is not None:
            scanner.start_document(part.document)
        known = len(scanner.items)
        _scan_block(scanner, layout, part.block)
        try:
            scanner.items.lines(known).decode()
        except UnicodeDecodeError:
            part.block.text()  # Raises, with the line.
            raise
    items, names = scanner.items.lines(), scanner.names
    if layout.format == "vertical":
        items = _ENTITY.sub(_unescaped, items)
        names = [_ENTITY.sub(_unescaped, n.encode(errors="replace")).decode() for n in names]
    kind = Items.TYPES if layout.marks_sentences else Items.RUNNING
    kind = {"text": Items.CHUNKS, "tokens": Items.LINES}.get(layout.format, kind)
    return Piece(kind, items, scanner.stream(), names, layout.language)


def _scan_block(scanner: Scanner, layout: Layout, block: Block) -> None:
    if layout.format == "tokens":
        scanner.words(block.data)
    elif layout.format == "text":
        scanner.words(_WRAPPED_AT_HYPHEN.sub(b"-", block.data))
    else:
        vertical = layout.format == "vertical"
        columns = np.array(layout.columns, np.intc)
        blank_breaks = not (vertical and layout.marks_sentences)
        try:
            scanner.table(
                block.data, columns, len(layout.names), vertical, layout.lempos, blank_breaks
            )
        except BadLine as error:
            offset, found = error.args
            raise block.error(
                offset, f"found {found}. Repair the line, or pass --format if this is not CoNLL-U."
            ) from None


def _unescaped(entity: re.Match[bytes]) -> bytes:
    """A tab or a line break would cut the item in two, so it becomes a space."""
    from html import unescape

    return re.sub(r"[\t-\r]", " ", unescape(entity[0].decode())).encode()
