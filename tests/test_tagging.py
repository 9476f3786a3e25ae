"""The real Vabamorf and a real spaCy pipeline."""

import os
import sys
import unicodedata

import pytest
from support import counts, optional, sentences, tagged, written

import senta
from senta.reading import tag
from senta.tagging import vabamorf


@pytest.fixture
def estonian():
    optional("estnltk")
    return lambda text, **options: senta.extract_verbs([text], language="et", **options)


@pytest.fixture
def pipeline():
    """SENTA_SPACY_MODEL may name the folder of en_core_web_sm."""
    optional("spacy")
    return os.environ.get("SENTA_SPACY_MODEL") or optional("en_core_web_sm").__name__


def test_citation_order_and_frozen_verb_partners(estonian):
    text = "Ta võeti vahi alla. Politsei võttis mehe vahi alla."
    assert counts(estonian(text)) == {"vahi alla võtma": 2}
    assert counts(estonian("Ta sai sellest teada. Me saime eile teada.")) == {"teada saama": 2}


def test_raw_text_and_conllu_give_the_same_keys(estonian):
    gold = "Ta::PRON ei::AUX pannud:panema:VERB tähele:täht . /"
    gold += "Me::PRON ise_loomustame:ise_loomustama:VERB end::PRON ./"
    raw = estonian("Ta ei pannud tähele. Me iseloomustame end. " * 2)
    assert counts(raw) == counts(senta.extract_verbs(tagged(gold * 2), language="et"))
    assert set(counts(raw)) == {"tähele panema", "end iseloomustama"}


def test_decomposed_letters_and_soft_hyphens_are_analysed_right(estonian):
    units = estonian(unicodedata.normalize("NFD", "Ta pööras ümber. Ta pöö\u00adrab ümber."))
    assert counts(units) == {"ümber pöörama": 2}
    assert any("\u00ad" in example.text for example in units.examples("ümber pöörama"))


def test_the_analyses_are_those_of_the_public_method():
    words = [
        "Mari",
        "ei",
        "olnud",
        "Tartus",
        "ise_loomustanud",
        "C++",
        "raudteejaama",
        "blorkse",
        "tuld",
        ".",
    ]
    public = optional("estnltk.vabamorf.morf").Vabamorf.instance().analyze(words)
    assert [[reading[:2] for reading in readings] for readings in vabamorf.analyse(words)] == [
        [(a["partofspeech"], a["lemma"]) for a in token["analysis"]] for token in public
    ]


def test_workers_agree_after_the_parent_has_tagged(estonian, monkeypatch):
    text = "Ta maksis arve ära. " * 600
    in_this_process = written(estonian(text))
    assert "arve ära maksma\t600".encode() in in_this_process
    monkeypatch.setattr(tag, "MIN_BATCH_TOKENS", 500)
    assert {written(estonian(text, threads=n)) for n in (1, 2)} == {in_this_process}


def test_tagging_keeps_documents_and_long_sentences(estonian):
    texts = ["Tere. Ta tuli.", "maja " * 2500, "C++ ja a_b 😀"]
    corpus, plain = senta.read(texts, language="et"), senta.read(texts)
    assert sentences(corpus) == sentences(plain)
    assert corpus.document_starts.tolist() == plain.document_starts.tolist()
    assert corpus.is_tagged.all()


def test_an_interrupted_index_resumes(estonian, monkeypatch, tmp_path):
    texts = [f"Ta maksis {n} arvet ära." for n in range(100)]
    whole = senta.read(texts, language="et")
    monkeypatch.setattr(tag, "MIN_BATCH_TOKENS", 60)
    monkeypatch.setattr(tag, "Processes", lambda workers, _: senta.runtime.runners.Threads(1))
    calls, real = [], tag.tag_batch

    def interrupt(stage, done, total=None):
        if stage == "tagging" and done == 7:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(tag.progress, "report", interrupt)
        with pytest.raises(KeyboardInterrupt):
            senta.index(texts, tmp_path / "a.senta", language="et")
    assert not (tmp_path / "a.senta").exists()
    next((tmp_path / ".a.senta.partial").iterdir()).write_bytes(b"damaged")
    monkeypatch.setattr(tag, "tag_batch", lambda *a: calls.append(1) or real(*a))
    senta.index(texts, tmp_path / "a.senta", language="et")
    assert len(calls) == 10 - 7 + 1
    assert [path.name for path in tmp_path.iterdir()] == ["a.senta"]
    assert written(senta.extract_verbs(tmp_path / "a.senta")) == written(senta.extract_verbs(whole))


def test_a_missing_tagger_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "estnltk.vabamorf.morf", None)
    with pytest.raises(senta.MissingExtraError, match=r'pip install "\.\[et\]"'):
        senta.extract_verbs(["Tere."], language="et")
    assert len(senta.extract(["Tere päevast."] * 2, language="et")) == 1


def test_a_spacy_pipeline_tags_raw_text(pipeline, tmp_path):
    units = senta.extract_verbs(["She gave it up. They didn’t give up."], tagger=pipeline)
    assert counts(units) == {"give up": 2}
    assert units.settings["language"] == "en"
    units.save(tmp_path / "a.units")
    assert senta.load(tmp_path / "a.units").annotate(["He", "gives", "up"]) == ["He", "gives_up"]
    with pytest.raises(senta.ParameterError, match="spacy download xx_none"):
        senta.read(["Text."], tagger="xx_none")


def test_spacy_tagging_keeps_the_original_spelling(pipeline):
    text = "‘They won’t gi\u00adve up’ the cafe\u0301 in 1990–95."
    (example,) = senta.extract_verbs([text], tagger=pipeline).examples("give up")
    assert (example.text, example.parts[1::2]) == (text, ["gi\u00adve", "up"])
    with pytest.raises(senta.ParameterError, match=r"nlp\.pipe"):
        senta.read([text], tagger=optional("spacy").blank("en"))


def test_spacy_docs_are_documents(pipeline):
    spacy, texts = optional("spacy"), ["She gave it up.\n\nRain fell.", "They gave up. Rain fell."]
    units = senta.extract_verbs(spacy.load(pipeline).pipe(texts), partners="ADP")
    assert [(u.phrase, u.documents) for u in units] == [("give up", 2)]
    untagged = senta.read(spacy.blank("en").pipe(texts))
    assert sentences(untagged) == sentences(senta.read(texts))
