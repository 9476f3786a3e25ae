"""Scores from features, and from log odds. formula.py and perceptron.py score n-grams."""

import numpy as np

from senta._core.arrays import Floats, Records

Features = dict[str, Floats]
LIKELY_LOG_ODDS = 0.0
_CERTAIN_LOG_ODDS, _WELL_ATTESTED = 3.25, 20


def log_odds(features: Features, weights: dict[str, float]) -> Floats:
    """Of being a dictionary entry."""
    terms = (weight * features[name] for name, weight in weights.items())
    return sum(terms, np.zeros_like(features["bias"]))


def probability(rows: Records) -> Floats:
    """From log odds."""
    return as_probability(rows["score"])


def strongest_first(rows: Records) -> Floats:
    """From log odds. Past some point they only favour one kind of expression, so rows that are all
    but certain go by strength instead, the more so the commoner they are."""
    odds, count = rows["score"], rows["count"]
    strength = np.clip(odds - _CERTAIN_LOG_ODDS, 0, 1) * np.log1p(count * rows["ne"])
    by_strength = np.minimum(odds, _CERTAIN_LOG_ODDS) + strength
    share = count / (count + _WELL_ATTESTED)
    return as_probability(odds + share * (by_strength - odds))


def as_probability(log_odds: Floats) -> Floats:
    scores: Floats = np.exp(-np.logaddexp(0, -log_odds))
    return scores


def attraction(rows: Records, word_log_probabilities: Floats, tokens: int) -> Floats:
    """ln(count) times PMI, against long rows. The probabilities are summed over a row's words."""
    pmi = np.log(rows["count"] / tokens) - word_log_probabilities
    scores: Floats = np.log(rows["count"]) * pmi / (np.bitwise_count(rows["shape"]) - 1) ** 2
    return scores
