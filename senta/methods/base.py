"""What a method must do: find units, match them in text, and explain one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from senta._core.arrays import Ids, Indices, Mask, Records
from senta._core.match import Matcher
from senta._core.vocabulary import Vocabulary
from senta.corpus.corpus import Corpus
from senta.corpus.migrations import Header
from senta.corpus.strings import NO_LINES, Lines, as_lines
from senta.engine.explain import Explanation
from senta.errors import ParameterError
from senta.ranking.lexicon import Lexicon, Matchable
from senta.ranking.rank import Candidates
from senta.runtime.resources import Resources
from senta.sources.lists import words_of
from senta.table import HEADWORD, Column, UnitTable, row_dtype

Members = dict[int, str]  # A phrase's words, by their offsets from 0.
Finder = Callable[[Ids], Records]  # From consecutive sentence starts to their MATCH records.
# From MATCH records to what can be said of them: units, each with a line of text.
Describer = Callable[[Records], tuple[Ids, Lines]]
_REPEATS_WORTH_A_REMARK = 0.1


@dataclass(frozen=True, eq=False)
class Patterns:
    """Units ready to be matched in any corpus. Where two want a token, the earlier takes it."""

    vocabulary: Vocabulary
    matcher: Matcher

    def ids(self, words: Lines) -> Ids:
        """0 for a word that no unit has."""
        return np.maximum(self.vocabulary.find(words.data), 0).astype(np.uint32)


@dataclass(frozen=True, kw_only=True)
class Method(ABC):
    """A method with its checked settings. It is saved with the list, and needs no corpus."""

    name: ClassVar[str]
    kind: ClassVar[str]  # What it lists. Lists of one kind share their review decisions.
    has_offsets: ClassVar[bool]  # Or else a unit's words may stand in any order.
    hidden_columns: ClassVar[tuple[Column, ...]] = ()
    bytes_per_token_to_start: ClassVar[int] = 0  # What `on` takes.

    max_size: int
    min_count: int = 2
    measure: str = "me"  # The column that elects.
    by: str = "word"  # What a token counts as, which its corpus's settings must say too.

    @property
    def counts_lemmas(self) -> bool:
        return self.by != "word"

    @property
    def needs_tags(self) -> bool:
        """Also in any text that its units are to be found in."""
        return self.counts_lemmas

    @abstractmethod
    def settings(self) -> Header:
        """By the names of the public parameters."""

    @classmethod
    @abstractmethod
    def checked(cls, settings: Header) -> Self:
        """From a call's parameters, or from what `settings` gave."""

    @abstractmethod
    def columns(self, lexicon: Lexicon | None) -> tuple[Column, ...]: ...

    @abstractmethod
    def patterns(self, table: UnitTable) -> Patterns:
        """`table` is compact."""

    @abstractmethod
    def on(self, corpus: Corpus) -> "Search": ...

    def start(self, corpus: Corpus, resources: Resources) -> "Search":
        """`on`, within the budget."""
        if size := self.bytes_per_token_to_start * len(corpus):
            resources.store.require(size, "Searching this corpus")
        return self.on(corpus)

    def holding(self, table: UnitTable, word: str) -> Mask:
        """Whether each row has the word."""
        return table.holding(word)

    def heads(self, table: UnitTable) -> Lines | None:
        """The word under which each row is filed, if the method has such."""
        return None

    def table(
        self, rows: Records, words: Lines, lexicon: Lexicon | None, texts: Lines = NO_LINES
    ) -> UnitTable:
        columns = self.columns(lexicon)
        return UnitTable(rows, words, columns, self.has_offsets, texts, self.hidden_columns)

    def is_sound(self, table: UnitTable) -> bool:
        """Whether the hidden columns of a saved table fit its rows."""
        return True

    @property
    def notes(self) -> list[str]:
        """For the user, about the settings."""
        return []

    @property
    def dtype(self) -> np.dtype[np.void]:
        return row_dtype(self.columns(None) + self.hidden_columns, self.max_size)


