"""Visit the uses of listed units.

As in count.pyx the walk is depth first from each first word, but it follows only the units that
it is given: a node has the uses of a prefix, and the units that start with that prefix.
"""

import numpy as np

from senta._core.types cimport TOP_BIT, lowest_bit, prefetch

cdef enum:
    LEAD = 24  # How far ahead the text is prefetched.


cdef class Walk:
    """The text's words are below `size`, and those of the units have `word_counts`. One walk
    serves one thread."""

    def __init__(self, const uint32_t[::1] text, const count_t[::1] word_counts, Py_ssize_t size):
        self.text, self.word_counts = text, word_counts
        self.child_of_word = np.zeros(size, np.uint32)

    cdef run(
        self, const position_t[::1] positions, const word_t[:, ::1] words, const shape_t[::1] shapes
    ):
        """The units are distinct and sorted by first word. `positions` are those of every word from
        the first of these to the last, as `positions_of` gives them."""
        cdef Py_ssize_t n = shapes.shape[0], unit = 0, done = 0, size
        if not 0 < n == words.shape[0]:
            raise ValueError("need words for each unit, and a unit")
        self.words, self.shapes = words, shapes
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

    cdef void visit(self, uint32_t number, const Node* node) noexcept nogil:
        """Called once for each unit that has a use."""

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
            if _takes(self.shapes[node.units[i]], node.last, step):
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
            if _takes(self.shapes[node.units[i]], node.last, step):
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


cdef inline bint _takes(shape_t shape, int last, int step) noexcept nogil:
    return (shape >> last >> 1) & ((1 << step) - 1) == 1 << (step - 1)


cdef inline void _to_starts(uint32_t* sizes, Py_ssize_t last) noexcept nogil:
    cdef Py_ssize_t i
    cdef uint32_t total = 0
    for i in range(last + 1):
        sizes[i], total = total, total + sizes[i]
