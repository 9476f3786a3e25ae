"""Count and observe verbs with their partners. A task takes a range of verbs."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from senta._core.arrays import Ids, Mask, Records, distinct_rows
from senta._core.layout import PORTRAIT
from senta._core.linker import MOST_PARTNERS
from senta._core.sights import Fact
from senta.methods.linked.frames import BYTES_PER_TOKEN, Frames, Job
from senta.methods.linked.habits import Habits, joined
from senta.methods.linked.levels import Lattice
from senta.methods.linked.shares import BYTES_PER_POSITION, Shares
from senta.methods.linked.text import LinkedText
from senta.runtime import progress
from senta.runtime.memory import Store
from senta.runtime.resources import Resources

_FEWEST_TASK_TOKENS, _MOST_TASK_TOKENS = 1 << 12, 1 << 20
_MOST_TOKENS_AT_ONCE = 1 << 22  # A verb with more is counted in shares.

EXPRESSION = np.dtype(
    [
        ("verb", "u4"),
        ("partners", "u4", (MOST_PARTNERS,)),  # Keys in rising order, and then 0.
        ("count", "u4"),
        ("meetings", "u4"),
        ("shorter", "u4", (MOST_PARTNERS,)),  # The meetings of the verb without each partner.
        ("longer", "u4"),  # The count of its commonest extension that stands on its own,
        ("longer_closed", "u4"),  # and the most closed uses that one has.
        ("portrait", PORTRAIT),
        ("facts", "u4", (len(Fact),)),  # How many of its uses each holds of.
    ]
)


class Counts(NamedTuple):
    expressions: Records  # Those that are listed, in no useful order.
    partners: Habits
    verbs: Habits


def count(job: Job, resources: Resources) -> Counts:
    runner, store = resources.runner, resources.store
    store.measure()
    shared, at_once = runner.share(job), _tokens_at_once(store)
    futures = [
        runner.submit(count_verbs, shared, first, stop, at_once, store)
        for first, stop in pairwise(_cuts(job.verb_counts, at_once, store.room, runner.workers))
    ]
    parts, size = [], 0
    for done, future in enumerate(futures):
        progress.report("counting", done, len(futures))
        parts.append(part := runner.result(future))
        size += part.expressions.nbytes + 2 * part.partners.sums.nbytes
        store.require(size, "Joining the counts")
    expressions, partners, verbs = zip(*parts, strict=True)
    return Counts(np.concatenate(expressions), joined(partners), joined(verbs))


def together(text: LinkedText, counts: Counts, resources: Resources) -> Ids:
    """For each expression, how many tokens of any verb are linked to all its partners."""
    partners, habits = counts.expressions["partners"], counts.partners
    meetings: Ids = habits.sums[np.searchsorted(habits.words, partners[:, 0]), 0]
    if len(longer := np.flatnonzero(partners[:, 1])):
        firsts, which = distinct_rows(partners[longer])
        any_verb = np.zeros(len(firsts), np.uint32)
        meetings[longer] = text.count(any_verb, partners[longer[firsts]], resources, False)[which]
    return meetings


def _tokens_at_once(store: Store) -> int:
    return min(max(store.room // (2 * BYTES_PER_TOKEN), _FEWEST_TASK_TOKENS), _MOST_TOKENS_AT_ONCE)


def _cuts(verb_counts: Ids, at_once: int, room: int, workers: int) -> list[int]:
    """Ranges of words with about as many tokens each, of which every worker has room for one. A
    verb with more tokens than fit at once has a range of its own."""
    totals, large = np.cumsum(verb_counts, dtype=np.int64), np.flatnonzero(verb_counts > at_once)
    size = np.clip(room // (2 * workers * BYTES_PER_TOKEN), _FEWEST_TASK_TOKENS, _MOST_TASK_TOKENS)
    tasks = max(totals[-1] // size + 1, 2 * workers if totals[-1] > _FEWEST_TASK_TOKENS else 1)
    cuts = np.searchsorted(totals, np.arange(1, tasks) * totals[-1] / tasks) + 1
    return sorted({1, *cuts.tolist(), *large.tolist(), *(large + 1).tolist(), len(totals)})


def lattice_of(job: Job, verb: int, store: Store) -> Lattice:
    if job.verb_counts[verb] > (at_once := _tokens_at_once(store)):
        return Shares(job, verb, at_once, store).lattice()
    return Lattice(Frames(job, job.positions(verb, verb + 1), store).grown().levels, job.min_count)


def count_verbs(job: Job, first: int, stop: int, at_once: int, store: Store) -> Counts:
    """Of the verbs in [first, stop)."""
    tokens, purpose = int(job.verb_counts[first:stop].sum()), "Counting the most frequent verb"
    if job.verb_counts[first] > at_once:
        with store.reserve(at_once * BYTES_PER_TOKEN + tokens * BYTES_PER_POSITION, purpose):
            return _count_in_shares(Shares(job, first, at_once, store), store)
    with store.reserve(tokens * BYTES_PER_TOKEN, purpose):
        frames = Frames(job, job.positions(first, stop), store).grown()
        rows = _listed(Lattice(frames.levels, job.min_count), store)
        _portray(rows, np.ones(len(rows), bool), frames)
        return Counts(rows, *frames.habits())


def _count_in_shares(shares: Shares, store: Store) -> Counts:
    rows = _listed(shares.lattice(), store)
    for share, frames in shares:
        _portray(rows, shares.owns(share, rows["partners"][:, 0]), frames)
    partners, verbs = zip(*shares.habits, strict=True)
    return Counts(rows, joined(partners), joined(verbs))


def _listed(lattice: Lattice, store: Store) -> Records:
    """With their counts."""
    chosen = [np.flatnonzero(lattice.is_listed(level)) for level in lattice.levels[1:]]
    ends = np.cumsum([0, *map(len, chosen)])
    store.require(2 * int(ends[-1]) * EXPRESSION.itemsize, "Counting the sets of partners")
    all_rows = np.zeros(ends[-1], EXPRESSION)
    for level, listed, span in zip(lattice.levels[1:], chosen, pairwise(ends), strict=True):
        rows, size, words = all_rows[slice(*span)], level.partners, level.words[listed]
        rows["verb"], rows["partners"][:, :size] = words[:, 0], words[:, 1:]
        for name in ("count", "meetings"):
            rows[name] = level.tallies[name][listed]
        rows["shorter"][:, :size] = level.shorter_meetings[:, listed].T
        rows["longer"] = lattice.most_of_longer(level, "count")[listed]
        rows["longer_closed"] = lattice.most_of_longer(level, "closed")[listed]
    return all_rows


def _portray(rows: Records, wanted: Mask, frames: Frames) -> None:
    sizes = np.count_nonzero(rows["partners"], axis=1) * wanted
    for size in range(1, len(frames.levels)):
        chosen = np.flatnonzero(sizes == size)
        words = np.column_stack([rows["verb"][chosen], rows["partners"][chosen, :size]])
        rows["portrait"][chosen], rows["facts"][chosen] = frames.portray(words)
