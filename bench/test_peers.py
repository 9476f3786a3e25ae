"""senta beside its peers, on two threads. In each group, compare the rows.

usage: pytest bench --benchmark-columns=min,median,rounds --benchmark-time-unit=s
"""

import re
import subprocess
from itertools import islice, pairwise

import peers
import pytest
from common import CACHE, DATA, SENTA, plain

import senta

pytestmark = [
    pytest.mark.skipif(not DATA.exists(), reason="set SENTA_DATA to the folder of corpora"),
    pytest.mark.timeout(0),
]
OUTPUT, JOINED = CACHE / "output.tsv", CACHE / "joined.txt"


@pytest.fixture
def timed(benchmark, request):
    """The test's name up to `__` is its group."""

    def run(function, *arguments, rounds=5, **options):
        benchmark.group = request.node.name.removeprefix("test_").partition("__")[0]
        return benchmark.pedantic(function, arguments, options, rounds=rounds)

    return run


def command(*arguments):
    subprocess.run([*SENTA, *map(str, arguments), "--threads=2"], check=True, capture_output=True)


@pytest.fixture(scope="module")
def english():
    return plain("en_11m.tok.txt")


@pytest.fixture(scope="module")
def treebank():
    return plain("verbs/et_edt.conllu")


@pytest.mark.parametrize("threads", [2, 1])
def test_engine__senta(timed, english, threads):
    units = timed(senta.extract, senta.read(english), method="senta", min_count=2, threads=threads)
    assert len(units) == 1_579_072


def test_engine__polars(timed, english):
    assert timed(peers.polars_count, peers.polars_frame(senta.read(english)), rounds=1) > 1e7


@pytest.mark.parametrize("method", ["context", "senta"])
def test_file_to_list__senta_python(timed, english, method):
    timed(lambda: senta.extract(english, method=method, threads=2).write(OUTPUT))
    assert OUTPUT.read_bytes().count(b"\n") > 300_000


@pytest.mark.parametrize("method", ["context", "senta"])
def test_file_to_list__senta_cli(timed, english, method):
    timed(command, "extract", english, "--method", method, "-o", OUTPUT)
    assert OUTPUT.read_bytes().count(b"\n") > 300_000


def test_file_to_list__gensim(timed, english):
    assert timed(peers.gensim_phrases, english, rounds=3).vocab


@pytest.fixture(scope="module")
def head(english):
    with english.open("rb") as file:
        (CACHE / "head.tok").write_bytes(b"".join(islice(file, 10_000)))
    return CACHE / "head.tok"


def test_slice__senta(timed, head):
    assert len(timed(senta.extract, head, method="senta", threads=2)) > 1000


def test_slice__colibri(timed, head):
    pytest.importorskip("colibricore")
    assert timed(peers.colibri_count, head, rounds=1) > 1000


def test_raw_text__senta_english(timed):
    assert len(timed(senta.read, DATA / "en_novels/a", threads=2)) > 1e7


def test_raw_text__senta_estonian(timed):
    assert len(timed(senta.read, plain("et_fiction.txt"), threads=2)) > 1e6


def test_treebank__senta_read_conllu(timed, treebank):
    assert len(timed(senta.read, treebank, threads=2, rounds=15)) == 437_788


def test_treebank__senta_read_vertical(timed, treebank):
    rows = re.sub(r"(?m)^#.*\n", "", treebank.read_text("utf-8")).replace("\n\n", "\n</s>\n<s>\n")
    (path := CACHE / "et_edt.vert").write_text(
        "<s>\n" + re.sub(r"(?m)^\d+\..*\n", "", rows), "utf-8"
    )
    corpus = timed(senta.read, path, columns="ref,word,lemma,upos,xpos,feats", threads=2, rounds=15)
    assert len(corpus) == 437_788


def test_treebank__senta_verbs_python(timed, treebank):
    timed(lambda: senta.extract_verbs(treebank, language="et", threads=2).write(OUTPUT))
    assert b"\naru saama\t" in OUTPUT.read_bytes()


def test_treebank__senta_verbs_cli(timed, treebank):
    timed(command, "verbs", treebank, "--language=et", "-o", OUTPUT)
    assert b"\naru saama\t" in OUTPUT.read_bytes()


