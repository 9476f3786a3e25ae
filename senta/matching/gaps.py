"""What the uses of a unit look like: its own words, and what stands between them."""

import numpy as np

from senta._core.arrays import Ids, Mask, Records
from senta.corpus.corpus import Corpus
from senta.corpus.strings import Lines
from senta.methods.base import Describer


def fillings(corpus: Corpus) -> Describer:
    """Each match's skipped words, with ` … ` between those of two gaps."""
    lines = Lines(corpus.words.lines.data + "…\n".encode())

    def describe(matches: Records) -> tuple[Ids, Lines]:
        matches = matches[matches["members"] & (matches["members"] + 1) > 0]
        types, is_member = _spans(corpus, matches)
        is_skipped = ~is_member & _is_any_from_here(is_member)
        is_joint = is_member & np.roll(is_skipped, 1, axis=1) & _is_any_from_here(is_skipped)
        words = np.where(is_joint, np.uint32(len(lines) - 1), corpus.words.of_type[types])
        return matches["unit"], _joined(lines, words, is_skipped | is_joint)

    return describe


def spellings(corpus: Corpus) -> Describer:
    """Each match's own tokens in their order, normalised as words are."""
    forms = corpus.normal_forms

    def describe(matches: Records) -> tuple[Ids, Lines]:
        types, is_member = _spans(corpus, matches)
        return matches["unit"], _joined(forms.lines, forms.of_type[types], is_member)

    return describe


def _spans(corpus: Corpus, matches: Records) -> tuple[Ids, Mask]:
    """A row for each match: the types from its start on, and which of them are members."""
    offsets = np.arange(int(matches["members"].max(initial=1)).bit_length(), dtype=np.uint32)
    types = corpus.tokens.take(matches["start"][:, None] + offsets, mode="clip")
    return types, matches["members"][:, None] >> offsets & 1 > 0


def _is_any_from_here(cells: Mask) -> Mask:
    return np.logical_or.accumulate(cells[:, ::-1], axis=1)[:, ::-1]


def _joined(lines: Lines, words: Ids, is_shown: Mask) -> Lines:
    starts = np.append(0, np.cumsum(is_shown.sum(1)))
    return Lines(lines.grouped(words[is_shown], starts, np.full(starts[-1], ord(" "), np.uint8)))
