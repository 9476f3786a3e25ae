"""Fit the clause method's weights and write them to senta/methods/verbs/weights/.

usage: python bench/fit_weights.py
"""

import zlib
from dataclasses import dataclass
from functools import cache

import numpy as np
from common import DATA, ROOT
from sklearn.linear_model import LogisticRegression

import senta
from senta.methods.clause import Clause
from senta.methods.verbs.profile import load_profile
from senta.runtime.resources import Allowance

FOLDS = 5
PARTICLES = "ADV,ADP,PART"
# Language, the partners that its gold list covers, and whom to credit for the annotation.
SETS = {
    "et_edt": (
        "et",
        None,
        "the Estonian Dependency Treebank (Muischnek, Müürisep, Puolakainen, Rääbis, Torga)\n"
        "#   with Kaalep and Muischnek's database of verbal multiword expressions",
    ),
    "en_ewt": (
        "en",
        PARTICLES,
        "UD English-EWT (Silveira, Manning, de Marneffe, Schneider and others)",
    ),
    "nl_ud": ("nl", PARTICLES, "UD Dutch Alpino and LassySmall (Bouma, van Noord)"),
    "es_parseme": ("es", None, "PARSEME 1.1 Spanish (Aceta, Martínez Alonso, Parra Escartín)"),
}
# The features whose weights carry from one language to another.
NEUTRAL = [
    "t_score",
    "log_count_as_nearest",
    "three_words",
    "mostly_in_triple",
    "fuses_with_verb",
    "partner_is_choosy",
    "log_partners_of_verb",
    "in_particle_slot",
    "before_adposition",
    "log_partner_length",
    "just_after_verb",
]


@dataclass
class Sample:
    features: dict
    is_gold: np.ndarray
    fold: np.ndarray  # By verb; -1 for a row that scoring skips.


@cache
def corpus(name):
    return senta.read(DATA / f"verbs/{name}.conllu.xz", language=SETS[name][0])


def fold_of(verb):
    return zlib.crc32(verb.encode()) % FOLDS


@cache
def sample(name, partners):
    settings = {"distances": 0, "max_size": 3, "partners": partners}
    method = Clause.checked(settings | {"profile": load_profile(SETS[name][0])._asdict()})
    search = method.on(corpus(name))
    with Allowance().open() as resources:
        candidates = search.find(resources, for_refit=True)
    lines = (DATA / f"verbs/{name}.gold.tsv").read_text("utf-8").lower().splitlines()
    gold = {tuple(sorted(line.split()[:-1])): int(line.split()[-1]) for line in lines}
    table = method.table(candidates.parts[0], search.words, None)
    uses = np.array([gold.get(tuple(sorted(p.split())), -1) for p in table.phrases().tolist()])
    folds = [fold_of(verb) for verb in method.heads(table).tolist()]
    return Sample(candidates.features, uses > 0, np.where(uses == 0, -1, folds))


def fit(samples, names, without_fold=None):
    """Each sample weighs the same, and has an intercept of its own; `bias` is their mean."""
    tables, labels, weights = [], [], []
    for i, s in enumerate(samples):
        used = (s.fold != -1) & (s.fold != without_fold)
        intercepts = np.tile(10 * np.eye(len(samples))[i], (used.sum(), 1))  # Barely penalised.
        tables.append(np.column_stack([*(s.features[name][used] for name in names), intercepts]))
        labels.append(s.is_gold[used])
        weights.append(np.full(used.sum(), 200 / s.is_gold.sum() if len(samples) > 1 else 1))
    model = LogisticRegression(solver="newton-cholesky", fit_intercept=False)
    (found,) = model.fit(np.vstack(tables), np.hstack(labels), np.hstack(weights)).coef_
    values = [10 * found[len(names) :].mean(), *found]
    return {name: round(float(w), 3) for name, w in zip(["bias", *names], values, strict=False)}


def own_weights(name, without_fold=None):
    """Fitted with every kind of partner, since that is what the weights meet by default."""
    whole = sample(name, None)
    return fit([whole], sorted(set(whole.features) - {"bias"}), without_fold)


def neutral_weights(without=None):
    return fit([sample(name, SETS[name][1]) for name in SETS if name != without], NEUTRAL)


def as_toml(weights):
    return "".join(f"{name} = {weight}\n" for name, weight in weights.items() if weight)


def main():
    fitted = {
        "et": (own_weights("et_edt"), ["et_edt"]),
        "en": (own_weights("en_ewt"), ["en_ewt"]),
        "neutral": (neutral_weights(), SETS),
    }
    for name, (weights, sources) in fitted.items():
        credit = "".join(f"# - {SETS[source][2]}\n" for source in sources)
        text = f"# Written by bench/fit_weights.py. Fitted on:\n{credit}\n{as_toml(weights)}"
        (ROOT / f"senta/methods/verbs/weights/{name}.toml").write_text(text, "utf-8")


if __name__ == "__main__":
    main()
