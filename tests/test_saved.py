"""Saved corpora and units: round trips, damage, and the files of format version 1."""

import contextlib
import pickle
import struct
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FIXTURES, conllu, counts, sentences, split, written

import senta
from senta.corpus import container

TEXT = "She:she:PRON gave:give:VERB it::PRON UP::ADP . / They::PRON give::VERB up::ADP ."


@pytest.fixture
def corpus(file):
    return senta.read(file("a.conllu", "# newdoc id = d\n" + conllu(TEXT)), language="en")


def test_a_corpus_round_trips(corpus, tmp_path):
    corpus.save(tmp_path / "a.senta")
    opened = senta.read(tmp_path / "a.senta")
    assert opened.settings == corpus.settings
    assert not opened.tokens.flags.writeable
    units = senta.extract_verbs(tmp_path / "a.senta")
    assert written(units) == written(senta.extract_verbs(corpus))
    assert "d, sentence 1: She [gave] it [UP] ." in map(str, units.examples("give up"))
    assert sentences(senta.read(tmp_path / "a.senta", lowercase=False))[0][3] == "UP"


def test_an_empty_corpus_and_an_empty_list_round_trip(tmp_path):
    senta.read([]).save(tmp_path / "a.senta")
    senta.extract(tmp_path / "a.senta").save(tmp_path / "a.units")
    assert senta.load(tmp_path / "a.units").annotate(["a", "b"]) == ["a", "b"]


def test_saved_corpora_can_be_joined_and_keep_their_settings(tmp_path):
    senta.read([["Dry", "Dock"]], lowercase=False).save(tmp_path / "a.senta")
    assert counts(senta.extract(tmp_path / "a.senta", min_count=1)) == {"Dry Dock": 1}
    assert senta.extract([tmp_path / "a.senta"] * 2)[0].documents == 2


def test_units_keep_their_settings_in_a_new_process(tmp_path):
    units = senta.extract(split("Bill of Lading / secret /" * 3), stopwords=["of"], measure="dice")
    units.write(path := tmp_path / "a.units")
    show = "print(list(u), u.settings, u.annotate(['BILL', 'of', 'lading']))"
    code = f"import senta, sys; u = senta.load(sys.argv[1]); {show}"
    shown = subprocess.check_output([sys.executable, "-c", code, path], text=True)
    assert shown.strip() == f"{list(units)} {units.settings} ['BILL_of_lading']"
    assert b"secret" not in path.read_bytes()
    assert list(pickle.loads(pickle.dumps(units))) == list(units)


@pytest.mark.parametrize("method", ["clause", "senva"])
def test_verb_units_round_trip(corpus, tmp_path, method):
    units = senta.extract_verbs(corpus, method=method, min_count=1, lexicon=["give up", "go on"])
    units.save(tmp_path / "a.units")
    loaded = senta.load(tmp_path / "a.units")
    assert (list(loaded), loaded.settings) == (list(units), units.settings)
    with pytest.raises(senta.ParameterError, match="corpus="):
        loaded.explain("give up")
    with pytest.raises(senta.ParameterError, match="same corpus"):
        senta.load(tmp_path / "a.units", [["other"]])
    with_text = senta.load(tmp_path / "a.units", tmp_path / "a.conllu")
    assert with_text.explain("give up").elected
    assert with_text.unused() == ["go on"]


def test_version_1_files_open():
    corpus = senta.read(FIXTURES / "version1.senta")
    assert sentences(corpus, original=True) == split("She gave it UP . / They give up .")
    assert (corpus.document_names.tolist(), corpus.settings.language) == (["d"], "en")
    assert counts(senta.extract_verbs(corpus)) == {"give up": 2}
    verbs = senta.load(FIXTURES / "version1-verbs.units", corpus)
    assert [(u.phrase, u.count, u.known) for u in verbs] == [("give up", 2, True)]
    assert verbs.annotate(corpus)[1] == ["They", "give_up", "."]
    units = senta.load(FIXTURES / "version1.units")
    assert [(u.phrase, u.count, u.ne) for u in units] == [("bill of lading", 3, 1.0)]
    assert units.settings["stopwords"] == ("of",)


@pytest.mark.parametrize(
    ("name", "call"), [("version1.senta", senta.read), ("version1.units", senta.load)]
)
def test_every_truncation_and_every_changed_byte_is_harmless(file, name, call):
    def view(found):
        return sentences(found) if isinstance(found, senta.Corpus) else list(found)

    data, refused = (FIXTURES / name).read_bytes(), 0
    expected = view(call(FIXTURES / name))
    for i in range(len(data)):
        with pytest.raises(senta.InputError, match=name):
            call(file(name, data[:i]))
        try:  # Only the padding between arrays has no checksum.
            changed = call(file(f"{i}-{name}", data[:i] + bytes([data[i] ^ 4]) + data[i + 1 :]))
            assert view(changed) == expected
        except senta.InputError:
            refused += 1
    assert refused > len(data) / 2


def test_a_newer_version_and_the_wrong_kind_are_named(file):
    data = (FIXTURES / "version1.units").read_bytes()
    with pytest.raises(senta.InputError, match=r"format version 2.*Upgrade"):
        senta.load(file("new.units", data[:8] + struct.pack("<I", 2) + data[12:]))
    with pytest.raises(senta.InputError, match="holds saved units, not corpus"):
        senta.read(FIXTURES / "version1.units")


small_arrays = st.lists(st.integers(0, 4), max_size=5).map(lambda n: np.array(n, np.uint32))


@given(small_arrays, small_arrays, small_arrays, st.sampled_from([b"a\nb\nc\n", b"a", b"\xff\n"]))
def test_valid_checksums_on_nonsense_never_reach_a_kernel(
    tmp_path, tokens, starts, documents, types
):
    arrays = {"tokens": tokens, "sentence_starts": starts, "document_starts": documents}
    container.save(
        tmp_path / "a", "corpus", {}, arrays | {"types": types, "document_names": b"d\n"}
    )
    with contextlib.suppress(senta.InputError):
        assert senta.extract(tmp_path / "a", min_count=1).tokens == len(tokens)


def test_a_failed_write_leaves_the_old_file(file, tmp_path):
    path = file("a.tsv", "old")
    path.chmod(0o600)

    def fail():
        with container.atomic(path) as draft:
            draft.write(b"new")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail()
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("a.tsv", "old")]
    senta.extract([]).write(path)
    assert path.read_text().startswith("phrase")
    assert sys.platform == "win32" or path.stat().st_mode & 0o777 == 0o600
