"""SQLAlchemy's `lcwh:///PATH`: read-only, with the SQL functions and reflection.

The released DuckDB dialects either fail at reflection or require DuckDB 1.
"""

import re
from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import Any

import duckdb
from sqlalchemy import URL, Connection, NullPool, exc, text, types
from sqlalchemy.dialects.postgresql.base import PGIdentifierPreparer
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.sql.compiler import GenericTypeCompiler, SQLCompiler

from lcwh.warehouse import file, querying, schema
from lcwh.warehouse.engine import Engine
from lcwh.warehouse.interrupts import interruptible

_TEXT_OR_PARAMETER = re.compile(r"""'[^']*'|"[^"]*"|--.*|(?<!\w)\$(\d+)""")
_TYPES: dict[str, Any] = {
    "boolean": types.Boolean,
    "utinyint": types.SmallInteger,
    "integer": types.Integer,
    "bigint": types.BigInteger,
    "double": types.Double,
    "timestamp": types.DateTime,
}


class _Cursor:
    """Holds its rows, because DuckDB discards a pending result when its connection runs anything else."""

    rowcount = -1

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._rows: list[Any] = []
        self.description: list[Any] | None = None

    def execute(self, statement: str, parameters: Any = None) -> None:
        connection = self._engine.connection
        with interruptible(connection), querying.checked(self._engine, statement):
            result = connection.execute(statement, parameters)
            self.description = [(name, str(kind), *rest) for name, kind, *rest in result.description]
            self._rows = result.fetchall()[::-1]

    def fetchone(self) -> Any:
        return self._rows.pop() if self._rows else None

    def fetchmany(self, size: int = 1) -> list[Any]:
        return [self._rows.pop() for _ in range(min(size, len(self._rows)))]

    def fetchall(self) -> list[Any]:
        return self.fetchmany(len(self._rows))

    def close(self) -> None:
        self._rows = []


class _Connection:
    def __init__(self, path: str | None) -> None:
        with ExitStack() as stack:
            self._engine = stack.enter_context(closing(Engine()))
            stack.enter_context(file.reading(self._engine, file.path_of(path)))
            self.close = stack.pop_all().close

    def cursor(self) -> _Cursor:
        return _Cursor(self._engine)

    def commit(self) -> None:
        """Nothing is ever written."""

    rollback = commit


class _Compiler(SQLCompiler):
    def limit_clause(self, select: Any, **options: Any) -> str:
        # The default writes LIMIT -1 before a lone OFFSET, which DuckDB refuses.
        return super().limit_clause(select, **options).replace("LIMIT -1", "")  # type: ignore[no-untyped-call]

    def visit_floordiv_binary(self, binary: Any, operator: Any, **options: Any) -> str:
        # DuckDB's / always gives a float, and its // rounds towards zero.
        floor = super().visit_floordiv_binary(binary, operator, **options)  # type: ignore[no-untyped-call]
        return f"CAST({floor} AS BIGINT)" if isinstance(binary.type, types.Integer) else floor


class _TypeCompiler(GenericTypeCompiler):
    """DuckDB's FLOAT has seven digits and its bare NUMERIC three decimals, so casts to them would round."""

    def visit_float(self, type_: Any, **_: Any) -> str:
        return "DOUBLE"

    def visit_numeric(self, type_: Any, **options: Any) -> str:
        return "DOUBLE" if type_.precision is None else super().visit_numeric(type_, **options)


class _Bytes(types.LargeBinary):
    def bind_processor(self, dialect: Any) -> None:
        """DuckDB takes bytes as they are, and has no `Binary` to wrap them in."""


