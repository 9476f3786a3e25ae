# The records of match.pyx that numpy arrays hold.

from libc.stdint cimport uint32_t, uint64_t

from senta._core.types cimport position_t


cdef struct Node:
    uint64_t key  # Of the edge that leads here; 0 in a free slot. A node's number is its slot.
    uint32_t unit  # The unit that ends here, plus one.
    uint32_t steps  # Bit k of STEPS: some edge leads k tokens on. The rest: each edge's _hint.

cdef struct Match:
    uint32_t unit
    position_t start
    uint32_t members  # Bit k: the token at start + k.
