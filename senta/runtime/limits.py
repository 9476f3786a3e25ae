"""The processors and memory that this process may really use, container limits included."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import psutil

_ROOT = Path("/")
_process = cache(psutil.Process)

# A setting's names in versions 2 and 1 of control groups. A group has those of one version only.
_CPU_QUOTA = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
_MEMORY_LIMITS = ("memory.max", "memory.high", "memory.limit_in_bytes")
_MEMORY_USAGE = ("memory.current", "memory.usage_in_bytes")


def usable_cpus() -> int:
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = [_numbers(group, _CPU_QUOTA) for group in _groups("cpu")]
    # A group with no quota has a period only.
    return min([cpus, *(math.ceil(quota[0] / quota[1]) for quota in quotas if len(quota) == 2)])


def usable_memory() -> int:
    """Bytes, counting what the process already holds."""
    own = resident_memory()
    amounts = [psutil.virtual_memory().available + own]
    for group in _groups("memory"):
        others = max(_in_use(group) - own, 0)
        amounts += [max(limit - others, 0) for limit in _numbers(group, _MEMORY_LIMITS)]
    return int(min(amounts))


def resident_memory() -> int:
    return int(_process(os.getpid()).memory_info().rss)


def _in_use(group: Path) -> int:
    """Bytes, without the file cache, which counts as used but is given up on need."""
    sizes = dict(line.split() for line in _read(group / "memory.stat").splitlines())
    prefix = "total_" if "total_inactive_file" in sizes else ""  # Version 1, with subgroups.
    cached = sum(int(sizes.get(prefix + name, 0)) for name in ("active_file", "inactive_file"))
    return sum(_numbers(group, _MEMORY_USAGE)) - cached


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's control group and of each group above it."""
    for line in _read(_ROOT / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        group = Path(path.lstrip("/"))
        # Version 2 has one tree for all controllers, whose name is empty.
        for tree in {controller, ""}.intersection(controllers.split(",")):
            for folder in (group, *group.parents):
                yield _ROOT / "sys/fs/cgroup" / tree / folder


def _numbers(group: Path, names: tuple[str, ...]) -> list[int]:
    """The numbers in these settings, without the `max` and `-1` that mean no limit."""
    return [int(word) for name in names for word in _read(group / name).split() if word.isdigit()]


def _read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS knows nothing of `threads`, and its own threads stall on a busy machine."""
    from threadpoolctl import threadpool_limits  # Most runs never need it.

    with threadpool_limits(1):
        yield
