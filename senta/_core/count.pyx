"""Count every frequent n-gram that starts with a word of a given range.

The search is depth first. An n-gram is a list of occurrences; grouping them by the word at
a later offset gives its frequent extensions. All the work for one first word touches only
that word's windows, so it stays in cache, and ranges of words need nothing from each other.

    window   the  end  of   ,  the  day
    shape     1    0   1    0   0    0     the n-gram `the _ of`
    live      0    0   0    0   1    1     offsets where an extension may still be frequent

Offsets are tried from the farthest inwards. When `the _ _ _ _ day` proves rare, this
occurrence loses that live bit, so `the _ of _ _ day` is never looked at.
"""

import numpy as np

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from senta._core.grams cimport MOST_RECORDS, Gram, Record, pack, region_of
from senta._core.grouping cimport Group, group_by_word
from senta._core.types cimport (
    MAX_OFFSET, MAX_WORDS, SLICES, TOP_BIT, count_t, equal_lanes, highest_bit, lowest_bit,
    position_t, prefetch, shape_t, word_t,
)

from senta._core.layout import RECORD

cdef enum:
    SHAPES = 1 << MAX_WORDS
    FEW = 8
    IN_CACHE = 2048  # The windows of this many occurrences stay in cache from pass to pass.
    FETCHED = 256  # A group's parent prefetches this many of its windows.
    LEAD = 96  # How far ahead it prefetches the rest itself, which saves a fifth at 500M tokens.
    PAGE_BITS = 8  # `page_documents` has an entry for every 2**PAGE_BITS positions.

cdef struct Window:
    word_t words[MAX_WORDS]  # In place of the first word, which is known: the position.

cdef struct Occurrence:
    uint32_t window
    uint32_t document
    uint16_t live
    uint8_t slice


def page_documents(const position_t[::1] document_starts):
    """The document of every 256th position, from which any other is a short walk."""
    pages = np.arange(0, document_starts[document_starts.shape[0] - 1], 1 << PAGE_BITS, np.uint32)
    return (np.searchsorted(document_starts, pages, "right") - 1).astype(np.uint32)


class TooDeep(Exception):
    """The stack of occurrences would outgrow the depth that the caller has memory for."""


def scratch_bytes(
    int64_t occurrences, int64_t most_frequent, int64_t words, int64_t batch, int64_t depth
):
    """The most memory that `count_grams` touches."""
    cdef int64_t each = sizeof(Window) + 2 * sizeof(uint32_t) + depth * sizeof(Occurrence)
    return 8 * occurrences + each * most_frequent + 4 * words + (2 * sizeof(Record) + 2) * batch


def count_grams(
    const word_t[::1] text,
    const count_t[::1] word_counts,
    const position_t[::1] document_starts,
    const uint32_t[::1] pages,
    const uint16_t[::1] steps,
    const uint16_t[::1] numbers,
    word_t first,
    word_t stop,
    uint16_t second_offsets,
    count_t min_count,
    Py_ssize_t batch,
    sink,
    int64_t depth=MAX_WORDS,
):
    """Pass each frequent n-gram whose first word is in [first, stop) to `sink`.

    text: as text.pyx makes it, followed by MAX_OFFSET zeros.
    steps[shape]: the offsets, as bits, by which that shape is extended.
    numbers[shape]: its number from 1, or 0 for a shape that is only passed through.
    second_offsets: where the second word may stand, as bits, so that tasks can share a first word.
    sink(records, starts): gets about `batch` records (grams.pxd), those of shape number i at
        starts[i]:starts[i + 1].
    depth: raise TooDeep before the stack holds this many times the most frequent word's
        occurrences. The number of words in the longest n-gram always suffices.
    """
    if not 0 < first < stop <= word_counts.shape[0] or min_count < 1 or batch < 1:
        raise ValueError("bad range of words, min_count or batch")
    if steps.shape[0] != SHAPES or numbers.shape[0] != SHAPES:
        raise ValueError("steps and numbers need an entry for every shape")
    counts = np.asarray(word_counts[first:stop], np.int64)
    if counts.max() >= TOP_BIT:
        raise ValueError("one word occurs 2**31 times")
    cdef const position_t[::1] positions = positions_of(text, word_counts, first, stop)
    cdef _Search search = _Search(counts.max(), word_counts.shape[0], min_count, batch)
    cdef Py_ssize_t word, done = 0
    search.text, search.steps, search.numbers = &text[0], &steps[0], &numbers[0]
    search.document_starts, search.pages = document_starts, pages
    search.slice_scale = (<uint64_t>SLICES << 32) // (text.shape[0] - MAX_OFFSET)
    search.second_offsets, search.sink = second_offsets, sink
    cdef int64_t allowed = min(depth, MAX_WORDS) * counts.max()
    search.stack_limit = <Occurrence*>&search.occurrence_stack[0] + allowed
    with nogil:
        for word in range(first, stop):
            search.region = region_of(<word_t>word)
            search.start(&positions[done], word_counts[word])
            done += word_counts[word]
        search.flush()


