"""Find known units in text with a trie, and join or list them.

An edge of the trie is (node, tokens to skip, word), held exactly in one 64-bit key. Units are
numbered best first; where two want the same token, the better takes it.
"""

import numpy as np

cimport cython
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free, qsort
from libc.string cimport memcpy, memset

from senta._core.linker cimport MAX_LINKS, RADIUS, VERB_BIT, Linker, Tagged, Use, role_at
from senta._core.links cimport is_whole, links_of
from senta._core.types cimport (
    GOLDEN, MAX_WORDS, TOP_BIT, lowest_bit, offsets_of, position_t, prefetch, shape_t, word_t,
)
from senta._core.vocabulary cimport Vocabulary, resized

from senta._core.layout import MATCH, NODE

cdef enum:
    STEPS = (1 << MAX_WORDS) - 1
    TAKEN = -1  # As a unit.

cdef struct Frame:  # A verb token that is being matched.
    const Tagged* tagged
    const Use* links
    int size
    bint whole
    Py_ssize_t first_match


@cython.final
cdef class _Matches:
    """The matches of one call, so that threads can share a matcher."""

    cdef Match* items
    cdef Match* owners
    cdef Py_ssize_t size, room, owner_room

    def __dealloc__(self):
        free(self.items)
        free(self.owners)

    cdef inline int add(self, uint32_t unit, Py_ssize_t start, uint32_t members) except -1 nogil:
        if self.size + 1 >= self.room:
            self.items = <Match*>resized(self.items, (2 * self.room + 32) * sizeof(Match))
            self.room = 2 * self.room + 32
        self.items[self.size] = Match(unit, <position_t>start, members)
        self.size += 1
        return 0

    cdef inline bint holds(self, uint32_t unit, Py_ssize_t first) noexcept nogil:
        cdef Py_ssize_t i
        for i in range(first, self.size):
            if self.items[i].unit == unit:
                return True
        return False

    cdef int keep_best(self, Py_ssize_t first, Py_ssize_t start, Py_ssize_t stop) except -1 nogil:
        """Of the matches from `first` on, all within [start, stop), drop those that overlap a
        better one, and leave the rest in text order."""
        cdef Py_ssize_t i, kept = first
        cdef uint32_t bits
        cdef Match* owners  # By token: the match that starts there, or TAKEN.
        if self.size - first < 2:
            return 0
        if stop - start > self.owner_room:
            self.owners = <Match*>resized(self.owners, 2 * (stop - start) * sizeof(Match))
            self.owner_room = 2 * (stop - start)
        memset(self.owners, 0, (stop - start) * sizeof(Match))
        _sort(self.items + first, self.size - first)
        for i in range(first, self.size):
            owners = self.owners + (self.items[i].start - start)
            bits = self.items[i].members
            while bits and not owners[lowest_bit(bits)].members:
                bits &= bits - 1
            if bits:
                continue
            bits = self.items[i].members
            while bits:
                owners[lowest_bit(bits)] = Match(<uint32_t>TAKEN, 0, 1)
                bits &= bits - 1
            owners[0] = self.items[i]
        for i in range(stop - start):  # `add` leaves room for one more.
            self.items[kept] = self.owners[i]
            kept += (self.owners[i].members != 0) & (self.owners[i].unit != <uint32_t>TAKEN)
        self.size = kept
        return 0

    cdef array(self):
        result = np.empty(self.size, MATCH)
        cdef Match[::1] items = result
        if self.size:
            memcpy(&items[0], self.items, self.size * sizeof(Match))
        return result


cdef inline uint64_t _priority(const Match* match) noexcept nogil:
    return <uint64_t>match.unit << 32 | match.start


cdef int _compare(const void* a, const void* b) noexcept nogil:
    cdef uint64_t left = _priority(<const Match*>a), right = _priority(<const Match*>b)
    return (left > right) - (left < right)


cdef void _sort(Match* items, Py_ssize_t n) noexcept nogil:
    """A sentence has few matches, and insertion sorts those four times as fast as qsort."""
    cdef Py_ssize_t i, j
    cdef Match item
    if n > 64:
        qsort(items, n, sizeof(Match), _compare)
        return
    for i in range(1, n):
        item, j = items[i], i
        while j and _priority(items + j - 1) > _priority(&item):
            items[j] = items[j - 1]
            j -= 1
        items[j] = item


