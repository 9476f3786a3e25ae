"""Tell the line breaks of hard-wrapped prose from those that end a text.

Each stretch of about 64 kB is judged by itself, as is each text that starts with a NUL byte.
docs/text.md states the rule.
"""

import numpy as np

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr, memcpy, memset

from senta._core.types cimport BROKEN_WORD

cdef extern from "Python.h":
    bint Py_UNICODE_ISALNUM(Py_UCS4) nogil
    bint Py_UNICODE_ISLOWER(Py_UCS4) nogil
    bint Py_UNICODE_ISUPPER(Py_UCS4) nogil

cdef enum:
    STRETCH = 1 << 16
    NARROW = 40  # Lists of queries and titles look wrapped below this width.
    WIDEST = 160
    LONGEST_WORD = 30
    BREAKS_TO_BE_SURE = 20  # With no punctuation to go by.
    BYTES_A_MARK = 400  # Prose has a punctuation mark at least this often.

STRETCH_BYTES = STRETCH

cdef struct Line:
    uint8_t* first  # Its text, without white space at the ends. Empty if the line is blank.
    uint8_t* last
    uint8_t* end  # Its line feed, or the end of the input.
    int width  # In characters, with its indentation; at most WIDEST + 1.
    int first_word  # Likewise.


def line_feeds(bytes data):
    """With a line feed for each line end. `bytes.replace` would take ten times as long."""
    result = np.empty(len(data) + 1, np.uint8)
    cdef uint8_t[::1] buffer = result
    cdef uint8_t* out = &buffer[0]
    cdef uint8_t* p = <uint8_t*><const char*>data
    cdef uint8_t* end = p + len(data)
    cdef uint8_t* stop
    with nogil:
        while p < end:
            stop = _find(p, end, c"\r")
            memcpy(out, p, stop - p)
            out += stop - p
            out[0] = c"\n"
            out += stop < end and stop[1] != c"\n"  # Bytes end in a NUL.
            p = stop + 1
    return result[:out - &buffer[0]].tobytes()


def unwrap(bytes data):
    """With a space for each wrapping line break, and BROKEN_WORD for those inside a word."""
    result = np.empty(len(data) + 1, np.uint8)
    cdef uint8_t[::1] buffer = result
    cdef uint8_t* p = &buffer[0]
    cdef uint8_t* end = p + len(data)
    cdef uint8_t* text_end = p
    cdef uint8_t* stop
    memcpy(p, <const char*>data, len(data) + 1)
    with nogil:
        while p < end:
            if text_end <= p:
                p += p[0] == 0
                text_end = _find(p, end, 0)
            stop = text_end if text_end - p < 2 * STRETCH else _find(p + STRETCH, text_end, c"\n")
            if _find(p, stop, c"\n") < text_end:
                _join_lines(p, stop, text_end, _wrapping_width(p, stop))
            p = stop + (stop < text_end)
    return result[:len(data)].tobytes()


cdef int _wrapping_width(uint8_t* p, uint8_t* end) noexcept nogil:
    """0 if the lines are not wrapped. Breaks after a full stop prove nothing either way."""
    cdef int64_t widths[WIDEST + 2]
    cdef int64_t reaches[WIDEST + 2]  # Of a line with the next word added.
    cdef int64_t lines = 0, breaks = 0, run_on = 0, marks = 0, size = end - p, wider = 0
    cdef int width = WIDEST + 1
    cdef Line line = _line_at(p, end), below
    memset(widths, 0, sizeof(widths))
    memset(reaches, 0, sizeof(reaches))
    while True:
        widths[line.width] += line.first < line.last
        lines += line.first < line.last
        if line.end == end:
            break
        below = _line_at(line.end + 1, end)
        if line.first < line.last and below.first < below.last and not _ends_in_stop(line):
            breaks += 1
            reaches[min(line.width + 1 + below.first_word, WIDEST + 1)] += 1
            run_on += not Py_UNICODE_ISUPPER(_character(below.first, below.last))
        line = below
    while width and 20 * (wider + widths[width]) <= lines:  # The 95th percentile.
        wider += widths[width]
        width -= 1
    if not breaks or width > WIDEST:
        return 0
    while p < end and marks * BYTES_A_MARK < size:
        marks += _is_stop(_character(p, end)) or p[0] == c","
        p += 1
    cdef bint is_punctuated = marks * BYTES_A_MARK >= size, is_wide = width >= NARROW
    cdef bint all_full = 20 * _above(reaches, width) >= 17 * breaks
    cdef bint most_nearly_full = 5 * _above(reaches, _nearly(width)) >= 3 * breaks
    if is_wide and all_full and (is_punctuated or breaks >= BREAKS_TO_BE_SURE):
        return width
    if is_punctuated and 5 * run_on >= 2 * breaks and (all_full or is_wide and most_nearly_full):
        return width
    return 0


