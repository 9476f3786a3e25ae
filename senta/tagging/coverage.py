"""Which documents of a corpus lack tags or lemmas."""

import numpy as np

from senta._core.arrays import Mask
from senta.corpus.corpus import Corpus

HOW_TO_TAG = (
    'For Estonian pass --language et (pip install ".[et]"). For another language name a spaCy '
    'pipeline, as in --tagger en_core_web_sm (pip install ".[spacy]"), or give CoNLL-U.'
)
_LONGEST_UNKNOWN_TEXT = 50  # Tokens. A lemmatiser may know no word of a shorter document.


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


def lack_of_lemmas(corpus: Corpus) -> str | None:
    """Why its lemmas cannot be counted, if so. Forms among them would split each unit's count."""
    lacking = corpus.lacks_a_lemma
    if 2 * corpus.type_counts[lacking].sum() > len(corpus):
        return f"most of this text has none. {HOW_TO_TAG}"
    if not lacking.any():
        return None
    starts = corpus.document_starts.astype(np.intp)
    has_none = np.logical_and.reduceat(lacking[corpus.tokens], starts[:-1])
    is_skipped = untagged_documents(corpus) | (np.diff(starts) >= _LONGEST_UNKNOWN_TEXT)
    if not len(documents := np.flatnonzero(has_none & is_skipped)):
        return None
    return (
        f"{corpus.document_names[documents[0]]} has no lemmas ({len(documents):,} of the "
        f"{len(has_none):,} documents have none). {HOW_TO_TAG} Or leave those documents out."
    )
