"""Spare the tokeniser the plain letters with which most runs of raw text begin."""

import numpy as np

from cpython.unicode cimport Py_UNICODE_ISALPHA, Py_UNICODE_ISLOWER
from libc.stdint cimport uint8_t


def split_off_letters(bytes runs):
    """Cut each line before the last of its leading letters: `maja,` into `maj` and `a,`.

    Returns the heads and the tails as lines, and whether each head starts in lower case. The
    tail is tokenised as the run would be. A run that may be an abbreviation, an address or an
    elision is all tail, and so is a script that takes over two bytes a letter.
    """
    cdef Py_ssize_t size = len(runs), line = 0, at = 0, cut, stop, in_heads = 0, in_tails = 0
    arrays = np.empty(size + 1, np.uint8), np.empty(size + 1, np.uint8), np.zeros(size, np.uint8)
    cdef uint8_t[::1] heads = arrays[0], tails = arrays[1], lower = arrays[2]
    cdef const uint8_t* data = runs
    while at < size:
        cut = stop = at
        while Py_UNICODE_ISALPHA(_character(data + stop)):
            cut = stop
            stop += 1 + (data[stop] >= 0x80)
        while stop < size - 1 and data[stop] != c"\n":
            # The numbers are bytes of an ellipsis and of the three typographic apostrophes.
            if data[stop] in b".:@'" or data[stop] in (0xA6, 0x98, 0x99, 0xCA):
                cut = at
            stop += 1
        lower[line] = cut > at and Py_UNICODE_ISLOWER(_character(data + at))
        for at in range(at, cut):
            heads[in_heads] = data[at]
            in_heads += 1
        heads[in_heads] = c"\n"
        for at in range(cut, stop + 1):
            tails[in_tails] = data[at]
            in_tails += 1
        at, line, in_heads = stop + 1, line + 1, in_heads + 1
    return arrays[0][:in_heads].tobytes(), arrays[1][:in_tails].tobytes(), arrays[2][:line]


cdef inline Py_UCS4 _character(const uint8_t* p) noexcept:
    """In valid UTF-8; 0 for one of over two bytes."""
    if p[0] < 0x80:
        return p[0]
    return (p[0] & 31) << 6 | p[1] & 63 if p[0] >> 5 == 6 else 0
