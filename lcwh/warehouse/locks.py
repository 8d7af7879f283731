"""Taking turns at a warehouse's file: one writer, or any number of readers.

DuckDB's own lock refuses rather than queues, does not cover creating the file, and belongs to the whole process.
"""

import os
import struct
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from lcwh.errors import LcwhError
from lcwh.feedback import notice

# How long to wait for what may never let go, such as an idle SQL client. A writer has more to lose by giving up.
READER_PATIENCE_SECONDS, WRITER_PATIENCE_SECONDS = 4, 600
_QUIET_SECONDS, _POLL_SECONDS = 1, 0.03
ANOTHER_WRITER = "another lcwh job"
THIS_PROCESS = "another connection in this process"


@dataclass
class Wait:
    """One wait for the file, which says what it waits for."""

    path: Path
    patience: float
    _started: float = field(default_factory=time.monotonic)
    _stuck_since: float = field(default_factory=time.monotonic)
    _announced: str | None = None

    def in_queue(self, holder: str) -> None:
        """For a holder that lets go when its work is done, however long that takes."""
        self._pause(holder)
        self._stuck_since = time.monotonic()

    def with_limit(self, holder: str, seconds: float | None = None) -> None:
        if time.monotonic() - self._stuck_since > (seconds or self.patience):
            raise LcwhError(
                f"{self.path} is locked: {holder} is using it. Wait for that to finish or close it, then try again."
            )
        self._pause(holder)

    def _pause(self, holder: str) -> None:
        if holder != self._announced and time.monotonic() - self._started > _QUIET_SECONDS:
            notice(f"Waiting for {holder}, which is using {self.path}.")
            self._announced = holder
        time.sleep(_POLL_SECONDS)


@dataclass(frozen=True, eq=False)
class _Claim:
    path: Path
    is_writer: bool
    thread: int = field(default_factory=threading.get_ident)


_claims: set[_Claim] = set()
# Reentrant, because the garbage collector can close a connection at any moment.
_claims_guard = threading.RLock()


@contextmanager
def claimed(wait: Wait, *, is_writer: bool) -> Iterator[None]:
    """The turn among this process's threads and connections."""
    own = _Claim(wait.path.resolve(), is_writer)
    try:
        while rivals := _try_claim(own):
            if any(rival.thread == own.thread for rival in rivals):
                # This thread cannot close its connection while it waits here.
                wait.with_limit(THIS_PROCESS, READER_PATIENCE_SECONDS)
            elif any(rival.is_writer for rival in rivals):
                wait.in_queue(THIS_PROCESS)
            else:
                wait.with_limit(THIS_PROCESS)
        yield
    finally:
        _claims.discard(own)


def _try_claim(own: _Claim) -> list[_Claim]:
    """The claims that stand in its way. With none, it is granted."""
    with _claims_guard:
        rivals = [held for held in list(_claims) if held.path == own.path and (held.is_writer or own.is_writer)]
        if not rivals:
            _claims.add(own)
        return rivals


def queue_file(path: Path) -> Path:
    return Path(f"{path.resolve()}.lock")


@contextmanager
def first_in_queue(wait: Wait) -> Iterator[None]:
    """The turn among all writers. It covers creating the file, and deleting it after a failure."""
    from filelock import FileLock, Timeout

    lock = FileLock(queue_file(wait.path))
    while not lock.is_locked:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            wait.in_queue(ANOTHER_WRITER)
    try:
        yield
    finally:
        if not wait.path.exists():
            with suppress(OSError):
                queue_file(wait.path).unlink()
        lock.release()


def has_queue(path: Path) -> bool:
    """Whether a writer of lcwh's is at work."""
    from filelock import FileLock, Timeout

    try:
        if queue_file(path).exists():
            with FileLock(queue_file(path), blocking=False):
                pass
    except OSError as error:
        return isinstance(error, Timeout)
    return False


if sys.platform == "win32":

    @contextmanager
    def pinned(path: Path) -> Iterator[bool]:
        """On Windows a lock already belongs to its handle."""
        yield True

else:
    import fcntl

    @contextmanager
    def pinned(path: Path) -> Iterator[bool]:
        """Keep writers out while this reader reads. Yields False if one is in already.

        A POSIX lock, which is what DuckDB takes, ends when the process closes any descriptor of the file. This
        one conflicts with DuckDB's write lock in the same way, but belongs to its own descriptor.
        """
        descriptor = os.open(path, os.O_RDONLY)
        try:
            yield _set_shared_lock(descriptor, is_held=True)
        finally:
            # A forked child would keep the descriptor, and the lock with it.
            _set_shared_lock(descriptor, is_held=False)
            os.close(descriptor)

    def _set_shared_lock(descriptor: int, *, is_held: bool) -> bool:
        try:
            if sys.platform == "linux":
                whole_file = struct.pack("hhqqi4x", fcntl.F_RDLCK if is_held else fcntl.F_UNLCK, os.SEEK_SET, 0, 0, 0)
                fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, whole_file)
            else:
                fcntl.flock(descriptor, (fcntl.LOCK_SH if is_held else fcntl.LOCK_UN) | fcntl.LOCK_NB)
        except OSError as error:
            # Any other error is that of a file system without locks, of which DuckDB warns.
            return not isinstance(error, BlockingIOError | PermissionError)
        return True
