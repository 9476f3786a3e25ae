"""Counting and election: against the oracle, and on cases where similar programs go wrong."""

import math
import random
from functools import partial

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import by_the_papers, counts, split, tiny_corpora, written, zipf_corpus

import senta
from senta._core.layout import MEASURES
from senta._core.table import empty_tables
from senta.engine import tasks
from senta.engine.shapes import plan

searches = st.fixed_dictionaries(
    {
        "window": st.sampled_from([2, 4, 6, 8, 10]),
        "max_gap": st.sampled_from([None, None, 0, 1, 2, 4]),
        "max_size": st.sampled_from([2, 3, 4, 6, 11]),
        "min_count": st.sampled_from([1, 2, 2, 3]),
        "measure": st.sampled_from(["me", *MEASURES]),
    }
)


def as_gram(unit):
    at = dict(zip(unit.offsets, unit.words, strict=True))
    return tuple(at.get(k) for k in range(unit.offsets[-1] + 1))


def check_against_oracle(corpus, search, stopwords, **options):
    expected = oracle.senta(
        corpus, **search, passes=lambda gram: not {gram[0], gram[-1]} & set(stopwords)
    )
    units = by_the_papers(corpus, **search, stopwords=stopwords, **options)
    assert {as_gram(u): u.count for u in units} == {g: f for g, (f, _) in expected.items()}
    for unit in units:
        value = expected[as_gram(unit)][1]
        value = math.log2(value) if search["measure"] == "pmi" else float(value)
        assert unit.association == pytest.approx(
            value, rel=1e-6 if search["measure"] == "ll" else 1e-12
        )
        assert 0 < unit.ne <= 1
        assert unit.me == pytest.approx(unit.ne * unit.count / units.tokens)
        assert math.isfinite(unit.score)


@given(tiny_corpora, searches, st.sets(st.sampled_from("abz"), max_size=1))
def test_equals_the_oracle(corpus, search, stopwords):
    check_against_oracle(corpus, search, stopwords)


@pytest.mark.parametrize("seed", range(6))
def test_equals_the_oracle_when_cut_into_many_tasks(many_tasks, seed):
    rng = random.Random(seed)
    corpus = [
        rng.choices("abcdefg,", [9, 5, 3, 2, 1, 1, 1, 3], k=rng.randint(1, 13)) for _ in range(40)
    ]
    search = {"measure": MEASURES[seed % 5], "min_count": 2 + seed % 3}
    check_against_oracle(corpus, search, ["b"] * (seed % 2), threads=1 + 3 * seed)


def test_colliding_tags_reseed_the_table_and_change_nothing(monkeypatch):
    corpus, seeds = zipf_corpus(3000), []
    expected = written(senta.extract(corpus))

    def with_short_tags(pieces):
        for table in empty_tables(pieces, tag_bits=11):
            seeds.append(table[2] // 32)
            yield table

    monkeypatch.setattr(tasks, "empty_tables", with_short_tags)
    assert written(senta.extract(corpus)) == expected
    assert max(seeds) > 1


@pytest.mark.parametrize("times", [255, 256, 257, 70_000])
def test_counts_beyond_a_records_byte_are_whole(times):
    texts = ["old town hall"] * times + ["town hall", "wet sand", "wet sand"]
    units = by_the_papers(texts, min_count=2)
    assert [(u.phrase, u.count, u.documents) for u in units[units.columns()["count"] > 2]] == [
        ("town hall", times + 1, times + 1)
    ]
    assert by_the_papers(texts[:times], min_count=2)[0].documents == times


@pytest.mark.parametrize("sort", ["score", "me", "count"])
@pytest.mark.parametrize("method", ["context", "senta"])
def test_output_is_the_same_for_any_thread_count_and_totally_ordered(method, sort):
    extract = partial(senta.extract, senta.read(zipf_corpus(60_000)), method=method, sort=sort)
    units = extract(threads=1)
    assert written(units) == written(extract(threads=2)) == written(extract(threads=7))
    keys = [(-getattr(unit, sort), -unit.count, unit.phrase) for unit in units]
    assert keys == sorted(keys)
    assert list(extract(top=777)) == list(units[:777])


@given(tiny_corpora, st.randoms())
def test_the_order_of_sentences_changes_no_count(corpus, rng):
    shuffled = rng.sample(corpus, len(corpus))
    assert counts(by_the_papers(shuffled)) == counts(by_the_papers(corpus))


def test_documents_are_counted_exactly():
    texts = [" ".join(sentence) for sentence in zipf_corpus(4000)]
    for unit in senta.extract(texts, format="tokens", max_gap=0):
        assert unit.documents == sum(f" {unit.phrase} " in f" {text} " for text in texts)


def test_the_window_has_the_published_number_of_shapes():
    assert len(plan(10, None, 11).candidates) == 682
    assert len(plan(6, None, 11).candidates) == 42


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("boats leave / rain falls /" * 3, {"boats leave": 3, "rain falls": 3}),
        ("stop , thief /" * 3, {"stop _ thief": 3}),
        ("p q r s / p t u s", {"p _ _ s": 2}),
        ("a x b c / a b y c", {"a _ _ c": 2}),
        ("old town hall /" * 3, {"old town hall": 3}),
        ("hot green tea / iced green tea", {"green tea": 2}),
    ],
)
def test_small_cases(text, expected):
    assert counts(by_the_papers(split(text))) == expected


