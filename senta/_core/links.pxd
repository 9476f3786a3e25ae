# Which tokens count as a verb's partners: the one definition behind counting and matching.

from libc.stdint cimport uint8_t, uint32_t

from senta._core.types cimport MAX_OFFSET, TOP_BIT, word_t

cdef enum:
    MAX_PARTNERS = 2 * MAX_OFFSET

cdef struct Role:  # Of a type. Word 0 means that it cannot play the part.
    word_t verb
    word_t partner
    uint32_t ends_clause

cdef struct Clauses:
    const uint32_t* text  # Types, with the top bit at each sentence start.
    Py_ssize_t size
    const Role* roles
    int limit  # At most MAX_OFFSET.


cdef inline const Role* role_at(const Clauses* clauses, Py_ssize_t p) noexcept nogil:
    return clauses.roles + (clauses.text[p] & ~TOP_BIT)


cdef inline bint continues(const Clauses* clauses, Py_ssize_t p, int step) noexcept nogil:
    """Whether the token one step from p, to the left or right, is in p's clause."""
    if p + step >= clauses.size or clauses.text[p + (step > 0)] & TOP_BIT:
        return False
    return not role_at(clauses, p + step).ends_clause


cdef inline int verbs_of(const Clauses* clauses, Py_ssize_t p, Py_ssize_t* linked) noexcept nogil:
    return _nearest(clauses, p, linked, True)


cdef inline int partners_of(
    const Clauses* clauses, Py_ssize_t p, Py_ssize_t* linked
) noexcept nogil:
    """The positions linked to the verb at p. A link joins two tokens that are each other's
    nearest of their word, so no token serves twice in the count of one pair."""
    cdef Py_ssize_t verbs[MAX_PARTNERS]
    cdef int i, n = 0, near = _nearest(clauses, p, linked, False)
    if not near or not _is_repeated(clauses, p):
        return near
    for i in range(near):
        linked[n] = linked[i]
        n += holds(verbs, verbs_of(clauses, linked[i], verbs), p)
    return n


cdef inline bint _is_repeated(const Clauses* clauses, Py_ssize_t p) noexcept nogil:
    """Whether another token of this verb is close enough to be nearer to one of its partners."""
    cdef Py_ssize_t q
    cdef int step
    for step in range(-1, 2, 2):
        q = p
        while (q - p) * step < 2 * clauses.limit and continues(clauses, q, step):
            q += step
            if role_at(clauses, q).verb == role_at(clauses, p).verb:
                return True
    return False


cdef inline bint holds(const Py_ssize_t* positions, int n, Py_ssize_t p) noexcept nogil:
    cdef int i
    for i in range(n):
        if positions[i] == p:
            return True
    return False


cdef inline int _nearest(
    const Clauses* clauses, Py_ssize_t p, Py_ssize_t* linked, bint verbs
) noexcept nogil:
    """The nearest token of each verb, or partner, in p's clause. The left one wins a tie."""
    cdef word_t seen[MAX_PARTNERS]
    cdef word_t word
    cdef bint open_side[2]
    cdef int distance, side, step, i, n = 0
    open_side[0] = open_side[1] = True
    for distance in range(1, clauses.limit + 1):
        for side in range(2):
            step = 2 * side - 1
            open_side[side] = open_side[side] and continues(
                clauses, p + step * (distance - 1), step
            )
            if not open_side[side]:
                continue
            if verbs:
                word = role_at(clauses, p + step * distance).verb
            else:
                word = role_at(clauses, p + step * distance).partner
            if word:
                seen[n], linked[n] = word, p + step * distance
                i = 0
                while seen[i] != word:
                    i += 1
                n += i == n
        if not (open_side[0] or open_side[1]):
            break
    return n