cdef void _join_lines(uint8_t* p, uint8_t* stop, uint8_t* end, int width) noexcept nogil:
    """The line breaks from p up to and including `stop`."""
    cdef Line line = _line_at(p, end), below
    cdef Py_UCS4 letter
    while line.end <= stop and line.end < end:
        below = _line_at(line.end + 1, end)
        if line.first < line.last and below.first < below.last:
            letter = _character(below.first, below.last)
            if _ends_in_hyphen(line) and Py_UNICODE_ISALNUM(letter):
                memset(line.last, BROKEN_WORD, below.first - line.last)
            elif width and (
                line.width + 1 + below.first_word > _nearly(width)
                or Py_UNICODE_ISLOWER(letter) and not _ends_in_stop(line)
            ):
                line.end[0] = c" "
        line = below


cdef inline int _nearly(int width) noexcept nogil:
    """Lines set in proportional type hold different numbers of characters."""
    return 4 * width // 5


cdef inline int64_t _above(const int64_t* counts, int width) noexcept nogil:
    cdef int64_t total = 0
    cdef int wider
    for wider in range(width + 1, WIDEST + 2):
        total += counts[wider]
    return total


cdef inline Line _line_at(uint8_t* p, uint8_t* end) noexcept nogil:
    cdef Line line = Line(p, NULL, _find(p, end, c"\n"), 0, 0)
    cdef Py_ssize_t i, characters = 0
    line.last = line.end
    while line.first < line.last and line.first[0] <= c" ":
        line.first += 1
    while line.first < line.last and (line.last - 1)[0] <= c" ":
        line.last -= 1
    for i in range(min(line.last - p, 4 * (WIDEST + 1))):
        characters += p[i] >> 6 != 2
    line.width = <int>min(characters, WIDEST + 1)
    p = line.first
    if p < line.last and _character(p, line.last) >= 0x2E80:  # Chinese wraps after any character.
        line.first_word = 1
        return line
    while p < line.last and p[0] > c" " and line.first_word < LONGEST_WORD:
        line.first_word += p[0] >> 6 != 2
        p += 1
    return line


cdef inline bint _ends_in_stop(Line line) noexcept nogil:
    cdef uint8_t* p = _back(line.last, line.first)
    while p > line.first and _character(p, line.last) in "\"')]”’»“«_":
        p = _back(p, line.first)
    return _is_stop(_character(p, line.last))


cdef inline bint _is_stop(Py_UCS4 character) noexcept nogil:
    return character in ".?!…。！？।؟۔։።"


cdef inline bint _ends_in_hyphen(Line line) noexcept nogil:
    cdef uint8_t* hyphen = _back(line.last, line.first)
    if hyphen == line.first or _character(hyphen, line.last) not in "-\u00ad\u2010":
        return False
    cdef Py_UCS4 before = _character(_back(hyphen, line.first), line.last)
    return Py_UNICODE_ISALNUM(before) or 0x300 <= before < 0x2000  # Or a combining mark.


cdef inline uint8_t* _back(uint8_t* p, uint8_t* first) noexcept nogil:
    """To the start of the character before p, which must be above `first`."""
    p -= 1
    while p > first and p[0] >> 6 == 2:
        p -= 1
    return p


cdef inline Py_UCS4 _character(const uint8_t* p, const uint8_t* end) noexcept nogil:
    """0 where no character of up to three bytes starts."""
    if p[0] < 0x80:
        return p[0]
    if p[0] >> 5 == 6 and end - p >= 2:
        return (p[0] & 31) << 6 | p[1] & 63
    if p[0] >> 4 == 14 and end - p >= 3:
        return (p[0] & 15) << 12 | (p[1] & 63) << 6 | p[2] & 63
    return 0


cdef inline uint8_t* _find(uint8_t* p, uint8_t* end, uint8_t byte) noexcept nogil:
    cdef uint8_t* at = <uint8_t*>memchr(p, byte, end - p)
    return at if at else end
