"""The real Vabamorf and a real spaCy pipeline."""

import os
import shutil
import signal
import subprocess
import sys
import unicodedata

import psutil
import pytest
from support import conllu, counts, optional, sentences, tagged, written

import senta
from senta.runtime.runners import Processes, Threads
from senta.sources import tag
from senta.tagging import spacy_pipeline, vabamorf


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
    assert counts(estonian(text)) == {"vahi alla võtma": 2, "alla võtma": 2, "vahi võtma": 2}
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


def test_tagged_batches_are_joined_within_the_memory_budget(estonian, monkeypatch):
    corpus = senta.read(["Ta maksis arve ära."])
    monkeypatch.setattr(tag.Builder, "_bytes_to_add", lambda *_: 1 << 50)
    with pytest.raises(senta.ResourceError, match="memory"):
        senta.read(corpus, language="et")


def test_an_interrupted_index_resumes(estonian, monkeypatch, tmp_path):
    texts = [f"Ta maksis {n} arvet ära." for n in range(100)]
    whole = senta.read(texts, language="et")
    monkeypatch.setattr(tag, "MIN_BATCH_TOKENS", 60)
    monkeypatch.setattr(tag, "Processes", lambda workers, _: Threads(1))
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


def test_a_named_pipeline_tags_as_the_whole_pipeline_does(pipeline):
    texts = ["We had a long talk.", "They did the dishes because it helped."] * 3
    docs = optional("spacy").load(pipeline).pipe(texts)
    found = counts(senta.extract_verbs(texts, tagger=pipeline))
    assert found == counts(senta.extract_verbs(docs, language="en"))
    assert found["do dishes"] == 3
    assert any(phrase.startswith("have ") for phrase in found)
    assert not any("because" in phrase for phrase in found)


def test_an_abbreviation_is_no_partner(estonian):
    assert counts(estonian("Ta maksis 5 kr ära. " * 2)) == {"ära maksma": 2}
    gold = "maksis:maksma:VERB kr::NOUN:Abbr=Yes ära::ADV /" * 2
    assert counts(senta.extract_verbs(tagged(gold), language="et")) == {"ära maksma": 2}


def national_corpus(text):
    """A vertical file's text, from `form:tag:lemma` tokens with `/` between sentences."""
    lines = []
    for sentence in text.split("/"):
        tokens = (token.split(":") for token in sentence.split())
        lines += ["<s>", *(f"{f}\t{t}\t{lemma}-{t[0].lower()}\t\t\t\t" for f, t, lemma in tokens)]
        lines.append("</s>")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("method", ["clause", "senva"])
def test_a_clitic_does_not_split_counts_in_raw_text(estonian, method):
    text = "Ta pani tähele. Me ei pannud tähelegi. Ta ei pane mikski. Me ei pane mikski."
    assert counts(estonian(text, method=method)) == {"tähele panema": 2, "mikski panema": 2}


def test_clitics_and_abbreviations_in_the_national_corpus(tmp_path):
    text = "pani:V.s:panema tähele:X:tähele lk:Y:lk / pane:V.o:panema tähelegi:X:tähele lk:Y:lk"
    text += "/ pane:V.o:panema mikski:D:miks" * 2
    (tmp_path / "a.vert").write_text(national_corpus(text), "utf-8")
    found = counts(senta.extract_verbs(tmp_path / "a.vert"))
    assert found == {"tähele panema": 2, "mikski panema": 2}


@pytest.mark.parametrize(
    ("token", "counted_as"),
    [
        ("arugi:aru", "aru"),
        ("häältki:hääl", "häält"),
        ("jälgegi:jälg", "jälge"),
        ("märkki:märk", "märk"),
        ("märki:märk", "märki"),
        ("eesmärgi:ees_märk", "eesmärgi"),
        ("rukki:rukis", "rukki"),
        ("katki:katki", "katki"),
        ("arugi:_", "arugi"),
    ],
)
def test_the_lemma_tells_a_clitic_from_a_stem(token, counted_as):
    corpus = tagged(f"sai:saama:VERB {token} /" * 2)
    assert counts(senta.extract_verbs(corpus, language="et")) == {f"{counted_as} saama": 2}


def test_evidence_and_annotation_agree_about_clitics(tmp_path):
    plain, with_clitic = "pani:panema:VERB tähele:täht /", "pane:panema:VERB Tähelegi:täht /"
    corpus = tagged(plain + with_clitic, language="et")
    senta.extract_verbs(corpus).save(tmp_path / "a.units")
    units = senta.load(tmp_path / "a.units", corpus)
    for phrase in ("tähele panema", "tähelegi panema"):
        assert (units.explain(phrase).count, units.explain(phrase).elected) == (2, True)
        assert {e.text for e in units.examples(phrase)} == {"pani tähele", "pane Tähelegi"}
    assert units.annotate(tagged(with_clitic)) == [["pane_Tähelegi"]]


