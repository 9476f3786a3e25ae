# What the ranking knows of one unit: a struct of floats, which is also a row of a matrix.

from libc.math cimport expf, logf, sqrtf
from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from senta._core.company cimport Code, Company, Figures, dot
from senta._core.mates cimport Mates
from senta._core.types cimport SLICES, count_t, shape_t, word_t

cdef struct Counts:  # What the engine found.
    count_t count
    count_t without_first
    count_t without_last
    uint32_t spread
    uint32_t elected
    float ne

cdef struct Length:
    float three_words
    float words_above_three
    float gaps_above_one

cdef struct Spread:
    float slices  # A logarithm, as is every count and ratio below.
    float over_expected

cdef struct Attraction:
    float ne
    float elected
    float of_prefix  # The share of that part's uses.
    float of_suffix
    float of_rarest_word
    float of_first_pair
    float of_inner_subgrams
    float pmi_of_first  # Of that word with the rest.
    float pmi_of_last
    float least_pmi
    float pmi_of_first_pair
    float pmi_of_all

cdef struct Side:
    Figures company
    float like_first_word  # The cosine with that word's company on the same side.
    float like_last_word
    float has_first_word  # The cosine with that word itself.
    float has_last_word

cdef struct Alone:  # Shares of its uses.
    float between_marks
    float as_sentence
    float sides_alike

cdef struct Word:
    float rarity
    float length
    float neediness[2]
    float form[3]
    Figures before
    Figures after

cdef struct Words:
    Word first
    Word last
    float second[4]  # The start of a Word, or zeros for a pair.
    float rarest
    float commonest
    float ends_alike

cdef struct Freedom:
    # How like each of the two first and two last words is to what else its neighbour stands beside.
    float fits[4]
    Mates of_first
    Mates of_last
    Mates of_second

cdef struct Features:
    float frequency
    Length length
    Spread spread
    Attraction attraction
    Side before
    Side after
    Alone alone
    Words words
    Freedom freedom
    Side gap  # Zeros for a contiguous unit.

cdef struct Unit:
    const word_t* words
    int size
    shape_t shape
    int span
    Counts counts
    count_t first_pair_count

cdef struct Lexis:  # What is known of the words, by code.
    const Code* codes
    const Company* companies  # Two for each word.
    float log_tokens


cdef inline void describe_counts(
    const Lexis* lexis, const Unit* unit, Features* out
) noexcept nogil:
    cdef const Counts* counts = &unit.counts
    cdef const word_t* words = unit.words
    cdef int j, size = unit.size
    cdef float count = counts.count, log_count = logf(count)
    cdef float rarities = 0, rarest = 0, commonest = 99
    for j in range(size):
        rarities += lexis.codes[words[j]].rarity
        rarest = max(rarest, lexis.codes[words[j]].rarity)
        commonest = min(commonest, lexis.codes[words[j]].rarity)
    out.words.rarest, out.words.commonest = rarest, commonest
    out.frequency = log_count
    out.length = Length(size == 3, max(size - 3, 0), max(unit.span - size - 1, 0))
    out.spread.slices = logf(counts.spread)
    out.spread.over_expected = out.spread.slices - logf(SLICES * (1 - expf(-count / SLICES)))

    cdef Attraction* pull = &out.attraction
    cdef float log_pair = logf(unit.first_pair_count)
    cdef float inner = count * size / counts.ne - counts.without_first - counts.without_last
    pull.ne, pull.elected = logf(counts.ne), counts.elected
    pull.of_prefix = log_count - logf(counts.without_last)
    pull.of_suffix = log_count - logf(counts.without_first)
    pull.of_rarest_word = log_count + rarest - lexis.log_tokens
    pull.of_first_pair = log_count - log_pair
    pull.of_inner_subgrams = log_count - logf(max(inner / (size - 2), count)) if size > 2 else 0
    pull.pmi_of_first = pull.of_suffix + lexis.codes[words[0]].rarity
    pull.pmi_of_last = pull.of_prefix + lexis.codes[words[size - 1]].rarity
    pull.least_pmi = min(pull.pmi_of_first, pull.pmi_of_last)
    pull.pmi_of_first_pair = (
        log_pair - lexis.log_tokens + lexis.codes[words[0]].rarity + lexis.codes[words[1]].rarity
    )
    pull.pmi_of_all = (log_count - lexis.log_tokens + rarities) / (size - 1)


cdef inline void describe_words(const Lexis* lexis, const Unit* unit, Features* out) noexcept nogil:
    cdef word_t first = unit.words[0], second = unit.words[1]
    cdef word_t last = unit.words[unit.size - 1], before_last = unit.words[unit.size - 2]
    cdef Word inner = _word(lexis, second)
    cdef int j
    out.words.first, out.words.last = _word(lexis, first), _word(lexis, last)
    for j in range(4 if unit.size > 2 else 0):
        out.words.second[j] = (<float*>&inner)[j]
    out.words.ends_alike = dot(lexis.codes[first].vector, lexis.codes[last].vector)
    cdef float opening = unit.first_pair_count if unit.shape & 2 else 0
    cdef float closing = unit.counts.count if unit.shape >> (unit.span - 2) & 1 else 0
    out.freedom.fits[0] = _fit(lexis, first, 1, second, opening)
    out.freedom.fits[1] = _fit(lexis, second, 0, first, opening)
    out.freedom.fits[2] = _fit(lexis, before_last, 1, last, closing)
    out.freedom.fits[3] = _fit(lexis, last, 0, before_last, closing)


cdef inline Side describe_side(
    const Lexis* lexis, const Unit* unit, const Company* company, int first_side, int last_side
) noexcept nogil:
    """`company` is compared with that of the first word, and of the last, on the given sides."""
    cdef word_t first = unit.words[0], last = unit.words[unit.size - 1]
    return Side(
        company.figures,
        cosine(company.centre, lexis.companies[2 * first + first_side].centre),
        cosine(company.centre, lexis.companies[2 * last + last_side].centre),
        cosine(company.centre, lexis.codes[first].vector),
        cosine(company.centre, lexis.codes[last].vector),
    )


cdef inline float cosine(const float* a, const float* b) noexcept nogil:
    return dot(a, b) / sqrtf(dot(a, a) * dot(b, b) + <float>1e-6)


cdef inline Word _word(const Lexis* lexis, word_t word) noexcept nogil:
    cdef Word described
    cdef int side
    described.rarity, described.length = lexis.codes[word].rarity, lexis.codes[word].length
    for side in range(2):
        described.neediness[side] = lexis.codes[word].neediness[side]
    memcpy(described.form, lexis.codes[word].form, sizeof(described.form))
    described.before = lexis.companies[2 * word].figures
    described.after = lexis.companies[2 * word + 1].figures
    return described


cdef inline float _fit(
    const Lexis* lexis, word_t word, int side, word_t neighbour, float together
) noexcept nogil:
    """The neighbour's mean cosine with the word's other neighbours on that side."""
    cdef float share = together * expf(lexis.codes[word].rarity - lexis.log_tokens)
    cdef const float* centre = lexis.companies[2 * word + side].centre
    cdef float with_all = dot(centre, lexis.codes[neighbour].vector)
    share = min(share, <float>0.95)
    return max(min((with_all - share) / (1 - share), <float>1), <float>-1)
