"""The command line, in this process and as a real one."""

import os
import signal
import subprocess
import sys

import pytest
from support import conllu, zipf_corpus

import senta
from senta.cli import main

SENTA = [sys.executable, "-m", "senta"]
unix = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix signals and terminals")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch, file):
    monkeypatch.chdir(tmp_path)
    file("a.txt", "The old town hall. An old town hall! Our old town hall.")
    file("a.conllu", conllu("gave:give:VERB up::ADP /" * 2))

    def call(line, *more):
        return main([*line.split(), *more]), *capsys.readouterr()

    return call


def test_a_pipe_gets_tsv_and_stderr_one_line(run):
    status, out, err = run("extract a.txt")
    assert (status, out.splitlines()[1][:16]) == (0, "old town hall\t3\t")
    assert err.startswith("senta: 15 tokens, min_count 2, 1 unit, ")
    assert err.endswith(" s\n")
    assert err.count("\n") == 1


def test_index_extract_explain_annotate(run, tmp_path):
    assert run("index a.txt -o a.senta")[0] == 0
    assert run("extract a.senta -o a.units -o a.csv --max-gap 0 --no-lowercase")[:2] == (0, "")
    assert "old town hall" in (tmp_path / "a.csv").read_text()
    for options in ("", "--units a.units"):
        out = run(f"explain {options} --examples 1 a.senta", "town hall")[1]
        assert "a fragment of 'old town hall'" in out
        assert out.endswith("a.txt, sentence 1: The old [town] [hall].\n")
    assert run("annotate a.units a.txt")[1].splitlines()[0] == "The old_town_hall ."


def test_the_method_can_be_chosen(run):
    assert "beaten by 'old town hall'" in run("explain a.txt --method senta", "town hall")[1]
    assert "\ntown hall\t3\t" in run("extract a.txt --method all")[1]


def test_explain_takes_one_word(run):
    assert run("extract a.txt -o a.units")[0] == 0
    for options in ("", "--units a.units"):
        status, out, _ = run(f"explain {options} --examples 1 a.txt Town")
        _, row, total, example = out.splitlines()
        assert (status, total) == (0, "1 unit holds 'Town'.")
        assert row.startswith("old town hall")
        assert example.endswith("The old [town] hall.")
    assert run("explain a.txt village")[:2] == (0, "No listed unit holds 'village'.\n")


def test_verbs_with_a_lexicon(run, file, tmp_path):
    file("my.txt", "give up\ngive in\n")
    status, out, err = run("verbs a.conllu --lexicon my.txt --unused unused.txt --partners ADV,ADP")
    assert (status, out.splitlines()[1].split("\t")[::6]) == (0, ["give up", "true"])
    assert "keeps the shipped weights" in err
    assert (tmp_path / "unused.txt").read_text() == "give in\n"
    assert "Elected" in run("explain a.conllu --verbs", "give up")[1]


def test_verbs_of_some_kinds(run):
    assert "give up" in run("verbs a.conllu --kinds particle,prepositional")[1]
    assert "give up" not in run("verbs a.conllu --kinds noun")[1]
    assert "kinds is noun" in run("explain a.conllu --verbs --kinds noun", "give sth up")[1]


