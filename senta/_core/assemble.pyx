"""Expand a scanned stream into tokens, and find where its sentences and documents start."""

import numpy as np

from libc.stdint cimport int64_t, uint8_t, uint32_t

from senta._core.types cimport (
    DOCUMENT_START, ENDS_ALWAYS, ENDS_BEFORE_LOWER, ENDS_BEFORE_UPPER, FIRST_ITEM, LINE_END, TRAILS,
)


cdef class Assembler:
    """Carries the state between the pieces of one stream, which may be cut between any items."""

    cdef readonly int64_t tokens
    cdef int64_t sentences
    cdef int line_ends  # Since the last token. A document starts as if after a break.
    cdef uint8_t pending  # The ENDS flags of the last item.
    cdef uint32_t abbreviation  # Its entry in `item_abbreviations`.

    def __cinit__(self):
        self.pending = ENDS_ALWAYS

    def feed(
        self,
        const uint32_t[::1] stream,
        const uint32_t[::1] item_of_id,
        const int64_t[::1] item_starts,
        const uint32_t[::1] item_types,
        const uint8_t[::1] item_flags,
        const uint32_t[::1] item_abbreviations,
        int ends_to_break,
    ):
        """Return the piece's tokens, and the corpus positions of its sentences and documents,
        and for each of its empty lines the number of sentences before it. Last comes the
        type + 1 that replaces the last two tokens of the earlier pieces, or 0.

        Item i is the types item_types[item_starts[i]:item_starts[i + 1]], where type + 1 is
        stored and 0 breaks the sentence. So do `ends_to_break` line ends in a row. If its
        sentence goes on, item_abbreviations[i] replaces its last two types, unless that is 0.
        """
        cdef Py_ssize_t i, j, n = 0, sentences = 0, documents = 0, blanks = 0
        cdef uint32_t item, abbreviation = self.abbreviation, replaces_earlier = 0
        cdef uint8_t flags, pending = self.pending, always = ENDS_ALWAYS
        cdef int line_ends = self.line_ends
        with nogil:
            for i in range(stream.shape[0]):
                if stream[i] >= FIRST_ITEM:
                    item = item_of_id[stream[i] - FIRST_ITEM]
                    n += item_starts[item + 1] - item_starts[item]
                documents += stream[i] == DOCUMENT_START
                blanks += stream[i] == LINE_END
        arrays = [np.empty(size, np.uint32) for size in (n, n + 1, documents, blanks)]
        cdef uint32_t[::1] tokens = arrays[0], starts = arrays[1], document_starts = arrays[2]
        cdef uint32_t[::1] blank_lines = arrays[3]
        n = documents = blanks = 0
        with nogil:
            for i in range(stream.shape[0]):
                if stream[i] == LINE_END:
                    blank_lines[blanks] = <uint32_t>(self.sentences + sentences)
                    blanks += line_ends > 0
                    line_ends = min(line_ends + 1, ends_to_break)
                    if line_ends == ends_to_break:
                        pending = always
                    continue
                if stream[i] == DOCUMENT_START:
                    document_starts[documents] = <uint32_t>(self.tokens + n)
                    documents += 1
                    pending, line_ends = always, ends_to_break
                    continue
                item = item_of_id[stream[i] - FIRST_ITEM]
                if item_starts[item] == item_starts[item + 1]:
                    continue
                flags = item_flags[item]
                if flags & TRAILS and pending and line_ends < ends_to_break:  # As in `. . .`
                    flags, pending, abbreviation = always & ~ENDS_BEFORE_LOWER, 0, 0
                pending &= (flags & ~TRAILS) >> 4 or ENDS_BEFORE_UPPER
                if abbreviation and not pending and n:
                    tokens[n - 2] = abbreviation - 1
                    n -= 1
                elif abbreviation and not pending:
                    replaces_earlier = abbreviation
                    self.tokens -= 1
                abbreviation = item_abbreviations[item]
                for j in range(item_starts[item], item_starts[item + 1]):
                    if not item_types[j]:
                        pending = always
                        continue
                    starts[sentences] = <uint32_t>(self.tokens + n)
                    sentences += pending != 0
                    tokens[n] = item_types[j] - 1
                    n += 1
                    pending = 0
                pending |= flags & always
                line_ends = 0
        self.tokens += n
        self.sentences += sentences
        self.pending, self.line_ends, self.abbreviation = pending, line_ends, abbreviation
        return arrays[0][:n], arrays[1][:sentences], arrays[2], arrays[3][:blanks], replaces_earlier
