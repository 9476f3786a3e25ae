# The walk to the uses of listed units. A subclass says what to do on arrival.

from libc.stdint cimport uint32_t

from senta._core.types cimport count_t, position_t, shape_t, word_t


cdef struct Node:
    int size  # The prefix's words,
    int last  # and the offset of the last.
    const position_t* uses
    Py_ssize_t use_count
    uint32_t* units  # The stack is free above them.
    Py_ssize_t unit_count


cdef class Walk:
    cdef const uint32_t[::1] text
    cdef const count_t[::1] word_counts
    cdef const word_t[:, ::1] words
    cdef const shape_t[::1] shapes
    cdef uint32_t[::1] child_of_word, child_of_use
    cdef count_t first_pair_count  # Of the unit that is being visited.

    cdef run(
        self, const position_t[::1] positions, const word_t[:, ::1] words, const shape_t[::1] shapes
    )
    cdef void visit(self, uint32_t number, const Node* node) noexcept nogil
    cdef void extend(self, Node node, position_t* free) noexcept nogil
    cdef void branch(self, const Node* node, int step, position_t* free) noexcept nogil


cdef inline position_t sampled(const Node* node, Py_ssize_t i, Py_ssize_t most) noexcept nogil:
    """Use i of at most so many, evenly spaced."""
    return node.uses[i * node.use_count // most if node.use_count > most else i]