@pytest.mark.parametrize(
    ("line", "status", "says"),
    [
        ("extract", 2, "Give a file"),
        ("extract missing.txt", 1, "missing.txt: no such file"),
        ("extract a.txt --window 3", 2, "window must be"),
        ("extract a.txt --stopwords missing.txt", 1, "missing.txt: no such file"),
        ("extract a.txt -o a.txt", 2, "also an input"),
        ("extract . -o a.txt", 2, "inside the corpus"),
        ("extract a.conllu -o a.txt", 2, "not as senta wrote it"),
        ("extract . -o new.txt", 2, "inside the corpus"),
        ("index a.conllu -o a.txt", 2, "was not saved by senta"),
        ("verbs a.conllu --lexicon a.txt -o b.tsv --unused b.tsv", 2, "two outputs"),
        ("annotate a.txt a.conllu -o a.txt", 2, "also an input"),
        ("extract a.txt -o a.units.gz", 2, "cannot be compressed"),
        ("extract a.txt --demo", 2, "either"),
        ("index a.txt -o a.txt", 2, "also an input"),
        ("extract missing.txt -o nowhere/a.tsv", 2, "existing folder"),
        ("extract missing.txt -o a.doc", 2, "extension"),
        ("verbs a.conllu --kinds idiom", 2, "particle"),
        ("verbs a.conllu --kinds noun --method senva", 2, "does not go with"),
        ("verbs a.conllu --method syntax", 1, "needs dependency arcs"),
        ("verbs a.txt", 1, "--language et"),
        ("verbs a.conllu --unused u.txt", 2, "needs --lexicon"),
        ("verbs a.conllu --profile missing.toml", 1, "missing.toml: No such file"),
        ("annotate a.txt a.txt", 1, "not a file of saved senta units"),
        ("explain a.txt --verbs --window 4 phrase", 2, "--window does not go"),
        ("explain a.conllu --partners ADV phrase", 2, "--partners needs --verbs"),
    ],
)
def test_errors_are_one_line(run, tmp_path, line, status, says):
    found, out, err = run(line)
    assert (found, out, err.count("\n")) == (status, "", 1)
    assert says in err
    assert (tmp_path / "a.txt").read_text().startswith("The old")


def test_standard_input_and_no_optional_imports():
    command = [sys.executable, "-X", "importtime", *SENTA[1:], "extract", "-"]
    done = subprocess.run(command, input="Üle jõu. Üle jõu.".encode("utf-16"), capture_output=True)
    assert "üle jõu\t2".encode() in done.stdout
    imported = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert "numpy" in imported
    assert not imported & {
        "pandas",
        "sklearn",
        "distributed",
        "spacy",
        "estnltk",
        "xlsxwriter",
        "loky",
    }


@unix
def test_a_closed_pipe_is_quiet():
    with subprocess.Popen([*SENTA, "extract", "--demo"], stdout=-1, stderr=-1) as child:
        child.stdout.read(10)
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 141)


def on_a_terminal(*arguments):
    import pty

    ours, theirs = pty.openpty()
    child = subprocess.Popen([*SENTA, *map(str, arguments)], stdout=theirs, stderr=theirs)
    os.close(theirs)
    return child, ours


def read_until(terminal, text):
    shown = b""
    while text not in shown:
        shown += os.read(terminal, 4096)
    return shown


@unix
def test_a_terminal_gets_progress_and_a_short_table():
    child, terminal = on_a_terminal("extract", "--demo")
    shown = read_until(terminal, b"writes all")
    assert child.wait() == 0
    assert b"reading: " in shown
    assert b"\t" not in shown
    assert shown.count(b"\n") <= 32


@unix
def test_ctrl_c_leaves_no_traceback_and_no_files(file, tmp_path):
    source = file("in/a.tok", "\n".join(map(" ".join, zipf_corpus(300_000) * 2)))
    (work := tmp_path / "work").mkdir()
    options = ["-o", work / "a.tsv", "--memory=400MB", "--work-dir", work]
    child, terminal = on_a_terminal("extract", source, *options)
    read_until(terminal, b"counting")
    child.send_signal(signal.SIGINT)
    assert child.wait() == 130
    assert not os.listdir(work)


def test_texts_are_not_taken_for_paths_when_an_output_is_replaced(run, tmp_path):
    texts = ["A dry dock. " * 100]
    for _ in range(2):
        assert run("extract --demo --top 1 -o demo.tsv")[0] == 0
        assert len(senta.index(texts, "a.senta")) == 400
        senta.extract(texts).write_annotated(texts, "joined.txt")
    assert (tmp_path / "joined.txt").read_text().startswith("A_dry_dock .")
