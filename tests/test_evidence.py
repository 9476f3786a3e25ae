"""explain and examples."""

import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    FIXTURES,
    by_the_papers,
    counts,
    optional,
    spelt,
    split,
    tiny_corpora,
    zipf_corpus,
)
from test_engine import searches

import senta
from senta.matching import details


@given(tiny_corpora, searches, st.sets(st.sampled_from("ab"), max_size=1), st.randoms())
def test_explanations_agree_with_the_list(corpus, search, stopwords, rng):
    units = by_the_papers(corpus, **search, stopwords=stopwords)
    listed = {unit.phrase: unit for unit in units}
    seen = {
        spelt(g): f for g, f in oracle.count_all(corpus, oracle.has_letter).items() if len(g) > 1
    }
    frequent = [phrase for phrase in seen if seen[phrase] > 1]
    for phrase in [
        p for pool in (seen, frequent, listed) for p in rng.sample([*pool], min(len(pool), 4))
    ]:
        fate = units.explain(phrase)
        assert fate.count == seen[phrase] == units.variants(phrase).total()
        assert fate.elected == (phrase in listed)
        if fate.elected:
            assert (fate.ne, fate.me) == (listed[phrase].ne, listed[phrase].me)
        if fate.reason == "beaten":
            assert fate.rival in seen


def test_why_is_my_phrase_missing():
    fate = by_the_papers(split("old town hall /" * 3)).explain("Town Hall")
    assert (fate.count, fate.me, fate.rival) == (3, pytest.approx(1 / 3), "old town hall")
    assert "beaten by 'old town hall' (count 3), with ME 0.3333" in str(fate)


@pytest.mark.parametrize(
    ("phrase", "options", "reason"),
    [
        ("a z", {}, "too rare"),
        ("a b", {"min_count": 3}, "too rare"),
        ("a b", {"stopwords": ["b"]}, "filtered"),
        ("a _ c", {"max_gap": 0}, "outside the window"),
        ("a _ _ _ _ _ _ _ _ _ _ _ l", {}, "outside the window"),
        ("a b c", {"max_size": 2}, "too long"),
    ],
)
def test_reasons(phrase, options, reason):
    units = senta.extract(split("a b c d e f g h i j k , l /" * 2), **options)
    assert units.explain(phrase).reason == reason


def test_a_phrase_needs_two_words():
    with pytest.raises(senta.ParameterError, match="phrase must have 2"):
        senta.extract([["a"]]).explain("a ,")


def test_examples_name_their_document_and_sentence():
    units = senta.extract(["Dry dock. DRY  dock!", "Wet sand.", "Dry dock?"])
    assert [(u.count, u.documents) for u in units] == [(3, 2)]
    assert sorted(map(str, units.examples("dry dock"))) == [
        "text 1, sentence 1: [Dry] [dock].",
        "text 1, sentence 2: [DRY] [dock]!",
        "text 3, sentence 1: [Dry] [dock]?",
    ]


def test_clear_sentences_come_first_and_long_ones_are_clipped():
    clear = "The thief cried, “Stop, thief!” and ran."
    units = senta.extract(["word " * 99 + "stop, thief " + "more " * 99, "STOP, THIEF", clear])
    assert "stop _ thief" in counts(units)
    first, _, last = units.examples("stop , thief")
    assert first.text.startswith("The thief cried, “Stop, thief!”")
    assert [first.text[a:b] for a, b in first.marks] == ["Stop", "thief"]
    assert last.text == "… " + "word " * 25 + "stop, thief " + "more " * 25 + "…"
    assert last.parts[1::2] == ["stop", "thief"]


def test_examples_do_not_depend_on_how_the_corpus_is_cut(monkeypatch):
    units = senta.extract([words[n % 9 :] for n, words in enumerate(zipf_corpus(5000))], top=0)
    expected = units.examples("w1 w2", 5)
    monkeypatch.setattr(details, "_TOKENS_AT_A_TIME", 100)
    assert (units.examples("w1 w2", 5), len(expected)) == (expected, 5)


def test_a_phrase_may_be_written_as_in_the_text_or_as_tokens():
    units = senta.extract(["Yes, sir. Mr. Holmes came."] * 2)
    assert [units.explain(p).count for p in ("Yes, sir.", "yes _ sir", "Mr. Holmes")] == [2, 2, 2]
    assert senta.extract([["New York", "city"]] * 2).explain(["new york", "city"]).elected


def test_a_unit_stands_for_its_phrase():
    units = senta.extract(split("stop , thief /" * 2))
    assert units.explain(units[0]).elected
    assert len(units.examples(units[0])) == 1
    assert [item in units for item in (units[0], "stop _ thief", "stop")] == [True, True, False]
    with pytest.raises(TypeError, match="explain"):
        units["stop _ thief"]


def test_a_data_frame_selects_and_is_scored():
    optional("pandas")
    units = senta.extract(split("dry dock /" * 3 + "wet sand /" * 2))
    frame = units.to_pandas()
    assert counts(units[frame["count"] > 2]) == {"dry dock": 3}
    assert senta.evaluate(frame, {"wet sand": 2}) == senta.evaluate(units, {"wet sand": 2})


@pytest.mark.parametrize(
    "phrase",
    [
        "take* place",
        "a _ of _",
        "_ a b",
        "a __ of",
        "take ... place",
        "(to) take place",
        ["a", "b", "_"],
    ],
)
def test_a_pattern_is_not_answered_as_another_phrase(phrase):
    units = senta.extract(split("to take a place of b /" * 2))
    for ask in (units.explain, units.examples):
        with pytest.raises(senta.ParameterError, match="no wildcards"):
            ask(phrase)


def test_an_explanation_prints_no_escape_code():
    fate = senta.extract([["\x1b[2Jold", "town", "hall"]] * 3).explain("town hall")
    assert "\x1b" in fate.rival
    assert "\x1b" not in str(fate)


def test_saved_units_know_their_corpus_from_another_of_its_length(tmp_path):
    senta.extract(split("dry dock / dry dock / a b")).save(path := tmp_path / "a.units")
    assert senta.load(path, ["Dry dock\n\ndry dock\n\na b"]).explain("dry dock").count == 2
    for other in ("dry dock / dry dock / b a", "dry dock dry / dock / a b"):
        with pytest.raises(senta.ParameterError, match="same corpus"):
            senta.load(path, split(other))
    old = FIXTURES / "version1.units"
    words = ["x"] * senta.load(old).tokens
    with pytest.raises(senta.ParameterError, match="same corpus"):
        senta.load(old, [words])
