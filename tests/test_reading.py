"""Raw text, tokens, Python sources, and files as people really save them."""

import bz2
import gzip
import io
import lzma
import struct
import textwrap
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import counts, optional, sentences, split, written
from xopen import xopen

import senta
from senta.corpus.corpus import ReadSettings
from senta.corpus.strings import as_lines
from senta.sources import files, tokeniser

PROSE = (
    "Mr. Lind's well-known boat left in 1990-1995, didn't it? \"It cost 3.50,\" she said--twice... "
    "Öö läbi käis see üle jõu.\n\nWell-known one\n\nThe very end.\n"
)
TOKENS = [
    "mr. lind's well-known boat left in 1990-1995 , didn't it ?",
    '" it cost 3.50 , " she said -- twice ...',
    "öö läbi käis see üle jõu .",
    "well-known one",
    "the very end .",
]


def words(corpus):
    return [[t if any(map(str.isalnum, t)) else None for t in s] for s in sentences(corpus)]


def test_raw_text_is_split_into_sentences_and_tokens(any_block_size, file):
    assert [" ".join(s) for s in sentences(senta.read(file("a.txt", PROSE)))] == TOKENS


@pytest.mark.parametrize(
    "vary",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: b"\xfe\xff" + text.replace("\n", "\r\n").encode("utf-16-be"),
        lambda text: text.encode("utf-32"),
        lambda text: ("\ufeff" + text).encode("utf-32-be"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.rstrip(),
        lambda text: "\n\n" + text.replace("\n\n", "\n \n\u00a0\n\t\n"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(" ", "  ").replace("The ", "\ufeffThe\u2009"),
        lambda text: text.replace("'", "’").replace('"It', "“It").replace('"', "”"),
        lambda text: text.replace("--", "—").replace("0-1", "0–1").replace("...", "…"),
        lambda text: text.replace("l-k", "l\u2011k").replace("twice", "tw\u00adice"),
        lambda text: text.replace("very", "_very_").replace("üle jõu.", "_üle jõu._"),
        lambda text: "\n\n".join(textwrap.fill(p, 16) for p in text.split("\n\n")),
        lambda text: text.replace("well-", "well- \n  "),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_ordinary_variation_changes_nothing(any_block_size, file, vary):
    assert words(senta.read(file("a.TXT", vary(PROSE)))) == words(senta.read([PROSE]))


@pytest.mark.parametrize("extension", ["gz", "bz2", "xz", "zst", "GZ"])
def test_compression(any_block_size, tmp_path, extension):
    path = tmp_path / f"a.TOK.{extension}"
    with xopen(path, "wt", format=extension.lower(), threads=0) as file:
        file.write("dry dock.\nwet\n" * 50)
    assert sentences(senta.read(path)) == [["dry", "dock."], ["wet"]] * 50
    for damaged in (path.read_bytes()[:-9], path.read_bytes()[:12] + bytes(60)):
        path.write_bytes(damaged)
        with pytest.raises(senta.InputError, match=r"a\.TOK.*truncated or damaged"):
            senta.read(path)


@pytest.mark.parametrize("name", ["a.txt", "a.tok"])
def test_a_legacy_encoding_is_not_guessed(any_block_size, file, name):
    path = file(name, "one\r\n\r\ntwo words\r\nüle jõu.\r\n\r\nüle jõu.", "cp1257")
    with pytest.raises(senta.InputError, match=rf"{name}, line 4: .*--encoding"):
        senta.read(path)
    assert "üle jõu" in senta.extract(path, encoding="cp1257")[0].phrase


def test_a_byte_order_mark_outranks_the_encoding_option(file):
    for encoding in ("utf-8-sig", "utf-16"):
        assert sentences(senta.read(file("a.txt", "jõu", encoding), encoding="cp1257")) == [["jõu"]]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_fault_after_a_byte_order_mark_names_the_line(any_block_size, file, encoding):
    path = file("a.txt", "\ufeffone\r\ntwo\r\nthree\rfour\n".encode(encoding) + b"\x01")
    with pytest.raises(senta.InputError, match=f"line 5: this is not valid {encoding[:6]}"):
        senta.read(path)


def test_a_named_encoding_that_fails_names_the_line(file):
    with pytest.raises(senta.InputError, match=r"line 2: this is not valid ascii"):
        senta.read(file("a.txt", "a\nõ"), encoding="ascii")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("यह हिन्दी है। वह घर गया।", "यह हिन्दी है । / वह घर गया ।"),
        ("Кто-то пришёл. Он ушёл!", "кто-то пришёл . / он ушёл !"),
        ("Ο ΚΟΣΜΟΣ είναι. Καλή μέρα.", "ο κοσμος είναι . / καλή μέρα ."),
        ("ذَهَبَ الولد، اليوم؟ نعم", "ذَهَبَ الولد ، اليوم ؟ / نعم"),
        ("我们在北京学习。他们用Python工作。", "我们 在 北京 学习 。 / 他们 用 python 工作 。"),
        (
            "J. R. Lind met Dr. Oja. So did I. Fine",
            "j. r. lind met dr. oja . / so did i . / fine",
        ),
        ("boats leave .\nrain falls etc. and so on", "boats leave . / rain falls etc. and so on"),
        ("He was . . . not sure. . . . Go\n\n. x", "he was . . . not sure . . . . / go / . / x"),
        ("ภาษาไทยง่าย", "ภาษา ไทย ง่าย"),
        ("Ta tuli 3. mail. a_b 😀", "ta tuli 3 . mail . a_b 😀"),
    ],
)
def test_scripts(text, expected):
    assert sentences(senta.read([text])) == split(unicodedata.normalize("NFC", expected))


@given(st.text(st.sampled_from("ab É\n\n\t\x1c\x85\u00a0\u2003\u3000\x01é漢,"), max_size=60))
def test_tokens_split_as_python_splits_them(any_block_size, file, text):
    expected = [line.split() for line in text.split("\n") if line.split()]
    assert sentences(senta.read(file("a.tok", text)), original=True) == expected


@given(st.text(st.sampled_from("abAB  \n\n.?-'\"_é,1"), max_size=80))
def test_raw_text_does_not_depend_on_where_blocks_are_cut(file, monkeypatch, text):
    monkeypatch.setattr(files, "BLOCK_BYTES", 7)
    assert sentences(senta.read(file("a.txt", text), format="text")) == sentences(
        senta.read([text])
    )


@given(st.text(st.characters(exclude_categories=["Cs"]), max_size=40))
def test_raw_text_loses_no_letter(text):
    found = "".join(token for s in sentences(senta.read([text]), original=True) for token in s)
    assert [*filter(str.isalnum, found)] == [*filter(str.isalnum, text)]


@given(st.lists(st.text("alÕя漢'’-_,.:@+&…¦1\u0308\u00ad", min_size=1, max_size=8), max_size=6))
def test_splitting_off_letters_changes_no_token_and_no_sentence(monkeypatch, runs):
    lines = as_lines(runs)
    quick = tokeniser.tokenise(lines, ReadSettings(language="fr"))
    with monkeypatch.context() as patch:
        whole = b"\n" * len(runs), lines, np.zeros(len(runs), np.uint8)
        patch.setattr(tokeniser, "split_off_letters", lambda _: whole)
        plain = tokeniser.tokenise(lines, ReadSettings(language="fr"))
    assert [*map(bytes, quick)] == [*map(bytes, plain)]


def test_case_can_be_kept():
    assert counts(senta.extract(split("Dry Dock / Dry Dock / dry dock"), lowercase=False)) == {
        "Dry Dock": 2
    }


def test_composed_and_decomposed_letters_are_one_word():
    units = senta.extract([["öö", "läbi"], ["o\u0308o\u0308", "la\u0308bi"]])
    assert counts(units) == {"öö läbi": 2}
    assert units.explain("O\u0308ö läbi").elected


def test_nothing_crosses_from_one_file_into_the_next(file):
    paths = [file("1.txt", "Boats leave"), file("2.txt", "rain falls\n")] * 3
    assert counts(senta.extract(paths)) == {"boats leave": 3, "rain falls": 3}


def test_a_folder_is_read_in_order_without_hidden_files(file, tmp_path):
    for name in ("b.txt", "a/z.txt", "a/.git/x.txt", ".hidden", "B.txt", "Thumbs.db", "~$a.docx"):
        file(name, "word")
    for backup in ("b.txt~", "b.txt.bak", "b.BAK", "#b.txt#", "b.txt.orig"):
        file(backup, "word")
    file("empty.txt", "")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    assert senta.read(tmp_path).document_names.tolist() == ["B.txt", "a/z.txt", "b.txt"]


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("a.XML.gz", gzip.compress(b"<a/>"), "not TEI.*--format xml"),
        ("a.docx", b"PK\x03\x04", r"\.docx files"),
        ("a.txt", b"PK\x03\x04abc", "zip"),
        ("a.srt", "1\n", r"\.srt files"),
        ("a.txt", "1\n00:00:01,000 --> 00:00:02,500\nHello", "line 2.*subtitles"),
        ("a.txt", b"%PDF-1.7", "PDF"),
        ("a", b"words\n\x00\x01", "line 2: this is binary"),
        ("a.txt", "Some text".encode("utf-16-le"), "utf-16-le"),
        ("a.txt", '<?xml version="1.0"?>\n<a>b</a>', "XML"),
        ("a.txt", '[{"text": "a b"}]\n', "JSON"),
        ("a.txt", "a\tb\tc\n" * 3, "table"),
        ("a.txt", "dry\tJJ\ndock\tNN\n\n" * 2, "--format vertical"),
        ("a.txt", "A title\n1\ta\ta\tX" + "\t_" * 6 + "\n", "line 2.*--format conllu"),
    ],
)
def test_other_formats_are_never_counted_as_prose(file, name, content, says):
    with pytest.raises(senta.InputError, match=f"{name}.*{says}"):
        senta.read(file(name, content))


