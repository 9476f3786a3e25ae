"""Memory for tables, which goes back to the system the moment that it is dropped."""

import mmap
import sys

import numpy as np

from libc.stdint cimport uint8_t

cdef extern from * nogil:
    """
    #if defined(__linux__)
    #include <sys/mman.h>
    #define senta_populate(p, size) ((void)madvise(p, size, 23))  /* MADV_POPULATE_WRITE */
    #else
    #define senta_populate(p, size) ((void)0)
    #endif
    """
    void populate "senta_populate" (void*, size_t)


def zero_pages(Py_ssize_t length, dtype):
    """Like np.zeros. glibc would keep a freed table for its thread, adding a third to the peak."""
    cdef Py_ssize_t size = length * dtype.itemsize
    if size < 1 << 15 or sys.platform != "linux":
        return np.zeros(length, dtype)
    pages = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
    cdef uint8_t[::1] data = pages
    with nogil:  # One call costs half as much as a fault for each page.
        populate(&data[0], size)
    return np.frombuffer(pages, dtype)