class LcwhDialect(DefaultDialect):
    name = "lcwh"
    driver = "duckdb"
    preparer = PGIdentifierPreparer
    statement_compiler = _Compiler
    type_compiler_cls = _TypeCompiler
    colspecs = {types.LargeBinary: _Bytes}  # noqa: RUF012
    supports_statement_cache = True
    supports_native_boolean = True
    supports_native_decimal = True
    div_is_floordiv = False

    def __init__(self, **options: Any) -> None:
        options.setdefault("paramstyle", "numeric_dollar")
        super().__init__(**options)

    @classmethod
    def import_dbapi(cls) -> Any:
        return duckdb

    @classmethod
    def get_pool_class(cls, url: URL) -> Any:
        # An idle pooled connection would lock writers out.
        return NullPool

    def create_connect_args(self, url: URL) -> Any:
        return [url.database], {}

    def connect(self, *arguments: Any, **_: Any) -> Any:
        return _Connection(*arguments)

    def do_execute(self, cursor: Any, statement: str, parameters: Any, context: Any = None) -> None:
        is_ours = context is not None and context.compiled is not None and self.paramstyle == "numeric_dollar"
        cursor.execute(*(_with_equal_parameters_as_one(statement, parameters) if is_ours else (statement, parameters)))

    def get_isolation_level_values(self, dbapi_connection: Any) -> Any:
        # No writer can come between a connection's queries, so each level is met.
        return ["AUTOCOMMIT", "READ COMMITTED", "READ UNCOMMITTED", "REPEATABLE READ", "SERIALIZABLE"]

    def get_isolation_level(self, dbapi_connection: Any) -> Any:
        return "SERIALIZABLE"

    def set_isolation_level(self, dbapi_connection: Any, level: Any) -> None:
        """All levels are alike here."""

    def _get_default_schema_name(self, connection: Connection) -> str:
        return "main"

    def get_schema_names(self, connection: Connection, **_: Any) -> list[str]:
        return ["main"]

    def get_table_names(self, connection: Connection, schema: str | None = None, **_: Any) -> list[str]:
        return _names(connection, "table")

    def get_view_names(self, connection: Connection, schema: str | None = None, **_: Any) -> list[str]:
        return _names(connection, "view")

    def has_table(self, connection: Connection, table_name: str, schema: str | None = None, **_: Any) -> bool:
        return table_name in _names(connection, "table") + _names(connection, "view")

    def get_columns(self, connection: Connection, table_name: str, schema: str | None = None, **_: Any) -> Any:
        return [
            {
                "name": row.column,
                "type": _type(row.type),
                "nullable": True,
                "default": None,
                "comment": row.description,
            }
            for row in _described(connection, _COLUMNS, table_name)
        ]

    def get_table_comment(self, connection: Connection, table_name: str, schema: str | None = None, **_: Any) -> Any:
        return {"text": _described(connection, _RELATIONS, table_name)[0].description}

    def get_pk_constraint(self, *_: Any, **__: Any) -> Any:
        return {"name": None, "constrained_columns": []}

    def get_foreign_keys(self, *_: Any, **__: Any) -> Any:
        return []

    get_indexes = get_unique_constraints = get_check_constraints = get_foreign_keys


_COLUMNS, _RELATIONS = schema.COLUMNS, schema.RELATIONS


def _with_equal_parameters_as_one(statement: str, parameters: Sequence[Any]) -> tuple[str, list[Any]]:
    """Only then does DuckDB see the same expression in the select list and in GROUP BY."""
    numbered: dict[object, tuple[int, Any]] = {}

    def renumber(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0]
        value = parameters[int(found[1]) - 1]
        key = repr(value) if isinstance(value, int | float | str) else found[1].encode()
        return f"${numbered.setdefault(key, (len(numbered) + 1, value))[0]}"

    return _TEXT_OR_PARAMETER.sub(renumber, statement), [value for _, value in numbered.values()]


def _names(connection: Connection, kind: str) -> list[str]:
    query = text(f"select relation from ({_RELATIONS}) where kind = :kind order by relation")
    return list(connection.scalars(query, {"kind": kind}))


def _described(connection: Connection, catalogue: str, name: str) -> list[Any]:
    rows = list(connection.execute(text(f"from ({catalogue}) where relation = :name"), {"name": name}))
    if not rows:
        raise exc.NoSuchTableError(name)
    return rows


def _type(name: str) -> Any:
    return types.ARRAY(_type(name[:-2])) if name.endswith("[]") else _TYPES.get(name, types.String)()
