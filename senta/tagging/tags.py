"""A corpus's tags and features, as Universal Dependencies names them."""

from dataclasses import dataclass

import numpy as np

from senta._core.arrays import Indices, Mask
from senta.corpus.corpus import FEATURES, Corpus
from senta.corpus.strings import Attribute
from senta.errors import InputError
from senta.tagging import vabamorf
from senta.tagging.coverage import HOW_TO_TAG, describe_untagged, untagged_documents

UPOS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
    "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
_ALIASES = {"CONJ": "CCONJ"}  # From version 1 of Universal Dependencies.


@dataclass(frozen=True, eq=False)
class Tags:
    """Each mask is by type."""

    analysis: Indices  # An index into `analyses`.
    analyses: list[tuple[str, frozenset[str]]]  # A UPOS tag and its features.

    @staticmethod
    def of(corpus: Corpus) -> "Tags":
        features = Attribute.of(corpus.field(FEATURES))
        pairs = corpus.tags.of_type.astype(np.int64) * len(features.values) + features.of_type
        pairs, analysis = np.unique(pairs, return_inverse=True)
        tags, feature_lists = corpus.tags.lines.tolist(), features.lines.tolist()
        by_vabamorf = _vabamorf_labels(tags) if corpus.settings.language == "et" else set()
        analyses = [
            _universal(tags[tag], feature_lists[listed], tags[tag] in by_vabamorf)
            for tag, listed in zip(*np.divmod(pairs, len(feature_lists) or 1), strict=True)
        ]
        return Tags(analysis, analyses)

    @staticmethod
    def required(corpus: Corpus, who_needs: str) -> "Tags":
        if (untagged := untagged_documents(corpus)).any():
            none = f"{who_needs} part-of-speech tags, and this corpus has none. {HOW_TO_TAG}"
            raise InputError(none if untagged.all() else describe_untagged(corpus, untagged))
        if not (tags := Tags.of(corpus)).cover(corpus):
            raise InputError(
                f"The corpus's tags ({', '.join(corpus.tags.lines.tolist()[:5])}) are not "
                "Universal Dependencies' UPOS. Name the UPOS column with --columns, pass "
                "--language et for Vabamorf's tags, or tag the plain text with --tagger."
            )
        return tags

    def cover(self, corpus: Corpus) -> bool:
        """Whether half its tokens or more have a UPOS tag."""
        return bool(2 * corpus.type_counts[self.tagged(*UPOS)].sum() >= len(corpus))

    @property
    def codes(self) -> Indices:
        """Each type's place in UPOS, from 1. It is 0 for any other tag."""
        places = {tag: place for place, tag in enumerate(UPOS, 1)}
        return np.array([places.get(tag, 0) for tag, _ in self.analyses], np.intp)[self.analysis]

    def tagged(self, *tags: str) -> Mask:
        return np.array([tag in tags for tag, _ in self.analyses], bool)[self.analysis]

    def marked(self, *features: str) -> Mask:
        wanted = frozenset(features)
        has_one = [not listed.isdisjoint(wanted) for _, listed in self.analyses]
        return np.array(has_one, bool)[self.analysis]

    def has(self, *names: str) -> Mask:
        """Whether each type has some value for one of these features."""
        features = frozenset[str]().union(*(listed for _, listed in self.analyses))
        return self.marked(*(feature for feature in features if feature.partition("=")[0] in names))

    def retag(self, types: Mask, tag: str) -> None:
        """They lose their features."""
        self.analysis[types] = len(self.analyses)
        self.analyses.append((tag, frozenset()))


def _vabamorf_labels(tags: list[str]) -> set[str]:
    """A corpus may hold UPOS tags too. X is in both sets, and is Vabamorf's if any label is."""
    labels = {tag for tag in tags if vabamorf.universal(tag)}
    return set() if labels == {"X"} else labels


def _universal(tag: str, features: str, by_vabamorf: bool) -> tuple[str, frozenset[str]]:
    if by_vabamorf:
        tag, features = vabamorf.universal(tag) or (tag, features)
    pairs = (feature.partition("=") for feature in features.split("|"))
    each = (f"{name}={value}" for name, _, values in pairs for value in values.split(","))
    return _ALIASES.get(tag, tag), frozenset(each)
