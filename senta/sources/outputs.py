"""Know senta's own output by its first bytes: it is no corpus, and only it may be replaced."""

import os
import re
import zipfile
from contextlib import suppress
from pathlib import Path

from senta.corpus import container
from senta.errors import InputError
from senta.sources.compression import SUFFIXES, decompressed

HEAD_BYTES = 1 << 12
TEI_START = """\
<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" type="lex-0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title>Multiword expressions found by senta</title></titleStmt>"""
_FIGURES = (
    rb"count,documents,ne,me,(?:\w+,)?score"
    rb"(?:,(?:elected|likely|headword|kind|known|rejected|distances|(?:example|source)_\d+))*"
)
_HEAD = re.compile(
    rb"(?:\xef\xbb\xbf)?phrase[\t,]" + _FIGURES.replace(b",", rb"[\t,]") + rb"\r?\n"
    rb'|\{"phrase":"[^\n]*","words":\['
    rb'|\{"tokens":\['
    rb"|<!doctype html>(?s:.*)<title>senta review"
    rb"|" + re.escape(TEI_START.encode())
)
SHEET_NAME = "units"
_SUFFIXES = (".tsv", ".csv", ".jsonl", ".xlsx", ".html", ".xml", ".units")


def starts_as_output(head: bytes) -> bool:
    return _HEAD.match(head) is not None


def head_of(path: str | os.PathLike[str]) -> bytes:
    with suppress(InputError), open(path, "rb") as file, decompressed(file, str(path)) as stream:
        return stream.read(HEAD_BYTES)
    return b""


def is_output(path: str | os.PathLike[str]) -> bool:
    """Whether senta wrote it: a table, a page, entries, spans or saved units."""
    head = head_of(path)
    if head.startswith(b"PK\x03\x04"):
        with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(path) as book:
            return f'<sheet name="{SHEET_NAME}"'.encode() in book.read("xl/workbook.xml")
    is_saved_units = head.startswith(container.MAGIC) and b'{"kind":"units"' in head
    return is_saved_units or starts_as_output(head)


def is_among_its_sources(path: Path) -> bool:
    """For a file in a corpus's folder. A shell makes an empty one for `> units.tsv`."""
    name = path.name.lower()
    if name.endswith(_SUFFIXES):
        return not path.stat().st_size or is_output(path)
    return (
        name.endswith(SUFFIXES) and name.rpartition(".")[0].endswith(_SUFFIXES) and is_output(path)
    )
