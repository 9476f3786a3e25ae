# The records of frames.pyx that numpy arrays hold.

from libc.stdint cimport uint32_t

from senta._core.types cimport count_t, word_t


cdef struct Tally:  # Of a verb with a set of partners. Each figure counts tokens of the verb.
    uint32_t parent  # The same without `word`, in the level before.
    word_t word
    count_t meetings  # Linked to them all,
    count_t count  # and whole,
    count_t side_by_side  # and with nothing between the partners,
    count_t closed  # and with no adposition at either end that leads on to a noun phrase.
