"""CoNLL-U and vertical files, and what every parser does with arbitrary bytes."""

import contextlib
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import conllu, counts, sentences, split

import senta
from senta.sources import formats
from senta.sources.files import Block
from senta.sources.formats.base import Document

RANGES = (
    "1-2\tim\t_\t_\t_\t_\t_\t_\t_\t_\n1\tin\tin\tADP\t_\t_\t_\t_\t_\t_\n"
    "2\tdem\tder\tDET\t_\t_\t_\t_\t_\t_\n3\tHaus\tHaus\tNOUN\t_\t_\t_\t_\t_\t_\n"
    "3.1\tist\tsein\tAUX\t_\t_\t_\t_\t_\t_\n\n"
)
ESTONIAN = "".join(
    f'<doc id="d{i}" title="a > b">\n<p>\n<s>\nTa\tP.sg.n\ttema-p\tsg_n\ttema\ttema\t0\t\n'
    "sai\tV.s\tsaama-v\ts\tsaa\tsaa\ti\t\nteada\tV.da\tteadma-v\tda\ttead\ttead\ta\t\n"
    "<g/>\n.\tZ\t.-z\t\t.\t.\t\t\n</s>\n</p>\n</doc>\n"
    for i in (1, 2)
)


def test_ranges_and_empty_nodes_are_not_tokens(any_block_size, file):
    assert sentences(senta.read(file("a.conllu", RANGES))) == [["in", "dem", "haus"]]


@pytest.mark.parametrize(
    "vary",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.rstrip(),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace("\n\n", "\n\t\t\n\n\ufeff# appended\n"),
        lambda text: text.replace("_\n", "_ \t\n"),
    ],
)
def test_conllu_variation_changes_nothing(any_block_size, file, vary):
    text = 'a # " / c\u2028d e'.replace("\u2028", "")
    assert sentences(senta.read(file("a.CoNLLU", vary(conllu(text))))) == split(text)


def test_newdoc_starts_a_document(any_block_size, file):
    text = conllu("a") + "# newdoc id = first\n" + conllu("b / c") + "# newdoc\n" + conllu("d")
    corpus = senta.read(file("a.conllu", text + "# newdocs are not\n" + conllu("e")))
    assert corpus.document_names.tolist() == ["a.conllu", "first", "first #1"]
    assert corpus.document_starts.tolist() == [0, 1, 3, 5]


def test_declared_columns_in_any_order(any_block_size, file):
    text = "# global.columns = UPOS FORM PARSEME:MWE LEMMA\n"
    text += "VERB\tgave\t1:VPC\tgive\nADP\tup\t1\t_\n\nVERB\tgives\t*\tgive\nADP\tup\t*\tup\n"
    assert counts(senta.extract_verbs(file("a.cupt", text))) == {"give up": 2}


def test_a_verb_with_no_lemma_keeps_its_form(file):
    path = file("a.conllu", conllu("gave:_:VERB up::ADP /" * 2))
    assert counts(senta.extract_verbs(path, language="et")) == {"up gave": 2}


@pytest.mark.parametrize(
    ("line", "says"),
    [("1 a a X _ _ _ _ _ _", "1 tab-separated fields, not 10"), ("x" + "\t_" * 9, "an ID")],
)
def test_a_broken_line_is_named(any_block_size, file, line, says):
    with pytest.raises(senta.InputError, match=rf"a\.conllu, line 4: found {says}"):
        senta.read(file("a.conllu", conllu("a b") + line + "\n"))


def test_the_estonian_national_corpus_needs_no_options(any_block_size, file):
    units = senta.extract_verbs(file("enc.vert", ESTONIAN))
    assert [(u.phrase, u.count, u.documents) for u in units] == [("teada saama", 2, 2)]
    assert str(units.examples("teada saama")[0]) == "d1, sentence 1: Ta [sai] [teada]."


def test_korp_header_entities_and_other_tags(any_block_size, file):
    text = (
        "<?xml version='1.0'?>\n<!-- #vrt positional-attributes: ref word lemma feats/ -->\n"
        "<text id=t1>\n<sentence>\n1\tx&amp;notes\n\n<ne type=a>\n2\t&lt;\tlt\t|\n</ne>\n"
        "3\t&amp;lt;\n</sentence>\n<sentence>\n1\tb\tb\t|\textra\n</sentence>\n</text>\n"
    )
    corpus = senta.read(file("a.vrt", text))
    assert sentences(corpus) == [["x&notes", "<", "&lt;"], ["b"]]
    assert corpus.document_names.tolist() == ["t1"]


@pytest.mark.parametrize(
    "between", ["</s><s>", "</S>\n<S>", "  </s>\n\t<s id=1>", '<x a="<b>"/> <s><!-- <doc> -->']
)
def test_structure_tags_however_they_are_laid_out(any_block_size, file, between):
    corpus = senta.read(file("a.vert", f"<s>\nit&#39;s\n&#xF5;\n{between}\n>\na&#10;b\n</s>"))
    assert sentences(corpus) == [["it's", "õ"], [">", "a b"]]
    assert len(corpus.document_names) == 1


def test_a_quoted_bracket_does_not_end_a_tag(file):
    path = file("a.vert", "<doc title='a > b' id='x'><s>\na\n<doc by=\"O'Neill\" id=\"y\">\nb\n")
    assert senta.read(path).document_names.tolist() == ["x", "y"]


