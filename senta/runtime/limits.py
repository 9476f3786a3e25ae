"""The processors and memory that this process may really use, container limits included."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

_ROOT = Path("/")
_process = cache(psutil.Process)


def usable_cpus() -> int:
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = [*_cgroup_values("", "cpu.max")]
    quotas += [[*quota, "100000"] for quota in _cgroup_values("cpu", "cpu.cfs_quota_us")]
    shares = [math.ceil(int(quota) / int(period)) for quota, period in quotas if quota.isdigit()]
    return min([cpus, *shares])


def usable_memory() -> int:
    """Bytes, counting what the process already holds."""
    limits = [*_cgroup_values("", "memory.max"), *_cgroup_values("memory", "memory.limit_in_bytes")]
    free = psutil.virtual_memory().available + resident_memory()
    return min([free, *(int(limit) for (limit,) in limits if limit.isdigit())])


def resident_memory() -> int:
    return int(_process(os.getpid()).memory_info().rss)


def _cgroup_values(controller: str, name: str) -> Iterator[list[str]]:
    """The words of one setting in this process's control group and each group above it.

    Version 2 of control groups has the controller "".
    """
    with suppress(OSError):
        for line in (_ROOT / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controller in controllers.split(","):
                group = Path(path.lstrip("/"))
                for folder in (group, *group.parents):
                    with suppress(OSError):
                        setting = _ROOT / "sys/fs/cgroup" / controller / folder / name
                        yield setting.read_text().split()
