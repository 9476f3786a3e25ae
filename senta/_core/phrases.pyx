"""Strings at the far end: spell rows of word ids, order them, and lay out lines of output.

A row is a line of a word matrix and a shape. Cells past the shape's size are ignored.
"""

import numpy as np

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.stdlib cimport qsort
from libc.string cimport memcmp, memcpy

from senta._core.types cimport MAX_WORDS, count_t, offsets_of, shape_t, word_t

from senta._core.vocabulary import line_starts


def spell(
    bytes lines,
    const int64_t[::1] starts,
    const word_t[:, :] words,
    const shape_t[:] shapes,
    bytes space=b" ",
    bytes gap=b"_ ",
):
    """Each row as a line: its words joined by `space`, with `gap` for each skipped token."""
    cdef const char* text = lines
    cdef const char* space_text = space
    cdef const char* gap_text = gap
    cdef Py_ssize_t space_size = len(space), gap_size = len(gap), i, n = 0
    cdef int offsets[MAX_WORDS]
    cdef int j, _, size
    cdef int64_t start, length
    with nogil:
        for i in range(words.shape[0]):
            size = offsets_of(shapes[i], offsets)
            n += 1 + (size - 1) * space_size + (offsets[size - 1] + 1 - size) * gap_size
            for j in range(size):
                n += starts[words[i, j] + 1] - starts[words[i, j]] - 1
    result = PyBytes_FromStringAndSize(NULL, n)
    cdef char* out = PyBytes_AS_STRING(result)
    with nogil:
        for i in range(words.shape[0]):
            size = offsets_of(shapes[i], offsets)
            for j in range(size):
                if j:
                    out = _put(out, space_text, space_size)
                    for _ in range(offsets[j] - offsets[j - 1] - 1):
                        out = _put(out, gap_text, gap_size)
                start = starts[words[i, j]]
                length = starts[words[i, j] + 1] - start - 1
                out = _put(out, text + start, length)
            out = _put(out, "\n", 1)
    return result


def take_lines(
    bytes lines, const int64_t[::1] starts, const uint32_t[::1] ids, const uint8_t[::1] ends=None
):
    """The given lines in order. `ends` gives each another last byte than the line feed."""
    cdef const char* text = lines
    cdef Py_ssize_t i, start, size, n = 0, readable = len(lines)
    cdef bint replace = ends is not None
    if replace and ends.shape[0] != ids.shape[0]:
        raise ValueError("need an end for each id")
    if ids.shape[0] and np.asarray(ids).max() >= starts.shape[0] - 1:
        raise IndexError("no such line")
    with nogil:
        for i in range(ids.shape[0]):
            n += starts[ids[i] + 1] - starts[ids[i]]
    result = PyBytes_FromStringAndSize(NULL, n)
    cdef char* out = PyBytes_AS_STRING(result)
    cdef char* end = out + n
    with nogil:
        for i in range(ids.shape[0]):
            start = starts[ids[i]]
            size = starts[ids[i] + 1] - start
            if size <= 16 and start + 16 <= readable and end - out >= 16:
                memcpy(out, text + start, 16)  # One move, whose excess the next line overwrites.
            else:
                memcpy(out, text + start, size)
            out += size
            if replace:
                (out - 1)[0] = <char>ends[i]
    return result


def interleave(list columns, list joints):
    """For each row: joints[0], its line of columns[0], joints[1], and so on to joints[-1]."""
    cdef Py_ssize_t i, j, width = len(columns)
    if not 0 < width <= 32 or len(joints) != width + 1:
        raise ValueError("need 1 to 32 columns, and one more joint")
    cdef const int64_t[:, ::1] starts = np.stack([line_starts(column) for column in columns])
    cdef Py_ssize_t rows = starts.shape[1] - 1, n = rows * (sum(map(len, joints)) - width)
    cdef const char* texts[32]
    cdef const char* joint_texts[33]
    cdef Py_ssize_t joint_sizes[33]
    cdef bytes item
    for j, item in enumerate(joints):
        joint_texts[j], joint_sizes[j] = item, len(item)
    for j, item in enumerate(columns):
        texts[j] = item
        n += starts[j, rows]
    result = PyBytes_FromStringAndSize(NULL, n)
    cdef char* out = PyBytes_AS_STRING(result)
    with nogil:
        for i in range(rows):
            for j in range(width):
                out = _put(out, joint_texts[j], joint_sizes[j])
                out = _put(out, texts[j] + starts[j, i], starts[j, i + 1] - starts[j, i] - 1)
            out = _put(out, joint_texts[width], joint_sizes[width])
    return result


cdef inline char* _put(char* out, const char* text, Py_ssize_t size) noexcept nogil:
    if size == 1:
        out[0] = text[0]
    else:
        memcpy(out, text, size)
    return out + size


cdef struct Spelling:
    const char* text
    const int64_t* starts

cdef struct Tied:
    const Spelling* spelling
    const word_t* words
    Py_ssize_t row
    count_t count
    shape_t shape


def order_ties(
    const double[:] keys,
    const count_t[:] counts,
    const word_t[:, :] words,
    const shape_t[:] shapes,
    bytes lines,
    const int64_t[::1] starts,
):
    """The order that sorts each run of equal keys by count, descending, then by phrase."""
    cdef Spelling spelling = Spelling(lines, &starts[0])
    cdef Py_ssize_t first = 0, stop, i, n = keys.shape[0]
    if n and words.strides[1] != sizeof(word_t):
        raise ValueError("each row's words must lie side by side")
    result = np.arange(n)
    cdef Py_ssize_t[::1] order = result
    cdef uint8_t[::1] scratch = np.empty((n + 1) * sizeof(Tied), np.uint8)
    cdef Tied* tied = <Tied*>&scratch[0]
    with nogil:
        while first < n:
            stop = first + 1
            while stop < n and keys[stop] == keys[first]:
                stop += 1
            if stop - first > 1:
                for i in range(first, stop):
                    tied[i - first] = Tied(&spelling, &words[i, 0], i, counts[i], shapes[i])
                qsort(tied, stop - first, sizeof(Tied), _compare)
                for i in range(first, stop):
                    order[i] = tied[i - first].row
            first = stop
    return result


cdef int _compare(const void* left, const void* right) noexcept nogil:
    """Phrases compare as UTF-8, token by token. A line feed sorts as the space after a word."""
    cdef const Tied* rows[2]
    cdef const word_t* words[2]
    cdef const char* texts[2]
    cdef int64_t sizes[2]
    cdef int k, side, sign
    rows[0], rows[1] = <const Tied*>left, <const Tied*>right
    if rows[0].count != rows[1].count:
        return -1 if rows[0].count > rows[1].count else 1
    cdef const Spelling* spelling = rows[0].spelling
    words[0], words[1] = rows[0].words, rows[1].words
    for k in range(MAX_WORDS):
        if not rows[0].shape >> k or not rows[1].shape >> k:
            break
        for side in range(2):
            texts[side], sizes[side] = "_\n", 2
            if rows[side].shape >> k & 1:
                texts[side] = spelling.text + spelling.starts[words[side][0]]
                sizes[side] = spelling.starts[words[side][0] + 1] - spelling.starts[words[side][0]]
                words[side] += 1
        if texts[0] != texts[1]:
            sign = memcmp(texts[0], texts[1], min(sizes[0], sizes[1]))
            if sign:
                return sign
    return rows[0].shape - rows[1].shape