@pytest.fixture
def partly_tagged(tmp_path):
    """Raw text before, between and after two treebanks. Their lemma is no tagger's."""

    def make(text):
        folder = tmp_path / "texts"
        folder.mkdir()
        for name in "ace":
            (folder / f"{name}.txt").write_text(text, "utf-8")
        for name in "bd":
            (folder / f"{name}.conllu").write_text(conllu("x:zork:VERB zork::ADV"), "utf-8")
        return folder

    return make


def test_the_untagged_documents_of_a_corpus_are_tagged(estonian, partly_tagged, tmp_path):
    folder = partly_tagged("Tere. Ta pani tähele.")
    corpus, plain = senta.index(folder, tmp_path / "a.senta", language="et"), senta.read(folder)
    assert sentences(corpus) == sentences(plain)
    assert corpus.document_starts.tolist() == plain.document_starts.tolist()
    assert corpus.document_names.tolist() == plain.document_names.tolist()
    assert corpus.is_tagged.all()
    units = senta.extract_verbs(tmp_path / "a.senta")
    assert counts(units) == {"tähele panema": 3, "zork zork": 2}


def test_spacy_may_split_the_tokens_of_a_partly_tagged_corpus(pipeline, partly_tagged):
    corpus = senta.read(partly_tagged("They didn't give up."), tagger=pipeline)
    raw, treebank = ["they", "did", "n't", "give", "up", "."], ["x", "zork"]
    assert sentences(corpus) == [raw, treebank, raw, treebank, raw]
    assert corpus.document_starts.tolist() == [0, 6, 8, 14, 16, 22]


def test_a_partly_tagged_corpus_with_no_tagger_says_what_to_pass(partly_tagged, tmp_path, caplog):
    senta.index(partly_tagged("Some text."), tmp_path / "a.senta")
    assert "a.txt has no part-of-speech tags (3 of the 5 documents" in caplog.text
    with pytest.raises(senta.InputError, match=r"a\.txt has no.*--language et.*--tagger"):
        senta.extract_verbs(tmp_path / "a.senta")


_HOLDS_A_WORKER = """
import os, sys
from senta.runtime.runners import Processes
runner = Processes(1, "et")
print(runner.result(runner.submit(os.getpid)), flush=True)
sys.stdin.read()
"""


@pytest.mark.parametrize("end", ["terminate", "kill"])
def test_workers_end_with_their_parent(end):
    optional("loky")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", _HOLDS_A_WORKER], **pipes) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        getattr(parent, end)()
        parent.wait()
        try:  # The worker shares its parent's output, which closes when both have ended.
            assert parent.communicate(timeout=20)[0] == b""
        except subprocess.TimeoutExpired:
            worker.kill()
            raise


def test_a_killed_worker_is_a_resource_error():
    optional("loky")
    runner = Processes(1, "et")
    try:
        with pytest.raises(senta.ResourceError, match="tagger process was killed"):
            runner.result(runner.submit(signal.raise_signal, signal.SIGTERM))
        with pytest.raises(senta.ResourceError, match="tagger process was killed"):
            runner.submit(os.getpid)
    finally:
        runner.close()


def test_what_is_no_working_pipeline_is_named(tmp_path):
    optional("spacy").blank("en").to_disk(tmp_path / "broken")
    (tmp_path / "broken" / "tokenizer").write_bytes(b"damaged")
    for name in ("spacy", tmp_path / "broken"):
        with pytest.raises(senta.ParameterError, match="does not load as one"):
            senta.read(["Text."], tagger=name)


def test_a_pipeline_that_fails_while_tagging_is_an_input_error():
    untrained = optional("spacy").blank("en")
    untrained.add_pipe("tagger")
    with pytest.raises(senta.InputError, match="failed while tagging"):
        list(spacy_pipeline.tag(untrained, [[("Text", False)]]))


def test_a_huge_token_is_kept_whole(pipeline):
    huge = "a" * 1_100_000
    corpus = senta.read([f"She gave up ({huge}) and he gave up."], tagger=pipeline)
    (example,) = senta.extract_verbs(corpus).examples("give up", 1)
    assert sentences(corpus)[0][3:6] == ["(", huge, ")"]
    assert corpus.glued[corpus.tokens[3:6]].tolist() == [True, True, False]
    assert example.parts[1::2] == ["gave", "up"]


def test_index_outlasts_another_run_that_clears_the_drafts(estonian, monkeypatch, tmp_path):
    texts = [f"Ta maksis {n} arvet ära." for n in range(30)]
    monkeypatch.setattr(tag, "MIN_BATCH_TOKENS", 60)
    monkeypatch.setattr(tag, "Processes", lambda workers, _: Threads(1))

    def finish_another_run(stage, done, total=None):
        if stage == "tagging":
            shutil.rmtree(tmp_path / ".a.senta.partial")

    monkeypatch.setattr(tag.progress, "report", finish_another_run)
    senta.index(texts, tmp_path / "a.senta", language="et")
    assert counts(senta.extract_verbs(tmp_path / "a.senta"))["arvet ära maksma"] == 30
    assert [path.name for path in tmp_path.iterdir()] == ["a.senta"]
