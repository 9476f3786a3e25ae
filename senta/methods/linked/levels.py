"""The frequent sets of partners of some verbs, level by level, and which of them are listed."""

from collections.abc import Sequence

import numpy as np

from senta._core.arrays import Ids, Indices, Integers, Mask, Records
from senta._core.layout import TALLY
from senta.methods.linked import rule

BYTES_PER_ROW = 160  # Of a `Level`, while it is made.


class Level:
    """Verbs with one number of partners, and a tally for each."""

    def __init__(self, tallies: Records, below: "Level | None") -> None:
        self.tallies, self.below = tallies, below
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


def verbs_alone(verbs: Ids, counts: Integers) -> Level:
    tallies = np.zeros(len(verbs), TALLY)
    tallies["word"], tallies["meetings"] = verbs, counts
    return Level(tallies, None)


class Lattice:
    """Level 0 has the verbs alone, and each further one a partner more."""

    def __init__(self, levels: Sequence[Level], min_count: int) -> None:
        self.levels, self.min_count = levels, min_count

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
