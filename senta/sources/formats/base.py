"""What every format says of itself, and what those with a token on each line share."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from senta._core.scan import Scanner
from senta.corpus.corpus import ReadSettings
from senta.errors import ParameterError
from senta.sources.files import Block, File
from senta.sources.pieces import Items, Piece

# The names by which each column that the scanner takes may go, best first.
_ROLES = (
    ("id",),
    ("form", "word", "token"),
    ("lemma", "lempos"),
    ("upos", "pos", "tag"),
    ("feats", "msd"),
    ("misc",),
    ("id", "ref"),
    ("head", "dephead"),
    ("deprel",),
)
# XML's only: HTML's rules would also find one in `x&notes`.
_ENTITY = re.compile(rb"&(?:lt|gt|quot|apos|amp|#\d{1,7}|#x[\da-fA-F]{1,6});")


@dataclass(frozen=True)
class Format:
    """A subclass is a format. An instance adds what one file's head says, and goes to workers."""

    name: ClassVar[str]  # As the option `format` takes it.
    title: ClassVar[str]  # For the summary, if it can be recognised.
    extensions: ClassVar[tuple[str, ...]] = ()
    items: ClassVar[Items] = Items.TYPES
    bytes_per_token: ClassVar[int] = 4  # At the least, for advice on memory.

    columns: tuple[str, ...] = ()  # Their names, if each line is a token.

    @classmethod
    def of(cls, head: Block, columns: str | None) -> Self:
        return cls()

    @classmethod
    def documents(cls, file: File, settings: ReadSettings) -> Iterator["Document"]:
        """One for the file, in which `scan` may start more."""
        format = cls.of(file.head(), settings.columns)
        for i, block in enumerate(file.blocks(whole_lines=bool(format.columns))):
            yield Document(None if i else file.name, format, block)

    def scan(self, scanner: Scanner, block: Block) -> None:
        scanner.words(block.data)

    def piece(self, scanner: Scanner) -> Piece:
        return Piece.scanned(self.items, scanner)


@dataclass(frozen=True)
class Document:
    """A document to scan. A long one comes as several, a block each."""

    name: str | None  # None continues the one before.
    format: Format
    block: Block
    read_as: str | None = None  # For the summary: what it is, if its file's name suggests another.


def column_names(columns: str | Sequence[str]) -> tuple[str, ...]:
    text = columns if isinstance(columns, str) else " ".join(map(str, columns))
    names = tuple(name.rstrip("/") for name in text.lower().replace(",", " ").split())
    if not set(names) & set(_ROLES[1]) or len(names) > 60:
        raise ParameterError(
            f"columns must be up to 60 names, one of them word, as in word,upos,lemma; not {text!r}"
        )
    return names


def given_columns(head: Block, declaration: bytes, option: str | None) -> tuple[str, ...]:
    """By the option, or else by the group of the pattern `declaration`. Empty with neither."""
    if option or not (declared := re.search(declaration, head.data)):
        return column_names(option) if option else ()
    try:
        return column_names(declared[1].decode(errors="replace"))
    except ParameterError as error:
        raise head.error(declared.start(), f"the declared {error}. Pass --columns.") from None


def scan_columns(
    scanner: Scanner, block: Block, columns: tuple[str, ...], vertical: bool, blank_breaks: bool
) -> None:
    places = [next((columns.index(n) for n in role if n in columns), -1) for role in _ROLES]
    if vertical:
        places[0] = -1  # Its ids follow no rule.
    lempos = "lempos" in columns and "lemma" not in columns
    roles = np.array(places, np.intc)
    scanner.table(block.data, roles, len(columns), vertical, lempos, blank_breaks)


def unescaped(data: bytes) -> bytes:
    return _ENTITY.sub(_character, data)


def _character(entity: re.Match[bytes]) -> bytes:
    """A tab or a line break would cut an item in two, so it becomes a space."""
    from html import unescape

    return re.sub(r"[\t-\r]", " ", unescape(entity[0].decode())).encode()
