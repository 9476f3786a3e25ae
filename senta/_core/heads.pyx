"""Turn the numbers by which a source names heads into distances, and check such distances.

A source gives each token a row of three numbers (`ROW_NUMBER`, `ROW_HEAD`, `ROW_LABEL`). A head
is found by its number and not by counting, since tokens may have been taken out of a sentence.
"""

import numpy as np

from libc.stdint cimport INT16_MAX, int16_t, int64_t, uint16_t, uint32_t

from senta._core.fields cimport ROW_HEAD, ROW_LABEL, ROW_NUMBER, ROW_WIDTH, UNNUMBERED
from senta._core.types cimport FIRST_ITEM

NO_NUMBER = UNNUMBERED


def number_rows(const uint32_t[::1] stream, uint32_t[:, ::1] rows, uint32_t last):
    """Give each row with NO_NUMBER the next one, from 1 after a break in the stream.

    `last` is what this returned for the stream before.
    """
    cdef Py_ssize_t i, row = 0
    if rows.shape[1] != ROW_WIDTH:
        raise ValueError("bad rows")
    with nogil:
        for i in range(stream.shape[0]):
            if stream[i] < FIRST_ITEM:
                last = 0
            elif row < rows.shape[0]:
                if rows[row, ROW_NUMBER] == UNNUMBERED:
                    rows[row, ROW_NUMBER] = last + 1
                last = rows[row, ROW_NUMBER]
                row += 1
    return last


def find_heads(const uint32_t[:, ::1] rows, const int64_t[::1] starts):
    """The distance to the head, and the label, of the rows before the last of `starts`.

    `starts` bound the sentences. A token whose head is not in its sentence, or is too far away
    for 16 bits, gets label 0. Labels must fit in 16 bits.
    """
    bounds = np.asarray(starts)
    if rows.shape[1] != ROW_WIDTH or not len(bounds) or (np.diff(bounds, prepend=0) < 0).any():
        raise ValueError("bad rows or starts")
    if bounds.max() > rows.shape[0]:
        raise ValueError("starts beyond the rows")
    arrays = np.zeros(bounds.max(), np.int16), np.zeros(bounds.max(), np.uint16)
    cdef int16_t[::1] heads = arrays[0]
    cdef uint16_t[::1] labels = arrays[1]
    cdef int64_t sentence, first, stop, i, head
    with nogil:
        for sentence in range(starts.shape[0] - 1):
            first, stop = starts[sentence], starts[sentence + 1]
            for i in range(first, stop):
                if not rows[i, ROW_LABEL] or rows[i, ROW_HEAD] == UNNUMBERED:
                    continue
                head = _head_of(&rows[0, 0], i, first, stop)
                if head >= 0 and -INT16_MAX <= head - i <= INT16_MAX:
                    heads[i], labels[i] = <int16_t>(head - i), <uint16_t>rows[i, ROW_LABEL]
    return arrays


def stay_in_sentences(const int16_t[::1] heads, const uint32_t[::1] starts):
    """Whether every head lies in the sentence of its token."""
    cdef int64_t sentence, first, stop, i
    cdef bint strays = False
    with nogil:
        for sentence in range(starts.shape[0] - 1):
            first, stop = starts[sentence], starts[sentence + 1]
            for i in range(first, min(stop, heads.shape[0])):
                strays |= (i + heads[i] < first) | (i + heads[i] >= stop)
    return not strays


cdef inline int64_t _head_of(
    const uint32_t* rows, int64_t token, int64_t first, int64_t stop
) noexcept nogil:
    """The last row in first:stop with the number of the token's head; the token if it is a root;
    or -1. Numbers are taken to rise. Head 0 marks a root, unless the tokens count from 0.
    """
    cdef int64_t wanted = rows[token * ROW_WIDTH + ROW_HEAD]
    if wanted == 0 and _number(rows, first) != 0:
        return token
    cdef int64_t middle, low = token + wanted - _number(rows, token), high = stop
    if first <= low < stop and _number(rows, low) == wanted:
        if low + 1 == stop or _number(rows, low + 1) != wanted:
            return low
    low = first
    while high - low > 1:
        middle = (low + high) // 2
        if _number(rows, middle) <= wanted:
            low = middle
        else:
            high = middle
    return low if _number(rows, low) == wanted else -1


cdef inline int64_t _number(const uint32_t* rows, int64_t row) noexcept nogil:
    return rows[row * ROW_WIDTH + ROW_NUMBER]
