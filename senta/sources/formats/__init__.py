"""The registry of formats, and which one a file has. A new one is a module and an entry here."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO

from senta.corpus.corpus import ReadSettings
from senta.errors import InputError
from senta.sources.files import File, extensions
from senta.sources.formats import lines, table, tagged, text, tokens
from senta.sources.formats.base import Document, Format
from senta.sources.formats.conllu import Conllu
from senta.sources.formats.doc_lines import DocLines
from senta.sources.formats.numbered import Numbered
from senta.sources.formats.recognition import first_of, recognised
from senta.sources.formats.vertical import Vertical
from senta.sources.formats.xml import Xml

REGISTRY: tuple[type[Format], ...] = (
    text.Text,
    lines.LineTexts,
    tokens.Tokens,
    Conllu,
    Vertical,
    table.Table,
    tagged.Tagged,
    Numbered,
    Xml,
)
BY_NAME = {format.name: format for format in REGISTRY}
BY_EXTENSION = {extension: format for format in REGISTRY for extension in format.extensions}
CONVERTED = (Numbered, Xml)  # Their `documents` turn them into another format.

_OTHER_EXTENSIONS = re.compile(
    r"\.(x?html?|pdf|docx?|od[ts]|rtf|epub|xlsx?|json|zip|tar|tgz|srt|vtt)"
)


def documents_in(
    stream: IO[bytes], source: str, name: str, settings: ReadSettings
) -> Iterator[Document]:
    """`source` is for messages, and `name` for the document."""
    file = File(stream, source, name, settings.encoding)
    named = named_format(source, settings.format)
    format = _actual_format(file, named, settings)
    documents = format.documents(file, settings)
    if format is (named or text.Text):
        return documents
    first = (replace(d, read_as=d.read_as or format.title) for d in islice(documents, 1))
    return chain(first, documents)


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
    format = BY_EXTENSION.get(next((e for e in reversed(endings) if e != ".txt"), ""))
    # `novel.xml.txt` is text that was taken from XML, unless its content says otherwise.
    return None if format in (Xml, table.Table) and endings[-1] == ".txt" else format


def _actual_format(file: File, named: type[Format] | None, settings: ReadSettings) -> type[Format]:
    """XML and TSV are also what people call several other formats."""
    if named is None:
        return recognised(file.head(), settings.edition)
    if named is Xml:
        if format := first_of(file.head(), Xml, Conllu, Vertical, tagged.Tagged, DocLines):
            return format
        if not settings.format and file.head().data.strip():
            raise file.head().error(
                0,
                "this is not TEI. Pass --format xml to count the text of all its elements, or "
                "--format text to count it as it is.",
            )
    if not settings.format and not settings.text_column and extensions(file.source)[-1] == ".tsv":
        return first_of(file.head(), Conllu, Vertical) or named
    return named
