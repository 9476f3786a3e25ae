"""Words that lose a vowel and are written on to the next, as `l'` is."""

import numpy as np

from senta._core.arrays import Mask
from senta.corpus.corpus import ReadSettings
from senta.corpus.languages import language_data
from senta.corpus.strings import Lines


def ends_in_elision(words: Lines, reading: ReadSettings) -> Mask:
    has_apostrophe = np.frombuffer(words.data, np.uint8)[words.starts[1:] - 2] == ord("'")
    is_more_than_that: Mask = has_apostrophe & (np.diff(words.starts) > len("'\n"))
    return is_more_than_that & bool(language_data(reading.language).elided)
