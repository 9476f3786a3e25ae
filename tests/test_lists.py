"""Stop lists and lexicons, as people and their spreadsheets save them."""

import csv
import io

import pytest
from support import optional, tagged

import senta
from senta.sources import lists


def read_lexicon(source):
    return lists.verdicts(lists.read_entries(source))


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("stop.txt", "Üle\nof", "utf-8"),
        ("stop.txt", "u\u0308le\u00a0\r\n\r\n of \r\n", "utf-8-sig"),
        ("stop.txt", "üle\t\r\nof\t\r\n", "utf-16"),
        ("stop.txt", "# my list\nüle, of", "utf-8"),
        ("stop.CSV", '"üle";\r\n"of";\r\n;\r\n', "utf-8-sig"),
        ("stop.csv", "üle,of\n", "utf-8"),
        ("stop.txt", "#my list\n | a note\nüle  | over, across\nof\n", "utf-8"),
        ("stop.csv", "# Exported today\nid,Phrase\n1,üle\n2,of\n", "utf-8"),
        ("pandas.csv", ",word\n0,üle\n1,of\n", "utf-8"),
        ("r.csv", '"","x"\n"1","üle"\n"2","of"\n', "utf-8"),
        ("r.txt", '"x"\n"1"\t"üle"\n"2"\t"of"\n', "utf-8"),
        ("ranks.txt", "1\tüle\t90\n2\tof\t80\n", "utf-8"),
        ("shares.txt", "üle\t0.5\nof\t1e-05\n", "utf-8"),
        ("quoted.txt", '"üle", "of"\n', "utf-8"),
        ("notes.txt", "üle # across, over\nof\t# English\n", "utf-8"),
        ("notes.csv", "üle,# across, over\nof,\n", "utf-8"),
        ("titled.csv", "My stop words;\n;\nword;uses\nüle;3\nof;4\n", "utf-8"),
        ("quoted.txt", "'üle', 'of'\n", "utf-8"),
    ],
)
def test_stop_lists_as_people_save_them(file, name, content, encoding):
    units = senta.extract([["a"]], stopwords=file(name, content, encoding))
    assert units.settings["stopwords"] == ("of", "üle")


def test_an_ambiguous_stop_list_is_refused(file):
    with pytest.raises(senta.InputError, match=r"grid\.csv, line 1: 'of' could be"):
        senta.extract([], stopwords=file("grid.csv", "the,of\nin,to\n"))
    with pytest.raises(senta.InputError, match="looks like JSON"):
        senta.extract([], stopwords=file("printed.txt", "['the', 'of']"))
    with pytest.raises(senta.ParameterError, match=r"Pass Path\("):
        senta.extract([], stopwords=[str(file("stop.txt", "of"))])


def test_a_stray_quote_in_a_plain_list_is_a_sign(file):
    assert lists.read_stopwords(file("a.txt", 'a\n"\nb\n"tis\nc\n')).split() == [
        *'a"b',
        '"tis',
        "c",
    ]


def test_a_list_is_unicode_whatever_the_corpus_is(file):
    units = senta.extract([["a"]], stopwords=file("utf8.txt", "of\nüle"), encoding="cp1257")
    assert units.settings["stopwords"] == ("of", "üle")
    with pytest.raises(senta.InputError, match=r"old\.txt, line 2.*Save it as UTF-8 \(in Excel"):
        senta.extract([["a"]], stopwords=file("old.txt", "of\nüle", "cp1257"), encoding="cp1257")


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@pytest.mark.parametrize(
    ("text", "accepted", "rejected"),
    [
        ("give up\tverb\nby and large\tphrase\ngive in\tverb", "give up/by and large/give in", ""),
        ("by and large\tphrase\ngive in\tverb", "by and large/give in", ""),
        ("give up\nby and large\tphrase\ngive in", "give up/by and large/give in", ""),
        ("expression,rejected\nüle võtma,true", "", "üle võtma"),
        ("Minu sõnastik\n\nuus kirje;Rejected\naru saama;\nüle võtma;x", "aru saama", "üle võtma"),
        ('phrase,note,rejected\nüle võtma,"bad one\nsee page 3",true', "", "üle võtma"),
        ("üle võtma\trejected\naru saama\n", "aru saama", "üle võtma"),
        ("üle võtma,rejected\naru saama,\n", "aru saama", "üle võtma"),
        ("# a b\trejected\nüle võtma # old\trejected\nc d # new", "c d", "üle võtma"),
        ("id;kirje;rejected\n1;a b;FALSCH\n2;c d;WAHR\n", "a b", "c d"),
        ("phrase,rejected\na b,\nphrase,rejected\nc d,VRAI\n", "a b", "c d"),
        ("phrase,known,accepted\na b,true,\nc d,false,\ne f,false,x", "a b/e f", ""),
    ],
)
def test_lexicons(file, name, text, accepted, rejected):
    entries = read_lexicon(file(name, text))
    assert "/".join(phrase for phrase, ok in entries if ok) == accepted
    assert "/".join(phrase for phrase, ok in entries if not ok) == rejected


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("id;kirje;rejected\n1;a b;\n2;c d;maybe\n", "line 3: rejected must be true or false"),
        ('a b,x\nc d,"a note\ne f,rejected\n', 'line 2: .*starts with " must end'),
    ],
)
def test_what_could_be_misread_is_refused(file, text, says):
    with pytest.raises(senta.InputError, match=says):
        read_lexicon(file("a.csv", text))


