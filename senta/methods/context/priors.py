"""Fixed log odds against what the novels of the fit could not teach the model to avoid."""

import numpy as np

from senta._core.arrays import Floats, Singles
from senta._core.vocabulary import letter_profile
from senta.corpus.corpus import Corpus
from senta.methods.context.describing import Listed
from senta.methods.context.headwords import elided
from senta.methods.context.profiles import Profiles

_FOR_CAPITALS, _FOR_A_DIGIT, _FOR_ONE_WORD, _FOR_A_LABEL = -1.0, -4.0, -3.0, -6.0
_LABEL_USES, _LABEL_SHARE = 10, 0.95


def priors(
    corpus: Corpus, profiles: Profiles, units: Listed, sentence_share: Singles
) -> dict[str, Floats]:
    """By the words that explain each."""
    ranked, words = profiles.word_of_code[: len(profiles.word_counts)], corpus.words
    capitalised = corpus.type_counts * letter_profile(corpus.forms.data)[2]
    capitals = np.bincount(words.of_type, capitalised)[ranked] / np.maximum(profiles.word_counts, 1)
    has_digit = letter_profile(words.lines.take(ranked).data)[1] > 0
    capitals[0], has_digit[0] = 1, False  # Padding.
    columns = units.words.T.astype(np.intp, order="C")
    is_one_word = (units.shapes == 0b11) & elided(corpus)[ranked][columns[0]]
    is_label = (sentence_share > _LABEL_SHARE) & (units.counts["count"] >= _LABEL_USES)
    return {
        "its capitals, as in a name": _FOR_CAPITALS * capitals[columns].min(0),
        "its digit": _FOR_A_DIGIT * has_digit[columns].any(0),
        "being written as one word": _FOR_ONE_WORD * is_one_word,
        "always being a sentence by itself, like a heading or a label": _FOR_A_LABEL * is_label,
    }
