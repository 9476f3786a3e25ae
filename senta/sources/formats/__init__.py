"""The registry of formats, and which one a file has. A new one is a module and an entry here."""

import re
from collections.abc import Iterator
from typing import IO

from senta.corpus.corpus import ReadSettings
from senta.errors import InputError
from senta.sources.files import Block, File, extensions
from senta.sources.formats import conllu, lines, text, tokens, vertical
from senta.sources.formats.base import Document, Format

# In the order in which their signs are tried.
REGISTRY: tuple[type[Format], ...] = (
    text.Text,
    lines.LineTexts,
    tokens.Tokens,
    conllu.Conllu,
    vertical.Vertical,
)
BY_NAME = {format.name: format for format in REGISTRY}
BY_EXTENSION = {extension: format for format in REGISTRY for extension in format.extensions}

_OTHER_EXTENSIONS = re.compile(
    r"\.(xml|tei|x?html?|pdf|docx?|od[ts]|rtf|epub|xlsx?|[ct]sv|(nd)?jsonl?|parquet|zip|tar|tgz"
    r"|srt|vtt)"
)
_OTHER_SIGNS = {
    "XML or HTML": (b"<", rb"(?is)\A\s*<(?:\?xml|!doctype|html|tei|(\w+)\b[^<>]*>.*</\1>)"),
    "subtitles": (b"-->", rb"(?m)^[\d:]+[.,]\d{3} --> \d"),
    "JSON": (b"{", rb'\A\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:'),
    "a table": (b"\t", rb"\A\s*+(?:[^\t\n]+(?:\t[^\t\n]*){2,}\n+){3}"),
}
_NOT_PROSE = [
    *((sign, f.title, f"Pass --format {f.name}") for f in REGISTRY for sign in f.signs),
    *((sign, title, "Convert it to plain text") for title, sign in _OTHER_SIGNS.items()),
]


def documents_in(
    stream: IO[bytes], source: str, name: str, settings: ReadSettings
) -> Iterator[Document]:
    """`source` is for messages, and `name` for the document."""
    file = File(stream, source, name, settings.encoding)
    format = named_format(source, settings.format) or _recognised(file.head())
    return format.documents(file, settings)


def named_format(path: str, option: str | None) -> type[Format] | None:
    """By the option, or else by the extension. `corpus.tok.txt` counts as `.tok`."""
    if option:
        return BY_NAME.get(option)
    endings = extensions(path)
    if endings and endings[-1] not in BY_EXTENSION and _OTHER_EXTENSIONS.fullmatch(endings[-1]):
        raise InputError(
            f"{path}: senta does not read {endings[-1]} files. Convert it to plain text or "
            "CoNLL-U, or pass --format if it is one of those already."
        )
    return BY_EXTENSION.get(next((e for e in reversed(endings) if e != ".txt"), ""))


def _recognised(head: Block) -> type[Format]:
    """A file whose name says nothing must be prose."""
    for (needed, pattern), title, advice in _NOT_PROSE:
        if needed in head.data and (match := re.search(pattern, head.data)):
            raise head.error(
                match.start(),
                f"this looks like {title}, not prose. {advice}, or pass --format text to "
                "count it as it is.",
            )
    return text.Text
