import numpy as np

MAX_OFFSET: int
WORD_BITS: np.uint32

LINE_END: int
DOCUMENT_START: int
FIRST_ITEM: int

ENDS_BEFORE_UPPER: int
ENDS_BEFORE_LOWER: int
STARTS_LOWER: int
ENDS_BEFORE_DIGIT: int
ENDS_BEFORE_OPENER: int
ENDS_ALWAYS: int
TRAILS: int
STARTS_DIGIT: int
STARTS_OPENER: int
BROKEN_WORD: int

STOP: int
ANCHOR: int

MEASURES: tuple[str, ...]

BUCKET: np.dtype[np.void]
CONTENDER: np.dtype[np.void]
MATCH: np.dtype[np.void]
NODE: np.dtype[np.void]
PORTRAIT: np.dtype[np.void]
RECORD: np.dtype[np.void]
ROLE: np.dtype[np.void]
SIGHT: np.dtype[np.void]
TALLY: np.dtype[np.void]
USE: np.dtype[np.void]
