# The integer types and constants that kernels share. layout.pyx exports those that Python needs.

from libc.stdint cimport uint16_t, uint32_t, uint64_t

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

cdef enum:  # Item flags for the assembler: before what a sentence ends after it, and how it starts.
    ENDS_BEFORE_UPPER = 1  # Or anything that the others do not name.
    ENDS_BEFORE_LOWER = 2
    ENDS_BEFORE_DIGIT = 4
    ENDS_BEFORE_OPENER = 8  # A word that, with its capital, surely starts a sentence.
    ENDS_ALWAYS = 15
    TRAILS = 16  # It closes the sentence that has just ended, as a spaced quotation mark does.
    STARTS_LOWER = ENDS_BEFORE_LOWER << 4
    STARTS_DIGIT = ENDS_BEFORE_DIGIT << 4
    STARTS_OPENER = ENDS_BEFORE_OPENER << 4

cdef enum:
    BROKEN_WORD = 1  # The byte that stands for a line break inside a word, until it is mended.

cdef enum:  # Word flags for the n-gram filter.
    STOP = 1  # Neither end may be one.
    ANCHOR = 2  # Some word must be one.


cdef extern from * nogil:
    """
    #include <stdint.h>
    #if defined(_MSC_VER)
    #include <intrin.h>
    #define SENTA_EXPAND __forceinline
    static __inline int senta_lowest_bit(uint64_t x) {
        unsigned long i; _BitScanForward64(&i, x); return (int)i;
    }
    static __inline int senta_highest_bit(uint32_t x) {
        unsigned long i; _BitScanReverse(&i, x); return (int)i;
    }
    #if defined(_M_X64)
    #define senta_prefetch(p) _mm_prefetch((const char *)(p), _MM_HINT_T0)
    #else
    #define senta_prefetch(p) __prefetch(p)
    #endif
    #else
    #define SENTA_EXPAND inline __attribute__((always_inline))
    #define senta_lowest_bit(x) __builtin_ctzll(x)
    #define senta_highest_bit(x) (31 - __builtin_clz(x))
    #define senta_prefetch(p) __builtin_prefetch(p)
    #endif
    #if defined(__SSE2__) || defined(_M_X64)  /* Every x86-64 processor has SSE2. */
    #include <emmintrin.h>
    static inline uint32_t senta_equal_lanes(const uint32_t *a, const uint32_t *b) {
        __m128i x = _mm_loadu_si128((const __m128i *)a), y = _mm_loadu_si128((const __m128i *)b);
        return (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(_mm_cmpeq_epi32(x, y)));
    }
    static inline uint32_t senta_lanes_holding(const uint32_t *a, uint32_t b) {
        __m128i x = _mm_loadu_si128((const __m128i *)a), y = _mm_set1_epi32((int)b);
        return (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(_mm_cmpeq_epi32(x, y)));
    }
    #else
    static inline uint32_t senta_equal_lanes(const uint32_t *a, const uint32_t *b) {
        return (a[0] == b[0]) | (a[1] == b[1]) << 1 | (a[2] == b[2]) << 2 | (a[3] == b[3]) << 3;
    }
    static inline uint32_t senta_lanes_holding(const uint32_t *a, uint32_t b) {
        return (a[0] == b) | (a[1] == b) << 1 | (a[2] == b) << 2 | (a[3] == b) << 3;
    }
    #endif
    #define SENTA_TOP_BIT 0x80000000u
    #define SENTA_GOLDEN 0x9E3779B97F4A7C15ull
    """
    ctypedef void expanded "SENTA_EXPAND void"  # Returned by a function that is always inlined.
    int lowest_bit "senta_lowest_bit" (uint64_t)  # Both are undefined for 0.
    int highest_bit "senta_highest_bit" (uint32_t)
    void prefetch "senta_prefetch" (const void*)
    # Bit k, for k below 4, says whether the two arrays agree at k, or the one holds the value.
    uint32_t equal_lanes "senta_equal_lanes" (const uint32_t*, const uint32_t*)
    uint32_t lanes_holding "senta_lanes_holding" (const uint32_t*, uint32_t)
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
