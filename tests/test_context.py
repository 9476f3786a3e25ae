"""What the default list offers besides its rows: headwords, fillers, one word's units, marks."""

import csv
import io
import json
import pickle

import numpy as np
import pytest
from support import counts, optional, prose, split, written

import senta

SLOT = "".join(
    f"made up {whose} mind /" for whose in ["his", "his", "his", "her", "her", "my", "my"]
)
FORMULAS = ["=cmd|x", "+1a", "@sum", 'a"b', "a;=b", "<b>x", "õ\\", "%b"]


def headwords(units):
    return {unit.phrase: unit.headword for unit in units}


@pytest.fixture(scope="module")
def units():
    return senta.extract(prose(5000) + [[*s, f"w{n}"] for n, s in enumerate(split(SLOT))])


@pytest.mark.parametrize(
    ("text", "phrase", "headword"),
    [
        (SLOT, "made up _ mind", "made up (his/her/my) mind"),
        ("stop , thief /" * 2, "stop _ thief", "stop, thief"),
        ("to — fro /" * 2, "to _ fro", "to — fro"),
        ("as big as / as old as", "as _ as", "as … as"),
        ("p , q , r /" * 2, "p _ q _ r", "p, q … r"),
        ("p a b q / p c d q", "p _ _ q", "p … … q"),
        ("dry dock /" * 2, "dry dock", "dry dock"),
    ],
)
def test_headwords(text, phrase, headword):
    assert headwords(senta.extract(split(text)))[phrase] == headword


def test_an_elided_word_is_joined_to_the_next():
    units = senta.extract(["Coup d’œil. Coup d'œil."], language="fr")
    assert headwords(units) == {"coup d' œil": "coup d'œil"}


@pytest.fixture(scope="module")
def risky():
    text = [[word, filler, f"w{i}"] for i, word in enumerate(FORMULAS) for filler in (word, "x")]
    units = senta.extract(text * 2)
    for i, word in enumerate(FORMULAS):
        assert headwords(units)[f"{word} _ w{i}"] == f"{word} ({word}/x) w{i}"
    return units


@pytest.mark.parametrize(("format", "delimiter"), [("tsv", "\t"), ("csv", ",")])
def test_no_headword_runs_as_a_formula(risky, format, delimiter):
    text = written(risky, format).decode("utf-8-sig")
    rows = csv.DictReader(io.StringIO(text), delimiter=delimiter)
    assert [row["headword"].replace("'", "") for row in rows] == [u.headword for u in risky]
    for any_delimiter in "\t,;":
        for row in csv.reader(io.StringIO(text), delimiter=any_delimiter):
            assert not any(cell.startswith(("=", "+", "-", "@")) for cell in row)


def test_headwords_are_verbatim_in_json_and_escaped_in_a_notebook(risky):
    rows = map(json.loads, written(risky, "jsonl").splitlines())
    assert {row["phrase"]: row["headword"] for row in rows} == headwords(risky)
    assert "<b>" not in risky.containing("<b>x")._repr_html_()


def test_headwords_are_text_in_a_spreadsheet(risky, tmp_path):
    optional("xlsxwriter")
    risky.write(tmp_path / "a.xlsx")
    sheet = optional("openpyxl").load_workbook(tmp_path / "a.xlsx").active
    (cells,) = (column[1:] for column in sheet.columns if column[0].value == "headword")
    assert [(cell.data_type, cell.value) for cell in cells] == [("s", u.headword) for u in risky]


def test_a_selection_is_saved_with_its_own_headwords_only(units, tmp_path):
    chosen = units[np.array(["mind" not in unit.words for unit in units])][::-3]
    assert any(unit.headword != unit.phrase for unit in chosen)
    chosen.save(path := tmp_path / "a.units")
    assert list(senta.load(path)) == list(pickle.loads(pickle.dumps(chosen))) == list(chosen)
    assert b"his/her" not in path.read_bytes() + pickle.dumps(chosen)


