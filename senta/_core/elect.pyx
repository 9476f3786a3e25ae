"""Score the n-grams of one shape and run GenLocalMaxs against their sub-grams.

Each n-gram meets each sub-gram once, and either loses to it or eliminates it. In the same
meeting it may show the sub-gram to be a mere fragment of itself.
"""

import numpy as np

from libc.stdint cimport int64_t, uint8_t, uint32_t, uintptr_t

from senta._core.grams cimport Contender, Gram, Record, unpack
from senta._core.measures cimport ME, Measure, association, mutual_expectation
from senta._core.table cimport Bucket, Place, Table, find, home, insert
from senta._core.types cimport (
    ANCHOR, MAX_OFFSET, MAX_WORDS, STOP, TOP_BIT, count_t, expanded, offsets_of, position_t,
    prefetch, shape_t, word_t,
)

from senta._core.layout import CONTENDER
from senta._core.pages import zero_pages

cdef enum:
    BLOCK = 64  # N-grams whose words, and then whose buckets, are prefetched together.

cdef enum:  # A sub-gram's marks: two bits for each slot of its table.
    BEATEN = 1
    FRAGMENT = 2

cdef struct Sieve:  # engine/shapes.py explains these.
    double least_attraction
    double telling_share
    double fragment_share
    double edge_word_ratio

cdef struct Scoring:
    const word_t* text
    int offsets[MAX_WORDS]
    const count_t* word_counts
    const uint8_t* word_flags  # NULL when every n-gram passes the filter.
    Table table  # Its buckets are NULL when no level above needs them.
    bint scored, compete, collided
    const Sieve* sieve  # NULL when only the elected are kept.
    Table subtables[MAX_WORDS]
    uint8_t* beaten[MAX_WORDS]
    Measure measure
    double tokens
    double counted  # Those in the text. Passages left out as copies count in N only.
    Contender* contenders  # NULL when none can be reported.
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
    const word_t[::1] text,
    list pieces,
    shape_t shape,
    tuple table,
    list subtables,
    list beaten,
    const count_t[::1] word_counts,
    const uint8_t[::1] word_flags,
    Measure measure,
    double tokens,
    bint compete,
    tuple sieve,
):
    """Enter the n-grams in `table` and return the contenders, or None if it needs another seed.

    pieces: arrays of records, as grams.pxd describes them.
    table: empty (buckets, regions, seed), or None if the n-grams are only to eliminate others.
    subtables: those of the shape left by dropping each word. With none, only pairs get scores.
    beaten: for each of those, a byte a bucket, which gets the marks of its four slots.
    sieve: None to keep the elected only, or else the fields of a Sieve.
    """
    cdef Scoring job
    cdef int j, size = offsets_of(shape, job.offsets)
    if size < 2 or len(subtables) != len(beaten) or len(beaten) not in (0, size * (size > 2)):
        raise ValueError("need a table and a bitset for each sub-gram")
    cdef uint8_t[::1] bits
    cdef Sieve limits
    job.sieve = NULL
    if sieve is not None:
        limits = Sieve(sieve[0], sieve[1], sieve[2], sieve[3])
        job.sieve = &limits
    for j in range(len(subtables)):
        job.subtables[j], bits = _as_table(subtables[j]), beaten[j]
        if bits.shape[0] < len(subtables[j][0]):
            raise ValueError("a bitset is too short")
        job.beaten[j] = &bits[0]
    job.table = _as_table(table) if table else Table(NULL, NULL, 0)
    job.scored = size == 2 or len(subtables) > 0
    job.text, job.word_counts, job.word_flags = &text[0], &word_counts[0], &word_flags[0]
    if (np.asarray(word_flags[1:]) == ANCHOR).all():
        job.word_flags = NULL
    contender_array = np.empty(sum(map(len, pieces)) * compete + 1, CONTENDER)
    cdef Contender[::1] contenders = contender_array
    job.contenders, job.kept = &contenders[0] if compete and table else NULL, 0
    job.measure, job.tokens, job.compete = measure, tokens, compete and job.scored
    cdef uintptr_t[:, ::1] spans = np.empty((len(pieces), 2), np.uintp)
    cdef const Record[::1] records
    cdef Py_ssize_t i
    for i, records in enumerate(pieces):
        spans[i, 0] = <uintptr_t>&records[0]
        spans[i, 1] = <uintptr_t>(&records[0] + records.shape[0])
    job.counted, job.collided = text.shape[0] - MAX_OFFSET, False
    with nogil:
        for i in range(spans.shape[0]):
            _score_piece(&job, <Record*>spans[i, 0], <Record*>spans[i, 1], size)
    if job.collided:
        return None
    result = zero_pages(job.kept, CONTENDER)
    result.view(np.uint8)[:] = contender_array[:job.kept].view(np.uint8)
    return result


