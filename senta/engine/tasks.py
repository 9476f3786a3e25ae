"""The three kinds of task, each a thin wrapper that feeds kernels and stores their output."""

from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple, Protocol

import numpy as np

from senta._core import elect
from senta._core.arrays import Flags, Floats, Ids, Records, Totals
from senta._core.count import TooDeep, count_grams, scratch_bytes
from senta._core.layout import BUCKET, MAX_OFFSET, MEASURES, RECORD
from senta._core.pages import zero_pages
from senta._core.table import empty_tables
from senta.engine.shapes import Rules
from senta.engine.text import Text
from senta.runtime.memory import Spilled, Store, Stored, mapped
from senta.table import Column

SUB_COUNTS = Column("without_first", "u4"), Column("without_last", "u4"), Column("spread", "u1")
_USUAL_DEPTH = 3  # Of the counting stack. Natural text needs less, since its groups shrink fast.
_SMALL_SHARE = 1 / 16  # Of the room: a reservation this small seldom keeps other tasks waiting.


class Scorer(Protocol):
    def score(self, shape: int, ranks: Ids, probability: Floats, spread: Flags) -> Floats:
        """Of units of one shape. `spread` counts the slices of the corpus that hold each."""


@dataclass(frozen=True, eq=False)
class Job:
    """What every task of one search shares."""

    text: Text
    rules: Rules
    scorer: Scorer | None  # None leaves the score at 0.
    batches: list[list[int]]  # Shapes of one size with consecutive numbers: a task's share.
    buffer: int  # How many n-grams the counting kernel hands over at a time.


class WordRange(NamedTuple):
    first: int
    stop: int
    second_offsets: int  # As count_grams takes them.


class Grams(NamedTuple):
    """N-grams of one batch. Those of its i-th shape are grams[starts[i]:starts[i + 1]]."""

    grams: Stored
    starts: list[int]


class StoredTable(NamedTuple):
    buckets: Stored
    regions: Ids
    seed: int
    contenders: Stored


Counted = list[list[Grams]]  # By batch.
Tables = dict[int, StoredTable]  # By shape.
Beaten = dict[int, Flags]  # By shape: for each slot, what longer n-grams did to its own.
Scored = tuple[Tables, Beaten]  # A batch's own tables, and its marks on the level below.


def count(job: Job, words: WordRange, store: Store) -> Counted:
    """The n-grams that start with these words, for each batch of shapes."""
    deepest = min(job.rules.max_size, MAX_OFFSET) + 1  # The words of the longest counted n-gram.
    if _counting_bytes(job, words, deepest) > _SMALL_SHARE * store.room:
        with suppress(TooDeep):
            return _count(job, words, _USUAL_DEPTH, store)
    return _count(job, words, deepest, store)


def _counting_bytes(job: Job, words: WordRange, depth: int) -> int:
    counts = job.text.counts[words.first : words.stop]
    occurrences = counts.sum(dtype=np.int64)
    return scratch_bytes(occurrences, counts[0], len(job.text.counts), job.buffer, depth)


def _count(job: Job, words: WordRange, depth: int, store: Store) -> Counted:
    text, plan = job.text, job.rules.plan
    by_batch: Counted = [[] for _ in job.batches]

    def sink(grams: Records, starts: Totals) -> None:
        for shapes, pieces in zip(job.batches, by_batch, strict=True):
            at = starts[plan.numbers[shapes[0]] : plan.numbers[shapes[-1]] + 2]
            if at[0] < at[-1]:
                piece = zero_pages(at[-1] - at[0], RECORD)
                piece.view(np.uint64)[:] = grams[at[0] : at[-1]].view(np.uint64)
                pieces.append(Grams(store.keep(piece), (at - at[0]).tolist()))

    with store.reserve(_counting_bytes(job, words, depth), "Counting the most frequent words"):
        count_grams(
            text.ranks, text.counts, text.document_starts, text.pages, plan.steps, plan.numbers,
            *words, job.rules.min_count, job.buffer, sink, depth,
        )  # fmt: skip
    return by_batch


