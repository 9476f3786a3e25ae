"""Cut bytes into items and number them. What an item means is decided later, once per item.

A scanner's output is a stream of ids: LINE_END, DOCUMENT_START, or FIRST_ITEM plus the id of
an item in its own vocabulary. Input has line feeds only, and never ends inside an item.
"""

import re

import numpy as np

cimport cython
from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memchr, memcmp, memcpy, memmove, memset

from senta._core.fields cimport (
    MAX_FIELDS, ROW_HEAD, ROW_LABEL, ROW_NUMBER, ROW_WIDTH, UNNUMBERED, kind_of_id, number_in,
    split_fields, trimmed_line,
)
from senta._core.types cimport DOCUMENT_START, FIRST_ITEM, LINE_END, lowest_bit
from senta._core.vocabulary cimport Vocabulary, resized

cdef extern from "Python.h":
    bint Py_UNICODE_ISSPACE(Py_UCS4) nogil

cdef enum:  # The places in a `columns` array.
    ID, FORM, LEMMA, TAG, FEATURES, MISC, NUMBER, HEAD, RELATION, COLUMN_ROLES

_ATTRIBUTE = re.compile(r"""([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*))""")


class BadLine(ValueError):
    """args: the byte offset of the line in the input, and what is wrong with it."""


@cython.final
cdef class Scanner:
    cdef readonly Vocabulary items
    cdef readonly list names  # Of the documents that the stream starts.
    cdef readonly Vocabulary labels  # Of arcs. The first is empty, and stands for no arc.
    cdef bint has_arcs  # The input is a table with HEAD and RELATION.
    cdef uint32_t* arcs  # Then a row for each token.
    cdef int64_t arc_count, arc_room
    cdef uint32_t* ids
    cdef int64_t size, room
    cdef uint8_t* row  # Scratch: a token's columns joined into an item, or edited input.
    cdef int64_t row_room
    cdef int64_t last_token  # The bytes of `row` that a vertical file's <g/> would glue.

    def __cinit__(self):
        self.items, self.names = Vocabulary(), []
        self.labels = Vocabulary(b"\n")

    def __dealloc__(self):
        free(self.ids)
        free(self.row)
        free(self.arcs)

    def __len__(self):
        return self.size

    def stream(self):
        return np.array(<uint32_t[:self.size]>self.ids) if self.size else np.empty(0, np.uint32)

    def arc_rows(self):
        """For each token its number, its head's number and its label; or None."""
        if not self.has_arcs:
            return None
        if not self.arc_count:
            return np.empty((0, ROW_WIDTH), np.uint32)
        return np.array(<uint32_t[:self.arc_count * ROW_WIDTH]>self.arcs).reshape(-1, ROW_WIDTH)

    def start_document(self, str name):
        self.names.append(name)
        self.push(DOCUMENT_START)

    def words(self, bytes data, bint has_rows=False):
        """Items are runs between white space. With `has_rows`, a NUL starts a nameless document."""
        cdef Py_ssize_t rows = 0
        self.last_token = 0
        cdef const uint8_t* p = data
        cdef const uint8_t* end = p + len(data)
        cdef const uint8_t* stop
        cdef Py_ssize_t size
        with nogil:
            if _next_wide_space(p, end, &size) < end:
                size = end - p
                self.reserve_row(size)
                memcpy(self.row, p, size)
                p, end = self.row, self.row + size
                stop = _next_wide_space(p, end, &size)
                while stop < end:
                    memset(<uint8_t*>stop, c" ", size)
                    stop = _next_wide_space(stop, end, &size)
            while p < end:
                stop = _next_space(p, end)
                if stop > p:
                    self.push(FIRST_ITEM + self.items.intern(p, stop - p, end))
                if stop == end:
                    break
                if stop[0] == c"\n":
                    self.push(LINE_END)
                elif stop[0] == 0 and has_rows:
                    self.push(DOCUMENT_START)
                    rows += 1
                p = stop + 1
        self.names += [""] * rows

    def sentence(self, tokens):
        """Items are the given strings, with a space for any tab or line break in them."""
        cdef const uint8_t* data
        cdef Py_ssize_t length, i
        cdef bint plain
        for token in tokens:
            if not isinstance(token, str):
                raise TypeError(type(token).__name__)
            data = <const uint8_t*>PyUnicode_AsUTF8AndSize(token, &length)
            plain = True
            for i in range(length):
                plain &= data[i] > c"\r"
            if not plain:
                token = token.replace("\t", " ").replace("\n", " ").replace("\r", " ")
                data = <const uint8_t*>PyUnicode_AsUTF8AndSize(token, &length)
            self.push(FIRST_ITEM + self.items.intern(data, length, data + length))
        self.push(LINE_END)

    def types(self, list lines):
        """Items are the given lines, which make one sentence."""
        for item in self.items.add("\n".join([*lines, ""]).encode(errors="replace")).tolist():
            self.push(FIRST_ITEM + item)
        self.push(LINE_END)

    def table(self, bytes data, const int[::1] columns, int width, bint vertical,
              bint lempos, bint blank_breaks):
        """A token a line, in CoNLL-U or a vertical file. LINE_END ends a sentence.

        columns: the index of the id, form, lemma, tag, features, misc, number, head and relation
        fields, or -1. The id must be as in CoNLL-U; the number is what heads refer to.
        width: the fields that a line must have; a vertical file may have more or fewer.
        lempos: lemmas end in a tag, as `go-v` does.
        blank_breaks: a blank line ends a sentence.
        An item is `form TAB glue TAB lemma TAB tag TAB features`, where glue is `+` if no space
        follows.
        """
        if columns.shape[0] != COLUMN_ROLES or not max(columns) < width <= MAX_FIELDS:
            raise ValueError("bad columns")
        cdef const uint8_t* start = data
        cdef const uint8_t* end = start + len(data)
        cdef const uint8_t* p = start
        cdef const uint8_t* line_end
        cdef const uint8_t* last
        cdef const uint8_t* fields[MAX_FIELDS + 2]
        cdef int count, i
        self.has_arcs = columns[HEAD] >= 0 and columns[RELATION] >= 0
        with nogil:
            while p < end:
                line_end = trimmed_line(&p, &last, end)
                if last == p:
                    if blank_breaks:
                        self.push(LINE_END)
                elif vertical and (last - 1)[0] == c">" and _is_tag(p, last):
                    self.tags(p, last)
                elif not vertical and p[0] == c"#":
                    self.comment(p + 1, last)
                else:
                    count = split_fields(p, last, fields)
                    if not vertical and count != width:
                        with gil:
                            raise BadLine(p - start, f"{count} tab-separated fields, not {width}")
                    for i in range(count, width):
                        fields[i + 1] = fields[i] + 1  # Empty, so never read.
                    if columns[ID] < 0:
                        i = 1
                    else:
                        i = kind_of_id(fields[columns[ID]], fields[columns[ID] + 1] - 1)
                    if i < 0:
                        with gil:
                            raise BadLine(p - start, "an ID that is not like 1, 1-2 or 1.1")
                    if i == 2:  # Word 1 starts a sentence even where the blank line was lost.
                        self.push(LINE_END)
                    if i:
                        self.token(fields, &columns[0], lempos, last - p)
                        if self.has_arcs:
                            self.arc(fields, &columns[0], end)
                p = line_end + (line_end < end)

    cdef inline int push(self, int64_t item) except -1 nogil:
        if self.size == self.room:
            self.ids = <uint32_t*>resized(self.ids, (2 * self.room + 1024) * sizeof(uint32_t))
            self.room = 2 * self.room + 1024
        self.ids[self.size] = <uint32_t>item
        self.size += 1
        return 0

    cdef inline int reserve_row(self, int64_t size) except -1 nogil:
        if size > self.row_room:
            self.row = <uint8_t*>resized(self.row, 2 * size)
            self.row_room = 2 * size
        return 0

    cdef int token(
        self, const uint8_t** fields, const int* columns, bint lempos, int64_t line_length
    ) except -1 nogil:
        self.reserve_row(4 * line_length + 16)  # One field may fill all four roles.
        cdef int64_t n = 0, length
        cdef int role, at
        for role in range(FORM, MISC):
            at = columns[role]
            length = fields[at + 1] - fields[at] - 1 if at >= 0 else 0
            if lempos and role == LEMMA and length > 2 and fields[at][length - 2] == c"-":
                length -= 2
            if length:
                memcpy(self.row + n, fields[at], length)
            n += length
            self.row[n] = c"\t"
            n += 1
            if role == FORM:
                at = columns[MISC]
                self.row[n] = c"+"
                n += at >= 0 and _says_no_space(fields[at], fields[at + 1] - 1)
                self.row[n] = c"\t"
                n += 1
        self.last_token = n - 1
        return self.push(FIRST_ITEM + self.items.intern(self.row, n - 1, self.row + n))

    cdef int arc(
        self, const uint8_t** fields, const int* columns, const uint8_t* end
    ) except -1 nogil:
        if self.arc_count == self.arc_room:
            self.arcs = <uint32_t*>resized(
                self.arcs, (2 * self.arc_room + 1024) * ROW_WIDTH * sizeof(uint32_t)
            )
            self.arc_room = 2 * self.arc_room + 1024
        cdef uint32_t* arc = self.arcs + self.arc_count * ROW_WIDTH
        self.arc_count += 1
        cdef int at = columns[NUMBER]
        arc[ROW_NUMBER] = number_in(fields[at], fields[at + 1] - 1) if at >= 0 else UNNUMBERED
        at = columns[HEAD]
        if fields[at + 1] - 1 == fields[at]:  # Some vertical files leave a root's head empty.
            arc[ROW_HEAD] = 0
        else:
            arc[ROW_HEAD] = number_in(fields[at], fields[at + 1] - 1)
        at = columns[RELATION]
        cdef int64_t length = fields[at + 1] - 1 - fields[at]
        if arc[ROW_HEAD] == UNNUMBERED or length == 0 or (length == 1 and fields[at][0] == c"_"):
            arc[ROW_LABEL] = 0
        else:
            arc[ROW_LABEL] = self.labels.intern(fields[at], length, end)
        return 0

    cdef int comment(self, const uint8_t* p, const uint8_t* end) except -1 nogil:
        while p < end and p[0] == c" ":
            p += 1
        if _named(p, end, "newdoc", 6):
            with gil:
                self.start_document(p[:end - p].partition(b"=")[2].decode(errors="replace").strip())
        return 0

    cdef int tags(self, const uint8_t* p, const uint8_t* end) except -1 nogil:
        """A line of one or more structure tags. An attribute's value may hold a `>`."""
        cdef const uint8_t* opening = NULL
        cdef uint8_t quote = 0
        while p < end:
            if not opening:
                opening = p if p[0] == c"<" else NULL
            elif quote and p + 1 < end:
                quote *= p[0] != quote
            elif (p - 1)[0] == c"=" and (p[0] == c'"' or p[0] == c"'"):
                quote = p[0]
            elif p[0] == c">":
                self.tag(opening + 1, p)
                if opening[1] == c"!":  # A comment takes the rest of the line.
                    break
                opening = NULL
            p += 1
        return 0

    cdef int tag(self, const uint8_t* p, const uint8_t* end) except -1 nogil:
        """Act on the structure tag between `<` and `>`. Tags not named here mean nothing."""
        cdef bint opens = p[0] != c"/"
        cdef uint8_t* glue
        p += not opens
        if _named(p, end, "doc", 3) or _named(p, end, "text", 4):
            if not opens:
                return self.push(LINE_END)
            with gil:
                self.start_document(_document_id(p[:end - p].decode(errors="replace")))
        elif (
            _named(p, end, "s", 1) or _named(p, end, "sentence", 8)
            or _named(p, end, "p", 1) or _named(p, end, "paragraph", 9)
        ):
            self.push(LINE_END)
        elif _named(p, end, "g", 1) and self.last_token and self.ids[self.size - 1] >= FIRST_ITEM:
            glue = <uint8_t*>memchr(self.row, c"\t", self.last_token) + 1
            memmove(glue + 1, glue, self.last_token - (glue - self.row))
            glue[0] = c"+"
            self.ids[self.size - 1] = FIRST_ITEM + self.items.intern(
                self.row, self.last_token + 1, self.row + self.last_token + 1
            )
            self.last_token = 0
        return 0


