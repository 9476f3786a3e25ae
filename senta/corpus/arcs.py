"""`Arcs`: each token's syntactic head, and its relation to it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from senta._core.arrays import Ids, Mask
from senta._core.heads import stay_in_sentences
from senta.corpus.container import Contents, expect, lines_in
from senta.corpus.migrations import Arrays
from senta.corpus.strings import Lines, as_lines

MAX_LABELS = 256  # With the empty one.
BYTES_PER_ARC = 3
_UNSPECIFIED = "dep"  # As Universal Dependencies calls a relation that it cannot name.


@dataclass(frozen=True, eq=False)
class Arcs:
    """A head lies in its token's own sentence. Bad data may have cycles, or several roots."""

    # By position: the head's position minus the token's own; 0 for a root or a token with no arc.
    heads: NDArray[np.int16]
    # By position: a line of `labels`; 0, the empty label, for a token with no arc.
    relations: NDArray[np.uint8]
    labels: Lines  # As the source spelt them.

    @classmethod
    def of(
        cls, heads: NDArray[np.int16], relations: NDArray[np.uint16], labels: Lines
    ) -> "Arcs | None":
        """From any number of labels. None if no token has an arc."""
        if not relations.any():
            return None
        if len(labels) <= MAX_LABELS:
            return cls(heads, relations.astype(np.uint8), labels)
        counts = np.zeros(len(labels), np.int64)
        np.add.at(counts, relations, 1)
        names = _fewer(labels.tolist()[1:], counts[1:].tolist())
        numbers = {name: number for number, name in enumerate(dict.fromkeys(["", *names]))}
        renumbered = np.array([0, *map(numbers.__getitem__, names)], np.uint8)
        return cls(heads, renumbered[relations], Lines(as_lines(numbers)))

    def only(self, tokens: Mask) -> "Arcs | None":
        """`tokens` must choose whole sentences."""
        relations = self.relations[tokens]
        return Arcs(self.heads[tokens], relations, self.labels) if relations.any() else None


def _fewer(labels: list[str], counts: list[int]) -> list[str]:
    """What each label becomes so that all fit: rare ones lose their subtypes, then their names."""
    bases = [label.partition(":")[0] or _UNSPECIFIED for label in labels]
    base_counts: Counter[str] = Counter()
    for base, count in zip(bases, counts, strict=True):
        base_counts[base] += count
    # A base is at least as common as any of its subtypes, so it ranks before them.
    all_counts = base_counts | Counter(dict(zip(labels, counts, strict=True)))
    ranked = [name for name, _ in all_counts.most_common()]
    kept = set([*dict.fromkeys(["", _UNSPECIFIED, *ranked])][:MAX_LABELS])
    return [
        next(name for name in (label, base, _UNSPECIFIED) if name in kept)
        for label, base in zip(labels, bases, strict=True)
    ]


def arcs_to_save(arcs: Arcs | None) -> Contents:
    """With no arcs, the arrays are empty."""
    if arcs is None:
        return {"heads": np.zeros(0, np.int16), "relations": b"", "labels": b""}
    return {"heads": arcs.heads, "relations": arcs.relations, "labels": arcs.labels.data}


def saved_arcs(arrays: Arrays, sentence_starts: Ids) -> Arcs | None:
    """Having checked everything that the kernels rely on."""
    heads, relations = arrays["heads"], arrays["relations"]
    if not heads.size and not relations.size:
        return None
    labels = Lines(lines_in(arrays["labels"]))
    expect(heads.dtype == np.int16 and relations.dtype == np.uint8)
    expect(heads.shape == relations.shape == (sentence_starts[-1],))
    expect(0 < relations.max() < len(labels) <= MAX_LABELS and labels[0] == "")
    expect(stay_in_sentences(heads, sentence_starts))
    return Arcs(heads, relations, labels)
