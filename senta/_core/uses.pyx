"""Visit the uses of listed units, and describe each unit as features.pxd lays out.

As in count.pyx the walk is depth first from each first word, but it follows only the units that
it is given: a node has the uses of a prefix, and the units that start with that prefix.
"""

import numpy as np

cimport cython
from libc.math cimport log
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memset

from senta._core.company cimport Code, Codes, Company, code_after, code_before, summarise
from senta._core.features cimport (
    Alone, Counts, Features, Lexis, Unit, cosine, describe_counts, describe_side, describe_words,
)
from senta._core.mates cimport MATE_FIGURES, ROLES, Mates
from senta._core.types cimport (
    MAX_OFFSET, TOP_BIT, count_t, lowest_bit, position_t, prefetch, shape_t, word_t,
)

cdef enum:
    SAMPLE = 40  # The uses of a unit that are looked at, evenly spaced.
    FILLERS = 3
    LEAD = 24  # How far ahead the text is prefetched.

cdef Counts counts_struct
cdef Features features_struct
COUNTS = np.asarray(<Counts[:1]>&counts_struct).dtype
FEATURES = np.asarray(<Features[:1]>&features_struct).dtype
FILLER_COUNT = FILLERS

cdef struct Node:
    int size  # The prefix's words,
    int last  # and the offset of the last.
    const position_t* uses
    Py_ssize_t use_count
    uint32_t* units  # The stack is free above them.
    Py_ssize_t unit_count


