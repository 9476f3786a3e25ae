"""Tokens, sentence ends and line breaks in raw text. All text here is model-written."""
# ruff: noqa: E501

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FIXTURES, counts, optional, sentences

import senta
from senta.sources import files
from senta.sources.formats import text as text_format

PROSE = (
    "The harbour master walked along the dry dock, counted the boats of Captain Lind and Mary Oja, "
    "and wrote their names in his book. Nobody knew why he did so every day of the year, since "
    "no boat had left Port Royal for a decade. His wife thought that the old town hall paid him."
)


def read(text, language=None, **options):
    """Without tagging."""
    corpus = senta.extract([text], top=0, language=language, **options)._search.corpus
    return " / ".join(map(" ".join, sentences(corpus)))


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Er kam am 3. Oktober an, z. B. mit dem Zug.", "er kam am 3. oktober an , z. b. mit dem zug ."),
        ("de", "Dann kam er. Gut war es. Ich fuhr ab. Niemand sah mehr. Anna", "dann kam er . / gut war es . / ich fuhr ab . / niemand sah mehr . / anna"),
        ("de", "Er war 25. Dann kam 1990. Alles u.a. Brot, vgl. Seite", "er war 25 . / dann kam 1990 . / alles u.a. brot , vgl. seite"),
        ("fr", "Il aime la mer. Paul a des chevaux. M. Roux rit", "il aime la mer . / paul a des chevaux . / m. roux rit"),
        ("fr", "« Qui ? » Jusqu’à l'eau, aujourd'hui", "« qui ? » / jusqu' à l' eau , aujourd'hui"),
        ("it", "Dell'acqua e un'ora", "dell' acqua e un' ora"),
        ("en", "I can't. O'Neill's d'you", "i can't . / o'neill's d'you"),
        ("en", "Mr. J. Lind of the U.S. Army took vitamin C. The end", "mr. j. lind of the u.s. army took vitamin c . / the end"),
        ("en", "Pens etc. and No. 5. Ink etc. Paper", "pens etc. and no. 5 . / ink etc . / paper"),
        ("en", '"Why?" she asked. "Go." Tom went', '" why ? " she asked . / " go . " / tom went'),
        ("et", "Vt. nr.5 ja 1990.aastal J.Tamm", "vt. nr. 5 ja 1990. aastal j. tamm"),
        ("fi", "Hän tuli 6. joulukuuta. Se", "hän tuli 6. joulukuuta . / se"),
        (None, "R&D, AT&T, C++ and C# but a+b & c", "r&d , at&t , c++ and c# but a + b & c"),
        (None, "See (https://t.co/a1?x=1), www.a.ee/b. @ann #dock a.b@c.org x.com", "see ( https://t.co/a1?x=1 ) , www.a.ee/b . @ann #dock a.b@c.org x.com"),
        (None, "ﬁsh ＤＯＣＫ１ İzmir", "fish dock1 izmir"),
        ("tr", "İş IŞIK I\u0307z", "iş ışık iz"),
        (None, "ეს სახლია. ის წავიდა.", "ეს სახლია . / ის წავიდა ."),
    ],
)  # fmt: skip
def test_tokens_and_sentences(language, text, expected):
    assert read(text, language) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "L'eau douce manque. Un verre d'eau douce. Cette eau douce coule.", {"eau douce": 3}),
        (None, "Our R&D budget fell. An R&D budget grew.", {"r&d budget": 2}),
        (None, "Our C++ developers left. Two C++ developers came.", {"c++ developers": 2}),
        ("tr", "İş birliği. İş birliği. Işık hızı.\n\nışık hızı.", {"iş birliği": 2, "ışık hızı": 2}),
        (None, "The wind tur-\nbine stops. A wind turbine turns.", {"wind turbine": 2}),
        (None, "The wind tur\u00ad\n bine stops. A wind turbine turns.", {"wind turbine": 2}),
        (None, "A well-\nknown man sat. The Well-known man ran.", {"well-known man": 2}),
        (None, "Lovely dry dock https://t.co/a1\n\nhttps://t.co/b2 shows our dry dock", {"dry dock": 2}),
        (None, "cheap flights\nweather today\npizza near me\ncheap flights\nweather today\nbank holiday", {"cheap flights": 2, "weather today": 2}),
    ],
)  # fmt: skip
def test_what_is_counted(file, language, text, expected):
    assert counts(senta.extract(file("a.txt", text), language=language)) == expected


