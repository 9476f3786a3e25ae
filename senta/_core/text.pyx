"""Passes over a corpus's tokens, chiefly to make the text that the other kernels read.

    text[p] = | sentence starts here: 1 bit | word: 31 bits |

Word 0 stands for every token that cannot be in a frequent n-gram.
"""

import numpy as np

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from senta._core.types cimport TOP_BIT, mix, position_t, prefetch, word_t


def tally(const uint32_t[::1] ids, Py_ssize_t size):
    """Count each id below `size`: np.bincount without its 64-bit copy of the input."""
    result = np.zeros(size, np.int64)
    cdef int64_t[::1] counts = result
    cdef Py_ssize_t i
    with nogil:
        for i in range(ids.shape[0]):
            if ids[i] < size:
                counts[ids[i]] += 1
    return result


def encode(
    const uint32_t[::1] tokens,
    const word_t[::1] word_of_type,
    const position_t[::1] sentence_starts,
    word_t[::1] text,
):
    """Fill `text` from the first of `sentence_starts` to the last."""
    cdef Py_ssize_t p, s, last = sentence_starts.shape[0] - 1
    if last < 0 or sentence_starts[last] > min(tokens.shape[0], text.shape[0]):
        raise ValueError("the sentences do not fit the tokens")
    with nogil:
        for p in range(sentence_starts[0], sentence_starts[last]):
            text[p] = word_of_type[tokens[p]]
        for s in range(last):
            text[sentence_starts[s]] |= TOP_BIT


def sentence_uses(
    const uint32_t[::1] tokens, const word_t[::1] word_of_type, const position_t[::1] starts
):
    """How many sentences have the same words as each; 0 if an earlier one has them."""
    cdef Py_ssize_t s, p, n = starts.shape[0] - 1
    cdef uint64_t state, at, room = 3 * n // 2 + 1
    result = np.zeros(n, np.uint32)
    cdef uint32_t[::1] uses = result
    cdef uint32_t[::1] hashes = np.empty(n, np.uint32)
    cdef uint32_t[::1] table = np.zeros(room, np.uint32)  # A sentence's index plus one.
    with nogil:
        for s in range(n):
            state = 0
            for p in range(starts[s], starts[s + 1]):
                state = state * 1000003 + word_of_type[tokens[p]] + 1
            hashes[s] = <uint32_t>mix(0, state)
        for s in range(n):
            if s + 16 < n:
                prefetch(&table[hashes[s + 16] * room >> 32])
            at = hashes[s] * room >> 32
            while table[at]:
                p = table[at] - 1
                if hashes[p] == hashes[s] and _same(tokens, word_of_type, starts, p, s):
                    break
                at = at + 1 if at + 1 < room else 0
            table[at] = table[at] or <uint32_t>(s + 1)
            uses[table[at] - 1] += 1
    return result


cdef inline bint _same(
    const uint32_t[::1] tokens,
    const word_t[::1] word_of_type,
    const position_t[::1] starts,
    Py_ssize_t a,
    Py_ssize_t b,
) noexcept nogil:
    cdef Py_ssize_t i, length = starts[a + 1] - starts[a]
    if starts[b + 1] - starts[b] != length:
        return False
    for i in range(length):
        if word_of_type[tokens[starts[a] + i]] != word_of_type[tokens[starts[b] + i]]:
            return False
    return True


def edge_counts(
    const uint32_t[::1] tokens, const uint8_t[::1] is_member, const position_t[::1] starts
):
    """How often each type opens, and closes, a run of members. `is_member` is by type."""
    result = np.zeros((is_member.shape[0], 2), np.uint32)
    cdef uint32_t[:, ::1] edges = result
    cdef Py_ssize_t s, p
    with nogil:
        for s in range(starts.shape[0] - 1):
            edges[tokens[starts[s]], 0] += 1
            edges[tokens[starts[s + 1] - 1], 1] += 1
            for p in range(starts[s] + 1, starts[s + 1]):
                if not is_member[tokens[p]] & is_member[tokens[p - 1]]:
                    edges[tokens[p], 0] += 1
                    edges[tokens[p - 1], 1] += 1
    return result
