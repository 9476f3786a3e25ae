"""The kernels' constants and structs, for Python. The .pxd files define and describe them."""

import numpy as np

from senta._core cimport measures, types
from senta._core.frames cimport Tally
from senta._core.grams cimport Contender, Record
from senta._core.linker cimport Role, Use
from senta._core.match cimport Match, Node
from senta._core.sights cimport Portrait, Sight
from senta._core.table cimport Bucket


MAX_OFFSET = types.MAX_OFFSET
WORD_BITS = np.uint32(~types.TOP_BIT)  # Of an entry in a text; the top bit starts a sentence.

LINE_END = types.LINE_END
DOCUMENT_START = types.DOCUMENT_START
FIRST_ITEM = types.FIRST_ITEM

ENDS_BEFORE_UPPER = types.ENDS_BEFORE_UPPER
ENDS_BEFORE_LOWER = types.ENDS_BEFORE_LOWER
STARTS_LOWER = types.STARTS_LOWER
ENDS_BEFORE_DIGIT = types.ENDS_BEFORE_DIGIT
ENDS_BEFORE_OPENER = types.ENDS_BEFORE_OPENER
ENDS_ALWAYS = types.ENDS_ALWAYS
TRAILS = types.TRAILS
STARTS_DIGIT = types.STARTS_DIGIT
STARTS_OPENER = types.STARTS_OPENER
BROKEN_WORD = types.BROKEN_WORD

STOP = types.STOP
ANCHOR = types.ANCHOR

cdef dict measure_names = {
    measures.ME: "me",
    measures.SCP: "scp",
    measures.DICE: "dice",
    measures.PMI: "pmi",
    measures.LOG_LIKELIHOOD: "ll",
}
# A name's index is the number that the kernels take.
MEASURES = tuple([measure_names[number] for number in range(len(measure_names))])

# A view of one struct tells numpy its fields, as the compiler laid them out.
cdef Bucket bucket
cdef Contender contender
cdef Match match
cdef Node node
cdef Portrait portrait
cdef Record record
cdef Role role
cdef Sight sight
cdef Tally tally
cdef Use use
BUCKET = np.asarray(<Bucket[:1]>&bucket).dtype
CONTENDER = np.asarray(<Contender[:1]>&contender).dtype
MATCH = np.asarray(<Match[:1]>&match).dtype
NODE = np.asarray(<Node[:1]>&node).dtype
PORTRAIT = np.asarray(<Portrait[:1]>&portrait).dtype
RECORD = np.asarray(<Record[:1]>&record).dtype
ROLE = np.asarray(<Role[:1]>&role).dtype
SIGHT = np.asarray(<Sight[:1]>&sight).dtype
TALLY = np.asarray(<Tally[:1]>&tally).dtype
USE = np.asarray(<Use[:1]>&use).dtype
