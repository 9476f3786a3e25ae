"""The list of terms. All text is model-written."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FIXTURES, conllu, counts, optional, prose, split, tagged, written
from test_lemmas import NOMINATIVE, OBLIQUE, by_lemma, headwords, inflected

import senta
from senta.cli import main
from senta.methods.context import describing
from senta.methods.terms.nesting import nesting
from senta.sources.outputs import is_output

TURBINES = (
    "the::DET wind turbine blade broke:break:VERB . / "
    "the::DET wind turbines:turbine:NOUN:Number=Plur turn::VERB . / "
    "a::DET wind turbine blades:blade bent:bend:VERB ."
)
TERMS = {"wind turbine": 3, "wind turbine blade": 2, "turbine blade": 2}
NO_TAGS = "ranked without UPOS tags"


def mostly_nouns(word, rng):
    return rng.choice(["NOUN", "NOUN", "ADJ"]) if len(word) > 3 else "ADP"


@pytest.fixture(scope="module")
def corpus():
    lemmas = prose(8000)
    return inflected(lemmas + lemmas[:30], tag_of=mostly_nouns)


def test_terms_count_lemmas_and_nested_ones_stay():
    terms = senta.extract_terms(tagged(TURBINES))
    assert counts(terms) == TERMS
    assert headwords(terms)["wind turbine blade"] == "wind turbine blade"
    assert terms[0].phrase != "turbine blade"
    assert NO_TAGS not in terms.summary
    assert terms.explain("the wind").detail == "filtered; its usual tags are DET NOUN."
    assert counts(senta.extract_terms(tagged(TURBINES), pattern="DET NOUN")) == {"the wind": 2}
    assert max(len(u.words) for u in senta.extract_terms(tagged(TURBINES), max_size=2)) == 2


def test_a_form_counts_as_its_commonest_lemma():
    corpus = tagged("rolling::ADJ stock / rolling::ADJ stock / rolling:roll:VERB stock")
    assert counts(senta.extract_terms(corpus)) == {"rolling stock": 3}
    assert counts(by_lemma(corpus)) == {"rolling stock": 2}


def test_a_phrase_that_is_never_nominative_sinks():
    def score(use):
        terms = senta.extract_terms(tagged(f"{use} / {OBLIQUE}", language="et"))
        return next(term.score for term in terms if len(term.words) == 3)

    assert score(OBLIQUE) < score(NOMINATIVE)


@given(st.dictionaries(st.text("abc", min_size=2, max_size=5), st.integers(1, 9), min_size=1))
def test_nesting_equals_its_definition(uses):
    # 256 has a zero byte at either end, which numpy's strings must not lose.
    rank = {"a": 1, "b": 256, "c": 257, " ": 0}
    words = np.array([[rank[letter] for letter in unit.ljust(5)] for unit in uses], np.uint32)
    nested = nesting(words, np.array([*map(len, uses)]), np.array([*uses.values()], float))
    for row, unit in enumerate(uses):
        holders = [
            count
            for other, count in uses.items()
            for at in range(len(other))
            if other != unit and other.startswith(unit, at)
        ]
        parts = [count for other, count in uses.items() if other != unit and other in unit]
        expected = [len(holders), sum(holders), max(holders, default=0), max(parts, default=0)]
        assert [column[row] for column in nested] == expected


def test_every_row_has_its_evidence(corpus):
    terms = senta.extract_terms(corpus)
    assert "repeats earlier passages" in terms.summary
    for term in terms[:: len(terms) // 20]:
        variants, fate = terms.variants(term), terms.explain(term.headword)
        assert variants.total() == term.count == fate.count
        assert term.headword in variants
        assert f"score {term.score:.3g} as a term" in fate.detail
        assert term in terms.containing(term.headword)


def test_copies_do_not_change_a_forms_lemma():
    copied = "they left:leave:VERB the old dry dock / " * 9
    others = " / ".join(" ".join(words) for words in prose(600))
    terms = senta.extract_terms(tagged(f"{copied} left::ADJ wing / left::ADJ wing / {others}"))
    (term,) = terms.containing("wing")
    assert (term.headword, term.count, terms.variants(term)) == ("left wing", 2, {"left wing": 2})


@pytest.mark.parametrize("column", ["phrase", "headword"])
def test_a_termbase_marks_its_rows_and_refits(corpus, column):
    optional("sklearn.linear_model")
    terms = senta.extract_terms(corpus)
    chosen = terms[1::4]
    refitted = senta.extract_terms(corpus, lexicon=[getattr(term, column) for term in chosen])
    assert {term.phrase for term in refitted if term.known} == set(counts(chosen))
    assert counts(refitted) == counts(terms)
    assert [*counts(refitted)] != [*counts(terms)]


@pytest.mark.parametrize(
    ("source", "by", "is_tagged"),
    [
        (lambda: split("wind turbine / " * 2), "word", False),
        (
            lambda: tagged("wind::NN turbine::NN / wind::NN turbines:turbine:NNS"),
            "usual lemma",
            False,
        ),
        (lambda: tagged("wind::_ turbine::_ / wind::_ turbines:turbine:_"), "usual lemma", False),
        (lambda: tagged("wind:_ turbine:_ / " * 2), "word", True),
    ],
    ids=["plain", "other tags", "lemmas alone", "tags alone"],
)
def test_terms_use_what_the_corpus_has(source, by, is_tagged):
    terms = senta.extract_terms(source())
    assert [(term.headword, term.count) for term in terms] == [("wind turbine", 2)]
    assert (terms.settings["by"], NO_TAGS not in terms.summary) == (by, is_tagged)
    assert terms.explain("wind turbine").listed
    assert terms.annotate(source())[0] == ["wind_turbine"]


def test_a_partly_tagged_corpus_counts_words_throughout(file):
    paths = [file("a.conllu", conllu(TURBINES)), file("b.txt", "Two wind turbines.")]
    terms = senta.extract_terms(paths)
    assert (counts(terms)["wind turbines"], NO_TAGS in terms.summary) == (2, True)
    with pytest.raises(senta.InputError, match=r"b\.txt has no part-of-speech tags"):
        senta.extract_terms(paths, pattern="NOUN+")


@pytest.mark.parametrize("text", ["", ".", "dock", "dry::ADJ dock", "a::DET dock /" * 2])
def test_nothing_to_list(text, tmp_path):
    terms = senta.extract_terms(tagged(text), lexicon=["dry dock"])
    assert not terms.explain("a dock").listed
    terms.save(tmp_path / "a.units")
    assert not senta.load(tmp_path / "a.units")
    assert not senta.extract_terms([])


def test_top_0_still_explains():
    terms = senta.extract_terms(tagged(TURBINES), top=0)
    assert (len(terms), terms.explain("wind turbines").listed) == (0, True)


LISTS = [senta.extract_terms, lambda corpus, **options: by_lemma(corpus, "senta", **options)]


@pytest.mark.parametrize("call", LISTS, ids=["terms", "lemmas"])
def test_the_same_for_any_tasks(corpus, call, request, monkeypatch):
    expected = call(corpus, threads=1)
    request.getfixturevalue("many_tasks")
    monkeypatch.setattr(describing, "_SMALL", 0)
    assert list(call(corpus, threads=5)) == list(expected)
    with pytest.raises(senta.ResourceError, match="needs a memory budget of"):
        call(corpus, memory="1MB")


@pytest.mark.parametrize("suffix", ["tsv", "csv", "jsonl", "html", "units"])
@pytest.mark.parametrize("call", LISTS, ids=["terms", "lemmas"])
def test_senta_knows_its_own_lists(call, suffix, tmp_path):
    units = call(tagged(TURBINES), lexicon=["wind turbine"])
    units.write(path := tmp_path / f"a.{suffix}")
    assert is_output(path)


def test_saved_terms_open_and_annotate():
    terms = senta.load(FIXTURES / "version3-terms.units")
    assert (counts(terms), terms.settings["method"]) == (TERMS, "terms")
    assert [term.phrase for term in terms if term.known] == ["wind turbine"]
    assert terms.annotate(tagged("Wind turbines:turbine")) == [["Wind_turbines"]]
    with pytest.raises(senta.InputError, match="needs lemmas"):
        terms.annotate(["wind", "turbines"])
    with_text = senta.load(FIXTURES / "version3-terms.units", tagged(TURBINES))
    assert with_text.variants("wind turbine") == {"wind turbine": 2, "wind turbines": 1}


def test_the_command_line(file, capsys, tmp_path):
    path, saved = str(file("a.conllu", conllu(TURBINES))), str(tmp_path / "a.units")
    assert main(["terms", path, "--pattern", "NOUN NOUN", "-o", saved, "-o", "-"]) == 0
    expected = senta.extract_terms(path, pattern="NOUN NOUN")
    assert capsys.readouterr().out == written(expected).decode()
    for options in (["--terms"], ["--units", saved]):
        assert main(["explain", path, *options, "wind turbines"]) == 0
        assert "as a term" in capsys.readouterr().out
        assert main(["explain", path, *options, "turbines"]) == 0
        assert "units hold 'turbines'" in capsys.readouterr().out
    for options in (["--verbs"], ["--by", "word"], ["--method", "all"], ["--units", saved]):
        assert main(["explain", path, "--terms", *options, "wind turbine"]) == 2
        assert "does not go with" in capsys.readouterr().err
