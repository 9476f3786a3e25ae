"""The vertical files of Sketch Engine, CWB and Korp: a token or a structure tag on each line."""

import re
from dataclasses import dataclass
from typing import Self

from senta._core.scan import Scanner
from senta.sources.files import Block
from senta.sources.formats.base import Format, given_columns, scan_columns
from senta.sources.pieces import Items, Piece

_DECLARATION = rb"(?i)<!--[^>\n]*positional[- ]attributes:([^>\n]*)-->"
_ESTONIAN_TOKEN = re.compile(rb"[^\t]+\t([A-Z])(?:\.[^\t]*)?\t[^\t]+-(?i:\1)\t[^\t]*\t[^\t]*\t.*")
# XML's only: HTML's rules would also find one in `x&notes`.
_ENTITY = re.compile(rb"&(?:lt|gt|quot|apos|amp|#\d{1,7}|#x[\da-fA-F]{1,6});")


@dataclass(frozen=True)
class Vertical(Format):
    name, title = "vertical", "a vertical file"
    extensions = (".vert", ".vrt", ".vertical")
    signs = (
        (b"<", rb"(?m)^<(?:s|sentence)\b.*>\n+\S+[\t\n]|^<!-- #vrt"),
        (b"\t", rb"\A\s*+(?:\S+\t\S+\n+){4}"),
    )
    bytes_per_token = 20

    marks_sentences: bool = True
    language: str | None = None  # If the columns give it away.

    @classmethod
    def of(cls, head: Block, columns: str | None) -> Self:
        marked = re.search(rb"(?im)(?:^|>)[ \t]*<(?:s|sentence)[ >]", head.data) is not None
        if names := given_columns(head, _DECLARATION, columns):
            return cls(names, marked)
        rows = re.findall(rb"(?m)^[^<\s].*", head.data)[:20]
        if not any(b"\t" in row.rstrip() for row in rows):
            return cls(("word",), marked)
        if 2 * sum(bool(_ESTONIAN_TOKEN.match(row)) for row in rows) > len(rows):
            return cls(("word", "tag", "lempos"), marked, "et")
        raise head.error(
            head.data.find(rows[0]),
            "this vertical file does not name its columns. Pass them in order, as in "
            "--columns word,upos,lemma.",
        )

    def scan(self, scanner: Scanner, block: Block) -> None:
        scan_columns(scanner, block, self.columns, True, blank_breaks=not self.marks_sentences)

    def piece(self, scanner: Scanner) -> Piece:
        items = _ENTITY.sub(_unescaped, scanner.items.lines())
        names = [_ENTITY.sub(_unescaped, n.encode(errors="replace")) for n in scanner.names]
        kind = Items.TYPES if self.marks_sentences else Items.UNBROKEN
        return Piece(kind, items, scanner.stream(), [n.decode() for n in names], self.language)


def _unescaped(entity: re.Match[bytes]) -> bytes:
    """A tab or a line break would cut the item in two, so it becomes a space."""
    from html import unescape

    return re.sub(r"[\t-\r]", " ", unescape(entity[0].decode())).encode()