cdef Table _as_table(tuple table) except *:
    cdef const Bucket[::1] buckets = table[0]
    cdef const uint32_t[::1] regions = table[1]
    return Table(<Bucket*>&buckets[0], &regions[0], table[2])


cdef void _score_piece(
    Scoring* job, const Record* records, const Record* end, int size
) noexcept nogil:
    """The text for one block is on its way while the block before it is scored."""
    cdef Gram blocks[2][BLOCK]
    cdef Gram* gram
    cdef int ready = 0, n, turn = 0
    while not job.collided and (ready or records < end):
        n = 0
        while n < BLOCK and records < end:
            gram = &blocks[1 - turn][n]
            records += unpack(records, gram)
            prefetch(job.text + gram.position)
            prefetch(job.text + gram.position + job.offsets[size - 1])
            n += 1
        if size == 2:  # A constant size unrolls the loops over words.
            _score_block(job, blocks[turn], ready, 2)
        elif size == 3:
            _score_block(job, blocks[turn], ready, 3)
        elif size == 4:
            _score_block(job, blocks[turn], ready, 4)
        elif size == 5:
            _score_block(job, blocks[turn], ready, 5)
        else:
            _score_block(job, blocks[turn], ready, size)
        ready, turn = n, 1 - turn


cdef expanded _score_block(Scoring* job, const Gram* grams, int n, int size) noexcept nogil:
    cdef word_t words[BLOCK][MAX_WORDS]
    cdef Place places[BLOCK][MAX_WORDS + 1]
    cdef uint32_t slots[MAX_WORDS]
    cdef count_t alone[MAX_WORDS]
    cdef count_t rests[MAX_WORDS]
    cdef double rivals[MAX_WORDS]
    cdef const Bucket* bucket
    cdef uint32_t passing, loses, lost, fragments, marks
    cdef bint is_kept
    cdef double score = 0, total = 0
    cdef int64_t slot = 0
    cdef int i, j, lookups = size if size > 2 else 0
    rests[0] = rests[size - 1] = 0
    for i in range(n):
        for j in range(size):
            words[i][j] = job.text[grams[i].position + job.offsets[j]] & ~TOP_BIT
        if job.table.buckets:
            places[i][size] = home(&job.table, words[i], size, size)
        if job.scored:
            for j in range(lookups):
                places[i][j] = home(&job.subtables[j], words[i], size, j)
    for i in range(n):
        if job.scored:
            total = 0
            for j in range(size):
                if lookups:
                    slots[j] = find(&job.subtables[j], places[i][j])
                    bucket = job.subtables[j].buckets + (slots[j] >> 2)
                    rests[j], rivals[j] = bucket.counts[slots[j] & 3], bucket.scores[slots[j] & 3]
                else:
                    rests[j] = job.word_counts[words[i][1 - j]]
                total += rests[j]
            if job.measure == ME:
                score = mutual_expectation(grams[i].count, size, total)
            else:
                for j in range(size):
                    alone[j] = job.word_counts[words[i][j]]
                score = association(job.measure, grams[i].count, size, alone, rests, job.tokens)
        if job.table.buckets:
            slot = insert(&job.table, places[i][size], grams[i].count, score)
            job.collided |= slot < 0
        passing = _passing(words[i], size, job.word_flags) if job.word_flags else (2 << size) - 1
        if not job.compete or not passing >> size:
            continue
        loses = 0
        for j in range(lookups):
            loses |= <uint32_t>(rivals[j] > score) << j
        lost = loses & passing != 0
        fragments, is_kept = 0, not lost
        if job.sieve:
            is_kept = _sift(job, grams[i].count, words[i], rests, size, &fragments)
        for j in range(lookups):
            marks = ((passing & ~loses) >> j & 1) * BEATEN | (fragments >> j & 1) * FRAGMENT
            job.beaten[j][slots[j] >> 2] |= marks << 2 * (slots[j] & 3)
        if job.contenders:
            job.contenders[job.kept] = Contender(
                total, <uint32_t>slot, grams[i].position, grams[i].documents, rests[0],
                rests[size - 1], grams[i].spread, not lost,
            )
            job.kept += is_kept


