"""What one call may use: its runners and its memory."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import Any

from senta.errors import check_integer
from senta.runtime.limits import usable_cpus
from senta.runtime.memory import Store
from senta.runtime.runners import Runner, Threads


@dataclass(frozen=True)
class Resources:
    threads: Threads  # For work on this process's own arrays.
    runner: Runner  # For pure tasks: the same threads, or a cluster.
    store: Store


@contextmanager
def resources(
    threads: int | None = None,
    memory: int | str | None = None,
    client: Any = None,
    work_dir: str | os.PathLike[str] | None = None,
) -> Iterator[Resources]:
    workers = usable_cpus() if threads is None else check_integer("threads", threads, 1, 1024)
    with ExitStack() as stack:
        store = stack.enter_context(closing(Store(memory, work_dir)))
        runner: Runner
        runner = local = stack.enter_context(closing(Threads(workers)))
        if client is not None:
            from senta.runtime.cluster import connect

            runner = stack.enter_context(connect(client))
        yield Resources(local, runner, store)
