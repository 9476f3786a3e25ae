"""Whatever a user passes as a source, as documents to scan, or as pieces if it has tokens."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice
from pathlib import Path
from stat import S_ISREG
from typing import IO, TYPE_CHECKING, cast

from senta._core.scan import Scanner
from senta.corpus.corpus import Corpus, ReadSettings
from senta.errors import InputError, ParameterError
from senta.sources import compression, files, formats, outputs
from senta.sources.files import Block
from senta.sources.formats import documents_in
from senta.sources.formats.base import Document
from senta.sources.formats.conllu import Conllu
from senta.sources.formats.recognition import first_of
from senta.sources.formats.text import Text
from senta.sources.inputs import Source, corpus_files, files_in, is_saved, paths_in
from senta.sources.pieces import Items, Piece
from senta.tagging.spacy_pipeline import doc_sentences, is_doc

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

_PIECE_TOKENS = 1 << 20


@dataclass(frozen=True)
class SmallFile:
    """A file's bytes as stored, so that workers decompress it and need no shared disk."""

    data: bytes
    source: str
    name: str

    def documents(self, settings: ReadSettings) -> Iterator[Document]:
        return documents_in(io.BytesIO(self.data), self.source, self.name, settings)


Content = Document | SmallFile | Piece


def contents(source: Source, settings: ReadSettings) -> Iterator[Content]:
    if isinstance(source, str | os.PathLike):
        return _path(Path(source), settings)
    if isinstance(source, io.IOBase):
        name = os.path.basename(str(getattr(source, "name", "stream")))
        if isinstance(source, io.TextIOBase):
            settings = replace(settings, encoding=None)
        return documents_in(cast(IO[bytes], source), name, name, settings)
    if is_doc(source):
        return _values([source], settings)
    if hasattr(source, "fileids") and hasattr(source, "sents"):
        return chain.from_iterable(_token_lists(source.sents(f), str(f)) for f in source.fileids())
    if hasattr(source, "columns"):
        raise ParameterError("source must be one column of a data frame, as in frame['text']")
    if isinstance(source, bytes | dict | set | frozenset) or not isinstance(source, Iterable):
        raise ParameterError(
            "source must be a Corpus, a path, or a sequence of paths, texts or token lists, "
            f"not {type(source).__name__}"
        )
    return _values(source, settings)


def likely_tokens(source: Source) -> int:
    """A generous guess from the sizes of the files, for advice on memory."""
    paths = [path for path in paths_in(source) if os.path.exists(path)]
    total = 0
    for file in chain.from_iterable(files_in(p) if p.is_dir() else [p] for p in paths):
        size = file.stat().st_size * (4 if file.suffix.lower() in compression.SUFFIXES else 1)
        named = (f for f in formats.REGISTRY if {*f.extensions} & {*files.extensions(file.name)})
        total += size // max((f.bytes_per_token for f in named), default=Text.bytes_per_token)
    return total


def is_plain(source: Source) -> bool:
    """Whether no file in the source has a name that gives its format."""
    named = chain.from_iterable(corpus_files(p) if p.is_dir() else [p] for p in paths_in(source))
    return not any(formats.named_format(str(file), None) for file in named)


def conllu_files(
    source: Source, format: str | None, encoding: str | None
) -> Iterator[tuple[str, bytes, tuple[str, ...]]]:
    """The name, whole text and columns of each file in a source, for output that copies them."""
    sources = source if isinstance(source, list | tuple) else [source]
    paths = [Path(s) for s in sources if isinstance(s, str | os.PathLike) and not is_saved(s)]
    if len(paths) < len(sources):
        raise ParameterError("cupt output copies its input, so the source must be CoNLL-U files")
    for path in paths:
        for file in corpus_files(path) if path.is_dir() else [path]:
            whole = files.read_whole(file, encoding)
            is_named = formats.named_format(str(file), format) is Conllu
            if not is_named and (format or not first_of(whole.head(), Conllu)):
                raise InputError(f"{file}: cupt output needs CoNLL-U input (--format conllu).")
            yield str(file), whole.data, Conllu.of(whole.head(), None).columns


