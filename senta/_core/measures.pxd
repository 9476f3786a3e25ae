# The association measures. docs/method.md has the formulas; MEASURES in layout.pyx the names.

from libc.math cimport log, log2

from senta._core.types cimport count_t

cdef enum Measure:
    ME, SCP, DICE, PMI, LOG_LIKELIHOOD


cdef inline double association(
    Measure measure, double f, int n, const count_t* words, const count_t* rests, double tokens
) noexcept nogil:
    """The measure for an n-gram seen f times, except that ME is not yet divided by `tokens`.

    Its i-th word occurs words[i] times and the sub-gram without that word rests[i] times.
    Each ratio is one division of exact integers, so that equal scores compare equal.
    """
    cdef double total = 0
    cdef int i
    if measure == ME:
        for i in range(n):
            total += rests[i]
        return mutual_expectation(f, n, total)
    if measure == DICE:
        for i in range(n):
            total += <double>words[i] + rests[i]
        return 2 * f * n / total
    if measure == LOG_LIKELIHOOD:
        for i in range(n):
            total += _g_squared(f, words[i], rests[i], tokens)
        # Single precision absorbs the rounding of the sum, which would otherwise break ties.
        return <float>(total / n)
    for i in range(n):
        total += <double>words[i] * rests[i]
    return f * f * n / total if measure == SCP else log2(f * n / total * tokens)


cdef inline double mutual_expectation(double f, int n, double sum_of_rests) noexcept nogil:
    return f * f * n / sum_of_rests


cdef inline double _g_squared(double both, double a, double b, double tokens) noexcept nogil:
    """Dunning's statistic for one split, negative when the two parts avoid each other."""
    cdef double value = 2 * (
        _cell(both, a * b, tokens)
        + _cell(tokens - a - b + both, (tokens - a) * (tokens - b), tokens)
        + (_cell(a - both, a * (tokens - b), tokens) + _cell(b - both, b * (tokens - a), tokens))
    )
    return value if both * tokens >= a * b else -value


cdef inline double _cell(double seen, double margins, double tokens) noexcept nogil:
    return seen * log(seen * tokens / margins) if seen > 0 and margins > 0 else 0
