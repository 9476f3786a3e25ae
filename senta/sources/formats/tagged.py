"""Words with their tags attached: `dry/jj`, `dry_JJ`, `dry|ADJ`, and `dry|dry|ADJ` with a lemma."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise
from typing import Self

from senta._core.scan import Scanner
from senta.corpus.corpus import ReadSettings
from senta.sources.files import Block, File
from senta.sources.formats.base import Document, Format
from senta.sources.formats.columns import inferred_names, is_code, mostly, nearly_all
from senta.sources.pieces import Items, Piece

_SEPARATORS = "/_|"
_OPENING_BYTES = 1 << 11
_FEWEST_TOKENS = 4
_SHORT_TAG = re.compile(r"[a-z]{1,3}(?:[-+$*].*)?")
_FINAL = frozenset(".!?…。")
_PUNCTUATION = _FINAL | frozenset(",;:，、।")
_NOT_TEXT = re.compile(r"(?m)^# .*|</[a-z]+>|<[a-z]+(?: \w+=[^<>\n]*)?>")  # Comments and markup.


class Likeness(Enum):
    """How much a file looks like this format."""

    NONE = auto()
    DOUBTFUL = auto()
    SURE = auto()


def likeness(head: bytes) -> Likeness:
    opening = head[:_OPENING_BYTES]
    separators = len(opening) - len(opening.translate(None, _SEPARATORS.encode()))
    if separators < _FEWEST_TOKENS or 4 * separators < opening.count(b" "):
        return Likeness.NONE
    lines = _lines(opening)
    tokens = [token for line in lines for token in line]
    format = Tagged.of(Block(opening, ""), None)
    pairs = [(word, tag) for word, _, tag in map(format.parts, tokens) if tag and "//" not in word]
    if len(pairs) < _FEWEST_TOKENS or 2 * len(pairs) <= len(tokens):
        return Likeness.NONE
    punctuation = sum(word in _PUNCTUATION for word, _ in pairs)
    is_punctuated = 0 < 2 * punctuation < len(pairs)
    is_running_text = len(tokens) >= 2 * len(lines)
    tags = [tag for word, tag in pairs if any(map(str.isalpha, word))]
    # Neither `MAX_SIZE` nor `user_id` is a word with a tag.
    has_codes = mostly(not word.isupper() for word, _ in pairs) and mostly(
        is_code(tag) or (format.separator != "_" and _SHORT_TAG.fullmatch(tag)) for tag in tags
    )
    tags_repeat = 2 * len(set(tags)) < len(tags)
    all_are_tagged = 10 * len(pairs) >= 9 * len(tokens)
    if all_are_tagged and (is_punctuated or (is_running_text and has_codes)):
        return Likeness.SURE
    if is_punctuated or (all_are_tagged and tags_repeat and (is_running_text or has_codes)):
        return Likeness.DOUBTFUL
    return Likeness.NONE


@dataclass(frozen=True)
class Tagged(Format):
    name, title = "tagged", "words with tags attached"
    bytes_per_token = 7

    separator: str = "/"
    fields: tuple[str, ...] = ("word", "tag")
    ends_at_punctuation: bool = False  # Or else each line is a sentence.
    is_wrapped: bool = False  # Then only a blank line is a break.

    @classmethod
    def of(cls, head: Block, columns: str | None) -> Self:
        lines = _lines(head.data[: 4 * _OPENING_BYTES])
        tokens = [token for line in lines for token in line]
        separator = _separator(tokens)
        fields = tuple(columns.split(",")) if columns else _fields(tokens, separator)
        words = [[cls(separator=separator, fields=fields).parts(t)[0] for t in x] for x in lines]
        ends_of_lines = sum(line[-1] in _FINAL for line in words)
        ends_within = sum(
            word in _FINAL and following[:1].isalpha() and not following[0].islower()
            for line in words
            for word, following in pairwise(line)
        )
        is_wrapped = len(tokens) == len(lines) or (
            ends_within > ends_of_lines and 2 * ends_of_lines < len(lines)
        )
        return cls((), separator, fields, is_wrapped or 4 * ends_within > ends_of_lines, is_wrapped)

    @classmethod
    def documents(cls, file: File, settings: ReadSettings) -> Iterator[Document]:
        format = cls.of(file.head(), settings.columns)
        for i, block in enumerate(file.blocks(whole_lines=True)):
            yield Document(None if i else file.name, format, block)

    def parts(self, token: str) -> tuple[str, str, str]:
        """Its word, lemma and tag. The word may hold the separator, as `1/2/cd` does."""
        cells = token.rsplit(self.separator, len(self.fields) - 1)
        named = dict(zip(self.fields, cells, strict=False))
        word = named.get("word") or named.get("form") or named.get("token")
        if not word:
            return token, "", ""
        tag = named.get("upos") or named.get("pos") or named.get("tag", "")
        return word.replace("\\/", "/"), named.get("lemma", ""), tag

    def scan(self, scanner: Scanner, block: Block) -> None:
        data = block.data
        if b"# " in data or b">" in data:
            data = _NOT_TEXT.sub("\n\n", block.text()).encode()
        if self.is_wrapped:
            data = b"".join(line + b" " if line.strip() else b"\n" for line in data.splitlines())
        scanner.words(data)

    def piece(self, scanner: Scanner) -> Piece:
        tokens = scanner.items.lines().decode().split("\n")[:-1]
        types = "".join(
            f"{word}\t\t{lemma}\t{tag}\n" for word, lemma, tag in map(self.parts, tokens)
        )
        kind = Items.UNBROKEN if self.ends_at_punctuation else Items.TYPES
        return Piece(kind, types.encode(), scanner.stream(), scanner.names)


def _lines(opening: bytes) -> list[list[str]]:
    text = _NOT_TEXT.sub("\n", opening.decode(errors="replace"))
    return [tokens for line in text.split("\n") if (tokens := line.split())]


def _separator(tokens: list[str]) -> str:
    """The one inside most tokens. Of equals the first to come, since a tag may hold another."""
    inside = Counter(c for token in tokens for c in dict.fromkeys(token[1:-1]) if c in _SEPARATORS)
    return inside.most_common(1)[0][0] if inside else _SEPARATORS[0]


def _fields(tokens: list[str], separator: str) -> tuple[str, ...]:
    rows = [token.split(separator) for token in tokens]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    if width > 2 and nearly_all(len(row) >= width for row in rows):
        names = inferred_names([row for row in rows if len(row) == width])
        if {*names} - {"word", "-"}:
            return names
    return ("word", "tag")
