# Lines of tab-separated fields, as both reading (scan.pyx) and annotating (cupt.pyx) see them.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy

from senta._core.types cimport lowest_bit

cdef enum:
    MAX_FIELDS = 64

cdef enum:  # A token's arc as its source gives it: its own number, its head's, and a label's id.
    ROW_NUMBER, ROW_HEAD, ROW_LABEL, ROW_WIDTH

cdef enum:
    UNNUMBERED = 0x7FFFFFFF  # Above any number of MAX_DIGITS.
    MAX_DIGITS = 9


cdef inline const uint8_t* trimmed_line(
    const uint8_t** first, const uint8_t** last, const uint8_t* end
) noexcept nogil:
    """Return where the line at `first` ends, and narrow first:last to its contents."""
    cdef const uint8_t* line_end = <const uint8_t*>memchr(first[0], c"\n", end - first[0])
    if line_end == NULL:
        line_end = end
    if line_end - first[0] >= 3 and memcmp(first[0], b"\xef\xbb\xbf", 3) == 0:
        first[0] += 3  # The byte order mark of a file that was appended to another.
    last[0] = line_end
    while last[0] > first[0] and (last[0] - 1)[0] <= c" ":
        last[0] -= 1
    return line_end


cdef inline int split_fields(
    const uint8_t* p, const uint8_t* end, const uint8_t** fields
) noexcept nogil:
    """Field i is fields[i]:fields[i + 1] - 1. Fields past MAX_FIELDS are left joined."""
    cdef int count = 1
    cdef uint64_t eight, tabs, sevens = 0x7F7F7F7F7F7F7F7FULL
    fields[0] = p
    while p < end and count < MAX_FIELDS:
        if end - p >= 8 and count + 8 < MAX_FIELDS:
            memcpy(&eight, p, 8)
            eight ^= 0x0909090909090909ULL
            tabs = ~(((eight & sevens) + sevens) | eight | sevens)
            while tabs:
                fields[count] = p + (lowest_bit(tabs) >> 3) + 1
                count += 1
                tabs &= tabs - 1
            p += 8
        else:
            fields[count] = p + 1
            count += p[0] == c"\t"
            p += 1
    fields[count] = end + 1
    return count


cdef inline uint32_t number_in(const uint8_t* p, const uint8_t* end) noexcept nogil:
    """UNNUMBERED unless the field is all digits."""
    cdef uint32_t number = 0
    if not 0 < end - p <= MAX_DIGITS:
        return UNNUMBERED
    while p < end:
        if not c"0" <= p[0] <= c"9":
            return UNNUMBERED
        number = 10 * number + (p[0] - c"0")
        p += 1
    return number


cdef inline int kind_of_id(const uint8_t* p, const uint8_t* end) noexcept nogil:
    """2 for word 1, 1 for any other word, 0 for a range or empty node, -1 for no ID."""
    cdef int kind = 2 if end - p == 1 and p[0] == c"1" else 1
    if p == end or not c"0" <= p[0] <= c"9":
        return -1
    while p < end:
        if p[0] == c"-" or p[0] == c".":
            kind = 0
        elif not c"0" <= p[0] <= c"9":
            return -1
        p += 1
    return kind
