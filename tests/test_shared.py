"""Agreement with the reference program and with results on the real corpora."""

import hashlib
import html
import lzma
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    SHARED,
    by_the_papers,
    counts,
    needs_shared,
    optional,
    sentences,
    shared_module,
    tiny_corpora,
)
from test_engine import searches

import senta
from senta.corpus.corpus import EDITION, FEATURES, LEMMA, TAG
from senta.corpus.strings import Lines
from senta.sources.files import HEAD_BYTES, Block
from senta.sources.formats.recognition import recognised
from senta.sources.formats.text import Text

pytestmark = needs_shared
DATA = SHARED / "data"
TEI = "{http://www.tei-c.org/ns/1.0}"


@given(tiny_corpora, searches, st.sets(st.sampled_from("ab"), max_size=1))
def test_equals_the_reference(corpus, search, stopwords):
    reference, search = shared_module("reference"), {**search}
    del search["measure"]
    expected = reference.extract(corpus, **search, keep=reference.without_stopword_ends(stopwords))
    units = by_the_papers(corpus, **search, stopwords=stopwords)
    assert {tuple(zip(u.offsets, u.words, strict=True)): (u.count, u.me) for u in units} == {
        gram: (count, pytest.approx(float(me), rel=1e-14)) for gram, (count, me) in expected.items()
    }


@pytest.fixture(scope="module")
def english():
    return senta.read(DATA / "en_11m.tok.txt.xz")


@pytest.mark.parametrize(
    ("max_gap", "min_count", "size", "checksum"),
    [
        (None, 2, 1_579_072, "f5981f342900446f"),
        (None, 5, 491_720, "c31c6eedd227379c"),
        (0, 2, 312_413, "ca2dd21cbe15f2d8"),
    ],
)
def test_checksums(english, max_gap, min_count, size, checksum):
    units = by_the_papers(english, max_gap=max_gap, min_count=min_count)
    lines = (f"{' '.join(u.words)}\t{','.join(map(str, u.offsets))}\t{u.count}\n" for u in units)
    assert len(units) == size
    assert hashlib.sha256(b"".join(sorted(map(str.encode, lines)))).hexdigest()[:16] == checksum


@pytest.mark.parametrize(
    "path",
    [*DATA.glob("formats/**/*.c*"), DATA / "verbs/es_parseme.conllu.xz"],
    ids=lambda path: path.name,
)
def test_conllu_agrees_with_the_conllu_package(path):
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        raw = dict.fromkeys(("feats", "head", "deps", "misc"), lambda line, i: line[i])
        parsed = optional("conllu").parse(file.read(), field_parsers=raw)
    expected = [[token for token in s if isinstance(token["id"], int)] for s in parsed]
    corpus = senta.read(path)
    assert sentences(corpus, original=True) == [[t["form"] for t in s] for s in expected]
    for index, name in ((LEMMA, "lemma"), (TAG, "upos"), (FEATURES, "feats")):
        found = Lines(corpus.field(index)).take(corpus.tokens).tolist()
        assert found == [token[name] for sentence in expected for token in sentence]


def test_the_vertical_samples():
    korp = sentences(senta.read(DATA / "formats/fi_korp_tilsa.vrt"))
    assert [len(sentence) for sentence in korp] == [8, 11, 17]
    path = DATA / "formats/et_enc2017_excerpt_1.vert"
    corpus = senta.read(path)
    assert (len(corpus), corpus.document_names.tolist()) == (70, ["1071214", "1071215"])
    assert "edasi lugema" in [unit.phrase for unit in senta.extract_verbs(path, min_count=1)]


def test_parlamint_keeps_its_sentences_lemmas_and_tags():
    path = DATA / "formats/et_parlamint.ana.xml"
    expected = [
        [token for token in sentence.iter() if token.tag in (f"{TEI}w", f"{TEI}pc")]
        for sentence in ElementTree.parse(path).iter(f"{TEI}s")
    ]
    corpus = senta.read(path)
    assert sentences(corpus, original=True) == [[t.text for t in s] for s in expected]
    assert corpus.settings.language == "et"
    assert "aru saama" in counts(senta.extract_verbs(corpus, min_count=1))


def eltec_text(text):
    body = ElementTree.fromstring(text).find(f"{TEI}text/{TEI}body")
    blocks = (e for e in body.iter() if e.tag in (f"{TEI}p", f"{TEI}head", f"{TEI}trailer"))
    return "\n\n".join(" ".join("".join(block.itertext()).split()) for block in blocks)


