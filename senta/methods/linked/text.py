"""All that a worker needs of the corpus."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from senta._core.arrays import Flags, Ids, Records
from senta._core.linker import Linker
from senta._core.match import Matcher
from senta.engine.text import sentence_stretches
from senta.methods.verbs.method import pooled
from senta.methods.verbs.search import REACH
from senta.runtime.resources import Resources
from senta.runtime.runners import in_order

_TOKENS_AT_A_TIME = 1 << 21


class Trees(NamedTuple):
    heads: NDArray[np.int16]
    labels: Flags
    relations: Flags  # The `Relation` of each of 256 labels.


@dataclass(frozen=True, eq=False)
class LinkedText:
    types: Ids  # Marked as linker.pxd says.
    roles: Records
    trees: Trees | None
    words: int  # How many ids there are.
    sentence_starts: Ids
    document_starts: Ids

    @property
    def linker(self) -> Linker:
        return Linker(self.types, self.roles, REACH, *self.trees or ())

    def with_roles(self, roles: Records) -> "LinkedText":
        return replace(self, roles=roles)

    def stretches(self, workers: int) -> list[Ids]:
        parts = max(workers, len(self.types) // _TOKENS_AT_A_TIME)
        return sentence_stretches(self.sentence_starts, parts)

    def matcher(self, verbs: Ids, partners: Ids) -> Matcher:
        return Matcher(*pooled(verbs, partners), self.words)

    def count(self, verbs: Ids, partners: Ids, resources: Resources, whole: bool) -> Ids:
        """The uses of some distinct expressions. If every verb is 0, any verb will do."""
        matcher, threads = self.matcher(verbs, partners), resources.threads
        counts = np.zeros(len(verbs), np.uint32)
        linker, any_verb = self.linker, not verbs.any()
        futures = (
            threads.submit(matcher.find_pooled, linker, starts, True, whole, any_verb)
            for starts in self.stretches(threads.workers)
        )
        for matches in in_order(threads, futures):
            counts += np.bincount(matches["unit"], minlength=len(counts)).astype(np.uint32)
        return counts
