"""What the corpus says of each frequent word: its neighbours, and a vector that sums them up."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from senta._core import company
from senta._core.arrays import Ids, Records, Singles, Totals
from senta._core.layout import WORD_BITS
from senta._core.vocabulary import Vocabulary, letter_profile
from senta.corpus.corpus import Corpus
from senta.corpus.strings import as_lines
from senta.engine.text import Alphabet, encode
from senta.methods.ngrams.survey import Coded
from senta.runtime.limits import one_blas_thread
from senta.runtime.resources import Resources
from senta.runtime.runners import Threads, run_all

_SAMPLED_USES = 500
_CONTEXTS = 200  # The commonest codes, by whose company words are compared.
_BASIS_WORDS = 3000  # The commonest words, whose principal components are the vectors' axes.
_BASIS_GRID = 1024  # Rounding to this hides the last bits, which depend on the processor.
_STEM_LETTERS, _ENDING_LETTERS = 4, 2
_WORDS_AT_A_TIME = 2048
_SENTENCE_START = WORD_BITS + 1
_BYTES_PER_CODE, _BYTES_PER_SAMPLED_USE, _FIXED_BYTES = 900, 14, 8000 * _BASIS_WORDS


@dataclass(frozen=True, eq=False)
class Profiles:
    """Arrays by code, as _core/company.pxd defines it. Those by rank end before the marks."""

    word_of_code: Ids
    word_counts: Ids  # By rank.
    codes: Records
    companies: Records  # By rank and side.
    stems: Ids  # By rank.

    @classmethod
    def of(
        cls, corpus: Corpus, alphabet: Alphabet, ranked: Ids, resources: Resources
    ) -> tuple["Profiles", Ids]:
        """With the coded text. `ranked` has the word of each rank, from 0."""
        threads, uses = resources.threads, alphabet.total(corpus.type_counts).astype(np.uint32)
        marks = np.flatnonzero(~alphabet.members & (uses > 0))
        word_of_code = np.concatenate([ranked, marks, [0]]).astype(np.uint32)
        counts = uses[word_of_code]
        counts[0], counts[-1] = 0, len(corpus.sentence_starts)
        starts = np.cumsum([0, *np.minimum(counts[:-1], _SAMPLED_USES).tolist(), 0])
        scratch = _BYTES_PER_CODE * len(counts) + _BYTES_PER_SAMPLED_USE * int(starts[-1])
        fixed = _FIXED_BYTES * min(len(counts) / _BASIS_WORDS, 1)
        resources.store.require(4 * len(corpus) + scratch + int(fixed), "Comparing the words")

        text = coded_text(corpus, word_of_code, threads)
        sample = _sample(text, counts, starts, threads)
        spellings = alphabet.words.take(ranked)
        codes = np.zeros(len(counts), company.CODE)
        codes["vector"] = _vectors(sample, starts, counts, len(corpus), threads)
        codes["rarity"] = np.log(len(corpus) / np.maximum(counts, 2))
        codes["length"][: len(ranked)] = np.log1p(letter_profile(spellings.data)[0])
        codes["neediness"][: len(ranked)] = _neediness(sample, starts[: len(ranked) + 1])
        stems = _kinds(word[:_STEM_LETTERS] for word in spellings.tolist())
        endings = _kinds(word[-_ENDING_LETTERS:] for word in spellings.tolist())
        words = codes[: len(ranked)]
        words["form"] = _forms(words["vector"], counts[: len(ranked)], stems, endings)

        def companies(part: Totals) -> Records:
            return company.companies(sample, part, codes, len(ranked))

        sides = np.concatenate(run_all(threads, companies, _in_parts(starts[: len(ranked) + 1])))
        return cls(word_of_code, counts[: len(ranked)], codes, sides, stems), text

    def coded(self, text: Ids) -> Coded:
        return Coded(text, self.word_counts, len(self.codes))


def coded_text(corpus: Corpus, word_of_code: Ids, threads: Threads) -> Ids:
    code_of_word = np.zeros(len(corpus.words.values), np.uint32)
    code_of_word[word_of_code[1:-1]] = np.arange(1, len(word_of_code) - 1)
    text = encode(corpus, code_of_word[corpus.words.of_type], threads)
    text[len(corpus)] = _SENTENCE_START
    return text


def _sample(text: Ids, counts: Ids, starts: Totals, threads: Threads) -> Ids:
    sample = np.zeros((2, starts[-1]), np.uint32)
    cuts = np.searchsorted(starts, np.linspace(0, starts[-1], min(threads.workers, 4) + 1))

    def fill(codes: tuple[int, int]) -> None:
        company.sample_uses(text, counts, starts, sample, *codes)

    run_all(threads, fill, pairwise(cuts.tolist()))
    return sample


def _vectors(sample: Ids, starts: Totals, counts: Ids, tokens: int, threads: Threads) -> Singles:
    """Of length 1, and centred on the common words."""
    contexts = np.argsort(-counts.astype(np.int64), kind="stable")[: _CONTEXTS - 1]
    contexts = contexts[contexts > 0]
    context_of_code = np.zeros(len(counts), np.uint32)
    context_of_code[contexts] = np.arange(1, len(contexts) + 1)
    shares = np.append(1, counts[contexts] / tokens).astype(np.float32)

    def attractions(part: Totals) -> Singles:
        return company.attractions(sample, part, context_of_code, shares)

    basis = _principal_axes(attractions(starts[1 : _BASIS_WORDS + 2]))
    parts = run_all(threads, lambda p: company.project(attractions(p), basis), _in_parts(starts))
    vectors = np.concatenate(parts)
    vectors -= vectors[1 : _BASIS_WORDS + 1].mean(0)
    vectors[0] = 0
    vectors /= np.maximum(np.sqrt(np.square(vectors).sum(1, keepdims=True)), 1e-9)
    return vectors


def _principal_axes(rows: Singles) -> Singles:
    scaled = rows / np.maximum(np.sqrt(np.square(rows).sum(1, np.float64, keepdims=True)), 1e-9)
    scaled -= scaled.mean(0)
    with one_blas_thread():
        variances, axes = np.linalg.eigh(scaled.T @ scaled)
    real = np.flatnonzero(variances > 1e-6)[::-1][: company.VECTOR_SIZE]
    basis = np.zeros((rows.shape[1], company.VECTOR_SIZE), np.float32)
    basis[:, : len(real)] = np.round(axes[:, real] * _BASIS_GRID) / _BASIS_GRID
    return basis


def _neediness(sample: Ids, starts: Totals) -> Singles:
    """For each word, how seldom punctuation follows it and precedes it. Articles are needy."""
    is_mark = sample[::-1, : starts[-1]] >= len(starts) - 1
    marks = np.add.reduceat(is_mark, starts[1:-1], axis=1, dtype=np.int32).T
    smoothed = (marks + 0.5) / (np.diff(starts[1:])[:, None] + 2.5)
    return np.vstack([[0, 0], -np.log(smoothed)]).astype(np.float32)


def _forms(vectors: Singles, counts: Ids, stems: Ids, endings: Ids) -> Singles:
    with_ending = np.bincount(endings)[endings]
    totals = np.column_stack([np.bincount(endings, axis) for axis in vectors.T]).astype(np.float32)
    likeness = ((totals[endings] - vectors) * vectors).sum(1) / (with_ending + 3)
    of_stem = (counts + 1) / (np.bincount(stems, counts)[stems] + 1)
    columns = [np.log(with_ending / len(endings)), likeness, np.log(of_stem)]
    return np.column_stack(columns).astype(np.float32)


def _kinds(strings: Iterable[str]) -> Ids:
    return Vocabulary().add(as_lines(strings))


def _in_parts(starts: Totals) -> list[Totals]:
    firsts = range(0, len(starts) - 1, _WORDS_AT_A_TIME)
    return [starts[first : first + _WORDS_AT_A_TIME + 1] for first in firsts]
