"""The driver: which tasks there are, and which results each needs.

    count, by range of first words ──► score and elect, by shape and level ──► report

Every task is a pure function of its arguments, so threads and Dask run the same graph, and
only the store knows whether an array is in memory or on disk.
"""

from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import pairwise
from operator import getitem
from typing import Any

import numpy as np

from senta._core.arrays import Floats
from senta._core.count import scratch_bytes
from senta._core.layout import MAX_OFFSET, MEASURES
from senta.corpus.corpus import Corpus
from senta.engine import tasks
from senta.engine.ranking import Ranking
from senta.engine.shapes import Plan, plan
from senta.engine.tasks import Job, WordRange
from senta.engine.text import Alphabet, Text
from senta.errors import ParameterError, check_choice, check_integer
from senta.runtime import progress
from senta.runtime.memory import Stored
from senta.runtime.resources import Resources
from senta.runtime.runners import resilient

_SMALL = 50_000  # Tokens that one task a stage handles sooner than many could be started.
# Bytes of the arrays that `Text.of` and `Ranking.of` work with.
_PER_TYPE, _PER_TYPE_AND_THREAD, _PER_SPELLING_BYTE, _PER_FREQUENT_WORD = 56, 8, 5, 120


@dataclass(frozen=True)
class Search:
    """SENTA's parameters, checked."""

    window: int
    max_gap: int | None
    max_size: int
    min_count: int = 2
    measure: str = "me"
    stopwords: tuple[str, ...] = ()  # Normalised.


def checked(window: Any, max_gap: Any, max_size: Any, measure: Any) -> Search:
    """The parameters that can be checked before the corpus is read."""
    if not isinstance(window, int | np.integer) or window not in (2, 4, 6, 8, 10):
        raise ParameterError(f"window must be an even number from 2 to 10, not {window!r}")
    return Search(
        int(window),
        None if max_gap is None else check_integer("max_gap", max_gap, 0),
        check_integer("max_size", max_size, 2, MAX_OFFSET + 1),
        measure=check_choice("measure", measure, MEASURES),
    )


def default_min_count(tokens: int) -> int:
    """Gapped n-grams repeat by chance more often as a corpus grows, and crowd out real ones."""
    return max(2, int(np.ceil(np.sqrt(tokens / 500_000))))


def find(corpus: Corpus, alphabet: Alphabet, search: Search, resources: Resources) -> list[Stored]:
    """SENTA with the default ranking."""
    per_type = _PER_TYPE + _PER_TYPE_AND_THREAD * resources.threads.workers
    for_types = per_type * len(corpus.types) + _PER_SPELLING_BYTE * len(corpus.forms.data)
    resources.store.require(4 * len(corpus) + for_types, "Searching this corpus")
    text = Text.of(corpus, alphabet, search.min_count, resources.threads)
    resources.store.require(for_types + _PER_FREQUENT_WORD * len(text.words), "Weighing the words")
    return elect(text, search, Ranking.of(corpus, alphabet, text, resources.threads), resources)


def elect(
    text: Text, search: Search, ranking: Ranking | None, resources: Resources
) -> list[Stored]:
    """The elected n-grams, as arrays of rows in no particular order."""
    return resilient(lambda: _elect(text, search, ranking, resources))


def _elect(
    text: Text, search: Search, ranking: Ranking | None, resources: Resources
) -> list[Stored]:
    runner, store = resources.runner, resources.store
    store.measure()
    shapes = plan(search.window, search.max_gap, search.max_size)
    pieces = runner.tasks if len(text) > _SMALL else 1
    batches = list(_batches(shapes, pieces))
    buffer = int(np.clip(store.room // (1000 * runner.workers), 1 << 14, 1 << 19))
    measure = MEASURES.index(search.measure)
    job = runner.share(
        Job(text, shapes, search.max_size, search.min_count, measure, ranking, batches, buffer)
    )
    ranges = word_ranges(
        text, min(3 * pieces // 2, 3 * runner.workers + 4), store.room // (4 * runner.workers)
    )
    counted = [runner.submit(tasks.count, job, words, store) for words in ranges]
    reports = list(_submit(job, shapes, batches, counted, resources))
    while counted:  # Dropped as they finish, so that scoring can free their arrays.
        progress.report("counting", len(ranges) - len(counted), len(ranges))
        counted.pop(0).exception()  # Waits without fetching. An error also reaches the reports.
    rows: list[Stored] = []
    for done, future in enumerate(reports):
        progress.report("electing", done, len(reports))
        rows += runner.result(future)
    return rows


def _batches(shapes: Plan, pieces: int) -> Iterator[list[int]]:
    for size, level in shapes.levels.items():
        parts = pieces if size < 6 else pieces // 4 or 1  # Few n-grams are that long.
        cuts = sorted({*(len(level) * _tapering(parts)).astype(int)})
        yield from (level[first:stop] for first, stop in pairwise(cuts))


def _submit(
    job: Any,
    shapes: Plan,
    batches: list[list[int]],
    counted: list[Future[Any]],
    resources: Resources,
) -> Iterator[Future[list[Stored]]]:
    """Yield the reports. Nothing else is kept, so each array is freed after its last reader."""
    submit, store = resources.runner.submit, resources.store
    grams = [[submit(getitem, future, b) for future in counted] for b in range(len(batches))]
    batch_of = {shape: b for b, batch in enumerate(batches) for shape in batch}
    needs = [
        {batch_of[sub] for shape in batch for sub in shapes.rivals(shape)} for batch in batches
    ]
    last_reader = {below: b for b, needed in enumerate(needs) for below in (b, *needed)}
    tables: dict[int, Future[Any]] = {}
    beaten: dict[int, list[Future[Any]]] = defaultdict(list)
    for b, needed in enumerate(needs):
        tables[b] = submit(tasks.score, job, b, grams.pop(0), [tables[n] for n in needed], store)
        marks = submit(getitem, tables[b], 1)  # So that Dask need not move the tables with them.
        for below in needed:
            beaten[below].append(marks)
        for below in sorted({b, *needed}):
            if last_reader[below] == b:
                yield submit(tasks.report, job, tables.pop(below), beaten.pop(below, []), store)


def word_ranges(text: Text, parts: int, memory: int) -> list[WordRange]:
    """Ranges of about equal work, the heaviest words first, each within `memory` if it can be."""
    counts = text.counts[1:].astype(np.int64)
    if not len(counts):
        return []
    parts = max(parts, scratch_bytes(counts.sum(), 0, 0, 0, 0) // max(memory, 1 << 20))
    work = counts * (np.log2(counts) ** 3 + 1000)  # Frequent words have more frequent extensions.
    share = 2 * work.sum() / parts  # About that of the first and largest range.
    ends = np.searchsorted(np.cumsum(work), work.sum() * _tapering(parts)[1:-1], "right") + 1
    heavy = int((work > share).sum())
    ranges = []
    for first, stop in pairwise(sorted({*range(1, heavy + 2), *ends.tolist(), len(counts) + 1})):
        # A word that is more than a task's share is split by the offset of the second word.
        splits = min(int(work[first - 1] // share) + 1, 4) if first <= heavy else 1
        for split in range(splits):
            offsets = [k for k in range(1, MAX_OFFSET + 1) if min(k - 1, splits - 1) == split]
            ranges.append(WordRange(first, stop, sum(1 << k for k in offsets)))
    return ranges


def _tapering(parts: int) -> Floats:
    """Cuts from 0 to 1. Small tasks come last, so that workers finish a stage together."""
    return 1 - np.linspace(1, 0, parts + 1) ** 2
