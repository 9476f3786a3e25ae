"""Build the table that table.pxd describes."""

import numpy as np

from libc.stdint cimport uint32_t

from senta._core.types cimport Gram, lowest_bit, prefetch, word_t

from senta._core.layout import BUCKET
from senta._core.pages import zero_pages


def build_table(
    const Gram[::1] grams, const word_t[:, ::1] words, const double[::1] scores, int tag_bits=32
):
    """Return the buckets, the regions, the seed, and the slot of each n-gram."""
    cdef Py_ssize_t i, n = grams.shape[0]
    if words.shape[0] != n or scores.shape[0] != n or not 1 < tag_bits <= 32:
        raise ValueError("the words and scores do not match the n-grams")
    region_array, slot_array = np.zeros(REGIONS + 2, np.uint32), np.empty(n, np.uint32)
    cdef uint32_t[::1] regions = region_array, slots = slot_array
    cdef Py_ssize_t total = 0, run = 0
    with nogil:
        for i in range(n):
            run += 1
            if i + 1 == n or words[i + 1, 0] != words[i, 0]:
                regions[region_of(words[i, 0]) + 1] += run
                run = 0
        for i in range(REGIONS):  # Four fifths full.
            total += regions[i + 1]
            regions[i + 1] = <uint32_t>(total * 5 // 16)
        regions[REGIONS + 1] = regions[REGIONS] + 1
    cdef Bucket[::1] buckets
    cdef Table table = Table(NULL, &regions[0], 32 - tag_bits)
    cdef bint done = False
    while not done:
        table.seed += 32
        buckets = bucket_array = zero_pages(regions[REGIONS + 1], BUCKET)
        with nogil:
            done = _fill(&table, buckets, grams, words, scores, slots)
    return bucket_array, region_array, table.seed, slot_array


cdef bint _fill(
    const Table* table,
    Bucket[::1] buckets,
    const Gram[::1] grams,
    const word_t[:, ::1] words,
    const double[::1] scores,
    uint32_t[::1] slots,
) noexcept nogil:
    cdef Place places[BLOCK]
    cdef Bucket* bucket
    cdef uint32_t at, free, lane
    cdef int size = <int>words.shape[1]
    cdef Py_ssize_t block, first, i, n = grams.shape[0]
    for block in range((n + BLOCK - 1) // BLOCK):
        first = block * BLOCK
        for i in range(first, min(first + BLOCK, n)):
            if size == 3:  # A constant size unrolls the hash.
                places[i - first] = home(table, &words[i, 0], 3, 3)
            else:
                places[i - first] = home(table, &words[i, 0], size, size)
            prefetch(&buckets[places[i - first].at])
            prefetch(&buckets[places[i - first].at] + 1)
        for i in range(first, min(first + BLOCK, n)):
            at = places[i - first].at
            while True:
                bucket = &buckets[at]
                if lanes_with(bucket, places[i - first].tag):
                    return False
                free = lanes_with(bucket, 0)
                if free:
                    break
                at = next_bucket(table, at)
            lane = lowest_bit(free)
            bucket.tags[lane] = places[i - first].tag
            bucket.counts[lane], bucket.scores[lane] = grams[i].count, scores[i]
            slots[i] = 4 * at + lane
    return True
