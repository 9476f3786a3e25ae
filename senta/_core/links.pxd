# Which tokens count as a verb's partners: the one definition behind counting and matching.

from libc.stdint cimport uint32_t

from senta._core.clauses cimport clause_links
from senta._core.linker cimport VERB_BIT, Tagged, Use, role_at
from senta._core.trees cimport tree_links
from senta._core.types cimport highest_bit, lowest_bit, position_t, word_t

cdef enum:
    SLACK = 2  # In a clause, the other tokens that may stand among three partners or more.


cdef inline int links_of(const Tagged* tagged, Py_ssize_t verb, Use* links) noexcept nogil:
    """At most MAX_LINKS, by rising word. A word may repeat."""
    cdef int i, j, n
    cdef word_t prefix = role_at(tagged, verb).prefix
    cdef Use link
    n = tree_links(tagged, verb, links) if tagged.heads else clause_links(tagged, verb, links)
    if prefix:
        links[n] = Use(<position_t>verb, prefix, VERB_BIT, 0, 0)
        n += 1
    for i in range(1, n):
        link, j = links[i], i
        while j and links[j - 1].word > link.word:
            links[j] = links[j - 1]
            j -= 1
        links[j] = link
    return n


cdef inline int strangers(uint32_t members, int partners) noexcept nogil:
    """How many other tokens stand between the first partner and the last."""
    return highest_bit(members) - lowest_bit(members) + 1 - partners


cdef inline bint is_whole(
    const Tagged* tagged, uint32_t members, uint32_t needs, int partners
) noexcept nogil:
    """Whether these partners are a use of their expression, and no fragment or accident."""
    if tagged.heads:
        return not needs & ~members
    return partners < 3 or strangers(members, partners) <= SLACK
