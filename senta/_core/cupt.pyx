"""Turn CoNLL-U into PARSEME's .cupt, keeping every line."""

import numpy as np

from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from senta._core.fields cimport MAX_FIELDS, kind_of_id, split_fields, trimmed_line


def relabel(bytes data, int id_column, int old_column, bytes labels):
    """Add a last column to CoNLL-U that `Scanner.table` has accepted, dropping `old_column`.

    Words get the lines of `labels` in turn, and ranges and empty nodes get `*`. A column that is
    absent is -1.
    """
    result = np.empty(2 * len(data) + len(labels) + 4, np.uint8)
    cdef uint8_t[::1] buffer = result
    cdef uint8_t* out = &buffer[0]
    cdef const uint8_t* p = data
    cdef const uint8_t* end = p + len(data)
    cdef const uint8_t* label = labels
    cdef const uint8_t* last_label = label + len(labels)
    cdef const uint8_t* line_end
    cdef const uint8_t* last
    cdef const uint8_t* fields[MAX_FIELDS + 2]
    cdef int i, count
    with nogil:
        while p < end:
            line_end = trimmed_line(&p, &last, end)
            if last == p or p[0] == c"#":
                memcpy(out, p, last - p)
                out += last - p
            else:
                count = split_fields(p, last, fields)
                for i in range(count):
                    if i != old_column:
                        memcpy(out, fields[i], fields[i + 1] - fields[i] - 1)
                        out += fields[i + 1] - fields[i]
                        (out - 1)[0] = c"\t"
                if 0 <= id_column < count and not kind_of_id(
                    fields[id_column], fields[id_column + 1] - 1
                ):
                    out[0] = c"*"
                    out += 1
                elif label < last_label:
                    while label < last_label and label[0] != c"\n":
                        out[0] = label[0]
                        out, label = out + 1, label + 1
                    label += 1
            out[0] = c"\n"
            out += 1
            p = line_end + (line_end < end)
    return result[:out - &buffer[0]].tobytes()
