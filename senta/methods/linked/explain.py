"""Why a verb expression was listed or not."""

from typing import TYPE_CHECKING

import numpy as np

from senta._core.arrays import Ids
from senta.engine.explain import Explanation, too_rare
from senta.methods.linked import rule
from senta.methods.linked.counting import lattice_of
from senta.methods.linked.frames import Job
from senta.methods.linked.levels import Lattice, Level
from senta.methods.verbs.method import KINDS
from senta.runtime.resources import Resources

if TYPE_CHECKING:
    from senta.methods.linked.search import LinkedSearch

_Verdict = tuple[str, str, str | None, float | None]  # The last fields of an Explanation.


def verdict(
    search: "LinkedSearch", job: Job, phrase: str, ids: Ids, resources: Resources
) -> Explanation:
    verb, partners = ids[:1], np.sort(ids[None, 1:])
    count = int(job.text.count(verb, partners, resources, whole=True)[0])
    ne = count * len(ids) / _sub_counts(job, verb, partners, resources) if count else 0.0
    figures = phrase, count, ne, ne * count / len(search.corpus)
    if count < job.min_count:
        reason, why = too_rare(job.min_count)
        if (near := search.uses(ids, False, resources)) > count:
            why += f" Its words stand near each other {near:,} times, but {search.why_unlinked}."
        return Explanation(*figures, reason, why)
    lattice = lattice_of(job, ids[0], resources.store)
    level = lattice.levels[len(ids) - 1]
    (row,) = level.rows_of(np.column_stack([verb, partners]))
    if not lattice.is_listed(level)[row]:
        return Explanation(*figures, *_why_beaten(search, lattice, level, row))
    if search.method.kinds != KINDS and not search.is_of_a_wanted_kind(ids, resources):
        why = f"filtered; kinds is {', '.join(search.method.kinds)}."
        return Explanation(*figures, "filtered", why)
    if level.partners == 1:
        return Explanation(*figures, "elected", "no longer expression replaces it.")
    return Explanation(*figures, "elected", f"{_share_of_shorter(search, level, row)[0]}.")


def _sub_counts(job: Job, verb: Ids, partners: Ids, resources: Resources) -> int:
    """Their sum. The partners are distinct."""
    size = partners.shape[1]
    without_verb = job.text.count(0 * verb, partners, resources, whole=False)
    if size == 1:
        return int(without_verb[0]) + int(job.verb_counts[verb[0]])
    shorter = np.vstack([np.delete(partners, k, 1) for k in range(size)])
    without_a_partner = job.text.count(np.repeat(verb, size), shorter, resources, whole=False)
    return int(without_verb[0]) + int(without_a_partner.sum())


def _share_of_shorter(search: "LinkedSearch", level: Level, row: int) -> tuple[str, str, float]:
    """In words; the rarest expression that it extends; and its share of that one's uses."""
    assert level.below
    rarest = np.argmin(level.shorter_meetings[:, row])
    count, uses = int(level.tallies["count"][row]), int(level.shorter_meetings[rarest, row])
    shorter = search.cite(level.below.words[level.shorter[rarest, row]])
    return f"it accounts for {count:,} of the {uses:,} uses of '{shorter}'", shorter, count / uses


def _why_beaten(search: "LinkedSearch", lattice: Lattice, level: Level, row: int) -> _Verdict:
    if not lattice.contends(level)[row]:
        share_in_words, shorter, share = _share_of_shorter(search, level, row)
        return "beaten", f"beaten; {share_in_words}, and {rule.NEEDED}.", shorter, 1 - share
    above, count = lattice.levels[level.partners + 1], int(level.tallies["count"][row])
    extensions = np.flatnonzero((above.shorter == row).any(0) & lattice.contends(above))
    extensions = extensions[np.lexsort(above.words[extensions].T)]  # For ties.
    best = extensions[np.argmax(above.tallies["closed"][extensions])]
    rival, uses = search.cite(above.words[best]), int(above.tallies["count"][best])
    why = f"beaten by '{rival}', which accounts for {uses:,} of its {count:,} uses."
    return "beaten", why, rival, uses / count
