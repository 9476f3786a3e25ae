"""What the corpus shows of many units at once: examples, variants, complements and fillers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from senta._core.arrays import Ids, Records
from senta._core.layout import MATCH
from senta._core.vocabulary import Vocabulary
from senta.corpus.corpus import Corpus
from senta.corpus.strings import Lines
from senta.engine.text import sentence_stretches
from senta.matching.examples import Example, clearest, spelt_out
from senta.matching.gaps import fillings, spellings
from senta.methods.base import Describer, Finder, Method, Patterns, Search
from senta.runtime.resources import Resources
from senta.runtime.runners import run_lazily
from senta.table import UnitTable, has_gap

Counts = list[tuple[str, int]]  # The commonest first, and then by their text.
_MOST_SHOWN = 5
_TOKENS_AT_A_TIME = 1 << 22
_MATCHES_AT_A_TIME = 1 << 15
_BYTES_PER_COUNT = 200  # Mostly its text, as a string.


@dataclass(frozen=True)
class Details:
    examples: list[Example]
    variants: Counts  # Empty if the phrase itself is the only one.
    complements: Counts  # From `clause` and `syntax`.
    fillers: Counts  # Of a gapped n-gram.


def details_of(
    search: Search, table: UnitTable, method: Method, examples: int, resources: Resources
) -> list[Details]:
    """For each row of a compact table."""
    patterns, size = method.patterns(table), len(table)

    def commonest(describer: Describer | None) -> list[Counts]:
        if describer is None:
            return [[] for _ in range(size)]
        return tally(search, patterns, size, describer, resources, _MOST_SHOWN)

    may_vary = method.counts_lemmas or not method.has_offsets
    has_gaps = method.has_offsets and has_gap(table.rows["shape"]).any()
    heads = method.heads(table)
    variants = commonest(spellings(search.counted(resources)) if may_vary else None)
    fillers = commonest(fillings(search.counted(resources)) if has_gaps else None)
    complements = commonest(search.complements(heads.tolist(), resources) if heads else None)
    for counts, words in zip(variants, table.phrases(gap=b"").tolist(), strict=True):
        if len(counts) == 1 and counts[0][0] == words:
            counts.clear()
    shown = examples_of(search, patterns, size, examples, resources)
    return list(map(Details, shown, variants, complements, fillers))


def examples_of(
    search: Search, patterns: Patterns, units: int, limit: int, resources: Resources
) -> list[list[Example]]:
    find = search.finder(patterns, True, resources)
    return clearest_found(search.corpus, find, units, limit, resources)


def clearest_found(
    corpus: Corpus, find: Finder, units: int, limit: int, resources: Resources
) -> list[list[Example]]:
    if not limit:
        return [[] for _ in range(units)]
    best, forms = np.empty(0, MATCH), corpus.normal_forms.of_type
    for matches in _matches(corpus, find, resources):
        best = clearest(corpus, forms, np.concatenate([best, matches]), limit)
    return spelt_out(corpus, best, units)


def tally(
    search: Search,
    patterns: Patterns,
    units: int,
    describe: Describer,
    resources: Resources,
    limit: int | None = None,
) -> list[Counts]:
    """Each unit's descriptions, over its uses in `search.counted`."""
    if (corpus := search.counted(resources)) is not search.corpus:
        search = search.method.on(corpus)
    texts = Vocabulary()
    pairs, counts = np.empty(0, np.int64), np.empty(0, np.int64)  # Of a unit and a text.
    for matches in _matches(corpus, search.finder(patterns, True, resources), resources):
        found = [pairs]
        for first in range(0, len(matches), _MATCHES_AT_A_TIME):
            unit, lines = describe(matches[first : first + _MATCHES_AT_A_TIME])
            found.append(unit.astype(np.int64) << 32 | texts.add(lines.data))
        earlier, earlier_counts = pairs, counts
        pairs, counts = np.unique(np.concatenate(found), return_counts=True)
        counts[np.searchsorted(pairs, earlier)] += earlier_counts - 1
        resources.store.require(len(pairs) * _BYTES_PER_COUNT, "Counting variants and fillers")
    columns = (column.astype(np.uint32) for column in (pairs >> 32, pairs, counts))
    return _by_unit(Lines(texts.lines()).tolist(), units, limit, *columns)


def _by_unit(
    texts: Sequence[str], units: int, limit: int | None, unit: Ids, text: Ids, count: Ids
) -> list[Counts]:
    """`unit` is rising."""
    alphabetical = np.argsort(sorted(range(len(texts)), key=texts.__getitem__))
    order = np.lexsort((alphabetical[text], ~count, unit))
    if limit is not None:
        order = order[np.arange(len(unit)) - np.searchsorted(unit, unit) < limit]
    listed: list[Counts] = [[] for _ in range(units)]
    for row, number, uses in zip(*(c[order].tolist() for c in (unit, text, count)), strict=True):
        listed[row].append((texts[number], uses))
    return listed


def _matches(corpus: Corpus, find: Finder, resources: Resources) -> Iterator[Records]:
    """Stretch by stretch, so that a frequent unit's matches are never all held."""
    parts = max(resources.threads.workers, len(corpus) // _TOKENS_AT_A_TIME)
    return run_lazily(resources.threads, find, sentence_stretches(corpus.sentence_starts, parts))
