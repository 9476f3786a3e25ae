"""The public calls. Each checks its parameters, then sequences reading, search and ranking."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil, sqrt
from pathlib import Path
from typing import Unpack

import numpy as np

from senta._core.layout import MAX_OFFSET
from senta.corpus.container import check_replaceable
from senta.corpus.corpus import Corpus
from senta.corpus.destination import check_destination
from senta.errors import ParameterError, check_choice, check_integer
from senta.listing import Listing
from senta.methods import NGRAM_METHODS, VERB_METHODS
from senta.methods.base import Method
from senta.methods.terms import Terms
from senta.methods.verbs.method import DISTANCES
from senta.methods.verbs.profile import load_profile
from senta.ranking.lexicon import lexicon_of
from senta.ranking.order import SORT_KEYS, ordered
from senta.ranking.rank import Candidates, final_scores
from senta.ranking.reviews import reviewed
from senta.runtime.memory import Store
from senta.runtime.resources import Allowance, ClientOrAddress, Resources
from senta.sources import lists, reader
from senta.sources.drafts import drafts_for
from senta.sources.inputs import Source, noting_paths, paths_in
from senta.sources.lists import ListItem, ListSource
from senta.sources.reader import ReadOptions
from senta.tagging.coverage import lack_of_lemmas
from senta.units import Units

PathLike = str | os.PathLike[str]
_ROWS_TO_RECOUNT = 3
_SMALL_CORPUS = 500_000  # Tokens.


def read(
    source: Source,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    client: ClientOrAddress = None,
    **options: Unpack[ReadOptions],
) -> Corpus:
    """Read a file, folder, saved corpus, or iterable of paths, texts, token lists or spaCy Docs.

    The options are format, language, tagger, columns, encoding, lowercase and dedupe. Untagged
    text is tagged when `language` is Estonian or `tagger` names a spaCy pipeline.
    """
    with Allowance(threads, memory, client).open() as resources:
        return _read(source, options, resources, tags=True)


def index(
    source: Source,
    path: PathLike,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    client: ClientOrAddress = None,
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
    source: Source,
    *,
    method: str = "context",
    by: str = "word",
    pattern: str | None = None,
    window: int = 10,
    max_gap: int | None = None,
    max_size: int = 6,
    measure: str = "me",
    stopwords: ListSource = (),
    lexicon: ListSource | None = None,
    min_count: int | None = None,
    sort: str = "score",
    top: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    work_dir: PathLike | None = None,
    client: ClientOrAddress = None,
    **options: Unpack[ReadOptions],
) -> Units:
    """Contiguous and gapped multiword units, best first.

    The method `context` ranks all that may be expressions. `senta` is the papers' method, which
    lists the local maxima of association, and `all` lists every frequent n-gram. Each counts
    `by` word or by lemma, and keeps the units whose usual tags match a `pattern` like `ADJ* NOUN+`.
    """
    settings = {"window": window, "max_gap": max_gap, "max_size": max_size, "measure": measure}
    settings |= {"by": by, "pattern": pattern}
    chosen = NGRAM_METHODS[check_choice("method", method, NGRAM_METHODS)].checked(settings)
    allowance = Allowance(threads, memory, client, work_dir)
    stop_list = _affordable(stopwords, "stopwords", allowance)
    stop_text = lists.read_stopwords(stop_list)

    def adapt(corpus: Corpus) -> Method:
        words = lists.words_of(stop_text, corpus.settings)
        return replace(chosen, stopwords=tuple(sorted(set(words))))

    request = _Request(source, options, min_count, sort, top, lexicon, paths_in(stop_list))
    return request.run(chosen.needs_tags or bool(pattern), adapt, allowance)


def extract_terms(
    source: Source,
    *,
    pattern: str | None = None,
    max_size: int = 6,
    lexicon: ListSource | None = None,
    min_count: int | None = None,
    sort: str = "score",
    top: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    work_dir: PathLike | None = None,
    client: ClientOrAddress = None,
    **options: Unpack[ReadOptions],
) -> Units:
    """A domain's multiword terms, best first. It counts lemmas and uses tags where it has them."""
    settings = {"window": MAX_OFFSET, "max_gap": 0, "max_size": max_size, "measure": "me"}
    chosen = Terms.checked(settings | {"by": "word", "pattern": pattern})

    def adapt(corpus: Corpus) -> Method:
        return replace(chosen, by="word" if lack_of_lemmas(corpus) else "usual lemma")

    request = _Request(source, options, min_count, sort, top, lexicon, [])
    return request.run(True, adapt, Allowance(threads, memory, client, work_dir))


def extract_verbs(
    source: Source,
    *,
    method: str | None = None,
    distances: Sequence[int] = DISTANCES,
    max_size: int | None = None,
    partners: Iterable[str] | None = None,
    kinds: Iterable[str] | None = None,
    lexicon: ListSource | None = None,
    profile: PathLike | None = None,
    min_count: int | None = None,
    sort: str = "score",
    top: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    work_dir: PathLike | None = None,
    client: ClientOrAddress = None,
    **options: Unpack[ReadOptions],
) -> Units:
    """Phrasal and idiomatic verbs in citation form, best first.

    The method is `syntax` for a parsed corpus and `clause` for any other. `senva` is the papers'.
    """
    # The profile is read now too, so that its errors do not wait for hours of tagging.
    settings = {"distances": distances, "max_size": max_size, "partners": partners}
    settings["kinds"] = kinds
    settings["profile"] = load_profile(None, profile)._asdict()
    settings = {name: [*v] if isinstance(v, Iterator) else v for name, v in settings.items()}
    names = (
        ("syntax", "clause") if method is None else [check_choice("method", method, VERB_METHODS)]
    )
    options_for = [VERB_METHODS[name].checked(settings) for name in names]

    def adapt(corpus: Corpus) -> Method:
        chosen = options_for[0 if corpus.is_parsed else -1]
        return replace(chosen, profile=chosen.profile_for(corpus.settings.language, profile))

    request = _Request(source, options, min_count, sort, top, lexicon, paths_in(profile))
    return request.run(True, adapt, Allowance(threads, memory, client, work_dir))


