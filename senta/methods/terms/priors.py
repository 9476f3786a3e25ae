"""Log odds that are added to the model's, for what its small corpora could not teach it."""

import numpy as np

from senta._core.arrays import Floats, Records
from senta.methods.context.describing import Listed
from senta.ranking.scores import as_probability

# The fit had no language with cases, where a noun phrase shows its bounds by them.
_FOR_NO_NOMINATIVE, _FOR_AN_OBLIQUE_INSIDE, _FOR_A_GENITIVE_INSIDE = -2.0, -2.5, -1.0
_USUAL_NOMINATIVE_SHARE = 0.1
# Both carry from one language to another better than the model's other features do.
_FOR_LOG_COUNT, _FOR_BEING_AN_EXPRESSION = 0.3, 0.25
_BIAS, _KINSHIP = -0.5, 0.35


def priors(units: Listed, glances: Records, as_expression: Floats) -> Floats:
    """`as_expression` has the default method's log odds."""
    lack = np.maximum(1 - glances["nominative"] / _USUAL_NOMINATIVE_SHARE, 0)
    log_odds: Floats = (
        _BIAS
        + _FOR_LOG_COUNT * np.log(units.counts["count"], dtype=float)
        + _FOR_BEING_AN_EXPRESSION * as_expression
        + _FOR_NO_NOMINATIVE * lack
        + _FOR_AN_OBLIQUE_INSIDE * glances["oblique_inside"]
        + _FOR_A_GENITIVE_INSIDE * glances["genitive_inside"]
    )
    return log_odds


def with_kin(log_odds: Floats, units: Listed) -> Floats:
    """A word that begins or ends other terms marks the domain, and lifts each unit that has it."""
    chances = as_probability(log_odds)
    last = units.words[np.arange(len(chances)), np.bitwise_count(units.shapes) - 1]
    ends, usual = np.stack([units.words[:, 0], last]), chances.mean()
    others = np.bincount(ends.ravel())[ends] - 1
    their_chances = np.bincount(ends.ravel(), np.tile(chances, 2))[ends] - chances
    lift = np.log((np.maximum(their_chances, 0) + usual) / (others + 1) / usual)
    lifted: Floats = log_odds + _KINSHIP * lift.mean(0)
    return lifted
