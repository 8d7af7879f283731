"""Users' SQL. It has a DuckDB instance of its own, so its temporary tables and settings reach nothing of lcwh's."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from lcwh import sql
from lcwh.errors import LcwhError
from lcwh.quoting import literal
from lcwh.warehouse import file, guard
from lcwh.warehouse.coverage import tell_of_missing_results
from lcwh.warehouse.engine import Engine, plain_errors
from lcwh.warehouse.interrupts import interruptible

if TYPE_CHECKING:
    from lcwh.udfs.own import OwnFunction

Parameters = Mapping[str, object] | Sequence[object] | None


class Session:
    """Keeps temporary objects and the user's functions from one query to the next. Threads take turns."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._turn = threading.Lock()
        self._functions: dict[str, OwnFunction] = {}

    @cached_property
    def _engine(self) -> Engine:
        engine = Engine()
        for function in self._functions.values():
            function.register(engine.connection)
        return engine

    def register(self, name: str, function: Callable[..., object], returns: str) -> None:
        from lcwh.udfs.own import OwnFunction

        check_name(name)
        if not callable(function):
            raise LcwhError(f"`function` must be a Python function, and not {function!r}.")
        own = OwnFunction(name.lower(), function, returns)
        with self._turn, plain_errors():
            connection = self._engine.connection
            try:
                connection.sqltype(returns)
            except (duckdb.Error, TypeError):
                raise LcwhError(f'`returns` must be a SQL type, such as "double[]", and not {returns!r}.') from None
            if own.name in self._functions:
                connection.remove_function(own.name)
            elif self._is_taken(own.name):
                raise LcwhError(f'There is a SQL function "{name}" already. Choose another name.')
            own.register(connection)
            self._functions[own.name] = own

    def _is_taken(self, name: str) -> bool:
        if name.startswith("lcwh_") or any(name in sql.names(kind) for kind in ("functions", "internals", "macros")):
            return True
        known = "from duckdb_functions() where lower(function_name) = $name"
        return bool(self._engine.connection.execute(known, {"name": name}).fetchall())

    def temporary_names(self) -> set[str]:
        """Of the tables and views that earlier queries made. Call it within `relation`."""
        listed = "select lower(table_name) from information_schema.tables where table_catalog = 'temp'"
        return {name for (name,) in self._engine.connection.execute(listed).fetchall()}

    def copy_result(self, query: str, database: Path) -> None:
        """Into the table `result` of a new database."""
        with self.relation(query, tells=False) as rows:
            assert rows is not None
            self._engine.connection.execute(f"attach {literal(database)} as lcwh_draft")
            try:
                rows.to_table("lcwh_draft.main.result")
            finally:
                self._engine.connection.execute("detach lcwh_draft")

    @contextmanager
    def relation(
        self, query: str, parameters: Parameters = None, tells: bool = True
    ) -> Iterator[duckdb.DuckDBPyRelation | None]:
        """The result of the last statement, if it has one. With `tells`, a notice names results that are missing."""
        with self._turn, file.reading(self._engine, self._path), ExitStack() as stack:
            connection = self._engine.connection
            stack.enter_context(interruptible(connection))
            if not (statements := connection.extract_statements(query)):
                raise LcwhError("The query is empty. Try: from learner_prevalence")
            stack.enter_context(checked(self._engine, query))
            values = _values(connection, parameters, statements, stack)
            if tells:
                tell_of_missing_results(self._engine, query, values)
            for statement, own_values in zip(statements, values, strict=True):
                rows = connection.sql(statement.query, params=own_values)
            yield rows

    def close(self) -> None:
        with self._turn:
            if engine := vars(self).pop("_engine", None):
                engine.close()


def check_name(name: str) -> None:
    with duckdb.connect() as connection:
        reserved = connection.execute("select keyword_name from duckdb_keywords() where keyword_category = 'reserved'")
        if not (isinstance(name, str) and name.isidentifier()) or (name.lower(),) in reserved.fetchall():
            raise LcwhError(f"{name!r} cannot be a name in SQL. Use letters, digits and _, and no keyword.")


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
