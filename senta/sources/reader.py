"""Read a source: scan it on the workers, then build, deduplicate and tag it as asked."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict, cast

from senta._core.vocabulary import Vocabulary
from senta.corpus.corpus import Corpus, ReadSettings
from senta.errors import ParameterError, check_choice
from senta.runtime import progress
from senta.runtime.memory import Store
from senta.runtime.resources import Resources
from senta.runtime.runners import finished, in_order
from senta.sources import files
from senta.sources.builder import Builder
from senta.sources.formats import FORMATS, column_names
from senta.sources.pieces import Part, Piece, SmallFile, scan
from senta.sources.sources import is_saved, likely_tokens, unread
from senta.sources.tag import tag

_READING = "Reading this much of the corpus"
_SCAN_PER_BYTE = 16  # A block of short tokens, all distinct, takes this many times its size.
_WORDS_PER_TYPE, _WORDS_PER_BYTE = 32, 12  # Bytes to normalise spellings, besides the table.
_DEDUPE_PER_TOKEN, _DEDUPE_PER_SENTENCE = 5, 64


class ReadOptions(TypedDict, total=False):
    format: str | None
    language: str | None
    tagger: str | None
    columns: str | Sequence[str] | None
    encoding: str | None
    lowercase: bool | None
    dedupe: bool


def read(
    source: Any, options: ReadOptions, resources: Resources, tags: bool, drafts: Path | None = None
) -> Corpus:
    """`tags`: tag untagged text if its language has a tagger. `drafts` keeps tagged batches."""
    given = _checked(options)
    if isinstance(source, Corpus) or is_saved(source):
        corpus = source if isinstance(source, Corpus) else Corpus.open(source)
        # The original spelling is kept, so these can still change.
        changes = {name: given[name] for name in ("language", "lowercase") if name in given}
        if (settings := replace(corpus.settings, **changes)) != corpus.settings:
            corpus = replace(corpus, settings=settings)
    else:
        corpus = _build(
            source, replace(ReadSettings(**given), dedupe=False, tagger=None), resources
        )
    resources.store.corpus_tokens = lambda: len(corpus)
    resources.store.require(
        _bytes_for_words(corpus), f"A vocabulary of {len(corpus.types):,} tokens"
    )
    if given.get("dedupe") and not corpus.settings.dedupe:
        for_sentences = _DEDUPE_PER_SENTENCE * len(corpus.sentence_starts)
        for_copy = _DEDUPE_PER_TOKEN * len(corpus) + for_sentences
        resources.store.require(_bytes_for_words(corpus) + for_copy, "Removing repeated sentences")
        corpus = corpus.deduplicated()
    if tags or "tagger" in given:
        corpus = tag(corpus, given.get("tagger"), resources, drafts)
    if len(corpus) and given.get("tagger") not in (None, corpus.settings.tagger):
        logging.getLogger("senta").warning("The corpus has tags already, so tagger is not used.")
    return corpus


def read_like(
    source: Any,
    model: ReadSettings,
    options: ReadOptions,
    resources: Resources,
    tags: bool,
    same: bool,
) -> Corpus:
    """Read as another corpus was, but for the options given. `same`: it is the very same text."""
    usual = (
        model.as_options() if same else {"language": model.language, "lowercase": model.lowercase}
    )
    usual.pop("by", None)
    given = {name: value for name, value in options.items() if value is not None}
    corpus = read(
        source, cast(ReadOptions, usual | {"tagger": None} | given), resources, tags=False
    )
    return tag(corpus, model.tagger, resources, None) if tags or (same and model.tagger) else corpus


def _checked(options: ReadOptions) -> dict[str, Any]:
    if unknown := set(options) - set(ReadOptions.__annotations__):
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    files.check_encoding(given.get("encoding"))
    if "format" in given:
        check_choice("format", given["format"], FORMATS)
    if "columns" in given:
        given["columns"] = ",".join(column_names(given["columns"]))
    if "tagger" in given:
        if not isinstance(given["tagger"], str | os.PathLike):
            raise ParameterError(
                "tagger must be the name or folder of a spaCy pipeline. To use a loaded one, pass "
                "nlp.pipe(texts) as the source."
            )
        given["tagger"] = str(given["tagger"])
    if "lowercase" in given:
        given["lowercase"] = bool(given["lowercase"])
    if "language" in given:
        code = re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", str(given["language"]).lower())
        if not code:
            raise ParameterError(
                f"language must be a code such as et, en or de, not {given['language']!r}"
            )
        given["language"] = {"est": "et", "eng": "en", "deu": "de"}.get(code[1], code[1])
    return given


def _bytes_for_words(corpus: Corpus) -> int:
    """What `corpus.words` takes, which every use of a corpus begins with."""
    types, length = len(corpus.types), len(corpus.types.data)
    table = Vocabulary().bytes_to_add(types, length)
    return table + _WORDS_PER_TYPE * types + _WORDS_PER_BYTE * length


def _build(source: Any, settings: ReadSettings, resources: Resources) -> Corpus:
    builder = Builder(settings)
    resources.store.corpus_tokens = lambda: max(len(builder), likely_tokens(source))
    for pieces in in_order(resources.runner, _scans(source, settings, resources)):
        for piece in pieces:
            with resources.store.grow(builder.bytes_to_add(piece), _READING):
                builder.add(piece)
        progress.report("reading", len(builder))
    resources.store.require(builder.bytes_to_finish(), _READING)
    return builder.finish()


def _scans(
    source: Any, settings: ReadSettings, resources: Resources
) -> Iterator[Future[list[Piece]]]:
    """Small files and texts share a task, so that a million of them cost no more than one."""
    job: list[Part | SmallFile] = []
    size = 0
    for item in unread(source, settings):
        if not isinstance(item, Piece):
            job.append(item)
            size += len(item.block.data) if isinstance(item, Part) else 3 * len(item.data)
        if job and (isinstance(item, Piece) or size >= files.BLOCK_BYTES // 2):
            yield resources.runner.submit(scan_block, tuple(job), size, settings, resources.store)
            job, size = [], 0
        if isinstance(item, Piece):
            yield finished([item])
    if job:
        yield resources.runner.submit(scan_block, tuple(job), size, settings, resources.store)


def scan_block(
    job: tuple[Part | SmallFile, ...], size: int, settings: ReadSettings, store: Store
) -> list[Piece]:
    with store.grow(_SCAN_PER_BYTE * size, _READING):
        return scan(job, settings)
