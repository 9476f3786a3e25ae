"""The numpy side of types.pxd: array aliases, record dtypes and flags."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

MAX_OFFSET = 10
WORD_BITS = np.uint32(0x7FFFFFFF)  # Of an entry in a text; the top bit starts a sentence.
LINE_END, DOCUMENT_START, FIRST_ITEM = range(3)

RECORD = np.dtype(
    [("position", "u4"), ("region_and_spread", "u2"), ("count", "u1"), ("documents", "u1")]
)
CONTENDER = np.dtype(
    [
        ("sub_counts", "f8"),
        ("slot", "u4"),
        ("position", "u4"),
        ("documents", "u4"),
        ("spread", "u1"),
    ]
)
BUCKET = np.dtype([("tags", "u4", 4), ("counts", "u4", 4), ("scores", "f8", 4)])

# Word flags for the n-gram filter: neither end may be a STOP, and some word must be an ANCHOR.
STOP, ANCHOR = 1, 2

MEASURES = ("me", "scp", "dice", "pmi", "ll")  # In the order of Measure in measures.pxd.

# Item flags for the assembler: when a sentence ends after the item, and what the item is like.
ENDS_BEFORE_UPPER, ENDS_BEFORE_LOWER, STARTS_LOWER, LONE_STOP = 1, 2, 4, 8

ROLE = np.dtype([("verb", "u4"), ("partner", "u4"), ("ends_clause", "u4")])
MATCH = np.dtype([("unit", "u4"), ("start", "u4"), ("members", "u4")])
