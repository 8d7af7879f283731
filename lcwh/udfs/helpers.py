"""Sharing a list of tasks among all cores. The tasks are the same however many cores there are, and so are the results.

Threads would take turns at the interpreter for much of a kernel's time, so the helpers are processes. They are started
afresh, since forking is unsafe beside DuckDB's threads and `multiprocessing` would run the user's script again.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from lcwh.cores import usable_cores
from lcwh.udfs import modules

Task = TypeVar("Task")
Result = TypeVar("Result")

# Each takes about 100 MB, and no call has work for more.
_MOST_HELPERS = 16
# After this long without a task they leave, so that a notebook gets its memory back.
_IDLE_SECONDS = 20
# They are started once this process has spent about as long on tasks as starting them takes.
_SECONDS_ALONE = 0.3
_BROKEN = (OSError, EOFError, ValueError, pickle.PickleError)
# glibc would return each large array's memory to the system, and fault it in again for the next.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_TOP_PAD_": "64000000", "MALLOC_MMAP_THRESHOLD_": "32000000"}


def _import_path() -> str:
    """This process's, but without the working folder, which may have changed since lcwh was imported."""
    folders, own = [str(folder) for folder in sys.path if Path(folder).is_absolute()], str(Path(__file__).parents[2])
    return os.pathsep.join(folders if own in folders else [own, *folders])


class _Helper:
    """It ends when its input does, and so never outlives this process."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ENVIRONMENT | {"PYTHONPATH": _import_path()},
            start_new_session=True,
        )

    def call(self, pickled_function: bytes, task: object) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        pickle.dump((pickled_function, task), self._process.stdin, pickle.HIGHEST_PROTOCOL)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    def end(self) -> None:
        self._process.kill()
        # Leaving closes the pipes and waits for the process.
        with suppress(*_BROKEN), self._process:
            pass


class _Team:
    def __init__(self) -> None:
        self._hired: set[_Helper] = set()
        self._idle: list[_Helper] = []
        self._n_starting = 0
        self.seconds_alone = 0.0
        self._changed = threading.Condition()
        self._last_used = time.monotonic()

    def hire(self, n_helpers: int) -> None:
        """They start in the background."""
        with self._changed, suppress(OSError):
            self._last_used = time.monotonic()
            while len(self._hired) < n_helpers:
                self._hired.add(helper := _Helper())
                self._n_starting += 1
                threading.Thread(target=self._look_after, args=(helper,), daemon=True).start()

    def _look_after(self, helper: _Helper) -> None:
        with suppress(*_BROKEN):
            self._call(helper, pickle.dumps(bool), None)
        with self._changed:
            self._n_starting -= 1
        while helper in self._hired:
            time.sleep(_IDLE_SECONDS / 4)
            with self._changed:
                if helper in self._idle and time.monotonic() - self._last_used > _IDLE_SECONDS:
                    self._dismiss(helper)

    @property
    def is_ready(self) -> bool:
        return len(self._hired) > self._n_starting

    def do(self, function: Callable[[Task], Result], pickled_function: bytes, task: Task) -> Result:
        """What no helper can do is done here, so that any error is raised here too."""
        with self._changed:
            self._changed.wait_for(lambda: self._idle or not self._hired)
            helper = self._idle.pop() if self._idle else None
        if helper:
            with suppress(*_BROKEN):
                return self._call(helper, pickled_function, task)
        return function(task)

    def _call(self, helper: _Helper, pickled_function: bytes, task: object) -> Any:
        try:
            result = helper.call(pickled_function, task)
        except BaseException:
            self._dismiss(helper)
            raise
        with self._changed:
            self._idle.append(helper)
            self._last_used = time.monotonic()
            self._changed.notify()
        return result

    def _dismiss(self, helper: _Helper) -> None:
        with self._changed:
            helper.end()
            self._hired.remove(helper)
            self.seconds_alone = 0
            self._idle = [other for other in self._idle if other is not helper]
            self._changed.notify_all()


# By process id, since a forked child must not talk to its parent's helpers.
_teams: dict[int, _Team] = {}
# While its event is unset, this thread's work can wait, and leaves a core to the rest.
urgent: ContextVar[threading.Event | None] = ContextVar("urgent", default=None)


def on_all_cores(function: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    from concurrent.futures import ThreadPoolExecutor

    if usable_cores() < 2:
        return list(map(function, tasks))
    team, pickled = _team(), pickle.dumps(function, pickle.HIGHEST_PROTOCOL)
    # A small job starts no helpers, and no job waits for them to start.
    results: list[Result] = []
    while len(results) < len(tasks) and not team.is_ready:
        started = time.perf_counter()
        results.append(function(tasks[len(results)]))
        team.seconds_alone += time.perf_counter() - started
        if team.seconds_alone > _SECONDS_ALONE:
            hire_helpers()
    can_wait = (event := urgent.get()) is not None and not event.is_set()
    with ThreadPoolExecutor(min(usable_cores(), _MOST_HELPERS) - can_wait) as threads:
        return results + list(threads.map(partial(team.do, function, pickled), tasks[len(results) :]))


def hire_helpers() -> None:
    """A job that knows it is large can call this early, while it has cores to spare."""
    if usable_cores() > 1:
        _team().hire(min(usable_cores(), _MOST_HELPERS))


def _team() -> _Team:
    return _teams.setdefault(os.getpid(), _Team())


def _serve() -> None:
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    for module in set(modules().values()):
        import_module(f"lcwh.udfs.{module}")
    while True:
        pickled_function, task = pickle.load(requests)
        pickle.dump(pickle.loads(pickled_function)(task), answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()


if __name__ == "__main__":
    _serve()
