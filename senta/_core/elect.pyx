"""Score the n-grams of one shape and run GenLocalMaxs against their sub-grams.

Each n-gram meets each sub-gram once, and either loses to it or eliminates it. A shape's
counts and scores go into a table for the level above:

    slot = | tag: 32 bits | count: 32 bits | score: 64 bits |

The table is a perfect hash and holds no words. Every sub-gram of a frequent n-gram is
frequent, so only n-grams that are in a table are ever looked up there. An insertion that meets
its own tag on the way to a free slot starts the table again with another seed, so the first
slot with the right tag is always the right n-gram.

A table is divided into regions by first word. N-grams arrive in that order, so all lookups but
the one that drops the first word stay in a region that is already in cache.
"""

import numpy as np

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from senta._core.measures cimport Measure, association
from senta._core.types cimport (
    GOLDEN, MAX_WORDS, TOP_BIT, Gram, count_t, mix, offsets_of, position_t, prefetch, shape_t,
    word_t,
)

from senta._core.layout import CONTENDER, SLOT

cdef enum:
    REGIONS = 512
    BLOCK = 64  # N-grams whose slots are prefetched together.
    STOP = 1  # Word flags, as in layout.py.
    ANCHOR = 2

cdef struct Slot:
    uint32_t tag
    count_t count  # 0 in a free slot.
    double score

cdef packed struct Contender:
    double sub_counts
    uint32_t slot
    position_t position
    count_t documents
    uint8_t spread

