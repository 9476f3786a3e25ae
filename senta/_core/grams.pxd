# The record of one frequent n-gram, on its way from counting to scoring. Its words are read
# from the text at its position. These records are most of the peak memory, hence the packing:
#
#     | position: 32 bits | region: 9 | spread - 1: 7 | count: 8 | documents: 8 |
#
# A count above 255 is stored as 0. Two more records then follow, in the same region, with the
# count and the documents in place of the position.

from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from senta._core.types cimport count_t, position_t, word_t

cdef enum:
    REGIONS = 512
    MOST_RECORDS = 3  # For one n-gram.

cdef struct Gram:
    position_t position
    count_t count
    count_t documents
    uint32_t spread  # From 1 to SLICES.

cdef struct Record:
    position_t position
    uint16_t region_and_spread
    uint8_t count
    uint8_t documents

# An n-gram that may be listed, unless a longer one removes it.
cdef packed struct Contender:
    double sub_counts
    uint32_t slot
    position_t position
    count_t documents
    count_t without_first
    count_t without_last
    uint8_t spread
    uint8_t elected  # So far: no sub-gram beat it.


cdef inline uint32_t region_of(word_t word) noexcept nogil:
    """Of a first word: 16 regions to each doubling of its rank, read off its floating form."""
    cdef float rank = <float><int>(word | 1)
    cdef uint32_t bits
    memcpy(&bits, &rank, 4)
    return (bits >> 19) - (127 << 4)


cdef inline uint32_t region_in(const Record* record) noexcept nogil:
    return record.region_and_spread >> 7


cdef inline int pack(Record* records, Gram gram, uint32_t region) noexcept nogil:
    """Returns the number of records written."""
    cdef uint16_t both = <uint16_t>(region << 7 | gram.spread - 1)
    if gram.count <= 255:
        records[0] = Record(gram.position, both, <uint8_t>gram.count, <uint8_t>gram.documents)
        return 1
    records[0] = Record(gram.position, both, 0, 0)
    records[1], records[2] = Record(gram.count, both, 0, 0), Record(gram.documents, both, 0, 0)
    return MOST_RECORDS


cdef inline int unpack(const Record* records, Gram* gram) noexcept nogil:
    """Returns the number of records read."""
    gram[0] = Gram(
        records.position, records.count, records.documents, (records.region_and_spread & 127) + 1
    )
    if gram.count:
        return 1
    gram.count, gram.documents = records[1].position, records[2].position
    return MOST_RECORDS
