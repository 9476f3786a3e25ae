# A verb's partners by position: those near it in its clause.

from senta._core.linker cimport BOUNDARY, MAX_LINKS, Tagged, Use, agrees, link_to, role_at
from senta._core.types cimport TOP_BIT, word_t


cdef inline bint continues(const Tagged* tagged, Py_ssize_t p, int step) noexcept nogil:
    """Whether the token one step from p, to the left or right, is in p's clause."""
    if p + step >= tagged.size or tagged.text[p + (step > 0)] & TOP_BIT:
        return False
    return not role_at(tagged, p + step).traits & BOUNDARY


cdef inline int clause_links(const Tagged* tagged, Py_ssize_t verb, Use* links) noexcept nogil:
    """A link joins two tokens that are each other's nearest of their word, so no token serves
    twice in the count of one pair."""
    cdef Py_ssize_t partners[MAX_LINKS]
    cdef int i, n = 0, near = _nearest(tagged, verb, partners, False)
    cdef bint contested = near and _is_repeated(tagged, verb)
    for i in range(near):
        if contested and not _is_nearest_of_its_word(tagged, verb, partners[i]):
            continue
        links[n] = link_to(tagged, verb, partners[i], 0)
        n += agrees(tagged, verb, partners[i])
    return n


cdef inline bint _is_repeated(const Tagged* tagged, Py_ssize_t p) noexcept nogil:
    """Whether another token of this verb is close enough to be nearer to one of its partners."""
    cdef Py_ssize_t q
    cdef int step
    for step in range(-1, 2, 2):
        q = p
        while (q - p) * step < 2 * tagged.reach and continues(tagged, q, step):
            q += step
            if role_at(tagged, q).verb == role_at(tagged, p).verb:
                return True
    return False


cdef inline bint _is_nearest_of_its_word(
    const Tagged* tagged, Py_ssize_t verb, Py_ssize_t partner
) noexcept nogil:
    cdef Py_ssize_t verbs[MAX_LINKS]
    cdef int i
    for i in range(_nearest(tagged, partner, verbs, True)):
        if verbs[i] == verb:
            return True
    return False


cdef inline int _nearest(
    const Tagged* tagged, Py_ssize_t p, Py_ssize_t* linked, bint verbs
) noexcept nogil:
    """The nearest token of each verb, or partner, in p's clause. The left one wins a tie."""
    cdef word_t seen[MAX_LINKS]
    cdef word_t word
    cdef bint open_side[2]
    cdef int distance, side, step, i, n = 0
    open_side[0] = open_side[1] = True
    for distance in range(1, tagged.reach + 1):
        for side in range(2):
            step = 2 * side - 1
            open_side[side] = open_side[side] and continues(
                tagged, p + step * (distance - 1), step
            )
            if not open_side[side]:
                continue
            if verbs:
                word = role_at(tagged, p + step * distance).verb
            else:
                word = role_at(tagged, p + step * distance).partner
            if word:
                seen[n], linked[n] = word, p + step * distance
                i = 0
                while seen[i] != word:
                    i += 1
                n += i == n
        if not (open_side[0] or open_side[1]):
            break
    return n
