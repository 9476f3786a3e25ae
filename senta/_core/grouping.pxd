# Grouping by word: the one counting step behind n-grams (count.pyx) and clauses (clauses.pyx).

from libc.stdint cimport uint32_t

from senta._core.types cimport TOP_BIT, count_t, word_t


cdef struct Group:
    word_t word
    count_t size


cdef inline Py_ssize_t group_by_word(
    uint32_t* keys, Py_ssize_t n, count_t min_count, count_t* tally, Group* groups
) noexcept nogil:
    """Find the words that occur `min_count` times among n < 2**31 keys; return how many.

    Each key is replaced by its item's place in a stable ordering by group, or by n if its word
    is rare. `groups` needs room for n / min_count + 1. `tally` is indexed by word, so no two
    words can merge, and it is all zeros before and after. No loop branches on the data.
    """
    cdef Py_ssize_t i, group_count = 0, smallest = 0
    cdef Group group
    cdef uint32_t word, seen, kept, start = 0
    for i in range(n):
        word = keys[i]
        seen = tally[word] + 1
        tally[word] = seen
        groups[group_count].word = word
        group_count += seen == min_count
    # The smallest groups go first, so callers' branches on size predict.
    for i in range(group_count):
        group = Group(groups[i].word, tally[groups[i].word])
        groups[i] = groups[smallest]
        groups[smallest] = group
        smallest += group.size == min_count
    for i in range(group_count):
        tally[groups[i].word] = TOP_BIT | start
        start += groups[i].size
    for i in range(n):
        word = keys[i]
        seen = tally[word]
        kept = <uint32_t>0 - (seen >> 31)
        tally[word] = (seen + 1) & kept
        keys[i] = ((seen ^ TOP_BIT) & kept) | (<uint32_t>n & ~kept)
    for i in range(group_count):
        tally[groups[i].word] = 0
    return group_count