def _path(path: Path, settings: ReadSettings) -> Iterator[Content]:
    if str(path) == "-":
        yield from documents_in(sys.stdin.buffer, "standard input", "standard input", settings)
    elif os.path.isdir(path):
        for file in corpus_files(path):
            yield from _file(file, file.relative_to(path).as_posix(), settings, in_folder=True)
    elif os.path.exists(path):
        yield from _file(path, path.name, settings, in_folder=False)
    else:
        hint = " To read a string as text, put it in a list." if " " in str(path) else ""
        raise InputError(f"{str(path)[:200]}: no such file or folder.{hint}")


def _file(path: Path, name: str, settings: ReadSettings, in_folder: bool) -> Iterator[Content]:
    if is_saved(path):
        yield Piece.of(Corpus.open(path))
        return
    with path.open("rb") as file:
        if in_folder and outputs.starts_as_output(file.peek(outputs.HEAD_BYTES)):
            return
        status = os.fstat(file.fileno())
        if S_ISREG(status.st_mode) and status.st_size < files.BLOCK_BYTES // 4:
            yield SmallFile(file.read(), str(path), name)
        else:
            yield from documents_in(file, str(path), name, settings)


def _values(source: Iterable[object], settings: ReadSettings) -> Iterator[Content]:
    from_nltk = type(source).__module__.startswith("nltk.")
    rest = iter(source)
    # Only strings are read ahead: a generator may yield the same list again and again.
    first = [*islice(rest, 1)]
    if first and isinstance(first[0], str) and not from_nltk:
        first += islice(rest, 99)
        _refuse_file_names(first)
    for kind, numbered in groupby(enumerate(chain(first, rest), 1), _kind):
        if kind == "tokens":
            yield from _token_lists((tokens for _, tokens in numbered), "token lists")
        elif kind == "text" and from_nltk:  # `words()`, which marks no sentences.
            yield from _token_lists([(word for _, word in numbered)], "words", Items.UNBROKEN)
        else:
            for number, value in numbered:
                if isinstance(value, str):
                    yield from _text(value, f"text {number}", settings)
                elif isinstance(value, os.PathLike):
                    yield from _path(Path(value), settings)
                elif is_doc(value):
                    yield _doc(value, f"text {number}")


def _kind(numbered: tuple[int, object]) -> str:
    value = numbered[1]
    if type(value) is list:
        return "tokens"
    if isinstance(value, str):
        return "text"
    is_nan = type(value) is float and value != value
    is_missing = value is None or is_nan or type(value).__name__ == "NAType"  # An empty cell.
    return "other" if is_missing or isinstance(value, os.PathLike) or is_doc(value) else "tokens"


def _refuse_file_names(values: list[object]) -> None:
    """Also when some are mistyped."""
    texts = [value for value in values if isinstance(value, str)]
    if 2 * sum(map(os.path.exists, texts)) >= len(values) and not {*texts} & {".", "..", "/"}:
        raise ParameterError(
            "source holds file names, but strings are read as texts. Pass Path objects: "
            "[Path(name) for name in names]"
        )


def _text(text: str, name: str, settings: ReadSettings) -> Iterable[Document]:
    block = Block(files.with_line_feeds(text.replace("\0", " ").encode(errors="replace")), name)
    if settings.format in (None, "text"):
        return [Document(name, Text.like(settings), block)]
    format = formats.BY_NAME[str(settings.format)]
    if format not in formats.CONVERTED:
        return [Document(name, format.of(block.head(), settings.columns), block)]
    return documents_in(io.BytesIO(block.data), name, name, replace(settings, encoding="utf-8"))


def _token_lists(lists: Iterable[object], name: str, kind: Items = Items.LINES) -> Iterator[Piece]:
    scanner = Scanner()
    scanner.start_document(name)
    for number, tokens in enumerate(lists, 1):
        try:
            if isinstance(tokens, dict):
                raise TypeError("it is a dict; pass the texts that the records hold")
            scanner.sentence(tokens)
        except (TypeError, UnicodeEncodeError) as error:
            raise InputError(
                f"Sentence {number} of the source must be a list of valid strings ({error})."
            ) from None
        if len(scanner) > _PIECE_TOKENS:
            yield Piece.scanned(kind, scanner)
            scanner = Scanner()
    yield Piece.scanned(kind, scanner)


def _doc(doc: "Doc | Span", name: str) -> Piece:
    sentences, marked = doc_sentences(doc)
    language = doc.vocab.lang if doc.vocab.lang not in ("", "xx") else None
    return Piece.of_analysed(Items.TYPES if marked else Items.UNBROKEN, name, sentences, language)
