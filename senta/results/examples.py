"""Concordance lines: choose the clearest occurrences, and spell them as the corpus did."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from senta._core.layout import Array
from senta.corpus.corpus import Corpus
from senta.engine.shapes import offsets
from senta.errors import printable

_IDEAL_TOKENS = 11
_CONTEXT = 25  # Tokens kept on each side in a long sentence.


@dataclass(frozen=True)
class Example:
    """`print` it to see the members in brackets."""

    document: str
    sentence: int  # From 1, within the document.
    text: str
    marks: tuple[tuple[int, int], ...]  # The members, as slices of `text`.

    @property
    def parts(self) -> list[str]:
        """`text` cut at the marks: every second part, from the second on, is a member."""
        cuts = [0, *(cut for mark in self.marks for cut in mark), len(self.text)]
        return [self.text[a:b] for a, b in pairwise(cuts)]

    def __str__(self) -> str:
        marked = "".join(f"[{part}]" if i % 2 else part for i, part in enumerate(self.parts))
        return printable(f"{self.document}, sentence {self.sentence}: {marked}")


def best_examples(corpus: Corpus, matches: Array, units: int, limit: int) -> list[list[Example]]:
    """For each unit, up to `limit` examples, the shortest and clearest first."""
    starts = corpus.sentence_starts
    sentence = np.searchsorted(starts, matches["start"], "right") - 1
    first, stop = starts[sentence].astype(np.intp), starts[sentence + 1].astype(np.intp)
    width = np.frexp(matches["members"])[1]
    is_word = corpus.is_member[corpus.words.of_type]
    cost = (
        np.abs(stop - first - _IDEAL_TOKENS) * np.where(stop - first < _IDEAL_TOKENS, 2, 1)
        + 3 * (width - np.bitwise_count(matches["members"]))  # Members far apart.
        + 6 * is_word[corpus.tokens[stop - 1]]  # No final punctuation: a heading or a fragment.
        + 3 * ~is_word[corpus.tokens[first]]
        + 1000 * corpus.repeats[sentence]
    )
    order = np.argsort(matches["unit"].astype(np.int64) << 32 | cost, kind="stable")
    bounds = np.searchsorted(matches["unit"][order], np.arange(units))
    chosen = order[np.arange(len(order)) - bounds[matches["unit"][order]] < limit]

    document = np.searchsorted(corpus.document_starts, first[chosen], "right") - 1
    number = sentence[chosen] - np.searchsorted(starts, corpus.document_starts[document]) + 1
    at = matches["start"][chosen].astype(np.intp)
    left = np.maximum(first[chosen], at - _CONTEXT)
    right = np.minimum(stop[chosen], at + width[chosen] + _CONTEXT)
    lengths = right - left
    ends = np.cumsum(lengths)
    types = corpus.tokens[np.arange(lengths.sum()) + np.repeat(right - ends, lengths)]
    forms, glued = corpus.forms.take(types).tolist(), corpus.glued[types].tolist()
    spaced = [form if glue else form + " " for form, glue in zip(forms, glued, strict=True)]

    examples: list[list[Example]] = [[] for _ in range(units)]
    columns = (matches["unit"][chosen], matches["members"][chosen], document, number, ends, lengths)
    cut = (at - left, left > first[chosen], right < stop[chosen])
    for unit, members, name, n, end, length, start, cut_left, cut_right in zip(
        *(column.tolist() for column in (*columns, *cut)), strict=True
    ):
        tokens, lead = spaced[end - length : end], "… " * cut_left
        begins = list(accumulate(map(len, tokens), initial=len(lead)))
        places = (start + k for k in offsets(members))
        marks = tuple((begins[i], begins[i] + len(forms[end - length + i])) for i in places)
        text = (lead + "".join(tokens)).removesuffix(" ") + " …" * cut_right
        examples[unit].append(Example(corpus.document_names[name], n, text, marks))
    return examples
