# The table of one shape: each n-gram's count and score, for the level above to look up.
#
#     bucket, one cache line = | 4 tags | 4 counts | 4 scores |       slot = 4 * bucket + lane
#
# It is a perfect hash and holds no words. Every sub-gram of a frequent n-gram is frequent, so
# only n-grams that are in a table are ever looked up there. An insertion that meets its own tag
# on the way to a free slot starts the table again with another seed. Hence the first slot with
# the right tag is always the right n-gram, and no collision can merge two.
#
# Buckets are divided into regions by first word. N-grams arrive in that order, so every lookup
# but the one that drops the first word stays in a region that is already in cache.

from libc.stdint cimport int64_t, uint32_t, uint64_t

from senta._core.grams cimport REGIONS, region_of
from senta._core.types cimport GOLDEN, count_t, lanes_holding, lowest_bit, mix, prefetch, word_t

cdef struct Bucket:
    uint32_t tags[4]  # 0 in a free slot.
    count_t counts[4]
    double scores[4]

cdef struct Table:
    Bucket* buckets
    const uint32_t* regions  # Region r is regions[r]:regions[r + 1]; two spare buckets follow.
    uint64_t seed  # Its low five bits narrow the tags, which only tests want.

cdef struct Place:
    uint32_t bucket
    uint32_t tag


cdef inline Place home(
    const Table* table, const word_t* gram, int size, int without
) noexcept nogil:
    """Where to start looking for an n-gram less one word, or all of it if without == size.

    Prefetches that place, so callers ask for many before they use any.
    """
    cdef const uint32_t* region = table.regions + region_of(gram[without == 0])
    cdef uint64_t state = table.seed * GOLDEN
    cdef int j
    for j in range(size - (without < size)):
        state = mix(state, gram[j + (j >= without)])
    cdef uint32_t bucket = region[0] + <uint32_t>((state >> 32) * (region[1] - region[0]) >> 32)
    prefetch(table.buckets + bucket)
    prefetch(table.buckets + bucket + 1)
    return Place(bucket, <uint32_t>state >> (table.seed & 31) | 1)


cdef inline uint32_t find(const Table* table, Place place) noexcept nogil:
    """The slot of an n-gram that is in the table."""
    cdef uint32_t lanes = _lanes_with(table.buckets + place.bucket, place.tag)
    while not lanes:
        place.bucket = _next(table, place.bucket)
        lanes = _lanes_with(table.buckets + place.bucket, place.tag)
    return 4 * place.bucket + lowest_bit(lanes)


cdef inline int64_t insert(Table* table, Place place, count_t count, double score) noexcept nogil:
    """The new slot, or -1 if the table needs another seed."""
    cdef uint32_t free, slot
    while not _lanes_with(table.buckets + place.bucket, place.tag):
        free = _lanes_with(table.buckets + place.bucket, 0)
        if free:
            slot = 4 * place.bucket + lowest_bit(free)
            table.buckets[slot >> 2].tags[slot & 3] = place.tag
            table.buckets[slot >> 2].counts[slot & 3] = count
            table.buckets[slot >> 2].scores[slot & 3] = score
            return slot
        place.bucket = _next(table, place.bucket)
    return -1


cdef inline uint32_t _lanes_with(const Bucket* pair, uint32_t tag) noexcept nogil:
    """Two buckets at a time, since a search seldom needs more and its branch then predicts."""
    return lanes_holding(pair[0].tags, tag) | lanes_holding(pair[1].tags, tag) << 4


cdef inline uint32_t _next(const Table* table, uint32_t bucket) noexcept nogil:
    return bucket + 2 if bucket + 2 <= table.regions[REGIONS] else 0
