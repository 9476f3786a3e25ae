"""The tokens behind units that count lemmas or words: their usual tags, and how to cite them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from senta._core.arrays import Flags, Ids, Mask, Records, Shapes
from senta._core.count import positions_of
from senta._core.survey import GLANCE, TOKEN, Mark, Sort, Survey
from senta._core.vocabulary import Vocabulary, letter_profile
from senta.corpus.corpus import Corpus
from senta.corpus.strings import Attribute, Lines
from senta.methods.ngrams.elision import ends_in_elision
from senta.methods.ngrams.ranges import walk_ranges
from senta.runtime.resources import Resources
from senta.runtime.runners import Threads, run_all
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
_JOINTS = b",\n;\n:\n-\n/\n"
_ROWS_AT_A_TIME = 1 << 14
_BYTES_PER_UNIT, _BYTES_PER_TOKEN = 300, 4


class Coded(NamedTuple):
    """A text whose frequent words are their ranks."""

    text: Ids
    word_counts: Ids  # By rank.
    size: int  # No code is as high.


class Surveyor:
    def __init__(self, corpus: Corpus, tags: Tags, threads: Threads, looks_round: bool) -> None:
        """`looks_round`: glances are to have the shares that rank terms."""
        self._corpus, self._tags, self._threads = corpus, tags, threads
        self._looks_round = looks_round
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
        needed = _BYTES_PER_UNIT * len(shapes) + _BYTES_PER_TOKEN * len(self._corpus)
        resources.store.require(needed, "Surveying the units")
        (text, counts, size), types, tokens = coded, self._corpus.tokens, self.tokens

        def glance(rows: slice) -> Records:
            words = ranks[rows]
            positions = positions_of(text, counts, words[0, 0], words[-1, 0] + 1)
            survey = Survey(text, counts, types, tokens, size, self._looks_round)
            return survey.glance(positions, words, shapes[rows])

        parts = walk_ranges(ranks[:, 0], counts, 3 * resources.threads.workers)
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
        """Each unit as its cited use has it. A gap shows as `…`, unless one joint fills it."""
        corpus, cited = self._corpus, glances["cited"]
        is_capitalised = self.tokens["marks"][:-1] & Mark.CAPITALISED > 0
        lowered = np.flatnonzero(is_capitalised & ~self._usually(is_capitalised))
        in_lower_case = corpus.forms.take(lowered).data.decode().lower().encode()
        spellings = Lines(corpus.forms.data + in_lower_case + _GAP)
        as_first = np.arange(len(corpus.types), dtype=np.uint32)
        as_first[lowered] = len(corpus.types) + np.arange(len(lowered))
        is_glued = corpus.glued | ends_in_elision(corpus.forms, corpus.settings)
        spaces = np.where(is_glued, ord(_NO_SPACE), ord(" ")).astype(np.uint8)
        is_joint, gap = Vocabulary(_JOINTS).find(corpus.forms.data) >= 0, len(spellings) - 1

        def spell(first: int) -> bytes:
            rows = slice(first, first + _ROWS_AT_A_TIME)
            spans = np.frexp(shapes[rows])[1]
            starts = np.concatenate([[0], np.cumsum(spans)])
            offsets = np.arange(starts[-1]) - np.repeat(starts[:-1], spans)
            shown = corpus.tokens.take(np.repeat(cited[rows], spans) + offsets)
            after = spaces.take(shown)
            is_skipped = np.repeat(shapes[rows], spans) >> offsets & 1 == 0
            is_wide = np.roll(is_skipped, 1) | np.roll(is_skipped, -1)  # No unit ends in a gap.
            is_gap = is_skipped & (is_wide | ~is_joint.take(shown))
            # A capital in the first word alone may only open a sentence or a heading.
            capitals = np.cumsum(is_capitalised.take(shown))
            opens = starts[:-1][capitals[starts[1:] - 1] == capitals[starts[:-1]]]
            shown[opens] = as_first[shown[opens]]
            shown[is_gap], after[is_gap | np.roll(is_gap, -1)] = gap, ord(" ")
            kept = ~(is_gap & np.roll(is_gap, 1))
            starts = np.concatenate([[0], np.cumsum(kept)])[starts]
            return spellings.grouped(shown[kept], starts, after[kept]).replace(_NO_SPACE, b"")

        return Lines(
            b"".join(run_all(self._threads, spell, range(0, len(shapes), _ROWS_AT_A_TIME)))
        )

    def _usually(self, types: Mask) -> Mask:
        """For each type: whether most uses of its word are of these types."""
        words, counts = self._corpus.words.of_type, self._corpus.type_counts
        is_usual: Mask = (2 * np.bincount(words, counts * types) > np.bincount(words, counts))[
            words
        ]
        return is_usual
