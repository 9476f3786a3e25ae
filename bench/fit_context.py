"""Fit the context method's two perceptrons, and write them to senta/ranking/weights/.

usage: python bench/fit_context.py

Each language's gold list has a taste of its own. One model fitted to them all learns to tell the
languages apart, and then does badly on a new one. So each language fits teachers of its own, and
the shipped perceptron is fitted to their mean.
"""

import warnings
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, product

import numpy as np
from common import DATA
from networks import as_perceptron, save
from scipy.special import expit, logit
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import senta
from senta._core.mates import ROLE_COUNT
from senta._core.perceptron import BLOCK_SIZE
from senta.extraction import default_min_count
from senta.methods.context import Context
from senta.methods.context.describing import as_matrix, describe_units, mates_in
from senta.methods.context.priors import priors
from senta.ranking.scores import LIKELY_LOG_ODDS
from senta.runtime.resources import Allowance
from senta.sources.lists import read_gold
from senta.table import UnitTable, has_gap

NOVELS = {"en": "en_novels/a", "fr": "fr_novels", "de": "de_novels"}
CREDIT = (
    "Written by bench/fit_context.py. Fitted on novels from CLiC, ELTeC, LitBank and the "
    "Computational Stylistics Group, with entries from Princeton WordNet, Wiktionary, SLIDE, the "
    "Open Multilingual Wordnet, EPIE (Saxena, Paul), the PHRASE List (Martinez, Schmitt), PHaVE "
    "(Garnier, Schmitt), WOLF (Sagot, Fišer), FreeDict and OpenThesaurus (Naber)."
)
# Sizes in tokens (None is all), and the weight of each in the fit.
SIZES = {None: 1.0, 2_000_000: 0.25, 400_000: 0.15, 80_000: 0.1}
# Only to label slots. The model never sees a word.
POSSESSIVES = {
    "en": "my your his her its our their one's thy",
    "fr": "mon ma mes ton ta tes son sa ses notre nos votre vos leur leurs",
    "de": " ".join(
        stem + ending
        for stem in ("mein", "dein", "sein", "ihr", "unser", "eur")
        for ending in ("", "e", "en", "em", "er", "es")
    ),
}
NEGATIVES, POSITIVE_WEIGHT = 60_000, 3000  # Drawn from a sample, and given to its entries in all.
TEACHER_SEEDS, TREE_SHARE = 3, 0.4
LIKELY_ROWS = 2500  # In ten million tokens of a language of the fit, on average.
TOP_GAPPED, TOP_ROWS = 2400, 20_000  # Likewise, the gapped units among the first rows.
EXPRESSION_SHARE, SLOT_SHARE = 0.45, 0.55  # Of a gapped unit's log odds.


@dataclass
class Sample:
    phrases: list
    features: np.ndarray
    priors: np.ndarray
    is_gapped: np.ndarray
    is_entry: np.ndarray
    has_possessive: np.ndarray  # Its gap mostly holds one.


def key_of(phrase):
    return " ".join(phrase.lower().replace("'", "' ").split())


@cache
def novels(language):
    return senta.read(DATA / NOVELS[language], language=language)


