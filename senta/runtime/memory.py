"""The memory budget: tasks reserve their scratch space, and stored arrays spill to disk."""

import errno
import mmap
import os
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from senta._core.arrays import Records
from senta._core.pages import zero_pages
from senta.errors import ParameterError, ResourceError
from senta.runtime.limits import resident_memory, usable_memory

# Arrays share files, and the files grow with the run, to stay within the limit on open files.
_SPILL_FILE_BYTES = 1 << 29
_SPILL_FILE_SHARE = 1 / 8  # Of all that has been spilled.
_TRUSTED = 0.85  # Of the free budget. The rest is for the allocator and for small objects.
_USUAL_FIXED, _USUAL_PER_TOKEN = 500_000_000, 24  # Bytes that suffice at the default min_count.


def parse_size(size: int | str) -> int:
    """Bytes in `4GB`, `1.5 GiB`, `800M` or a number."""
    import bitmath  # Only a run with its own budget pays for the import.

    text = str(size).strip().lower().removesuffix("b")  # A lone b would mean bits.
    with suppress(ValueError, OverflowError):
        amount = int(bitmath.parse_string(text, system=bitmath.SI, strict=False).bytes)
        if amount > 0:
            return amount
    raise ParameterError(f"memory must be a positive size such as 4GB or 800MB, not {size!r}")


class _SpillFile:
    """Has no name, so the system removes it however the process ends."""

    def __init__(self, folder: Path) -> None:
        self.file = tempfile.TemporaryFile(dir=folder, prefix="senta-", buffering=0)  # noqa: SIM115
        self.size = 0
        self.lock = threading.Lock()
        weakref.finalize(self, self.file.close)


@dataclass(frozen=True)
class Spilled:
    """An array on disk. A slice of it is a copy in memory, so it holds no file open."""

    spill: _SpillFile
    offset: int
    dtype: np.dtype[np.void]
    length: int

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, rows: slice) -> Records:
        first, stop, _ = rows.indices(self.length)
        array = zero_pages(max(stop - first, 0), self.dtype)
        rest = array.view(np.uint8).data
        with self.spill.lock:
            self.spill.file.seek(self.offset + first * self.dtype.itemsize)
            while rest:
                rest = rest[self.spill.file.readinto(rest) :]
        return array


Stored = Records | Spilled


def mapped(array: Stored) -> Records:
    """The whole array, for scattered reads. A mapping holds a descriptor, so keep only a few."""
    if not isinstance(array, Spilled):
        return array
    lead = array.offset % mmap.ALLOCATIONGRANULARITY
    size = lead + len(array) * array.dtype.itemsize
    descriptor = array.spill.file.fileno()
    pages = mmap.mmap(descriptor, size, offset=array.offset - lead, access=mmap.ACCESS_READ)
    return np.frombuffer(pages, array.dtype, len(array), lead)


