"""Concordance lines: choose the clearest occurrences, and spell them as the corpus did."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from senta._core.arrays import Ids, Indices, Integers, Records
from senta._core.copies import sentence_keys
from senta.corpus.corpus import Corpus
from senta.engine.shapes import offsets
from senta.errors import printable

_IDEAL_TOKENS = 11
_SENTENCES_AT_A_TIME = 4096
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

    @property
    def marked(self) -> str:
        """`text` with the members in brackets."""
        return "".join(f"[{part}]" if i % 2 else part for i, part in enumerate(self.parts))

    @property
    def source(self) -> str:
        return f"{self.document}, sentence {self.sentence}"

    def __str__(self) -> str:
        return printable(f"{self.source}: {self.marked}")


def clearest(corpus: Corpus, forms: Ids, matches: Records, limit: int) -> Records:
    """Up to `limit` matches of each unit, by unit, the shortest and clearest sentences first.

    No two of a unit's are in sentences that read alike. `forms` has each type's normalised form.
    """
    sentence, first, stop, width = _extents(corpus, matches)
    cost = (
        np.abs(stop - first - _IDEAL_TOKENS) * np.where(stop - first < _IDEAL_TOKENS, 2, 1)
        + 3 * (width - np.bitwise_count(matches["members"]))  # Members far apart.
        + 6 * corpus.is_word[corpus.tokens[stop - 1]]  # Unpunctuated: a heading or a fragment.
        + 3 * ~corpus.is_word[corpus.tokens[first]]
        + 1000 * corpus.repeats[sentence]
    )
    order = np.argsort(matches["unit"].astype(np.int64) << 32 | cost, kind="stable")
    readings = matches["unit"].astype(np.int64) << 32 | _checksums(corpus, forms, sentence)
    order = order[np.sort(np.unique(readings[order], return_index=True)[1])]
    units = matches["unit"][order]
    chosen: Records = matches[order[np.arange(len(order)) - np.searchsorted(units, units) < limit]]
    return chosen


def _checksums(corpus: Corpus, forms: Ids, sentences: Indices) -> Ids:
    distinct, places = np.unique(sentences, return_inverse=True)
    starts, is_word = corpus.sentence_starts, corpus.is_word.view(np.uint8)
    checksums = np.empty(len(distinct), np.uint32)
    for first in range(0, len(distinct), _SENTENCES_AT_A_TIME):
        some = distinct[first : first + _SENTENCES_AT_A_TIME]
        types, ends = _stretches(corpus, starts[some].astype(np.intp), starts[some + 1])
        keys = sentence_keys(types, forms, is_word, np.append(0, ends).astype(np.uint32))
        checksums[first : first + len(some)] = keys[:, 0]
    return checksums[places]


def _stretches(corpus: Corpus, left: Indices, right: Integers) -> tuple[Ids, Indices]:
    """The types from each `left` to its `right`, joined, and where each stretch ends in them."""
    lengths = right - left
    ends = np.cumsum(lengths)
    return corpus.tokens[np.arange(lengths.sum()) + np.repeat(right - ends, lengths)], ends


def spelt_out(corpus: Corpus, matches: Records, units: int) -> list[list[Example]]:
    """The matches of each unit as examples."""
    sentence, first, stop, width = _extents(corpus, matches)
    document = np.searchsorted(corpus.document_starts, first, "right") - 1
    before = np.searchsorted(corpus.sentence_starts, corpus.document_starts[document])
    number = sentence - before + 1
    at = matches["start"].astype(np.intp)
    left = np.maximum(first, at - _CONTEXT)
    right = np.minimum(stop, at + width + _CONTEXT)
    types, ends = _stretches(corpus, left, right)
    forms, glued = corpus.forms.take(types).tolist(), corpus.glued[types].tolist()
    spaced = [form if glue else form + " " for form, glue in zip(forms, glued, strict=True)]

    examples: list[list[Example]] = [[] for _ in range(units)]
    columns = (matches["unit"], matches["members"], document, number, ends, right - left)
    cut = (at - left, left > first, right < stop)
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


def _extents(corpus: Corpus, matches: Records) -> tuple[Indices, Indices, Indices, Integers]:
    """Each match's sentence, where that starts and stops, and how many tokens the match spans."""
    starts = corpus.sentence_starts
    sentence = np.searchsorted(starts, matches["start"], "right") - 1
    first, stop = starts[sentence].astype(np.intp), starts[sentence + 1].astype(np.intp)
    return sentence, first, stop, np.frexp(matches["members"])[1]
