"""Describe listed units from their uses, as features.pxd lays out."""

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
    MAX_OFFSET, count_t, lowest_bit, position_t, prefetch, shape_t, word_t,
)
from senta._core.walk cimport Node, Walk, sampled

cdef enum:
    SAMPLE = 40  # The uses of a unit that are looked at, evenly spaced.
    FILLERS = 3

cdef Counts counts_struct
cdef Features features_struct
COUNTS = np.asarray(<Counts[:1]>&counts_struct).dtype
FEATURES = np.asarray(<Features[:1]>&features_struct).dtype
FILLER_COUNT = FILLERS


@cython.final
cdef class Describing(Walk):
    """`text` is as company.pxd describes it."""

    cdef object kept_alive
    cdef Codes codes
    cdef Lexis lexis
    cdef const Counts[::1] counts
    cdef const float[:, :, ::1] mates
    cdef Features* features
    cdef uint32_t[:, ::1] fillers

    def __init__(
        self,
        const uint32_t[::1] text,
        const count_t[::1] word_counts,
        const Code[::1] of_code,
        const Company[:, ::1] of_word,
    ):
        cdef uint32_t[::1] tally = np.zeros(of_code.shape[0], np.uint32)
        cdef uint32_t edge = <uint32_t>of_code.shape[0] - 1
        super().__init__(text, word_counts, of_code.shape[0])
        self.kept_alive = of_code, of_word, tally
        self.codes = Codes(&of_code[0], <uint32_t>word_counts.shape[0], edge, &tally[0])
        self.lexis = Lexis(&of_code[0], &of_word[0, 0], <float>log(text.shape[0] - MAX_OFFSET))

    def describe(
        self,
        const position_t[::1] positions,
        const word_t[:, ::1] words,
        const shape_t[::1] shapes,
        const Counts[::1] counts,
        const float[:, :, ::1] mates,
    ):
        """The FEATURES of each unit, and the commonest codes in its first gap, padded with 0."""
        cdef Py_ssize_t n = shapes.shape[0]
        if not 0 < n == words.shape[0] == counts.shape[0] == mates.shape[0]:
            raise ValueError("need words, counts and mates for each unit")
        if mates.shape[1] != ROLES or mates.shape[2] != MATE_FIGURES:
            raise ValueError("need the figures of each role")
        results = np.zeros(n, FEATURES), np.zeros((n, FILLERS), np.uint32)
        cdef float[::1] floats = results[0].view(np.float32)
        self.features, self.fillers = <Features*>&floats[0], results[1]
        self.counts, self.mates = counts, mates
        self.run(positions, words, shapes)
        return results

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
            tokens[i] = &self.text[sampled(node, i, SAMPLE)]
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
