"""The frequent sets of partners of some verbs, level by level, and which of them are listed."""

from typing import TYPE_CHECKING

import numpy as np

from senta._core import frames
from senta._core.arrays import Ids, Indices, Mask, Records, Totals
from senta._core.count import positions_of
from senta._core.layout import TALLY
from senta.methods.linked import rule
from senta.runtime.memory import Store

if TYPE_CHECKING:
    from senta.methods.linked.counting import Job

_BYTES_PER_ROW = 160  # Of a `Level`, while it is made.


class Level:
    """Verbs with one number of partners. Row g has uses[starts[g]:starts[g + 1]]."""

    def __init__(
        self, uses: Records, starts: Totals, tallies: Records, below: "Level | None"
    ) -> None:
        self.uses, self.starts, self.tallies, self.below = uses, starts, tallies, below
        parents, last = tallies["parent"], tallies["word"]
        # Each row's verb, and then its partners in rising order.
        self.words: Ids = np.column_stack([below.words[parents], last] if below else [last])
        self.partners: int = self.words.shape[1] - 1
        keys = parents.astype(np.int64) << 32 | last
        self._order = np.argsort(keys)
        self._keys = keys[self._order]
        # For each partner and each row: the row of the level below that lacks that partner.
        self.shorter: Indices = np.zeros((0, len(tallies)), np.intp)
        self.shorter_meetings: Ids = np.zeros((0, len(tallies)), np.uint32)
        if below:
            rest = (np.delete(self.words, k, 1) for k in range(1, self.partners))
            self.shorter = np.stack([*map(below.rows_of, rest), parents.astype(np.intp)])
            self.shorter_meetings = below.tallies["meetings"][self.shorter]

    def rows_of(self, words: Ids) -> Indices:
        """Of sets that are frequent, as each part of a frequent set is."""
        parents = self.below.rows_of(words[:, :-1]) if self.below else np.zeros(len(words), np.intp)
        return self._order[np.searchsorted(self._keys, parents << 32 | words[:, -1])]


class Lattice:
    """Of the verbs in [first, stop). Level 0 has the verbs alone."""

    def __init__(self, job: "Job", first: int, stop: int, store: Store) -> None:
        text, verb_counts = job.text, job.verb_counts
        self.linker, self.min_count, self._store = text.linker, job.min_count, store
        self.scratch = np.zeros(text.words, np.uint32)
        verb_of_type = np.ascontiguousarray(text.roles["verb"])
        positions = positions_of(text.types, verb_counts, first, stop, verb_of_type)
        self.links, bare = frames.link(self.linker, positions)
        verbs = (first + np.flatnonzero(verb_counts[first:stop])).astype(np.uint32)
        tallies = np.zeros(len(verbs), TALLY)
        tallies["word"], tallies["meetings"] = verbs, verb_counts[verbs]
        starts = np.concatenate([[0], np.cumsum(verb_counts[verbs], dtype=np.int64)])
        self.levels = [Level(bare, starts, tallies, None)]
        while len(self.levels) < job.max_size:
            self.levels.append(self._above(self.levels[-1]))

    def require(self, size: int) -> None:
        """The sets of partners can far outnumber the tokens, by which a task's room is reserved."""
        self._store.require(size, "Counting the sets of partners")

    def _above(self, below: Level) -> Level:
        uses, starts, tallies = frames.grow(
            self.linker, self.links, below.uses, below.starts, below.partners + 1, self.min_count,
            self.scratch, self.require,
        )  # fmt: skip
        self.require(len(tallies) * _BYTES_PER_ROW)
        return Level(uses, starts, tallies, below)

    def contends(self, level: Level) -> Mask:
        """Whether each row is frequent and, if longer than a pair, stands on its own."""
        is_frequent: Mask = level.tallies["count"] >= self.min_count
        if level.partners == 1:
            return is_frequent
        return is_frequent & rule.stands_alone(level.tallies, level.shorter_meetings.min(0))

    def most_of_longer(self, level: Level, figure: str) -> Ids:
        """For each row, the highest figure of a contender that has one more partner."""
        most = np.zeros(len(level.tallies), np.uint32)
        for above in self.levels[level.partners + 1 :][:1]:
            contenders = self.contends(above)
            for shorter in above.shorter:
                np.maximum.at(most, shorter[contenders], above.tallies[figure][contenders])
        return most

    def is_listed(self, level: Level) -> Mask:
        is_replaced = rule.is_replaced(level.tallies["count"], self.most_of_longer(level, "closed"))
        return self.contends(level) & ~is_replaced
