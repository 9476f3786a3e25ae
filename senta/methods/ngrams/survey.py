"""The tokens behind units that count lemmas or words: their usual tags, and how to cite them."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from senta._core.arrays import Flags, Ids, Indices, Mask, Records, Shapes
from senta._core.count import positions_of
from senta._core.survey import GLANCE, TOKEN, Mark, Sort, Survey
from senta._core.vocabulary import letter_profile
from senta.corpus.corpus import Corpus
from senta.corpus.strings import Attribute, Lines
from senta.methods.ngrams.elision import ends_in_elision
from senta.runtime.resources import Resources
from senta.runtime.runners import run_all
from senta.tagging.tags import Tags

NO_TAG = 255  # Pads a row of tags.
_SORTS = {
    Sort.NOUN: ("NOUN", "PROPN"),
    Sort.ADJECTIVE: ("ADJ",),
    Sort.DETERMINER: ("DET",),
    Sort.ADPOSITION: ("ADP",),
    Sort.VERB: ("VERB",),
    Sort.NUMBER: ("NUM",),
}
_GAP, _NO_SPACE = "…\n".encode(), b"\r"  # No token holds the latter.
_BYTES_PER_UNIT, _BYTES_PER_TOKEN = 300, 4


class Coded(NamedTuple):
    """A text whose frequent words are their ranks."""

    text: Ids
    word_counts: Ids  # By rank.
    size: int  # No code is as high.


class Surveyor:
    def __init__(self, corpus: Corpus, tags: Tags) -> None:
        self._corpus, self._tags = corpus, tags
        self._spellings = Attribute.of(corpus.forms.data)

    @cached_property
    def tokens(self) -> Records:
        """By type, and one spare, so that it is never empty."""
        corpus, tags = self._corpus, self._tags
        tokens = np.zeros(len(corpus.types) + 1, TOKEN)
        own = tokens[:-1]
        own["spelling"], own["tag"], own["sort"] = self._spellings.of_type, tags.codes, Sort.OTHER
        for sort, names in _SORTS.items():
            own["sort"][tags.tagged(*names)] = sort
        own["sort"][~corpus.is_word] = Sort.EDGE
        forms = corpus.settings.normalise(self._spellings.lines.data.decode()).encode()
        as_word = corpus.words.values.find(forms)[self._spellings.of_type]
        is_participle = tags.marked("VerbForm=Part", "VerbForm=Ger")
        marks = {
            Mark.IS_LEMMA: as_word == corpus.words.of_type,
            Mark.HAS_CASE: tags.has("Case"),
            Mark.NOMINATIVE: tags.marked("Case=Nom"),
            Mark.GENITIVE: tags.marked("Case=Gen"),
            Mark.PLURAL: tags.marked("Number=Plur"),
            Mark.PREDICATES: tags.tagged("VERB", "AUX") & ~is_participle,
            Mark.CAPITALISED: letter_profile(corpus.forms.data)[2] > 0,
        }
        own["marks"] = sum(mask * np.uint8(mark) for mark, mask in marks.items())
        return tokens

    def glances(self, coded: Coded, ranks: Ids, shapes: Shapes, resources: Resources) -> Records:
        """Of units that are sorted by their first rank."""
        size = _BYTES_PER_UNIT * len(shapes) + _BYTES_PER_TOKEN * len(self._corpus)
        resources.store.require(size, "Surveying the units")
        text, counts, types, tokens = (
            coded.text,
            coded.word_counts,
            self._corpus.tokens,
            self.tokens,
        )

        def glance(rows: slice) -> Records:
            words = ranks[rows]
            positions = positions_of(text, counts, words[0, 0], words[-1, 0] + 1)
            survey = Survey(text, counts, types, tokens, coded.size)
            return survey.glance(positions, words, shapes[rows])

        parts = _parts(ranks[:, 0], 2 * resources.threads.workers)
        return np.concatenate([np.zeros(0, GLANCE), *run_all(resources.threads, glance, parts)])

    def usual_tags(self, glances: Records, shapes: Shapes) -> Flags:
        """A row for each unit, as pattern.py takes them."""
        sizes = np.bitwise_count(shapes)
        tags = np.full((len(shapes), sizes.max(initial=1)), NO_TAG, np.uint8)
        rest = shapes.astype(np.intp)
        for column in tags.T:
            rows = np.flatnonzero(rest)
            offsets = np.bitwise_count((rest[rows] & -rest[rows]) - 1)
            column[rows] = self.tokens["tag"][self._corpus.tokens[glances["usual"][rows] + offsets]]
            rest &= rest - 1
        return tags

    def headwords(self, glances: Records, shapes: Shapes) -> Lines:
        """Each unit as its cited use has it. A skipped word shows as `…`."""
        corpus, spellings = self._corpus, self._spellings
        spans, cited = np.frexp(shapes)[1], glances["cited"]
        starts = np.concatenate([[0], np.cumsum(spans)])
        offsets = np.arange(starts[-1]) - np.repeat(starts[:-1], spans)
        types = corpus.tokens[np.repeat(cited, spans) + offsets]
        shown = spellings.of_type[types]
        # A capital in the first word alone may only open a sentence or a heading.
        capitals = np.cumsum(self.tokens["marks"][types] & Mark.CAPITALISED > 0)
        opens = starts[:-1][capitals[starts[1:] - 1] == capitals[starts[:-1]]]
        shown[opens] = self._inside_a_sentence[shown[opens]]
        is_skipped = (np.repeat(shapes, spans) >> offsets & 1 == 0) & corpus.is_word[types]
        shown[is_skipped] = len(spellings.values)
        spaces = np.where(self._is_glued[types] & ~is_skipped, ord(_NO_SPACE), ord(" "))
        text = Lines(spellings.lines.data + _GAP).grouped(shown, starts, spaces.astype(np.uint8))
        return Lines(text.replace(_NO_SPACE, b""))

    @cached_property
    def _is_glued(self) -> Mask:
        return self._corpus.glued | ends_in_elision(self._corpus.forms, self._corpus.settings)

    @cached_property
    def _inside_a_sentence(self) -> Indices:
        """For each spelling: its lower-case one if that is no rarer, and else itself."""
        spellings = self._spellings
        uses = np.append(np.bincount(spellings.of_type, self._corpus.type_counts), 0)
        lower = spellings.values.find(spellings.lines.data.decode().lower().encode())
        return np.where(uses[lower] >= uses[:-1], lower, np.arange(len(lower)))


def _parts(firsts: Ids, parts: int) -> list[slice]:
    """Of about as many units. All those of one first word stay together."""
    cuts = np.searchsorted(firsts, firsts[:: len(firsts) // parts + 1])
    return [slice(*span) for span in pairwise(sorted({*cuts.tolist(), len(firsts)}))]
