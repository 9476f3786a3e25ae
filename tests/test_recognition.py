"""Files that read right with no options, whatever their names. All text is model-written."""

import io
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import conllu, counts, sentences, split

import senta
from senta.corpus.corpus import EDITION
from senta.sources import files
from senta.sources.formats import gutenberg
from senta.sources.formats.recognition import recognised
from senta.sources.formats.text import Text

ONE, TWO = "The dry dock leaks.", "A dry dock opened."
CLEAN = split("the dry dock leaks . / a dry dock opened .")
ROWS = [
    [("The", "DT", "the"), ("dry", "JJ", "dry"), ("dock", "NN", "dock"), ("leaks", "VBZ", "leak")],
    [("A", "DT", "a"), ("dry", "JJ", "dry"), ("dock", "NN", "dock"), ("opened", "VBD", "open")],
]
START = "*** START OF THE PROJECT GUTENBERG EBOOK DOCKS ***\n"
END = "*** END OF THE PROJECT GUTENBERG EBOOK DOCKS ***\n"
HEADER = "The Project Gutenberg eBook of Docks\n\nSee our web site.\n\n"
SMALL_PRINT = "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n"
LICENCE = "\nSee our web site.\n"


def laid_out(token, sentence="{}\n", stop="SENT"):
    """Both sentences. In `token`, {0} is the word, {1} the tag and {2} the lemma."""
    tagged = ([*rows, (".", stop, ".")] for rows in ROWS)
    return "".join(sentence.format("".join(token.format(*r) for r in rows)) for rows in tagged)


def tei(body, attributes=""):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0" {attributes}><teiHeader><p>Header</p>'
        f"</teiHeader><text><front><p>Title</p></front><body>{body}</body></text></TEI>"
    )


PLAIN = {
    "numbered": f"1\t{ONE}\n2\t{TWO}\n",
    "JSON Lines": f'{{"text": "{ONE}"}}\n{{"text": "{TWO}"}}\n',
    "slashes": laid_out("{0}/{1} ", stop=".").lower(),
    "underscores": laid_out("{0}_{1} "),
    "bars with lemmas": laid_out("{0}|{2}|{1} "),
    "tagged on one line": laid_out("{0}/{1} ", "{}"),
    "tagged a token a line": laid_out("{0}/{1}\n", "{}"),
    "tagged within markup": "<doc>\n" + laid_out("{0}/{1} ", "<s> {}</s>") + "\n</doc>",
    "TreeTagger": laid_out("{0}\t{1}\t{2}\n", "{}"),
    "TreeTagger with a comment": "# tagged today\n" + laid_out("{0}\t{1}\t{2}\n", "{}"),
    "words and tags": laid_out("{0}\t{1}\n"),
    "vertical": "<doc>\n" + laid_out("{0}\t{2}\t{1}\t-\n", "<p>\n{}</p>\n") + "</doc>\n",
    "vertical words": laid_out("{0}\n", "<s>\n{}</s>\n"),
    "CoNLL-U": "# note\n" * 900 + conllu("The dry dock leaks . / A dry dock opened ."),
    "doc lines": f'<doc id="1" title="Port">\n{ONE}\n</doc>\n<doc id="2">\n{TWO}\n</doc>\n',
    "TEI": tei(f"<p>The d<hi>ry</hi>\n dock<note>A note.</note> leaks.</p><p>{TWO}</p>"),
    "TEI words": tei(laid_out('<w lemma="{2}" pos="{1}">{0}</w>', "<s>{}</s>")),
    "TEI words with no sentences": tei("<p>" + laid_out("<w>{0}</w> ", "{}") + "</p>"),
    "Gutenberg": f"{HEADER}{START}\n{ONE} {TWO}\n\n{END}{LICENCE}",
    "Gutenberg with credits": (
        f"{HEADER}***START OF THIS PROJECT GUTENBERG EBOOK A LONG\nTITLE***\n\nProduced by A\n"
        f"and B\n\n{ONE} {TWO}\n\nEnd of Project Gutenberg's Docks\n\n{END}{LICENCE}{SMALL_PRINT}"
    ),
    "old Gutenberg": f"{HEADER}{SMALL_PRINT}\n{ONE} {TWO}\n\nEnd of the Project Gutenberg Etext\n",
    "two books": f"{HEADER}{START}{ONE}\n{END}{LICENCE}{SMALL_PRINT}{HEADER}{START}{TWO}\n{END}",
}


@pytest.mark.parametrize("kind", PLAIN)
@pytest.mark.parametrize("name", ["a", "a.txt"])
def test_each_kind_reads_as_its_text(any_block_size, file, kind, name):
    corpus = senta.read(file(name, "\ufeff" + PLAIN[kind].replace("\n", "\r\n")))
    assert sentences(corpus) == CLEAN
    units = senta.extract(corpus)
    assert counts(units) == {"dry dock": 2}
    assert f"{name} read as " in units.summary


