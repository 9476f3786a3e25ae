"""The public calls. Each checks its parameters, then sequences reading, search and ordering."""

import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from senta.corpus.container import check_replaceable
from senta.corpus.corpus import Corpus
from senta.corpus.destination import check_destination
from senta.engine import search as engine
from senta.engine.tasks import row_dtype
from senta.engine.text import Alphabet
from senta.errors import ParameterError, check_choice, check_integer
from senta.results.evidence import Evidence
from senta.results.found import Found
from senta.results.order import SORT_KEYS, ordered
from senta.results.units import Units
from senta.runtime.resources import Allowance, Resources
from senta.sources import lists, reader
from senta.sources.drafts import drafts_for
from senta.sources.inputs import noting_paths, paths_in
from senta.sources.lists import ListItem, ListSource, read_lexicon, read_stopwords, words_of
from senta.sources.reader import ReadOptions
from senta.verbs import settings as verb_settings
from senta.verbs.grammar import Grammar
from senta.verbs.lexicon import Lexicon
from senta.verbs.profile import has_profile, load_profile
from senta.verbs.rows import no_rows
from senta.verbs.search import find_verbs
from senta.verbs.settings import VerbSearch

PathLike = str | os.PathLike[str]
_DISTANCES = (0, 1, 2, 3)
_ROWS_TO_RECOUNT = 3


def read(
    source: Any,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    client: Any = None,
    **options: Unpack[ReadOptions],
) -> Corpus:
    """Read a file, folder, saved corpus, or iterable of paths, texts, token lists or spaCy Docs.

    The options are format, language, tagger, columns, encoding, lowercase and dedupe. Untagged
    text is tagged when `language` is Estonian or `tagger` names a spaCy pipeline.
    """
    with Allowance(threads, memory, client).open() as resources:
        return _read(source, options, resources, tags=True)


def index(
    source: Any,
    path: PathLike,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    client: Any = None,
    **options: Unpack[ReadOptions],
) -> Corpus:
    """`read` and save. Tagged batches wait in a hidden folder, so an interrupted call resumes."""
    check_destination(path, paths_in(source))
    check_replaceable(path)
    with drafts_for(path) as drafts:
        with Allowance(threads, memory, client).open() as resources:
            corpus = _read(source, options, resources, tags=True, drafts=drafts)
        corpus.save(path)
    return corpus


def extract(
    source: Any,
    *,
    window: int = 10,
    max_gap: int | None = None,
    max_size: int = 6,
    measure: str = "me",
    stopwords: ListSource = (),
    min_count: int | None = None,
    sort: str = "score",
    top: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    work_dir: PathLike | None = None,
    client: Any = None,
    **options: Unpack[ReadOptions],
) -> Units:
    """SENTA: the contiguous and gapped n-grams whose association is a local maximum."""
    search = engine.checked(window, max_gap, max_size, measure)
    _check_common(min_count, sort, top)
    with Allowance(threads, memory, client, work_dir).open() as resources:
        stop_list = _affordable(() if stopwords is None else stopwords, "stopwords", resources)
        listed = read_stopwords(stop_list)
        corpus = _read(source, options, resources, tags=False)
        search = replace(
            search,
            min_count=int(min_count or engine.default_min_count(len(corpus))),
            stopwords=tuple(sorted(set(words_of(listed, corpus.settings.lowercase)))),
        )
        alphabet = Alphabet.plain(corpus, search.stopwords)
        empty = np.zeros(0, row_dtype(search.max_size, search.measure))
        parts = engine.find(corpus, alphabet, search, resources) if top != 0 else []
        rows = ordered([empty, *parts], sort, top, alphabet.words, resources)
    inputs = (*corpus.inputs, *paths_in(stop_list))
    found = Found(rows, alphabet.words, search, corpus.settings, len(corpus), inputs=inputs)
    evidence = Evidence(found, corpus, threads)
    return Units(found, evidence, (), _why_empty(found, top), (threads, memory))


