"""Find the sentences that copy earlier ones, exactly or nearly. docs/method.md states the rule.

Each sentence has three keys: a hash of all its words, and the least and the greatest hash of four
neighbouring words. A key leads to the first sentence that had it, and the words then decide.
"""

import numpy as np

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from senta._core.types cimport GOLDEN, mix, position_t, prefetch, word_t

cdef enum:
    KEYS = 3
    EXACT_WORDS = 5  # A shorter sentence may be a formula that people really repeat.
    NEAR_WORDS = 8
    LONGEST = 1000  # Tokens. A longer sentence would crowd `pairs`, so it must be an exact copy.
    PAIR_BITS = 16
    NEAR_PERCENT = 70  # Of its pairs of neighbouring tokens, those that the earlier one has too.
    NEXT_PERCENT = 40  # That suffices where the sentences before the two were alike.

cdef struct Sentences:
    const uint32_t* tokens
    const word_t* word_of_type
    const position_t* starts
    uint32_t* pairs  # By a pair's hash: the comparison that last saw it.
    uint32_t comparisons


def sentence_keys(
    const uint32_t[::1] tokens,
    const word_t[::1] word_of_type,
    const uint8_t[::1] is_word,
    const position_t[::1] starts,
):
    """A row for each sentence: its keys, and then how many words it has. `is_word` is by type."""
    result = np.empty((starts.shape[0] - 1, KEYS + 1), np.uint32)
    cdef uint32_t[:, ::1] keys = result
    cdef Py_ssize_t s, p
    cdef uint64_t whole, four
    cdef uint32_t least, greatest, words, key
    with nogil:
        for s in range(keys.shape[0]):
            whole = four = greatest = words = 0
            least = 0xFFFFFFFFu
            for p in range(starts[s], starts[s + 1]):
                whole = whole * 1000003 + word_of_type[tokens[p]] + 1
                four = (four << 16) + (word_of_type[tokens[p]] * GOLDEN >> 48)
                words += is_word[tokens[p]]
                if p - starts[s] >= 3:
                    key = <uint32_t>(mix(0, four) * GOLDEN >> 32)
                    least, greatest = min(least, key), max(greatest, key)
            keys[s, 0], keys[s, KEYS] = <uint32_t>mix(0, whole), words
            keys[s, 1], keys[s, 2] = <uint32_t>mix(1, least), <uint32_t>mix(2, greatest)
    return result


def copied_sentences(
    const uint32_t[::1] tokens,
    const word_t[::1] word_of_type,
    const position_t[::1] starts,
    const uint32_t[:, ::1] keys,
):
    """Whether each sentence is a copy. `keys` are those of `sentence_keys`."""
    cdef Py_ssize_t s, k, n = starts.shape[0] - 1, original, previous = -1, other
    if keys.shape[0] != n or keys.shape[1] != KEYS + 1:
        raise ValueError("need the keys of each sentence")
    result = np.zeros(n, np.uint8)
    if not n:
        return result.view(bool)
    cdef uint8_t[::1] is_copy = result
    cdef uint64_t room = 3 * n // 2 + 1
    cdef uint64_t[:, ::1] firsts = np.zeros((KEYS, room), np.uint64)  # Key, and sentence + 1.
    cdef uint32_t[::1] pairs = np.zeros(1 << PAIR_BITS, np.uint32)
    cdef Sentences text = Sentences(&tokens[0], &word_of_type[0], &starts[0], &pairs[0], 0)
    with nogil:
        for s in range(n):
            for k in range(KEYS if s + 8 < n else 0):
                prefetch(&firsts[k, keys[s + 8, k] * room >> 32])
            original = -1
            if 0 <= previous < s - 1 and _is_like(&text, s, previous + 1, NEXT_PERCENT):
                original = previous + 1
                is_copy[s] = is_copy[s - 1] = True
            for k in range(KEYS if keys[s, KEYS] >= NEAR_WORDS else 1):
                other = _first_with(&firsts[k, 0], room, keys[s, k], s)
                if original < 0 and other < s and _is_like(
                    &text, s, other, NEAR_PERCENT if k else 100
                ):
                    original = other
                    is_copy[s] = keys[s, KEYS] >= EXACT_WORDS
            previous = original
    return result.view(bool)


cdef inline Py_ssize_t _first_with(
    uint64_t* table, uint64_t room, uint32_t key, Py_ssize_t sentence
) noexcept nogil:
    """Enters `sentence` if it is the first."""
    cdef uint64_t at = key * room >> 32
    while table[at] and table[at] >> 32 != key:
        at = at + 1 if at + 1 < room else 0
    if not table[at]:
        table[at] = <uint64_t>key << 32 | (sentence + 1)
    return <Py_ssize_t><uint32_t>table[at] - 1


cdef bint _is_like(Sentences* text, Py_ssize_t s, Py_ssize_t other, int percent) noexcept nogil:
    cdef Py_ssize_t p, shared = 0, first = text.starts[s], other_first = text.starts[other]
    cdef Py_ssize_t size = text.starts[s + 1] - first
    cdef Py_ssize_t other_size = text.starts[other + 1] - other_first
    if size == other_size:
        while shared < size and _word(text, first + shared) == _word(text, other_first + shared):
            shared += 1
        if shared == size:
            return True
    if percent == 100 or size < 4 or max(size, other_size) > LONGEST:
        return False
    text.comparisons += 1
    for p in range(other_first + 1, other_first + other_size):
        text.pairs[_pair(text, p)] = text.comparisons
    shared = 0
    for p in range(first + 1, first + size):
        shared += text.pairs[_pair(text, p)] == text.comparisons
    return 100 * shared >= percent * (size - 1)


cdef inline word_t _word(const Sentences* text, Py_ssize_t p) noexcept nogil:
    return text.word_of_type[text.tokens[p]]


cdef inline uint32_t _pair(const Sentences* text, Py_ssize_t p) noexcept nogil:
    return <uint32_t>(mix(mix(0, _word(text, p - 1)), _word(text, p)) * GOLDEN >> (64 - PAIR_BITS))
