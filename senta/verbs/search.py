"""Find and rank verb expressions by either method."""

from senta._core.layout import Array
from senta.runtime.resources import Resources
from senta.verbs import candidates, senva
from senta.verbs.grammar import Grammar
from senta.verbs.lexicon import FEWEST_TO_LEARN_FROM, Lexicon, refit
from senta.verbs.settings import VerbSearch


def find_verbs(
    grammar: Grammar, search: VerbSearch, lexicon: Lexicon | None, using: Resources
) -> tuple[Array, list[str]]:
    """The rows in no particular order, and notes for the user."""
    if search.method == "senva":
        rows, features = senva.find(grammar, search, using), {}
    else:
        found = candidates.find(grammar, search, using)
        rows, features = found.rows, found.features
        rows["score"] = found.scores(search.profile.weights)
    if lexicon is None:
        return rows, []
    lexicon.mark(rows, grammar.words)
    known, rejected, notes = rows["known"], rows["rejected"], []
    if FEWEST_TO_LEARN_FROM <= known.sum() < len(rows):
        features |= lexicon.features(rows, grammar, search)
        learnt = refit(rows["score"], features, known, rejected)
        # A dictionary's gaps teach the model that good expressions are bad. The mean with the
        # shipped log odds ranks unknown ones better than either does (AP 0.72 against 0.66).
        rows["score"] = (learnt + rows["score"]) / 2 if search.method == "clause" else learnt
    elif len(rows):
        notes.append(
            f"The lexicon knows {known.sum():,} of the {len(rows):,} rows, too small a sample to "
            f"learn from (it takes {FEWEST_TO_LEARN_FROM}, and a new one), so the ranking keeps "
            "the shipped weights."
        )
    if rejected.any():
        rows["score"][rejected] -= rows["score"].max() - rows["score"].min() + 1  # To the end.
    return rows, notes
