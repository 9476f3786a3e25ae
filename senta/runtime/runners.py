"""Run pure functions on threads, processes or a Dask cluster, behind one interface."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from queue import PriorityQueue
from threading import Thread
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from senta.errors import ResourceError, require

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
Item = TypeVar("Item")


class Runner(Protocol):
    workers: int
    tasks: int  # How many pieces to cut a job into, to balance the load.

    def submit(self, function: Callable[..., T], *arguments: object) -> Future[T]:
        """Futures among the arguments, also inside lists, reach the function as their results."""

    def share(self, value: T) -> T | Future[T]:
        """Prepare a large argument that many tasks take."""
        return value

    def result(self, future: Future[T]) -> T:
        return future.result()

    def close(self) -> None:
        """Drop queued work without waiting for what is running."""


class SharedValueLostError(ResourceError):
    """Every worker that held a shared value has died. Sharing it again puts that right."""


def resilient(work: Callable[[], T]) -> T:
    for _ in range(2):
        with suppress(SharedValueLostError):
            return work()
    return work()


class Threads(Runner):
    """Of the tasks whose inputs are ready, the one submitted first runs first."""

    def __init__(self, workers: int) -> None:
        self.workers, self.tasks = workers, 8 * workers
        self._pool = ThreadPoolExecutor(workers, "senta")
        self._ready: PriorityQueue[tuple[int, list[Any]]] = PriorityQueue()
        self._numbers = count()

    def submit(self, function: Callable[..., T], *arguments: object) -> Future[T]:
        future: Future[T] = Future()
        # Futures keep their callbacks for ever, so the task is a list that is emptied when it runs.
        entry = next(self._numbers), [future, function, arguments]
        lists = (a if isinstance(a, list) else [a] for a in arguments)
        inputs = [item for items in lists for item in items if isinstance(item, Future)]
        waiting = count(len(inputs), -1)

        def arrive(_: object = None) -> None:
            if not next(waiting):
                self._ready.put(entry)
                with suppress(RuntimeError):  # The pool is closed.
                    self._pool.submit(self._run_next)

        for item in inputs:
            item.add_done_callback(arrive)
        arrive()
        return future

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _run_next(self) -> None:
        task = self._ready.get()[1]
        future, function, arguments = task
        task.clear()
        try:
            result = function(*map(_resolved, arguments))
        except _InputFailedError as failed:
            future.set_exception(failed.args[0])
        except BaseException as error:
            future.set_exception(error)
        else:
            del arguments
            future.set_result(result)


class _InputFailedError(Exception):
    """Passes an error on to the tasks that depend on it, without adding to its traceback."""


def _resolved(argument: object) -> object:
    if isinstance(argument, list):
        return [_resolved(item) for item in argument]
    if not isinstance(argument, Future):
        return argument
    if error := argument.exception():
        raise _InputFailedError(error)
    return argument.result()


class Processes(Runner):
    """For taggers, which hold the GIL. Arguments may not be futures.

    loky starts fresh interpreters, as Vabamorf's global state demands, and unlike
    multiprocessing it needs no main guard in the user's script.
    """

    def __init__(self, workers: int, extra: str) -> None:
        from multiprocessing import Pipe  # Slow to import, and only tagging needs it.

        loky = require("loky", extra, "Tagging")
        self.workers = self.tasks = workers
        # Only this process holds the writing end, so the pipe closes however this process ends.
        self._lifeline, self._held_end = Pipe(duplex=False)
        self._pool = loky.ProcessPoolExecutor(
            workers,
            initializer=_follow_parent,
            initargs=(self._lifeline,),
            env={"OMP_NUM_THREADS": "1"},
        )

    def submit(self, function: Callable[..., T], *arguments: object) -> Future[T]:
        with _reporting_dead_workers():
            future: Future[T] = self._pool.submit(function, *arguments)
        return future

    def result(self, future: Future[T]) -> T:
        with _reporting_dead_workers():
            return future.result()

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)
        self._held_end.close()
        self._lifeline.close()


@contextmanager
def _reporting_dead_workers() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise ResourceError(
            "A tagger process was killed or crashed, most likely for lack of memory. Try fewer "
            "--threads. With senta index, a second run resumes where the first stopped."
        ) from error


def _follow_parent(lifeline: "Connection") -> None:
    """A worker leaves Ctrl-C to its parent, and ends when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_when_closed, args=(lifeline,), daemon=True).start()


def _exit_when_closed(lifeline: "Connection") -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()  # Nothing is ever sent.
    os._exit(1)


def finished(value: T) -> Future[T]:
    """A result that needs no task, to take its turn among those that do."""
    future: Future[T] = Future()
    future.set_result(value)
    return future


def in_order(runner: Runner, futures: Iterable[Future[T]]) -> Iterator[T]:
    """The results of lazily submitted tasks, with only a few in flight at a time."""
    waiting: deque[Future[T]] = deque()
    for future in futures:
        waiting.append(future)
        if len(waiting) > runner.workers + 1:
            yield runner.result(waiting.popleft())
    while waiting:
        yield runner.result(waiting.popleft())


def run_lazily(runner: Runner, function: Callable[[Item], T], items: Iterable[Item]) -> Iterator[T]:
    return in_order(runner, (runner.submit(function, item) for item in items))


def run_all(runner: Runner, function: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
    return [runner.result(future) for future in [runner.submit(function, item) for item in items]]
