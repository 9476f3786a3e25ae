"""Survey the tokens behind listed units: the use to cite, the usual tags, and the neighbours."""

import numpy as np

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from senta._core.types cimport (
    MAX_WORDS, TOP_BIT, count_t, mix, offsets_of, position_t, prefetch, shape_t, word_t,
)
from senta._core.walk cimport Node, Walk, sampled

cpdef enum Sort:  # Of a token, as a neighbour.
    EDGE, NOUN, ADJECTIVE, DETERMINER, ADPOSITION, VERB, NUMBER, OTHER

cpdef enum Mark:  # Bits.
    IS_LEMMA = 1  # It is spelt as its lemma.
    HAS_CASE = 2
    NOMINATIVE = 4
    GENITIVE = 8
    PLURAL = 16
    PREDICATES = 32  # A verb, and no participle.
    CAPITALISED = 64

cdef enum:
    SORTS = OTHER + 1
    SAMPLE = 24  # The uses of a unit that are looked at, evenly spaced.
    SEARCHED = 2000  # And those that are searched for nominatives, if the sample has few.
    # Votes for a spelling. A singular is cited unless the plural is ten times as common.
    OBLIQUE_VOTES = 1
    PLURAL_VOTES = 1000
    LEMMA_VOTES = 10000

cdef struct Token:  # Of a type.
    uint32_t spelling
    uint8_t tag
    uint8_t sort
    uint8_t marks

cdef struct Glance:  # At a unit. The floats are shares of its sampled uses.
    position_t cited  # Where a use starts that is spelt as a dictionary would cite it,
    position_t usual  # and one that has the commonest tags.
    float with_usual_tags
    float nominative  # Or with no case.
    float capitalised  # In its last word.
    float genitive_inside  # A noun before the last word is in the genitive,
    float oblique_inside  # or in another case than that or the nominative.
    float before[SORTS]
    float after[SORTS]

cdef struct Poll:
    int size
    uint64_t signatures[SAMPLE + 1]  # Hashes. A collision could only sway which use is shown.
    uint32_t votes[SAMPLE + 1]
    position_t firsts[SAMPLE + 1]

cdef Token token_struct
cdef Glance glance_struct
TOKEN = np.asarray(<Token[:1]>&token_struct).dtype
GLANCE = np.asarray(<Glance[:1]>&glance_struct).dtype


