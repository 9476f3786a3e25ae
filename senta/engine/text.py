"""The corpus as the kernels read it: frequent words by rank, and zero for every other token."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from senta._core import text as kernels
from senta._core.arrays import Flags, Floats, Ids, Integers, Mask
from senta._core.count import page_documents
from senta._core.layout import ANCHOR, MAX_OFFSET, STOP
from senta.corpus.corpus import Corpus
from senta.corpus.strings import Lines, as_lines
from senta.runtime.runners import Threads, run_all


@dataclass(frozen=True, eq=False)
class Alphabet:
    """What a search takes for words: which tokens count as the same, and what each may do."""

    word_of_type: Ids
    words: Lines
    members: Mask
    flags: Flags  # STOP and ANCHOR.

    @classmethod
    def plain(cls, corpus: Corpus, stopwords: Iterable[str] = ()) -> "Alphabet":
        """Every normalised word is an anchor."""
        flags = np.full(len(corpus.words.values), ANCHOR, np.uint8)
        stops = corpus.words.values.find(as_lines(stopwords))
        flags[stops[stops >= 0]] |= STOP
        return cls(corpus.words.of_type, corpus.words.lines, corpus.is_member, flags)

    def total(self, by_type: Integers) -> Floats:
        """Sum a number over the types of each word."""
        return np.bincount(self.word_of_type, by_type, len(self.members)).astype(float, copy=False)


@dataclass(frozen=True, eq=False)
class Text:
    """All that a worker needs of the corpus. Ranks start at 1, the most frequent word."""

    ranks: Ids  # As _core/text.pyx lays them out, followed by MAX_OFFSET zeros.
    words: Ids  # By rank: the id in the alphabet, the count and the flags.
    counts: Ids
    flags: Flags
    document_starts: Ids
    pages: Ids
    tokens: int  # N. It counts the passages too that were left out of this text as copies.

    def __len__(self) -> int:
        return len(self.ranks) - MAX_OFFSET

    def rank_of(self, word: int) -> int:
        """0 for a word that is rare, or no member."""
        return int(np.argmax(self.words[1:] == word) + 1) if word in self.words[1:] else 0

    @classmethod
    def of(cls, corpus: Corpus, alphabet: Alphabet, min_count: int, threads: Threads) -> "Text":
        counts = (alphabet.total(corpus.type_counts) * alphabet.members).astype(np.int64)
        frequent = np.flatnonzero(counts >= min_count)
        frequent = frequent[np.argsort(-counts[frequent], kind="stable")]
        rank_of_word = np.zeros(len(counts), np.uint32)
        rank_of_word[frequent] = np.arange(1, len(frequent) + 1)
        return cls(
            encode(corpus, rank_of_word[alphabet.word_of_type], threads),
            np.insert(frequent, 0, 0).astype(np.uint32),
            np.insert(counts[frequent], 0, 0).astype(np.uint32),
            np.insert(alphabet.flags[frequent], 0, 0).astype(np.uint8),
            corpus.document_starts,
            page_documents(corpus.document_starts),
            len(corpus),
        )


def encode(corpus: Corpus, word_of_type: Ids, threads: Threads) -> Ids:
    text = np.zeros(len(corpus) + MAX_OFFSET, np.uint32)
    run_all(
        threads,
        lambda starts: kernels.encode(corpus.tokens, word_of_type, starts, text),
        sentence_stretches(corpus.sentence_starts, threads.workers),
    )
    return text


def sentence_stretches(starts: Ids, parts: int) -> list[Ids]:
    """Sentence starts in consecutive stretches, each ending where the next begins."""
    cuts = np.linspace(0, len(starts) - 1, parts + 1).astype(int)
    return [starts[a : b + 1] for a, b in pairwise(cuts) if a < b]