@pytest.mark.parametrize("between", ["5. mail", "1990. aastal", "J. Tamme", "prof. Tamme", "nr. 5"])
def test_a_dot_that_ends_nothing_parts_no_verb_from_its_particle(between):
    optional("estnltk")
    units = senta.extract_verbs([f"Ta võttis {between} seaduse vastu. " * 3], language="et")
    assert units.explain("vastu võtma").count == 3
    assert not [unit for unit in units if "prof" in unit.phrase]


def test_a_query_and_a_stop_list_are_spelt_as_the_corpus_is():
    units = senta.extract(["Un coup d’œil. Ce coup d'œil."], language="fr")
    assert units.explain("coup d'œil").count == 2
    assert senta.extract([["a"]], language="tr", stopwords=["İLK"]).settings["stopwords"] == (
        "ilk",
    )


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (None, "a thou-\nsand Anglo-\nSaxon 1990-\n95", "a thousand anglo-saxon 1990-95"),
        (None, "to-day to-\nday arm-\nchair", "to-day to-day arm-chair"),
        ("de", "Ein-\nund Aus-\ngang", "ein - und ausgang"),
    ],
)
def test_a_broken_word_that_the_corpus_never_spells(language, text, expected):
    assert read(text, language) == expected


@pytest.mark.parametrize("width", [20, 40, 72, 120])
def test_wrapped_prose_reads_across_its_lines_but_not_from_a_heading(width):
    wrapped = "\n".join([textwrap.fill(PROSE, width)] * 3)
    assert read(f"One\n{wrapped}") == "one / " + read(" ".join([PROSE] * 3))


@pytest.mark.parametrize(
    "lines",
    [
        ["Council votes to close the old dry dock in May", "Harbour master retires after forty years"] * 9,
        ["lol the dry dock again, really", "so tired", "who is at the town hall tonight? come and see"] * 9,
        ["boats leave.", "rain falls.", "the dock is dry."],
    ],
)  # fmt: skip
def test_a_text_on_each_line_is_not_wrapped(lines):
    assert read("\n".join(lines)) == " / ".join(map(read, lines))


def test_the_format_lines_is_sure_and_annotation_follows_it(file):
    path = file("a.txt", textwrap.fill(PROSE, 50) + "\ndry dock")
    units = senta.extract(path, format="lines")
    assert len(senta.read(path).sentence_starts) < len(units._search.corpus.sentence_starts)
    assert [*map(len, units.annotate(path, "joined"))].count(0) == 0
    assert len(units.annotate(path)) == len(units._search.corpus.sentence_starts) - 1
    assert units.annotate(file("b.conllu", "1\tx" + "\t_" * 8)) == [["x"]]


def test_each_part_of_a_long_file_is_judged_by_itself(file):
    queries, prose = (
        "cheap flights\npizza near me today\n" * 9000,
        textwrap.fill(PROSE, 70) + "\n\n",
    )
    found = sentences(senta.read(file("a.txt", queries + prose * 2000)))
    assert (found[0], found[-3:]) == (["cheap", "flights"], sentences(senta.read([PROSE])))


@given(
    st.lists(st.sampled_from(["Mr.", "5.", "etc.", "a", "The", "B", ".", "»", "\n\n"]), max_size=12)
)
def test_an_abbreviation_may_end_a_block(file, monkeypatch, runs):
    path = file("a.txt", " ".join(runs))
    whole = sentences(senta.read(path, language="de", format="text"))
    with monkeypatch.context() as patch:
        patch.setattr(files, "BLOCK_BYTES", 3)
        patch.setattr(text_format, "STRETCH_BYTES", 0)
        assert sentences(senta.read(path, language="de", format="text")) == whole


def test_saved_units_match_text_as_they_did_when_saved():
    """0.1.0 found these in this text. It split `R&D`, and took every line for wrapped."""
    text = ["L'eau douce\nà R&D budget. Mr. Lind.\n\nL'eau douce à R&D budget? Mr. Lind!"]
    units = senta.load(FIXTURES / "version1-raw.units", text)
    assert "l'eau douce à r _ d budget" in units
    assert [units.explain(unit).count for unit in units] == [2] * len(units)
    assert sum(map(len, units.annotate(senta.read(text, language="fr"), "spans"))) == 0
    assert sum(map(len, units.annotate(iter(text), "spans"))) == 2 * len(units)