def test_lemmas_as_treetagger_and_korp_write_them(file):
    rows = ["glammed\tVERB\t<unknown>", "blinged\tVERB\t|", "gav\tVERB\t|ge|ge upp|"] * 2
    path = file("a.vrt", "".join(f"<s>\n{row}\nup\tADP\tup\n</s>\n" for row in rows))
    found = counts(senta.extract_verbs(path, columns="word,upos,lemma"))
    assert found == {"glammed up": 2, "blinged up": 2, "ge up": 2}


def test_columns_must_be_given_if_the_first_is_not_the_word(file):
    rows = "<s>\n1\t<\tSYM\t<-x\n2\tgave\tVERB\tgive-v\n3\tup\tADP\tup-x\n</s>\n"
    path = file("a.vert", rows * 2)
    with pytest.raises(senta.InputError, match=r"a\.vert, line 2: .*--columns"):
        senta.read(path)
    corpus = senta.read(path, columns=["ref", "word", "upos", "lempos"])
    assert sentences(corpus)[0] == ["<", "gave", "up"]
    assert counts(senta.extract_verbs(corpus)) == {"give up": 2}


def test_tags_that_are_not_upos_are_refused_for_verbs(file):
    path = file("a.vert", "<s>\ngave\tVVD\tgive\nup\tRP\tup\n</s>\n")
    with pytest.raises(senta.InputError, match=r"VVD, RP.*not Universal"):
        senta.extract_verbs(path, columns="word,tag,lemma")


def test_a_vertical_file_without_sentence_tags_breaks_at_punctuation(file):
    assert sentences(senta.read(file("a.vrt", "a\nb\n.\nc\n\nd\n"))) == split("a b . / c / d")


FRAGMENTS = [
    *(b"\t", b"\t_" * 9, b"\n", b"\n", b"\r", b" ", b"1", b"2-3", b"0.1", b"a", b"\xc3\xb5", b"_"),
    *(b"# newdoc", b"# global.columns = FORM ID", b"#", b"SpaceAfter=No", b"VERB", b"-v", b"="),
    *(b"<s>", b"</s>", b"<g/>", b"<doc id=", b"<", b">", b"&amp;", b"\t" * 70, b".", b'"', b","),
    *(b"\xef\xbb\xbf", b"\xff\xfe", b"\xe2\x80", b"\xe2\x80\x83", b"\xc2", b"\x1f\x8b", b"\x0b"),
    *("。".encode(), "漢".encode(), b"<!-- #vrt positional-attributes: word lempos pos -->"),
    *(b"<TEI><text><body>", b"</body></text></TEI>", b"<w>", b"</w>", b"<p>", b"</p>", b"<doc>"),
    *(b"<lb break='no'/>", b"<!DOCTYPE a [<!ENTITY e 'e'>]>", b"&e;", b"&#0;", b"a/DT ", b"./. "),
    *(b"<?xml version='1.0' encoding='big5'?>", b"|", b"/", b"\tSENT\t", b"1\ta b\n"),
    *(
        b"\n*** START OF THE PROJECT GUTENBERG",
        b"\nEnd of Project Gutenberg",
        b"*END*THE SMALL PRINT",
    ),
]
any_bytes = st.lists(st.sampled_from(FRAGMENTS) | st.binary(max_size=3), max_size=30).map(b"".join)


@pytest.mark.parametrize("format", [None, *formats.BY_NAME])
@given(data=any_bytes, columns=st.sampled_from([None, "word", "id,word,lempos,tag,misc"]))
def test_any_bytes_give_a_result_or_a_senta_error(any_block_size, format, data, columns):
    with contextlib.suppress(senta.SentaError):
        corpus = senta.read(io.BytesIO(data), format=format, columns=columns)
        assert sum(map(len, sentences(corpus))) == len(corpus)
        assert all(sentences(corpus))
        assert all(unit.count for unit in senta.extract(corpus, window=4, min_count=1))
        assert all(unit.count for unit in senta.extract_verbs(corpus, min_count=1))


@given(data=any_bytes, name=st.sampled_from(["list.txt", "list.csv"]))
def test_any_bytes_as_a_list_give_a_result_or_a_senta_error(file, data, name):
    corpus, path = senta.read([conllu("go::VERB up::ADP /" * 2)], format="conllu"), file(name, data)
    with contextlib.suppress(senta.SentaError):
        assert len(senta.extract(corpus, stopwords=path)) == 1
        units = senta.extract_verbs(corpus, lexicon=path)
        assert "go up" not in units.unused()


@pytest.mark.parametrize(
    ("attributes", "name"),
    [
        ('id="O\'Brien-1"', "O'Brien-1"),
        ("id=7 year=1991", "7"),
        ("title='an id=3' ID = 'a \"b\"'", 'a "b"'),
        ('docid="1" xml:id="R&amp;D"', "R&D"),
    ],
)
def test_document_ids_are_kept_whole(file, attributes, name):
    path = file("a.vert", f"<doc {attributes}>\n<s>\nword\n</s>\n</doc>\n")
    assert senta.read(path).document_names.tolist() == [name]


def test_a_format_needs_only_its_class_and_the_registry(file, monkeypatch):
    class Rows(formats.text.Text):
        @classmethod
        def documents(cls, file, settings):
            for row in file.stream:
                name, text = row.split(b"\0")
                yield Document(name.decode(), cls(), Block(text, file.source))

    monkeypatch.setitem(formats.BY_EXTENSION, ".csv", Rows)
    corpus = senta.read(file("a.csv", b"first\0dry dock\nsecond\0wet dock\n"))
    assert sentences(corpus) == [["dry", "dock"], ["wet", "dock"]]
    assert corpus.document_names.tolist() == ["first", "second"]