def load(
    path: PathLike,
    corpus: Source | None = None,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    client: ClientOrAddress = None,
    **options: Unpack[ReadOptions],
) -> Units:
    """Open saved units. `explain` and `examples` also need the `corpus` that they came from."""
    listing, allowance = Listing.open(path), Allowance(threads, memory, client)
    if corpus is None:
        return Units(listing, None, allowance.local())
    inputs, tags = [*listing.inputs], listing.method.needs_tags
    with allowance.open() as resources:
        source = noting_paths(corpus, inputs)
        text = reader.read_like(source, listing.reading, options, resources, tags, same=True)
        _check_same(path, listing, text)
        search = listing.method.start(text, resources)
    listing = replace(listing, inputs=tuple(inputs))
    units = Units(listing, search, allowance.local())
    rows_to_recount = units[: _ROWS_TO_RECOUNT if listing.fingerprint is None else 0]
    if not all(units.explain(unit).count for unit in rows_to_recount):
        raise _other_corpus(path, "that has its phrases, and this one has not")
    return units


def default_min_count(tokens: int, copies: int = 1) -> int:
    """Gapped n-grams repeat by chance more often as a corpus grows, and crowd out real ones."""
    if tokens <= _SMALL_CORPUS:
        return 2
    return copies * max(2, ceil(sqrt(tokens / copies / _SMALL_CORPUS)))


@dataclass(frozen=True)
class _Request:
    """The parameters that every method takes."""

    source: Source
    options: ReadOptions
    min_count: int | None
    sort: str
    top: int | None
    lexicon: ListSource | None
    other_inputs: list[Path]

    def run(self, tags: bool, adapt: Callable[[Corpus], Method], allowance: Allowance) -> Units:
        """`adapt` gives the method, once the corpus has settled its language and letter case."""
        check_choice("sort", self.sort, SORT_KEYS)
        if self.min_count is not None:
            check_integer("min_count", self.min_count, 1, 1_000_000_000)
        if self.top is not None:
            check_integer("top", self.top, 0)
        files = _affordable(self.lexicon, "lexicon", allowance)
        entries = lists.read_entries(files)
        with allowance.open() as resources:
            corpus = _read(self.source, self.options, resources, tags)
            verdicts = lists.verdicts(entries)
            lexicon = None if self.lexicon is None else lexicon_of(verdicts, corpus.settings)
            method = adapt(corpus)
            corpus = corpus.counted_by(method.by)
            search = method.start(corpus, resources)
            tokens = len(search.counted(resources))
            min_count = int(self.min_count or default_min_count(tokens, search.copies))
            method = search.method = replace(search.method, min_count=min_count)
            nothing = Candidates([np.zeros(0, method.dtype)])
            candidates = nothing if self.top == 0 else search.find(resources, lexicon is not None)
            parts, notes = final_scores(candidates, lexicon, search, resources.store)
            texts = candidates.texts
            del candidates
            rows = ordered(parts, self.sort, self.top, search.words, resources)
        notes += method.notes
        for note in notes:
            logging.getLogger("senta").warning(note)
        table = method.table(rows, search.words, lexicon, texts)
        table, reviews = reviewed(table, entries, search, corpus.settings)
        inputs = (*corpus.inputs, *paths_in(files), *self.other_inputs)
        listing = Listing(table, method, corpus.settings, len(corpus), lexicon, inputs, reviews)
        remarks = [] if len(rows) or self.top == 0 else [_why_empty(corpus)]
        return Units(listing, search, allowance.local(), notes, remarks)


def _read(
    source: Source,
    options: ReadOptions,
    resources: Resources,
    tags: bool,
    drafts: Path | None = None,
) -> Corpus:
    inputs: list[Path] = []
    corpus = reader.read(noting_paths(source, inputs), options, resources, tags, drafts)
    return corpus if corpus.inputs == tuple(inputs) else replace(corpus, inputs=tuple(inputs))


def _affordable(source: ListSource | None, name: str, allowance: Allowance) -> list[ListItem]:
    items = [] if source is None else lists.items_of(source, name)
    if size := sum(len(item) if isinstance(item, str) else os.path.getsize(item) for item in items):
        Store(allowance.memory).require(size * lists.BYTES_PER_BYTE, f"Reading the {name}")
    return items


def _check_same(path: PathLike, listing: Listing, text: Corpus) -> None:
    if len(text) != listing.tokens:
        raise _other_corpus(path, f"of {listing.tokens:,} tokens, but this one has {len(text):,}")
    if listing.fingerprint not in (None, text.fingerprint):
        raise _other_corpus(path, "with other words than this")


def _other_corpus(path: PathLike, difference: str) -> ParameterError:
    return ParameterError(
        f"{path} came from a corpus {difference}. Give the same corpus, read the same way."
    )


def _why_empty(corpus: Corpus) -> str:
    if not len(corpus):
        return "the input is empty"
    return "no candidate occurs min_count times and passes the filters"