def test_treebank__conllu_parse(timed, treebank):
    assert timed(peers.conllu_parse, treebank, rounds=3) >= 437_788


def test_parsed__senta_verbs_python(timed):
    parsed = plain("parsed/en_novels.conllu")
    timed(lambda: senta.extract_verbs(parsed, language="en", threads=2).write(OUTPUT))
    assert b"\ntake place\t" in OUTPUT.read_bytes()


def test_parsed__senta_verbs_cli(timed):
    timed(command, "verbs", plain("parsed/en_novels.conllu"), "--language=en", "-o", OUTPUT)
    assert b"\ntake place\t" in OUTPUT.read_bytes()


def test_parsed__senta_verbs_ten_times(timed):
    copies = [plain("parsed/en_novels.conllu")] * 10
    timed(lambda: senta.extract_verbs(copies, language="en", threads=2).write(OUTPUT), rounds=3)
    assert b"\ntake place\t" in OUTPUT.read_bytes()


def test_parsed__conllu_parse(timed):
    assert timed(peers.conllu_parse, plain("parsed/en_novels.conllu"), rounds=3) >= 2_921_112


@pytest.mark.parametrize("by", ["word", "lemma"])
@pytest.mark.parametrize("method", ["context", "senta"])
def test_lemmas__senta(timed, method, by):
    senta.index(plain("parsed/en_novels.conllu"), saved := CACHE / "parsed.senta", language="en")
    assert len(timed(senta.extract, saved, method=method, by=by, threads=2)) > 100_000


def test_terms__senta(timed):
    senta.index(plain("terms/en_wind.conllu"), saved := CACHE / "wind.senta", language="en")
    assert "wind turbine" in timed(senta.extract_terms, saved, threads=2)


def test_terms__pyate(timed):
    docs = peers.as_docs(plain("terms/en_wind.conllu"))
    assert timed(peers.pyate_c_values, docs, rounds=3) > 1000


def test_raw_estonian__senta_cli(timed):
    timed(command, "verbs", plain("et_fiction.txt"), "--language=et", "-o", OUTPUT, rounds=1)
    assert b"\naru saama\t" in OUTPUT.read_bytes()


def test_raw_estonian__vabamorf_loop(timed):
    corpus = senta.read(plain("et_fiction.txt"))
    forms = corpus.forms.take(corpus.tokens).tolist()
    sentences = [forms[a:b] for a, b in pairwise(corpus.sentence_starts.tolist())]
    assert timed(peers.vabamorf_loop, sentences, rounds=1) == len(corpus)


@pytest.fixture(scope="module")
def frozen(english):
    return peers.gensim_phrases(english).freeze()


@pytest.fixture(scope="module", params=["as many as gensim", "all"])
def saved(request, english, frozen):
    """The whole default list has fifty times as many contiguous units as gensim finds."""
    everything = request.param == "all"
    options = {} if everything else {"max_gap": 0, "top": len(frozen.phrasegrams)}
    senta.extract(english, **options).save(CACHE / "english.units")
    return CACHE / "english.units"


@pytest.fixture(scope="module")
def token_lists(english):
    with english.open(encoding="utf-8") as file:
        return [line.split() for line in islice(file, 100_000)]


def test_join_lists__senta(timed, saved, token_lists):
    units = senta.load(saved)
    assert timed(lambda: sum(len(units.annotate(tokens)) for tokens in token_lists))


def test_join_lists__gensim(timed, frozen, token_lists):
    assert timed(lambda: sum(len(frozen[tokens]) for tokens in token_lists))


def test_join_file__senta_python(timed, saved, english):
    timed(lambda: senta.load(saved).write_annotated(english, JOINED, threads=2))
    assert b"_" in JOINED.read_bytes()


def test_join_file__senta_cli(timed, saved, english):
    timed(command, "annotate", saved, english, "-o", JOINED)
    assert b"_" in JOINED.read_bytes()


def test_join_file__gensim(timed, frozen, english):
    timed(peers.gensim_join, frozen, english, JOINED, rounds=3)
    assert b"_" in JOINED.read_bytes()