def test_fillers_sum_to_the_count(units):
    assert [*units.fillers("made up _ mind").items()] == [("his", 3), ("her", 2), ("my", 2)]
    gapped = [unit for unit in units if "_" in unit.phrase][::5]
    assert len(gapped) > 10
    assert [units.fillers(unit).total() for unit in gapped] == [unit.count for unit in gapped]
    assert units.fillers("made up") == units.fillers("made _ nothing") == {}


def test_fillers_of_several_gaps():
    assert senta.extract(split("a B c d , f")).fillers("a _ _ d _ f") == {"b c … ,": 1}


def test_containing_keeps_the_order_and_needs_no_corpus(units):
    for listed in (units, pickle.loads(pickle.dumps(units))):
        for words in ("belaad", "Mind", "belaad belaal", "nothing"):
            expected = [unit for unit in units if {*words.lower().split()} <= {*unit.words}]
            assert list(listed.containing(words)) == expected
            assert bool(expected) == (words != "nothing")
    with pytest.raises(senta.ParameterError, match="must hold a word"):
        units.containing(" ")


def test_examples_of_one_word(units):
    assert [example.parts[1::2] for example in units.examples("Her")] == [["her"]] * 2
    assert units.examples("nothing") == []


def test_the_likely_rows_open_the_list_and_are_counted(units):
    likely = units.columns()["likely"].tolist()
    assert likely == sorted(likely, reverse=True)
    assert f"{len(units):,} units, {sum(likely):,} likely" in units.summary


@pytest.mark.parametrize("method", ["context", "senta", "all"])
def test_entries_mark_rows_however_they_are_spelt(method):
    text = ["Coup d'œil. Oui, monsieur. Tout de suite. Sans doute. Il y a."] * 2
    lexicon = ["Coup d’œil", "oui, monsieur", "tout de suite !", "sans doute\trejected", "ah", "!"]
    units = senta.extract(text, language="fr", method=method, lexicon=lexicon)
    assert {u.phrase for u in units if u.known} == {
        "coup d' œil",
        "oui _ monsieur",
        "tout de suite",
    }
    assert {u.phrase for u in units if u.rejected} == {"sans doute"}


@pytest.mark.parametrize("cells", [10**8, 10**5], ids=["every row", "a sample"])
def test_a_lexicon_refits_the_ranking_and_keeps_the_rows(monkeypatch, cells):
    optional("sklearn.linear_model")
    monkeypatch.setattr("senta.ranking.lexicon._MOST_CELLS", cells)
    corpus = senta.read(prose(20_000))
    plain = senta.extract(corpus)
    wanted = [unit.phrase for unit in plain if unit.words[0] == "belaal" and unit.count > 2]
    refitted = senta.extract(corpus, lexicon=wanted[::2])
    assert (counts(refitted), headwords(refitted)) == (counts(plain), headwords(plain))
    assert {unit.phrase for unit in refitted if unit.known} == {*wanted[::2]}
    gold = dict.fromkeys(wanted[1::2], 5)
    before, after = (senta.evaluate(u, gold, ordered=True)["ap"] for u in (plain, refitted))
    assert after > before


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["context", "all"])
@pytest.mark.parametrize(
    "options", [{}, {"min_count": 1, "max_size": 2}, {"max_size": 11, "lexicon": ["ha ha"]}]
)
@pytest.mark.parametrize(
    "corpus",
    [
        [],
        [[]],
        [["ha"]],
        [["ha", "ha"]],
        [["ha"] * 700],
        [[",", "."]] * 400,
        [[*"abcdefghijkl"]] * 2,
    ],
    ids=["nothing", "no token", "a word", "a pair", "one word", "punctuation", "one sentence"],
)
def test_degenerate_corpora_give_finite_figures(corpus, options, method):
    units = senta.extract(corpus, method=method, **options)
    columns = units.columns()
    assert all(np.isfinite(columns[name]).all() for name in ("ne", "me", "score"))
    assert written(units).split(b"\n")[0].decode().split("\t") == [*columns]
    assert units.explain("ha ha").listed == ("ha ha" in units)
    assert not any("nan" in str(units.explain(unit)) for unit in units[:2])
