"""Score the n-grams of one shape and run GenLocalMaxs against their sub-grams.

Each n-gram meets each sub-gram once, and either loses to it or eliminates it.
"""

import numpy as np

from libc.stdint cimport uint8_t, uint32_t

from senta._core.measures cimport ME, Measure, association, mutual_expectation
from senta._core.table cimport BLOCK, Bucket, Place, Table, home, lanes_with, next_bucket
from senta._core.types cimport (
    MAX_WORDS, TOP_BIT, Gram, count_t, lowest_bit, offsets_of, position_t, prefetch, shape_t,
    word_t,
)

from senta._core.layout import CONTENDER
from senta._core.pages import zero_pages

cdef extern from *:
    """
    #if defined(_MSC_VER)
    #define SENTA_EXPAND __forceinline
    #else
    #define SENTA_EXPAND inline __attribute__((always_inline))
    #endif
    """
    ctypedef void expanded "SENTA_EXPAND void"

cdef enum:  # Word flags, as in layout.py.
    STOP = 1
    ANCHOR = 2

# An n-gram that passes the filter and lost to no sub-gram.
cdef packed struct Contender:
    double sub_counts
    uint32_t slot
    position_t position
    count_t documents
    uint8_t spread

cdef struct Scoring:
    const Gram* grams
    const word_t* words
    const count_t* word_counts
    const uint8_t* word_flags  # NULL when every n-gram passes the filter.
    Table tables[MAX_WORDS]
    uint8_t* beaten[MAX_WORDS]
    Measure measure
    double tokens
    double* scores
    Contender* contenders  # NULL when the shape does not compete.
    Py_ssize_t kept


def read_words(const word_t[::1] text, const position_t[:] positions, shape_t shape):
    """The words of the n-gram at each position, as a matrix."""
    cdef int offsets[MAX_WORDS]
    cdef int j, size = offsets_of(shape, offsets)
    cdef Py_ssize_t i, n = positions.shape[0]
    result = np.empty((n, size), np.uint32)
    cdef word_t[:, ::1] words = result
    with nogil:
        for i in range(n):
            if i + 24 < n:
                prefetch(&text[positions[i + 24]])
                prefetch(&text[positions[i + 24] + offsets[size - 1]])
            for j in range(size):
                words[i, j] = text[positions[i] + offsets[j]] & ~TOP_BIT
    return result


