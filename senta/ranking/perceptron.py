"""A fitted perceptron: features in, log odds out. bench/fit_context.py writes the weights."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import orjson

from senta._core import perceptron
from senta._core.arrays import Floats, Indices, Singles


@dataclass(frozen=True, eq=False)
class Perceptron:
    """_core/perceptron.pyx gives the arrays' layout."""

    means: Singles  # Of the features in the fit.
    bounds: Singles
    weights: Singles
    outputs: Singles
    bias: float

    def log_odds(self, features: Singles, rows: Indices) -> Floats:
        hidden = perceptron.log_odds(features, rows, self.bounds, self.weights, self.outputs)
        return hidden + self.bias

    def on_one_scale(self, features: Singles) -> Singles:
        """For a refit."""
        low, high = self.bounds
        scaled: Singles = (np.clip(features, low, high) - self.means) / np.maximum(high - low, 1)
        return scaled


@cache
def shipped(name: str) -> Perceptron:
    saved = orjson.loads((Path(__file__).parent / "weights" / f"{name}.json").read_bytes())
    arrays = ("means", "bounds", "weights", "outputs")
    means, bounds, weights, outputs = (np.array(saved[array], np.float32) for array in arrays)
    return Perceptron(means, bounds, weights, outputs, saved["bias"])
