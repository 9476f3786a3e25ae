"""The driver: which tasks there are, and which results each needs.

    count, by range of first words ──► score and elect, by shape and level ──► report

Every task is a pure function of its arguments, so threads and Dask run the same graph, and
only the store knows whether an array is in memory or on disk.
"""

from concurrent.futures import Future
from dataclasses import dataclass
from itertools import pairwise
from operator import getitem
from typing import Any

import numpy as np

from senta._core.count import scratch_bytes
from senta._core.layout import MAX_OFFSET, MEASURES
from senta.engine import tasks
from senta.engine.ranking import Ranking
from senta.engine.shapes import plan
from senta.engine.tasks import Job, WordRange
from senta.engine.text import Text
from senta.errors import ParameterError, check_choice, check_integer
from senta.runtime import progress
from senta.runtime.memory import Stored
from senta.runtime.resources import Resources
from senta.runtime.runners import resilient

_SMALL = 50_000  # Tokens that one task a stage handles sooner than many could be started.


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


def elect(text: Text, search: Search, ranking: Ranking | None, using: Resources) -> list[Stored]:
    """The elected n-grams, as arrays of rows in no particular order."""
    return resilient(lambda: _elect(text, search, ranking, using))


def _elect(text: Text, search: Search, ranking: Ranking | None, using: Resources) -> list[Stored]:
    runner, store = using.runner, using.store
    store.measure()
    shapes = plan(search.window, search.max_gap, search.max_size)
    batch = int(np.clip(store.room // (1000 * runner.workers), 1 << 14, 1 << 20))
    measure = MEASURES.index(search.measure)
    job = runner.share(Job(text, shapes, search.max_size, search.min_count, measure, ranking, batch))
    pieces = runner.tasks if len(text) > _SMALL else 1

    ranges = word_ranges(text, max(pieces // 2, 1), store.room // (4 * runner.workers))
    counted = [runner.submit(tasks.count, job, words, store) for words in ranges]
    by_size = {size: [runner.submit(getitem, c, size) for c in counted] for size in shapes.levels}
    del counted  # Each level's n-grams are freed as soon as its tasks are done.

    reports: list[Future[Stored]] = []
    below: list[Future[tasks.Level]] = []
    for size, level in shapes.levels.items():
        grams = by_size.pop(size)
        above = [
            runner.submit(tasks.score, job, level[first::pieces], grams, below, store)
            for first in range(min(pieces, len(level)))
        ]
        reports += [runner.submit(tasks.report, job, part, above, store) for part in below]
        below = above
    reports += [runner.submit(tasks.report, job, part, [], store) for part in below]
    del grams, above, below

    rows = []
    for done, future in enumerate(reports):
        progress.report("counting and electing", done, len(reports))
        rows.append(runner.result(future))
    return rows


def word_ranges(text: Text, parts: int, memory: int) -> list[WordRange]:
    """Ranges of about equal work, the heaviest words first, each within `memory` if it can be."""
    counts = text.counts[1:].astype(np.int64)
    if not len(counts):
        return []
    parts = max(parts, scratch_bytes(counts.sum(), 0, 0, 0) // max(memory, 1 << 20))
    work = counts * np.log2(counts + 1) ** 2  # Frequent words have more frequent extensions.
    share = work.sum() / parts
    ends = np.searchsorted(np.cumsum(work), share * np.arange(1, parts), "right") + 1
    heavy = int((work > share).sum())
    ranges = []
    for first, stop in pairwise(np.unique([*range(1, heavy + 2), *ends, len(counts) + 1]).tolist()):
        # A word that is more than a task's share is split by the offset of the second word.
        splits = min(int(work[first - 1] // share) + 1, 4) if first <= heavy else 1
        for split in range(splits):
            offsets = [k for k in range(1, MAX_OFFSET + 1) if min(k - 1, splits - 1) == split]
            ranges.append(WordRange(first, stop, sum(1 << k for k in offsets)))
    return ranges