class Search(Matchable):
    """A method at work on one corpus. It keeps what one call prepared for the next."""

    method: Method
    corpus: Corpus

    def counted(self, resources: Resources) -> Corpus:
        """The part of the corpus that is evidence."""
        return self.corpus

    @property
    def copies(self) -> int:
        """How many times over the default `min_count` should take the text to be counted."""
        return 1

    @abstractmethod
    def find(self, resources: Resources, for_refit: bool) -> Candidates:
        """`for_refit`: a lexicon will want the features."""

    @abstractmethod
    def finder(self, patterns: Patterns, overlap: bool, resources: Resources) -> Finder:
        """`overlap` keeps every match, and not only the best for each token."""

    @abstractmethod
    def pattern_of(self, members: Members) -> Patterns:
        """Of any phrase whose words the corpus has."""

    @abstractmethod
    def explain(self, members: Members, resources: Resources) -> Explanation:
        """Of any phrase whose words the corpus has."""

    @property
    def remarks(self) -> list[str]:
        """For the summary."""
        if (share := self.corpus.repeated_share) < _REPEATS_WORTH_A_REMARK:
            return []
        return [f"{share:.0%} of the text is repeated sentences, see --dedupe"]

    @abstractmethod
    def types_of(self, word: int) -> Mask:
        """Whether each type is a use of the word."""

    def row_spelt(self, entries: Sequence[str], table: UnitTable) -> Indices:
        """For each normalised entry, the row that is spelt just so, or -1. It is needed only where
        `reading` may take a row's own spelling for something else."""
        return np.full(len(entries), -1, np.intp)

    def _row_by_phrase_or_headword(self, entries: Sequence[str], table: UnitTable) -> Indices:
        """A `row_spelt`. One row's phrase goes before another's headword."""
        lines = phrases = table.phrases()
        if HEADWORD in self.method.columns(None):
            headwords = self.corpus.settings.normalise(table.text(HEADWORD, phrases).data.decode())
            lines = Lines(phrases.data + headwords.encode())
        spellings = Vocabulary()
        _, first_lines = np.unique(spellings.add(lines.data), return_index=True)
        rows = np.append(first_lines % max(len(table), 1), -1)
        return rows[spellings.find(as_lines(entries))]

    def has_token(self, spelling: str) -> bool:
        return bool(self.word_ids([spelling])[0] >= 0)

    def tokens(self, phrase: str) -> list[str]:
        """What the corpus does not have as one word, like `yes,`, is split as raw text is."""
        tokens, reading = [], self.corpus.settings
        for run in words_of(phrase, reading):
            if run.isalnum() or not run.strip("_") or self.has_token(run):
                tokens.append(run)
            else:
                from senta.sources.tokeniser import tokens_of  # Loads ICU.

                tokens += tokens_of(run, reading)
        return tokens

    def prepare(self, resources: Resources) -> None:
        """Learn from the corpus whatever `reading` needs."""

    def reading(self, phrase: str) -> list[str]:
        """The tokens of a phrase that the user asks about."""
        return self.tokens(phrase)

    def head_of(self, members: Members) -> str:
        """What `Method.heads` gives for a row, of any phrase whose words the corpus has."""
        return members[0]

    def complements(self, heads: Sequence[str], resources: Resources) -> Describer | None:
        """For the matches of units with these heads, if the method finds complements."""
        return None

    def unused(self, entries: Sequence[str], resources: Resources) -> list[str]:
        raise ParameterError("Only a list of verb expressions can name its unused entries.")


def members_of(tokens: list[str]) -> Members:
    """Punctuation in a phrase is a gap, as it is in the corpus."""
    words = {k: token for k, token in enumerate(tokens) if any(map(str.isalnum, token))}
    return {k - min(words): word for k, word in words.items()}


def spelt(members: Members) -> str:
    return " ".join(members.get(offset, "_") for offset in range(max(members, default=-1) + 1))