def positions_of(
    const word_t[::1] text,
    const count_t[::1] word_counts,
    word_t first,
    word_t stop,
    const word_t[::1] word_of_entry=None,
):
    """The positions of the words in [first, stop), by word and then by position.

    `word_of_entry` translates a text that holds something else than words.
    """
    counts = np.asarray(word_counts[first:stop], np.int64)
    result = np.empty(counts.sum(), np.uint32)
    cdef int64_t[::1] ends = np.cumsum(counts) - counts
    cdef position_t[::1] positions = result
    cdef position_t hits[1025]
    cdef word_t words[1025]
    cdef Py_ssize_t block, p, i, n, size = text.shape[0] - MAX_OFFSET
    cdef word_t word, width = <word_t>ends.shape[0]
    cdef bint translate = word_of_entry is not None
    with nogil:
        for block in range(0, size, 1024):
            n = 0
            for p in range(block, min(block + 1024, size)):
                word = text[p] & ~TOP_BIT
                hits[n] = <position_t>p
                words[n] = word = (word_of_entry[word] if translate else word) - first
                n += word < width
            for i in range(n):
                positions[ends[words[i]]] = hits[i]
                ends[words[i]] += 1
    return result


cdef int _too_deep() except -1 with gil:
    raise TooDeep


cdef inline uint32_t _agreement(const word_t* a, const word_t* b) noexcept nogil:
    """Bit k, from 2 to MAX_OFFSET, says that two windows have the same word there."""
    return (
        equal_lanes(a + 2, b + 2) << 2
        | equal_lanes(a + 6, b + 6) << 6
        | equal_lanes(a + 7, b + 7) << 7
    )


