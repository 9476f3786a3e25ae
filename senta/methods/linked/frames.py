"""Some verb tokens in memory, with their links and the uses of each frequent set of partners."""

from dataclasses import dataclass

import numpy as np

from senta._core import frames, portraits
from senta._core.arrays import Ids, Records
from senta._core.count import positions_of
from senta._core.layout import SIGHT, WORD_BITS
from senta._core.sights import Fact, observe
from senta.methods.linked.habits import PARTNER_HABITS, VERB_HABITS, Habits
from senta.methods.linked.levels import BYTES_PER_ROW, Level, verbs_alone
from senta.methods.linked.text import LinkedText
from senta.methods.linked.traits import WordOrder
from senta.runtime.memory import Store

BYTES_PER_TOKEN = 1000  # Usual for a verb: its links, their sights, and its uses.


@dataclass(frozen=True, eq=False)
class Job:
    text: LinkedText
    verb_counts: Ids  # By word.
    order: WordOrder
    min_count: int
    max_size: int

    def positions(self, first: int, stop: int) -> Ids:
        """Of the verbs in [first, stop), by verb."""
        verb_of_type = np.ascontiguousarray(self.text.roles["verb"])
        return positions_of(self.text.types, self.verb_counts, first, stop, verb_of_type)


class Frames:
    def __init__(self, job: Job, positions: Ids, store: Store) -> None:
        """`positions` are by verb, and then in corpus order."""
        self._job, self._store, self._linker = job, store, job.text.linker
        self._scratch, self._sights = np.zeros(job.text.words, np.uint32), np.zeros(0, SIGHT)
        self.links, bare = frames.link(self._linker, positions)
        verbs = job.text.roles["verb"][job.text.types[positions] & WORD_BITS]
        starts = np.flatnonzero(np.diff(verbs, prepend=0, append=0)).astype(np.int64)
        starts = starts if len(verbs) else np.zeros(1, np.int64)
        self.levels = [verbs_alone(verbs[starts[:-1]], np.diff(starts))]
        # By level. Row g has uses[starts[g]:starts[g + 1]].
        self._uses, self._starts = [bare], [starts]

    def _require(self, size: int) -> None:
        """The sets of partners can far outnumber the tokens, by which a task's room is reserved."""
        self._store.require(size, "Counting the sets of partners")

    def grown(self) -> "Frames":
        """With all its levels."""
        for partners in range(1, self._job.max_size):
            uses, starts, tallies = frames.grow(
                self._linker, self.links, self._uses[-1], self._starts[-1], partners,
                self._job.min_count, self._scratch, self._require,
            )  # fmt: skip
            self._require(len(tallies) * BYTES_PER_ROW)
            self.levels.append(Level(tallies, self.levels[-1]))
            self._uses.append(uses)
            self._starts.append(starts)
        return self

    def _observed(self) -> Records:
        if not len(self._sights):
            self._require(len(self.links) * SIGHT.itemsize)
            order = self._job.order
            self._sights = observe(self._linker, self.links, order.postpositions, order.verb_last)
        return self._sights

    def portray(self, words: Ids) -> tuple[Records, Ids]:
        """The portraits and facts of some rows of one level, all of whose uses it holds."""
        partners = words.shape[1] - 1
        rows = self._uses[partners], self._starts[partners], self.levels[partners].rows_of(words)
        seen = self._linker, self.links, self._observed()
        return portraits.portray(*seen, *rows, partners, self._job.text.document_starts)

    def habits(self) -> tuple[Habits, Habits]:
        """Of the partners, and of the verbs."""

        def by_word(facts: tuple[Fact, ...], of_verbs: bool) -> Habits:
            seen, wanted = (self._linker, self.links, self._observed()), np.array(facts, np.intp)
            return Habits(*portraits.by_word(*seen, wanted, of_verbs, self._scratch))

        return by_word(PARTNER_HABITS, of_verbs=False), by_word(VERB_HABITS, of_verbs=True)
