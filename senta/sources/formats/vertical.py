"""The vertical files of Sketch Engine, CWB, Korp and TreeTagger: a token or a tag on each line."""

import re
from dataclasses import dataclass, replace
from typing import Self

from senta._core.scan import Scanner
from senta.sources.files import Block
from senta.sources.formats.base import Format, given_columns, scan_columns, unescaped
from senta.sources.formats.columns import first_rows, inferred_names, mostly
from senta.sources.pieces import Items, Piece

_DECLARATION = rb"(?i)<!--[^>\n]*positional[- ]attributes:([^>\n]*)-->"
_ESTONIAN_TOKEN = re.compile(r"[^\t]+\t([A-Z])(?:\.[^\t]*)?\t[^\t]+-(?i:\1)\t[^\t]*\t[^\t]*\t.*")
_COMMENT = re.compile(rb"(?m)^#[^\t\n]+$\n?")  # Among several columns, a token has a tab.
_LAST_OF_SENTENCE = re.compile(rb"\t(?:SENT|\$\.)(?:\t.*)?\n")  # As TreeTagger tags it.


@dataclass(frozen=True)
class Vertical(Format):
    name, title = "vertical", "a vertical file"
    extensions = (".vert", ".vrt", ".vertical")
    bytes_per_token = 20

    marks_sentences: bool = True
    language: str | None = None  # If the columns give it away.
    has_comments: bool = False

    @classmethod
    def of(cls, head: Block, columns: str | None) -> Self:
        marked = re.search(rb"(?im)(?:^|>)[ \t]*<(?:s|sentence)[ >]", head.data) is not None
        names, language = given_columns(head, _DECLARATION, columns), None
        if not names:
            names, language = _unnamed_columns(head)
        has_comments = len(names) > 1 and _COMMENT.match(head.data.lstrip()) is not None
        return cls(names, marked, language, has_comments)

    def scan(self, scanner: Scanner, block: Block) -> None:
        data = _COMMENT.sub(b"", block.data) if self.has_comments else block.data
        if not self.marks_sentences:
            data = _LAST_OF_SENTENCE.sub(rb"\g<0>\n", data)
        rows = replace(block, data=data)
        scan_columns(scanner, rows, self.columns, True, blank_breaks=not self.marks_sentences)

    def piece(self, scanner: Scanner) -> Piece:
        items = unescaped(scanner.items.lines())
        names = [unescaped(name.encode(errors="replace")).decode() for name in scanner.names]
        kind = Items.TYPES if self.marks_sentences else Items.UNBROKEN
        return replace(
            Piece.scanned(kind, scanner, self.language), items=items, document_names=names
        )


def _unnamed_columns(head: Block) -> tuple[tuple[str, ...], str | None]:
    """Their names, and the language if they give it away."""
    rows = first_rows(head.data)
    if not any(any(row[1:]) for row in rows):
        return ("word",), None
    if mostly(_ESTONIAN_TOKEN.match("\t".join(row)) for row in rows):
        return ("word", "tag", "lempos"), "et"
    if names := inferred_names(rows):
        return names, None
    raise head.error(
        max(head.data.find("\t".join(rows[0]).encode()), 0),
        "this vertical file does not name its columns, and the first may not be the word. Pass "
        "them in order, as in --columns word,upos,lemma.",
    )
