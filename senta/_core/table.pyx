"""Allocate the table that table.pxd describes."""

from itertools import count

import numpy as np

from libc.stdint cimport uint32_t

from senta._core.grams cimport REGIONS, Record, region_in

from senta._core.layout import BUCKET
from senta._core.pages import zero_pages


def empty_tables(list pieces, int tag_bits=32):
    """Yield (buckets, regions, seed) with room for these arrays of records, for ever new seeds."""
    if not 1 < tag_bits <= 32:
        raise ValueError("a tag has 2 to 32 bits")
    sizes = np.zeros(REGIONS + 1, np.int64)
    for piece in pieces:
        _add_sizes(piece, sizes[1:])
    if sizes.sum() >= 1 << 31:  # Slots are 32 bits wide, and tags would collide for every seed.
        raise MemoryError
    regions = (np.cumsum(sizes) * 11 // 32).astype(np.uint32)  # 73% full.
    for seed in count(64 - tag_bits, 32):
        yield zero_pages(regions[REGIONS] + 2, BUCKET), regions, seed


cdef _add_sizes(const Record[::1] records, Py_ssize_t[::1] sizes):
    """Regions rise along the records, so bisection finds where each ends."""
    cdef Py_ssize_t first = 0, low, high, middle
    cdef uint32_t region
    while first < records.shape[0]:
        region, low, high = region_in(&records[first]), first + 1, records.shape[0]
        while low < high:
            middle = (low + high) // 2
            if region_in(&records[middle]) == region:
                low = middle + 1
            else:
                high = middle
        sizes[region] += low - first
        first = low
