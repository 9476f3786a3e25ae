"""Leave out the passages that copy earlier ones, since they are no evidence."""

import numpy as np

from senta._core.arrays import Ids
from senta._core.copies import copied_sentences, sentence_keys
from senta.corpus.arcs import BYTES_PER_ARC
from senta.corpus.corpus import Corpus
from senta.engine.text import sentence_stretches
from senta.runtime.resources import Resources
from senta.runtime.runners import run_all

FEWEST_TOKENS_LEFT = 500  # A corpus with less than this besides its copies is counted as it is.
_BYTES_PER_SENTENCE, _BYTES_PER_TOKEN = 70, 5


def without_copies(corpus: Corpus, resources: Resources) -> Corpus:
    if len(corpus) < FEWEST_TOKENS_LEFT:
        return corpus
    tokens, starts, words = corpus.tokens, corpus.sentence_starts, corpus.words.of_type
    is_word, purpose = corpus.is_word.view(np.uint8), "Finding repeated passages"
    resources.store.require(_BYTES_PER_SENTENCE * len(starts), purpose)

    def keys_of(stretch: Ids) -> Ids:
        return sentence_keys(tokens, words, is_word, stretch)

    stretches = sentence_stretches(starts, resources.threads.workers)
    keys = np.concatenate(run_all(resources.threads, keys_of, stretches))
    is_copy = copied_sentences(tokens, words, starts, keys)
    if not is_copy.any() or np.diff(starts)[~is_copy].sum() < FEWEST_TOKENS_LEFT:
        return corpus
    per_token = _BYTES_PER_TOKEN + (BYTES_PER_ARC if corpus.arcs else 0)
    resources.store.require(per_token * len(corpus), purpose)
    return corpus.without(is_copy)