@cython.final
cdef class Matcher:
    """Rows of words from 1 up, best first. For `find_pooled`, a row is a verb and then its
    partners in rising order, with a contiguous shape."""

    cdef Node[::1] nodes
    cdef uint32_t[::1] first_steps  # By word: the `steps` of the node for that word alone.

    def __init__(self, const word_t[:, :] words, const shape_t[:] shapes, Py_ssize_t vocabulary):
        cdef int64_t edges = np.bitwise_count(shapes).sum(dtype=np.int64) - shapes.shape[0]
        if 3 * edges + vocabulary >= 1 << 28:
            raise OverflowError("too many units to match at once")
        self.nodes = np.zeros(3 * edges + 2, NODE)
        self.first_steps = np.zeros(vocabulary, np.uint32)
        cdef int offsets[MAX_WORDS]
        cdef Py_ssize_t i, at
        cdef int j, step
        cdef uint32_t* steps
        cdef uint64_t key
        with nogil:
            for i in range(words.shape[0]):
                at, steps = self.root(words[i, 0]), &self.first_steps[words[i, 0]]
                for j in range(1, offsets_of(shapes[i], offsets)):
                    step = offsets[j] - offsets[j - 1]
                    steps[0] |= 1 << step | _hint(step, words[i, j])
                    key = _edge(at, step, words[i, j])
                    at = self.slot(key)
                    self.nodes[at].key, steps = key, &self.nodes[at].steps
                if shapes[i] > 1 and not self.nodes[at].unit:
                    self.nodes[at].unit = <uint32_t>(i + 1)

    def find(self, const word_t[::1] text, const position_t[::1] sentence_starts, bint overlap):
        """The MATCH records of these sentences, with or without those that overlap."""
        cdef _Matches matches = _Matches.__new__(_Matches)
        cdef Py_ssize_t s
        with nogil:
            for s in range(sentence_starts.shape[0] - 1):
                self.sentence(
                    &text[0], sentence_starts[s], sentence_starts[s + 1], overlap, matches
                )
        return matches.array()

    def find_pooled(
        self,
        Linker linker not None,
        const position_t[::1] sentence_starts,
        bint overlap,
        bint whole=True,
        bint any_verb=False,
    ):
        """Likewise for verbs with their partners in any order, as links.pxd defines them.

        Without `whole`, fragments match too, and one token serves for a partner that a row repeats.
        With `any_verb`, the rows' verb is word 0.
        """
        cdef _Matches matches = _Matches.__new__(_Matches)
        cdef Use links[MAX_LINKS]
        cdef Frame frame = Frame(&linker.tagged, &links[0], 0, whole, 0)
        cdef Py_ssize_t s, p, first
        cdef word_t verb
        with nogil:
            for s in range(sentence_starts.shape[0] - 1):
                first = matches.size
                for p in range(sentence_starts[s], sentence_starts[s + 1]):
                    verb = role_at(frame.tagged, p).verb
                    if verb and (any_verb or self.first_steps[verb]):
                        frame.size = links_of(frame.tagged, p, links)
                        frame.first_match = matches.size
                        self.pool(&frame, 0, self.root(0 if any_verb else verb), 0, 0, 1, matches)
                if not overlap:
                    matches.keep_best(first, sentence_starts[s], sentence_starts[s + 1])
        return matches.array()

    cdef inline Py_ssize_t root(self, word_t word) noexcept nogil:
        return self.nodes.shape[0] + word

    cdef inline Py_ssize_t home(self, uint64_t key) noexcept nogil:
        """Never the last slot, so the one after it can be read."""
        return (key * GOLDEN >> 32) * (self.nodes.shape[0] - 1) >> 32

    cdef inline Py_ssize_t slot(self, uint64_t key) noexcept nogil:
        """The slot with this key, or the free one where it belongs."""
        cdef Py_ssize_t at = self.home(key)
        while self.nodes[at].key != key and self.nodes[at].key:
            at = at + 1 if at + 1 < self.nodes.shape[0] else 0
        return at

    cdef inline int sentence(
        self, const word_t* text, Py_ssize_t start, Py_ssize_t stop, bint overlap, _Matches matches
    ) except -1 nogil:
        cdef Py_ssize_t starts[65]
        cdef Py_ssize_t block, i, n, p, first = matches.size
        cdef bint sparse = self.nodes.shape[0] < 1000  # Then that branch predicts well.
        cdef const Node* node
        cdef uint64_t key
        cdef word_t word
        for block in range(start, stop - 1, 64):
            n = 0
            for p in range(block, min(block + 64, stop - 1)):  # Here cache misses overlap.
                word = text[p] & ~TOP_BIT
                if sparse and not self.first_steps[word]:
                    continue
                key = _edge(self.root(word), 1, text[p + 1])
                node = &self.nodes[self.home(key)]
                starts[n] = p
                n += (node[0].key == key) | (node[0].key != 0) & (node[1].key != 0) | (
                    self.first_steps[word] & STEPS > 2
                )
            for i in range(n):
                p = starts[i]
                word = text[p] & ~TOP_BIT
                self.follow(text, p, p, stop, self.root(word), self.first_steps[word], 1, matches)
        return 0 if overlap else matches.keep_best(first, start, stop)

    cdef inline uint32_t open_steps(
        self, const word_t* text, Py_ssize_t p, Py_ssize_t stop, Py_ssize_t node, uint32_t steps
    ) noexcept nogil:
        """The steps from p that the hints do not rule out. Their nodes are prefetched."""
        cdef uint32_t todo = steps & ((1 << min(stop - p, MAX_WORDS)) - 1), possible = 0
        cdef int step
        cdef word_t word
        while todo:
            step = lowest_bit(todo)
            todo &= todo - 1
            word = text[p + step]
            possible |= <uint32_t>((steps & _hint(step, word) != 0) & (word != 0)) << step
            prefetch(&self.nodes[self.home(_edge(node, step, word))])
        return possible

    cdef int follow(
        self, const word_t* text, Py_ssize_t start, Py_ssize_t p, Py_ssize_t stop,
        Py_ssize_t node, uint32_t steps, uint32_t members, _Matches matches,
    ) except -1 nogil:
        cdef Py_ssize_t at, q
        cdef uint32_t longer, todo = self.open_steps(text, p, stop, node, steps)
        while todo:
            q = p + lowest_bit(todo)
            todo &= todo - 1
            at = self.slot(_edge(node, <int>(q - p), text[q]))
            longer = members | 1 << (q - start)
            if self.nodes[at].unit:
                matches.add(self.nodes[at].unit - 1, start, longer)
            if self.nodes[at].steps:
                self.follow(text, start, q, stop, at, self.nodes[at].steps, longer, matches)
        return 0

    cdef int pool(
        self, const Frame* frame, int first_link, Py_ssize_t node, uint32_t members,
        uint32_t needs, int partners, _Matches matches,
    ) except -1 nogil:
        """Add each of the links from `first_link` on to these members, as partner `partners`."""
        cdef const Use* link
        cdef Py_ssize_t at, start
        cdef uint32_t longer, needed, unit
        cdef int i, first
        for i in range(first_link, frame.size):
            link = frame.links + i
            if first_link and link.word == frame.links[first_link - 1].word:
                continue
            at = self.slot(_edge(node, 1, link.word))
            longer, needed, unit = members | link.members, needs | link.needs, self.nodes[at].unit
            if unit and (not frame.whole or is_whole(frame.tagged, longer, needed, partners)):
                if not matches.holds(unit - 1, frame.first_match):
                    first = lowest_bit(longer | VERB_BIT)
                    start = <Py_ssize_t>link.verb - RADIUS + first
                    matches.add(unit - 1, start, (longer | VERB_BIT) >> first)
            if self.nodes[at].steps:
                self.pool(frame, i + frame.whole, at, longer, needed, partners + 1, matches)
        return 0


