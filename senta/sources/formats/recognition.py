"""What a file is, by its first lines. A test passes only where prose could not."""

import re
from collections.abc import Callable

from senta.sources.files import Block
from senta.sources.formats import columns, gutenberg, tagged
from senta.sources.formats.base import Format
from senta.sources.formats.conllu import Conllu
from senta.sources.formats.doc_lines import DocLines
from senta.sources.formats.numbered import Numbered
from senta.sources.formats.table import Table
from senta.sources.formats.text import Text
from senta.sources.formats.vertical import Vertical
from senta.sources.formats.xml import Xml

_OPENING_BYTES = 1 << 11  # Where a Project Gutenberg file first names its publisher.
_SENTENCE = re.compile(r"\S \S|\w[.!?。！？]|[^\x00-\u0dff]{8}")  # The last has no spaces.
_CONLLU = re.compile(
    rb"\s*+(?:#.*\n\s*+)*?"
    rb"(?:# *global\.columns|[\d.-]+(?:\t[^\t\n]+){5}\t(?:\d+|_)(?:\t[^\t\n]+){3}[ \t]*(?:\n|\Z))"
)
_JSON_RECORD = re.compile(rb'\s*\{[ \t]*"[^"\n]*"[ \t]*:[^\n]*(?:\}[ \t]*\n|\Z)')
_PROLOGUE = rb"\s*+(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)\s*+)*+"
_TEI = re.compile(
    _PROLOGUE + rb"<(?:(?:\w+:)?(?:TEI|teiCorpus)\b|[^<>]*www\.tei-c\.org/ns)", re.DOTALL
)
_DOC = re.compile(_PROLOGUE + rb"<doc(?:\s[^\n]*?)?>\s*+(?:[^<]|<p\b|</doc>|<a )", re.DOTALL)
_MARK_FIRST = re.compile(
    rb"\s*+[<{#]"
)  # Most prose has neither this nor a tab, and skips the tests.
_MARKUP_FIRST = re.compile(rb"\s*+<[\w?!]")
_TOKEN_STRUCTURE = re.compile(rb"(?m)^(?:<(?:s|sentence|g)\b[^<\n]*>|[.,])$")

# Signs that a file is not prose: bytes that it holds, as a quick test; a pattern; what it looks
# like; and what to do. Edition 1 reads as prose exactly the files that have none.
_CONVERT = "Convert it to plain text"
_SIGNS = (
    (b"global.columns", rb"(?m)^# *global\.columns", "CoNLL-U", "Pass --format conllu"),
    (b"\t", rb"(?m)^\d+(?:\t[^\t\n]+){9}[ \t]*$", "CoNLL-U", "Pass --format conllu"),
    (
        b"<",
        rb"(?m)^<(?:s|sentence)\b.*>\n+\S+[\t\n]|^<!-- #vrt",
        "a vertical file",
        "Pass --format vertical",
    ),
    (
        b"\t",
        rb"\A\s*+(?:\S+\t\S+\n+){4}",
        "a vertical file or a table",
        "Pass --format vertical if each line is a token, or --format table",
    ),
    (
        b"<",
        rb"(?is)\A\s*<(?:\?xml|!doctype|html|tei|(\w+)\b[^<>]*>.*</\1>)",
        "HTML, or XML other than TEI",
        "Pass --format xml to count the text of all its elements",
    ),
    (b"-->", rb"(?m)^[\d:]+[.,]\d{3} --> \d", "subtitles", _CONVERT),
    (
        b"{",
        rb'\A\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:',
        "JSON",
        "Convert it to JSON Lines",
    ),
    (
        b"\t",
        rb"\A\s*+(?:[^\t\n]+(?:\t[^\t\n]*){2,}\n+){3}",
        "a table",
        "Pass --format table, or --format vertical if each line is a token",
    ),
)


def _is_conllu(head: bytes) -> bool:
    return b"\t" in head and _CONLLU.match(head) is not None


def _is_tei(head: bytes) -> bool:
    return _TEI.match(head) is not None


def _is_json_lines(head: bytes) -> bool:
    return _JSON_RECORD.match(head) is not None


def _is_numbered(head: bytes) -> bool:
    if not re.match(rb"\s*+\d+\t", head):
        return False
    rows = columns.first_rows(head)
    if not all(len(row) == 2 and row[0].isdecimal() for row in rows):
        return False
    return columns.mostly(_SENTENCE.search(text) for _, text in rows)


def _is_vertical(head: bytes) -> bool:
    """A token on each line, and either structure tags or a column of tags or lemmas."""
    has_markup = _MARKUP_FIRST.match(head) is not None
    if has_markup and b"<!-- #vrt" in head:
        return True
    if not has_markup and b"\t" not in head:
        return False
    rows = columns.first_rows(head)
    are_words = [row[0] and " " not in row[0] and "</" not in row[0] for row in rows]
    if columns.nearly_all(len(row) > 1 for row in rows):
        return columns.mostly(are_words) and (has_markup or columns.are_annotated_tokens(rows))
    return has_markup and columns.nearly_all(are_words) and bool(_TOKEN_STRUCTURE.search(head))


def _is_tagged(head: bytes) -> bool:
    return tagged.likeness(head) is tagged.Likeness.SURE


def _is_doc_lines(head: bytes) -> bool:
    return _DOC.match(head) is not None


def _is_gutenberg(head: bytes) -> bool:
    return b"gutenberg" in head[:_OPENING_BYTES].lower() and gutenberg.has_start(head)


# In the order in which they are tried.
_TESTS: dict[type[Format], Callable[[bytes], bool]] = {
    Conllu: _is_conllu,
    Xml: _is_tei,
    Table: _is_json_lines,
    Numbered: _is_numbered,
    Vertical: _is_vertical,
    tagged.Tagged: _is_tagged,
    DocLines: _is_doc_lines,
}


def first_of(head: Block, *candidates: type[Format]) -> type[Format] | None:
    """The first of these formats that the file surely has."""
    return next((format for format in candidates if _TESTS[format](head.data)), None)


def recognised(head: Block, edition: int) -> type[Format]:
    """The format of a file whose name says nothing. One that is in doubt is refused."""
    doubt = _sign_in(head.data)
    if edition == 1 and not doubt:
        return Text
    may_be_tagged = tagged.likeness(head.data) is not tagged.Likeness.NONE
    may_have_structure = may_be_tagged or b"\t" in head.data or _MARK_FIRST.match(head.data)
    if may_have_structure and (format := first_of(head, *_TESTS)):
        return format
    if _is_gutenberg(head.data) and not _MARKUP_FIRST.match(head.data):
        return gutenberg.Gutenberg
    if may_be_tagged:
        doubt = doubt or (0, "words with tags attached", "Pass --format tagged")
    if not doubt:
        return Text
    offset, title, advice = doubt
    raise head.error(
        offset,
        f"this looks like {title}, not prose. {advice}, or pass --format text to count it as "
        "it is.",
    )


def _sign_in(head: bytes) -> tuple[int, str, str] | None:
    for needed, pattern, title, advice in _SIGNS:
        if needed in head and (match := re.search(pattern, head)):
            return match.start(), title, advice
    return None
