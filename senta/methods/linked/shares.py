"""Count a verb whose tokens do not fit in memory at once, as `olema` in a billion words.

Partner words are dealt out to shares. A share holds the tokens that have one of its words, so it
sees every use of the sets that begin with one. It is made twice: to count, and to portray.
"""

from collections.abc import Iterator

import numpy as np

from senta._core.arrays import Ids, Mask
from senta.methods.linked.frames import Frames, Job
from senta.methods.linked.habits import Habits
from senta.methods.linked.levels import BYTES_PER_ROW, Lattice, Level, verbs_alone
from senta.runtime.memory import Store

BYTES_PER_POSITION = 24
_MOST_SHARES = 64  # A token's shares are the bits of one number.
_USUAL_LINKS = 4  # Of a token, which is then in as many shares.


class Shares:
    def __init__(self, job: Job, verb: int, most_tokens: int, store: Store) -> None:
        self._job, self._verb, self._store = job, verb, store
        self._positions = job.positions(verb, verb + 1)
        self._count = min(_USUAL_LINKS * len(self._positions) // most_tokens + 1, _MOST_SHARES)
        self._bits = np.zeros(len(self._positions), np.uint64)
        self.habits: list[tuple[Habits, Habits]] = []
        for first in range(0, len(self._positions), most_tokens):
            frames = Frames(job, self._positions[first : first + most_tokens], store)
            words = frames.links["word"][:-1]  # Word 0 opens each token's links.
            bits = (words > 0).astype(np.uint64) << words % np.uint32(self._count)
            of_tokens = np.bitwise_or.reduceat(bits, np.flatnonzero(words == 0))
            self._bits[first : first + most_tokens] = of_tokens
            self.habits.append(frames.habits())

    def __iter__(self) -> Iterator[tuple[int, Frames]]:
        for share in range(self._count):
            positions = self._positions[self._bits >> np.uint64(share) & np.uint64(1) > 0]
            if len(positions):
                yield share, Frames(self._job, positions, self._store).grown()

    def owns(self, share: int, first_partners: Ids) -> Mask:
        owned: Mask = first_partners % self._count == share
        return owned

    def lattice(self) -> Lattice:
        verbs = np.array([self._verb], np.uint32)
        levels = [verbs_alone(verbs, self._job.verb_counts[verbs])]
        # For each level but the first, the words and the tallies from each share.
        parts = [
            [(np.zeros((0, size), np.uint32), levels[0].tallies[:0])]
            for size in range(2, self._job.max_size + 1)
        ]
        for share, frames in self:
            for of_level, level in zip(parts, frames.levels[1:], strict=True):
                owned = self.owns(share, level.words[:, 1])
                of_level.append((level.words[owned], level.tallies[owned]))
        for of_level in parts:
            words, tallies = map(np.concatenate, zip(*of_level, strict=True))
            self._store.require(len(tallies) * BYTES_PER_ROW, "Counting the sets of partners")
            tallies["parent"] = levels[-1].rows_of(words[:, :-1])
            levels.append(Level(tallies, levels[-1]))
        return Lattice(levels, self._job.min_count)
