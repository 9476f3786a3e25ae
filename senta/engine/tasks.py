"""The three kinds of task, each a thin wrapper that feeds kernels and stores their output."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any, NamedTuple

import numpy as np

from senta._core import elect
from senta._core.arrays import Flags, Ids
from senta._core.count import TooDeep, count_grams, scratch_bytes
from senta._core.layout import BUCKET, MAX_OFFSET, MEASURES, RECORD, Array
from senta._core.pages import zero_pages
from senta._core.table import empty_tables
from senta.engine.ranking import Ranking
from senta.engine.shapes import Plan
from senta.engine.text import Text
from senta.runtime.memory import Spilled, Store, Stored, mapped

_USUAL_DEPTH = 3  # Of the counting stack. Natural text needs less, since its groups shrink fast.
_SMALL_SHARE = 1 / 16  # Of the room: a reservation this small seldom keeps other tasks waiting.


@dataclass(frozen=True, eq=False)
class Job:
    """What every task of one search shares."""

    text: Text
    plan: Plan
    max_size: int
    min_count: int
    measure: int
    ranking: Ranking | None  # None leaves the score at 0.
    batches: list[list[int]]  # Shapes of one size with consecutive numbers: a task's share.
    buffer: int  # How many n-grams the counting kernel hands over at a time.


class WordRange(NamedTuple):
    first: int
    stop: int
    seconds: int  # As count_grams takes them.


class Grams(NamedTuple):
    """N-grams of one batch. Those of its i-th shape are grams[starts[i]:starts[i + 1]]."""

    grams: Stored
    starts: list[int]


class Table(NamedTuple):
    buckets: Stored
    regions: Ids
    seed: int
    contenders: Stored


Tables = dict[int, Table]  # By shape.
Beaten = dict[int, Flags]  # By shape: a bit for each slot whose n-gram a longer one eliminated.
Scored = tuple[Tables, Beaten]  # A batch's own tables, and its marks on the level below.


@cache
def row_dtype(max_size: int, measure: str) -> np.dtype[Any]:
    """A reported unit. A measure other than ME adds a column of its own name."""
    scores = [(name, "f8") for name in dict.fromkeys(("ne", "me", measure, "score"))]
    counts = [("count", "u4"), ("documents", "u4")]
    return np.dtype([*scores, *counts, ("words", "u4", max_size), ("shape", "u2")], align=True)


def count(job: Job, words: WordRange, store: Store) -> list[list[Grams]]:
    """The n-grams that start with these words, for each batch of shapes."""
    deepest = min(job.max_size, MAX_OFFSET) + 1  # The words of the longest n-gram that is counted.
    if _counting_bytes(job, words, deepest) > _SMALL_SHARE * store.room:
        with suppress(TooDeep):
            return _count(job, words, _USUAL_DEPTH, store)
    return _count(job, words, deepest, store)


def _counting_bytes(job: Job, words: WordRange, depth: int) -> int:
    counts = job.text.counts[words.first : words.stop]
    occurrences = counts.sum(dtype=np.int64)
    return scratch_bytes(occurrences, counts[0], len(job.text.counts), job.buffer, depth)


def _count(job: Job, words: WordRange, depth: int, store: Store) -> list[list[Grams]]:
    text, plan = job.text, job.plan
    found: list[list[Grams]] = [[] for _ in job.batches]

    def sink(grams: Array, starts: Array) -> None:
        for shapes, pieces in zip(job.batches, found, strict=True):
            at = starts[plan.numbers[shapes[0]] : plan.numbers[shapes[-1]] + 2]
            if at[0] < at[-1]:
                piece = zero_pages(at[-1] - at[0], RECORD)
                piece.view(np.uint64)[:] = grams[at[0] : at[-1]].view(np.uint64)
                pieces.append(Grams(store.keep(piece), (at - at[0]).tolist()))

    with store.reserve(_counting_bytes(job, words, depth), "Counting the most frequent words"):
        count_grams(
            text.ranks, text.counts, text.document_starts, text.pages, plan.steps, plan.numbers,
            *words, job.min_count, job.buffer, sink, depth,
        )  # fmt: skip
    return found


def score(
    job: Job, batch: int, counted: list[list[Grams]], below: list[Scored], store: Store
) -> Scored:
    """Score one batch of shapes, given the tables that hold their sub-grams."""
    pieces = [piece for from_range in counted for piece in from_range]
    known = {shape: table for tables, _ in below for shape, table in tables.items()}
    tables: Tables = {}
    beaten: Beaten = {}
    for i, shape in enumerate(job.batches[batch]):
        spans = [(grams, at[i], at[i + 1]) for grams, at in pieces if at[i] < at[i + 1]]
        if not spans:
            continue
        subs = {sub: known[sub] for sub in job.plan.rivals(shape)}
        on_disk = sum(len(t.buckets) for t in subs.values() if isinstance(t.buckets, Spilled))
        scratch = sum(stop - first for _, first, stop in spans) * 72
        with store.reserve(scratch + on_disk * BUCKET.itemsize, "Scoring the largest shape"):
            grams = [grams[first:stop] for grams, first, stop in spans]
            if table := _score_shape(job, shape, grams, subs, beaten, store):
                tables[shape] = table
            del grams  # Freed while their room is still reserved.
    return tables, beaten


def _score_shape(
    job: Job, shape: int, grams: list[Array], subs: Tables, beaten: Beaten, store: Store
) -> Table | None:
    text, plan = job.text, job.plan
    opened = {
        sub: (mapped(table.buckets), table.regions, table.seed) for sub, table in subs.items()
    }
    beaten |= {sub: _no_bits(subs[sub]) for sub in subs if sub not in beaten}
    rivals = [opened[sub] for sub in plan.rivals(shape)]
    marks = [beaten[sub] for sub in plan.rivals(shape)]
    # The longest n-grams only eliminate others. The rest take tables until one has no collision.
    for table in [None] if shape.bit_count() > job.max_size else empty_tables(grams):
        contenders = elect.score_grams(
            text.ranks, grams, shape, table, rivals, marks, text.counts, text.flags, job.measure,
            len(text), shape in plan.candidates,
        )  # fmt: skip
        if table and contenders is not None:
            buckets, regions, seed = table
            return Table(store.keep(buckets), regions, seed, store.keep(contenders))
    return None


def report(job: Job, scored: Scored, above: list[Beaten], store: Store) -> list[Stored]:
    """The contenders that no longer n-gram eliminated, as rows."""
    rows = []
    for shape, table in scored[0].items():
        if len(table.contenders):
            scratch = len(table.contenders) * 250 + len(table.buckets) * BUCKET.itemsize
            with store.reserve(scratch, "Listing the units"):
                marks = (beaten[shape] for beaten in above if shape in beaten)
                bits = reduce(np.bitwise_or, marks, _no_bits(table))
                elected = elect.survivors(table.contenders[:], bits, mapped(table.buckets))
                rows.append(store.keep(_describe(job, shape, *elected)))
    return rows


def _no_bits(table: Table) -> Flags:
    return np.zeros(len(table.buckets) // 2 + 1, np.uint8)


def _describe(job: Job, shape: int, elected: Array, counts: Array, values: Array) -> Array:
    text, size, measure = job.text, shape.bit_count(), MEASURES[job.measure]
    ranks = elect.read_words(text.ranks, elected["position"], shape)
    rows, f = zero_pages(len(elected), row_dtype(job.max_size, measure)), counts.astype(np.float64)
    rows["words"][:, :size], rows["shape"] = text.words[ranks], shape
    rows["count"], rows["documents"], rows[measure] = counts, elected["documents"], values
    rows["ne"] = f * size / elected["sub_counts"]
    rows["me"] = f * f * size / elected["sub_counts"] / len(text)
    if job.ranking:
        rows["score"] = job.ranking.score(shape, ranks, f / len(text), elected["spread"])
    return rows
