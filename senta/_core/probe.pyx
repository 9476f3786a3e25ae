"""Count one n-gram and its neighbours directly in the text, to explain its fate."""

import numpy as np

from libc.stdint cimport uint32_t

from senta._core.types cimport MAX_OFFSET, TOP_BIT, position_t, word_t


def matching(
    const word_t[::1] text,
    const position_t[::1] positions,
    const word_t[::1] words,
    const int[::1] offsets,
):
    """The positions that have each word at its offset, all in one sentence. Offsets rise."""
    result = np.empty(positions.shape[0], np.uint32)
    cdef position_t[::1] matched = result
    cdef Py_ssize_t i, j, p, n = 0, last = offsets.shape[0] - 1
    cdef uint32_t differs
    with nogil:
        for i in range(positions.shape[0]):
            p = positions[i]
            if p + offsets[0] < 0 or p + offsets[last] >= text.shape[0]:
                continue
            differs = 0
            for j in range(last + 1):
                differs |= (text[p + offsets[j]] & ~TOP_BIT) ^ words[j]
            for j in range(offsets[0] + 1, offsets[last] + 1):
                differs |= text[p + j] & TOP_BIT
            matched[n] = <position_t>p
            n += not differs
    return result[:n]


def tally_around(const word_t[::1] text, const position_t[::1] positions, Py_ssize_t words):
    """counts[MAX_OFFSET + k, w]: how often word w stands k tokens on, in the same sentence."""
    result = np.zeros((2 * MAX_OFFSET + 1, words), np.uint32)
    cdef uint32_t[:, ::1] counts = result
    cdef Py_ssize_t i, k, p
    with nogil:
        for i in range(positions.shape[0]):
            p = positions[i]
            for k in range(1, MAX_OFFSET + 1):
                if text[p + k] & TOP_BIT:
                    break
                counts[MAX_OFFSET + k, text[p + k]] += 1
            for k in range(1, MAX_OFFSET + 1):
                if text[p - k + 1] & TOP_BIT:  # Position 0 has the bit, so p - k >= 0.
                    break
                counts[MAX_OFFSET - k, text[p - k] & ~TOP_BIT] += 1
    return result
