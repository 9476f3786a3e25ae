"""Fit the weights of the methods syntax and clause, and write them to senta/methods/verbs/weights/.

usage: python bench/fit_weights.py

It is one logistic regression. A feature has a shared weight, and a correction for each group of
kinds. Each gold list has a taste of its own, so each also gets an intercept for each group, and
the shipped intercept is their mean, weighted by the entries behind them.
"""

import numpy as np
import orjson
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from verb_sets import ESTONIAN, PARSEME, PARTICLES_ONLY, language_of, sample

from senta.methods.linked.scoring import GROUPS, Model
from senta.methods.verbs.profile import WEIGHTS_FOLDER

CREDIT = (
    "Written by bench/fit_weights.py. Fitted on the PARSEME corpora 1.1 and 1.2 (Ramisch, Savary "
    "and the teams for Basque, Bulgarian, English, French, German, Hindi, Persian, Polish and "
    "Spanish); the Estonian Dependency Treebank (Muischnek, Müürisep, Puolakainen, Rääbis, Torga) "
    "with Kaalep and Muischnek's database of verbal multiword expressions; UD English-EWT "
    "(Silveira, Manning, de Marneffe, Schneider and others); and UD Dutch Alpino and LassySmall "
    "(Bouma, van Noord)."
)
# The Estonian gold list was derived from its treebank's arcs, so syntax is not fitted to it.
SETS = {"syntax": PARSEME, "clause": [*PARSEME, ESTONIAN, *PARTICLES_ONLY]}
# For a language's own weights: the methods, and how much more its sets weigh than the others.
OWN = {"et": (["clause"], 8), "en": (["syntax", "clause"], 3)}
# PARSEME marks prepositional verbs only now and then, but English dictionaries are full of them.
PRIOR_LOG_ODDS = {"en": {"prepositional": 2.0}}
STRENGTH = 0.007  # The inverse of the penalty.
# A column's scale sets its penalty. Features have a spread of 1, or less if they hardly vary.
GROUP_SCALE, BIAS_SCALE, TASTE_SCALE, LEAST_SPREAD = 0.7, 5, 2, 0.25
OPTIONAL_GROUPS, FEWEST_ENTRIES = ("prepositional", "other"), 4
USUAL_ENTRIES, EVENNESS = 200, 0.5  # With 1, every set would weigh the same.


def usable(one, without_fold):
    """Not the rows of a group that this gold list hardly marks."""
    used = one.uses != 0
    if language_of(one.name) == "et":
        used &= one.fold != without_fold
    for number, group in enumerate(GROUPS):
        is_rare = np.count_nonzero(one.uses[one.groups == number] > 0) < FEWEST_ENTRIES
        is_unmarked = one.name in PARTICLES_ONLY and group != "particle"
        if is_unmarked or (is_rare and group in OPTIONAL_GROUPS):
            used &= one.groups != number
    return used


def in_blocks(values, blocks, count):
    """Each row's values in the columns of its block."""
    rows, width = values.shape
    columns = (blocks[:, None] * width + np.arange(width)).ravel()
    return sparse.csr_array(
        (values.ravel(), columns, np.arange(rows + 1) * width), (rows, count * width)
    )


def fit(method, own=None, without=None, without_fold=None):
    """For the language `own` if given. `without` leaves a language out, and `without_fold` some
    Estonian verbs."""
    samples = [sample(name, method) for name in SETS[method] if language_of(name) != without]
    names, parts = [*samples[0].features], []
    for number, one in enumerate(samples):
        used = usable(one, without_fold)
        weight = (USUAL_ENTRIES / np.count_nonzero(one.uses[used] > 0)) ** EVENNESS
        weight *= OWN[own][1] if language_of(one.name) == own else 1
        values = np.column_stack([one.features[name][used] for name in names])
        constants = (np.full(len(values), constant) for constant in (weight, number))
        parts.append((values, one.uses[used] > 0, one.groups[used], *constants))
    values, is_entry, groups, weights, sets = map(np.concatenate, zip(*parts, strict=True))

    least, most = values.min(0), values.max(0)
    means = values.mean(0) * (least < 0)  # Shares keep their zeros, and the matrix stays sparse.
    spreads = np.maximum(values.std(0), LEAST_SPREAD)
    spreads[names.index("bias")] = 1 / BIAS_SCALE
    scaled, cells = (values - means) / spreads, sets * len(GROUPS) + groups
    tastes = in_blocks(np.full((len(cells), 1), TASTE_SCALE), cells, len(samples) * len(GROUPS))
    by_group = in_blocks(GROUP_SCALE * scaled, groups, len(GROUPS))
    matrix = sparse.hstack([sparse.csr_array(scaled), by_group, tastes], format="csr")
    matrix.eliminate_zeros()
    matrix.indices, matrix.indptr = matrix.indices.astype("i4"), matrix.indptr.astype("i4")
    model = LogisticRegression(C=STRENGTH, solver="liblinear", fit_intercept=False)
    (found,) = model.fit(matrix, is_entry, weights).coef_

    shared, corrections, intercepts = np.split(found, [len(names), -tastes.shape[1]])
    by_feature = (shared + GROUP_SCALE * corrections.reshape(len(GROUPS), -1)) / spreads
    entries = np.bincount(cells, weights * is_entry, len(intercepts)).reshape(-1, len(GROUPS))
    taste = np.average(TASTE_SCALE * intercepts.reshape(entries.shape), 0, entries)
    priors = [PRIOR_LOG_ODDS.get(own, {}).get(group, 0) for group in GROUPS]
    by_feature[:, names.index("bias")] += taste + priors - by_feature @ means
    # Profiles are checked against the features that the weights of syntax name.
    kept = [
        k
        for k, name in enumerate(names)
        if least[k] < most[k] or method == "syntax" or name == "bias"
    ]
    return Model(
        {names[k]: np.round([least[k], most[k]], 3).tolist() for k in kept},
        {names[k]: by_feature[:, k].round(4).tolist() for k in kept},
    )


def main():
    methods = {"neutral": [*SETS]} | {language: listed for language, (listed, _) in OWN.items()}
    for name, listed in methods.items():
        models = {method: fit(method, name if name in OWN else None) for method in listed}
        text = orjson.dumps({"credit": CREDIT} | models)
        (WEIGHTS_FOLDER / f"{name}.json").write_bytes(text + b"\n")


if __name__ == "__main__":
    main()