cdef struct Table:
    const Slot* slots
    const uint32_t* regions  # Region r is regions[r]:regions[r + 1]; the last entry is the size.
    uint64_t seed
    uint8_t* beaten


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
    const count_t[::1] word_counts,
    const uint8_t[::1] word_flags,
    Measure measure,
    double tokens,
    bint compete,
):
    """Return each n-gram's score, the contenders, and a bitset of beaten slots per sub-table.

    subtables: (slots, regions, seed) of the shape left by dropping each word; none for pairs.
    A contender passes the filter and lost to no sub-gram. Its `slot` is its index in `grams`.
    """
    cdef Py_ssize_t n = grams.shape[0], block, i, kept = 0
    cdef int j, size = <int>words.shape[1], lookups = len(subtables)
    if words.shape[0] != n or not 2 <= size <= MAX_WORDS or lookups != (size if size > 2 else 0):
        raise ValueError("the words and sub-tables do not match the n-grams")
    cdef Table tables[MAX_WORDS]
    cdef const Slot[::1] slots
    cdef const uint32_t[::1] regions
    cdef uint8_t[::1] bits
    beaten = []
    for j in range(lookups):
        slots, regions, tables[j].seed = subtables[j]
        beaten.append(np.zeros(slots.shape[0] // 8 + 1, np.uint8))
        bits = beaten[j]
        tables[j].slots, tables[j].regions, tables[j].beaten = &slots[0], &regions[0], &bits[0]
    score_array, contender_array = np.empty(n), np.empty(n + 1 if compete else 0, CONTENDER)
    cdef double[::1] scores = score_array
    cdef Contender[::1] contenders = contender_array
    cdef uint32_t tags[BLOCK][MAX_WORDS]
    cdef uint32_t places[BLOCK][MAX_WORDS]
    cdef count_t alone[MAX_WORDS]
    cdef count_t rests[MAX_WORDS]
    cdef uint32_t* at
    cdef const word_t* gram
    cdef uint32_t passing, rival, loses, lost
    cdef double score, total
    with nogil:
        for block from 0 <= block < n by BLOCK:
            for i in range(min(BLOCK, n - block)):
                for j in range(lookups):
                    places[i][j] = _home(&tables[j], &words[block + i, 0], size, j, &tags[i][j])
                    prefetch(tables[j].slots + places[i][j])
                    prefetch(tables[j].slots + places[i][j] + 3)
            for i in range(block, min(block + BLOCK, n)):
                gram, at = &words[i, 0], places[i - block]
                total = 0
                for j in range(size):
                    alone[j] = word_counts[gram[j]]
                    if lookups:
                        at[j] = _probe(&tables[j], at[j], tags[i - block][j])
                        rests[j] = tables[j].slots[at[j]].count
                    else:
                        rests[j] = word_counts[gram[1 - j]]
                    total += rests[j]
                score = scores[i] = association(measure, grams[i].count, size, alone, rests, tokens)
                if not compete:
                    continue
                passing = _passing(gram, size, &word_flags[0])
                if not passing >> size:
                    continue
                lost = 0
                for j in range(lookups):
                    rival = passing >> j & 1
                    loses = tables[j].slots[at[j]].score > score
                    lost |= rival & loses
                    tables[j].beaten[at[j] >> 3] |= (rival & ~loses) << (at[j] & 7)
                contenders[kept] = Contender(
                    total, <uint32_t>i, grams[i].position, grams[i].documents, grams[i].spread
                )
                kept += 1 - lost
    contenders = None
    contender_array.resize(kept, refcheck=False)
    return score_array, contender_array, beaten


def build_table(
    const Gram[::1] grams,
    const word_t[:, ::1] words,
    const double[::1] scores,
    Contender[::1] contenders,
    int tag_bits=32,
):
    """Return (slots, regions, seed), and point each contender at its slot.

    Tests lower `tag_bits` to make tags collide.
    """
    cdef Py_ssize_t i, n = grams.shape[0]
    cdef int size = <int>words.shape[1]
    if words.shape[0] != n or scores.shape[0] != n:
        raise ValueError("the words and scores do not match the n-grams")
    region_array = np.zeros(REGIONS + 2, np.uint32)
    cdef uint32_t[::1] regions = region_array
    with nogil:
        for i in range(n):
            regions[_region(words[i, 0]) + 1] += 1
        for i in range(REGIONS):
            regions[i + 1] = regions[i] + regions[i + 1] + (regions[i + 1] + 3) // 4
        regions[REGIONS + 1] = regions[REGIONS] + 1
    cdef uint32_t[::1] places = np.empty(n, np.uint32)
    cdef Slot[::1] slots
    cdef Table table
    cdef bint done = False
    table.regions, table.seed = &regions[0], 32 - tag_bits
    while not done:
        table.seed += 32
        slots = slot_array = np.zeros(regions[REGIONS + 1], SLOT)
        with nogil:
            done = _fill(&table, slots, grams, words, size, scores, places)
    with nogil:
        for i in range(contenders.shape[0]):
            contenders[i].slot = places[contenders[i].slot]
    return slot_array, region_array, table.seed


cdef bint _fill(
    const Table* table,
    Slot[::1] slots,
    const Gram[::1] grams,
    const word_t[:, ::1] words,
    int size,
    const double[::1] scores,
    uint32_t[::1] places,
) noexcept nogil:
    cdef uint32_t tags[BLOCK]
    cdef uint32_t at
    cdef Py_ssize_t block, i, n = grams.shape[0]
    for block from 0 <= block < n by BLOCK:
        for i in range(block, min(block + BLOCK, n)):
            places[i] = _home(table, &words[i, 0], size, size, &tags[i - block])
            prefetch(&slots[places[i]])
        for i in range(block, min(block + BLOCK, n)):
            at = places[i]
            while slots[at].count:
                if slots[at].tag == tags[i - block]:
                    return False
                at = at + 1 if at + 1 < slots.shape[0] else 0
            slots[at] = Slot(tags[i - block], grams[i].count, scores[i])
            places[i] = at
    return True


def survivors(const Contender[::1] contenders, const uint8_t[::1] beaten):
    """The contenders whose slot is not marked in the bitset."""
    result = np.empty(contenders.shape[0], CONTENDER)
    cdef Contender[::1] elected = result
    cdef Py_ssize_t i, kept = 0
    with nogil:
        for i in range(contenders.shape[0]):
            elected[kept] = contenders[i]
            kept += 1 - (beaten[contenders[i].slot >> 3] >> (contenders[i].slot & 7) & 1)
    return result[:kept]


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


cdef inline uint32_t _region(word_t word) noexcept nogil:
    """16 regions to each doubling of a word's rank, read off its floating-point form."""
    cdef float rank = <float>(word | 1)
    cdef uint32_t bits
    memcpy(&bits, &rank, 4)
    return (bits >> 19) - (127 << 4)


cdef inline uint32_t _home(
    const Table* table, const word_t* gram, int size, int without, uint32_t* tag
) noexcept nogil:
    """The first slot to try for an n-gram less one word, and its tag."""
    cdef const uint32_t* region = table.regions + _region(gram[without == 0])
    cdef uint64_t state = table.seed * GOLDEN
    cdef int j
    for j in range(size - (without < size)):
        state = mix(state, gram[j + (j >= without)])
    tag[0] = <uint32_t>state >> (table.seed & 31)
    return region[0] + <uint32_t>((state >> 32) * (region[1] - region[0]) >> 32)


cdef inline uint32_t _probe(const Table* table, uint32_t at, uint32_t tag) noexcept nogil:
    while table.slots[at].tag != tag:
        at = at + 1 if at + 1 < table.regions[REGIONS + 1] else 0
    return at
