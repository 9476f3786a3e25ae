"""Saved corpora and units: round trips, damage, and the files of each format version."""

import pickle
import struct
import subprocess
import sys
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FIXTURES, conllu, counts, sentences, split, written

import senta
from senta.corpus import container
from senta.corpus.arcs import arcs_to_save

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


@pytest.mark.parametrize("version", range(1, container.VERSION + 1))
def test_corpora_of_every_version_open(version):
    corpus = senta.read(FIXTURES / f"version{version}.senta")
    assert sentences(corpus, original=True) == split("She gave it UP . / They give up .")
    assert (corpus.document_names.tolist(), corpus.settings.language) == (["d"], "en")
    assert counts(senta.extract_verbs(corpus)) == {"give up": 2}


@pytest.mark.parametrize("version", [1, 2])
def test_older_verb_lists_open(version, tmp_path):
    corpus = senta.read(FIXTURES / f"version{version}.senta")
    senta.load(FIXTURES / f"version{version}-verbs.units").save(tmp_path / "again.units")
    verbs = senta.load(tmp_path / "again.units", corpus)
    assert (verbs[0].headword, verbs.explain("give up").count) == ("give up", 2)
    assert [(u.phrase, u.count, u.known) for u in verbs] == [("give up", 2, True)]
    assert verbs.annotate(corpus)[1] == ["They", "give_up", "."]


@pytest.mark.parametrize("version", [2, 3])
def test_units_with_headwords_open(version):
    units = senta.load(FIXTURES / f"version{version}.units")
    assert [(u.phrase, u.count, u.headword, u.elected, u.likely) for u in units] == [
        ("stop _ thief", 2, "stop, thief", True, False),
        ("made up _ mind", 2, "made up … mind", True, False),
    ]
    assert (units.settings["method"], units.settings["stopwords"]) == ("context", ("of",))


def test_what_is_saved_changes_only_with_the_format_version(corpus, tmp_path):
    def names(path, kind):
        with container.opened(path, kind) as (header, arrays):
            return {*header}, {*arrays}

    for suffix, kind, fresh in (
        (".senta", "corpus", corpus),
        ("-verbs.units", "units", senta.extract_verbs(corpus, lexicon=["go on"])),
        (".units", "units", senta.extract(corpus, lexicon=["go on"])),
        ("-terms.units", "units", senta.extract_terms(corpus, lexicon=["go on"])),
    ):
        fresh.save(path := tmp_path / f"a{suffix}")
        assert names(path, kind) == names(FIXTURES / f"version{container.VERSION}{suffix}", kind)


def test_version_1_units_open():
    units = senta.load(FIXTURES / "version1.units")
    assert [(u.phrase, u.count, u.ne) for u in units] == [("bill of lading", 3, 1.0)]
    assert units.settings["stopwords"] == ("of",)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("version1.senta", senta.read),
        ("version1.units", senta.load),
        ("version2.units", senta.load),
    ],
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
    with pytest.raises(senta.InputError, match=r"format version 99.*Upgrade"):
        senta.load(file("new.units", data[:8] + struct.pack("<I", 99) + data[12:]))
    with pytest.raises(senta.InputError, match="holds saved units, not corpus"):
        senta.read(FIXTURES / "version1.units")


SOUND_NUMBERS = {
    "tokens": [0, 1, 0, 1, 2],
    "sentence_starts": [0, 2, 4, 5],
    "document_starts": [0, 2, 5],
}
SOUND_LINES = {"types": b"a\nb\nc\n", "document_names": b"d\ne\n"}
SOUND_ARCS = {
    "heads": np.array([1, 0, 0, -1, 0], np.int16),
    "relations": np.array([1, 2, 2, 1, 0], np.uint8),
    "labels": b"\nobj\nroot\n",
}


def forged(folder, **changes):
    """A corpus file with valid checksums, whatever its parts are."""
    parts = SOUND_NUMBERS | SOUND_LINES | SOUND_ARCS | changes
    arrays = {k: np.array(v, np.uint32) if isinstance(v, list) else v for k, v in parts.items()}
    container.save(folder / "forged.senta", "corpus", {}, arrays)
    return folder / "forged.senta"


@given(st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=5), min_size=2, max_size=4))
def test_any_sound_arrays_give_the_units_of_their_text(tmp_path, numbered):
    starts = [0, *accumulate(map(len, numbered))]
    path = forged(
        tmp_path,
        tokens=[token for sentence in numbered for token in sentence],
        sentence_starts=starts,
        document_starts=[0, starts[1], starts[-1]],
        **arcs_to_save(None),
    )
    text = [["abc"[token] for token in sentence] for sentence in numbered]
    assert sentences(senta.read(path)) == text
    assert counts(senta.extract(path, min_count=1)) == counts(senta.extract(text, min_count=1))


@pytest.mark.parametrize(
    ("part", "value"),
    [
        ("tokens", [0, 1, 0, 1, 3]),
        ("tokens", [0, 1, 0, 1]),
        ("tokens", [0, 1, 0, 1, 2, 2]),
        ("tokens", np.array([0, 1, 0, 1, 2], np.uint8)),
        ("sentence_starts", []),
        ("sentence_starts", [1, 2, 4, 5]),
        ("sentence_starts", [0, 2, 2, 5]),
        ("sentence_starts", [0, 2, 4, 3, 5]),
        ("sentence_starts", [0, 2, 5, 6]),
        ("document_starts", []),
        ("document_starts", [2, 4, 5]),
        ("document_starts", [0, 2, 4]),
        ("document_starts", [0, 5, 5]),
        ("document_starts", [0, 3, 5]),
        ("types", b"a\nb\n"),
        ("types", b"a\nb\nc"),
        ("types", b"a\nb\n\xff\n"),
        ("document_names", b"d\n"),
        ("document_names", b"d\ne\nf\n"),
        ("heads", np.array([-1, 0, 0, -1, 0], np.int16)),
        ("heads", np.array([2, 0, 0, -1, 0], np.int16)),
        ("heads", np.array([1, 0, -1, -1, 0], np.int16)),
        ("heads", np.array([1, 0, 0, -1, 1], np.int16)),
        ("heads", np.array([1, 0, 0, -1], np.int16)),
        ("heads", np.zeros(0, np.int16)),
        ("heads", [1, 0, 0, 0, 0]),
        ("relations", np.array([1, 2, 2, 1, 3], np.uint8)),
        ("relations", np.array([1, 2, 2, 1], np.uint8)),
        ("relations", [1, 2, 2, 1, 0]),
        ("labels", b"obj\nroot\nx\n"),
        ("labels", b"\nobj\n\xff\n"),
    ],
)
def test_valid_checksums_on_nonsense_never_reach_a_kernel(tmp_path, part, value):
    assert counts(senta.extract(forged(tmp_path))) == {"a b": 2}
    with pytest.raises(senta.InputError, match=r"forged\.senta"):
        senta.read(forged(tmp_path, **{part: value}))


def test_a_failed_write_leaves_the_old_file(tmp_path):
    senta.extract(split("dry dock /" * 2)).write(path := tmp_path / "a.tsv")
    old = path.read_bytes()
    path.chmod(0o600)

    def fail():
        with container.atomic(path) as draft:
            draft.write(b"new")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail()
    assert [(p.name, p.read_bytes()) for p in tmp_path.iterdir()] == [("a.tsv", old)]
    senta.extract([]).write(path)
    assert path.read_bytes() == written(senta.extract([]))
    assert sys.platform == "win32" or path.stat().st_mode & 0o777 == 0o600
