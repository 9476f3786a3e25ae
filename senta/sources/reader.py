"""Read a source: scan it on the workers, then build, deduplicate and tag it as asked."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path
from typing import TypedDict, cast

from senta._core.scan import Scanner
from senta._core.vocabulary import Vocabulary
from senta.corpus.arcs import BYTES_PER_ARC
from senta.corpus.corpus import EDITION, Corpus, ReadSettings
from senta.errors import ParameterError, check_choice
from senta.runtime import progress
from senta.runtime.memory import Store
from senta.runtime.resources import Resources
from senta.runtime.runners import finished, in_order
from senta.sources import files, formats
from senta.sources.builder import READING, Builder
from senta.sources.documents import SmallFile, contents, is_plain, likely_tokens
from senta.sources.formats.base import Document, Format, column_names
from senta.sources.inputs import Source, is_saved
from senta.sources.pieces import Piece
from senta.sources.tag import tag

_SCAN_PER_BYTE = 16  # A block of short tokens, all distinct, takes this many times its size.
_WORDS_PER_TYPE, _WORDS_PER_BYTE = 32, 12  # Bytes to normalise spellings, besides the table.
_DEDUPE_PER_TOKEN, _DEDUPE_PER_SENTENCE = 5, 64


class ReadOptions(TypedDict, total=False):
    format: str | None
    language: str | None
    tagger: str | None
    columns: str | Sequence[str] | None
    text_column: str | None
    encoding: str | None
    lowercase: bool | None
    dedupe: bool


def read(
    source: Source,
    options: ReadOptions,
    resources: Resources,
    tags: bool,
    drafts: Path | None = None,
    edition: int = EDITION,
) -> Corpus:
    """`tags`: tag untagged text if its language has a tagger. `drafts` keeps tagged batches."""
    asked = replace(_checked(options), edition=edition)
    if isinstance(source, Corpus) or is_saved(source):
        corpus = source if isinstance(source, Corpus) else Corpus.open(source)
        # The original spelling is kept, so these can still change.
        language = asked.language or corpus.settings.language
        lowercase = (corpus.settings if options.get("lowercase") is None else asked).lowercase
        settings = replace(corpus.settings, language=language, lowercase=lowercase)
        if settings != corpus.settings:
            corpus = replace(corpus, settings=settings)
    else:
        corpus = _build(source, replace(asked, dedupe=False, tagger=None), resources)
    resources.store.corpus_tokens = lambda: len(corpus)
    resources.store.require(
        _bytes_for_words(corpus), f"A vocabulary of {len(corpus.types):,} tokens"
    )
    if asked.dedupe and not corpus.settings.dedupe:
        for_sentences = _DEDUPE_PER_SENTENCE * len(corpus.sentence_starts)
        per_token = _DEDUPE_PER_TOKEN + (BYTES_PER_ARC if corpus.arcs else 0)
        for_copy = per_token * len(corpus) + for_sentences
        resources.store.require(_bytes_for_words(corpus) + for_copy, "Removing repeated sentences")
        corpus = corpus.deduplicated()
    if tags or asked.tagger is not None:
        corpus = tag(corpus, asked.tagger, resources, drafts)
    if len(corpus) and asked.tagger not in (None, corpus.settings.tagger):
        logging.getLogger("senta").warning("The corpus has tags already, so tagger is not used.")
    return corpus


def read_like(
    source: Source,
    model: ReadSettings,
    options: ReadOptions,
    resources: Resources,
    tags: bool,
    same: bool,
) -> Corpus:
    """Read as another corpus was, but for the options given. `same`: it is the very same text."""
    names = ReadOptions.__annotations__ if same else ("language", "lowercase", "text_column")
    usual = {name: value for name, value in model.as_options().items() if name in names}
    if model.edition > 1 and model.format in ("lines", "tokens") and is_plain(source):
        usual["format"] = model.format
    given = {name: value for name, value in options.items() if value is not None}
    merged = cast(ReadOptions, usual | {"tagger": None} | given)
    corpus = read(source, merged, resources, False, None, model.edition)
    if (
        settings := replace(corpus.settings, by=model.by, edition=model.edition)
    ) != corpus.settings:
        corpus = replace(corpus, settings=settings)
    return tag(corpus, model.tagger, resources, None) if tags or (same and model.tagger) else corpus


def _checked(options: ReadOptions) -> ReadSettings:
    if unknown := set(options) - set(ReadOptions.__annotations__):
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    files.check_encoding(encoding := options.get("encoding"))
    if (format := options.get("format")) is not None:
        check_choice("format", format, tuple(formats.BY_NAME))
    if (columns := options.get("columns")) is not None:
        columns = ",".join(column_names(columns))
    if (tagger := options.get("tagger")) is not None:
        if not isinstance(tagger, str | os.PathLike):
            raise ParameterError(
                "tagger must be the name or folder of a spaCy pipeline. To use a loaded one, pass "
                "nlp.pipe(texts) as the source."
            )
        tagger = str(tagger)
    if (language := options.get("language")) is not None:
        if not (code := re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", str(language).lower())):
            raise ParameterError(f"language must be a code such as et, en or de, not {language!r}")
        language = {"est": "et", "eng": "en", "deu": "de"}.get(code[1], code[1])
    lowercase = options.get("lowercase") is None or bool(options["lowercase"])
    dedupe = bool(options.get("dedupe"))
    if (text_column := options.get("text_column")) is not None:
        text_column = str(text_column)
    settings = ReadSettings(format, language, tagger, columns, encoding, lowercase, dedupe)
    return replace(settings, text_column=text_column)


def _bytes_for_words(corpus: Corpus) -> int:
    """What `corpus.words` takes, which every use of a corpus begins with."""
    types, length = len(corpus.types), len(corpus.types.data)
    table = Vocabulary().bytes_to_add(types, length)
    return table + _WORDS_PER_TYPE * types + _WORDS_PER_BYTE * length


def _build(source: Source, settings: ReadSettings, resources: Resources) -> Corpus:
    builder = Builder(settings, resources.store)
    resources.store.corpus_tokens = lambda: max(len(builder), likely_tokens(source))
    for pieces in in_order(resources.runner, _scans(source, settings, resources)):
        for piece in pieces:
            builder.add(piece)
        progress.report("reading", len(builder))
    return builder.finish()


def _scans(
    source: Source, settings: ReadSettings, resources: Resources
) -> Iterator[Future[list[Piece]]]:
    """Small files and texts share a task, so that a million of them cost no more than one."""
    job: list[Document | SmallFile] = []
    size = 0
    for entry in contents(source, settings):
        if not isinstance(entry, Piece):
            job.append(entry)
            size += len(entry.block.data) if isinstance(entry, Document) else 3 * len(entry.data)
        if job and (isinstance(entry, Piece) or size >= files.BLOCK_BYTES // 2):
            yield resources.runner.submit(scan_block, tuple(job), size, settings, resources.store)
            job, size = [], 0
        if isinstance(entry, Piece):
            yield finished([entry])
    if job:
        yield resources.runner.submit(scan_block, tuple(job), size, settings, resources.store)


def scan_block(
    job: tuple[Document | SmallFile, ...], size: int, settings: ReadSettings, store: Store
) -> list[Piece]:
    """The part of reading that runs on workers. Neighbours in one format share a piece."""
    opened = (c.documents(settings) if isinstance(c, SmallFile) else [c] for c in job)
    with store.grow(_SCAN_PER_BYTE * size, READING):
        by_format = groupby(chain.from_iterable(opened), lambda document: document.format)
        return [_scanned(format, documents) for format, documents in by_format]


def _scanned(format: Format, documents: Iterator[Document]) -> Piece:
    scanner, read_as = Scanner(), []
    for document in documents:
        if document.read_as:
            read_as.append((document.block.source, document.read_as))
        if document.name is not None:
            scanner.start_document(document.name)
        known = len(scanner.items)
        document.format.scan(scanner, document.block)
        try:
            scanner.items.lines(known).decode()
        except UnicodeDecodeError:
            document.block.text()  # Raises, with the line.
            raise
    return replace(format.piece(scanner), read_as=tuple(read_as))