@pytest.mark.parametrize(
    ("name", "kind", "says"),
    [
        ("a.xml", "TEI", False),
        ("a.vert", "TreeTagger", False),
        ("a.xml", "vertical", True),
        ("a.xml", "doc lines", True),
        ("a.tsv", "CoNLL-U", True),
        ("a.tsv", "TreeTagger", True),
    ],
)
def test_the_summary_speaks_only_if_the_name_misleads(file, name, kind, says):
    corpus = senta.read(file(name, PLAIN[kind]))
    assert sentences(corpus) == CLEAN
    assert ("read as" in senta.extract(corpus).summary) == says


@pytest.mark.parametrize(
    ("format", "kind"), [("xml", "TEI"), ("tagged", "slashes"), ("numbered", "numbered")]
)
def test_strings_may_have_a_format(format, kind):
    assert sentences(senta.read([PLAIN[kind]], format=format)) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        "Use and/or, he/she, km/h or 1/2 as you like.",
        "https://a.org/x https://a.org/y\nhttps://b.org/x https://b.org/y\n",
        "New_York\nLos_Angeles\nSan_Diego\nLas_Vegas\n",
        "the dry_dock leaks .\na dry_dock opened_up in New_York .\n",
        "MAX_SIZE MIN_SIZE USER_ID GROUP_ID, I/O TCP/IP AC/DC A/B",
        "user_id file_id get_all set_key",
        "./a.txt\n./b.txt\n./c.txt\n./d.txt\n",
        "1\tIn the beginning the dock\nwas dry.\n2\tThen it was wet.\n",
        "\tThe dock leaks.\n\tIt is wet.\n",
        "I read it at Project Gutenberg.\nEnd of Project Gutenberg's tale.\n",
        "<3 you\nso\nmuch\n.\n",
    ],
)
def test_prose_stays_prose(text):
    assert recognised(files.Block(text.encode(), "a"), EDITION) is Text


@pytest.mark.parametrize("kind", ["numbered", "slashes", "TreeTagger with a comment", "Gutenberg"])
def test_the_first_edition_reads_as_prose_what_it_always_did(kind):
    head = files.Block(PLAIN[kind].encode(), "a")
    assert recognised(head, 1) is Text
    assert recognised(head, EDITION) is not Text


@pytest.mark.parametrize(
    ("text", "format", "expected"),
    [
        ("[ a/DT dock/NN ]\nleaks/VBZ ./.\n", "tagged", "[ a dock ] / leaks ."),
        ("dry\t3\ndock\t2\nwet\t2\nsand\t1\n", "vertical", "dry dock wet sand"),
        ("<r><t>dry <x>old</x> dock</t><note>wet</note></r>", "xml", "dry old dock / wet"),
    ],
)
def test_a_refusal_names_the_option_that_works(file, text, format, expected):
    with pytest.raises(senta.InputError, match=f"--format {format}"):
        senta.read(file("a", text))
    assert sentences(senta.read(file("a", text), format=format)) == split(expected)


@pytest.mark.parametrize(
    "token", ["{0}\t{1}\t{2}\n", "{0}\t{2}\t{1}\n", "{0}\t{2}-x\t7\t{1}\n", "{0}|{2}|{1} "]
)
def test_lemmas_and_tags_are_found_in_any_order(file, token):
    rows = [("He", "PRON", "he"), ("gives", "VERB", "give"), ("up", "ADP", "up")]
    text = ("".join(token.format(*row) for row in rows) + "\n") * 2
    assert counts(senta.extract_verbs(file("a", text))) == {"give up": 2}


@pytest.mark.parametrize("token", ["{2}\t{0}\t{1}\n", "{1}\t{0}\t{2}\n"])
def test_a_lemma_or_tag_is_not_taken_for_the_word(file, token):
    with pytest.raises(senta.InputError, match="--columns"):
        senta.read(file("a.vert", laid_out(token)))


@pytest.mark.parametrize("texts", [["Yes.", "No."], ["one text only"], ["他来了。", "天气很好。"]])
def test_short_numbered_lines(file, texts):
    path = file("a", "".join(f"{n}\t{text}\n" for n, text in enumerate(texts, 7)))
    assert sentences(senta.read(path)) == sentences(senta.read(texts))


def test_cupt_is_written_from_conllu_under_any_name(file, tmp_path):
    path = file("a.txt", conllu("gave:give:VERB up::ADP /" * 2))
    senta.extract_verbs(path).write_annotated(path, tmp_path / "a.cupt")
    assert (tmp_path / "a.cupt").read_text().count("1:VPC.full") == 2


def test_treetagger_ends_a_sentence_at_its_tag(file):
    path = file("a", "Eau\tNOM\teau\n;\tSENT\t;\nvins\tNOM\tvin\n.\tSENT\t.\n")
    assert sentences(senta.read(path)) == split("eau ; / vins .")


def test_doc_lines_are_documents(any_block_size, file):
    text = (
        '<doc id="7" url="u" title="a > b">\nx &lt; y & <a href="z">z</a>\nw\n</doc>\n<doc>v</doc>'
    )
    corpus = senta.read(file("wiki_00", text))
    assert sentences(corpus) == split("x < y & z / w / v")
    assert corpus.document_names.tolist() == ["7", "7 #1"]