cdef str _document_id(str tag):
    for name, *value in _ATTRIBUTE.findall(tag):
        if name.lower() in ("id", "xml:id"):
            return "".join(value)
    return ""


cdef inline const uint8_t* _next_space(const uint8_t* p, const uint8_t* end) noexcept nogil:
    cdef uint64_t eight, low
    while p < end:
        if end - p >= 8:  # Skip to the first of 8 bytes that is below 0x21.
            memcpy(&eight, p, 8)
            low = (eight - 0x2121212121212121ULL) & ~eight & 0x8080808080808080ULL
            if not low:
                p += 8
                continue
            p += lowest_bit(low) >> 3
        if 0x1C <= p[0] <= c" " or c"\t" <= p[0] <= c"\r" or not p[0]:
            break
        p += 1
    return p


cdef const uint8_t* _next_wide_space(
    const uint8_t* p, const uint8_t* end, Py_ssize_t* size
) noexcept nogil:
    """Find the next space outside ASCII, or stray byte order mark, and its size in UTF-8."""
    cdef uint64_t eight
    cdef Py_UCS4 character
    while end - p >= 2:
        if end - p >= 8:
            memcpy(&eight, p, 8)
            if not eight & 0x8080808080808080ULL:
                p += 8
                continue
        if p[0] == 0xC2 and (p[1] == 0x85 or p[1] == 0xA0):
            size[0] = 2
            return p
        if p[0] >> 4 == 0xE and end - p >= 3 and p[1] >> 6 == 2 and p[2] >> 6 == 2:
            character = (p[0] & 15) << 12 | (p[1] & 63) << 6 | p[2] & 63
            if character >= 0x1680 and (character == 0xFEFF or Py_UNICODE_ISSPACE(character)):
                size[0] = 3
                return p
        p += 1
    return end


cdef inline bint _says_no_space(const uint8_t* p, const uint8_t* end) noexcept nogil:
    while end - p >= 13:
        if p[0] == c"S" and memcmp(p, b"SpaceAfter=No", 13) == 0:
            return True
        p += 1
    return False


cdef inline bint _is_tag(const uint8_t* p, const uint8_t* end) noexcept nogil:
    """Whether a line that ends in `>` is a tag, rather than a token such as `>` or `<3>`."""
    while p[0] <= c" ":
        p += 1
    if p[0] != c"<":
        return False
    cdef uint8_t first = p[1]
    if not (c"a" <= first | 32 <= c"z" or first == c"/" or first == c"?" or first == c"!"):
        return False
    while p < end and p[0] != c" ":
        if p[0] == c"\t":
            return False
        p += 1
    return True


cdef inline bint _named(
    const uint8_t* p, const uint8_t* end, const char* name, Py_ssize_t length
) noexcept nogil:
    """Whether the text starts with this name, in either case."""
    cdef Py_ssize_t i
    if end - p < length:
        return False
    for i in range(length):
        if p[i] | 32 != name[i]:
            return False
    return end - p == length or p[length] <= c" " or p[length] == c"/"
