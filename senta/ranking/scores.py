"""The scores of verb expressions. formula.py has that of n-grams."""

import numpy as np

from senta._core.arrays import Floats, Records

Features = dict[str, Floats]
_STRENGTH_POWER = 0.03  # So small that it orders only rows that are all but certain.


def log_odds(features: Features, weights: dict[str, float]) -> Floats:
    """Of being a dictionary entry."""
    terms = (weight * features[name] for name, weight in weights.items())
    return sum(terms, np.zeros_like(features["bias"]))


def strongest_first(rows: Records) -> Floats:
    """The score that users see, from log odds."""
    probability = np.exp(-np.logaddexp(0, -rows["score"]))
    scores: Floats = probability * (rows["count"] * rows["ne"]) ** _STRENGTH_POWER
    return scores


def attraction(rows: Records, word_log_probabilities: Floats, tokens: int) -> Floats:
    """ln(count) times PMI, against long rows. The probabilities are summed over a row's words."""
    pmi = np.log(rows["count"] / tokens) - word_log_probabilities
    scores: Floats = np.log(rows["count"]) * pmi / (np.bitwise_count(rows["shape"]) - 1) ** 2
    return scores
