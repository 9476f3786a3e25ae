"""Running on Dask gives what threads give."""

import os
import socket
import time

import psutil
import pytest
from support import conllu, optional, parsed, written, zipf_corpus

import senta
from senta.cli import main
from senta.runtime import progress
from senta.runtime.resources import Allowance
from senta.sources import files, tag


@pytest.fixture
def text(file):
    return file("a.tok", "\n".join(map(" ".join, zipf_corpus(150_000))))


def task_names(client):
    return client.run_on_scheduler(lambda dask_scheduler: set(dask_scheduler.task_prefixes))


@pytest.mark.parametrize("method", ["context", "senta", "all"])
def test_extract_is_identical(client, text, monkeypatch, method):
    options = {"method": method, "stopwords": ["w2"]}
    expected = written(senta.extract(text, **options))
    monkeypatch.setattr(files, "BLOCK_BYTES", 1 << 16)
    assert written(senta.extract(text, **options, client=client)) == expected
    assert {"scan_block", "count", "score", "report"} <= task_names(client)
    assert method != "context" or "describe" in task_names(client)


@pytest.mark.parametrize("method", ["syntax", "clause", "senva"])
def test_verbs_are_identical(client, file, method):
    def token(place, word):
        return f"{word}|{'VERB' if len(word) == 3 else 'NOUN'}>{place}:obj"

    words = [[token(*pair) for pair in enumerate(s)] for s in zipf_corpus(40_000)]
    path = file("a.conllu", parsed(" / ".join(map(" ".join, words))))
    expected = written(senta.extract_verbs(path, method=method))
    assert expected.count(b"\n") > 100
    assert written(senta.extract_verbs(path, method=method, client=client)) == expected


def test_terms_are_identical(client, file):
    sentences = (" ".join(f"{word}s:{word}" for word in s) for s in zipf_corpus(20_000))
    path = file("a.conllu", conllu(" / ".join(sentences)))
    expected = written(senta.extract_terms(path))
    assert expected.count(b"\n") > 100
    assert written(senta.extract_terms(path, client=client)) == expected


def test_index_tags_on_the_cluster(client, file, tmp_path, monkeypatch):
    optional("estnltk")
    source = file("a.txt", "Ta maksis arve ära. " * 100)
    senta.index(source, tmp_path / "local.senta", language="et")
    monkeypatch.setattr(tag, "MIN_BATCH_TOKENS", 100)
    arguments = [
        source,
        "-o",
        tmp_path / "far.senta",
        "--language=et",
        "--scheduler",
        client.scheduler.address,
    ]
    assert main(["index", *map(str, arguments)]) == 0
    assert (tmp_path / "far.senta").read_bytes() == (tmp_path / "local.senta").read_bytes()
    assert "tag_batch" in task_names(client)


def test_extract_from_the_command_line(client, text, tmp_path):
    output = tmp_path / "far.tsv"
    assert (
        main(["extract", str(text), f"--scheduler={client.scheduler.address}", f"-o{output}"]) == 0
    )
    assert output.read_bytes() == written(senta.extract(text))


def test_bad_input_is_reported_as_it_is_locally(client, file):
    with pytest.raises(senta.InputError, match=r"a\.conllu, line 1"):
        senta.read(file("a.conllu", "nonsense"), client=client)


@pytest.mark.parametrize(("victims", "when"), [(1, "counting"), (2, "electing"), (1, "ranking")])
def test_killed_workers_change_nothing(client, text, monkeypatch, victims, when):
    expected, doomed = written(senta.extract(text)), list(client.run(os.getpid).values())[:victims]

    def kill(stage, done, total=None):
        while stage == when and done == 1 and doomed:
            psutil.Process(doomed.pop()).kill()

    monkeypatch.setattr(progress, "report", kill)
    assert written(senta.extract(text, client=client)) == expected
    assert not doomed
    time.sleep(1)
    client.wait_for_workers(2)


def test_an_adaptive_cluster_starts_from_no_workers(start_cluster, text):
    with start_cluster(0) as empty:
        empty.cluster.adapt(minimum=0, maximum=1, interval="100ms", wait_count=20)
        assert written(senta.extract(text, client=empty)) == written(senta.extract(text))


def test_a_cluster_that_gets_no_workers_is_a_clear_error(start_cluster, text, monkeypatch):
    monkeypatch.setattr("senta.runtime.cluster._WORKER_SECONDS", 0.1)
    with start_cluster(0) as empty, pytest.raises(senta.ResourceError, match="has no workers"):
        senta.extract(text, client=empty)


def test_workers_with_another_senta_are_refused(client, text, monkeypatch):
    message = f"127.0.0.1.* has senta {senta.__version__}, but the client has senta 99"
    monkeypatch.setattr(senta, "__version__", "99")
    with pytest.raises(senta.ResourceError, match=message):
        senta.extract(text, client=client)


def test_the_version_is_checked_after_the_start_too(client, monkeypatch):
    with Allowance(client=client).open() as resources:
        monkeypatch.setattr(senta, "__version__", "99")
        with pytest.raises(senta.ResourceError, match="the client has senta 99"):
            resources.runner.result(resources.runner.submit(abs, -1))


def test_a_shared_value_reaches_every_worker_without_a_broadcast(client, monkeypatch):
    scatter, broadcasts = client.scatter, []

    def watched(data, broadcast=False, **options):
        broadcasts.append(broadcast)
        return scatter(data, **options)

    monkeypatch.setattr(client, "scatter", watched)
    client.amm.stop()  # It would drop the copies that no task is waiting for.
    with Allowance(client=client).open() as resources:
        shared = resources.runner.share(b"corpus")
        holders = client.who_has([shared])[shared.key]
    client.amm.start()
    assert broadcasts == [False]
    assert len(holders) == 2


def test_an_unreachable_scheduler_is_a_clear_error(text, capsys):
    optional("distributed")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert main(["extract", str(text), "--scheduler", address]) == 1
    assert f"No Dask scheduler answers at {address}" in capsys.readouterr().err


def test_a_lost_cluster_is_a_clear_error(client, text, monkeypatch):
    def closed(*_, **__):
        raise OSError("Stream is closed")

    monkeypatch.setattr(client, "scatter", closed)
    with pytest.raises(senta.ResourceError, match=r"cluster was lost \(Stream is closed"):
        senta.extract(text, client=client)