def extract_verbs(
    source: Any,
    *,
    method: str = "clause",
    distances: Sequence[int] = _DISTANCES,
    max_size: int = 3,
    partners: Iterable[str] | None = None,
    lexicon: ListSource | None = None,
    profile: PathLike | None = None,
    min_count: int | None = None,
    sort: str = "score",
    top: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    work_dir: PathLike | None = None,
    client: Any = None,
    **options: Unpack[ReadOptions],
) -> Units:
    """Phrasal and idiomatic verbs in citation form, by the clause method or the papers' SENVA."""
    # The profile is read now too, so that its errors do not wait for hours of tagging.
    search = verb_settings.checked(
        method, distances, max_size, partners, load_profile(None, profile)
    )
    _check_common(min_count, sort, top)
    with Allowance(threads, memory, client, work_dir).open() as resources:
        lexicons = _affordable(() if lexicon is None else lexicon, "lexicon", resources)
        listed = None if lexicon is None else read_lexicon(lexicons)
        corpus = _read(source, options, resources, tags=True)
        search = replace(
            search,
            min_count=int(min_count or engine.default_min_count(len(corpus))),
            profile=load_profile(corpus.settings.language, profile),
        )
        known = None if listed is None else Lexicon.of(listed, corpus.settings.lowercase)
        resources.store.require(4 * len(corpus), "Searching this corpus")
        grammar = Grammar.of(corpus, search.profile)
        rows, notes = (
            find_verbs(grammar, search, known, resources) if top != 0 else (no_rows(search), [])
        )
        rows = ordered([rows], sort, top, grammar.words, resources)
    if method != "senva" and search.distances != _DISTANCES:
        notes.append("distances applies only to the method senva, so it is not used.")
    for note in notes:
        logging.getLogger("senta").warning(note)
    entries = None if known is None else known.entries
    inputs = (*corpus.inputs, *paths_in(lexicons), *paths_in(profile))
    found = Found(rows, grammar.words, search, corpus.settings, len(corpus), entries, None, inputs)
    remarks = _why_empty(found, top)
    if not has_profile(corpus.settings.language) and profile is None:
        remarks.append("neutral profile, see --language")
    return Units(
        found, Evidence(found, corpus, threads, grammar), notes, remarks, (threads, memory)
    )


def load(
    path: PathLike,
    corpus: Any = None,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    client: Any = None,
    **options: Unpack[ReadOptions],
) -> Units:
    """Open saved units. `explain` and `examples` also need the `corpus` that they came from."""
    found = Found.open(path)
    if corpus is None:
        return Units(found, limits=(threads, memory))
    with Allowance(threads, memory, client).open() as resources:
        tags = isinstance(found.search, VerbSearch)
        inputs = [*found.inputs]
        corpus = noting_paths(corpus, inputs)
        text = reader.read_like(corpus, found.reading, options, resources, tags, same=True)
    found = replace(found, inputs=(*inputs,))
    units = Units(found, Evidence(found, text, threads), limits=(threads, memory))
    if len(text) != found.tokens:
        difference = f"of {found.tokens:,} tokens, but this one has {len(text):,}"
    elif found.fingerprint is None:  # Not every saved list has one.
        is_same = all(units.explain(unit).count for unit in units[:_ROWS_TO_RECOUNT])
        difference = "" if is_same else "that has its phrases, and this one has not"
    else:
        difference = "" if found.fingerprint == text.fingerprint else "with other words than this"
    if difference:
        raise ParameterError(
            f"{path} came from a corpus {difference}. Give the same corpus, read the same way."
        )
    return units


def _read(
    source: Any, options: ReadOptions, resources: Resources, tags: bool, drafts: Path | None = None
) -> Corpus:
    inputs: list[Path] = []
    corpus = reader.read(noting_paths(source, inputs), options, resources, tags, drafts)
    return corpus if corpus.inputs == tuple(inputs) else replace(corpus, inputs=tuple(inputs))


def _affordable(source: ListSource, name: str, resources: Resources) -> list[ListItem]:
    items = lists.items_of(source, name)
    size = sum(len(item) if isinstance(item, str) else os.path.getsize(item) for item in items)
    resources.store.require(size * lists.BYTES_PER_BYTE, f"Reading the {name}")
    return items


def _check_common(min_count: int | None, sort: str, top: int | None) -> None:
    check_choice("sort", sort, SORT_KEYS)
    if min_count is not None:
        check_integer("min_count", min_count, 1, 1_000_000_000)
    if top is not None:
        check_integer("top", top, 0)


def _why_empty(found: Found, top: int | None) -> list[str]:
    if len(found.rows) or top == 0:
        return []
    if not found.tokens:
        return ["the input is empty"]
    return ["no candidate occurs min_count times and passes the filters"]