cdef inline bint _sift(
    const Scoring* job, double count, const word_t* words, const count_t* rests, int size,
    uint32_t* fragments,
) noexcept nogil:
    """Whether the n-gram has any hope. If so, bit j of `fragments` says that it absorbs the
    sub-gram without word j."""
    cdef const Sieve* sieve = job.sieve
    cdef uint32_t hopeless = 0, absorbed = 0
    cdef double alone
    cdef int j
    for j in range(size):
        alone = job.word_counts[words[j]]
        hopeless |= (count * job.counted < sieve.least_attraction * rests[j] * alone) & (
            count < sieve.telling_share * min(alone, rests[j])
        )
        absorbed |= <uint32_t>(
            (count >= sieve.fragment_share * rests[j])
            & ((0 < j < size - 1) | (alone <= sieve.edge_word_ratio * count))
        ) << j
    fragments[0] = 0 if hopeless else absorbed
    return not hopeless


def survivors(
    const Contender[::1] contenders,
    const uint8_t[::1] beaten,
    const Bucket[::1] buckets,
    bint only_elected,
):
    """The contenders that no mark removes, with their counts and scores."""
    cdef Py_ssize_t i, kept = 0, n = contenders.shape[0]
    cdef uint32_t marks, fatal = BEATEN if only_elected else FRAGMENT
    arrays = np.empty(n, CONTENDER), np.empty(n, np.uint32), np.empty(n)
    cdef Contender[::1] listed = arrays[0]
    cdef count_t[::1] counts = arrays[1]
    cdef double[::1] scores = arrays[2]
    with nogil:
        for i in range(n):
            marks = beaten[contenders[i].slot >> 2] >> 2 * (contenders[i].slot & 3)
            listed[kept] = contenders[i]
            listed[kept].elected &= not marks & BEATEN
            kept += not marks & fatal
        for i in range(kept):
            counts[i] = buckets[listed[i].slot >> 2].counts[listed[i].slot & 3]
            scores[i] = buckets[listed[i].slot >> 2].scores[listed[i].slot & 3]
    return tuple([array[:kept] for array in arrays])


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


def sift(
    count_t count, const count_t[::1] words, const count_t[::1] rests, double tokens, tuple sieve
):
    """For one n-gram, given the counts that `associate` takes: whether it has any hope, and as
    bits the words without which it absorbs the rest."""
    cdef Scoring job
    cdef Sieve limits = Sieve(sieve[0], sieve[1], sieve[2], sieve[3])
    cdef word_t gram[MAX_WORDS]
    cdef uint32_t fragments
    cdef int j, size = <int>words.shape[0]
    if not 2 <= size <= MAX_WORDS or rests.shape[0] != size:
        raise ValueError("need two counts for each of 2 to 11 words")
    for j in range(size):
        gram[j] = j
    job.sieve, job.word_counts, job.counted = &limits, &words[0], tokens
    return _sift(&job, count, gram, &rests[0], size, &fragments), fragments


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