class Store:
    """Shares a budget for the whole process between stored arrays and running tasks."""

    def __init__(
        self, memory: int | str | None = None, folder: str | os.PathLike[str] | None = None
    ) -> None:
        self.budget = int(0.9 * usable_memory()) if memory is None else parse_size(memory)
        self.folder = _default_folder() if folder is None else Path(folder)
        if not self.folder.is_dir():
            raise ParameterError(f"work_dir must be an existing folder, not {str(folder)!r}")
        self.spilled = 0
        self.corpus_tokens: Callable[[], int] = lambda: 0  # Asked only for advice in an error.
        self._base = self._held = self._reserved = 0
        self._closed = False
        self._spill: _SpillFile | None = None
        self._changed = threading.Condition()
        self.measure()
        self._at_start = self._base

    def __reduce__(self) -> tuple[type["Store"], tuple[int]]:
        """A Dask worker gets no limit here, since it spills by its own."""
        return Store, (1 << 62,)

    def measure(self) -> None:
        """Take what the process holds outside this store as given."""
        self._base = max(resident_memory() - self._held, 0)

    @property
    def room(self) -> int:
        """The bytes that stored arrays and running tasks have between them."""
        return int(_TRUSTED * (self.budget - self._base))

    def require(self, size: int, purpose: str) -> None:
        """Raise unless the process, as it is now, has room for `size` more bytes."""
        self.measure()
        self._check(size, purpose)

    def _check(self, size: int, purpose: str) -> None:
        if size > self.room - self._held:
            # Later steps may need more than this one, and the advice should serve them too.
            usual = self._at_start + _USUAL_FIXED + _USUAL_PER_TOKEN * self.corpus_tokens()
            needed = max(self._base + 1.5 * size / _TRUSTED, usual)
            raise ResourceError(
                f"{purpose} does not fit in {self.budget / 1e6:,.0f} MB. This run needs a memory "
                f"budget of about {needed / 1e6 + 1:,.0f} MB. Raise memory (--memory), or use a "
                "smaller corpus. A higher min_count makes the search and the list smaller."
            )

    @contextmanager
    def reserve(self, size: int, purpose: str) -> Iterator[None]:
        """Wait until running tasks leave room for this one."""
        with self._changed:
            self._changed.wait_for(lambda: self._may_start(size))
            self._check(size, purpose)
            self._reserved += size
        try:
            yield
        finally:
            with self._changed:
                self._reserved -= size
                self._changed.notify_all()

    @contextmanager
    def grow(self, size: int, purpose: str) -> Iterator[None]:
        """`reserve`, for work whose result stays in the process but outside this store."""
        with ExitStack() as stack:
            with self._changed:
                # A measure taken while tasks run counts them twice. That is a reason to wait for
                # them, but only one taken after they have ended is a reason to refuse.
                self.measure()
                while not self._may_start(size):
                    self._changed.wait()
                    self.measure()
                stack.enter_context(self.reserve(size, purpose))
            yield

    def _may_start(self, size: int) -> bool:
        return not self._reserved or self._held + self._reserved + size <= self.room

    def keep(self, array: Records) -> Stored:
        """Hold a one-dimensional array: in memory up to a third of the room, then on disk."""
        if self._closed:
            raise CancelledError  # Ends a long kernel at its next batch after Ctrl-C.
        with self._changed:
            held = self._held + array.nbytes
            if not array.nbytes or held <= min(self.room // 3, self.room - self._reserved):
                self._held = held
                weakref.finalize(array, self._release, array.nbytes)
                return array
            self.spilled += array.nbytes
        try:
            return self._write(array)
        except OSError as error:
            cause = "is full" if error.errno == errno.ENOSPC else f"fails ({error.strerror})"
            raise ResourceError(
                f"The work folder {self.folder} {cause}; this run needs over "
                f"{self.spilled / 1e6:,.0f} MB there. Free some space, choose another with "
                "work_dir (--work-dir), or raise memory or min_count."
            ) from error

    def close(self) -> None:
        self._closed, self._spill = True, None

    def _release(self, size: int) -> None:
        with self._changed:
            self._held -= size
            self._changed.notify_all()

    def _write(self, array: Records) -> Spilled:
        with self._changed:
            full = max(_SPILL_FILE_BYTES, _SPILL_FILE_SHARE * self.spilled)
            if self._spill is None or self._spill.size > full:
                self._spill = _SpillFile(self.folder)
            spill = self._spill
        with spill.lock:
            offset = spill.size = -(-spill.size // 64) * 64
            spill.size += array.nbytes
            spill.file.seek(offset)
            rest = array.view(np.uint8).data
            while rest:
                rest = rest[spill.file.write(rest) :]
        return Spilled(spill, offset, array.dtype, len(array))


def _default_folder() -> Path:
    """/tmp is often held in memory, which would defeat spilling; /var/tmp is on disk."""
    on_disk = "TMPDIR" not in os.environ and os.access("/var/tmp", os.W_OK)
    return Path("/var/tmp" if on_disk else tempfile.gettempdir())
