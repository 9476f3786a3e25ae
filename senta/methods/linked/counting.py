"""Count and observe verbs with their partners. A task takes a range of verbs."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from senta._core import portraits
from senta._core.arrays import Ids, Records
from senta._core.layout import PORTRAIT, SIGHT
from senta._core.linker import MOST_PARTNERS
from senta._core.sights import Fact, observe
from senta.methods.linked.levels import Lattice, Level
from senta.methods.linked.text import LinkedText
from senta.methods.linked.traits import WordOrder
from senta.runtime import progress
from senta.runtime.memory import Store
from senta.runtime.resources import Resources

_FEWEST_TASK_TOKENS, _MOST_TASK_TOKENS = 1 << 12, 1 << 20
_BYTES_PER_TOKEN = 1000  # Usual for a verb in a task: its links, their sights, and its uses.
# The facts that are also summed over all the links of a word.
PARTNER_HABITS = (
    Fact.IS_MODIFIED, Fact.IS_GOVERNED, Fact.GOVERNS, Fact.HAS_ATTRIBUTE, Fact.HAS_DETERMINER,
    Fact.HAS_POSSESSIVE, Fact.IS_PLURAL, Fact.IN_PARTICLE_SLOT, Fact.OPENS_CLAUSE,
    Fact.BEFORE_NOUN_PHRASE, Fact.BEFORE_ANOTHER_VERB, Fact.AS_SUBJECT, Fact.AS_OBJECT,
    Fact.AS_PARTICLE,
)  # fmt: skip
VERB_HABITS = (
    Fact.OTHER_OBJECT, Fact.OTHER_VERB, Fact.IS_REFLEXIVE, Fact.VERB_IS_AUXILIARY, Fact.AS_OBJECT,
    Fact.AS_PASSIVE_SUBJECT, Fact.AS_PREDICATE, Fact.AS_PARTICLE, Fact.AS_COMPOUND, Fact.AS_MARKER,
)  # fmt: skip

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


class Habits(NamedTuple):
    """Some words, and their rows as `portraits.by_word` gives them."""

    words: Ids
    sums: Ids


class Counts(NamedTuple):
    expressions: Records  # Those that are listed, by verb and in no other useful order.
    partners: Habits
    verbs: Habits


@dataclass(frozen=True, eq=False)
class Job:
    text: LinkedText
    verb_counts: Ids  # By word.
    order: WordOrder
    min_count: int
    max_size: int


def count(job: Job, resources: Resources) -> Counts:
    runner, store = resources.runner, resources.store
    store.measure()
    shared = runner.share(job)
    futures = [
        runner.submit(count_verbs, shared, first, stop, store)
        for first, stop in pairwise(_cuts(job.verb_counts, store.room, runner.workers))
    ]
    parts, size = [], 0
    for done, future in enumerate(futures):
        progress.report("counting", done, len(futures))
        parts.append(part := runner.result(future))
        size += part.expressions.nbytes + 2 * part.partners.sums.nbytes
        store.require(size, "Joining the counts")
    expressions, partners, verbs = zip(*parts, strict=True)
    return Counts(np.concatenate(expressions), _joined(partners), _joined(verbs))


def together(text: LinkedText, counts: Counts, resources: Resources) -> Ids:
    """For each expression, how many tokens of any verb are linked to all its partners."""
    partners, habits = counts.expressions["partners"], counts.partners
    meetings: Ids = habits.sums[np.searchsorted(habits.words, partners[:, 0]), 0]
    if len(longer := np.flatnonzero(partners[:, 1])):
        keys = partners[longer].view((np.void, partners.itemsize * MOST_PARTNERS)).ravel()
        _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
        any_verb = np.zeros(len(firsts), np.uint32)
        meetings[longer] = text.count(any_verb, partners[longer[firsts]], resources, False)[which]
    return meetings


def _cuts(verb_counts: Ids, room: int, workers: int) -> list[int]:
    """Ranges of words with about as many tokens each, of which every worker has room for one."""
    totals = np.cumsum(verb_counts, dtype=np.int64)
    size = np.clip(room // (2 * workers * _BYTES_PER_TOKEN), _FEWEST_TASK_TOKENS, _MOST_TASK_TOKENS)
    tasks = max(totals[-1] // size + 1, 2 * workers if totals[-1] > _FEWEST_TASK_TOKENS else 1)
    cuts = np.searchsorted(totals, np.arange(1, tasks) * totals[-1] / tasks) + 1
    return sorted({1, *cuts.tolist(), len(totals)})


def _joined(parts: tuple[Habits, ...]) -> Habits:
    words = np.unique(np.concatenate([part.words for part in parts]))
    sums = np.zeros((len(words), parts[0].sums.shape[1]), np.uint32)
    for part in parts:
        sums[np.searchsorted(words, part.words)] += part.sums
    return Habits(words, sums)


def count_verbs(job: Job, first: int, stop: int, store: Store) -> Counts:
    """Of the verbs in [first, stop)."""
    tokens = int(job.verb_counts[first:stop].sum())
    with store.reserve(tokens * _BYTES_PER_TOKEN, "Counting the most frequent verb"):
        lattice = Lattice(job, first, stop, store)
        linker, links, scratch = lattice.linker, lattice.links, lattice.scratch
        lattice.require(len(links) * SIGHT.itemsize)
        sights = observe(linker, links, job.order.postpositions, job.order.verb_last)
        listed = [_listed(job, lattice, level, sights) for level in lattice.levels[1:]]

        def habits(facts: tuple[Fact, ...], of_verbs: bool) -> Habits:
            wanted = np.array(facts, np.intp)
            return Habits(*portraits.by_word(linker, links, sights, wanted, of_verbs, scratch))

        partners, verbs = habits(PARTNER_HABITS, of_verbs=False), habits(VERB_HABITS, of_verbs=True)
        lattice.require(sum(rows.nbytes for rows in listed))
        return Counts(np.concatenate(listed), partners, verbs)


def _listed(job: Job, lattice: Lattice, level: Level, sights: Records) -> Records:
    chosen, size = np.flatnonzero(lattice.is_listed(level)), level.partners
    lattice.require(2 * len(chosen) * EXPRESSION.itemsize)
    words = level.words[chosen]
    rows = np.zeros(len(chosen), EXPRESSION)
    rows["verb"], rows["partners"][:, :size] = words[:, 0], words[:, 1:]
    rows["count"], rows["meetings"] = (
        level.tallies[name][chosen] for name in ("count", "meetings")
    )
    rows["shorter"][:, :size] = level.shorter_meetings[:, chosen].T
    rows["longer"] = lattice.most_of_longer(level, "count")[chosen]
    rows["longer_closed"] = lattice.most_of_longer(level, "closed")[chosen]
    rows["portrait"], rows["facts"] = portraits.portray(
        lattice.linker, lattice.links, sights, level.uses, level.starts, chosen, size,
        job.text.document_starts,
    )  # fmt: skip
    return rows
