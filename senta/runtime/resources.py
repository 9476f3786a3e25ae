"""What one call may use: its runners and its memory."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from senta.errors import check_integer
from senta.runtime.limits import usable_cpus
from senta.runtime.memory import Store
from senta.runtime.runners import Runner, Threads

if TYPE_CHECKING:
    from distributed import Client

ClientOrAddress: TypeAlias = "Client | str | None"


@dataclass(frozen=True)
class Resources:
    threads: Threads  # For work on this process's own arrays.
    runner: Runner  # For pure tasks: the same threads, or a cluster.
    store: Store


@dataclass(frozen=True)
class Allowance:
    """The public parameters that say what a call may use. None is the default of each."""

    threads: int | None = None
    memory: int | str | None = None
    client: ClientOrAddress = None
    work_dir: str | os.PathLike[str] | None = None

    def local(self) -> "Allowance":
        """For later work on a result, which needs no cluster and does not spill."""
        return Allowance(self.threads, self.memory)

    @contextmanager
    def open(self) -> Iterator[Resources]:
        threads = usable_cpus() if self.threads is None else self.threads
        workers = check_integer("threads", threads, 1, 1024)
        with ExitStack() as stack:
            store = stack.enter_context(closing(Store(self.memory, self.work_dir)))
            runner: Runner
            runner = local = stack.enter_context(closing(Threads(workers)))
            if self.client is not None:
                from senta.runtime.cluster import connect

                runner = stack.enter_context(connect(self.client))
            yield Resources(local, runner, store)
