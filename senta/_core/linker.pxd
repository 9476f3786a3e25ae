# A tagged text as the verb methods read it. clauses.pxd and trees.pxd say which tokens are linked.
#
# The tokens round a verb are the bits of a 32-bit `members` or `needs`:
#
#     bit 0 ............ bit 15 ............ bit 30    bit 31
#     15 tokens before   the verb   15 tokens after    any token farther away

cimport cython
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t

from senta._core.types cimport TOP_BIT, position_t, prefetch, word_t

cdef enum:
    RADIUS = 15
    VERB_BIT = 1 << RADIUS
    MAX_LINKS = 2 * RADIUS + 1
    MAX_PARTNERS = 4  # Of one expression.

cpdef enum Trait:  # Of a type.
    BOUNDARY = 1 << 0  # It ends a clause.
    VERB = 1 << 1
    NOUN = 1 << 2
    NAME = 1 << 3
    PRONOUN = 1 << 4
    REFLEXIVE = 1 << 5
    ADJECTIVE = 1 << 6
    NUMERAL = 1 << 7
    ADVERB = 1 << 8
    PARTICLE = 1 << 9
    ADPOSITION = 1 << 10
    DETERMINER = 1 << 11
    POSSESSIVE = 1 << 12
    AUXILIARY = 1 << 13
    PLURAL = 1 << 14
    WITH_ARTICLE = 1 << 15  # It is one, or has one as an ending.
    NOMINATIVE = 1 << 16
    GENITIVE = 1 << 17
    OBJECT_CASE = 1 << 18
    GOAL_CASE = 1 << 19
    OTHER_CASE = 1 << 20
    INFINITIVE = 1 << 21
    PARTICIPLE = 1 << 22
    # Any of several.
    NOMINAL = NOUN | NAME | PRONOUN
    LEADING = DETERMINER | POSSESSIVE
    QUALIFYING = ADJECTIVE | NUMERAL
    NOUN_PHRASE = NOMINAL | LEADING | QUALIFYING

cpdef enum Relation:  # Classes of dependency labels. methods/syntax/ gives their members.
    UNKNOWN, IGNORED, SUBJECT, PASSIVE_SUBJECT, OBJECT, INDIRECT_OBJECT, OBLIQUE, ADVERBIAL,
    PREDICATE, VERB_PARTICLE, COMPOUND, EXPLETIVE, SUBCLAUSE, CASE_MARKER, SUBORDINATOR,
    MODIFIER, ATTRIBUTE, RELATIVE, ARTICLE, POSSESSOR, HELPER, COPULA, CONJUNCT

cdef struct Role:  # Of a type. Word 0 means that it cannot play the part.
    word_t verb
    word_t partner
    word_t prefix  # The partner that is written together with this verb.
    word_t spelling  # As a partner or a determiner.
    uint32_t traits
    uint16_t person  # Of a verb: a code for the first and second persons of each number.
    uint16_t only_with  # If set, it is a partner only of a verb of this person.

cdef struct Use:  # A verb token with some partners. With one partner, it is a link.
    position_t verb
    word_t word  # The partner with the highest id.
    uint32_t members  # The partners. A prefix has the verb's own bit.
    uint32_t needs  # The tokens without which these partners are a fragment.
    uint32_t link  # The number of the link to `word`.

cdef struct Tagged:
    const uint32_t* text  # Types, with the top bit at each sentence start.
    Py_ssize_t size
    const Role* roles
    int reach  # Within a clause; at most RADIUS.
    const int16_t* heads  # NULL when arcs are not used. A head lies in its token's sentence.
    const uint8_t* labels
    const uint8_t* relations  # By label.


@cython.final
cdef class Linker:
    cdef Tagged tagged
    cdef object arrays


cdef inline const Role* role_at(const Tagged* tagged, Py_ssize_t p) noexcept nogil:
    return tagged.roles + (tagged.text[p] & ~TOP_BIT)


cdef inline void prefetch_round(const Tagged* tagged, Py_ssize_t p) noexcept nogil:
    """The tokens of one verb lie all over the text, so each is fetched while another is read."""
    cdef Py_ssize_t first = max(p - RADIUS // 2, 0), last = min(p + RADIUS // 2, tagged.size - 1)
    prefetch(tagged.text + first)
    prefetch(tagged.text + last)
    if tagged.heads:
        prefetch(tagged.heads + first)
        prefetch(tagged.heads + last)
        prefetch(tagged.labels + p)


cdef inline uint32_t bit_at(Py_ssize_t verb, Py_ssize_t p) noexcept nogil:
    return <uint32_t>1 << min(<size_t>(p - verb + RADIUS), <size_t>MAX_LINKS)


cdef inline bint agrees(const Tagged* tagged, Py_ssize_t verb, Py_ssize_t p) noexcept nogil:
    cdef uint16_t wanted = role_at(tagged, p).only_with
    return not wanted or wanted == role_at(tagged, verb).person


cdef inline Use link_to(
    const Tagged* tagged, Py_ssize_t verb, Py_ssize_t p, uint32_t needs
) noexcept nogil:
    return Use(<position_t>verb, role_at(tagged, p).partner, bit_at(verb, p), needs, 0)