@pytest.mark.parametrize(
    "table",
    [
        "phrase,count,\ngo up,3,\ngo out,0,rejected\n",
        "phrase,count\ngo up,3\ngo out,0,rejected\n",
        "1,go up,3,\n2,go out,0,rejected\n",
        "id,phrase,uses,rejected\n7,go up,3,\n8,go out,0,1.0\n",
        '"phrase","uses","rejected"\n"1","go up",3,FALSE\n"2","go out",0,TRUE\n',
    ],
)
def test_the_cells_after_a_phrase_are_never_lost(file, table):
    path = file("a.csv", table)
    assert read_lexicon(path) == [("go up", True), ("go out", False)]
    assert lists.read_gold(path, 2) == {"go up": 3, "go out": 0}


@pytest.fixture
def corpus():
    return tagged("go::VERB up::ADP / go::VERB out::ADP / go::VERB in::ADP /" * 2)


@pytest.mark.parametrize("method", ["clause", "senva"])
@pytest.mark.parametrize("name", ["a.tsv", "a.csv", "a.xlsx"])
def test_only_the_marked_rows_of_a_written_list_are_entries(corpus, tmp_path, method, name):
    optional("openpyxl")
    lexicon, path = ["go up", "go out\trejected"], tmp_path / name
    senta.extract_verbs(corpus, method=method, lexicon=lexicon).write(path)
    assert read_lexicon(path) == [("go up", True), ("go out", False)]
    senta.extract_verbs(corpus, method=method).write(path)
    with pytest.raises(senta.InputError, match=r"none is marked. Add a column named accepted"):
        senta.extract_verbs(corpus, lexicon=path)


def test_a_written_list_as_a_german_spreadsheet_saves_it(corpus, file, tmp_path):
    senta.extract_verbs(corpus, lexicon=["go up"]).write(tmp_path / "a.tsv")
    text = (tmp_path / "a.tsv").read_text().replace(".", ",")
    text = text.replace("true", "WAHR").replace("false", "FALSCH")
    saved = io.StringIO()
    csv.writer(saved, delimiter=";").writerows(line.split("\t") for line in text.splitlines())
    assert read_lexicon(file("a.csv", saved.getvalue())) == [("go up", True)]


def test_a_workbook_needs_one_filled_sheet(file, tmp_path):
    book, path = optional("openpyxl").Workbook(), tmp_path / "a.xlsx"
    for row in (["My list"], [], ["Entry", "Rejected"], ['"a" b', False], ["c d", True]):
        book.active.append(row)
    notes = book.create_sheet()
    book.save(path)
    assert read_lexicon(path) == [('"a" b', True), ("c d", False)]
    notes.append(["to do"])
    book.save(path)
    with pytest.raises(senta.InputError, match="2 filled sheets"):
        read_lexicon(path)
    with pytest.raises(senta.InputError, match="no readable xlsx"):
        read_lexicon(file("b.xlsx", "text"))


def test_a_list_too_long_for_the_budget_is_refused_unread(file, monkeypatch):
    monkeypatch.setattr(senta.runtime.memory, "resident_memory", lambda: 0)
    path = file("stop.txt", "".join(f"w{n}\n" for n in range(100_000)))
    with pytest.raises(senta.ResourceError, match="Reading the stopwords"):
        senta.extract([["a"]], stopwords=path, memory="10MB")


def test_an_entry_with_a_clitic_marks_its_row():
    corpus = tagged("silmagi:silm pilgutas:pilgutama:VERB /" * 2, language="et")
    (unit,) = senta.extract_verbs(corpus, lexicon=["silmagi pilgutama"])
    assert (unit.phrase, unit.known) == ("silma pilgutama", True)
