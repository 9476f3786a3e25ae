"""The `senta` command: results to stdout, all else to stderr, and errors without a traceback."""

import gc
import io
import logging
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from senta.cli.options import parser
from senta.errors import ParameterError, SentaError, printable

_INTERRUPTED, _CLOSED_PIPE = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit status: 2 for a wrong parameter, 1 for any other error."""
    options, start = vars(parser().parse_args(argv)), time.perf_counter()
    try:
        from senta.cli.commands import COMMANDS  # Loads the library, which --help does not need.

        with _messages():
            summary = COMMANDS[options.pop("command")](options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return _CLOSED_PIPE
    except (SentaError, OSError, MemoryError) as error:
        print(f"senta: error: {printable(_describe(error))}", file=sys.stderr)
        return 2 if isinstance(error, ParameterError) else 1
    print(f"senta: {summary}, {time.perf_counter() - start:.1f} s", file=sys.stderr)
    return 0


def run() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads would spin on our cores.
    logging.getLogger("distributed.client").disabled = True  # It logs a lost cluster's tracebacks.
    gc.set_threshold(100_000)  # Few objects are made after the imports, and those all live on.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    status = main()
    if status in (_INTERRUPTED, _CLOSED_PIPE):
        os._exit(status)  # Neither waits for running kernels nor flushes into a closed pipe.
    gc.freeze()
    sys.exit(status)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, MemoryError):
        return "out of memory. Set a lower budget with --memory, or raise --min-count."
    return str(error)


class _Messages(logging.Handler):
    """Progress rewrites one line of a terminal; notes get lines of their own."""

    _width = 0  # Of the progress line that is showing.

    def emit(self, record: logging.LogRecord) -> None:
        self.clear()
        if record.levelno > logging.INFO:
            print(f"senta: {printable(record.getMessage())}", file=sys.stderr)
        elif sys.stderr.isatty():
            self._width = len(record.getMessage())
            print(record.getMessage(), end="\r", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._width:
            print(" " * self._width, end="\r", file=sys.stderr, flush=True)
        self._width = 0


@contextmanager
def _messages() -> Iterator[None]:
    logger, handler = logging.getLogger("senta"), _Messages()
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        handler.clear()
        logger.removeHandler(handler)
        logger.setLevel(level)
