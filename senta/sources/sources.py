"""Whatever a user passes as a source, as a stream of things to scan."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, islice
from pathlib import Path
from typing import IO, Any, cast

from senta._core.scan import Scanner
from senta.corpus import container
from senta.corpus.corpus import Corpus, ReadSettings
from senta.errors import InputError, ParameterError
from senta.sources import compression, files, outputs
from senta.sources.files import Block, files_in, with_line_feeds
from senta.sources.formats import Layout, format_by_name, has_columns, layout_of
from senta.sources.inputs import paths_in
from senta.sources.pieces import Items, Part, Piece, SmallFile, parts_of
from senta.tagging.spacy_pipeline import doc_sentences, is_doc

Unread = Part | SmallFile | Piece
_PIECE_TOKENS = 1 << 20


def is_saved(source: Any) -> bool:
    """Whether the source is a path to a file that senta saved."""
    if not isinstance(source, str | os.PathLike) or not os.path.isfile(source):
        return False
    return container.has_magic(source) or Path(source).suffix.lower() == ".senta"


def likely_tokens(source: Any) -> int:
    """A generous guess from the sizes of the files, for advice on memory."""
    paths = [path for path in paths_in(source) if os.path.exists(path)]
    total = 0
    for file in chain.from_iterable(files_in(p) if p.is_dir() else [p] for p in paths):
        size = file.stat().st_size * (4 if file.suffix.lower() in compression.SUFFIXES else 1)
        total += size // (20 if has_columns(file.name) else 4)
    return total


def unread(source: Any, settings: ReadSettings) -> Iterator[Unread]:
    if isinstance(source, str | os.PathLike):
        return _path(Path(source), settings)
    if isinstance(source, io.IOBase):
        name = os.path.basename(str(getattr(source, "name", "stream")))
        if isinstance(source, io.TextIOBase):
            settings = replace(settings, encoding=None)
        return parts_of(cast(IO[bytes], source), name, name, settings)
    if is_doc(source):
        return _docs([(1, source)])
    if hasattr(source, "fileids") and hasattr(source, "sents"):  # An NLTK corpus reader.
        return chain.from_iterable(_token_lists(source.sents(f), str(f)) for f in source.fileids())
    if hasattr(source, "columns"):
        raise ParameterError("source must be one column of a data frame, as in frame['text']")
    if isinstance(source, bytes | dict | set | frozenset) or not isinstance(source, Iterable):
        raise ParameterError(
            "source must be a Corpus, a path, or a sequence of paths, texts or token lists, "
            f"not {type(source).__name__}"
        )
    return _items(source, settings)


def conllu_files(
    source: Any, format: str | None, encoding: str | None
) -> Iterator[tuple[str, bytes, tuple[str, ...]]]:
    """The name, whole text and columns of each file in a source, for output that copies them."""
    sources = source if isinstance(source, list | tuple) else [source]
    if not all(isinstance(path, str | os.PathLike) and not is_saved(path) for path in sources):
        raise ParameterError("cupt output copies its input, so the source must be CoNLL-U files")
    for path in map(Path, sources):
        for file in _corpus_files(path) if path.is_dir() else [path]:
            if (format or format_by_name(file.name, str(file))) != "conllu":
                raise InputError(f"{file}: cupt output needs CoNLL-U input (--format conllu).")
            whole = files.read_whole(file, encoding)
            yield str(file), whole.data, layout_of(whole, "conllu", None).names


def _refuse_file_names(items: list[Any]) -> None:
    """Also when some are mistyped."""
    texts = [item for item in items if isinstance(item, str)]
    if 2 * sum(map(os.path.exists, texts)) >= len(items) and not {*texts} & {".", "..", "/"}:
        raise ParameterError(
            "source holds file names, but strings are read as texts. Pass Path objects: "
            "[Path(name) for name in names]"
        )


def _path(path: Path, settings: ReadSettings) -> Iterator[Unread]:
    if str(path) == "-":
        yield from parts_of(sys.stdin.buffer, "standard input", "standard input", settings)
    elif os.path.isdir(path):
        for file in _corpus_files(path):
            yield from _file(file, file.relative_to(path).as_posix(), settings, in_folder=True)
    elif os.path.exists(path):
        yield from _file(path, path.name, settings)
    else:
        hint = " To read a string as text, put it in a list." if " " in str(path) else ""
        raise InputError(f"{str(path)[:200]}: no such file or folder.{hint}")


def _corpus_files(folder: Path) -> list[Path]:
    """Less what senta wrote there. `_file` knows a table with the name of a text."""
    found = [file for file in files_in(folder) if not outputs.is_among_its_sources(file)]
    own = [file for file in found if _is_saved_here(file)]
    if 0 < len(own) < len(found):
        found = [file for file in found if file not in own]
    saved = [file for file in found if file.suffix.lower() == ".senta"]
    if 0 < len(saved) < len(found):
        raise InputError(
            f"{saved[0]} is a saved corpus among other files, so their text might count twice. "
            "Move it, or name the files to read."
        )
    return found


def _is_saved_here(file: Path) -> bool:
    return file.suffix.lower() == ".senta" and container.is_in_source(file)


def _file(
    path: Path, name: str, settings: ReadSettings, in_folder: bool = False
) -> Iterator[Unread]:
    if is_saved(path):
        yield Piece.of(Corpus.open(path))
        return
    with path.open("rb") as file:
        if in_folder and outputs.starts_as_output(file.peek(outputs.HEAD_BYTES)):
            return
        if path.is_file() and path.stat().st_size < files.BLOCK_BYTES // 4:
            yield SmallFile(file.read(), str(path), name)
        else:
            yield from parts_of(file, str(path), name, settings)


def _kind(numbered: tuple[int, Any]) -> str:
    item = numbered[1]
    if type(item) is list:
        return "tokens"
    if isinstance(item, str):
        return "text"
    if isinstance(item, os.PathLike):
        return "path"
    if item is None or type(item).__name__ == "NAType" or (type(item) is float and item != item):
        return "missing"  # An empty cell of a data frame.
    return "doc" if is_doc(item) else "tokens"


def _items(source: Iterable[Any], settings: ReadSettings) -> Iterator[Unread]:
    from_nltk = type(source).__module__.startswith("nltk.")
    rest = iter(source)
    # Only strings are read ahead: a generator may yield the same list again and again.
    first = [*islice(rest, 1)]
    if first and isinstance(first[0], str) and not from_nltk:
        first += islice(rest, 99)
        _refuse_file_names(first)
    for kind, items in groupby(enumerate(chain(first, rest), 1), _kind):
        if kind == "path":
            for _, path in items:
                yield from _path(Path(path), settings)
        elif kind == "doc":
            yield from _docs(items)
        elif kind == "text" and from_nltk:  # `words()`: one long run of tokens.
            yield from _token_lists([(word for _, word in items)], "words", Items.RUNNING)
        elif kind == "text":
            yield from (_text(text, f"text {number}", settings) for number, text in items)
        elif kind == "tokens":
            yield from _token_lists((tokens for _, tokens in items), "token lists")


def _text(text: str, name: str, settings: ReadSettings) -> Part:
    block = Block(with_line_feeds(text.encode(errors="replace")), name)
    if settings.format is None:
        return Part(block, Layout("text"), name)
    return Part(block, layout_of(block, settings.format, settings.columns), name)


def _token_lists(sentences: Iterable[Any], name: str, kind: Items = Items.LINES) -> Iterator[Piece]:
    scanner = Scanner()
    scanner.start_document(name)
    for number, tokens in enumerate(sentences, 1):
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


def _docs(docs: Iterable[tuple[int, Any]]) -> Iterator[Piece]:
    for number, doc in docs:
        scanner = Scanner()
        scanner.start_document(f"text {number}")
        sentences, marked = doc_sentences(doc)
        for types in sentences:
            scanner.types(types)
        language = doc.vocab.lang if doc.vocab.lang not in ("", "xx") else None
        yield Piece.scanned(Items.TYPES if marked else Items.RUNNING, scanner, language)
