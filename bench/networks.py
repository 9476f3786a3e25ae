"""From scikit-learn's perceptrons to senta's, and to its weight files."""

import numpy as np
import orjson
from common import ROOT

from senta._core.perceptron import BLOCK_SIZE
from senta.ranking.perceptron import Perceptron


def as_perceptron(models, means, factors, bounds, bias=0.0):
    """The mean of models that were fitted to (features - means) * factors, less their biases."""
    inward = np.hstack([model.coefs_[0] for model in models]) * factors[:, None]
    thresholds = np.hstack([model.intercepts_[0] for model in models]) - means @ inward
    outputs = np.vstack([model.coefs_[1] for model in models]).reshape(-1, BLOCK_SIZE) / len(models)
    arrays = means, bounds, np.hsplit(np.vstack([inward, thresholds]), len(outputs)), outputs
    return Perceptron(*(np.ascontiguousarray(array, np.float32) for array in arrays), bias)


def save(name, perceptron, credit):
    saved = {"credit": credit} | {field: np.round(v, 6) for field, v in vars(perceptron).items()}
    text = orjson.dumps(saved, option=orjson.OPT_SERIALIZE_NUMPY)
    (ROOT / f"senta/ranking/weights/{name}.json").write_bytes(text + b"\n")