def test_long_books_are_unwrapped(any_block_size, file, monkeypatch):
    monkeypatch.setattr(gutenberg, "_LONGEST_HEADER", 200)
    book = HEADER + START + f"{ONE} {TWO}\n\n" * 40 + END + LICENCE * 40
    corpus = senta.read(file("a.txt", book * 3))
    assert sentences(corpus) == CLEAN * 120
    assert corpus.document_names.tolist() == ["a.txt", "a.txt #1", "a.txt #2"]
    line = book.count("\n") + 6
    with pytest.raises(senta.InputError, match=f"line {line}: this is not valid"):
        senta.read(file("a.txt", book + HEADER + START + "õ\n", "cp1257"))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<head>dry</head><p>dock</p>", "dry / dock"),
        ("<lg><l>dry</l><l>dock</l></lg>", "dry dock"),
        ("<p><choice><sic>dri</sic><corr>dry</corr></choice> <del>a</del>dock</p>", "dry dock"),
        ("<p>dry<lb/>do\n<lb break='no'/>ck<fw>12</fw></p>", "dry dock"),
        ("<p>turbine tur-<lb/>bine</p>", "turbine turbine"),
        ("<p>the word <w>dock</w> is old</p>", "the word dock is old"),
        ("<s><w>del<w norm='de'/><w norm='el'/></w><w>mar</w>!</s>", "de el mar !"),
    ],
)
def test_tei_markup(any_block_size, file, body, expected):
    assert sentences(senta.read(file("a.xml", tei(body)))) == split(expected)


def test_tei_gives_its_language_lemmas_and_documents(file):
    words = (
        '<s><w lemma="saama" msd="UPosTag=VERB|Tense=Past" pos="V">Sai</w>'
        '<w lemma="aru" msd="UPosTag=NOUN" join="right">aru</w><pc pos="PUNCT">.</pc></s>'
    )
    texts = "".join(tei(words.replace(".", end), f'xml:id="t{n}"') for n, end in enumerate("!.", 1))
    path = file("a.xml", f'<teiCorpus xml:lang="et-EE">{texts}</teiCorpus>')
    assert str(senta.extract_verbs(path).examples("aru saama")[1]) == "t2, sentence 1: [Sai] [aru]."
    path = file("a.xml", tei("<p>l'eau</p>", 'xml:lang="fr"'))
    assert senta.read(path).settings.language == "fr"
    assert senta.read(path, language="en").settings.language == "en"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-15", "windows-1257"])
def test_xml_names_its_own_encoding(file, encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?><!DOCTYPE TEI SYSTEM "absent.dtd">'
    text += tei("<p>šokk &otilde;un</p>")
    assert sentences(senta.read(file("a.xml", text, encoding))) == [["šokk", "õun"]]
    assert sentences(senta.read(io.StringIO(text))) == [["šokk", "õun"]]


@pytest.mark.parametrize(
    ("prologue", "body", "says"),
    [
        ('<!DOCTYPE TEI [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>', "&b;", "does not expand"),
        ('<!DOCTYPE TEI [<!ENTITY a SYSTEM "other.txt">]>', "&a;", "does not expand"),
        ('<!DOCTYPE TEI SYSTEM "absent.dtd">', "&own;", "does not expand"),
        ("", "<hi>" * 300, "nested over 256"),
        ("", "<p>a</q>", "not well-formed"),
        ("", "<p>" + "word " * 2000 + "</p>", "a tag or paragraph of over"),
        ("", "<p n='" + "x" * 9000 + "'/>", "a tag or paragraph of over"),
    ],
    ids=range(7),
)
def test_xml_has_limits(file, monkeypatch, prologue, body, says):
    monkeypatch.setattr(files, "BLOCK_BYTES", 100)
    monkeypatch.setattr(files, "MAX_RUN_BYTES", 5000)
    file("other.txt", "text")
    with pytest.raises(senta.InputError, match=rf"a\.xml, line 1: .*{says}"):
        senta.read(file("a.xml", prologue + tei(body)))


WRITERS = {
    "tagged": lambda s: " ".join(f"{word}/NN" for word in s) + "\n",
    "vertical": lambda s: "<s>\n" + "".join(f"{escape(word)}\tNN\n" for word in s) + "</s>\n",
    "xml": lambda s: "<s>" + "".join(f"<w>{escape(word)}</w>" for word in s) + "</s>",
}


@pytest.mark.parametrize("format", WRITERS)
@given(st.lists(st.lists(st.text("aõ語/_|&<1,", max_size=3).map("w{}".format), min_size=2)))
def test_tokens_come_back_as_written(any_block_size, format, tokens):
    text = "".join(map(WRITERS[format], [["first", "line"]] * 3 + tokens))
    data = (tei(text) if format == "xml" else text).encode()
    assert sentences(senta.read(io.BytesIO(data)), original=True)[3:] == tokens