@cython.final
cdef class _Search:
    cdef const word_t* text
    cdef Window* windows  # Copied side by side, since scattered ones would thrash the TLB.
    cdef const uint16_t* steps
    cdef const uint16_t* numbers
    cdef const position_t[::1] document_starts
    cdef const uint32_t[::1] pages
    cdef uint64_t slice_scale
    cdef uint16_t second_offsets
    cdef count_t min_count
    cdef uint32_t region
    cdef object sink
    # Stacks: each depth takes at most as much as the first word. Untouched pages cost nothing.
    cdef uint8_t[::1] window_memory, occurrence_stack, group_stack
    cdef const Occurrence* stack_limit
    cdef uint32_t[::1] picked, keys, tally
    cdef Record[::1] records
    cdef uint16_t[::1] record_numbers
    cdef Py_ssize_t filled

    def __init__(self, int64_t most, int64_t words, count_t min_count, int64_t batch):
        self.min_count = min_count
        self.window_memory = np.empty(most * sizeof(Window), np.uint8)
        self.windows = <Window*>&self.window_memory[0]
        self.occurrence_stack = np.empty(MAX_WORDS * (most + 1) * sizeof(Occurrence), np.uint8)
        self.group_stack = np.empty(MAX_WORDS * (most // min_count + 1) * sizeof(Group), np.uint8)
        self.picked, self.keys = np.empty((2, most + 1), np.uint32)
        self.tally = np.zeros(words, np.uint32)
        self.records = np.empty(batch + MOST_RECORDS, RECORD)
        self.record_numbers = np.empty(batch + MOST_RECORDS, np.uint16)

    cdef int start(self, const position_t* positions, Py_ssize_t n) except -1 nogil:
        """Search from the n occurrences of one word."""
        cdef Occurrence* occurrences = <Occurrence*>&self.occurrence_stack[0]
        cdef const word_t* window
        cdef word_t marks[MAX_WORDS]
        cdef word_t nothing[MAX_WORDS]
        cdef uint32_t members, breaks, document
        cdef Py_ssize_t i, k
        for k in range(MAX_WORDS):
            nothing[k] = 0
        for i in range(n):
            if i + 16 < n:
                prefetch(self.text + positions[i + 16] + 1)
                prefetch(self.text + positions[i + 16] + MAX_OFFSET)
            window = self.text + positions[i]
            for k in range(2, MAX_WORDS):
                marks[k] = window[k] & TOP_BIT
            members = ~(_agreement(window, nothing) | <uint32_t>(window[1] == 0) << 1)
            breaks = ~_agreement(marks, nothing) & (SHAPES - 4) | (window[1] >> 31) << 1
            document = self.pages[positions[i] >> PAGE_BITS]
            while self.document_starts[document + 1] <= positions[i]:
                document += 1
            self.windows[i] = (<const Window*>window)[0]
            self.windows[i].words[0] = positions[i]
            occurrences[i].window = <uint32_t>i
            occurrences[i].document = document
            # The members that come before the next sentence.
            occurrences[i].live = members & (breaks - 1) & ~breaks & (SHAPES - 2)
            occurrences[i].slice = <uint8_t>(positions[i] * self.slice_scale >> 32)
        cdef Group* groups = <Group*>&self.group_stack[0]
        return self.extend(1, occurrences, n, SHAPES - 1, occurrences + n, groups)

    cdef int extend(
        self, shape_t shape, Occurrence* occurrences, Py_ssize_t n, uint32_t useful,
        Occurrence* free, Group* groups,
    ) except -1 nogil:
        """Emit the frequent extensions of one n-gram. `free` and `groups` are the stack tops."""
        cdef uint32_t* picked = &self.picked[0]
        cdef uint32_t* keys = &self.keys[0]
        cdef const Window* windows = self.windows
        cdef Occurrence* child
        cdef Occurrence* ahead
        cdef Py_ssize_t i, m, k, group_count, size
        cdef uint32_t bit, todo = self.steps[shape] & useful
        cdef shape_t longer
        while todo:
            k = highest_bit(todo)
            bit = 1 << k
            todo ^= bit
            m = 0
            for i in range(n):
                picked[m] = <uint32_t>i
                m += (occurrences[i].live >> k) & 1
            group_count = 0
            if m >= self.min_count:
                for i in range(m):
                    if m > FETCHED and i + LEAD < m:
                        prefetch(windows[occurrences[picked[i + LEAD]].window].words + k)
                    keys[i] = windows[occurrences[picked[i]].window].words[k]
                group_count = group_by_word(keys, m, self.min_count, &self.tally[0], groups)
            if group_count == 0:
                useful ^= bit
                continue
            if free + m > self.stack_limit:
                _too_deep()
            for i in range(m):  # Rare occurrences all land on the spare place, m.
                free[keys[i]] = occurrences[picked[i]]
                occurrences[picked[i]].live &= ~(<uint32_t>(keys[i] == m) << k)
            if shape == 1 and not self.second_offsets & bit:
                continue
            longer = shape | bit
            child = ahead = free
            for i in range(group_count):
                size = groups[i].size
                if n > IN_CACHE:  # Groups are tiny, so fetch windows across several of them.
                    ahead = max(ahead, child)
                    while ahead < child + min(size, FETCHED) + 24 and ahead < free + m:
                        prefetch(windows[ahead.window].words)
                        prefetch(windows[ahead.window].words + MAX_OFFSET)
                        ahead += 1
                if size == 2:  # Most n-grams. A constant size unrolls the loops.
                    self.visit(longer, child, 2, useful, free + m, groups + group_count)
                else:
                    self.visit(longer, child, size, useful, free + m, groups + group_count)
                child += size
        return 0

    cdef inline int visit(
        self, shape_t shape, Occurrence* occurrences, Py_ssize_t n, uint32_t useful,
        Occurrence* free, Group* groups,
    ) except -1 nogil:
        """Emit one frequent n-gram, and go on from it if that can lead anywhere."""
        cdef uint32_t once = occurrences[0].live, twice = 0, always = occurrences[0].live
        cdef uint32_t documents = 1, spread = 1
        cdef Py_ssize_t i
        for i in range(1, n):
            documents += occurrences[i].document != occurrences[i - 1].document
            spread += occurrences[i].slice != occurrences[i - 1].slice
            twice |= once & occurrences[i].live
            once |= occurrences[i].live
            always &= occurrences[i].live
        cdef Gram gram = Gram(self.words(occurrences, 0)[0], <count_t>n, documents, spread)
        self.emit(shape, gram)
        useful &= always if n == self.min_count else twice if self.min_count > 1 else once
        if not useful & self.steps[shape]:
            return 0
        if n == self.min_count:
            # No occurrence can be spared, so an extension is frequent only where all agree.
            # Repeated text and min_count=1 spend nearly all their time here.
            for i in range(1, n):
                useful &= _agreement(self.words(occurrences, 0), self.words(occurrences, i))
            return self.emit_all(shape, gram, useful)
        if n <= FEW and self.min_count > 1:
            useful &= self.compare_all(occurrences, n)
        return self.extend(shape, occurrences, n, useful, free, groups)

    cdef inline uint32_t compare_all(self, Occurrence* occurrences, Py_ssize_t n) noexcept nogil:
        """Leave live only what an occurrence shares with another, and return all that is.

        For a few occurrences this costs less than the passes that would find nothing.
        """
        cdef uint32_t shared[FEW]
        cdef uint32_t same, anywhere = 0
        cdef Py_ssize_t i, j
        for i in range(n):
            shared[i] = 0
            for j in range(i):
                same = _agreement(self.words(occurrences, i), self.words(occurrences, j))
                same &= occurrences[i].live & occurrences[j].live
                shared[i] |= same
                shared[j] |= same
        for i in range(n):
            occurrences[i].live = shared[i]
            anywhere |= shared[i]
        return anywhere

    cdef inline const word_t* words(
        self, const Occurrence* occurrences, Py_ssize_t i
    ) noexcept nogil:
        return self.windows[occurrences[i].window].words

    cdef int emit_all(self, shape_t shape, Gram gram, uint32_t offsets) except -1 nogil:
        cdef uint32_t todo = offsets & self.steps[shape]
        cdef shape_t longer
        while todo:
            longer = shape | (1 << lowest_bit(todo))
            todo &= todo - 1
            self.emit(longer, gram)
            self.emit_all(longer, gram, offsets)
        return 0

    cdef inline int emit(self, shape_t shape, Gram gram) except -1 nogil:
        cdef int i, size = pack(&self.records[self.filled], gram, self.region)
        for i in range(size):
            self.record_numbers[self.filled + i] = self.numbers[shape]
        self.filled += size * (self.numbers[shape] != 0)
        if self.filled + MOST_RECORDS >= self.records.shape[0]:
            self.flush()
        return 0

    cdef int flush(self) except -1 with gil:
        """Sort the batch by shape and hand it over."""
        records, starts = np.empty(self.filled, RECORD), np.zeros(SHAPES + 2, np.int64)
        cdef Record[::1] ordered = records
        cdef int64_t[::1] ends = starts
        cdef const Record* unordered = &self.records[0]
        cdef const uint16_t* numbers = &self.record_numbers[0]
        cdef Py_ssize_t i, n = self.filled
        with nogil:
            for i in range(n):
                ends[numbers[i] + 2] += 1
            for i in range(SHAPES + 1):
                ends[i + 1] += ends[i]
            for i in range(n):
                ordered[ends[numbers[i] + 1]] = unordered[i]
                ends[numbers[i] + 1] += 1
        self.filled = 0
        self.sink(records, starts)
        return 0
