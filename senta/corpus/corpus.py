"""`Corpus`: documents of sentences of tokens, as integers."""

import os
import re
import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from senta._core.arrays import Ids, Mask, Totals
from senta._core.text import sentence_uses, tally
from senta._core.vocabulary import field, has_alphanumeric
from senta.corpus import container
from senta.corpus.arcs import Arcs, arcs_to_save, saved_arcs
from senta.corpus.container import expect
from senta.corpus.languages import language_data
from senta.corpus.migrations import Header
from senta.corpus.strings import Attribute, Lines, as_lines, normalise, plain_letters, usual

MAX_TOKENS = 4_000_000_000  # Positions are 32 bits wide.
EDITION = 2
_TOKENS_AT_A_TIME = 1 << 16
_PARSED_SHARE = 0.9

# A type is one distinct token with all that is known about it: a line of these fields, of which
# the last ones may be missing. GLUE is `+` when no space follows the token.
FORM, GLUE, LEMMA, TAG, FEATURES = range(5)
NO_LEMMA = ("", "_", "<unknown>")  # The last is TreeTagger's.


@dataclass(frozen=True)
class ReadSettings:
    """How a corpus was read."""

    format: str | None = None
    language: str | None = None
    tagger: str | None = None
    columns: str | None = None
    encoding: str | None = None
    lowercase: bool = True
    dedupe: bool = False
    # What a token counts as: its "word", its "lemma", or the "usual lemma" of its word, which is
    # the same wherever a tagger wavers.
    by: str = "word"
    text_column: str | None = None
    # Which edition of the rules for tokens, lines and spelling. Saved files keep their own, so
    # that saved units go on matching the text that they came from.
    edition: int = EDITION

    def as_options(self) -> Header:
        """By the names of the public parameters, which saved files hold too."""
        names = ("format", "language", "tagger", "columns", "text_column", "encoding", "lowercase")
        return {name: getattr(self, name) for name in (*names, "dedupe", "by", "edition")}

    def normalise(self, text: str) -> str:
        """Spellings as words. Works alike on one token and on many lines of them."""
        if self.edition > 1 and not text.isascii():
            text = plain_letters(text)
        if self.edition > 1 and self.lowercase:
            for capital, small in language_data(self.language).small_letters.items():
                text = text.replace(capital, small)
        return normalise(text, self.lowercase)


