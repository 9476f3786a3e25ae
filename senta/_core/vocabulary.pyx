"""Strings become dense ids here.

Many strings travel as "lines": one bytes object, UTF-8, with a line feed after each. That lets
Python normalise a whole vocabulary in a few string calls, with no loop.
"""

import numpy as np

cimport cython
from cpython.unicode cimport Py_UNICODE_ISALNUM, Py_UNICODE_ISDIGIT, Py_UNICODE_ISUPPER
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memchr, memcmp, memcpy

from senta._core.types cimport GOLDEN, mix, prefetch


cdef void* resized(void* block, size_t size) except NULL nogil:
    """realloc that raises. The old block stays with its owner on failure."""
    cdef void* moved = realloc(block, size)
    if moved == NULL:
        with gil:
            raise MemoryError
    return moved


cdef inline uint64_t _key(
    const uint8_t* string, Py_ssize_t length, const uint8_t* limit
) noexcept nogil:
    """`limit` is the end of the readable buffer, which may lie past the string."""
    cdef uint64_t key = 0, part
    cdef Py_ssize_t i
    if length > 8:
        for i in range(0, length - 8, 8):
            memcpy(&part, string + i, 8)
            key = mix(key, part)
        memcpy(&part, string + length - 8, 8)
        return mix(key, part)
    if length and limit - string >= 8:
        memcpy(&key, string, 8)
        return key & (~<uint64_t>0 >> (64 - 8 * length))  # Little-endian.
    cdef uint32_t low, high
    if length >= 4:  # Two overlapping loads, since a memcpy of unknown size is a slow call.
        memcpy(&low, string, 4)
        memcpy(&high, string + length - 4, 4)
        return low | <uint64_t>high << (8 * (length - 4))
    if length:
        key = string[0] | string[length // 2] << (8 * (length // 2))
        key |= string[length - 1] << (8 * (length - 1))
    return key


cdef inline uint64_t _first_try(uint64_t key) noexcept nogil:
    return mix(0, key) * GOLDEN >> 32


cdef inline int64_t _next_room(int64_t room) noexcept nogil:
    return room * (4 if room < 1 << 18 else 2)


@cython.final
cdef class Vocabulary:
    """A set of byte strings, numbered in order of arrival. Not for two writers at once."""

    def __cinit__(self):
        self.text_room = 256
        self.text = <uint8_t*>resized(NULL, self.text_room)
        self.rehash(64)
        self.starts[0] = 0

    def __init__(self, bytes lines=b""):
        self.add(lines)

    def __dealloc__(self):
        free(self.text)
        free(self.starts)
        free(self.entries)

    def __reduce__(self):
        return Vocabulary, (self.lines(),)

    def __len__(self):
        return self.size

    def __getitem__(self, int64_t number):
        if not 0 <= number < self.size:
            raise IndexError(number)
        return self.text[self.starts[number]:self.starts[number + 1] - 1].decode()

    @property
    def length(self):
        """Of `lines()`."""
        return self.starts[self.size]

    def lines(self, int64_t first=0):
        """The strings from id `first` on."""
        if not 0 <= first <= self.size:
            raise IndexError(first)
        return self.text[self.starts[first]:self.starts[self.size]]

    def add(self, bytes lines):
        """The id of each line, adding those that are new."""
        cdef const int64_t[::1] starts = line_starts(lines)
        result = np.empty(starts.shape[0] - 1, np.uint32)
        cdef uint32_t[::1] ids = result
        cdef const uint8_t* data = lines
        cdef const uint8_t* limit = data + len(lines)
        cdef Py_ssize_t i
        cdef uint64_t key
        with nogil:
            for i in range(ids.shape[0]):
                if i + 8 < ids.shape[0]:
                    key = _key(data + starts[i + 8], starts[i + 9] - starts[i + 8] - 1, limit)
                    prefetch(self.entries + (_first_try(key) & (self.entry_room - 1)))
                ids[i] = self.intern(data + starts[i], starts[i + 1] - starts[i] - 1, limit)
        return result

    def bytes_to_add(self, int64_t strings, int64_t length):
        """The most further memory that adding this many strings, of this total length, takes."""
        cdef int64_t room = self.entry_room, tables = 0
        while 2 * (self.size + strings) >= room:
            room = _next_room(room)
            tables += room * sizeof(Entry)
        return tables + strings * sizeof(int64_t) + length

    def find(self, bytes lines):
        """The id of each line, or -1."""
        cdef const int64_t[::1] starts = line_starts(lines)
        result = np.empty(starts.shape[0] - 1, np.intp)
        cdef Py_ssize_t[::1] ids = result
        cdef const uint8_t* data = lines
        cdef const uint8_t* limit = data + len(lines)
        cdef Py_ssize_t i
        with nogil:
            for i in range(ids.shape[0]):
                ids[i] = self.number(data + starts[i], starts[i + 1] - starts[i] - 1, limit)
        return result

    cdef inline Entry* entry(
        self, const uint8_t* string, Py_ssize_t length, uint64_t key
    ) noexcept nogil:
        """The string's entry, or the free one where it belongs. The bytes decide equality."""
        cdef uint64_t at = _first_try(key)
        cdef Entry* entry
        while True:
            entry = self.entries + (at & (self.entry_room - 1))
            if entry.key == key and entry.length == length and entry.number and (
                length <= 8
                or memcmp(self.text + self.starts[entry.number - 1], string, length) == 0
            ):
                return entry
            if not entry.number:
                return entry
            at += 1

    cdef int64_t number(
        self, const uint8_t* string, Py_ssize_t length, const uint8_t* limit
    ) noexcept nogil:
        return <int64_t>self.entry(string, length, _key(string, length, limit)).number - 1

    cdef int64_t intern(
        self, const uint8_t* string, Py_ssize_t length, const uint8_t* limit
    ) except -1 nogil:
        cdef uint64_t key = _key(string, length, limit)
        cdef Entry* entry = self.entry(string, length, key)
        if entry.number:
            return entry.number - 1
        return self.append(string, length, key, entry)

    cdef int64_t append(
        self, const uint8_t* string, Py_ssize_t length, uint64_t key, Entry* entry
    ) except -1 nogil:
        cdef int64_t end = self.starts[self.size]
        if end + length >= self.text_room:
            self.text = <uint8_t*>resized(self.text, 2 * (end + length))
            self.text_room = 2 * (end + length)
        memcpy(self.text + end, string, length)
        self.text[end + length] = c"\n"
        self.size += 1
        self.starts[self.size] = end + length + 1
        entry[0] = Entry(key, <uint32_t>length, <uint32_t>self.size)
        if 2 * self.size >= self.entry_room:
            self.rehash(_next_room(self.entry_room))
        return self.size - 1

    cdef int rehash(self, int64_t room) except -1 nogil:
        """Move to a table of `room` entries, which is never more than half full."""
        self.starts = <int64_t*>resized(self.starts, (room // 2 + 1) * sizeof(int64_t))
        cdef Entry* entries = <Entry*>calloc(room, sizeof(Entry))
        cdef int64_t i
        cdef uint64_t at
        if entries == NULL:
            with gil:
                raise MemoryError
        for i in range(self.entry_room):
            if self.entries[i].number:
                at = _first_try(self.entries[i].key)
                while entries[at & (room - 1)].number:
                    at += 1
                entries[at & (room - 1)] = self.entries[i]
        free(self.entries)
        self.entries, self.entry_room = entries, room
        return 0


def line_starts(bytes lines):
    """Where each line starts, and where the last one ends."""
    cdef const uint8_t* data = lines
    cdef Py_ssize_t i, n = 0, size = len(lines)
    with nogil:
        for i in range(size):
            n += data[i] == c"\n"
    result = np.zeros(n + 1, np.int64)
    cdef int64_t[::1] starts = result
    with nogil:
        for i in range(n):
            starts[i + 1] = <uint8_t*>memchr(data + starts[i], c"\n", size - starts[i]) - data + 1
    return result


def field(bytes lines, int index):
    """One tab-separated field of each line, as lines. A missing field is empty."""
    result = np.empty(len(lines) + 1, np.uint8)
    cdef uint8_t[::1] out = result
    cdef const uint8_t* data = lines
    cdef Py_ssize_t i, n = 0, size = len(lines)
    cdef int column = 0
    cdef bint ends, tab
    with nogil:
        for i in range(size):
            ends, tab = data[i] == c"\n", data[i] == c"\t"
            out[n] = data[i]
            n += ends | (column == index) & (1 - tab)
            column = (column + tab) & (ends - 1)
    return result[:n].tobytes()


def has_alphanumeric(str lines):
    """Whether each line holds a letter or digit, as `str.isalnum` sees them."""
    result = np.zeros(lines.count("\n") + 1, np.uint8)
    cdef uint8_t[::1] has_one = result
    cdef Py_ssize_t line = 0
    cdef Py_UCS4 character
    for character in lines:
        if character == "\n":
            line += 1
        elif not has_one[line]:
            has_one[line] = Py_UNICODE_ISALNUM(character)
    return result[:line].view(bool)


def letter_profile(bytes lines):
    """For each line: its characters, whether it has a digit, and whether it is capitalised."""
    text = lines.decode()
    result = np.zeros((3, text.count("\n") + 1), np.uint32)
    cdef uint32_t[:, ::1] profile = result
    cdef Py_ssize_t line = 0
    cdef Py_UCS4 character
    for character in text:
        if character == "\n":
            line += 1
            continue
        if not profile[0, line]:
            profile[2, line] = Py_UNICODE_ISUPPER(character)
        profile[0, line] += 1
        if character <= "9" or character > "z":
            profile[1, line] |= Py_UNICODE_ISDIGIT(character)
    return result[:, :line]
