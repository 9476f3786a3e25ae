"""What the methods `context` and `all` list, against the oracle, and what `explain` says of it."""

import math
import random

import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import counts, prose, spelt, split, tiny_corpora
from test_engine import searches

import senta
from senta.engine.shapes import Sieve
from senta.methods import context

# Unlike the shipped one, these have rules that all fire in a few dozen tokens.
STRICT = Sieve(
    least_attraction=1.5, telling_share=0.5, fragment_share=0.75, edge_word_ratio=4, gap_factor=2
)
sieves = st.sampled_from([context.SIEVE, STRICT, STRICT._replace(gap_factor=1, edge_word_ratio=2)])
stop_lists = st.sets(st.sampled_from("abz"), max_size=1)
fewer_examples = settings(max_examples=settings().max_examples // 3)


@pytest.fixture
def no_floor(monkeypatch):
    """The list then owes nothing to the weights."""
    monkeypatch.setattr(context, "LEAST_GAPPED_LOG_ODDS", -math.inf)


def checked_fates(corpus, sieve, search, stopwords=(), **options):
    """The units, and the oracle's count and fate for each candidate."""

    def passes(gram):
        return not {gram[0], gram[-1]} & set(stopwords)

    limits = {name: value for name, value in search.items() if name != "measure"}
    fates = oracle.sifted(corpus, sieve, **limits, passes=passes)
    elected = oracle.senta(corpus, **search, passes=passes)
    method = "context" if sieve else "all"
    units = senta.extract(corpus, method=method, **search, stopwords=stopwords, **options)
    assert sorted((unit.phrase, unit.count, unit.elected) for unit in units) == sorted(
        (spelt(gram), count, gram in elected)
        for gram, (count, fate) in fates.items()
        if fate == "listed"
    )
    assert all(math.isfinite(unit.score) for unit in units)
    return units, {spelt(gram): figures for gram, figures in fates.items()}


def check_explanations(units, fates, rng, each):
    rows = {unit.phrase: unit for unit in units}
    for reason in ("listed", "fragment", "hopeless"):
        phrases = [phrase for phrase in fates if fates[phrase][1] == reason]
        for phrase in rng.sample(phrases, min(len(phrases), each)):
            fate, row = units.explain(phrase), rows.get(phrase)
            assert (fate.count, fate.listed) == (fates[phrase][0], row is not None)
            assert fate.reason == ("elected" if row and row.elected else reason)
            if row:
                assert (fate.ne, fate.me) == (row.ne, row.me)
            if reason == "fragment":
                assert fate.rival_score == units.explain(fate.rival).count / fate.count


@fewer_examples
@given(tiny_corpora, sieves, searches, stop_lists, st.randoms())
def test_context_equals_the_oracle(no_floor, monkeypatch, corpus, sieve, search, stopwords, rng):
    monkeypatch.setattr(context, "SIEVE", sieve)
    check_explanations(*checked_fates(corpus, sieve, search, stopwords), rng, each=1)


@fewer_examples
@given(tiny_corpora, searches, stop_lists, st.randoms())
def test_all_equals_the_oracle(corpus, search, stopwords, rng):
    check_explanations(*checked_fates(corpus, None, search, stopwords), rng, each=2)


@pytest.mark.parametrize("seed", range(3))
def test_every_rule_fires_and_agrees_in_many_tasks(no_floor, many_tasks, monkeypatch, seed):
    rng = random.Random(seed)
    corpus = [
        rng.choices("abcdefg,", [9, 5, 3, 2, 1, 1, 1, 3], k=rng.randint(1, 10)) for _ in range(60)
    ]
    monkeypatch.setattr(context, "SIEVE", STRICT)
    units, fates = checked_fates(corpus, STRICT, {}, threads=1 + 2 * seed)
    check_explanations(units, fates, rng, each=8)
    changes = {"least_attraction": 0, "telling_share": 2, "fragment_share": 2, "gap_factor": 1}
    for name, value in (changes | {"edge_word_ratio": math.inf}).items():
        without_the_rule = oracle.sifted(corpus, STRICT._replace(**{name: value}))
        assert {spelt(gram): fate for gram, fate in without_the_rule.items()} != fates, name


@pytest.mark.parametrize(("other_uses", "is_listed"), [(0, False), (1, True)])
def test_a_very_common_word_at_an_end_makes_no_fragment(other_uses, is_listed):
    articles = [["the"]] * (2 * context.SIEVE.edge_word_ratio - 2 + other_uses)
    units = senta.extract(split("the dry dock /" * 2) + articles, min_count=2)
    assert ("dry dock" in units, units.explain("dry dock").listed) == (is_listed, is_listed)
    assert "the _ dock" not in units


@pytest.fixture(scope="module")
def corpus():
    return senta.read(prose(8000))


def test_the_floor_drops_only_gapped_units_whose_ne_is_not_telling(corpus, no_floor, monkeypatch):
    every = senta.extract(corpus)
    doubtful = [u for u in every if "_" in u.phrase and u.ne < context.SIEVE.telling_share]
    above, below = doubtful[len(doubtful) // 2 :][:2]
    floor = (above.score + below.score) / 2
    monkeypatch.setattr(context, "LEAST_GAPPED_LOG_ODDS", math.log(floor / (1 - floor)))
    units, dropped = senta.extract(corpus), {u for u in doubtful if u.score < floor}
    assert list(units) == [unit for unit in every if unit not in dropped]
    assert (units.explain(above).listed, units.explain(below).reason) == (True, "hopeless")
    monkeypatch.setattr(context, "LEAST_GAPPED_LOG_ODDS", math.inf)
    assert set(senta.extract(corpus)) == set(every) - set(doubtful)


@pytest.mark.parametrize("door", ["the list", "top=0", "loaded"])
def test_explain_has_the_very_score_of_the_list(monkeypatch, tmp_path, door):
    text = prose(6000)
    text[:240:20] = [["Chapter", "One"]] * 12
    text += text[:50] + split("in New York , page 12 / New York , page 12 again")
    units = asked = senta.extract(text)
    if door == "top=0":
        asked = senta.extract(text, top=0)
    elif door == "loaded":
        units[:5].save(tmp_path / "a.units")
        asked = senta.load(tmp_path / "a.units", text)
    odds, in_words = [], context.explain.in_words
    monkeypatch.setattr(
        context.explain, "in_words", lambda *given: odds.append(given[0]) or in_words(*given)
    )
    for unit in [*units[:: len(units) // 20], *units.containing("york"), *units.containing("one")]:
        fate = asked.explain(unit)
        assert (fate.listed, fate.elected, fate.count) == (True, unit.elected, unit.count)
        assert 1 / (1 + math.exp(-odds[-1])) == pytest.approx(unit.score, rel=1e-12)
        assert f"score {unit.score:.3g} " in str(fate)
        assert ("so likely" in str(fate)) == unit.likely
    assert "like a heading" in str(asked.explain("chapter one"))


def test_the_elected_of_all_are_the_papers_list(corpus):
    units = senta.extract(corpus, method="all")
    papers = senta.extract(corpus, method="senta")
    assert list(units[units.columns()["elected"]]) == list(papers)
    assert counts(senta.extract(corpus)).items() < counts(units).items()
