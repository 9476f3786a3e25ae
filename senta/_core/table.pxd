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

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from senta._core.types cimport GOLDEN, count_t, equal_lanes, mix, word_t

cdef enum:
    REGIONS = 512
    BLOCK = 64  # N-grams whose buckets are prefetched together.

cdef struct Bucket:
    uint32_t tags[4]  # 0 in a free slot.
    count_t counts[4]
    double scores[4]

cdef struct Table:
    const Bucket* buckets
    const uint32_t* regions  # Region r is regions[r]:regions[r + 1]; the last entry is the size.
    uint64_t seed  # Its low five bits narrow the tags, which only tests want.

cdef struct Place:
    uint32_t at  # A bucket before the search, a slot after it.
    uint32_t tag


cdef inline uint32_t region_of(word_t word) noexcept nogil:
    """16 regions to each doubling of a word's rank, read off its floating-point form."""
    cdef float rank = <float><int>(word | 1)
    cdef uint32_t bits
    memcpy(&bits, &rank, 4)
    return (bits >> 19) - (127 << 4)


cdef inline Place home(
    const Table* table, const word_t* gram, int size, int without
) noexcept nogil:
    """Where to start looking for an n-gram less one word, or all of it if without == size."""
    cdef const uint32_t* region = table.regions + region_of(gram[without == 0])
    cdef uint64_t state = table.seed * GOLDEN
    cdef int j
    for j in range(size - (without < size)):
        state = mix(state, gram[j + (j >= without)])
    return Place(
        region[0] + <uint32_t>((state >> 32) * (region[1] - region[0]) >> 32),
        <uint32_t>state >> (table.seed & 31) | 1,
    )


cdef inline uint32_t lanes_with(const Bucket* bucket, uint32_t tag) noexcept nogil:
    cdef uint32_t wanted[4]
    wanted[0] = wanted[1] = wanted[2] = wanted[3] = tag
    return equal_lanes(bucket.tags, wanted)


cdef inline uint32_t next_bucket(const Table* table, uint32_t at) noexcept nogil:
    return at + 1 if at + 1 < table.regions[REGIONS + 1] else 0