def score(
    job: Job, batch: int, counted: list[list[Grams]], below: list[Scored], store: Store
) -> Scored:
    """Score one batch of shapes, given the tables that hold their sub-grams."""
    pieces = [piece for from_range in counted for piece in from_range]
    tables_below = {shape: table for tables, _ in below for shape, table in tables.items()}
    tables: Tables = {}
    beaten: Beaten = {}
    for i, shape in enumerate(job.batches[batch]):
        spans = [(grams, at[i], at[i + 1]) for grams, at in pieces if at[i] < at[i + 1]]
        if not spans:
            continue
        subs = {sub: tables_below[sub] for sub in job.rules.plan.rivals(shape)}
        on_disk = sum(len(t.buckets) for t in subs.values() if isinstance(t.buckets, Spilled))
        scratch = sum(stop - first for _, first, stop in spans) * 72
        with store.reserve(scratch + on_disk * BUCKET.itemsize, "Scoring the largest shape"):
            grams = [grams[first:stop] for grams, first, stop in spans]
            if table := _score_shape(job, shape, grams, subs, beaten, store):
                tables[shape] = table
            del grams  # Freed while their room is still reserved.
    return tables, beaten


def _score_shape(
    job: Job, shape: int, grams: list[Records], subs: Tables, beaten: Beaten, store: Store
) -> StoredTable | None:
    text, plan = job.text, job.rules.plan
    opened = {sub: (mapped(t.buckets), t.regions, t.seed) for sub, t in subs.items()}
    beaten |= {sub: _no_bits(subs[sub]) for sub in subs if sub not in beaten}
    rivals = [opened[sub] for sub in plan.rivals(shape)]
    sieve = job.rules.sieve.of_shape(shape) if job.rules.sieve else None
    marks = [beaten[sub] for sub in plan.rivals(shape)]
    # The longest n-grams only eliminate others. The rest take tables until one has no collision.
    for table in [None] if shape.bit_count() > job.rules.max_size else empty_tables(grams):
        contenders = elect.score_grams(
            text.ranks, grams, shape, table, rivals, marks, text.counts, text.flags,
            MEASURES.index(job.rules.measure), text.tokens, shape in plan.candidates, sieve,
        )  # fmt: skip
        if table and contenders is not None:
            buckets, regions, seed = table
            return StoredTable(store.keep(buckets), regions, seed, store.keep(contenders))
    return None


def report(job: Job, scored: Scored, above: list[Beaten], store: Store) -> list[Stored]:
    """The contenders that no longer n-gram removed, as rows."""
    rows = []
    for shape, table in scored[0].items():
        if len(table.contenders):
            scratch = len(table.contenders) * 250 + len(table.buckets) * BUCKET.itemsize
            with store.reserve(scratch, "Listing the units"):
                marks = (beaten[shape] for beaten in above if shape in beaten)
                bits = reduce(np.bitwise_or, marks, _no_bits(table))
                buckets, only_elected = mapped(table.buckets), job.rules.sieve is None
                listed = elect.survivors(table.contenders[:], bits, buckets, only_elected)
                rows.append(store.keep(_describe(job, shape, *listed)))
    return rows


def _no_bits(table: StoredTable) -> Flags:
    return np.zeros(len(table.buckets), np.uint8)


def _describe(job: Job, shape: int, listed: Records, counts: Ids, values: Floats) -> Records:
    text, size, measure = job.text, shape.bit_count(), job.rules.measure
    ranks = elect.read_words(text.ranks, listed["position"], shape)
    rows, f = zero_pages(len(listed), job.rules.dtype), counts.astype(np.float64)
    rows["words"][:, :size], rows["shape"] = text.words[ranks], shape
    rows["count"], rows["documents"], rows[measure] = counts, listed["documents"], values
    rows["ne"] = f * size / listed["sub_counts"]
    rows["me"] = f * f * size / listed["sub_counts"] / text.tokens
    for column in job.rules.further:
        rows[column.name] = listed[column.name]
    if job.scorer:
        rows["score"] = job.scorer.score(shape, ranks, f / text.tokens, listed["spread"])
    return rows
