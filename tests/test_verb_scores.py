"""How features and weights become scores. No shipped weight is pinned.

A profile whose weights name one feature makes the score a function of that feature alone.
"""

import math
import random
from statistics import fmean

import numpy as np
import pytest
import test_linked
from support import conllu, optional

import senta
from senta.methods.linked.scoring import shipped
from senta.methods.verbs.profile import WEIGHTS_FOLDER
from senta.runtime.resources import Allowance


@pytest.fixture(scope="module")
def documents():
    return test_linked.documents_of(0, size=40)


@pytest.fixture(scope="module")
def corpus(documents):
    return test_linked.read(documents)


def features_by_phrase(units):
    search = units._search
    with Allowance().open() as resources:
        found = search.find(resources, for_refit=True)
    phrases = search.method.table(found.parts[0], search.words, None).phrases().tolist()
    return {p: {k: v[row] for k, v in found.features.items()} for row, p in enumerate(phrases)}


def log_odds(corpus, file, weights, **options):
    """Of each row that is not rejected, taken back out of its score."""
    units = senta.extract_verbs(corpus, profile=file("my.toml", f"weights = {weights}"), **options)
    return {u.phrase: math.log(u.score / (1 - u.score)) for u in units if not u.rejected}


@pytest.mark.parametrize("method", test_linked.METHODS)
def test_the_log_odds_are_the_weighted_sum_of_the_features(documents, corpus, file, method):
    counts = test_linked.by_the_oracle(method, documents, 4)
    verb_tokens = sum(len(at) for (_, keys), at in counts.meetings.items() if not keys)

    def weighted_sum(verb, keys):
        count, verbs = len(counts.uses[verb, keys]), len(counts.meetings[verb, frozenset()])
        by_chance = counts.with_any_verb[keys] * verbs / verb_tokens
        t_score = math.asinh((count - by_chance) / math.sqrt(count))
        return -15 + 0.5 * math.log(count) + 2 * t_score + 3 * (len(keys) == 2)

    # The bias keeps every row from being all but certain, where strength has a say too.
    weights = "{ bias = -15, log_count = 0.5, t_score = 2, three_words = 3 }"
    found = log_odds(corpus, file, weights, method=method, max_size=4)
    expected = {p: weighted_sum(*test_linked.expression(p.split())) for p in found}
    assert len(found) > 30
    assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("method", test_linked.METHODS)
def test_features_are_finite_and_the_shipped_weights_name_no_other(corpus, method):
    rows = [*features_by_phrase(senta.extract_verbs(corpus, method=method, min_count=1)).values()]
    assert np.isfinite([[*features.values()] for features in rows]).all()
    for path in WEIGHTS_FOLDER.glob("*.json"):
        assert shipped(path.stem, method).weights.keys() <= rows[0].keys()


def shared_with(entries, phrase):
    """The features for how many other entries have a row's verb, and its least listed partner."""

    def keys(words):
        return words.replace("herself", "himself").replace("ways", "way").split()

    others = [keys(entry) for entry in entries if entry != phrase]
    with_verb, *with_partners = (sum(word in other for other in others) for word in keys(phrase))
    return [value for n in (with_verb, min(with_partners)) for value in (math.log(1 + n), n > 0)]


def test_twenty_known_rows_give_the_mean_of_refitted_and_shipped_odds(corpus, file):
    linear_model = optional("sklearn.linear_model")

    def odds(lexicon):
        return log_odds(corpus, file, "{ t_score = 1 }", max_size=3, lexicon=lexicon)

    features = features_by_phrase(senta.extract_verbs(corpus, max_size=3))
    phrases, before = sorted(features), odds(None)
    marked = random.Random(0).sample(phrases, 30)
    known, rejected = marked[:20], marked[20:]
    assert odds(known[:19]) == pytest.approx(before)

    def inputs(phrase):
        """Their scales set their penalties."""
        shared = [*shared_with(known, phrase), *shared_with(rejected, phrase)]
        return [5 * before[phrase], *(0.55 * v for v in [*features[phrase].values(), *shared])]

    table = [inputs(phrase) for phrase in phrases]
    model = linear_model.LogisticRegression(solver="newton-cholesky").fit(
        table,
        [phrase in known for phrase in phrases],
        sample_weight=[5 if phrase in rejected else 1 for phrase in phrases],
    )
    refitted = dict(zip(phrases, model.decision_function(table), strict=True))
    means = {p: fmean([refitted[p], before[p]]) for p in phrases if p not in rejected}
    lexicon = [*known, *(f"{phrase}\trejected" for phrase in rejected)]
    assert odds(lexicon) == pytest.approx(means, abs=1e-3)


def test_senva_pools_its_layouts_and_scores_them_by_pmi():
    documents = [
        "give::VERB up::ADP / give::VERB up::ADP / give::VERB it::PRON up::ADP",
        "give::VERB up::ADP / give::VERB / up::ADP / up::ADP",
        "give::VERB them::PRON up::ADP" + "/ take::VERB care of::ADP" * 3,
    ]
    corpus = senta.read([conllu(text) for text in documents], format="conllu")
    tokens, gives, ups = 24, 6, 7
    assert len(corpus) == tokens
    units = {unit.phrase: unit for unit in senta.extract_verbs(corpus, method="senva")}
    pair, triple = units["give up"], units["take care of"]
    assert (pair.count, pair.documents, triple.count, triple.documents) == (3 + 2, 3, 3, 1)
    commonest_ne = 3 / fmean([gives, ups])
    assert (pair.ne, pair.me) == pytest.approx((commonest_ne, commonest_ne * 3 / tokens))
    assert pair.score == pytest.approx(math.log(5) * math.log(5 * tokens / (gives * ups)))
    assert triple.score == pytest.approx(math.log(3) * math.log(3 * tokens**2 / 3**3) / 2**2)
