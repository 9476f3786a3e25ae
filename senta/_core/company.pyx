"""What each frequent word's neighbours say of it. company.pxd describes the text and the codes.

A sample is a matrix of two rows: the code before each sampled use, and the code after it. Code c
has the columns starts[c]:starts[c + 1].
"""

import numpy as np

from libc.math cimport logf
from libc.stdint cimport int64_t, uint32_t

from senta._core.types cimport MAX_OFFSET, count_t

cdef Code code_struct
cdef Company company_struct
CODE = np.asarray(<Code[:1]>&code_struct).dtype
COMPANY = np.asarray(<Company[:1]>&company_struct).dtype
VECTOR_SIZE = DIMENSIONS


def sample_uses(
    const uint32_t[::1] text,
    const count_t[::1] counts,
    const int64_t[::1] starts,
    uint32_t[:, ::1] sample,
    uint32_t first,
    uint32_t stop,
):
    """Fill the sample with evenly spaced uses of each code in [first, stop)."""
    cdef uint32_t edge = <uint32_t>(counts.shape[0] - 1), code
    cdef Py_ssize_t p, at
    # For each code: the uses to skip before its next sample, that many again, and its next column.
    steps = np.asarray(counts) // np.maximum(np.diff(starts), 1)
    steps[:first] = steps[stop:] = 0  # So their countdown wraps, and never ends.
    cdef uint32_t[:, ::1] pace = np.column_stack([steps, steps, starts[:edge + 1]]).astype("u4")
    with nogil:
        for p in range(text.shape[0] - MAX_OFFSET):
            code = text[p] & ~TOP_BIT
            pace[code, 0] -= 1
            if pace[code, 0]:
                continue
            pace[code, 0], at = pace[code, 1], pace[code, 2]
            if at < starts[code + 1]:
                sample[0, at] = code_before(&text[p], edge)
                sample[1, at] = code_after(&text[p], edge)
                pace[code, 2] += 1


def attractions(
    const uint32_t[:, ::1] sample,
    const int64_t[::1] starts,
    const uint32_t[::1] context_of_code,
    const float[::1] context_shares,
):
    """A row for each code in `starts`: how far above chance each context stands on its left, and
    then on its right. Context 0 stands for the codes that are none, and is left at 0."""
    cdef Py_ssize_t row, i, side, contexts = context_shares.shape[0]
    result = np.zeros((starts.shape[0] - 1, 2, contexts), np.float32)
    cdef float[:, :, ::1] values = result
    cdef uint32_t[::1] tally = np.zeros(contexts, np.uint32)
    cdef uint32_t context
    cdef float expected
    with nogil:
        for row in range(values.shape[0]):
            for side in range(2):
                for i in range(starts[row], starts[row + 1]):
                    tally[context_of_code[sample[side, i]]] += 1
                for i in range(starts[row], starts[row + 1]):
                    context = context_of_code[sample[side, i]]
                    if tally[context] and context:
                        expected = (starts[row + 1] - starts[row]) * context_shares[context]
                        values[row, side, context] = logf(1 + tally[context] / (expected + 0.5))
                    tally[context] = 0
    return result.reshape(-1, 2 * contexts)


def project(const float[:, ::1] rows, const float[:, ::1] basis):
    """rows @ basis for sparse rows, each scaled to length 1 first.

    Unlike BLAS, it gives the same bits on any number of threads.
    """
    if basis.shape[0] != rows.shape[1] or basis.shape[1] != DIMENSIONS:
        raise ValueError("the basis does not fit")
    result = np.zeros((rows.shape[0], DIMENSIONS), np.float32)
    cdef float[:, ::1] vectors = result
    cdef Py_ssize_t row, i, j
    cdef float squares
    with nogil:
        for row in range(rows.shape[0]):
            squares = 0
            for i in range(rows.shape[1]):
                if rows[row, i]:
                    squares += rows[row, i] * rows[row, i]
                    for j in range(DIMENSIONS):
                        vectors[row, j] += rows[row, i] * basis[i, j]
            for j in range(DIMENSIONS if squares else 0):
                vectors[row, j] /= sqrtf(squares)
    return result


def companies(
    const uint32_t[:, ::1] sample,
    const int64_t[::1] starts,
    const Code[::1] of_code,
    uint32_t first_mark,
):
    """For each code in `starts`, its Company on the left and on the right."""
    result = np.zeros((starts.shape[0] - 1, 2), COMPANY)
    cdef Company[:, ::1] sides = result
    cdef uint32_t[::1] tally = np.zeros(of_code.shape[0], np.uint32)
    cdef Codes codes = Codes(&of_code[0], first_mark, <uint32_t>of_code.shape[0] - 1, &tally[0])
    cdef Py_ssize_t row, n
    cdef int side
    with nogil:
        for row in range(sides.shape[0]):
            n = starts[row + 1] - starts[row]
            for side in range(2 if n else 0):
                summarise(&codes, &sample[side, starts[row]], n, side, &sides[row, side])
    return result
