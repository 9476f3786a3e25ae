# The integer types and records that kernels share. layout.py has the matching numpy dtypes.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

ctypedef uint32_t word_t
ctypedef uint32_t count_t
ctypedef uint32_t position_t
ctypedef uint16_t shape_t  # Bit k is set when a member stands at offset k. Bit 0 always is.

cdef enum:
    MAX_OFFSET = 10
    MAX_WORDS = 11
    SLICES = 128  # The corpus is cut into this many equal slices to measure spread.

cdef enum:  # Ids that mark structure in a stream of scanned items.
    LINE_END = 0
    DOCUMENT_START = 1
    FIRST_ITEM = 2

# One frequent n-gram. Its words are read from the text at `position`.
cdef packed struct Gram:
    position_t position
    count_t count
    count_t documents
    uint8_t spread


cdef extern from * nogil:
    """
    #include <stdint.h>
    #if defined(_MSC_VER)
    #include <intrin.h>
    static __inline int senta_lowest_bit(uint64_t x) {
        unsigned long i; _BitScanForward64(&i, x); return (int)i;
    }
    #if defined(_M_X64)
    #define senta_prefetch(p) _mm_prefetch((const char *)(p), _MM_HINT_T0)
    #else
    #define senta_prefetch(p) __prefetch(p)
    #endif
    #else
    #define senta_lowest_bit(x) __builtin_ctzll(x)
    #define senta_prefetch(p) __builtin_prefetch(p)
    #endif
    #define SENTA_TOP_BIT 0x80000000u
    #define SENTA_GOLDEN 0x9E3779B97F4A7C15ull
    """
    int lowest_bit "senta_lowest_bit" (uint64_t)  # Undefined for 0.
    void prefetch "senta_prefetch" (const void*)
    const uint32_t TOP_BIT "SENTA_TOP_BIT"
    const uint64_t GOLDEN "SENTA_GOLDEN"


cdef inline uint64_t mix(uint64_t state, uint64_t value) noexcept nogil:
    """One step of the hash that every table here uses."""
    state = (state + value) * GOLDEN
    return state ^ (state >> 32)


cdef inline int offsets_of(shape_t shape, int* offsets) noexcept nogil:
    """Write a shape's offsets in rising order and return how many there are."""
    cdef int size = 0
    shape &= (1 << MAX_WORDS) - 1
    while shape:
        offsets[size] = lowest_bit(shape)
        shape &= shape - 1
        size += 1
    return size
