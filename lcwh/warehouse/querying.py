"""Users' SQL. It has a DuckDB instance of its own, so its temporary tables and settings reach nothing of lcwh's."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import duckdb

from lcwh.errors import LcwhError
from lcwh.warehouse import file, guard
from lcwh.warehouse.engine import Engine
from lcwh.warehouse.interrupts import interruptible


class Session:
    """Keeps temporary objects from one query to the next. Threads take turns."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._turn = threading.Lock()

    @cached_property
    def _engine(self) -> Engine:
        return Engine()

    @contextmanager
    def relation(self, query: str) -> Iterator[duckdb.DuckDBPyRelation | None]:
        """The result of the last statement, if it has one."""
        with self._turn, file.reading(self._engine, self._path), interruptible(self._engine.connection):
            if not self._engine.connection.extract_statements(query):
                raise LcwhError('The query is empty. Try: lcwh query "from learner_prevalence"')
            with checked(self._engine, query):
                yield self._engine.connection.sql(query)

    def close(self) -> None:
        with self._turn:
            if engine := vars(self).pop("_engine", None):
                engine.close()


@contextmanager
def checked(engine: Engine, query: str) -> Iterator[None]:
    """Run a user's query within this."""
    guard.check(engine.connection, query)
    engine.prepare(query)
    try:
        yield
    except duckdb.Error as error:
        if "read-only mode" in str(error):
            raise LcwhError(guard.READ_ONLY) from error
        raise
