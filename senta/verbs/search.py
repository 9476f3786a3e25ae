"""Find and rank verb expressions by either method."""

import numpy as np

from senta._core.layout import Array
from senta.runtime.resources import Resources
from senta.verbs import candidates, senva
from senta.verbs.grammar import Grammar
from senta.verbs.lexicon import FEWEST_TO_LEARN_FROM, Lexicon, refit
from senta.verbs.settings import VerbSearch

_BYTES_TO_MARK = 400  # For each row: its phrase as Python objects.


def find_verbs(
    grammar: Grammar, search: VerbSearch, lexicon: Lexicon | None, resources: Resources
) -> tuple[Array, list[str]]:
    """The rows in no particular order, and notes for the user."""
    if search.method == "senva":
        rows, features = senva.find(grammar, search, resources), {}
    else:
        found = candidates.find(grammar, search, resources)
        rows, features = found.rows, found.features
        rows["score"] = found.scores(search.profile.weights)
    notes = []
    if lexicon is not None:
        resources.store.require(len(rows) * _BYTES_TO_MARK, "Marking the known rows")
        lexicon.mark(rows, grammar)
        known = int(rows["known"].sum())
        if FEWEST_TO_LEARN_FROM <= known < len(rows):
            features |= lexicon.features(rows, grammar, search)
            learnt = refit(rows, features, resources.store)
            # A dictionary's gaps teach the model that good expressions are bad. The mean with the
            # shipped log odds ranks unknown ones better than either does.
            rows["score"] = (learnt + rows["score"]) / 2 if search.method == "clause" else learnt
        elif len(rows):
            such_as = "".join(f", such as {entry[:60]!r}," for entry in [*lexicon.entries][-1:])
            notes.append(
                f"The lexicon's {len(lexicon.entries):,} entries{such_as} match {known:,} of the "
                f"{len(rows):,} rows. Learning takes {FEWEST_TO_LEARN_FROM} known rows and a new "
                "one, so the ranking keeps the shipped weights."
            )
    if search.method == "clause":
        # Among rows that are all but certain, the small power puts the strongest first.
        probability = np.exp(-np.logaddexp(0, -rows["score"]))
        rows["score"] = probability * (rows["count"] * rows["ne"]) ** 0.03
    if rows["rejected"].any():
        rows["score"][rows["rejected"]] -= np.ptp(rows["score"]) + 1  # To the end.
    return rows, notes