def test_a_stop_word_may_stand_inside_but_not_at_an_end():
    units = by_the_papers(split("bill of lading /" * 3), stopwords=["OF"])
    assert counts(units) == {"bill of lading": 3}


def test_overlapping_occurrences_all_count():
    unit = {u.phrase: u for u in by_the_papers([["ha"] * 4])}["ha ha"]
    assert (unit.count, unit.ne) == (3, 0.75)


def test_scores_can_be_recomputed():
    units = by_the_papers(split("dry dock /" * 3))
    assert [(u.phrase, u.count, u.ne, u.me) for u in units] == [("dry dock", 3, 1, 0.5)]
    assert units.tokens == 6
    assert units.summary.startswith("6 tokens, min_count 2, 1 unit")


@pytest.mark.parametrize(
    ("corpus", "options", "why"),
    [
        ([[], ["x"], ["x", "y"]], {}, "min_count"),
        ([], {}, "empty"),
        ([[",", "."]] * 3, {}, "min_count"),
        (split("dry dock /" * 3), {"min_count": 5}, "min_count 5"),
    ],
)
def test_an_empty_result_has_every_column_and_says_why(corpus, options, why):
    units = by_the_papers(corpus, **options)
    assert written(units) == b"phrase\tcount\tdocuments\tne\tme\tscore\n"
    assert why in units.summary


@pytest.mark.parametrize(
    ("name", "value", "allowed"),
    [
        ("window", 5, "2 to 10"),
        ("window", 12, "2 to 10"),
        ("window", 4.0, "2 to 10"),
        ("max_gap", -1, "0 or more"),
        ("max_size", 1, "2 to 11"),
        ("min_count", 0, "from 1"),
        ("min_count", 2.5, "from 1"),
        ("threads", 0, "from 1"),
        ("top", True, "0 or more"),
        ("measure", "t", "me, scp"),
        ("method", "clause", "context, senta, all"),
        ("sort", "ne", "score, me, count"),
        ("memory", "lots", "4GB"),
        ("format", "pdf", "text, lines, tokens"),
        ("language", "Estonian", "et, en"),
        ("encoding", "hex", "cp1257"),
        ("columns", "lemma,pos", "word"),
        ("stopwords", [1], "strings"),
        ("work_dir", "no such folder", "existing"),
    ],
)
def test_a_wrong_parameter_is_named_with_its_range(name, value, allowed):
    with pytest.raises(senta.ParameterError, match=f"^{name} .*{allowed}"):
        senta.extract([["a"]], **{name: value})


def test_the_default_min_count_follows_the_size():
    from senta.extraction import default_min_count

    sizes = (0, 2_000_000, 2_000_001, 11_000_000, 500_000_000)
    assert [default_min_count(n) for n in sizes] == [2, 2, 3, 5, 32]


def test_the_formula_puts_an_expression_above_function_words_and_headings():
    rng = random.Random(0)
    nouns = [f"thing{chr(97 + a)}{chr(97 + b)}" for a in range(20) for b in range(20)]
    corpus = [["the", rng.choice(nouns), "of", "the", rng.choice(nouns)] for _ in range(2000)]
    corpus += [["Chapter", "One"], *([rng.choice(nouns), "fast", "asleep"] for _ in "x")] * 1
    corpus += [["Chapter", "One"]] * 29 + [[rng.choice(nouns), "fast", "asleep"] for _ in range(29)]
    rng.shuffle(corpus)
    assert by_the_papers(corpus)[0].phrase == "fast asleep"
    assert "of the" in by_the_papers(corpus, sort="me")[0].phrase
