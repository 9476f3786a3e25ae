"""What the benchmarks share: the corpora, measuring a child process, and printing tables."""

import lzma
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("SENTA_DATA", ROOT.parent / "shared" / "data"))
CACHE = Path(tempfile.gettempdir()) / "senta-bench"
SENTA = [sys.executable, "-m", "senta"]


def plain(name):
    """An uncompressed copy of `name`.xz in the data folder."""
    path = CACHE / name.replace("/", "_")
    if not path.exists():
        CACHE.mkdir(exist_ok=True)
        draft = path.with_suffix(".draft")
        with lzma.open(DATA / f"{name}.xz") as packed, draft.open("wb") as file:
            shutil.copyfileobj(packed, file)
        draft.rename(path)
    return path


def measure(command):
    """Seconds and peak resident bytes, mapped pages included, of a command. Unix only."""
    start = time.perf_counter()
    # A child's peak starts from its parent's size, so a small process stands between.
    probe = (
        "import resource, subprocess, sys;"
        "status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss); sys.exit(status)"
    )
    done = subprocess.run(
        [sys.executable, "-S", "-E", "-c", probe, *map(str, command)],
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    return time.perf_counter() - start, int(done.stdout) * (1 if sys.platform == "darwin" else 1024)


def best_time(function, rounds=3):
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def print_table(header, rows):
    """As Markdown, each row as soon as it is known."""
    print("\n| " + " | ".join(header) + " |\n|" + " --- |" * len(header))
    for row in rows:
        cells = (
            f"{c:.3f}" if isinstance(c, float) else f"{c:,}" if isinstance(c, int) else c
            for c in row
        )
        print("| " + " | ".join(cells) + " |", flush=True)
