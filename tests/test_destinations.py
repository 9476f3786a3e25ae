"""Output replaces nothing but earlier output, and never joins the corpus."""

import threading

import pytest
from support import conllu, counts, optional, zipf_corpus

import senta
from senta.cli import main
from senta.runtime import memory
from senta.writers import tables

TEXT = "A dry dock. The dry dock."
TABLES = ["u.tsv", "u.csv", "u.jsonl", "u.xlsx", "u.html", "u.units", "u.tsv.gz", "u.csv.xz"]


@pytest.mark.parametrize(
    "line",
    [
        "extract -o a.txt b.txt",
        "verbs -o a.txt c.conllu",
        "verbs --lexicon d.txt --unused a.txt c.conllu",
        "annotate u.units -o a.txt b.txt",
        "annotate u.units --style spans -o a.txt b.txt",
    ],
)
def test_a_forgotten_output_name_costs_no_text(file, tmp_path, monkeypatch, capsys, line):
    monkeypatch.chdir(tmp_path)
    first = file("a.txt", TEXT)
    file("d.txt", "go on")
    file("c.conllu", conllu("go::VERB up::ADP"))
    senta.extract(file("b.txt", TEXT)).save("u.units")
    assert main(line.split()) == 2
    assert "exists, and" in capsys.readouterr().err
    assert first.read_text() == TEXT
    first.unlink()
    assert [main(line.split()) for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    "as_source",
    [str, lambda p: [p], lambda p: (p,), lambda p: iter([p]), senta.read, lambda p: p.open("rb")],
)
def test_no_call_overwrites_its_source(file, as_source):
    path = file("a.txt", TEXT)
    units = senta.extract(as_source(path))
    calls = [units.write, units[:1].save, lambda p: units.write_annotated([["x"]], p)]
    calls += [lambda p: senta.extract([TEXT]).write_annotated(as_source(p), p)]
    for call in calls:
        with pytest.raises(senta.ParameterError, match="also an input"):
            call(path)
    assert path.read_text() == TEXT


def test_no_call_overwrites_a_list_or_a_saved_file_that_it_read(file, tmp_path):
    corpus = senta.index(file("a.conllu", conllu("go::VERB up::ADP /" * 2)), tmp_path / "a.senta")
    verbs = senta.extract_verbs(corpus, lexicon=["go up"])
    verbs.write(table := tmp_path / "a.tsv")
    verbs.save(saved := tmp_path / "a.units")
    for call, path in (
        (senta.extract_verbs(corpus, lexicon=table).write, table),
        (senta.extract(corpus, stopwords=[table]).write, table),
        (senta.load(saved)[:0].save, saved),
        (senta.read(tmp_path / "a.senta", dedupe=True).save, tmp_path / "a.senta"),
    ):
        with pytest.raises(senta.ParameterError, match="also an input"):
            call(path)


def test_a_table_that_its_user_has_marked_is_not_replaced(file):
    path = file("a.csv", "phrase,count,documents,ne,me,score,accepted\na b,2,1,1,1,1,x\n")
    with pytest.raises(senta.ParameterError, match="not as senta wrote it"):
        senta.extract([TEXT]).write(path)


def test_output_in_the_corpus_folder_changes_no_later_run(file, tmp_path):
    optional("xlsxwriter")
    file("a.txt", TEXT)
    file("redirected.tsv", "")
    file("redirected.txt", "phrase\tcount\tdocuments\tne\tme\tscore\na b\t2\t1\t1\t1\t1\n")
    for _ in range(2):
        assert len(senta.index(tmp_path, tmp_path / "all.senta")) == 8
        units = senta.extract(tmp_path)
        assert (units.tokens, counts(units)) == (8, {"dry dock": 2})
        for name in TABLES:
            units.write(tmp_path / name)
        units.write_annotated(tmp_path, tmp_path / "spans.jsonl")
    with pytest.raises(senta.ParameterError, match="inside the corpus"):
        units.write_annotated([["x"]], tmp_path / "joined.txt")


def test_writing_keeps_to_the_threads_and_the_budget(monkeypatch, tmp_path):
    monkeypatch.setattr(memory, "resident_memory", lambda: 0)
    units = senta.extract(zipf_corpus(60_000), threads=1, memory="40MB")
    writers, cells = set(), tables._cells
    monkeypatch.setattr(tables, "_ROWS_AT_A_TIME", 50)
    monkeypatch.setattr(
        tables, "_cells", lambda *a: writers.add(threading.get_ident()) or cells(*a)
    )
    units[:].write(tmp_path / "a.tsv")
    assert len(writers) == 1
    for name in ("a.html", "a.tsv.xz"):
        with pytest.raises(senta.ResourceError, match="does not fit in 40 MB"):
            units.write(tmp_path / name)
