"""Users' SQL. It has a DuckDB instance of its own, so its temporary tables and settings reach nothing of lcwh's."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import duckdb

from lcwh.errors import LcwhError
from lcwh.warehouse import file, guard
from lcwh.warehouse.engine import Engine
from lcwh.warehouse.interrupts import interruptible

Parameters = Mapping[str, object] | Sequence[object] | None


class Session:
    """Keeps temporary objects from one query to the next. Threads take turns."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._turn = threading.Lock()

    @cached_property
    def _engine(self) -> Engine:
        return Engine()

    @contextmanager
    def relation(self, query: str, parameters: Parameters) -> Iterator[duckdb.DuckDBPyRelation | None]:
        """The result of the last statement, if it has one."""
        with self._turn, file.reading(self._engine, self._path), ExitStack() as stack:
            connection = self._engine.connection
            stack.enter_context(interruptible(connection))
            if not (statements := connection.extract_statements(query)):
                raise LcwhError("The query is empty. Try: from learner_prevalence")
            stack.enter_context(checked(self._engine, query))
            values = _values(connection, parameters, statements, stack)
            for statement, own_values in zip(statements, values, strict=True):
                rows = connection.sql(statement.query, params=own_values)
            yield rows

    def close(self) -> None:
        with self._turn:
            if engine := vars(self).pop("_engine", None):
                engine.close()


def _values(
    connection: duckdb.DuckDBPyConnection, parameters: Parameters, statements: list[duckdb.Statement], stack: ExitStack
) -> list[Any]:
    """Each statement's share of the parameters. Tables among them are registered until `stack` closes."""
    if isinstance(parameters, str | bytes) or _is_table(parameters):
        raise LcwhError('Give `params` as a list, or as a dict such as {"name": value}.')
    if not isinstance(parameters, Mapping):
        return [None] * (len(statements) - 1) + [None if parameters is None else list(map(_plain, parameters))]
    for name, value in parameters.items():
        if _is_table(value):
            connection.register(name, value)
            stack.callback(connection.unregister, name)
    return [
        {name: _plain(parameters[name]) for name in one.named_parameters & parameters.keys()} or None
        for one in statements
    ]


def _plain(value: Any) -> object:
    """NumPy's and pandas' values as Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


def _is_table(value: object) -> bool:
    return hasattr(value, "columns")


@contextmanager
def checked(engine: Engine, query: str) -> Iterator[None]:
    """Run a user's query within this."""
    guard.check(engine.connection, query)
    engine.prepare(query)
    try:
        yield
    except duckdb.Error as error:
        if "read-only mode" in str(error):
            raise guard.refusal() from error
        raise
