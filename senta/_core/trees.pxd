# A verb's partners by dependency arcs. docs/verbs.md has the same rules in words.
#
#     verb ─► part ─► marker                 take ─► account ─► into     `account` needs `into`
#               ├───► modifier               go ─► way ─► long           `long` needs `way`
#               └───► attribute ─► marker    take ─► care ─► him ─► of   `of` needs `care`

from libc.stdint cimport uint32_t

from senta._core.linker cimport (
    ADPOSITION, ARTICLE, ATTRIBUTE, CASE_MARKER, COMPOUND, CONJUNCT, COPULA, EXPLETIVE, HELPER,
    IGNORED, MAX_LINKS, MODIFIER, NAME, NOUN, OBJECT, PARTICIPLE, PARTICLE, PASSIVE_SUBJECT,
    POSSESSOR, PREDICATE, RADIUS, RELATIVE, SUBCLAUSE, SUBJECT, SUBORDINATOR, VERB, Tagged, Use,
    agrees, bit_at, link_to, role_at,
)
from senta._core.types cimport lowest_bit

cdef enum:  # Sets of relations.
    NO_PART = (
        1 << IGNORED | 1 << CONJUNCT | 1 << SUBORDINATOR | 1 << ARTICLE | 1 << POSSESSOR
        | 1 << HELPER | 1 << COPULA
    )
    # A verb with one of these has its own head as a part: `the decision taken`, `be on foot`.
    TO_A_PART = 1 << RELATIVE | 1 << MODIFIER | 1 << COMPOUND | 1 << HELPER | 1 << COPULA
    SUBJECTS = 1 << SUBJECT | 1 << PASSIVE_SUBJECT
    # The marker of one of these is mere grammar, like Spanish `a` before an object.
    CORE = SUBJECTS | 1 << OBJECT
    MODIFYING = 1 << MODIFIER | 1 << COMPOUND | 1 << ATTRIBUTE


cdef inline int relation_at(const Tagged* tagged, Py_ssize_t p) noexcept nogil:
    return tagged.relations[tagged.labels[p]]


cdef inline bint is_marker(const Tagged* tagged, Py_ssize_t p) noexcept nogil:
    """An adposition before a noun or an infinitive, and not a conjunction."""
    cdef int relation = relation_at(tagged, p)
    if relation == SUBORDINATOR:
        return role_at(tagged, p).traits & (ADPOSITION | PARTICLE) != 0
    return relation == CASE_MARKER


cdef inline void find_dependents(
    const Tagged* tagged, Py_ssize_t verb, uint32_t* dependents
) noexcept nogil:
    """For each bit round the verb, the bits of its dependents."""
    cdef Py_ssize_t p, origin = verb - RADIUS
    cdef int k
    for k in range(MAX_LINKS + 1):
        dependents[k] = 0
    for p in range(max(origin, 0), min(verb + RADIUS + 1, tagged.size)):
        k = lowest_bit(bit_at(verb, p + tagged.heads[p]))
        dependents[k] |= <uint32_t>(tagged.heads[p] != 0) << (p - origin)


cdef inline int tree_links(const Tagged* tagged, Py_ssize_t verb, Use* links) noexcept nogil:
    """No token is linked twice, even where the arcs form a cycle, so MAX_LINKS is enough."""
    cdef uint32_t dependents[MAX_LINKS + 1]
    cdef Py_ssize_t part, head = verb + tagged.heads[verb], origin = verb - RADIUS
    cdef int n = 0, relation = relation_at(tagged, verb)
    find_dependents(tagged, verb, dependents)
    cdef uint32_t parts = dependents[RADIUS]
    if head != verb and -RADIUS <= head - verb <= RADIUS:
        parts &= ~bit_at(verb, head)
        _detach(dependents, bit_at(verb, head) | bit_at(verb, verb))
        if relation == COPULA:
            n = _add_part(tagged, verb, head, dependents, links, n)
        elif TO_A_PART >> relation & 1:
            n = _add(tagged, verb, head, 0, links, n)
        elif relation == CONJUNCT or relation == PREDICATE:
            parts |= _shared(tagged, verb, parts, dependents[head - origin])
    else:
        _detach(dependents, bit_at(verb, verb))
    while parts:
        part = origin + lowest_bit(parts)
        parts &= parts - 1
        if not NO_PART >> relation_at(tagged, part) & 1:
            n = _add_part(tagged, verb, part, dependents, links, n)
    return n


