"""A perceptron with one hidden layer. Unlike BLAS, it gives a row the same bits in any batch."""

import numpy as np

cdef extern from * nogil:
    """
    /* A copy for AVX2, chosen at run time. Without fused multiply-add its sums are the same. */
    #if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) \\
        && !defined(__SANITIZE_ADDRESS__)
    #define SENTA_WIDE __attribute__((target_clones("avx2", "default")))
    #else
    #define SENTA_WIDE
    #endif
    """
    ctypedef void widened "SENTA_WIDE void"

cdef enum:
    BLOCK = 32  # Hidden units that are summed together, in registers.
    MOST_INPUTS = 256

BLOCK_SIZE = BLOCK


def log_odds(
    const float[:, ::1] features,
    const Py_ssize_t[::1] rows,
    const float[:, ::1] bounds,
    const float[:, :, ::1] weights,
    const float[:, ::1] outputs,
):
    """For the given rows of `features`.

    bounds: the least and the greatest value of each feature, to which it is clipped.
    weights: by block, feature and hidden unit. One more feature, always 1, follows the others.
    outputs: by block and hidden unit.
    """
    cdef Py_ssize_t i, j, block, inputs = features.shape[1]
    if not inputs == bounds.shape[1] == weights.shape[1] - 1 < MOST_INPUTS:
        raise ValueError("the weights are for other features")
    if not BLOCK == weights.shape[2] == outputs.shape[1] or weights.shape[0] != outputs.shape[0]:
        raise ValueError("the hidden units must come in whole blocks")
    result = np.zeros(rows.shape[0])
    cdef double[::1] odds = result
    cdef float clipped[MOST_INPUTS]
    clipped[inputs] = 1
    with nogil:
        for i in range(rows.shape[0]):
            for j in range(inputs):
                clipped[j] = min(max(features[rows[i], j], bounds[0, j]), bounds[1, j])
            for block in range(weights.shape[0]):
                _add_block(clipped, inputs + 1, &weights[block, 0, 0], &outputs[block, 0], &odds[i])
    return result


cdef widened _add_block(
    const float* inputs, Py_ssize_t n, const float* weights, const float* outputs, double* total
) noexcept nogil:
    cdef float hidden[BLOCK]
    cdef Py_ssize_t i
    cdef int j
    for j in range(BLOCK):
        hidden[j] = 0
    for i in range(n):
        for j in range(BLOCK):
            hidden[j] += inputs[i] * weights[i * BLOCK + j]
    for j in range(BLOCK):
        hidden[j] = outputs[j] * (hidden[j] if hidden[j] > 0 else 0)
    for j in range(BLOCK // 2):
        hidden[j] += hidden[j + BLOCK // 2]
    for j in range(BLOCK // 4):
        total[0] += hidden[j] + hidden[j + BLOCK // 4]
