"""SENTA: the contiguous and gapped n-grams whose association is a local maximum."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import ClassVar, Self

import numpy as np

from senta._core.arrays import Ids, Indices, Mask, Records, Shapes
from senta._core.layout import MAX_OFFSET, MEASURES
from senta._core.match import Matcher
from senta._core.text import encode
from senta._core.vocabulary import Vocabulary
from senta.corpus.corpus import Corpus
from senta.corpus.migrations import Header
from senta.corpus.strings import Lines, as_lines
from senta.engine.explain import Explainer, Explanation
from senta.engine.schedule import elect
from senta.engine.shapes import Rules, Sieve
from senta.engine.text import Alphabet, Text
from senta.errors import InputError, ParameterError, check_choice, check_integer
from senta.methods.base import Finder, Members, Method, Patterns, Search, members_of, spelt
from senta.methods.ngrams import pattern as tag_patterns
from senta.methods.ngrams.lemmas import Lemmatiser
from senta.methods.ngrams.survey import Coded, Surveyor
from senta.ranking.formula import Formula
from senta.ranking.lexicon import Lexicon, marks
from senta.ranking.rank import Candidates
from senta.runtime.memory import Stored
from senta.runtime.resources import Resources
from senta.table import ELECTED, HEADWORD, Column, UnitTable, converted, present_words
from senta.tagging.coverage import lack_of_lemmas
from senta.tagging.tags import Tags

# Bytes for the task graph and its small arrays, which the store does not see.
_TASKS_PER_TOKEN, _TASKS_AT_MOST = 80, 24_000_000
_BYTES_PER_ROW = 300  # For each unit, until it is scored.
# Bytes of the arrays that `Text.of` and `Formula.of` work with.
_PER_TYPE, _PER_TYPE_AND_THREAD, _PER_SPELLING_BYTE, _PER_FREQUENT_WORD = 56, 8, 5, 120


@dataclass(frozen=True, kw_only=True)
class Senta(Method):
    name: ClassVar[str] = "senta"
    kind: ClassVar[str] = "units"
    has_offsets: ClassVar[bool] = True
    ways_to_count: ClassVar[tuple[str, ...]] = ("word", "lemma")

    window: int
    max_gap: int | None
    stopwords: tuple[str, ...] = ()  # Normalised.
    pattern: str | None = None

    @classmethod
    def checked(cls, settings: Header) -> Self:
        window, max_gap = settings["window"], settings["max_gap"]
        if not isinstance(window, int | np.integer) or window not in (2, 4, 6, 8, 10):
            raise ParameterError(f"window must be an even number from 2 to 10, not {window!r}")
        if settings["pattern"] is not None:
            tag_patterns.parsed(settings["pattern"])
        return cls(
            by=check_choice("by", settings["by"], cls.ways_to_count),
            pattern=settings["pattern"],
            window=int(window),
            max_gap=None if max_gap is None else check_integer("max_gap", max_gap, 0),
            max_size=check_integer("max_size", settings["max_size"], 2, MAX_OFFSET + 1),
            min_count=int(settings.get("min_count", cls.min_count)),
            measure=check_choice("measure", settings["measure"], MEASURES),
            stopwords=tuple(settings.get("stopwords", ())),
        )

    def settings(self) -> Header:
        names = ("window", "max_gap", "max_size", "min_count", "measure", "stopwords")
        return {"method": self.name} | {
            name: getattr(self, name) for name in (*names, "by", "pattern")
        }

    @property
    def rules(self) -> Rules:
        return Rules(self.window, self.max_gap, self.max_size, self.min_count, self.measure)

    def columns(self, lexicon: Lexicon | None) -> tuple[Column, ...]:
        return *self.rules.columns, *self._headwords, *marks(lexicon)

    @property
    def _headwords(self) -> tuple[Column, ...]:
        return (HEADWORD,) if self.counts_lemmas else ()

    def patterns(self, table: UnitTable) -> Patterns:
        return _patterns(table.words, table.rows["words"], table.rows["shape"])

    def on(self, corpus: Corpus) -> Search:
        return NgramSearch(self, corpus)

    def start(self, corpus: Corpus, resources: Resources) -> Search:
        if self.counts_lemmas and (lack := lack_of_lemmas(corpus)):
            raise InputError(f"A list that counts by lemma needs lemmas, and {lack}")
        return super().start(corpus, resources)


@dataclass(frozen=True, kw_only=True)
class Every(Senta):
    """Every candidate, for those who count lexical bundles."""

    name: ClassVar[str] = "all"

    @property
    def rules(self) -> Rules:
        return replace(super().rules, sieve=Sieve(), further=(ELECTED,))

    def columns(self, lexicon: Lexicon | None) -> tuple[Column, ...]:
        return *self.rules.columns, ELECTED, *self._headwords, *marks(lexicon)


class NgramSearch(Search):
    method: Senta

    def __init__(self, method: Senta, corpus: Corpus) -> None:
        self.method, self.corpus, self.words = method, corpus, corpus.words.lines
        self._text_of_all_words: Text | None = None

    @cached_property
    def tags(self) -> Tags:
        return Tags.of(self.corpus)

    @property
    def pattern(self) -> str | None:
        return self.method.pattern

    @cached_property
    def alphabet(self) -> Alphabet:
        return Alphabet.plain(self.corpus, self.method.stopwords)

    def word_ids(self, words: Iterable[str]) -> Indices:
        return self.corpus.words.values.find(as_lines(words))

    def rows_of(self, entries: Sequence[str], table: UnitTable) -> Indices:
        listed, tokens = Vocabulary(table.phrases().data), [*map(self.tokens, entries)]

        def rows_with(phrases: Iterable[list[str]]) -> Indices:
            return listed.find(as_lines(spelt(members_of(words)) for words in phrases))

        rows = rows_with(tokens)
        if not self.method.counts_lemmas:
            return rows
        rows = np.where(rows >= 0, rows, rows_with(map(self._lemmatiser.lemmas, tokens)))
        as_spelt = self.row_spelt(entries, table)
        return np.where(as_spelt >= 0, as_spelt, rows)

    def row_spelt(self, entries: Sequence[str], table: UnitTable) -> Indices:
        if self.method.counts_lemmas:
            return self._row_by_phrase_or_headword(entries, table)
        return super().row_spelt(entries, table)

    @cached_property
    def _lemmatiser(self) -> Lemmatiser:
        return Lemmatiser(self.corpus)

    def has_token(self, spelling: str) -> bool:
        is_a_form = self.method.counts_lemmas and self._lemmatiser.has_form(spelling)
        return is_a_form or super().has_token(spelling)

    def counted_as(self, word: str) -> str:
        return self._lemmatiser.lemmas([word])[0] if self.method.counts_lemmas else word

    def reading(self, phrase: str) -> list[str]:
        tokens = self.tokens(phrase)
        return self._lemmatiser.reading(tokens) if self.method.counts_lemmas else tokens

    def roles(self, rows: Records) -> dict[str, Ids]:
        last = np.bitwise_count(rows["shape"])[:, None] - 1
        return {"first": rows["words"][:, :1], "last": np.take_along_axis(rows["words"], last, 1)}

    def types_of(self, word: int) -> Mask:
        uses: Mask = self.corpus.words.of_type == word
        return uses

    def find(self, resources: Resources, for_refit: bool) -> Candidates:
        text = self.text(self.method.min_count, resources)
        size = self._bytes_for_types(resources) + _PER_FREQUENT_WORD * len(text.words)
        resources.store.require(size, "Weighing the words")
        formula = Formula.of(self.corpus, self.alphabet, text, resources.threads)
        parts = elect(text, self.method.rules, formula, resources)
        if not (self.method.counts_lemmas or self.pattern):
            return Candidates(parts)
        rows, ranks = self.by_first_word(parts, text.words, resources)
        surveyor, coded = self.surveyor(resources), Coded(text.ranks, text.counts, len(text.counts))
        glances = surveyor.glances(coded, ranks, np.ascontiguousarray(rows["shape"]), resources)
        kept = np.flatnonzero(self.fit_the_pattern(surveyor, glances, rows["shape"]))
        rows = converted(rows.take(kept), self.method.dtype)
        if not self.method.counts_lemmas:
            return Candidates([rows])
        return Candidates([rows], texts=cite(rows, surveyor, glances[kept]))

    def by_first_word(
        self, parts: Sequence[Stored], ranked: Ids, resources: Resources
    ) -> tuple[Records, Ids]:
        """The engine's rows, sorted as a walk takes them, and their words as ranks."""
        total = sum(map(len, parts))
        resources.store.require(total * _BYTES_PER_ROW, f"Ranking {total:,} units")
        rank_of_word = np.zeros(len(self.words) + 1, np.uint32)
        rank_of_word[ranked[1:]] = np.arange(1, len(ranked))
        rows = np.concatenate([part[:].view((np.void, part.dtype.itemsize)) for part in parts])
        rows = rows.view(self.method.rules.dtype)
        rows = rows.take(np.argsort(rank_of_word[rows["words"][:, 0]]))
        return rows, rank_of_word[rows["words"]] * present_words(rows)

    def surveyor(self, resources: Resources, looks_round: bool = False) -> Surveyor:
        return Surveyor(self.counted(resources), self.tags, resources.threads, looks_round)

    def fit_the_pattern(self, surveyor: Surveyor, glances: Records, shapes: Shapes) -> Mask:
        if self.pattern is None:
            return np.ones(len(shapes), bool)
        return tag_patterns.matching(self.pattern, surveyor.usual_tags(glances, shapes))

    def text(self, min_count: int, resources: Resources) -> Text:
        if self.method.pattern:  # Every search starts here. To annotate takes no tags.
            Tags.required(self.corpus, "A pattern needs")
        counted = self.counted(resources)
        for_tasks = min(_TASKS_PER_TOKEN * len(counted), _TASKS_AT_MOST)
        size = 4 * len(counted) + self._bytes_for_types(resources) + for_tasks
        resources.store.require(size, "Searching this corpus")
        text = Text.of(counted, self.alphabet, min_count, resources.threads)
        return replace(text, tokens=len(self.corpus))

    def _bytes_for_types(self, resources: Resources) -> int:
        per_type = _PER_TYPE + _PER_TYPE_AND_THREAD * resources.threads.workers
        return per_type * len(self.corpus.types) + _PER_SPELLING_BYTE * len(self.corpus.forms.data)

    def finder(self, patterns: Patterns, overlap: bool, resources: Resources) -> Finder:
        word_of_type = patterns.ids(self.words)[self.corpus.words.of_type]
        return partial(_find, patterns.matcher, self.corpus.tokens, word_of_type, overlap)

    def pattern_of(self, members: Members) -> Patterns:
        words = Lines(b"\t\n" + as_lines(members.values()))
        shape = np.array([sum(1 << offset for offset in members)], np.uint16)
        return _patterns(words, np.arange(1, len(words), dtype=np.uint32)[None], shape)

    def explain(self, members: Members, resources: Resources) -> Explanation:
        if self._text_of_all_words is None:
            self._text_of_all_words = self.text(1, resources)
        text = self._text_of_all_words
        ranks = [text.rank_of(word) for word in self.word_ids(members.values()).tolist()]
        gram = tuple(zip(members, ranks, strict=True))
        fate = Explainer(text, self.words).explain(spelt(members), gram, self.method.rules)
        if not fate.listed or self.pattern is None:
            return fate
        surveyor, coded = self.surveyor(resources), Coded(text.ranks, text.counts, len(text.counts))
        shapes = np.array([sum(1 << offset for offset in members)], np.uint16)
        glances = surveyor.glances(coded, np.array([ranks], np.uint32), shapes, resources)
        if self.fit_the_pattern(surveyor, glances, shapes)[0]:
            return fate
        tags = tag_patterns.in_words(surveyor.usual_tags(glances, shapes)[0])
        return replace(fate, reason="filtered", detail=f"filtered; its usual tags are {tags}.")


def cite(rows: Records, surveyor: Surveyor, glances: Records) -> Lines:
    """Give every row a headword, and return them."""
    rows["headword"] = np.arange(len(rows)) + 1
    return surveyor.headwords(glances, rows["shape"])


def _patterns(words: Lines, matrix: Ids, shapes: Shapes) -> Patterns:
    vocabulary = Vocabulary()
    ids = vocabulary.add(words.data)
    return Patterns(vocabulary, Matcher(ids[matrix], shapes, len(vocabulary)))


def _find(matcher: Matcher, tokens: Ids, word_of_type: Ids, overlap: bool, starts: Ids) -> Records:
    """These sentences are encoded by themselves, so they are still in cache when matched."""
    first, stop = starts[0], starts[-1]
    text = np.empty(stop - first + 1, np.uint32)
    encode(tokens[first:stop], word_of_type, starts - first, text)
    matches = matcher.find(text, starts - first, overlap)
    matches["start"] += first
    return matches
