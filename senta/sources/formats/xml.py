"""TEI, plain or with `<w>` tokens, and on request the text of any other XML.

Expat streams it. No entity is expanded but those for single characters, and nothing that a file
refers to is opened.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NoReturn
from xml.parsers import expat

from senta.corpus.corpus import ReadSettings
from senta.errors import InputError
from senta.sources import files
from senta.sources.files import Block, File
from senta.sources.formats.base import Document, Format
from senta.sources.formats.passages import NO_BREAK, Passage, Words
from senta.sources.formats.text import Text

MAX_DEPTH = 256
_TEI_ROOTS = {"TEI", "TEI.2", "teiCorpus", "teiCorpus.2"}
_DOCUMENTS = {"TEI", "TEI.2", "doc"}
_LANGUAGE_HOLDERS = {*_TEI_ROOTS, "text", "body", "doc"}
# What editors add or strike out, and what is no running text.
_SKIPPED = {
    *("teiHeader", "front", "back", "note", "fw", "del", "rdg", "desc", "figDesc", "formula"),
    *("gap", "index", "incident", "kinesic", "vocal", "fs", "binaryObject"),
}
_SKIPPED_OUTSIDE_TEI = {"teiHeader", "script", "style"}
_SKIPPED_IN_CHOICE = {"sic", "orig", "abbr", "am"}
_BLOCKS = {
    *("body", "div", "p", "ab", "head", "s", "u", "sp", "speaker", "stage", "lg", "list", "item"),
    *("table", "row", "cell", "figure", "opener", "closer", "trailer", "byline", "dateline"),
    *("salute", "signed", "epigraph", "argument", "postscript", "castItem", "addrLine"),
    *(f"div{level}" for level in range(8)),
}
_LINE_BREAKS = {"lb", "pb", "cb", "br"}
_SPACED = {"l", "gap", "space", "label"}
_TOKENS = {"w", "pc"}
_INLINE_ANYWHERE = {*_TOKENS, *_LINE_BREAKS, "a", "b", "i", "em", "strong", "span", "hi"}
_WIDE_ENCODING = re.compile(rb"(?i)<\?xml[^>]*encoding *= *.(?:utf-?(?:16|32)|ucs)")
_LANGUAGE = re.compile(r"(?!und|mul|zxx)([a-z]{2,3})(?:[-_].*)?")


class Xml(Format):
    name, title = "xml", "TEI"
    extensions = (".xml", ".tei")

    @classmethod
    def documents(cls, file: File, settings: ReadSettings) -> Iterator[Document]:
        reader = _Reader(file, settings)
        for block in file.uncut_blocks():
            yield from reader.feed(block.data, is_last=False)
        yield from reader.feed(b"", is_last=True)


class _Reader:
    """Turns the parser's events into passages, and those into documents."""

    def __init__(self, file: File, settings: ReadSettings) -> None:
        self._file, self._settings = file, settings
        self._language = settings.language
        self._open: list[tuple[str, bool]] = []  # Each element, and whether it bounds a passage.
        self._is_tei, self._bodies, self._skipped = False, 0, 0  # The last two are depths.
        self._passage, self._passage_start = Passage(), 0
        self._documents, self._name = 0, file.name
        self._finished: list[tuple[tuple[int, str], Format, str]] = []
        self._last_document, self._bytes_fed = -1, 0

        is_recoded = file.encoding or isinstance(file.stream, io.TextIOBase)
        is_utf8 = is_recoded or _WIDE_ENCODING.match(file.head().data)
        self._parser = parser = expat.ParserCreate("utf-8" if is_utf8 else None)
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._characters
        parser.EntityDeclHandler, parser.SkippedEntityHandler = self._declared, self._undeclared
        parser.ExternalEntityRefHandler = self._external

    def feed(self, data: bytes, is_last: bool) -> Iterator[Document]:
        self._parse(data, is_last)
        finished, self._finished = self._finished, []
        for ((number, name), format), passages in groupby(finished, lambda entry: entry[:2]):
            block = Block("".join(text for *_, text in passages).encode(), self._file.source)
            yield Document(None if number == self._last_document else name, format, block)
            self._last_document = number

    def _parse(self, data: bytes, is_last: bool) -> None:
        self._bytes_fed += len(data)
        if not self._bytes_fed:
            return
        try:
            self._parser.Parse(data, is_last)
        except InputError:
            raise
        except expat.ExpatError as error:
            self._refuse(
                f"this is not well-formed XML ({expat.ErrorString(error.code)}). Repair it, or "
                "pass --encoding or --format if either is wrong."
            )
        except (LookupError, ValueError):
            self._refuse("its declared encoding cannot be used. Name it with --encoding.")
        held_from = self._passage_start if self._passage else self._parser.CurrentByteIndex
        if self._bytes_fed - held_from > files.MAX_RUN_BYTES:
            self._refuse(f"a tag or paragraph of over {files.MAX_RUN_BYTES >> 20} MiB. Split it.")

    def _start(self, qualified_name: str, attributes: dict[str, str]) -> None:
        name = qualified_name.rpartition(":")[2]
        if len(self._open) == MAX_DEPTH:
            self._refuse(f"elements are nested over {MAX_DEPTH} deep. Flatten them.")
        if not self._open:
            self._is_tei = name in _TEI_ROOTS or "tei-c.org" in attributes.get("xmlns", "")
        parent = self._open[-1][0] if self._open else None
        if name in _SPACED:
            self._characters(" ")
        if self._skipped or self._is_skipped(name, parent):
            self._skipped += 1
            self._open.append((name, False))
            return
        is_block = self._is_block(name, parent)
        if is_block:
            self._end_passage()
        self._open.append((name, is_block))
        self._bodies += name == "body"
        if name in _DOCUMENTS and parent:
            self._documents += 1
            own_name = attributes.get("xml:id") or attributes.get("id")
            self._name = own_name or f"{self._file.name} #{self._documents}"
        if name in _LANGUAGE_HOLDERS and not self._settings.language:
            code = _LANGUAGE.fullmatch(attributes.get("xml:lang", "").lower())
            self._language = code[1] if code else self._language
        if name in _LINE_BREAKS:
            self._characters(NO_BREAK if attributes.get("break") == "no" else "\n")
        elif name in _TOKENS and self._is_in_text():
            self._passage.open_word(attributes)
        elif (name, parent) == ("link", "linkGrp"):
            self._passage.link(attributes)

    def _end(self, _: str) -> None:
        name, is_block = self._open.pop()
        if self._skipped:
            self._skipped -= 1
            return
        if name in _TOKENS:
            self._passage.close_word()
        if is_block:
            self._end_passage(is_sentence=name == "s")
        self._bodies -= name == "body"

    def _is_skipped(self, name: str, parent: str | None) -> bool:
        if not self._is_tei:
            return name in _SKIPPED_OUTSIDE_TEI
        return name in _SKIPPED or (parent == "choice" and name in _SKIPPED_IN_CHOICE)

    def _is_block(self, name: str, parent: str | None) -> bool:
        """Outside TEI, an element is inline only by a well-known name, or in the midst of text."""
        if name in _BLOCKS or name in _DOCUMENTS or (name, parent) == ("seg", "u"):
            return True
        return not self._is_tei and name not in _INLINE_ANYWHERE and not self._passage

    def _is_in_text(self) -> bool:
        return not self._skipped and (self._bodies > 0 or not self._is_tei)

    def _characters(self, text: str) -> None:
        if self._is_in_text():
            if not self._passage:
                self._passage_start = self._parser.CurrentByteIndex
            self._passage.add(text)

    def _end_passage(self, is_sentence: bool = False) -> None:
        if not self._passage:
            return
        passage, self._passage = self._passage, Passage()
        document = (self._documents, self._name)
        if passage.is_tokenised():
            words = Words(language=self._language, marks_sentences=is_sentence)
            self._finished.append((document, words, passage.conllu()))
        else:
            prose = Text.like(replace(self._settings, language=self._language))
            self._finished.append((document, prose, passage.prose()))

    def _declared(self, name: str, is_parameter: bool, value: str | None, *_: str | None) -> None:
        """Parameter entities are never read, and external ones are refused where they are used."""
        if not is_parameter and value is not None and len(value) > 1:
            self._refuse_entity(name)

    def _undeclared(self, name: str, is_parameter: bool) -> None:
        """The DTD, which is not read, would give most of them as HTML does."""
        from html.entities import html5

        if not is_parameter:
            self._characters(html5.get(f"{name};") or self._refuse_entity(name))

    def _external(self, name: str | None, *_: str | None) -> int:
        self._refuse_entity(name or "")

    def _refuse_entity(self, name: str) -> NoReturn:
        self._refuse(
            f"senta does not expand the entity &{name};. If you trust the file, expand it first, "
            "as with xmllint --noent --loaddtd --dropdtd."
        )

    def _refuse(self, problem: str) -> NoReturn:
        line = self._parser.CurrentLineNumber
        raise Block(b"", self._file.source, line).error(0, problem) from None