def score_grams(
    const Gram[::1] grams,
    const word_t[:, ::1] words,
    list subtables,
    list beaten,
    const count_t[::1] word_counts,
    const uint8_t[::1] word_flags,
    Measure measure,
    double tokens,
    bint compete,
):
    """Return each n-gram's score, and the contenders, whose `slot` is their index in `grams`.

    subtables: (buckets, regions, seed) of the shape left by dropping each word; none for pairs.
    beaten: for each of those, a bit a slot, which is set where that sub-gram is eliminated.
    """
    cdef Py_ssize_t n = grams.shape[0], block, first, count
    cdef int j, size = <int>words.shape[1]
    if not 0 < n == words.shape[0] or not 2 <= size <= MAX_WORDS:
        raise ValueError("the words do not match the n-grams")
    if not len(subtables) == len(beaten) == (size if size > 2 else 0):
        raise ValueError("need a table and a bitset for each sub-gram")
    cdef Scoring job
    cdef const Bucket[::1] buckets
    cdef const uint32_t[::1] regions
    cdef uint8_t[::1] bits
    for j in range(len(subtables)):
        (buckets, regions, seed), bits = subtables[j], beaten[j]
        if 2 * bits.shape[0] < buckets.shape[0]:
            raise ValueError("a bitset is too short")
        job.tables[j], job.beaten[j] = Table(&buckets[0], &regions[0], seed), &bits[0]
    score_array, contender_array = np.empty(n), np.empty(n + 1 if compete else 1, CONTENDER)
    cdef double[::1] scores = score_array
    cdef Contender[::1] contenders = contender_array
    job.grams, job.words, job.word_counts = &grams[0], &words[0, 0], &word_counts[0]
    job.word_flags = &word_flags[0]
    if (np.asarray(word_flags[1:]) == ANCHOR).all():
        job.word_flags = NULL
    job.measure, job.tokens, job.scores = measure, tokens, &scores[0]
    job.contenders, job.kept = &contenders[0] if compete else NULL, 0
    with nogil:
        for block in range((n + BLOCK - 1) // BLOCK):
            first = block * BLOCK
            count = min(BLOCK, n - first)
            if size == 2:  # A constant size unrolls the loops over words.
                _score_block(&job, first, count, 2)
            elif size == 3:
                _score_block(&job, first, count, 3)
            elif size == 4:
                _score_block(&job, first, count, 4)
            else:
                _score_block(&job, first, count, size)
    result = zero_pages(job.kept, CONTENDER)
    result.view(np.uint8)[:] = contender_array[:job.kept].view(np.uint8)
    return score_array, result


cdef expanded _score_block(Scoring* job, Py_ssize_t first, Py_ssize_t n, int size) noexcept nogil:
    cdef Place places[BLOCK][MAX_WORDS]
    cdef count_t alone[MAX_WORDS]
    cdef count_t rests[MAX_WORDS]
    cdef double rivals[MAX_WORDS]
    cdef const Bucket* bucket
    cdef const word_t* words
    cdef const Gram* gram
    cdef Place* place
    cdef uint32_t passing, lanes, loses, lost
    cdef double score, total
    cdef Py_ssize_t i
    cdef int j, lookups = size if size > 2 else 0
    for i in range(n):
        for j in range(lookups):
            places[i][j] = home(&job.tables[j], job.words + (first + i) * size, size, j)
            prefetch(job.tables[j].buckets + places[i][j].at)
            prefetch(job.tables[j].buckets + places[i][j].at + 1)
    for i in range(n):
        gram, words, total = job.grams + first + i, job.words + (first + i) * size, 0
        for j in range(lookups):
            place = &places[i][j]
            while True:
                bucket = job.tables[j].buckets + place.at
                lanes = lanes_with(bucket, place.tag)
                if lanes:
                    break
                place.at = next_bucket(&job.tables[j], place.at)
            place.at = 4 * place.at + lowest_bit(lanes)
            rests[j], rivals[j] = bucket.counts[place.at & 3], bucket.scores[place.at & 3]
        for j in range(size):
            if not lookups:
                rests[j] = job.word_counts[words[1 - j]]
            total += rests[j]
        if job.measure == ME:
            score = mutual_expectation(gram.count, size, total)
        else:
            for j in range(size):
                alone[j] = job.word_counts[words[j]]
            score = association(job.measure, gram.count, size, alone, rests, job.tokens)
        job.scores[first + i] = score
        passing = _passing(words, size, job.word_flags) if job.word_flags else (2 << size) - 1
        if not job.contenders or not passing >> size:
            continue
        loses = 0
        for j in range(lookups):
            loses |= <uint32_t>(rivals[j] > score) << j
        lost = loses & passing != 0
        passing &= ~loses
        for j in range(lookups):
            job.beaten[j][places[i][j].at >> 3] |= (passing >> j & 1) << (places[i][j].at & 7)
        job.contenders[job.kept] = Contender(
            total, <uint32_t>(first + i), gram.position, gram.documents, gram.spread
        )
        job.kept += 1 - lost


def set_slots(Contender[::1] contenders, const uint32_t[::1] slots):
    """Once the table is built, point each contender at its slot instead of its n-gram."""
    cdef Py_ssize_t i
    with nogil:
        for i in range(contenders.shape[0]):
            contenders[i].slot = slots[contenders[i].slot]


def survivors(
    const Contender[::1] contenders, const uint8_t[::1] beaten, const Bucket[::1] buckets
):
    """The contenders whose slot is not marked in the bitset, with their counts and scores."""
    cdef Py_ssize_t i, kept = 0, n = contenders.shape[0]
    arrays = np.empty(n, CONTENDER), np.empty(n, np.uint32), np.empty(n)
    cdef Contender[::1] elected = arrays[0]
    cdef count_t[::1] counts = arrays[1]
    cdef double[::1] scores = arrays[2]
    with nogil:
        for i in range(n):
            elected[kept] = contenders[i]
            kept += 1 - (beaten[contenders[i].slot >> 3] >> (contenders[i].slot & 7) & 1)
        for i in range(kept):
            counts[i] = buckets[elected[i].slot >> 2].counts[elected[i].slot & 3]
            scores[i] = buckets[elected[i].slot >> 2].scores[elected[i].slot & 3]
    return [array[:kept] for array in arrays]


def associate(
    Measure measure,
    const count_t[::1] counts,
    const count_t[:, ::1] words,
    const count_t[:, ::1] rests,
    double tokens,
):
    """`association` for each row."""
    cdef int size = <int>words.shape[1]
    if not counts.shape[0] == words.shape[0] == rests.shape[0] or rests.shape[1] != size:
        raise ValueError("need two counts for each word")
    result = np.empty(counts.shape[0])
    cdef double[::1] scores = result
    cdef Py_ssize_t i
    for i in range(counts.shape[0]):
        scores[i] = association(measure, counts[i], size, &words[i, 0], &rests[i, 0], tokens)
    return result


def passes(const uint8_t[::1] flags):
    """Whether an n-gram whose words have these flags passes the filter."""
    cdef word_t gram[MAX_WORDS]
    cdef int j, size = <int>flags.shape[0]
    if not 2 <= size <= MAX_WORDS:
        raise ValueError("an n-gram has 2 to 11 words")
    for j in range(size):
        gram[j] = j
    return bool(_passing(gram, size, &flags[0]) >> size)


cdef inline uint32_t _passing(const word_t* gram, int size, const uint8_t* flags) noexcept nogil:
    """The filter: some word is an anchor and neither end is a stop word.

    Bit j answers for the sub-gram without word j, and bit `size` for the whole n-gram. The
    sub-grams' bits mean something only when the whole passes.
    """
    cdef uint32_t anchors = 0, passing = (2 << size) - 1
    cdef int j
    for j in range(size):
        anchors |= <uint32_t>(flags[gram[j]] & ANCHOR != 0) << j
    if not anchors or (flags[gram[0]] | flags[gram[size - 1]]) & STOP:
        return 0
    if not anchors & (anchors - 1):
        passing ^= anchors
    return passing & ~(flags[gram[1]] & STOP | (flags[gram[size - 2]] & STOP) << (size - 1))
