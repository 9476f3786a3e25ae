"""The log odds that a row is a dictionary entry: a linear model for each group of kinds.

bench/fit_weights.py writes the shipped weights.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import orjson

from senta._core.arrays import Floats, Indices
from senta.methods.verbs.method import KINDS
from senta.methods.verbs.profile import WEIGHTS_FOLDER
from senta.ranking import scores
from senta.ranking.scores import Features

GROUPS = ("particle", "prepositional", "reflexive", "noun", "phrase", "other")
_GROUP_OF_KIND = np.array([GROUPS.index(kind if kind in GROUPS else "other") for kind in KINDS])


@dataclass(frozen=True)
class Model:
    bounds: dict[str, list[float]]  # Of each feature in the fit. Other corpora are held to them.
    weights: dict[str, list[float]]  # By feature, and then by group.

    def log_odds(self, features: Features, groups: Indices) -> Floats:
        total = np.zeros(len(groups))
        for name, weights in self.weights.items():
            least, most = self.bounds[name]
            total += np.take(weights, groups) * np.clip(features[name], least, most)
        return total


def groups_of(kinds: Indices, features: Features) -> Indices:
    """A phrase that ends in a preposition, like `take care of`, is weighed as prepositional."""
    groups = _GROUP_OF_KIND[kinds]
    leads_on = (groups == GROUPS.index("phrase")) & (features["governs"] > 0.5)
    return np.where(leads_on, GROUPS.index("prepositional"), groups)


def log_odds(
    features: Features, kinds: Indices, weights: str | dict[str, float], method: str
) -> Floats:
    """`weights` are a profile's."""
    if isinstance(weights, str):
        return shipped(weights, method).log_odds(features, groups_of(kinds, features))
    return scores.log_odds(features, weights)


@cache
def shipped(name: str, method: str) -> Model:
    """A language may have weights for only one method."""
    models = orjson.loads((WEIGHTS_FOLDER / f"{name}.json").read_bytes())
    return Model(**models[method]) if method in models else shipped("neutral", method)
