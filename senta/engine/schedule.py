"""Which tasks a search has, and which results each needs.

    count, by range of first words ──► score and elect, by batch of shapes ──► report

Every task is a pure function of its arguments, so threads and Dask run the same graph, and
only the store knows whether an array is in memory or on disk.
"""

from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Future
from itertools import pairwise
from operator import getitem

import numpy as np

from senta._core.arrays import Floats
from senta._core.count import scratch_bytes
from senta._core.layout import MAX_OFFSET
from senta.engine import tasks
from senta.engine.shapes import Plan, Rules
from senta.engine.tasks import Counted, Job, Scored, Scorer, WordRange
from senta.engine.text import Text
from senta.runtime import progress
from senta.runtime.memory import Stored
from senta.runtime.resources import Resources
from senta.runtime.runners import resilient

_SMALL = 50_000  # Tokens that one task a stage handles sooner than many could be started.
_RARE_SIZE = 6  # Few n-grams have this many words, so their shapes need fewer tasks.
_FEWEST_BUFFERED, _MOST_BUFFERED = 1 << 14, 1 << 19  # N-grams that counting hands over at a time.
_MOST_SPLITS = 4  # Tasks for one very frequent word.


def elect(text: Text, rules: Rules, scorer: Scorer | None, resources: Resources) -> list[Stored]:
    """The elected n-grams, as one or more arrays of rows in no particular order."""
    parts = resilient(lambda: _run(text, rules, scorer, resources))
    return parts or [np.zeros(0, rules.dtype)]


def _run(text: Text, rules: Rules, scorer: Scorer | None, resources: Resources) -> list[Stored]:
    runner, store = resources.runner, resources.store
    store.measure()
    room = store.room // runner.workers
    tasks_a_stage = runner.tasks if len(text) > _SMALL else 1
    batches = list(_batches(rules.plan, tasks_a_stage))
    buffer = int(np.clip(room // 1000, _FEWEST_BUFFERED, _MOST_BUFFERED))
    job = runner.share(Job(text, rules, scorer, batches, buffer))

    ranges = word_ranges(text, min(3 * tasks_a_stage // 2, 3 * runner.workers + 4), room // 4)
    counted = [runner.submit(tasks.count, job, words, store) for words in ranges]
    reports = list(_submit_election(job, _batches_read(rules.plan, batches), counted, resources))

    while counted:  # Dropped as they finish, so that scoring can free their arrays.
        progress.report("counting", len(ranges) - len(counted), len(ranges))
        counted.pop(0).exception()  # Waits without fetching. An error also reaches the reports.
    parts: list[Stored] = []
    for done, report in enumerate(reports):
        progress.report("electing", done, len(reports))
        parts += runner.result(report)
    return parts


def _batches(plan: Plan, tasks_a_size: int) -> Iterator[list[int]]:
    for size, shapes in plan.levels.items():
        parts = tasks_a_size if size < _RARE_SIZE else max(tasks_a_size // 4, 1)
        cuts = sorted({*(len(shapes) * _tapering(parts)).astype(int)})
        yield from (shapes[first:stop] for first, stop in pairwise(cuts))


def _batches_read(plan: Plan, batches: list[list[int]]) -> list[set[int]]:
    """For each batch, the earlier ones whose tables hold its sub-grams."""
    batch_of = {shape: number for number, batch in enumerate(batches) for shape in batch}
    return [{batch_of[sub] for shape in batch for sub in plan.rivals(shape)} for batch in batches]


def _submit_election(
    job: object, reads: list[set[int]], counted: list[Future[Counted]], resources: Resources
) -> Iterator[Future[list[Stored]]]:
    """Yield the reports. Nothing else is kept, so each array is freed after its last reader."""
    submit, store = resources.runner.submit, resources.store
    grams = [[submit(getitem, future, batch) for future in counted] for batch in range(len(reads))]
    last_reader = {read: batch for batch, below in enumerate(reads) for read in (batch, *below)}
    tables: dict[int, Future[Scored]] = {}
    from_above: dict[int, list[object]] = defaultdict(list)  # The marks of the beaten.
    for batch, below in enumerate(reads):
        sub_tables = [tables[read] for read in below]
        tables[batch] = submit(tasks.score, job, batch, grams.pop(0), sub_tables, store)
        beaten = submit(getitem, tables[batch], 1)  # So that Dask need not move the tables too.
        for read in below:
            from_above[read].append(beaten)
        for done in sorted(read for read in {batch, *below} if last_reader[read] == batch):
            yield submit(tasks.report, job, tables.pop(done), from_above.pop(done, []), store)


def word_ranges(text: Text, parts: int, memory: int) -> list[WordRange]:
    """Ranges of about equal work, the heaviest words first, each within `memory` if it can be."""
    counts = text.counts[1:].astype(np.int64)
    if not len(counts):
        return []
    parts = max(parts, scratch_bytes(counts.sum(), 0, 0, 0, 0) // max(memory, 1 << 20))
    work = counts * (np.log2(counts) ** 3 + 1000)  # Frequent words have more frequent extensions.
    largest_share = 2 * work.sum() / parts
    ends = np.searchsorted(np.cumsum(work), work.sum() * _tapering(parts)[1:-1], "right") + 1
    heavy_words = int((work > largest_share).sum())  # Each has tasks of its own.
    cuts = sorted({*range(1, heavy_words + 2), *ends.tolist(), len(work) + 1})
    ranges = []
    for first, stop in pairwise(cuts):
        splits = min(int(work[first - 1] // largest_share) + 1, _MOST_SPLITS)
        ranges += [WordRange(first, stop, bits) for bits in _second_offsets(splits)]
    return ranges


def _second_offsets(splits: int) -> list[int]:
    """As bits. Near offsets take the most work, so each has a task, and the last takes the rest."""
    near = [1 << offset for offset in range(1, splits)]
    return [*near, (2 << MAX_OFFSET) - (1 << splits)]


def _tapering(parts: int) -> Floats:
    """Cuts from 0 to 1. Small tasks come last, so that workers finish a stage together."""
    return 1 - np.linspace(1, 0, parts + 1) ** 2
