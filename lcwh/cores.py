"""How many cores lcwh may use."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from lcwh.errors import LcwhError


def stated_cores() -> int | None:
    stated = os.environ.get("LCWH_CORES")
    if stated and not (stated.isdecimal() and int(stated) > 0):
        raise LcwhError(f'LCWH_CORES must be a whole number from 1, and not "{stated}".')
    return int(stated) if stated else None


def usable_cores() -> int:
    return stated_cores() or _available_cores()


@cache
def _available_cores() -> int:
    """DuckDB knows the limits that a container or a cluster's scheduler sets."""
    import duckdb

    with duckdb.connect() as connection:
        return int(connection.sql("select current_setting('threads')").fetchall()[0][0])


class _OneBlasThread:
    """BLAS rounds differently on several threads. Its limit is the whole process's, so the last to leave lifts it."""

    def __init__(self) -> None:
        self._lock, self._limit, self._n_inside = threading.Lock(), ExitStack(), 0

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._n_inside and os.environ.get("OPENBLAS_NUM_THREADS") != "1":
                import numpy  # noqa: F401 (only a library that is loaded can be limited)
                from threadpoolctl import threadpool_limits

                self._limit.enter_context(threadpool_limits(1, "blas"))
            self._n_inside += 1
        try:
            yield
        finally:
            with self._lock:
                self._n_inside -= 1
                if not self._n_inside:
                    self._limit.close()


one_blas_thread = _OneBlasThread()
