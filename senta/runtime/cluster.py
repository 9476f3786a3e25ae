"""A Dask cluster as a runner. Results stay on the workers until somebody asks for them."""

import os
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from typing import Any, TypeVar

from senta.errors import ParameterError, ResourceError, require
from senta.runtime.runners import SharedValueLostError

distributed = require("distributed", "dask", "Running on a cluster")

T = TypeVar("T")
_CONNECT_SECONDS = 3
_WORKER_SECONDS = 30


class Cluster:
    def __init__(self, client: Any) -> None:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except (TimeoutError, OSError, RuntimeError) as error:
            raise ResourceError(
                f"The Dask cluster has no workers ({error}). Start some with `dask worker`."
            ) from None
        self.workers = sum(client.nthreads().values())
        self.tasks = 2 * self.workers  # Few, since a task costs the scheduler a millisecond.
        self._client, self._ranks = client, count(0, -1)
        self._alive: weakref.WeakSet[Any] = weakref.WeakSet()

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        key = f"{function.__name__}-{os.urandom(16).hex()}"
        rank = next(self._ranks)  # Earlier tasks first, as on threads.
        if self._client.status != "running":
            raise _lost("the scheduler is gone")
        future: Future[T] = self._client.submit(function, *arguments, key=key, priority=rank)
        self._alive.add(future)
        return future

    def share(self, value: Any) -> Any:
        """Once to each worker, since a corpus is too large for the task graph."""
        try:
            return self._client.scatter([value], broadcast=True, hash=False)[0]
        except (OSError, RuntimeError, CancelledError) as error:
            raise _lost(error) from None

    def result(self, future: Future[T]) -> T:
        try:
            return future.result()
        except distributed.KilledWorker as error:
            raise ResourceError(
                f"Dask workers keep dying, most likely for lack of memory: {error}"
            ) from None
        except CancelledError as error:
            raise SharedValueLostError(f"The Dask cluster lost the work: {error}") from None

    def close(self) -> None:
        unfinished = [future for future in self._alive if not future.done()]
        if unfinished and self._client.status == "running":
            with suppress(OSError):
                self._client.cancel(unfinished)


def _lost(cause: object) -> ResourceError:
    return ResourceError(
        f"The Dask cluster was lost ({cause}). Check that its scheduler and workers are running, "
        "and start again."
    )


@contextmanager
def connect(client: Any) -> Iterator[Cluster]:
    """`client` is a Client, which stays open, or a scheduler's address."""
    with ExitStack() as stack:
        if isinstance(client, str):
            try:
                opened = distributed.Client(client, timeout=_CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError) as error:
                raise ResourceError(
                    f"No Dask scheduler answers at {client} ({error}). Check the address, and "
                    "that `dask scheduler` is running."
                ) from None
            client = stack.enter_context(closing(opened))
        elif not isinstance(client, distributed.Client):
            raise ParameterError(f"client must be a Dask Client or an address, not {client!r}")
        yield stack.enter_context(closing(Cluster(client)))