def test_format_overrides_the_extension(file):
    assert sentences(senta.read(file("a.csv", "a,b c\n"), format="tokens")) == [["a,b", "c"]]


def test_limits_are_enforced(file, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_BYTES", 100)
    monkeypatch.setattr(files, "MAX_RUN_BYTES", 1000)
    assert len(senta.read(file("long.txt", "word " * 5000))) == 5000
    assert len(senta.read(file("long.txt", "北京。" * 5000))) == 10_000
    with pytest.raises(senta.InputError, match=r"line 2: over .* no white space"):
        senta.read(file("run.txt", "a\n" + "x" * 5000))
    monkeypatch.setattr(senta.corpus.corpus, "MAX_TOKENS", 10)
    with pytest.raises(senta.InputError, match="can hold 10 tokens"):
        senta.read([["a"] * 11])


def test_python_sources_agree():
    expected = written(senta.extract([["dry", "dock"]] * 3))
    assert written(senta.extract(s.split() for s in ["dry dock"] * 3)) == expected
    assert written(senta.extract([("Dry", "dock")] * 3)) == expected
    assert written(senta.extract(io.StringIO("dry dock\n" * 3), format="tokens")) == expected
    packed = io.BytesIO(lzma.compress(b"dry dock\n\n" * 2) + lzma.compress(b"dry dock"))
    assert written(senta.extract(packed)) == expected
    assert written(senta.extract(io.BytesIO(bz2.compress(b"dry dock\n\n" * 3)))) == expected


def test_strings_are_texts_and_never_letters():
    assert [(u.phrase, u.documents) for u in senta.extract(["dry dock", "dry dock"])] == [
        ("dry dock", 2)
    ]


def test_odd_tokens_keep_their_places():
    assert counts(senta.extract([["a\tb", "", "c\nd"]] * 2)) == {"a b _ c d": 2}


def test_one_text_that_names_a_file_is_a_text(file):
    assert len(senta.read(["a b", "c", None, str(file("d", "")), None]).document_names) == 3


def test_mistaken_sources_are_explained(file):
    with pytest.raises(senta.ParameterError, match="Pass Path objects"):
        senta.read([str(file("a.txt", "x"))])
    with pytest.raises(senta.InputError, match="put it in a list"):
        senta.read("a dry dock " * 100)
    for source in ([[1, 2]], [3], [["\ud800"]], [b"bytes"]):
        with pytest.raises(senta.InputError, match="Sentence 1"):
            senta.read(source)
    with pytest.raises(senta.ParameterError, match="not int"):
        senta.read(3)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_column_of_texts(library):
    frame = optional(library).DataFrame({"text": ["Dry dock.", None, "A dry dock."]})
    units = senta.extract(frame["text"])
    assert [(u.phrase, u.documents) for u in units] == [("dry dock", 2)]
    assert {example.document for example in units.examples("dry dock")} == {"text 1", "text 3"}
    with pytest.raises(senta.ParameterError, match="one column"):
        senta.read(frame)


def test_nltk_views_and_readers(file, tmp_path, monkeypatch):
    monkeypatch.setattr(optional("nltk.data"), "path", [str(tmp_path)])
    for name in "ab":
        file(f"{name}.pos", "dry/ADJ dock/NOUN ./.\nrain/NOUN falls/VERB ./.\n")
    reader = optional("nltk.corpus.reader").TaggedCorpusReader(str(tmp_path), r".*\.pos")
    for source in (reader, reader.sents(), reader.words()):
        assert counts(senta.extract(source)) == {"dry dock": 2, "rain falls": 2}
    assert senta.extract(reader)[0].documents == 2


def test_repeated_sentences_can_be_counted_once():
    texts = ["A dry dock. The dry dock.", "a DRY dock.", "The dry dock. My dry dock."]
    assert "40% of the text is repeated" in senta.extract(texts, method="senta").summary
    units = senta.extract(texts, method="senta", dedupe=True)
    assert [(u.phrase, u.count, u.documents) for u in units] == [("dry dock", 3, 2)]
    assert "repeated" not in units.summary


def test_the_summary_mentions_sentences_of_an_odd_length():
    words = [f"w{n}" for n in range(2000)]
    assert "list of words" in senta.extract(words).summary
    assert "--format lines" in senta.extract([" ".join(words)]).summary
    assert "average" not in senta.extract([" ".join(words[n::100]) for n in range(100)]).summary


def test_open_files_keep_their_format(file):
    path = file("a.tok.gz", gzip.compress("üle jõu\n".encode() * 3))
    for mode in ("rb", "rt"):
        with gzip.open(path, mode, **{"encoding": "utf-8"} if "t" in mode else {}) as opened:
            assert counts(senta.extract(opened)) == {"üle jõu": 3}
    legacy = file("a.txt", "üle", "cp1257").open(encoding="utf-8")
    with legacy, pytest.raises(senta.InputError, match=r"a\.txt: this is not valid"):
        senta.read(legacy)


def test_what_only_looks_like_a_corpus_is_refused(file, tmp_path):
    path = file("a.txt", "dry dock")
    with pytest.raises(senta.InputError, match="it is a dict"):
        senta.read([{"text": "dry dock"}])
    for names in ([str(tmp_path)], [str(path), "mistyped.txt"], iter([str(path)])):
        with pytest.raises(senta.ParameterError, match="Pass Path objects"):
            senta.read(names)
    senta.index(["Other text."], tmp_path / "all.senta")
    with pytest.raises(senta.InputError, match=r"all\.senta is a saved corpus among other files"):
        senta.read(tmp_path)
    with pytest.raises(senta.InputError, match="looks like JSON"):
        senta.extract(path, stopwords=file("stop.json", '["of"]'))


@pytest.mark.parametrize("padding", [0, 4, 1 << 19])
def test_every_stream_of_a_compressed_file_is_read(file, padding):
    data = lzma.compress(b"a b ") + bytes(padding) + lzma.compress(b"c d") + bytes(padding)
    assert len(senta.read(file("a.xz", data))) == 4


@pytest.mark.parametrize("library", [bz2, gzip, lzma])
@pytest.mark.parametrize("place", [0, 3, 14])
def test_a_damaged_later_stream_is_an_error(file, library, place):
    second = bytearray(library.compress(b"c d " * 50))
    second[place] ^= 0x55
    with pytest.raises(senta.InputError, match="truncated or damaged"):
        senta.read(file("a.txt", library.compress(b"a b ") + second))


@pytest.mark.parametrize("name", ["a.gz", "a.txt.XZ", "a.bz2", "a.zst"])
def test_an_empty_compressed_file_is_truncated(file, tmp_path, name):
    for source in (file(name, b""), tmp_path):
        with pytest.raises(senta.InputError, match="truncated"):
            senta.read(source)


def test_zstd_may_open_with_a_skippable_frame(tmp_path):
    with xopen(path := tmp_path / "a.zst", "wb", threads=0) as packed:
        packed.write(b"dry dock")
    path.write_bytes(struct.pack("<III", 0x184D2A50, 4, 0) + path.read_bytes())
    assert sentences(senta.read(path)) == [["dry", "dock"]]


@pytest.mark.parametrize(
    ("name", "pack"), [("a.gz", bytes), ("a.gz", lzma.compress), ("a.txt", bz2.compress)]
)
def test_content_decides_the_compression_at_any_size(any_block_size, file, name, pack):
    assert len(senta.read(file(name, pack(b"BZh dry dock " * 9)))) == 27
