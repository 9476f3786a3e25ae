"""How freely other words take the place of one of a unit's. mates.pxd says what is measured."""

import numpy as np

from libc.math cimport logf
from libc.stdint cimport uint32_t, uint64_t

from senta._core.company cimport Code, dot
from senta._core.types cimport GOLDEN, count_t, mix, prefetch, shape_t, word_t

cdef enum:
    COMPARED = 20  # A unit is compared with the commonest of its mates only.

ROLE_COUNT, FIGURE_COUNT = ROLES, MATE_FIGURES

cdef struct Mate:
    uint32_t unit
    word_t word
    float count
    float preference  # The logarithm of the share of the word's uses that are in this frame.


def frames(const word_t[:, ::1] words, const shape_t[::1] shapes, const word_t[::1] places):
    """For each unit, the first one that has its shape, and its words but for that at its place."""
    cdef Py_ssize_t i, j, n = shapes.shape[0]
    cdef uint64_t state, at, room = 2 * n + 1
    result = np.empty(n, np.uint32)
    cdef uint32_t[::1] firsts = result, hashes = np.empty(n, np.uint32)
    cdef uint64_t[::1] table = np.zeros(room, np.uint64)  # A hash, and its unit + 1.
    cdef uint32_t other = 0
    cdef bint same
    with nogil:
        for i in range(n):
            state = shapes[i]
            for j in range(words.shape[1]):
                state = mix(state, words[i, j] * (j != places[i]))
            hashes[i] = <uint32_t>(state * GOLDEN >> 32)
        for i in range(n):
            if i + 16 < n:
                prefetch(&table[hashes[i + 16] * room >> 32])
            at, same = hashes[i] * room >> 32, False
            while table[at] and not same:
                other = <uint32_t>table[at] - 1
                same = table[at] >> 32 == hashes[i] and shapes[other] == shapes[i]
                for j in range(words.shape[1] if same else 0):
                    same &= words[other, j] == words[i, j] or j == places[i]
                at = at + 1 if at + 1 < room else 0
            if not same:
                other, table[at] = <uint32_t>i, <uint64_t>hashes[i] << 32 | (i + 1)
            firsts[i] = other
    return result


def compare(
    const Py_ssize_t[::1] order,
    const uint32_t[::1] frame_of_unit,
    const word_t[::1] word_of_unit,
    const count_t[::1] counts,
    const Code[::1] of_code,
    const uint32_t[::1] stem_of_word,
):
    """The Mates of each unit, as rows. `order` has the units to compare, the commonest first."""
    cdef Py_ssize_t i, frame, first = 0, n = counts.shape[0]
    result = np.zeros((n, MATE_FIGURES), np.float32)
    cdef float[:, ::1] figures = result
    cdef uint32_t[::1] ends = np.zeros(n + 1, np.uint32)
    cdef uint32_t[:, ::1] memory = np.empty((n + 1, sizeof(Mate) // 4), np.uint32)
    cdef Mate* mates = <Mate*>&memory[0, 0]
    cdef uint32_t unit
    with nogil:
        for i in range(order.shape[0]):
            ends[frame_of_unit[order[i]] + 1] += 1
        for frame in range(n):
            ends[frame + 1] += ends[frame]
        for i in range(order.shape[0]):
            unit = <uint32_t>order[i]
            mates[ends[frame_of_unit[unit]]] = Mate(
                unit, word_of_unit[unit], counts[unit],
                logf(counts[unit]) + of_code[word_of_unit[unit]].rarity,
            )
            ends[frame_of_unit[unit]] += 1
        for frame in range(n):
            for i in range(ends[frame] - first if ends[frame] - first > 1 else 0):
                (<Mates*>&figures[mates[first + i].unit, 0])[0] = _compared(
                    mates + first, ends[frame] - first, i, &of_code[0], &stem_of_word[0]
                )
            first = ends[frame]
    return result


cdef inline Mates _compared(
    const Mate* mates, Py_ssize_t n, Py_ssize_t own, const Code* codes, const uint32_t* stems
) noexcept nogil:
    cdef const Code* code = codes + mates[own].word
    cdef const Code* other
    cdef float cosine, weight, likest = 0, alike = 0, uses = 0, of_stem = 0, shorter = 0, lead = 0
    cdef Py_ssize_t i
    for i in range(min(n, COMPARED)):
        other = codes + mates[i].word
        if stems[mates[i].word] == stems[mates[own].word]:
            of_stem += mates[i].count * (i != own)
            shorter += mates[i].count * (other.length < code.length)
            continue
        cosine = max(dot(code.vector, other.vector), <float>0)
        weight = (cosine * cosine) * (cosine * cosine)
        likest = max(likest, cosine)
        alike += weight
        uses += weight * mates[i].count
        lead += weight * (mates[own].preference - mates[i].preference)
    cdef float scale = 1 / mates[own].count
    return Mates(
        likest, logf(n), logf(1 + alike), logf(1 + uses * scale), logf(1 + of_stem * scale),
        logf(1 + shorter * scale), logf(1 + own), lead / (alike + <float>0.5),
    )
