"""Count verbs with their partners, in any order. links.pxd says what is linked.

A task takes some verbs, so it sees every use of them. Each level groups the uses of the level
before by one more partner, whose id is higher, so that each set of partners is found once:

    a verb's tokens ──► with one partner ──► with two ──► ...
"""

import numpy as np

from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memmove

from senta._core.clauses cimport continues
from senta._core.frames cimport Tally
from senta._core.grouping cimport Group, group_by_word
from senta._core.linker cimport (
    ADPOSITION, INFINITIVE, MAX_LINKS, NOMINAL, NOUN_PHRASE, RADIUS, Linker, Tagged, Use,
    prefetch_round, role_at,
)
from senta._core.links cimport is_whole, links_of, strangers
from senta._core.types cimport TOP_BIT, count_t, highest_bit, lowest_bit, position_t

from senta._core.layout import TALLY, USE

cdef enum:
    NOWHERE = -1  # As a position, which no token has.
    AHEAD = 4


def link(Linker linker not None, const position_t[::1] verbs):
    """The links of these verb tokens, and each token as a use with no partner.

    Before each token's links and after the last stands a link to word 0, where scans stop.
    """
    cdef Py_ssize_t i = 0, n = 0
    cdef int j, count
    link_array, bare_array = np.empty(0, USE), np.empty(verbs.shape[0], USE)
    cdef Use[::1] links, bare = bare_array
    while True:
        larger = np.empty(n + n // 2 + 5 * (verbs.shape[0] - i) + MAX_LINKS + 2, USE)
        if larger.shape[0] >= TOP_BIT:
            raise OverflowError("too many links for one task")
        larger[:n] = link_array[:n]
        links = link_array = larger
        with nogil:
            while i < verbs.shape[0] and n + MAX_LINKS + 2 <= links.shape[0]:
                prefetch_round(&linker.tagged, verbs[min(i + AHEAD, verbs.shape[0] - 1)])
                links[n] = bare[i] = Use(verbs[i], 0, 0, 0, <uint32_t>n)
                count = links_of(&linker.tagged, verbs[i], &links[n + 1])
                for j in range(1, count + 1):
                    links[n + j].link = <uint32_t>(n + j)
                n += count + 1
                i += 1
        if i == verbs.shape[0]:
            links[n] = Use(<position_t>NOWHERE, 0, 0, 0, <uint32_t>n)
            return link_array[:n + 1], bare_array


def grow(
    Linker linker not None,
    const Use[::1] links,
    const Use[::1] uses,
    const int64_t[::1] starts,
    int partners,
    count_t min_count,
    count_t[::1] scratch,
    require,
):
    """The next level, whose sets have `partners` words: its uses, their starts and its tallies.

    Group g is uses[starts[g]:starts[g + 1]], in corpus order. `scratch` has a 0 for each word.
    `require` is called with the bytes that are needed, before they are taken.
    """
    cdef Py_ssize_t g, i, n, parts, kept = 0, found = 0, total = 0, largest = 0
    with nogil:
        for g in range(starts.shape[0] - 1):
            n = _extend(&links[0], &uses[starts[g]], starts[g + 1] - starts[g], NULL, NULL)
            total, largest = total + n, max(largest, n)
    if min_count < 1 or largest >= TOP_BIT:
        raise OverflowError("bad min_count, or too many uses of one verb")
    require(
        (total + largest) * sizeof(Use) + largest * (4 + sizeof(Group))
        + total // min_count * (8 + sizeof(Tally))
    )
    use_array, tally_array = np.empty(total + 1, USE), np.empty(total // min_count + 1, TALLY)
    start_array = np.zeros(tally_array.shape[0] + 1, np.int64)
    cdef Use[::1] grown = use_array, extended = np.empty(largest + 1, USE)
    cdef Tally[::1] tallies = tally_array
    cdef int64_t[::1] new_starts = start_array
    cdef uint32_t[::1] keys = np.empty(largest + 1, np.uint32)
    cdef uint8_t[::1] room = np.empty((largest // min_count + 1) * sizeof(Group), np.uint8)
    cdef Group* groups = <Group*>&room[0]
    cdef Use* group
    with nogil:
        for g in range(starts.shape[0] - 1):
            n = starts[g + 1] - starts[g]
            n = _extend(&links[0], &uses[starts[g]], n, &extended[0], &keys[0])
            if n < min_count:
                continue
            parts = group_by_word(&keys[0], n, min_count, &scratch[0], groups)
            for i in range(n):  # Rare uses land past the new groups.
                grown[kept + keys[i]] = extended[i]
            group = &grown[kept]
            for i in range(parts):
                tallies[found] = _tally(&linker.tagged, group, groups[i].size, partners)
                if tallies[found].meetings >= min_count:  # Else one token had a word twice.
                    if group != &grown[kept]:
                        memmove(&grown[kept], group, groups[i].size * sizeof(Use))
                    tallies[found].parent = <uint32_t>g
                    kept += groups[i].size
                    found += 1
                    new_starts[found] = kept
                group += groups[i].size
    return use_array[:kept], start_array[:found + 1], tally_array[:found]


cdef inline Py_ssize_t _extend(
    const Use* links, const Use* uses, Py_ssize_t size, Use* extended, uint32_t* keys
) noexcept nogil:
    """Each use with each later link of its verb. With no `extended`, they are only counted."""
    cdef Py_ssize_t i, n = 0
    cdef const Use* use
    cdef const Use* later
    for i in range(size):
        use = uses + i
        later = links + use.link + 1
        while later.word:
            if later.word != use.word:
                if extended:
                    extended[n] = later[0]
                    extended[n].members |= use.members
                    extended[n].needs |= use.needs
                    keys[n] = later.word
                n += 1
            later += 1
    return n


cdef inline Tally _tally(
    const Tagged* tagged, const Use* uses, Py_ssize_t size, int partners
) noexcept nogil:
    """A verb token counts once, also where it has a word twice."""
    cdef Tally tally = Tally(0, uses[0].word, 0, 0, 0, 0)
    cdef position_t met = <position_t>NOWHERE, counted = met, adjacent = met, closed = met
    cdef Py_ssize_t i
    for i in range(size):
        tally.meetings += uses[i].verb != met
        met = uses[i].verb
        if is_whole(tagged, uses[i].members, uses[i].needs, partners):
            tally.count += met != counted
            counted = met
            if not strangers(uses[i].members, partners):
                tally.side_by_side += met != adjacent
                adjacent = met
                if partners > 1 and not _leads_on(tagged, uses + i):
                    tally.closed += met != closed
                    closed = met
    return tally


cdef inline bint _leads_on(const Tagged* tagged, const Use* use) noexcept nogil:
    """As `care of` does in `take care of him`."""
    cdef Py_ssize_t origin = <Py_ssize_t>use.verb - RADIUS
    cdef Py_ssize_t first = origin + lowest_bit(use.members)
    cdef Py_ssize_t last = origin + highest_bit(use.members)
    return _opens(tagged, first, -1, NOMINAL) or _opens(tagged, last, 1, NOUN_PHRASE | INFINITIVE)


cdef inline bint _opens(
    const Tagged* tagged, Py_ssize_t p, int step, uint32_t traits
) noexcept nogil:
    if not role_at(tagged, p).traits & ADPOSITION or not continues(tagged, p, step):
        return False
    return role_at(tagged, p + step).traits & traits != 0
