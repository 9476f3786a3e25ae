"""The user's dictionary: which rows it knows, and what the ranking learns from it."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice

import numpy as np

from senta._core.arrays import Floats, Ids, Indices, Records
from senta.corpus.corpus import ReadSettings
from senta.corpus.strings import Lines
from senta.errors import require
from senta.ranking.scores import Features
from senta.runtime.limits import one_blas_thread
from senta.runtime.memory import Store
from senta.sources.lists import words_of
from senta.sources.notation import has_brackets, readings
from senta.table import KNOWN, REJECTED, Column, UnitTable

Lexicon = dict[str, bool]  # Each normalised phrase, and whether it is accepted.
_REJECTED_WEIGHT = 5  # A row that nobody looked at may be a good one; a rejected row is not.
# A column's scale sets its penalty. The shipped score is hardly penalised, so a small dictionary
# moves the ranking little and a large one moves it far.
_SCORE_SCALE, _FEATURE_SCALE = 5, 0.55
_LONGEST_SHARED = 3  # The words of longer entries say little about other rows.
_MOST_CELLS, _ROWS_AT_A_TIME = 10_000_000, 4096  # A larger fit is made on a sample of the rows.


class Matchable(ABC):
    """What a search tells a lexicon about its rows."""

    words: Lines  # What the numbers in its rows stand for.

    @abstractmethod
    def word_ids(self, words: Iterable[str]) -> Indices:
        """-1 for a word that the corpus lacks."""

    @abstractmethod
    def rows_of(self, entries: Sequence[str], table: UnitTable) -> Indices:
        """The row that each entry names, or -1."""

    def counted_as(self, word: str) -> str:
        """The word under which this spelling is pooled."""
        return word

    @abstractmethod
    def roles(self, rows: Records) -> dict[str, Ids]:
        """For each role, a matrix of the words that play it in each row."""


def lexicon_of(listed: Iterable[tuple[str, bool]], reading: ReadSettings) -> Lexicon:
    """A later line overrules an earlier."""
    lexicon: Lexicon = {}
    for phrase, accepted in listed:
        if key := " ".join(words_of(phrase, reading)):
            lexicon.pop(key, None)
            lexicon[key] = accepted
    return lexicon


def marks(lexicon: Lexicon | None) -> tuple[Column, ...]:
    """The columns that a lexicon adds to a table."""
    if lexicon is None:
        return ()
    return (KNOWN,) if all(lexicon.values()) else (KNOWN, REJECTED)


def mark(table: UnitTable, lexicon: Lexicon, search: Matchable) -> None:
    """Of two entries for one row, the later stays."""
    known, rejected = table.rows["known"], table.rows["rejected"]
    for entry, rows in named_rows(table, lexicon, search).items():
        for row in rows:
            known[row], rejected[row] = lexicon[entry], not lexicon[entry]


def named_rows(table: UnitTable, entries: Iterable[str], search: Matchable) -> dict[str, list[int]]:
    """An entry that names a row word for word names no other: `something of a` is not `of a`."""
    phrases = {entry: readings(entry) for entry in entries}
    found = iter(search.rows_of([*chain.from_iterable(phrases.values())], table).tolist())
    named = {}
    for entry, own in phrases.items():
        *by_notation, literal = islice(found, len(own))
        rows = [row for row in by_notation if row >= 0]
        is_literal = literal >= 0 and not (rows and has_brackets(entry))
        named[entry] = [literal] if is_literal else rows
    return named


def shared_words(rows: Records, lexicon: Lexicon, search: Matchable) -> Features:
    """For each role: how many entries, other than the row itself, share its rarest word."""
    features, roles = {}, search.roles(rows)
    for column, accepted in (("known", True), ("rejected", False)):
        phrases = (phrase.split() for phrase, ok in lexicon.items() if ok == accepted)
        short = (words for words in phrases if len(words) <= _LONGEST_SHARED)
        uses = Counter(w for words in short for w in {*words, *map(search.counted_as, words)})
        entries = np.zeros(len(search.words) + 1)  # The last is for words that the corpus lacks.
        entries[search.word_ids(uses)] = [*uses.values()]
        for role, words in roles.items():
            others = np.maximum(entries[words].min(1) - rows[column], 0)
            features[f"log_{column}_with_{role}"] = np.log1p(others)
            features[f"any_{column}_with_{role}"] = np.sign(others)
    return features


def refit(rows: Records, features: Features, store: Store) -> Floats:
    """Log odds, by logistic regression of known against other rows."""
    linear = require("sklearn.linear_model", "lexicon", "Learning from a lexicon")
    fitted, weights = _sample(rows, _MOST_CELLS // (len(features) + 1))
    store.require(28 * len(fitted) * (len(features) + 1), "Learning from the lexicon")

    def matrix(which: Indices | slice) -> Floats:
        scaled = (_FEATURE_SCALE * values[which] for values in features.values())
        return np.column_stack([_SCORE_SCALE * rows["score"][which], *scaled])

    model = linear.LogisticRegression(solver="newton-cholesky")
    parts = (slice(at, at + _ROWS_AT_A_TIME) for at in range(0, len(rows), _ROWS_AT_A_TIME))
    with one_blas_thread():
        model.fit(matrix(fitted), rows["known"][fitted], weights)
        scores: Floats = np.concatenate([model.decision_function(matrix(part)) for part in parts])
    return scores.round(6)  # The last bits of a matrix product depend on the processor.


def _sample(rows: Records, size: int) -> tuple[Indices, Floats]:
    """Every marked row and about `size` others, with weights that stand for those left out."""
    weights = np.where(rows["rejected"], _REJECTED_WEIGHT, 1.0)
    if len(rows) > size:
        # Rows with high scores are the ones that the fit could confuse with known ones.
        lower = np.argsort(-rows["score"], kind="stable")[size // 2 :]
        lower = lower[~(rows["known"] | rows["rejected"])[lower]]
        step = 1 + len(lower) // (size // 2)
        weights[lower] = 0
        weights[lower[::step]] = step
    fitted = np.flatnonzero(weights)
    return fitted, weights[fitted]
