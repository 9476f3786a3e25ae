"""The one way from a method's candidates to the final scores of its list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from senta._core.arrays import Floats, Records
from senta.corpus.strings import NO_LINES, Lines
from senta.ranking.lexicon import Lexicon, Matchable, mark, refit, shared_words
from senta.ranking.scores import LIKELY_LOG_ODDS, Features
from senta.runtime.memory import Store, Stored
from senta.table import UnitTable

FEWEST_TO_LEARN_FROM = 20
_BYTES_TO_MARK = 600  # For each row: its phrase and its headword as Python objects.


@dataclass(frozen=True, eq=False)
class Candidates:
    """Rows with their shipped scores, in no particular order."""

    parts: Sequence[Stored]  # At least one.
    features: Features = field(default_factory=dict)  # For a refit. They span all the parts.
    # Set if the scores are log odds: it gives those that users see.
    from_log_odds: Callable[[Records], Floats] | None = None
    texts: Lines = NO_LINES  # For the text columns.


def final_scores(
    candidates: Candidates, lexicon: Lexicon | None, search: Matchable, store: Store
) -> tuple[Sequence[Stored], list[str]]:
    """The rows, and notes for the user."""
    parts, notes = candidates.parts, list[str]()
    if lexicon is None and candidates.from_log_odds is None:
        return parts, notes
    rows = parts[0][:] if len(parts) == 1 else np.concatenate([part[:] for part in parts])
    likely = int(np.count_nonzero(rows["score"] >= LIKELY_LOG_ODDS))
    if lexicon is not None:
        store.require(len(rows) * _BYTES_TO_MARK, "Marking the known rows")
        mark(UnitTable(rows, search.words, texts=candidates.texts), lexicon, search)
        known = int(rows["known"].sum())
        if FEWEST_TO_LEARN_FROM <= known < len(rows):
            learnt = refit(rows, candidates.features | shared_words(rows, lexicon, search), store)
            # A dictionary's gaps teach the model that good expressions are bad. The mean with the
            # shipped log odds ranks unknown ones better than either does.
            rows["score"] = (learnt + rows["score"]) / 2 if candidates.from_log_odds else learnt
        elif len(rows):
            notes.append(_too_few_known(lexicon, known, len(rows)))
    if "likely" in (rows.dtype.names or ()):
        _mark_likely(rows, likely)
    if candidates.from_log_odds:
        rows["score"] = candidates.from_log_odds(rows)
    if rows["rejected"].any():
        rows["score"][rows["rejected"]] -= np.ptp(rows["score"]) + 1  # To the end.
    return [rows], notes


def _mark_likely(rows: Records, number: int) -> None:
    """A refit changes which rows are likely, but not how many. A lexicon's marks overrule it."""
    least = np.partition(rows["score"], -number)[-number] if number else np.inf
    rows["likely"] = ((rows["score"] >= least) | rows["known"]) & ~rows["rejected"]


def _too_few_known(lexicon: Lexicon, known: int, rows: int) -> str:
    such_as = "".join(f", such as {entry[:60]!r}," for entry in [*lexicon][-1:])
    return (
        f"The lexicon's {len(lexicon):,} entries{such_as} match {known:,} of the {rows:,} rows. "
        f"Learning takes {FEWEST_TO_LEARN_FROM} known rows and a new one, so the ranking keeps the "
        "shipped weights."
    )
