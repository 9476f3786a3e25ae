# The company that a word or a unit keeps on one side, or in a gap, from a sample of its uses.
#
#     text[p] = | sentence starts here: 1 bit | code: 31 bits |
#
# Code 0 is any rare word. Then come the frequent words by rank, the punctuation marks, and last
# the edge of a sentence.

from libc.math cimport sqrtf
from libc.stdint cimport uint32_t

from senta._core.types cimport TOP_BIT

cdef enum:
    DIMENSIONS = 32  # Of a word's vector. A multiple of 4.

cdef struct Code:
    float vector[DIMENSIONS]  # Of length 1, or 0 for a rare word.
    float rarity  # The negative logarithm of its share of the tokens.
    float neediness[2]  # How seldom punctuation follows it, and precedes it.
    float length  # The logarithm of its characters.
    # How it is inflected: the logarithm of the share of words that end as it does, its mean cosine
    # with those, and the logarithm of its share of the uses of the words that start as it does.
    float form[3]

cdef struct Figures:
    float at_edge  # The share of uses at a sentence's edge,
    float at_mark  # there or at punctuation,
    float commonest  # and beside its commonest neighbouring word.
    float commonest_rarity
    float repeats  # The root of the chance that two uses have the same word beside them.
    float rarity  # The mean of its neighbours', as is the next.
    float neediness
    float likeness  # The mean cosine of two neighbours' vectors.

cdef struct Company:
    Figures figures
    float centre[DIMENSIONS]  # The mean of the neighbours' vectors.

cdef struct Codes:
    const Code* of
    uint32_t first_mark
    uint32_t edge
    uint32_t* tally  # By code. All zeros between calls.


cdef inline uint32_t code_before(const uint32_t* token, uint32_t edge) noexcept nogil:
    """The first token of the text starts a sentence."""
    return edge if token[0] & TOP_BIT else (token - 1)[0] & ~TOP_BIT


cdef inline uint32_t code_after(const uint32_t* token, uint32_t edge) noexcept nogil:
    """The entry after the last token of the text starts a sentence."""
    return edge if token[1] & TOP_BIT else token[1]


cdef inline float dot(const float* a, const float* b) noexcept nogil:
    """In four lanes, so that the compiler may use vectors without reordering a sum."""
    cdef float lanes[4]
    cdef int i, j
    for j in range(4):
        lanes[j] = a[j] * b[j]
    for i in range(1, DIMENSIONS // 4):
        for j in range(4):
            lanes[j] += a[4 * i + j] * b[4 * i + j]
    return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])


cdef inline void summarise(
    const Codes* codes, const uint32_t* neighbours, Py_ssize_t n, int side, Company* company
) noexcept nogil:
    """`side` is 0 for neighbours on the left, and 1 on the right. n is at least 1."""
    cdef float total[DIMENSIONS]
    cdef float rarity = 0, neediness = 0, scale = <float>1 / n
    cdef uint32_t number, uses, pairs = 0, marks = 0, known = 0, top = 0, commonest = 0
    cdef bint is_word
    cdef const Code* code
    cdef Py_ssize_t i
    cdef int j
    for j in range(DIMENSIONS):
        total[j] = 0
    for i in range(n):  # No branch depends on the data.
        number = neighbours[i]
        code, is_word = codes.of + number, number - 1 < codes.first_mark - 1
        for j in range(DIMENSIONS):
            total[j] += code.vector[j]
        rarity += code.rarity
        neediness += code.neediness[side]
        known += number != 0
        marks += number >= codes.first_mark
        codes.tally[number] += 1
        uses = codes.tally[number] * is_word
        pairs += uses - is_word
        commonest = number if uses > top else commonest
        top = max(top, uses)
    cdef float per_pair = scale / max(n - 1, 1)
    company.figures = Figures(
        codes.tally[codes.edge] * scale, marks * scale, top * scale, codes.of[commonest].rarity,
        sqrtf(2 * pairs * per_pair), rarity * scale, neediness * scale,
        (dot(total, total) - known) * per_pair,
    )
    for j in range(DIMENSIONS):
        company.centre[j] = total[j] * scale
    for i in range(n):
        codes.tally[neighbours[i]] = 0
