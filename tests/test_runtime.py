"""The memory budget, spilling, container limits and the thread runner."""

import errno
import json
import os
import subprocess
import sys
import tracemalloc
import weakref

import numpy as np
import pytest
from support import by_the_papers, conllu, counts, optional, parsed, prose, written, zipf_corpus

import senta
from senta._core import layout
from senta.engine import tasks
from senta.methods.context import describing, profiles
from senta.runtime import limits, memory
from senta.runtime.runners import Threads
from senta.sources import files


@pytest.fixture
def spills(monkeypatch):
    """Make budgets count from zero, and record what is spilled."""
    sizes, write = [], memory.Store._write
    monkeypatch.setattr(memory, "resident_memory", lambda: 0)
    monkeypatch.setattr(memory, "_SPILL_FILE_BYTES", 1 << 20)
    monkeypatch.setattr(memory.Store, "_write", lambda s, a: sizes.append(a.nbytes) or write(s, a))
    return sizes


@pytest.fixture(scope="module")
def repeated():
    """Only the default method leaves the second half out, so the others have much to spill."""
    return senta.read(zipf_corpus(6000) * 2)


def open_in(folder):
    assert not os.listdir(folder)
    fds = (
        [f"/proc/self/fd/{fd}" for fd in os.listdir("/proc/self/fd")]
        if sys.platform == "linux"
        else []
    )
    return [fd for fd in fds if os.path.exists(fd) and os.readlink(fd).startswith(str(folder))]


def test_spilling_changes_nothing_and_leaves_nothing(repeated, spills, many_tasks, tmp_path):
    expected = written(by_the_papers(repeated))
    assert not spills
    for threads in (1, 3):
        units = by_the_papers(repeated, memory="6MB", work_dir=tmp_path, threads=threads)
        assert written(units) == expected
    assert sum(spills) > 20e6
    assert not open_in(tmp_path)


@pytest.mark.parametrize("method", ["context", "all"])
def test_long_lists_are_the_same_for_any_tasks_and_budget(spills, request, monkeypatch, method):
    corpus = senta.read(prose(20_000))
    expected = written(senta.extract(corpus, method=method, threads=1))
    request.getfixturevalue("many_tasks")
    monkeypatch.setattr(describing, "_SMALL", 0)
    monkeypatch.setattr(profiles, "_WORDS_AT_A_TIME", 37)
    assert written(senta.extract(corpus, method=method, threads=5)) == expected
    assert not spills
    monkeypatch.setattr(profiles, "_FIXED_BYTES", 0)
    monkeypatch.setattr(memory.Store, "keep", memory.Store._write)  # Spill all that can be.
    assert written(senta.extract(corpus, method=method, threads=2, memory="6MB")) == expected
    assert spills


def test_nothing_is_pruned_under_a_small_budget(spills):
    pair = ["rare", "pair"]
    corpus = senta.read([pair, *zipf_corpus(6000) * 2, pair])
    expected = counts(by_the_papers(corpus))
    assert not spills
    found = counts(by_the_papers(corpus, memory="6MB"))
    assert sum(spills) > 6e6
    assert found["rare pair"] == 2
    assert found == expected


def test_spilling_keeps_few_files_open(repeated, spills, monkeypatch, tmp_path):
    resource = optional("resource")
    monkeypatch.setattr(memory, "_SPILL_FILE_BYTES", 1 << 29)
    expected = written(by_the_papers(repeated))
    before, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (len(os.listdir("/dev/fd")) + 16, most))
    try:
        units = by_the_papers(repeated, memory="6MB", work_dir=tmp_path, threads=1)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (before, most))
    assert len(spills) > 100
    assert written(units) == expected


def test_counting_again_with_a_deeper_stack_changes_nothing(repeated, monkeypatch):
    expected, depths, count = written(by_the_papers(repeated)), set(), tasks._count
    monkeypatch.setattr(tasks, "_SMALL_SHARE", 0)
    monkeypatch.setattr(tasks, "_USUAL_DEPTH", 2)
    monkeypatch.setattr(tasks, "_count", lambda *given: depths.add(given[2]) or count(*given))
    assert written(by_the_papers(repeated)) == expected
    assert depths == {2, 7}


def test_spill_files_grow_with_the_run(spills, tmp_path):
    store = memory.Store(1, tmp_path)
    arrays = [store.keep(np.full(1 << 20, number, np.uint8)) for number in range(100)]
    assert [array[5:6][0] for array in arrays] == list(range(100))
    assert len({array.spill for array in arrays}) < 30


