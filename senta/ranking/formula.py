"""SENTA's `score`: how much a unit reads like an expression, with no language knowledge.

ME elects well but ranks `the _ of` first. docs/method.md gives the formula and its reasons.
"""

from dataclasses import dataclass

import numpy as np

from senta._core.arrays import Flags, Floats, Ids
from senta._core.text import edge_counts
from senta._core.vocabulary import letter_profile
from senta.corpus.corpus import Corpus
from senta.engine.text import Alphabet, Text, sentence_stretches
from senta.runtime.runners import Threads, run_all


@dataclass(frozen=True, eq=False)
class Formula:
    """What each word, from rank 1 on, adds to the score of a unit."""

    log_probability: Floats
    as_first: Floats
    as_last: Floats
    capitalised: Floats  # The share of its uses.
    has_digit: Ids

    @classmethod
    def of(cls, corpus: Corpus, alphabet: Alphabet, text: Text, threads: Threads) -> "Formula":
        members = alphabet.members[alphabet.word_of_type].view(np.uint8)
        stretches = sentence_stretches(corpus.sentence_starts, threads.workers)
        parts = run_all(
            threads, lambda starts: edge_counts(corpus.tokens, members, starts), stretches
        )
        edges = sum(parts, np.zeros((len(members), 2), np.uint32))
        words, counts = text.words[1:], text.counts[1:].astype(np.float64)
        # The shares of a word's uses at the start and end of a stretch between punctuation marks.
        opens, closes = ((alphabet.total(e)[words] + 0.2) / (counts + 1) for e in edges.T)
        capitals = alphabet.total(corpus.type_counts * letter_profile(corpus.forms.data)[2])
        length, has_digit, _ = letter_profile(alphabet.words.take(words).data)
        brevity = (4 / np.maximum(length, 4)) ** 0.6
        # Function words often open a stretch, and are very frequent.
        content = (1 - opens) ** 0.75 * np.minimum(0.005 * len(text) / counts, 1) ** 0.25
        return cls(
            np.log2(counts / len(text)),
            brevity * content * np.minimum(10 * closes, 1) ** 0.12,
            brevity * content * np.minimum(4 * closes, 1) ** 0.2,
            capitals[words] / counts,
            has_digit,
        )

    def score(self, shape: int, ranks: Ids, probability: Floats, spread: Flags) -> Floats:
        # In C order, the reductions run along the units and not along each one's few words.
        size, columns = shape.bit_count(), ranks.T.astype(np.intp, order="C") - 1
        pmi = (np.log2(probability) - self.log_probability[columns].sum(0)) / (size - 1)
        scores: Floats = np.log2(spread + 1.0) * np.logaddexp2(0, pmi)
        scores *= self.as_first[columns[0]] * self.as_last[columns[-1]]
        scores *= 1 - 0.5 * self.capitalised[columns].min(0)  # Names and headings.
        scores *= 1 - 0.9 * self.has_digit[columns].max(0)
        scores *= (size - 1) ** -0.3 * 0.4 ** (shape.bit_length() - size)
        return scores
