"""The user's dictionary: which rows it knows, what the ranking learns from it, what is unused."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from senta._core.arrays import Floats
from senta._core.layout import MAX_OFFSET, Array
from senta._core.match import Matcher
from senta._core.phrases import spell
from senta.corpus.strings import Lines, as_lines
from senta.errors import require
from senta.runtime.memory import Store
from senta.runtime.resources import Resources
from senta.sources.lists import words_of
from senta.verbs.clause import LIMIT, type_text
from senta.verbs.grammar import Grammar
from senta.verbs.rows import parts, pooled_pattern
from senta.verbs.settings import VerbSearch

FEWEST_TO_LEARN_FROM = 20
_REJECTED_WEIGHT = 5  # A row that nobody looked at may be a good one; a rejected row is not.


@dataclass(frozen=True)
class Lexicon:
    """Each normalised phrase, and whether it is accepted. A later line overrules an earlier."""

    entries: dict[str, bool]

    @classmethod
    def of(cls, listed: list[tuple[str, bool]], lowercase: bool) -> "Lexicon":
        entries: dict[str, bool] = {}
        for phrase, accepted in listed:
            if key := " ".join(words_of(phrase, lowercase)):
                entries.pop(key, None)
                entries[key] = accepted
        return cls(entries)

    def mark(self, rows: Array, grammar: Grammar) -> None:
        """Word order matters only where it tells two rows apart: two verbs, either the head."""
        words = grammar.words
        phrases = Lines(spell(words.data, words.starts, rows["words"], rows["shape"])).tolist()
        row_of = {phrase: i for i, phrase in enumerate(phrases)}
        by_words = {_bag(phrases[i]): i for i in np.argsort(rows["count"], kind="stable").tolist()}
        for entry, accepted in self.entries.items():
            phrase = " ".join(grammar.vocabulary.host_of.get(word, word) for word in entry.split())
            if (i := row_of.get(phrase, by_words.get(_bag(phrase)))) is not None:
                rows["known"][i], rows["rejected"][i] = accepted, not accepted

    def features(self, rows: Array, grammar: Grammar, search: VerbSearch) -> dict[str, Floats]:
        """How many entries, other than the row itself, share its verb and its rarest partner."""
        verbs, partners = parts(rows, search)
        features = {}
        for column, accepted in (("known", True), ("rejected", False)):
            phrases = (phrase.split() for phrase, ok in self.entries.items() if ok == accepted)
            uses = Counter(word for words in phrases if len(words) <= 3 for word in set(words))
            entries = np.zeros(len(grammar.vocabulary) + 1)  # The last is for words not found.
            entries[grammar.vocabulary.find(as_lines(uses))] = [*uses.values()]
            entries[0] = np.inf  # Padding.
            for role, shared in (("verb", entries[verbs]), ("partner", entries[partners].min(1))):
                others = np.maximum(shared - rows[column], 0)
                features[f"log_{column}_with_{role}"] = np.log1p(others)
                features[f"any_{column}_with_{role}"] = np.sign(others)
        return features

    def unused(self, grammar: Grammar, resources: Resources) -> list[str]:
        """Accepted entries whose words never stand within LIMIT tokens of their verb.

        Clause boundaries and tags are ignored, so an entry that is listed is surely unused.
        """
        entries = [phrase for phrase, accepted in self.entries.items() if accepted]
        readings = [  # Any word may be the verb.
            (number, entry[i:] + entry[:i])
            for number, entry in enumerate(e.replace(",", " ").split() for e in entries)
            for i in range(len(entry) * (len(entry) <= MAX_OFFSET))
        ]
        sizes = np.array([len(words) for _, words in readings], int)
        ids = np.zeros((len(readings), MAX_OFFSET), np.intp)
        found = grammar.vocabulary.find(as_lines(w for _, words in readings for w in words))
        ids[np.arange(MAX_OFFSET) < sizes[:, None]] = found
        possible = np.flatnonzero((ids >= 0).all(1))
        words = ids[possible].astype(np.uint32)
        patterns, same = np.unique(
            np.column_stack(pooled_pattern(words[:, 0], words[:, 1:])), axis=0, return_inverse=True
        )
        matcher = Matcher(patterns, patterns[:, -1].astype(np.uint16), len(grammar.vocabulary))
        text, starts = type_text(grammar, resources), grammar.corpus.sentence_starts
        seen = np.zeros(len(words), bool)
        for partner in (grammar.form, grammar.key):  # A second verb may be cited either way.
            matches = matcher.find_pooled(text, starts, True, grammar.roles(partner, False), LIMIT)
            seen |= np.isin(same, matches["unit"])
        seen |= (sizes[possible] == 1) & (grammar.total(grammar.key)[words[:, 0]] > 0)
        used = {readings[i][0] for i in possible[seen]}
        return [entry for number, entry in enumerate(entries) if number not in used]


def refit(rows: Array, features: dict[str, Floats], store: Store) -> Floats:
    """Logistic regression of known against other rows.

    A column's scale sets its penalty. The shipped score is hardly penalised, so a small
    dictionary moves the ranking little and a large one moves it far.
    """
    linear = require("sklearn.linear_model", "lexicon", "Learning from a lexicon")
    store.require(20 * len(rows) * (len(features) + 1), "Learning from the lexicon")
    table = np.column_stack([5 * rows["score"], *(0.55 * values for values in features.values())])
    model = linear.LogisticRegression(solver="newton-cholesky")
    model.fit(table, rows["known"], np.where(rows["rejected"], _REJECTED_WEIGHT, 1))
    # Rounded, since the last bits of a matrix product depend on the number of threads.
    scores: Floats = model.decision_function(table).round(6)
    return scores


def _bag(phrase: str) -> tuple[str, ...]:
    return tuple(sorted(phrase.split()))
