"""The processors and memory that this process may really use, container limits included."""

import math
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import psutil

_ROOT = Path("/")
_process = cache(psutil.Process)


class _MemoryFiles(NamedTuple):
    """What one version of control groups calls things."""

    controller: str
    limits: tuple[str, ...]
    usage: str
    caches: tuple[str, ...]  # Entries of memory.stat that count as used, but are given up on need.


_MEMORY_FILES = (
    _MemoryFiles(
        "", ("memory.max", "memory.high"), "memory.current", ("active_file", "inactive_file")
    ),
    _MemoryFiles(
        "memory",
        ("memory.limit_in_bytes",),
        "memory.usage_in_bytes",
        ("total_active_file", "total_inactive_file"),
    ),
)


def usable_cpus() -> int:
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = [_numbers(group, "cpu.max") for group in _groups("")]
    quotas += [_numbers(group, "cpu.cfs_quota_us", "cpu.cfs_period_us") for group in _groups("cpu")]
    # A group with no quota has a period only.
    return min([cpus, *(math.ceil(quota[0] / quota[1]) for quota in quotas if len(quota) == 2)])


def usable_memory() -> int:
    """Bytes, counting what the process already holds."""
    own = resident_memory()
    amounts = [psutil.virtual_memory().available + own]
    for files in _MEMORY_FILES:
        for group in _groups(files.controller):
            others = max(_in_use(group, files) - own, 0)
            amounts += [max(limit - others, 0) for limit in _numbers(group, *files.limits)]
    return int(min(amounts))


def resident_memory() -> int:
    return int(_process(os.getpid()).memory_info().rss)


def _in_use(group: Path, files: _MemoryFiles) -> int:
    statistics = (line.split() for line in _read(group / "memory.stat").splitlines())
    cached = sum(int(size) for name, size in statistics if name in files.caches)
    return sum(_numbers(group, files.usage)) - cached


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's control group and of each group above it.

    Version 2 of control groups has the controller "".
    """
    for line in _read(_ROOT / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if controller in controllers.split(","):
            group = Path(path.lstrip("/"))
            for folder in (group, *group.parents):
                yield _ROOT / "sys/fs/cgroup" / controller / folder


def _numbers(group: Path, *names: str) -> list[int]:
    """The numbers in these settings, without the `max` and `-1` that mean no limit."""
    return [int(word) for name in names for word in _read(group / name).split() if word.isdigit()]


def _read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""