def opening(corpus, tokens):
    """Whole documents would be too few at the small sizes, so it takes the start of each tenth."""
    if tokens is None:
        return corpus
    return corpus.without(corpus.sentence_starts[:-1] % (len(corpus) // 10) >= tokens // 10)


@cache
def entries(language):
    """With a gap in place of each inner possessive too."""
    paths = DATA.glob(f"general/{language}_novels{'' if language != 'en' else '*'}.gold.tsv")
    listed = {key_of(p) for path in paths if "_a." not in path.name for p in read_gold(path, 0)}
    possessives = POSSESSIVES[language].split()
    return listed | {
        " ".join([*words[:i], "_", *words[i + 1 :]])
        for words in map(str.split, listed)
        for i in range(1, len(words) - 1)
        if words[i] in possessives
    }


def sample(language, tokens=None):
    return _sample(language, tokens)


@cache
def _sample(language, tokens):
    corpus = opening(novels(language), tokens)
    settings = {
        "window": 10,
        "max_gap": None,
        "max_size": 6,
        "measure": "me",
        "by": "word",
        "pattern": None,
    }
    method = Context.checked(settings | {"min_count": default_min_count(len(corpus))})
    search = method.on(corpus)
    with Allowance().open() as resources:
        rows, units, profiles, text = search.sift(resources)
        corpus = search.counted(resources)
    mates = np.stack([mates_in(units, profiles, role) for role in range(ROLE_COUNT)], 1)
    features, fillers = describe_units(text, profiles, units, mates)
    phrases = UnitTable(rows, search.words).phrases().tolist()
    spellings = search.words.take(profiles.word_of_code).tolist()
    is_possessive = np.isin(spellings, POSSESSIVES[language].split()) & (
        np.arange(len(spellings)) > 0
    )
    return Sample(
        phrases,
        as_matrix(features),
        sum(priors(corpus, profiles, units, features["alone"]["as_sentence"]).values()),
        has_gap(units.shapes),
        np.array([key_of(phrase) in entries(language) for phrase in phrases]),
        is_possessive[fillers[:, :2]].all(1),
    )


def drawn(one, chosen, is_positive, weight, rng):
    """The positive rows, and a draw of the rest that favours the frequent, weighted back."""
    chance = np.exp(0.6 * one.features[:, 0]) * chosen
    chance = np.minimum(NEGATIVES * weight * chance / chance.sum(), 1)
    kept = chosen & (is_positive | (rng.random(len(chance)) < chance))
    as_positive = weight * POSITIVE_WEIGHT / max((chosen & is_positive).sum(), 300)
    as_negative = weight * NEGATIVES / 2 / chosen.sum() / chance[kept]
    return (
        one.features[kept],
        is_positive[kept],
        np.where(is_positive[kept], as_positive, as_negative),
    )


@cache
def bounds():
    """From the corpora alone, so no gold list has a part in them."""
    features = [sample(language, size).features[::20] for language in NOVELS for size in SIZES]
    return np.percentile(np.vstack(features), [0.05, 99.95], axis=0).astype(np.float32)


def draws(language, gapped):
    rng = np.random.default_rng(0)
    for size, weight in SIZES.items():
        one = sample(language, size)
        is_positive = one.is_entry | one.has_possessive
        yield drawn(one, one.is_gapped == gapped, is_positive, weight, rng)


def network(kind, hidden, alpha, epochs, seed):
    options = {"batch_size": 512, "learning_rate_init": 2e-3, "random_state": seed}
    model = kind(hidden_layer_sizes=[hidden], alpha=alpha, max_iter=epochs, **options)
    return make_pipeline(StandardScaler(), model)


def teacher(drawn_rows):
    """A function from features to log odds: the mean of a few perceptrons and of boosted trees."""
    features, labels, weights = map(np.concatenate, zip(*drawn_rows, strict=True))
    features, weights = np.clip(features, *bounds()), weights / weights.mean()
    varying = features.std(0) > 0
    networks = [network(MLPClassifier, 32, 0.6, 14, seed) for seed in range(TEACHER_SEEDS)]
    for model in networks:
        model.fit(features[:, varying], labels, mlpclassifier__sample_weight=0.4 * weights)
    trees = HistGradientBoostingClassifier(
        max_iter=150, max_depth=4, max_features=0.2, min_samples_leaf=60, l2_regularization=30,
        early_stopping=False, random_state=0,
    ).fit(features, labels, weights)  # fmt: skip

    def log_odds(rows):
        chances = (model.predict_proba(rows[:, varying].astype(float))[:, 1] for model in networks)
        by_networks = np.mean([logit(chance.clip(1e-12, 1 - 1e-12)) for chance in chances], 0)
        return (1 - TREE_SHARE) * by_networks + TREE_SHARE * trees.decision_function(rows)

    return log_odds


@cache
def contiguous_teacher(language):
    return teacher(draws(language, gapped=False))


def student(teach, languages, gapped, blocks):
    """Fitted mostly to the rows that its teacher puts near the top."""
    rng, chosen, targets = np.random.default_rng(0), [], []
    for language, size in product(languages, SIZES):
        one = sample(language, size)
        rows = np.clip(one.features[one.is_gapped == gapped], *bounds())
        target = teach(rows)
        chance = SIZES[size] ** 0.5 * (0.08 + expit(target - np.percentile(target, 94)))
        kept = rng.random(len(rows)) < chance
        chosen.append(rows[kept])
        targets.append(target[kept])
    features, target = np.vstack(chosen), np.hstack(targets)
    scaler, model = network(MLPRegressor, blocks * BLOCK_SIZE, 0.01, 20, 0).fit(
        features, target - target.mean()
    )
    return as_perceptron([model], scaler.mean_, (scaler.var_ > 0) / scaler.scale_, bounds())


def log_odds_at(rank, model, languages, gapped):
    """Of the row of this rank, on average."""
    at_rank = []
    for one in map(sample, languages):
        rows = np.flatnonzero(one.is_gapped == gapped)
        at_rank.append(np.sort(model.log_odds(one.features, rows) + one.priors[rows])[-rank])
    return float(np.mean(at_rank))


def fit(languages):
    """The models by name. Few gold entries have gaps, so a gapped unit's teacher adds what an
    expression is like to what a slot is like."""
    warnings.simplefilter("ignore", ConvergenceWarning)  # Stopping early is a part of the penalty.
    as_slot = teacher(chain.from_iterable(draws(language, True) for language in languages))

    def as_expression(rows):
        return np.mean([contiguous_teacher(language)(rows) for language in languages], 0)

    def as_gapped(rows):
        return EXPRESSION_SHARE * as_expression(rows) + SLOT_SHARE * as_slot(rows)

    contiguous = student(as_expression, languages, gapped=False, blocks=2)
    bias = LIKELY_LOG_ODDS - log_odds_at(LIKELY_ROWS, contiguous, languages, gapped=False)
    contiguous = replace(contiguous, bias=bias)
    gapped = student(as_gapped, languages, gapped=True, blocks=1)
    bias = log_odds_at(TOP_ROWS - TOP_GAPPED, contiguous, languages, gapped=False)
    bias -= log_odds_at(TOP_GAPPED, gapped, languages, gapped=True)
    return {"contiguous": contiguous, "gapped": replace(gapped, bias=bias)}


def main():
    for name, model in fit([*NOVELS]).items():
        save(name, model, CREDIT)


if __name__ == "__main__":
    main()
