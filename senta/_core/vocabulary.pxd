from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t


cdef struct Entry:
    uint64_t key  # A string of up to 8 bytes itself; the hash of a longer one.
    uint32_t length
    uint32_t number  # The id plus one; 0 in a free entry.


cdef class Vocabulary:
    cdef uint8_t* text  # The strings in order of id, each followed by a line feed.
    cdef int64_t* starts
    cdef Entry* entries
    cdef int64_t size, text_room, entry_room

    cdef Entry* entry(
        self, const uint8_t* string, Py_ssize_t length, uint64_t key
    ) noexcept nogil
    cdef int64_t number(
        self, const uint8_t* string, Py_ssize_t length, const uint8_t* limit
    ) noexcept nogil
    cdef int64_t intern(
        self, const uint8_t* string, Py_ssize_t length, const uint8_t* limit
    ) except -1 nogil
    cdef int64_t append(
        self, const uint8_t* string, Py_ssize_t length, uint64_t key, Entry* entry
    ) except -1 nogil
    cdef int rehash(self, int64_t room) except -1 nogil


cdef void* resized(void* block, size_t size) except NULL nogil
