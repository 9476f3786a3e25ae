"""A Dask cluster as a runner. Results stay on the workers until somebody asks for them."""

import os
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from typing import Any, TypeVar

import senta
from senta.errors import ParameterError, ResourceError, require
from senta.runtime.runners import SharedValueLostError

distributed = require("distributed", "dask", "Running on a cluster")

T = TypeVar("T")
_CONNECT_SECONDS = 3
_WORKER_SECONDS = 30


class Cluster:
    def __init__(self, client: Any) -> None:  # The methods of Dask's Client have no types.
        self._client, self._ranks = client, count(0, -1)
        self._alive: weakref.WeakSet[Future[Any]] = weakref.WeakSet()
        self._muster()

    def _muster(self) -> list[str]:
        """Wait for a worker, then check and count those there are. Returns their addresses."""

        def installed() -> str | None:  # Nested, so that it travels as code and needs no senta.
            try:
                import senta
            except ImportError:
                return None
            return senta.__version__

        try:
            if not self._client.nthreads():
                self._wait_for_a_worker()
            threads = self._client.nthreads()
            versions = self._client.run(installed, on_error="ignore")
        except (OSError, RuntimeError, CancelledError) as error:
            raise _lost(error) from None
        for address, version in versions.items():
            _check_version(f"The Dask worker at {address}", version, senta.__version__)
        self.workers = max(sum(threads.values()), 1)
        self.tasks = 2 * self.workers  # Few, since a task costs the scheduler a millisecond.
        return list(threads)

    def _wait_for_a_worker(self) -> None:
        """By waiting for a task, since an adaptive cluster starts workers only when it has one."""
        task = self._client.submit(int, pure=False)
        while not task.done():
            with suppress(TimeoutError):
                task.result(timeout=_WORKER_SECONDS)
            # Workers that the cluster has asked for may wait long in a batch queue.
            if not task.done() and not getattr(self._client.cluster, "requested", None):
                task.cancel()
                raise ResourceError(
                    f"The Dask cluster has no workers after {_WORKER_SECONDS} seconds. Start some "
                    "with `dask worker`."
                )

    def submit(self, function: Callable[..., T], *arguments: object) -> Future[T]:
        key = f"{function.__name__}-{os.urandom(16).hex()}"
        rank = next(self._ranks)  # Earlier tasks first, as on threads.
        if self._client.status != "running":
            raise _lost("the scheduler is gone")
        future: Future[T] = self._client.submit(
            _run, senta.__version__, function, *arguments, key=key, priority=rank
        )
        self._alive.add(future)
        return future

    def share(self, value: T) -> Future[T]:
        """To one worker, since a corpus is too large for the task graph. The rest fetch it.

        Dask places a task where its arguments are, so each worker first gets one that takes the
        value. Unlike a broadcast, that leaves the copies to Dask's memory manager.
        """
        addresses = self._muster()
        try:
            shared: Future[T] = self._client.scatter([value], hash=False)[0]
        except (OSError, RuntimeError, CancelledError) as error:
            raise _lost(error) from None
        fetches = [
            self._client.submit(id, shared, workers=[address], allow_other_workers=True, pure=False)
            for address in addresses
        ]
        for fetch in fetches:
            self.result(fetch)
        return shared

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


def _run(version: str, function: Callable[..., T], *arguments: object) -> T:
    """Every task checks the version, since a worker may join at any time."""
    _check_version("A Dask worker", senta.__version__, version)
    return function(*arguments)


def _check_version(worker: str, installed: str | None, wanted: str) -> None:
    if installed != wanted:
        has = "cannot import senta" if installed is None else f"has senta {installed}"
        raise ResourceError(
            f"{worker} {has}, but the client has senta {wanted}. Install the same version on "
            "every machine, and restart the workers."
        )


def _lost(cause: object) -> ResourceError:
    return ResourceError(
        f"The Dask cluster was lost ({cause}). Check that its scheduler and workers are running, "
        "and start again."
    )


@contextmanager
def connect(client: object) -> Iterator[Cluster]:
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