def first_column(text):
    rows = (line for line in text.split("\n") if "\t" in line or line in ("<p>", "</p>"))
    return "\n".join(row.split("\t")[0] for row in rows)


@pytest.mark.parametrize(
    ("name", "clean", "options"),
    [
        ("brown_ca01", lambda text: re.sub(r"/[^/\s]+(?=\s)", "", text), {"format": "tokens"}),
        ("corpus.treetagger", first_column, {"format": "vertical"}),
        ("susanne_source", first_column, {"format": "vertical"}),
        ("eltec_FRA02001_Gilbert.xml", eltec_text, {"language": "fr"}),
        (
            "eng_wikipedia_2016_1K-sentences.txt",
            lambda text: re.sub(r"(?m)^\d+\t", "", text),
            {"format": "lines"},
        ),
        (
            "gutenberg_1952-0.txt",
            lambda text: text.split("David Widger")[1].split("End of Project")[0],
            {},
        ),
        ("wiki_00", lambda text: html.unescape(re.sub("</?doc.*", "", text)), {"format": "lines"}),
    ],
)
def test_each_sample_gives_the_list_of_its_clean_text(file, name, clean, options):
    path = DATA / "samples" / name
    corpus = senta.read(path)
    expected = senta.read(file("clean.txt", clean(path.read_text("utf-8"))), **options)
    assert sentences(corpus) == sentences(expected)
    assert counts(senta.extract(corpus)) == counts(senta.extract(expected))


def test_real_prose_is_never_taken_for_another_format():
    paths = [*DATA.glob("*_novels/**/*.txt*"), *DATA.glob("et_*.txt.xz")]
    assert len(paths) > 100
    for path in paths:
        with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as opened:
            assert recognised(Block(opened.read(HEAD_BYTES), path.name), EDITION) is Text


@pytest.fixture(scope="module")
def estonian():
    return senta.read(DATA / "verbs/et_edt.conllu.xz", language="et")


def test_evaluate_agrees_with_the_scoring_program(estonian):
    score, gold = shared_module("score"), DATA / "verbs/et_edt.gold.tsv"
    half = DATA / "verbs/et_lexicon_half.txt"
    units = senta.extract_verbs(estonian)
    phrases = units.columns()["phrase"]
    for known, ordered, least in ((False, False, 2), (True, False, 4), (True, True, 1)):
        listed = half.read_text("utf-8").splitlines() * known
        ours = senta.evaluate(
            units, gold, known=[half] * known, ordered=ordered, min_attested=least
        )
        theirs = score.score(phrases, score.read_gold(gold), listed, ordered, least)
        assert {name: round(value, 3) for name, value in ours.items()} == theirs


def test_estonian_quality_has_not_fallen(estonian):
    """The shipped weights have seen this corpus; bench/quality.py gives the fair figures."""
    gold = DATA / "verbs/et_edt.gold.tsv"
    units = senta.extract_verbs(estonian)
    figures = senta.evaluate(units, gold)
    assert figures["ap"] > 0.7
    assert figures["recall"] > 0.92
    assert {"hakkama saama", "teada saama", "vaja olema"} <= set(units.columns()["phrase"])

    def recall(distances):
        found = senta.extract_verbs(estonian, method="senva", distances=distances)
        return senta.evaluate(found, gold)["recall"]

    assert recall(range(4)) > max(0.58, *(recall([d]) for d in range(4)))


@pytest.fixture(scope="module")
def novels():
    return senta.read(DATA / "en_novels/a")


def test_the_default_list_has_not_fallen(novels):
    """The shipped weights have seen this corpus, so this is a floor and no fair figure."""
    gold = DATA / "general/en_novels.gold.tsv"
    figures = senta.evaluate(senta.extract(novels), gold, ordered=True, min_attested=5)
    assert figures["ap"] > 0.13
    assert figures["recall"] > 0.95


def test_the_ranking_of_the_elected_has_not_fallen(novels):
    units = by_the_papers(novels)
    gold = DATA / "general/en_novels_a.gold.tsv"
    figures = senta.evaluate(units, gold, ordered=True, min_attested=5)
    assert figures["p_at_1000"] >= 0.16
    assert figures["recall"] >= 0.42