@cython.final
cdef class Walk:
    """`text` is as company.pxd describes it. One walk serves one thread."""

    cdef const uint32_t[::1] text
    cdef const count_t[::1] word_counts
    cdef object kept_alive
    cdef Codes codes
    cdef Lexis lexis
    cdef const word_t[:, ::1] words
    cdef const shape_t[::1] shapes
    cdef const Counts[::1] counts
    cdef const float[:, :, ::1] mates
    cdef Features* features
    cdef uint32_t[:, ::1] fillers
    cdef uint32_t[::1] child_of_word, child_of_use
    cdef count_t first_pair_count

    def __init__(
        self,
        const uint32_t[::1] text,
        const count_t[::1] word_counts,
        const Code[::1] of_code,
        const Company[:, ::1] of_word,
    ):
        cdef uint32_t[::1] tally = np.zeros(of_code.shape[0], np.uint32)
        cdef uint32_t edge = <uint32_t>of_code.shape[0] - 1
        self.text, self.word_counts, self.kept_alive = text, word_counts, (of_code, of_word, tally)
        self.codes = Codes(&of_code[0], <uint32_t>word_counts.shape[0], edge, &tally[0])
        self.lexis = Lexis(&of_code[0], &of_word[0, 0], <float>log(text.shape[0] - MAX_OFFSET))
        self.child_of_word = np.zeros(of_code.shape[0], np.uint32)

    def describe(
        self,
        const position_t[::1] positions,
        const word_t[:, ::1] words,
        const shape_t[::1] shapes,
        const Counts[::1] counts,
        const float[:, :, ::1] mates,
    ):
        """The FEATURES of each unit, and the commonest codes in its first gap, padded with 0.

        The units are distinct and sorted by first word. `positions` are those of every word from
        the first of these to the last, as `positions_of` gives them.
        """
        cdef Py_ssize_t n = shapes.shape[0], unit = 0, done = 0, size
        if not 0 < n == words.shape[0] == counts.shape[0] == mates.shape[0]:
            raise ValueError("need words, counts and mates for each unit")
        if mates.shape[1] != ROLES or mates.shape[2] != MATE_FIGURES:
            raise ValueError("need the figures of each role")
        results = np.zeros(n, FEATURES), np.zeros((n, FILLERS), np.uint32)
        cdef float[::1] floats = results[0].view(np.float32)
        self.features, self.fillers = <Features*>&floats[0], results[1]
        self.words, self.shapes, self.counts, self.mates = words, shapes, counts, mates
        cdef word_t word = words[0, 0]
        cdef Py_ssize_t most = self.word_counts[word] + 1
        self.child_of_use = np.empty(most, np.uint32)
        # Each depth takes at most as much as the first. Untouched pages cost nothing.
        cdef uint32_t[::1] use_stack = np.empty(words.shape[1] * most, np.uint32)
        cdef uint32_t[::1] unit_stack = np.empty(4 * words.shape[1] * (n + 2), np.uint32)
        with nogil:
            while unit < n:
                size = 0
                while unit + size < n and words[unit + size, 0] == word:
                    unit_stack[size] = <uint32_t>(unit + size)
                    size += 1
                self.extend(
                    Node(1, 0, &positions[done], self.word_counts[word], &unit_stack[0], size),
                    &use_stack[0],
                )
                unit, done, word = unit + size, done + self.word_counts[word], word + 1
        return results

    cdef void extend(self, Node node, position_t* free) noexcept nogil:
        """Visit the unit that the prefix is, if any, and then each step that another takes."""
        cdef uint32_t steps = 0, later
        cdef Py_ssize_t i
        if node.size == 2:
            self.first_pair_count = <count_t>node.use_count
        for i in range(node.unit_count):
            later = self.shapes[node.units[i]] >> node.last >> 1
            steps |= later & -later
            if not later and node.use_count:
                self.visit(node.units[i], &node)
        while steps:
            self.branch(&node, lowest_bit(steps) + 1, free)
            steps &= steps - 1

    cdef void branch(self, const Node* node, int step, position_t* free) noexcept nogil:
        """Sort the units whose next word is `step` tokens on, and their uses, by that word."""
        cdef uint32_t* unit_ends = node.units + node.unit_count  # By child, from 1.
        cdef uint32_t* use_ends = unit_ends + node.unit_count + 1
        cdef uint32_t* units = use_ends + node.unit_count + 1
        cdef uint32_t* child_of_word = &self.child_of_word[0]
        cdef uint32_t* child_of_use = &self.child_of_use[0]
        cdef const uint32_t* text = &self.text[node.last]
        cdef uint32_t child, breaks, children = 0
        cdef Py_ssize_t i, k
        unit_ends[0] = use_ends[0] = 0
        for i in range(node.unit_count):
            if self.takes(node.units[i], node.last, step):
                if not child_of_word[self.words[node.units[i], node.size]]:
                    children += 1
                    child_of_word[self.words[node.units[i], node.size]] = children
                    unit_ends[children] = use_ends[children] = 0
                unit_ends[child_of_word[self.words[node.units[i], node.size]]] += 1
        for i in range(node.use_count):  # Child 0 takes the uses that no unit continues.
            if i + LEAD < node.use_count:
                prefetch(text + node.uses[i + LEAD] + step)
            breaks = 0
            for k in range(1, step + 1):
                breaks |= text[node.uses[i] + k]
            child = child_of_word[text[node.uses[i] + step] & ~TOP_BIT] * (not breaks & TOP_BIT)
            child_of_use[i] = child
            use_ends[child] += 1
        _to_starts(unit_ends, children)
        _to_starts(use_ends, children)
        for i in range(node.use_count):
            free[use_ends[child_of_use[i]]] = node.uses[i]
            use_ends[child_of_use[i]] += 1
        for i in range(node.unit_count):
            if self.takes(node.units[i], node.last, step):
                child = child_of_word[self.words[node.units[i], node.size]]
                units[unit_ends[child]] = node.units[i]
                unit_ends[child] += 1
        for i in range(unit_ends[children]):
            child_of_word[self.words[units[i], node.size]] = 0
        for child in range(children, 0, -1):  # The last first, since each takes the stack above it.
            self.extend(
                Node(
                    node.size + 1, node.last + step,
                    free + use_ends[child - 1], use_ends[child] - use_ends[child - 1],
                    units + unit_ends[child - 1], unit_ends[child] - unit_ends[child - 1],
                ),
                free + use_ends[child],
            )

    cdef inline bint takes(self, uint32_t unit, int last, int step) noexcept nogil:
        return (self.shapes[unit] >> last >> 1) & ((1 << step) - 1) == 1 << (step - 1)

    cdef void visit(self, uint32_t number, const Node* node) noexcept nogil:
        cdef Unit unit = Unit(
            &self.words[number, 0], node.size, self.shapes[number], node.last + 1,
            self.counts[number], self.first_pair_count,
        )
        cdef Features* out = &self.features[number]
        cdef uint32_t before[SAMPLE]
        cdef uint32_t after[SAMPLE]
        cdef uint32_t inside[SAMPLE]
        cdef const uint32_t* tokens[SAMPLE]
        cdef Company left, right, filling
        cdef Py_ssize_t i, n = min(node.use_count, SAMPLE)
        cdef int gap = min(lowest_bit(~<uint32_t>unit.shape), node.last), alone = 0, whole = 0
        cdef uint32_t edge = self.codes.edge, mark = self.codes.first_mark
        for i in range(n):
            tokens[i] = &self.text[node.uses[i * node.use_count // SAMPLE if n == SAMPLE else i]]
            prefetch(tokens[i] - 1)
        describe_counts(&self.lexis, &unit, out)
        describe_words(&self.lexis, &unit, out)
        memcpy(&out.freedom.of_first, &self.mates[number, 0, 0], ROLES * sizeof(Mates))
        for i in range(n):
            before[i] = code_before(tokens[i], edge)
            after[i] = code_after(tokens[i] + node.last, edge)
            inside[i] = tokens[i][gap]
            alone += min(before[i], after[i]) >= mark
            if before[i] == edge and after[i] >= mark:  # It may have a final mark.
                whole += after[i] == edge or code_after(tokens[i] + unit.span, edge) == edge
        summarise(&self.codes, before, n, 0, &left)
        summarise(&self.codes, after, n, 1, &right)
        out.before = describe_side(&self.lexis, &unit, &left, 0, 0)
        out.after = describe_side(&self.lexis, &unit, &right, 1, 1)
        out.alone = Alone(alone / <float>n, whole / <float>n, cosine(left.centre, right.centre))
        if unit.span > unit.size:
            summarise(&self.codes, inside, n, 0, &filling)
            out.gap = describe_side(&self.lexis, &unit, &filling, 1, 0)
            self.commonest(inside, n, &self.fillers[number, 0])

    cdef void commonest(self, const uint32_t* codes, Py_ssize_t n, uint32_t* best) noexcept nogil:
        """Those that fill a gap twice or more, or all; none unless they make up half its uses."""
        cdef uint32_t* tally = self.codes.tally
        cdef uint32_t covered = 0
        cdef Py_ssize_t i, place
        for i in range(n):
            tally[codes[i]] += codes[i] != 0
        for place in range(FILLERS):
            for i in range(n):
                if tally[codes[i]] > max(tally[best[place]], <uint32_t>(n > FILLERS)):
                    best[place] = codes[i]
            covered += tally[best[place]]
            tally[best[place]] = 0
        for i in range(n):
            tally[codes[i]] = 0
        if 2 * covered < n:
            memset(best, 0, FILLERS * sizeof(uint32_t))


cdef inline void _to_starts(uint32_t* sizes, Py_ssize_t last) noexcept nogil:
    cdef Py_ssize_t i
    cdef uint32_t total = 0
    for i in range(last + 1):
        sizes[i], total = total, total + sizes[i]
