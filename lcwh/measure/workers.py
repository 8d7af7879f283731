"""Local worker processes, which leave Ctrl-C to their parent and end with it."""

import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import Pipe, resource_tracker
from typing import Any

import joblib
from joblib.externals.loky import get_reusable_executor

# joblib has one pool for the whole process, and each run ends it.
_POOL_LOCK = threading.Lock()


def in_workers(calls: Iterable[Any], jobs: int) -> Generator[Any, None, None]:
    """The results of `joblib.delayed` calls, as they finish.

    Each run gets new workers, since old ones would hold the user's modules as they were before an edit.
    """
    if joblib.effective_n_jobs(jobs) == 1:
        yield from (function(*arguments, **options) for function, arguments, options in calls)
        return
    lifeline, held_end = Pipe(duplex=False)
    with _POOL_LOCK, lifeline, held_end, _quiet_cancellation(), _ctrl_c_handled_by(_interrupt_once):
        # Batches would hold finished fits back, to be lost in a kill.
        parallel = joblib.Parallel(
            jobs,
            backend="loky",
            return_as="generator_unordered",
            batch_size=1,
            pre_dispatch="4 * n_jobs",
            initializer=_follow_parent,
            initargs=(lifeline,),
        )
        results = None
        try:
            with _ctrl_c_postponed():
                results = parallel(calls)
            # With `yield from`, Python would close the results before Ctrl-C is postponed.
            for result in results:  # noqa: UP028
                yield result
        finally:
            with _ctrl_c_postponed():
                if results is not None:
                    results.close()
                get_reusable_executor(reuse=True).shutdown()


@contextmanager
def _quiet_cancellation() -> Iterator[None]:
    """joblib warns of cancelled tasks. Once the workers are killed, its manager thread also fails to look them up."""
    report = threading.excepthook

    def finish_or_report(failure: threading.ExceptHookArgs) -> None:
        if failure.exc_type is KeyError and (finish := getattr(failure.thread, "join_executor_internals", None)):
            # The step that the manager had left. Without it, a semaphore is reported as leaked.
            finish()
        else:
            report(failure)

    threading.excepthook = finish_or_report
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="joblib")
            yield
    finally:
        threading.excepthook = report


@contextmanager
def _ctrl_c_handled_by(handler: Callable[..., None]) -> Iterator[None]:
    """A program that has a handler of its own keeps it."""
    is_main = threading.current_thread() is threading.main_thread()
    with ExitStack() as restore:
        if is_main and signal.getsignal(signal.SIGINT) in (signal.default_int_handler, _interrupt_once):
            restore.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, handler))
        yield


def _interrupt_once(*_: object) -> None:
    """A second Ctrl-C would break into the clean-up after the first."""
    signal.signal(signal.SIGINT, lambda *_: None)
    raise KeyboardInterrupt


@contextmanager
def _ctrl_c_postponed() -> Iterator[None]:
    """A pool that is half started or half stopped cannot take it. Processes that start meanwhile never get it."""
    pressed = []
    with ExitStack() as restore:
        restore.enter_context(_ctrl_c_handled_by(lambda *_: pressed.append(True)))
        if sys.platform != "win32":
            # Starting the tracker lifts the block, so it must run before.
            resource_tracker.ensure_running()
            blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            restore.callback(signal.pthread_sigmask, signal.SIG_SETMASK, blocked)
        yield
    if pressed:
        signal.raise_signal(signal.SIGINT)


def _follow_parent(lifeline: Any) -> None:
    def exit_when_cut() -> None:
        # Nothing is ever sent. The system closes the other end, however the parent dies.
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_when_cut, daemon=True).start()