cdef inline uint32_t _shared(
    const Tagged* tagged, Py_ssize_t verb, uint32_t own, uint32_t of_head
) noexcept nogil:
    """What a verb with no object takes from its head: the object in `sign and ratify a treaty`,
    and the subject in `steps need to be taken`."""
    cdef Py_ssize_t origin = verb - RADIUS
    cdef int subjects = 1 << PASSIVE_SUBJECT
    if _related(tagged, origin, own, CORE):
        return 0
    if role_at(tagged, verb).traits & PARTICIPLE and relation_at(tagged, verb) == PREDICATE:
        subjects |= 1 << SUBJECT
    cdef uint32_t later_objects = _related(tagged, origin, of_head >> RADIUS << RADIUS, 1 << OBJECT)
    return later_objects | _related(tagged, origin, of_head, subjects)


cdef inline uint32_t _related(
    const Tagged* tagged, Py_ssize_t origin, uint32_t bits, int relations
) noexcept nogil:
    cdef uint32_t chosen = 0
    cdef int k
    while bits:
        k = lowest_bit(bits)
        bits &= bits - 1
        chosen |= <uint32_t>(relations >> relation_at(tagged, origin + k) & 1) << k
    return chosen


cdef inline void _detach(uint32_t* dependents, uint32_t bits) noexcept nogil:
    cdef int k
    for k in range(MAX_LINKS + 1):
        dependents[k] &= ~bits


cdef inline int _add_part(
    const Tagged* tagged, Py_ssize_t verb, Py_ssize_t part, const uint32_t* dependents,
    Use* links, int n,
) noexcept nogil:
    cdef Py_ssize_t p, origin = verb - RADIUS
    cdef uint32_t own = bit_at(verb, part), below = dependents[part - origin], inner
    cdef uint32_t markers = _markers(tagged, origin, below)
    cdef int relation = relation_at(tagged, part)
    cdef bint is_verb = role_at(tagged, part).traits & VERB != 0
    cdef bint is_core = part != verb + tagged.heads[verb] and CORE >> relation & 1
    # As in `do much of the work`.
    cdef bint is_quantity = is_core and not role_at(tagged, part).traits & (NOUN | NAME)
    n = _add_all(tagged, verb, markers, 0, links, n)
    if is_verb and relation == SUBCLAUSE and not markers:
        return n
    n = _add(tagged, verb, part, 0 if is_core else markers, links, n)
    while below and not is_verb:
        p = origin + lowest_bit(below)
        below &= below - 1
        if MODIFYING >> relation_at(tagged, p) & 1:
            inner = _markers(tagged, origin, dependents[p - origin])
            if is_quantity and relation_at(tagged, p) == ATTRIBUTE:
                n = _add(tagged, verb, p, 0, links, n)
            else:
                n = _add_all(tagged, verb, inner, own, links, n)
                n = _add(tagged, verb, p, own | inner, links, n)
        elif is_core and relation_at(tagged, p) == CONJUNCT:
            n = _add(tagged, verb, p, 0, links, n)
    return n


cdef inline uint32_t _markers(
    const Tagged* tagged, Py_ssize_t origin, uint32_t bits
) noexcept nogil:
    cdef uint32_t markers = 0
    while bits:
        markers |= <uint32_t>is_marker(tagged, origin + lowest_bit(bits)) << lowest_bit(bits)
        bits &= bits - 1
    return markers


cdef inline int _add_all(
    const Tagged* tagged, Py_ssize_t verb, uint32_t bits, uint32_t needs, Use* links, int n
) noexcept nogil:
    while bits:
        n = _add(tagged, verb, verb - RADIUS + lowest_bit(bits), needs, links, n)
        bits &= bits - 1
    return n


cdef inline int _add(
    const Tagged* tagged, Py_ssize_t verb, Py_ssize_t p, uint32_t needs, Use* links, int n
) noexcept nogil:
    """Returns the new number of links."""
    if not role_at(tagged, p).partner:
        return n
    if role_at(tagged, p).only_with and relation_at(tagged, p) != EXPLETIVE:
        if not agrees(tagged, verb, p) or SUBJECTS >> relation_at(tagged, p) & 1:
            return n
    links[n] = link_to(tagged, verb, p, needs)
    return n + 1
