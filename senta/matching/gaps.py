"""What the uses of a unit look like: its own words, and what stands between them."""

from collections import Counter

import numpy as np

from senta._core.arrays import Records
from senta.corpus.corpus import Corpus
from senta.engine.shapes import offsets


def fillings(corpus: Corpus, matches: Records) -> Counter[str]:
    """Each match's skipped words, with ` … ` between those of two gaps."""
    counts: Counter[str] = Counter()
    words = corpus.words
    for members in np.unique(matches["members"]).tolist():
        skipped = [k for k in range(members.bit_length()) if k not in offsets(members)]
        if not skipped:
            continue
        starts = matches["start"][matches["members"] == members]
        fillers = words.of_type[corpus.tokens[starts[:, None] + np.array(skipped, np.uint32)]]
        joints = ["", *(" " if k - 1 in skipped else " … " for k in skipped[1:])]
        for filler, uses in zip(*np.unique(fillers, axis=0, return_counts=True), strict=True):
            spelt = (joint + words.lines[word] for joint, word in zip(joints, filler, strict=True))
            counts["".join(spelt)] += int(uses)
    return counts


def spellings(corpus: Corpus, matches: Records) -> Counter[str]:
    """Each match's own tokens in their order, normalised as words are."""
    counts: Counter[str] = Counter()
    for members in np.unique(matches["members"]).tolist():
        starts = matches["start"][matches["members"] == members]
        tokens = corpus.tokens[starts[:, None] + np.array(offsets(members), np.uint32)]
        for types, uses in zip(*np.unique(tokens, axis=0, return_counts=True), strict=True):
            spelling = " ".join(corpus.forms[number] for number in types)
            counts[corpus.settings.normalise(spelling)] += int(uses)
    return counts
