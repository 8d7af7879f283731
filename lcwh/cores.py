"""Sharing a list of tasks among all cores. The tasks are the same however many cores there are, and so are the results.

Threads would take turns at the interpreter for much of a kernel's time, so the helpers are processes. They are started
afresh, since forking is unsafe beside DuckDB's threads and `multiprocessing` would run the user's script again.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from lcwh.errors import LcwhError

Task = TypeVar("Task")
Result = TypeVar("Result")

# Each takes about 100 MB, and no call has work for more.
_MOST_HELPERS = 15


def stated_cores() -> int | None:
    stated = os.environ.get("LCWH_CORES")
    if stated and not (stated.isdecimal() and int(stated) > 0):
        raise LcwhError(f'LCWH_CORES must be a whole number from 1, and not "{stated}".')
    return int(stated) if stated else None


@cache
def _available_cores() -> int:
    """DuckDB knows the limits that a container or a cluster's scheduler sets."""
    import duckdb

    with duckdb.connect() as connection:
        return int(connection.sql("select current_setting('threads')").fetchall()[0][0])


class _Helper:
    """It ends when its input does, and so never outlives this process."""

    def __init__(self) -> None:
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            start_new_session=True,
        )

    def learn(self, pickled_function: bytes) -> None:
        """Returns once it has imported what the function needs."""
        self._ask((pickled_function, None))

    def do(self, task: object) -> Any:
        return self._ask((None, task))

    def _ask(self, message: tuple[bytes | None, object]) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        pickle.dump(message, self._process.stdin, pickle.HIGHEST_PROTOCOL)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    def end(self) -> None:
        self._process.kill()
        # Leaving closes the pipes and waits for the process.
        with suppress(OSError), self._process:
            pass


_idle: deque[_Helper] = deque()
_hired: set[_Helper] = set()
_hiring = threading.Lock()
if sys.platform != "win32":
    # A forked child must not talk to its parent's helpers.
    os.register_at_fork(after_in_child=_idle.clear)
    os.register_at_fork(after_in_child=_hired.clear)


def on_all_cores(function: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    """This thread works too. It also redoes whatever a helper fails at, so that any error is raised here."""
    waiting, claimed = deque(range(len(tasks))), dict[int, threading.Event]()
    results: dict[int, Result] = {}
    claiming, pickled = threading.Lock(), pickle.dumps(function, pickle.HIGHEST_PROTOCOL)

    def claim() -> int | None:
        with claiming:
            if not waiting:
                return None
            claimed[waiting[0]] = threading.Event()
            return waiting.popleft()

    def keep_busy(helper: _Helper) -> None:
        number = None
        try:
            # It claims no task before that, so nobody waits for it to start.
            helper.learn(pickled)
            while (number := claim()) is not None:
                results[number] = helper.do(tasks[number])
                claimed[number].set()
            with _hiring:
                _idle.extend({helper} & _hired)
        except Exception:
            helper.end()
            if number is not None:
                claimed[number].set()

    for helper in _hire(len(tasks) - 1):
        threading.Thread(target=keep_busy, args=(helper,), daemon=True).start()
    try:
        while (number := claim()) is not None:
            results[number] = function(tasks[number])
            claimed[number].set()
    finally:
        with claiming:
            waiting.clear()
    for done in claimed.values():
        done.wait()
    return [results[number] if number in results else function(task) for number, task in enumerate(tasks)]


def _hire(n_wanted: int) -> list[_Helper]:
    helpers: list[_Helper] = []
    with _hiring, suppress(OSError):
        while len(helpers) < n_wanted:
            if _idle:
                helpers.append(_idle.pop())
            elif len(_hired) < min((stated_cores() or _available_cores()) - 1, _MOST_HELPERS):
                helpers.append(_Helper())
                _hired.add(helpers[-1])
            else:
                break
    return helpers


def dismiss_helpers() -> None:
    """A task that one of them is still at falls back to its caller."""
    with _hiring:
        _idle.clear()
        while _hired:
            _hired.pop().end()


def _serve() -> None:
    tasks, answers = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    function: Callable[[Any], object] = id
    while True:
        pickled_function, task = pickle.load(tasks)
        if pickled_function:
            function = pickle.loads(pickled_function)
        pickle.dump(None if pickled_function else function(task), answers, pickle.HIGHEST_PROTOCOL)
        answers.flush()


if __name__ == "__main__":
    _serve()
