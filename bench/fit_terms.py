"""Fit the two perceptrons that rank terms, and write them to senta/ranking/weights/.

usage: python bench/fit_terms.py
"""

import warnings

import numpy as np
from networks import as_perceptron, save
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from term_sets import SETS, sample

from senta._core.perceptron import BLOCK_SIZE

CREDIT = "Written by bench/fit_terms.py. Fitted on ACTER 1.5 (Rigouts Terryn, Hoste, Lefever)."
NETWORKS, PENALTY, EPOCHS = 6, 1.0, 8
LEAST_SPREAD = 0.25  # So that a feature which hardly varies is not blown up.


def fit(names, tagged):
    """The mean of a few small networks. Stopping early is a part of their penalty."""
    warnings.simplefilter("ignore", ConvergenceWarning)
    samples = [sample(name, tagged) for name in names]
    features = np.vstack([one.features[one.uses != 0] for one in samples])
    is_term = np.hstack([one.uses[one.uses != 0] > 0 for one in samples])
    means, factors = features.mean(0), 1 / np.maximum(features.std(0), LEAST_SPREAD)
    options = {"alpha": PENALTY, "max_iter": EPOCHS, "batch_size": 256, "learning_rate_init": 3e-3}
    models = [
        MLPClassifier([BLOCK_SIZE], random_state=seed, **options).fit(
            (features - means) * factors, is_term
        )
        for seed in range(NETWORKS)
    ]
    bias = float(np.mean([model.intercepts_[1] for model in models]))
    return as_perceptron(models, means, factors, [features.min(0), features.max(0)], bias)


if __name__ == "__main__":
    save("terms_tagged", fit(SETS, tagged=True), CREDIT)
    save("terms_untagged", fit(SETS, tagged=False), CREDIT)