def lemmas_in(types: Lines, language: str | None) -> str:
    """As lines. Of Korp's `|first|second|`, the first."""
    lemmas = field(types.data, LEMMA)
    for mark in language_data(language).lemma_marks:
        lemmas = lemmas.replace(mark.encode(), b"")
    text = lemmas.decode()
    return re.sub(r"(?m)^\|([^|\n]*).*", r"\1", text) if "|" in text else text


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """An encoded corpus, as `senta.read` returns it. `len` gives its number of tokens."""

    tokens: Ids  # The type at each position.
    sentence_starts: Ids  # Rising positions, ending with the number of tokens.
    document_starts: Ids  # Likewise; each one also starts a sentence.
    types: Lines
    document_names: Lines
    settings: ReadSettings
    # For annotating tokenised text line by line: the sentences before each empty line. Not saved.
    blank_lines: Ids | None = None
    inputs: tuple[Path, ...] = ()  # What it was read from. Not saved.
    read_as: tuple[str, ...] = ()  # For the summary, where a name misled. Not saved.
    arcs: Arcs | None = None  # None if no token has one.

    def __len__(self) -> int:
        return len(self.tokens)

    def __repr__(self) -> str:
        return (
            f"<Corpus: {len(self):,} tokens, {len(self.sentence_starts) - 1:,} sentences, "
            f"{len(self.document_starts) - 1:,} documents>"
        )

    def field(self, index: int) -> bytes:
        """One field of every type, as lines."""
        return field(self.types.data, index)

    @cached_property
    def forms(self) -> Lines:
        """Each type's original spelling."""
        return Lines(self.field(FORM))

    @cached_property
    def glued(self) -> Mask:
        """Whether each type has no space after it."""
        return np.diff(Lines(self.field(GLUE)).starts) > 1

    @cached_property
    def normal_forms(self) -> Attribute:
        """Each type's normalised spelling, whatever it counts as."""
        return Attribute.of(self.settings.normalise(self.forms.data.decode()).encode())

    @cached_property
    def words(self) -> Attribute:
        """What each type counts as, in counting, matching, examples and annotation alike."""
        if self.settings.by == "word":
            return self.normal_forms
        lemmas, lacking = self._lemmas, np.flatnonzero(self.lacks_a_lemma)
        of_type = lemmas.of_type.copy()
        of_type[lacking] = len(lemmas.values) + np.arange(len(lacking))
        spellings = (lemmas.lines.data + self.forms.take(lacking).data).decode()
        distinct = Attribute.of(self.settings.normalise(spellings).encode())
        words = Attribute(distinct.values, distinct.of_type[of_type])
        if self.settings.by == "lemma":
            return words
        forms = self.normal_forms.of_type
        return Attribute(words.values, usual(words.of_type, forms, self.type_counts)[forms])

    @cached_property
    def _lemmas(self) -> Attribute:
        return Attribute.of(lemmas_in(self.types, self.settings.language).encode())

    @cached_property
    def lacks_a_lemma(self) -> Mask:
        """For each type."""
        return np.isin(self._lemmas.of_type, self._lemmas.values.find(as_lines(NO_LEMMA)))

    def counted_by(self, by: str) -> "Corpus":
        if by == self.settings.by:
            return self
        other = replace(self, settings=replace(self.settings, by=by))
        unchanged = {
            "forms",
            "normal_forms",
            "glued",
            "tags",
            "is_tagged",
            "type_counts",
            "_lemmas",
        }
        shared = unchanged & vars(self).keys()
        vars(other).update({name: vars(self)[name] for name in shared})
        return other

    @cached_property
    def is_member(self) -> Mask:
        """Whether each word has a letter or digit."""
        return has_alphanumeric(self.words.lines.data.decode())

    @cached_property
    def is_word(self) -> Mask:
        """`is_member` for each type."""
        return self.is_member[self.words.of_type]

    @cached_property
    def tags(self) -> Attribute:
        return Attribute.of(self.field(TAG))

    @cached_property
    def type_counts(self) -> Totals:
        return tally(self.tokens, len(self.types))

    @cached_property
    def is_tagged(self) -> Mask:
        """Whether each type has a part of speech."""
        has_tag = np.array([tag not in ("", "_") for tag in self.tags.lines.tolist()], bool)
        return has_tag[self.tags.of_type]

    @cached_property
    def is_parsed(self) -> bool:
        """Whether nearly all tokens have an arc."""
        if self.arcs is None:
            return False
        return bool(np.count_nonzero(self.arcs.relations) >= _PARSED_SHARE * len(self))

    @cached_property
    def _sentence_uses(self) -> Ids:
        return sentence_uses(self.tokens, self.words.of_type, self.sentence_starts)

    @property
    def usual_repeats(self) -> int:
        """How often the median distinct sentence occurs."""
        return int(np.median(self._sentence_uses[~self.repeats])) if len(self) else 1

    @cached_property
    def repeats(self) -> Mask:
        """Whether each sentence has the same words as an earlier one."""
        is_repeat: Mask = self._sentence_uses == 0
        return is_repeat

    @cached_property
    def repeated_share(self) -> float:
        """Of the tokens."""
        return float(np.diff(self.sentence_starts)[self.repeats].sum() / max(len(self), 1))

    @cached_property
    def fingerprint(self) -> int:
        """A checksum of its words and sentences, whatever format they came in."""
        words = self.words.lines.data.split(b"\n")[:-1]
        of_type = np.fromiter(map(zlib.crc32, words), np.uint32)[self.words.of_type]
        checksum = zlib.crc32(self.sentence_starts.data)
        for first in range(0, len(self), _TOKENS_AT_A_TIME):
            tokens = self.tokens[first : first + _TOKENS_AT_A_TIME]
            checksum = zlib.crc32(of_type.take(tokens).data, checksum)
        return checksum

    @property
    def line_starts(self) -> Ids:
        """`sentence_starts`, with an empty sentence for each of `blank_lines`."""
        if self.blank_lines is None:
            return self.sentence_starts
        before = self.blank_lines.astype(np.intp)
        return np.insert(self.sentence_starts, before, self.sentence_starts[before])

    def deduplicated(self) -> "Corpus":
        return replace(self.without(self.repeats), settings=replace(self.settings, dedupe=True))

    def without(self, sentences: Mask) -> "Corpus":
        lengths = np.diff(self.sentence_starts)
        kept_before = np.concatenate([[0], np.cumsum(lengths * ~sentences)]).astype(np.uint32)
        is_kept = np.repeat(~sentences, lengths)
        rest = replace(
            self,
            tokens=self.tokens[is_kept],
            arcs=self.arcs.only(is_kept) if self.arcs else None,
            sentence_starts=kept_before[np.concatenate([~sentences, [True]])],
            document_starts=kept_before[
                np.searchsorted(self.sentence_starts, self.document_starts)
            ],
            blank_lines=None,
        ).without_empty_documents()
        # What depends on the types alone need not be worked out again.
        shared = {"forms", "normal_forms", "words", "is_member", "is_word"} & vars(self).keys()
        vars(rest).update({name: vars(self)[name] for name in shared})
        return rest

    def without_empty_documents(self) -> "Corpus":
        kept = np.diff(self.document_starts) > 0
        return replace(
            self,
            document_starts=self.document_starts[np.concatenate([kept, [True]])],
            document_names=self.document_names.take(np.flatnonzero(kept)),
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the corpus, whole or not at all, for `senta.read` to open again."""
        arrays: container.Contents = {
            "tokens": self.tokens,
            "sentence_starts": self.sentence_starts,
            "document_starts": self.document_starts,
            "types": self.types.data,
            "document_names": self.document_names.data,
            **arcs_to_save(self.arcs),
        }
        container.save(path, "corpus", self.settings.as_options(), arrays, self.inputs)

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> "Corpus":
        """Map a saved corpus, having checked everything that the kernels rely on."""
        inputs = (Path(path).absolute(),)
        with container.opened(path, "corpus") as (settings, arrays):
            numbers = [arrays[name] for name in ("tokens", "sentence_starts", "document_starts")]
            types, names = (
                Lines(container.lines_in(arrays[n])) for n in ("types", "document_names")
            )
            tokens, sentences, documents = numbers
            expect(all(array.dtype == np.uint32 and array.ndim == 1 for array in numbers))
            expect(not len(tokens) or tokens.max() < len(types))
            for starts in (sentences, documents):
                expect(starts[0] == 0 and starts[-1] == len(tokens))
                expect((starts[1:] > starts[:-1]).all())
            expect((sentences[np.searchsorted(sentences, documents)] == documents).all())
            expect(len(names) == len(documents) - 1)
            reading, arcs = ReadSettings(**settings), saved_arcs(arrays, sentences)
            return cls(
                tokens, sentences, documents, types, names, reading, inputs=inputs, arcs=arcs
            )
