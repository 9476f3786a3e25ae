"""Which documents of a corpus lack tags."""

import numpy as np

from senta._core.arrays import Mask
from senta.corpus.corpus import Corpus

HOW_TO_TAG = (
    'For Estonian pass --language et (pip install ".[et]"). For another language name a spaCy '
    'pipeline, as in --tagger en_core_web_sm (pip install ".[spacy]"), or give CoNLL-U.'
)


def untagged_documents(corpus: Corpus) -> Mask:
    """Whether each document has no part of speech on any token."""
    firsts = corpus.document_starts[:-1].astype(np.intp)
    if corpus.is_tagged.all():
        return np.zeros(len(firsts), bool)
    if not corpus.is_tagged.any():
        return np.ones(len(firsts), bool)
    return ~np.logical_or.reduceat(corpus.is_tagged[corpus.tokens], firsts)


def describe_untagged(corpus: Corpus, untagged: Mask) -> str:
    """For a corpus of which only a part has tags."""
    return (
        f"{corpus.document_names[int(untagged.argmax())]} has no part-of-speech tags "
        f"({untagged.sum():,} of the {len(untagged):,} documents have none), and no tagger has "
        f"given it any. {HOW_TO_TAG} Or leave the untagged documents out."
    )