def test_a_full_disk_is_explained(repeated, spills, monkeypatch, tmp_path):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(memory.tempfile, "TemporaryFile", full)
    with pytest.raises(
        senta.ResourceError, match=r"is full; this run needs over \d+ MB.*--work-dir"
    ):
        by_the_papers(repeated, memory="6MB", work_dir=tmp_path)


def test_too_small_a_budget_says_what_is_needed(repeated):
    with pytest.raises(
        senta.ResourceError, match=r"not fit in 1 MB.*needs a memory budget of about [\d,]+ MB"
    ):
        by_the_papers(repeated, memory="1MB")


def test_the_advice_on_memory_covers_the_unread_part_too(file, spills, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_BYTES", 1 << 14)
    monkeypatch.setattr(memory, "_USUAL_FIXED", 0)
    monkeypatch.setattr(memory, "_USUAL_PER_TOKEN", 1000)
    with pytest.raises(senta.ResourceError, match=r"^Reading.*about 101 MB"):
        senta.extract(file("a.tok", "abc " * 100_000), memory=50_000)


reads_the_peak = pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
EXTRACT = """
import json, senta, sys
options = json.loads(sys.argv[3])
call = getattr(senta, options.pop("call", "extract"))
try:
    call(sys.argv[1], memory=sys.argv[2], threads=2, **options)
    print("done")
except senta.ResourceError:
    print("refused")
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def outcome_and_peak(path, megabytes, **options):
    command = [sys.executable, "-c", EXTRACT, path, f"{megabytes}MB", json.dumps(options)]
    outcome, kibibytes = subprocess.check_output(command, text=True).split()
    return outcome, 1024 * int(kibibytes) / 1e6


def assert_stays_within_or_refuses(path, budgets, **options):
    outcomes = set()
    for megabytes in budgets:
        outcome, peak = outcome_and_peak(path, megabytes, **options)
        assert peak < megabytes
        outcomes.add(outcome)
    assert outcomes == {"done", "refused"}


@reads_the_peak
def test_the_real_peak_stays_within_the_budget(file):
    path = file("twice.tok", "\n".join(map(" ".join, zipf_corpus(50_000) * 2)))
    outcome, peak = outcome_and_peak(path, 150, method="senta")
    assert outcome == "done"
    assert peak < 150 < outcome_and_peak(path, 4000, method="senta")[1]


@reads_the_peak
@pytest.mark.parametrize(
    ("options", "budgets"), [({}, (70, 80, 95, 140, 250)), ({"method": "all"}, (60, 70, 110, 250))]
)
def test_long_lists_stay_within_the_budget_or_refuse(file, options, budgets):
    path = file("a.tok", "\n".join(map(" ".join, zipf_corpus(300_000))))
    assert_stays_within_or_refuses(path, budgets, **options)


@reads_the_peak
@pytest.mark.parametrize("options", [{"call": "extract_terms"}, {"method": "all", "by": "lemma"}])
def test_lists_of_lemmas_stay_within_the_budget_or_refuse(file, options):
    sentences = (" ".join(f"{word}s:{word}" for word in s) for s in zipf_corpus(150_000))
    path = file("a.conllu", conllu(" / ".join(sentences)))
    assert_stays_within_or_refuses(path, (100, 160, 400), **options)


@reads_the_peak
def test_a_refit_stays_within_the_budget_or_refuses(file):
    optional("sklearn.linear_model")
    path = file("a.tok", "\n".join(map(" ".join, zipf_corpus(300_000))))
    lexicon = senta.extract(path, max_gap=0, top=100).columns()["phrase"]
    assert_stays_within_or_refuses(path, (280, 700), lexicon=lexicon)


@reads_the_peak
@pytest.mark.parametrize(
    ("name", "distinct", "options", "budgets"),
    [
        ("a.tok", 1_000_000, {}, (100, 150, 200, 500)),
        ("a.txt", 1_000_000, {}, (150, 250, 700)),
        ("a.tok", 1, {"max_size": 11, "max_gap": 0}, (240, 500)),
    ],
)
def test_extreme_vocabularies_stay_within_the_budget_or_refuse(
    file, name, distinct, options, budgets
):
    words = (f"w{i}" for i in range(distinct)) if distinct > 1 else ["w"] * 1_500_000
    path = file(name, " ".join(words))
    assert_stays_within_or_refuses(path, budgets, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"method": "syntax"},
        {"method": "clause", "lexicon": [f"v{n} n{n}" for n in range(1, 99)]},
        {"method": "senva"},
    ],
)
def test_verb_expressions_stay_within_the_budget_or_refuse(monkeypatch, options):
    optional("sklearn.linear_model")
    numbers = np.random.default_rng(0).zipf(1.1, (5000, 4)) % 3000
    sentence = "v{}|VERB>0:ROOT n{}|NOUN>1:dobj n{}|NOUN>1:dobj n{}|NOUN>1:dobj /"
    corpus = senta.read(
        [parsed("".join(sentence.format(*row) for row in numbers))], format="conllu"
    )
    monkeypatch.setattr(memory, "resident_memory", lambda: tracemalloc.get_traced_memory()[0])
    outcomes = set()
    for megabytes in (2, 4, 8, 16, 24, 32, 400):
        tracemalloc.start()
        try:
            senta.extract_verbs(corpus, min_count=1, memory=f"{megabytes}MB", threads=1, **options)
            outcomes.add("done")
        except senta.ResourceError:
            outcomes.add("refused")
        finally:
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        assert peak < megabytes * 1e6
    assert outcomes == {"done", "refused"}


@pytest.mark.parametrize(
    ("text", "size"),
    [("4GB", 4e9), ("1.5 gib", 1.5 * 2**30), ("800M", 8e8), ("100b", 100), (123, 123), (4e9, 4e9)],
)
def test_sizes(text, size):
    assert memory.parse_size(text) == size


@pytest.mark.parametrize("size", ["", "GB", "4 gallons", "1,5GB", "-1GB", "nan", "inf", 0, True])
def test_what_is_no_size_is_refused(size):
    with pytest.raises(senta.ParameterError, match="positive size such as 4GB"):
        memory.parse_size(size)


@pytest.mark.parametrize(
    "settings",
    [
        {"proc/self/cgroup": "0::/job/step\n", "sys/fs/cgroup/job/memory.max": "5000\n",
         "sys/fs/cgroup/job/step/memory.max": "max\n", "sys/fs/cgroup/cpu.max": "50000 100000\n"},
        {"proc/self/cgroup": "4:memory:/a\n2:cpu,cpuacct:/a\n",
         "sys/fs/cgroup/memory/memory.limit_in_bytes": "5000\n",
         "sys/fs/cgroup/cpu/a/cpu.cfs_quota_us": "100000\n",
         "sys/fs/cgroup/cpu/a/cpu.cfs_period_us": "100000\n",
         "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "-1\n",
         "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n"},
        {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "9000\n",
         "sys/fs/cgroup/memory.high": "5000\n", "sys/fs/cgroup/cpu.max": "1000 1000\n"},
        # In use: 1000 by this process, 2000 by others, and 3000 of cache.
        {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "7000\n",
         "sys/fs/cgroup/memory.current": "6000\n", "sys/fs/cgroup/cpu.max": "1000 1000\n",
         "sys/fs/cgroup/memory.stat": "anon 3000\nactive_file 1000\ninactive_file 2000\n"},
        {"proc/self/cgroup": "4:memory:/\n2:cpu,cpuacct:/\n",
         "sys/fs/cgroup/memory/memory.limit_in_bytes": "7000\n",
         "sys/fs/cgroup/memory/memory.usage_in_bytes": "6000\n",
         "sys/fs/cgroup/memory/memory.stat": "inactive_file 9\ntotal_inactive_file 3000\n",
         "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "500000\n",
         "sys/fs/cgroup/cpu/cpu.cfs_period_us": "500000\n"},
    ],
)  # fmt: skip
def test_container_limits_set_the_defaults(file, tmp_path, monkeypatch, settings):
    for name, content in settings.items():
        file(name, content)
    monkeypatch.setattr(limits, "_ROOT", tmp_path)
    monkeypatch.setattr(limits, "resident_memory", lambda: 1000)
    assert (limits.usable_memory(), limits.usable_cpus()) == (5000, 1)
    assert memory.Store().budget < 5000


@pytest.mark.parametrize(
    ("struct", "size"),
    [
        ("RECORD", 8),
        ("CONTENDER", 30),
        ("BUCKET", 64),
        ("MATCH", 12),
        ("NODE", 16),
        ("ROLE", 24),
        ("USE", 20),
    ],
)
def test_the_kernels_structs_have_no_padding(struct, size):
    dtype = getattr(layout, struct)
    assert dtype.itemsize == sum(dtype[name].itemsize for name in dtype.names) == size


def test_threads_pass_results_and_errors_on_and_drop_what_was_read():
    threads = Threads(2)
    array = threads.submit(np.ones, 3)
    alive = weakref.ref(threads.result(array))
    total = threads.submit(lambda arrays: float(np.sum(arrays)), [array, array])
    del array
    assert threads.result(total) == 6
    assert alive() is None
    with pytest.raises(ZeroDivisionError):
        threads.result(threads.submit(abs, threads.submit(divmod, 1, 0)))
    threads.close()
