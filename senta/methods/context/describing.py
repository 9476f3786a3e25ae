"""Work out the features of listed units, by ranges of first words, and score them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from senta._core import mates, uses
from senta._core.arrays import Floats, Ids, Indices, Records, Shapes, Singles
from senta._core.count import positions_of
from senta.methods.context.profiles import Profiles
from senta.methods.ngrams.ranges import walk_ranges
from senta.ranking.perceptron import Perceptron
from senta.runtime import progress
from senta.runtime.memory import Store
from senta.runtime.resources import Resources
from senta.runtime.runners import in_order, run_all
from senta.table import has_gap

_SMALL = 5000  # Units that one task describes sooner than several could be started.
_BYTES_PER_UNIT, _BYTES_PER_USE, _BYTES_PER_USE_OF_COMMONEST = 750, 4, 16
_BYTES_TO_COMPARE = 330  # For each unit, while its mates are found.


class Listed(NamedTuple):
    """Units as the kernels take them, sorted by first word. Words are ranks, padded with 0."""

    words: Ids
    shapes: Shapes
    counts: Records

    @classmethod
    def of(cls, rows: Records, ranks: Ids) -> "Listed":
        counts = np.empty(len(rows), uses.COUNTS)
        for name in uses.COUNTS.names or ():
            counts[name] = rows[name]
        return cls(ranks, np.ascontiguousarray(rows["shape"]), counts)

    def take(self, selection: slice | Indices) -> "Listed":
        return Listed(self.words[selection], self.shapes[selection], self.counts[selection])


@dataclass(frozen=True, eq=False)
class Describer:
    """What every task shares."""

    text: Ids
    profiles: Profiles
    contiguous: Perceptron
    gapped: Perceptron

    def log_odds(self, features: Records, shapes: Shapes) -> Floats:
        is_gapped, odds = has_gap(shapes), np.empty(len(shapes))
        for model, chosen in ((self.contiguous, ~is_gapped), (self.gapped, is_gapped)):
            odds[chosen] = model.log_odds(as_matrix(features), np.flatnonzero(chosen))
        return odds


class Scored(NamedTuple):
    log_odds: Floats
    sentence_share: Singles  # Of each unit's uses, those that are a sentence by themselves.
    fillers: Ids
    features: Singles  # With no columns unless they were asked for.


def as_matrix(features: Records) -> Singles:
    return features.view(np.float32).reshape(len(features), -1)


def describe_units(
    text: Ids, profiles: Profiles, units: Listed, their_mates: Singles
) -> tuple[Records, Ids]:
    """The features of each unit, and its commonest fillers as codes."""
    positions = positions_of(text, profiles.word_counts, units.words[0, 0], units.words[-1, 0] + 1)
    walk = uses.Describing(text, profiles.word_counts, profiles.codes, profiles.companies)
    return walk.describe(positions, *units, their_mates)


def places(shapes: Shapes, role: int) -> Ids:
    """Which word differs among mates: the first, the last, or the second."""
    sizes = np.bitwise_count(shapes).astype(np.uint32)
    return (0 * sizes, sizes - 1, np.ones_like(sizes))[role]


def mates_in(units: Listed, profiles: Profiles, role: int) -> Singles:
    at, counts = places(units.shapes, role), np.ascontiguousarray(units.counts["count"])
    words = units.words[np.arange(len(at)), at]
    commonest_first = np.argsort((~counts).astype(np.uint64) << 32 | words)
    if role == 2:  # A pair has no inner word.
        commonest_first = commonest_first[np.bitwise_count(units.shapes)[commonest_first] > 2]
    frames = mates.frames(units.words, units.shapes, at)
    return mates.compare(commonest_first, frames, words, counts, profiles.codes, profiles.stems)


def score(
    describer: Describer, units: Listed, keeps_features: bool, resources: Resources
) -> Iterator[Scored]:
    """Range by range, in order. There must be a unit."""
    runner, store, profiles = resources.runner, resources.store, describer.profiles
    store.require(_BYTES_TO_COMPARE * len(units.shapes), "Comparing the units")
    roles = range(mates.ROLE_COUNT)
    by_role = run_all(resources.threads, lambda role: mates_in(units, profiles, role), roles)
    store.measure()
    shared, ranges = runner.share(describer), _ranges(units, profiles.word_counts, resources)
    futures = (
        runner.submit(
            describe,
            shared,
            units.take(part),
            tuple(m[part] for m in by_role),
            keeps_features,
            store,
        )
        for part in ranges
    )
    for done, scored in enumerate(in_order(runner, futures)):
        progress.report("ranking", done, len(ranges))
        yield scored


def describe(
    describer: Describer,
    units: Listed,
    by_role: tuple[Singles, ...],
    keeps_features: bool,
    store: Store,
) -> Scored:
    word_counts = describer.profiles.word_counts[units.words[0, 0] : units.words[-1, 0] + 1]
    scratch = _BYTES_PER_UNIT * len(units.shapes) + _BYTES_PER_USE * int(word_counts.sum())
    with store.reserve(scratch + _BYTES_PER_USE_OF_COMMONEST * int(word_counts[0]), "Ranking"):
        features, fillers = describe_units(
            describer.text, describer.profiles, units, np.stack(by_role, 1)
        )
        kept = as_matrix(features) if keeps_features else np.empty((len(features), 0), np.float32)
        odds = describer.log_odds(features, units.shapes)
        return Scored(odds, features["alone"]["as_sentence"].copy(), fillers, kept)


def _ranges(units: Listed, word_counts: Ids, resources: Resources) -> list[slice]:
    firsts, workers = units.words[:, 0], resources.runner.workers
    size = _BYTES_PER_UNIT * len(firsts) + _BYTES_PER_USE * int(word_counts.sum(dtype=np.int64))
    tasks = 3 * workers if len(firsts) > _SMALL else 1
    tasks = max(tasks, 3 * workers * size // max(resources.store.room, 1 << 20))
    return walk_ranges(firsts, word_counts, tasks)