@cython.final
cdef class Survey(Walk):
    """`text` is as text.pyx lays it out, and `types` has the type at each of its positions."""

    cdef const uint32_t[::1] types
    cdef const Token[::1] tokens
    cdef Glance[::1] glances
    cdef bint looks_round  # Or else a glance has no shares past `nominative`.
    cdef int size  # Of the unit that is being visited,
    cdef int offsets[MAX_WORDS]  # and where its words stand.

    def __init__(
        self,
        const uint32_t[::1] text,
        const count_t[::1] word_counts,
        const uint32_t[::1] types,
        const Token[::1] tokens,
        Py_ssize_t size,
        bint looks_round,
    ):
        super().__init__(text, word_counts, size)
        self.types, self.tokens, self.looks_round = types, tokens, looks_round

    def glance(
        self, const position_t[::1] positions, const word_t[:, ::1] words, const shape_t[::1] shapes
    ):
        """The GLANCE of each unit."""
        self.glances = result = np.zeros(shapes.shape[0], GLANCE)
        self.run(positions, words, shapes)
        return result

    cdef void visit(self, uint32_t number, const Node* node) noexcept nogil:
        cdef Glance* glance = &self.glances[number]
        cdef Py_ssize_t i, n = min(node.use_count, SAMPLE)
        cdef float share = 1 / <float>n
        cdef position_t uses[SAMPLE]
        cdef Poll tags
        cdef int winner
        self.size = offsets_of(self.shapes[number], self.offsets)
        _open(&tags)
        for i in range(n):
            uses[i] = sampled(node, i, SAMPLE)
            prefetch(&self.types[uses[i]])
        for i in range(n):
            _vote(&tags, self.tags_at(uses[i]), 1, uses[i])
        for i in range(n if self.looks_round else 0):
            self.look_round(uses[i], node.last, share, glance)
        winner = _winner(&tags)
        glance.usual, glance.with_usual_tags = tags.firsts[winner], tags.votes[winner] * share
        self.cite(node, uses, n, glance)

    cdef inline const Token* word(self, position_t start, int j) noexcept nogil:
        return &self.tokens[self.types[start + self.offsets[j]]]

    cdef inline uint64_t tags_at(self, position_t start) noexcept nogil:
        cdef uint64_t tags = 0
        cdef int j
        for j in range(self.size):
            tags = tags << 5 | self.word(start, j).tag
        return tags

    cdef inline uint64_t spelling_at(self, position_t start) noexcept nogil:
        cdef uint64_t spelling = 0
        cdef int j
        for j in range(self.size):
            spelling = mix(spelling, self.word(start, j).spelling)
        return spelling

    cdef inline void look_round(
        self, position_t start, int last, float share, Glance* glance
    ) noexcept nogil:
        cdef Py_ssize_t stop = <Py_ssize_t>start + last + 1
        cdef bint opens = self.text[start] & TOP_BIT != 0
        cdef bint is_genitive = False, is_oblique = False
        cdef bint closes = stop == self.types.shape[0] or self.text[stop] & TOP_BIT != 0
        cdef const Token* word
        cdef int j
        glance.before[<int>EDGE if opens else self.tokens[self.types[start - 1]].sort] += share
        glance.after[<int>EDGE if closes else self.tokens[self.types[stop]].sort] += share
        glance.capitalised += share * (self.word(start, self.size - 1).marks & CAPITALISED != 0)
        for j in range(self.size - 1):
            word = self.word(start, j)
            if word.sort == NOUN:
                is_genitive |= word.marks & GENITIVE != 0
                is_oblique |= word.marks & (HAS_CASE | NOMINATIVE | GENITIVE) == HAS_CASE
        glance.genitive_inside += share * is_genitive
        glance.oblique_inside += share * is_oblique

    cdef void cite(
        self, const Node* node, const position_t* uses, Py_ssize_t n, Glance* glance
    ) noexcept nogil:
        cdef Poll spellings
        cdef Py_ssize_t i, direct = 0
        cdef int verb = self.verb_in(glance.usual)
        _open(&spellings)
        for i in range(n):
            direct += self.vote_on_spelling(&spellings, uses[i], verb, 0) > OBLIQUE_VOTES
        glance.nominative, glance.cited = direct / <float>n, spellings.firsts[_winner(&spellings)]
        if 2 * direct > n or node.use_count == n:
            return
        _open(&spellings)
        for i in range(min(node.use_count, SEARCHED)):
            if spellings.size < SAMPLE:
                self.vote_on_spelling(&spellings, sampled(node, i, SEARCHED), verb, OBLIQUE_VOTES)
        if spellings.size:
            glance.cited = spellings.firsts[_winner(&spellings)]

    cdef inline uint32_t vote_on_spelling(
        self, Poll* poll, position_t use, int verb, uint32_t too_few
    ) noexcept nogil:
        """A use that opens a sentence counts half, since its capital says nothing."""
        cdef uint32_t votes = self.votes_for(use, verb)
        if votes > too_few:
            _vote(poll, self.spelling_at(use), votes << (not self.text[use] & TOP_BIT), use)
        return votes

    cdef inline int verb_in(self, position_t start) noexcept nogil:
        """The place of the first, or -1."""
        cdef int j
        for j in range(self.size):
            if self.word(start, j).marks & PREDICATES:
                return j
        return -1

    cdef inline uint32_t votes_for(self, position_t start, int verb) noexcept nogil:
        """A unit with a verb is cited by that, and any other by its head: the nominative noun, or
        with no cases the last noun, before any adposition."""
        cdef const Token* word
        cdef const Token* head = NULL
        cdef int j
        if verb >= 0:
            return LEMMA_VOTES if self.word(start, verb).marks & IS_LEMMA else PLURAL_VOTES
        for j in range(self.size):
            word = self.word(start, j)
            if word.sort == ADPOSITION:
                break
            if word.sort == NOUN and (not head or not head.marks & NOMINATIVE):
                head = word
        if not head:
            return PLURAL_VOTES
        if head.marks & (HAS_CASE | NOMINATIVE) == HAS_CASE:
            return OBLIQUE_VOTES
        if head.marks & (IS_LEMMA | PLURAL) == IS_LEMMA:
            return LEMMA_VOTES
        # A nominative singular that is not spelt as its lemma has a clitic, or a wrong tag.
        return OBLIQUE_VOTES if head.marks & (HAS_CASE | PLURAL) == HAS_CASE else PLURAL_VOTES


cdef inline void _open(Poll* poll) noexcept nogil:
    poll.size = poll.votes[0] = poll.firsts[0] = 0


cdef inline void _vote(
    Poll* poll, uint64_t signature, uint32_t votes, position_t use
) noexcept nogil:
    """For at most SAMPLE signatures."""
    cdef int i = 0
    poll.signatures[poll.size], poll.votes[poll.size], poll.firsts[poll.size] = signature, 0, use
    while poll.signatures[i] != signature:
        i += 1
    poll.votes[i] += votes
    poll.size += i == poll.size


cdef inline int _winner(const Poll* poll) noexcept nogil:
    """The earliest wins a tie."""
    cdef int i, best = 0
    for i in range(1, poll.size):
        if poll.votes[i] > poll.votes[best]:
            best = i
    return best
