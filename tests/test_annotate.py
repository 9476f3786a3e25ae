"""Finding units in new text."""

import io
import json

import pytest
from hypothesis import given
from support import conllu, optional, split, tagged, tiny_corpora
from test_formats import RANGES

import senta


def annotated(units, source, **options):
    file = io.BytesIO()
    units.write_annotated(source, file, **options)
    return file.getvalue().decode()


def by_brute_force(units, tokens):
    taken, spans = set(), []
    for unit in units:
        for start in range(len(tokens) - unit.offsets[-1]):
            places = tuple(start + k for k in unit.offsets)
            if tuple(tokens[p] for p in places) == unit.words and taken.isdisjoint(places):
                taken.update(places)
                spans.append((places, unit.phrase))
    return sorted(spans)


@given(tiny_corpora, tiny_corpora)
def test_every_door_equals_brute_force(learnt, text):
    units, text = senta.extract(learnt), [*text, [token for s in learnt * 3 for token in s]]
    expected = [by_brute_force(units, tokens) for tokens in text]
    assert [
        [(s.positions, s.phrase) for s in spans] for spans in units.annotate(text, "spans")
    ] == expected
    lines = map(json.loads, annotated(units, text, style="spans").splitlines())
    assert [
        (line["tokens"], [(tuple(s["positions"]), s["phrase"]) for s in line["spans"]])
        for line in lines
    ] == [*zip(text, expected, strict=True)]
    contiguous, joined = [unit for unit in units if "_" not in unit.phrase], []
    for tokens in text:
        glued = {p for places, _ in by_brute_force(contiguous, tokens) for p in places[:-1]}
        joined.append("".join(t + " _"[i in glued] for i, t in enumerate(tokens)).split())
    assert [units.annotate(tokens) for tokens in text] == units.annotate(text) == joined
    assert units.annotate(map(tuple, text)) == units.annotate(text, dedupe=True) == joined
    assert split_lines(annotated(units, text)) == joined


def split_lines(text):
    return [line.split() for line in text.splitlines()]


def test_tokenised_files_keep_their_lines(any_block_size, file):
    units = senta.extract(split("dry dock /" * 2))
    files = [file("a.tok", "\n \nwet sand and rain \ndry dock \n\nx"), file("b.tok", "\ny\n\n")]
    assert annotated(units, files) == "\n\nwet sand and rain\ndry_dock\n\nx\n\ny\n\n"
    assert annotated(units, file("c.tok", "\n\n")) == "\n\n"
    assert annotated(units, file("d.conllu", conllu("a / b"))) == "a\nb\n"


@pytest.mark.parametrize("sort", ["score", "count"])
def test_the_higher_score_takes_a_shared_token(sort):
    corpus = split("water polo /" * 3 + "fresh water /" * 4 + "fresh /" * 60)
    units = senta.extract(corpus, method="senta", sort=sort)
    assert units[0].phrase == {"score": "water polo", "count": "fresh water"}[sort]
    for listed in (units, units[::-1]):
        assert listed.annotate(["fresh", "water", "polo"]) == ["fresh", "water_polo"]


def test_the_original_spelling_is_kept():
    units = senta.extract(split("dry dock /" * 2))
    assert units.annotate(["the", "Dry", "Do\u00adck"]) == ["the", "Dry_Do\u00adck"]
    assert units.annotate(["Dry", "Dock"], delimiter="++") == ["Dry++Dock"]
    assert annotated(units, ["A Dry Dock. Dry. Dock!"]) == "A Dry_Dock .\nDry .\nDock !\n"


def test_verb_expressions_are_found_in_any_order():
    units = senta.extract_verbs(tagged("give::VERB up::ADP /" * 2))
    text = tagged(
        "Up::ADP he::PRON gave:give:VERB / gives:give:VERB up::ADP / give::VERB , up::ADP"
    )
    assert [[span.positions for span in spans] for spans in units.annotate(text, "spans")] == [
        [(0, 2)],
        [(0, 1)],
        [],
    ]
    assert units.annotate(text)[:2] == [["Up", "he", "gave"], ["gives_up"]]


def test_rejected_rows_are_not_marked():
    corpus = tagged("give::VERB up::ADP /" * 2)
    assert senta.extract_verbs(corpus, lexicon=["give up\trejected"]).annotate(corpus, "spans") == [
        [],
        [],
    ]


def test_cupt_keeps_every_row(file, tmp_path):
    units = senta.extract(split("in , haus / a b /" * 2))
    source = file("a.conllu", "# sent_id = s1\r\n" + RANGES + conllu("a b x a b").rstrip())
    units.write_annotated(source, tmp_path / "a.cupt")
    text = (tmp_path / "a.cupt").read_text()
    header, name, running_text, *rows = text.splitlines()
    assert (
        header
        == "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE"
    )
    assert (name, running_text) == ("# source_sent_id = . a.conllu s1", "# text = im Haus")
    assert rows[6:8] == ["# source_sent_id = . a.conllu 2", "# text = a b x a b"]
    assert [row.rpartition("\t")[0] for row in rows[:5]] == RANGES.split("\n")[:5]
    labels = [[token["parseme:mwe"] for token in s] for s in optional("conllu").parse(text)]
    assert labels == [["*", "1:VID", "*", "1", "*"], ["1:VID", "1", "*", "2:VID", "2"]]
    assert annotated(units, tmp_path / "a.cupt", style="cupt") == text
    with pytest.raises(senta.InputError, match="needs CoNLL-U"):
        annotated(units, file("a.txt", "a b"), style="cupt")


@pytest.mark.parametrize("text", ["the dry dock", ["The dry dock is over here."]])
@pytest.mark.parametrize("style", ["joined", "spans"])
def test_text_given_for_tokens_is_explained(text, style):
    with pytest.raises(senta.ParameterError, match=r"senta\.read\(\[text\]\)"):
        senta.extract(split("dry dock /" * 2)).annotate(text, style)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_column_of_token_lists_gets_a_result_for_each_row(library):
    column = optional(library).Series([["dry", "dock"], [], None, ["x"]])
    units = senta.extract(split("dry dock /" * 2))
    assert units.annotate(column) == [["dry_dock"], [], [], ["x"]]


def test_a_token_with_no_lemma_counts_as_its_form():
    corpus = tagged("dry docks:dock / dry Dock:_ / wet sand")
    units = senta.extract(corpus, by="lemma")
    assert [(u.phrase, u.count) for u in units] == [("dry dock", 2)]
    assert {example.text for example in units.examples("dry dock")} == {"dry docks", "dry Dock"}
    assert units.annotate(tagged("drier:dry docks:dock")) == [["drier_docks"]]
