"""Count verbs with their partners inside a clause, in any order. links.pxd says what is linked.

Tasks divide the work by partner word, so each sees every use of its words:

    a word's links ── group by verb ──► pairs ── group by a second partner ──► triples

A triple is found once, from whichever of its partners has the lower id.
"""

import numpy as np

from libc.stdint cimport int64_t, uint8_t, uint32_t

from senta._core.grouping cimport Group, group_by_word
from senta._core.links cimport MAX_PARTNERS, Clauses, Role, holds, partners_of, role_at, verbs_of
from senta._core.types cimport MAX_OFFSET, TOP_BIT, count_t, position_t, word_t


def find_links(
    const uint32_t[::1] text,
    const Role[::1] roles,
    int limit,
    const position_t[::1] positions,
    bint with_others,
    bint later_only,
):
    """Link the partner tokens at `positions`.

    Returns the links as rows of (partner position, verb position, whether no verb is nearer),
    and, if `with_others`, the verbs' other partners as rows of (link, position). `later_only`
    keeps those whose word has a higher id than the link's own partner.
    """
    if not 0 < limit <= MAX_OFFSET:
        raise ValueError("bad limit")
    cdef Clauses clauses = Clauses(&text[0], text.shape[0] - MAX_OFFSET, &roles[0], limit)
    cdef Py_ssize_t verbs[MAX_PARTNERS]
    cdef Py_ssize_t partners[MAX_PARTNERS]
    cdef Py_ssize_t i = 0, p, n = 0, m = 0
    cdef int v, j, count
    cdef word_t word, own
    link_array = np.empty((positions.shape[0] + MAX_PARTNERS, 3), np.uint32)
    other_array = np.empty((positions.shape[0] + MAX_PARTNERS * MAX_PARTNERS, 2), np.uint32)
    cdef uint32_t[:, ::1] links, others
    while True:
        links, others = link_array, other_array
        with nogil:
            while (
                i < positions.shape[0]
                and n + MAX_PARTNERS <= links.shape[0]
                and m + MAX_PARTNERS * MAX_PARTNERS <= others.shape[0]
            ):
                p = positions[i]
                own = role_at(&clauses, p).partner
                i += 1
                for v in range(verbs_of(&clauses, p, verbs)):
                    count = partners_of(&clauses, verbs[v], partners)
                    if not holds(partners, count, p):
                        continue
                    links[n, 0], links[n, 1], links[n, 2] = p, verbs[v], v == 0
                    for j in range(count if with_others else 0):
                        others[m, 0], others[m, 1] = n, partners[j]
                        word = role_at(&clauses, partners[j]).partner
                        m += word > own if later_only else word != own
                    n += 1
        if i == positions.shape[0]:
            return link_array[:n], other_array[:m]
        link_array = np.resize(link_array, (2 * n + positions.shape[0] - i + MAX_PARTNERS, 3))
        other_array = np.resize(other_array, (2 * m + others.shape[0], 2))


def refine(
    const int64_t[::1] starts, const word_t[::1] words, Py_ssize_t vocabulary, count_t min_count
):
    """Split each group of items by word, and drop the parts smaller than `min_count`.

    Group g is the items starts[g]:starts[g + 1]. Returns the surviving items in their new
    order, which is stable, and the starts of the new groups.
    """
    cdef Py_ssize_t g, i, size, part_count, kept = 0, groups = 0, n = words.shape[0]
    if min_count < 1 or starts[starts.shape[0] - 1] != n or n >= TOP_BIT:
        raise ValueError("bad groups or min_count")
    order_array, new_array = np.empty(n + 1, np.intp), np.zeros(n // min_count + 1, np.int64)
    cdef Py_ssize_t[::1] order = order_array
    cdef int64_t[::1] new_starts = new_array
    cdef uint32_t[::1] keys = np.array(words)
    cdef count_t[::1] tally = np.zeros(vocabulary, np.uint32)
    cdef uint8_t[::1] scratch = np.empty((n // min_count + 1) * sizeof(Group), np.uint8)
    cdef Group* parts = <Group*>&scratch[0]
    with nogil:
        for g in range(starts.shape[0] - 1):
            size = starts[g + 1] - starts[g]
            if size < min_count:
                continue
            part_count = group_by_word(&keys[starts[g]], size, min_count, &tally[0], parts)
            for i in range(starts[g], starts[g + 1]):  # Rare items land past the new groups.
                order[kept + keys[i]] = i
            for i in range(part_count):
                kept += parts[i].size
                groups += 1
                new_starts[groups] = kept
    return order_array[:kept], new_array[:groups + 1]
