"""Scores from features, and from log odds. formula.py and perceptron.py score n-grams."""

import numpy as np

from senta._core.arrays import Floats, Records

Features = dict[str, Floats]
LIKELY_LOG_ODDS = 0.0


def log_odds(features: Features, weights: dict[str, float]) -> Floats:
    """Of being a dictionary entry."""
    terms = (weight * features[name] for name, weight in weights.items())
    return sum(terms, np.zeros_like(features["bias"]))


def probability(rows: Records) -> Floats:
    """From log odds."""
    scores: Floats = np.exp(-np.logaddexp(0, -rows["score"]))
    return scores


def attraction(rows: Records, word_log_probabilities: Floats, tokens: int) -> Floats:
    """ln(count) times PMI, against long rows. The probabilities are summed over a row's words."""
    pmi = np.log(rows["count"] / tokens) - word_log_probabilities
    scores: Floats = np.log(rows["count"]) * pmi / (np.bitwise_count(rows["shape"]) - 1) ** 2
    return scores