@cython.final
cdef class Joiner:
    """Joins contiguous units in lists of strings. `look_up` gives the word for a spelling."""

    cdef Matcher matcher
    cdef object look_up
    cdef Vocabulary spellings
    cdef word_t[::1] words  # By spelling.

    def __init__(self, Matcher matcher not None, look_up):
        self.matcher, self.look_up, self.spellings = matcher, look_up, Vocabulary()
        self.words = np.empty(1024, np.uint32)

    def join(self, sentence, str delimiter not None):
        cdef list tokens = list(sentence)
        cdef Py_ssize_t i, start, stop = 0, kept = 0, n = len(tokens)
        cdef _Matches matches = _Matches.__new__(_Matches)
        cdef word_t* words = <word_t*>resized(NULL, (n + 1) * sizeof(word_t))
        try:
            for i in range(n):
                words[i] = self.word(tokens[i])
            self.matcher.sentence(words, 0, n, False, matches)
        finally:
            free(words)
        for i in range(matches.size):  # In place: what was before `stop` is now before `kept`.
            start = matches.items[i].start
            for stop in range(stop, start):
                tokens[kept] = tokens[stop]
                kept += 1
            stop = start + lowest_bit(~<uint64_t>matches.items[i].members)
            tokens[kept] = delimiter.join(tokens[start:stop])
            kept += 1
        del tokens[kept:stop]
        return tokens

    cdef inline int64_t word(self, token) except -1:
        cdef Py_ssize_t length
        if not isinstance(token, str):
            raise TypeError(f"a token must be a string, not {token!r}")
        cdef const uint8_t* data = <const uint8_t*>PyUnicode_AsUTF8AndSize(token, &length)
        cdef int64_t number = self.spellings.number(data, length, data + length)
        return self.words[number] if number >= 0 else self.learn(token, data, length)

    cdef int64_t learn(self, token, const uint8_t* data, Py_ssize_t length) except -1:
        # Other threads may run during these calls, so the spelling is entered only after them.
        cdef word_t word = self.look_up(token)
        cdef word_t[::1] larger
        if self.spellings.size >= self.words.shape[0]:
            larger = np.empty(2 * self.spellings.size, np.uint32)
            if self.spellings.size >= self.words.shape[0]:
                larger[:self.words.shape[0]] = self.words
                self.words = larger
        self.words[self.spellings.intern(data, length, data + length)] = word
        return word


cdef inline uint64_t _edge(Py_ssize_t node, int step, word_t word) noexcept nogil:
    return (<uint64_t>node << 4 | step) << 32 | word


cdef inline uint32_t _hint(int step, word_t word) noexcept nogil:
    """One of the bits above STEPS: a Bloom filter, which saves a quarter with gapped units."""
    return <uint32_t>1 << (MAX_WORDS + (((word + step) * GOLDEN >> 32) * (32 - MAX_WORDS) >> 32))
