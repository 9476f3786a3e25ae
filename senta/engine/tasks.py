"""The three kinds of task, each a thin wrapper that feeds kernels and stores their output."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from senta._core import elect
from senta._core.count import count_grams, scratch_bytes
from senta._core.layout import CONTENDER, GRAM, MEASURES, SLOT, Array, Flags, Ids
from senta.engine.ranking import Ranking
from senta.engine.shapes import Plan, subshapes
from senta.engine.text import Text
from senta.runtime.memory import Store, Stored


@dataclass(frozen=True, eq=False)
class Job:
    """What every task of one search shares."""

    text: Text
    plan: Plan
    max_size: int
    min_count: int
    measure: int
    ranking: Ranking | None  # None leaves the score at 0.
    batch: int  # How many n-grams the counting kernel hands over at a time.


class WordRange(NamedTuple):
    first: int
    stop: int
    seconds: int  # As count_grams takes them.


class Batch(NamedTuple):
    """N-grams of one size. Those of its i-th shape are grams[starts[i]:starts[i + 1]]."""

    grams: Stored
    starts: list[int]


class Table(NamedTuple):
    slots: Stored
    regions: Ids
    seed: int


@dataclass
class Level:
    """What scoring some shapes of one size gives, by shape."""

    tables: dict[int, Table] = field(default_factory=dict)
    contenders: dict[int, Stored] = field(default_factory=dict)
    beaten: dict[int, Flags] = field(default_factory=dict)  # Of the shapes one word shorter.

    def __sizeof__(self) -> int:
        """Dask places tasks, and spills, by this."""
        slots = sum(len(table.slots) for table in self.tables.values())
        return slots * SLOT.itemsize + sum(map(len, self.contenders.values())) * CONTENDER.itemsize


def row_dtype(max_size: int, measure: str) -> np.dtype[Any]:
    """A reported unit. A measure other than ME adds a column of its own name."""
    scores = [(name, "f8") for name in dict.fromkeys(("ne", "me", measure, "score"))]
    counts = [("count", "u4"), ("documents", "u4")]
    return np.dtype([*scores, *counts, ("words", "u4", max_size), ("shape", "u2")], align=True)


def count(job: Job, words: WordRange, store: Store) -> dict[int, list[Batch]]:
    text, plan = job.text, job.plan
    batches: dict[int, list[Batch]] = {size: [] for size in plan.levels}

    def sink(grams: Array, starts: Array) -> None:
        for size, shapes in plan.levels.items():
            at = starts[plan.numbers[shapes[0]] : plan.numbers[shapes[-1]] + 2]
            if at[0] < at[-1]:
                level = grams[at[0] : at[-1]].view(np.uint8).copy().view(GRAM)
                batches[size].append(Batch(store.keep(level), (at - at[0]).tolist()))

    counts = text.counts[words.first : words.stop]
    scratch = scratch_bytes(counts.sum(dtype=np.int64), counts[0], len(text.counts), job.batch)
    with store.reserve(scratch, "Counting the most frequent words"):
        count_grams(
            text.ranks, text.counts, text.document_starts, text.pages, plan.steps, plan.numbers,
            *words, job.min_count, job.batch, sink,
        )  # fmt: skip
    return batches


def score(
    job: Job, shapes: list[int], counted: list[list[Batch]], below: list[Level], store: Store
) -> Level:
    batches = [batch for from_range in counted for batch in from_range]
    tables = {shape: table for part in below for shape, table in part.tables.items()}
    size, level = shapes[0].bit_count(), Level()
    for shape in shapes:
        i = job.plan.levels[size].index(shape)
        found = [(grams, at[i], at[i + 1]) for grams, at in batches if at[i] < at[i + 1]]
        if not found:
            continue
        subs = subshapes(shape) if size > 2 and shape in job.plan.scored else ()
        mapped = sum(len(tables[sub].slots) for sub in set(subs)) * SLOT.itemsize
        scratch = sum(stop - first for _, first, stop in found) * (95 + 4 * size)
        with store.reserve(scratch + mapped, "Scoring the largest shape"):
            grams = np.concatenate([grams[a:b].view(np.uint8) for grams, a, b in found]).view(GRAM)
            _score_shape(job, shape, grams, {sub: tables[sub] for sub in subs}, level, store)
    return level


def _score_shape(
    job: Job, shape: int, grams: Array, subtables: dict[int, Table], level: Level, store: Store
) -> None:
    text, competes = job.text, shape in job.plan.candidates
    words = elect.read_words(text.ranks, grams["position"], shape)
    if shape in job.plan.scored:
        subs = subshapes(shape) if subtables else ()
        mapped = {sub: (table.slots[:], *table[1:]) for sub, table in subtables.items()}
        scores, contenders, beaten = elect.score_grams(
            grams, words, [mapped[sub] for sub in subs], text.counts, text.flags, job.measure,
            len(text), competes,
        )  # fmt: skip
        for sub, bits in zip(subs, beaten, strict=True):
            if competes and sub in job.plan.candidates:
                level.beaten[sub] = level.beaten[sub] | bits if sub in level.beaten else bits
    else:
        scores, contenders = np.zeros(len(grams)), np.empty(0, CONTENDER)
    reported = competes and shape.bit_count() <= job.max_size
    if reported or shape in job.plan.looked_up:
        slots, regions, seed = elect.build_table(grams, words, scores, contenders)
        level.tables[shape] = Table(store.keep(slots), regions, seed)
    if reported:
        level.contenders[shape] = store.keep(contenders)


def report(job: Job, level: Level, above: list[Level], store: Store) -> Stored:
    """The contenders that no longer n-gram eliminated, as rows."""
    dtype = row_dtype(job.max_size, MEASURES[job.measure])
    sizes = [len(contenders) for contenders in level.contenders.values()]
    scratch = max(sizes, default=0) * 150 + sum(sizes) * dtype.itemsize
    with store.reserve(scratch, "Listing the units"):
        rows, filled = np.zeros(sum(sizes), dtype), 0
        for shape, contenders in level.contenders.items():
            slots = level.tables[shape].slots
            beaten = np.zeros(len(slots) // 8 + 1, np.uint8)
            for part in above:
                beaten |= part.beaten.get(shape, 0)
            elected = elect.survivors(contenders[:], beaten)
            _describe(job, shape, elected, slots, rows[filled : filled + len(elected)])
            filled += len(elected)
        rows.resize(filled, refcheck=False)
        return store.keep(rows)


def _describe(job: Job, shape: int, elected: Array, slots: Stored, rows: Array) -> None:
    text, size, measure = job.text, shape.bit_count(), MEASURES[job.measure]
    ranks = elect.read_words(text.ranks, elected["position"], shape)
    scored = slots[:].take(elected["slot"])
    counts = scored["count"].astype(np.float64)
    rows["words"][:, :size], rows["shape"] = text.words[ranks], shape
    rows["count"], rows["documents"] = scored["count"], elected["documents"]
    rows["ne"] = counts * size / elected["sub_counts"]
    rows["me"] = counts * counts * size / elected["sub_counts"] / len(text)
    if measure != "me":
        rows[measure] = scored["score"]
    if job.ranking:
        rows["score"] = job.ranking.score(shape, ranks, counts / len(text), elected["spread"])
