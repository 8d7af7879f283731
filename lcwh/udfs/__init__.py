"""Arrow UDFs: the adapters between DuckDB's lists and the kernels.

A function `NAME` under `@udf`, in any module here, is registered as `lcwh_NAME`. Users call it through a macro of
`lcwh/sql/functions`, because UDFs have no default arguments.
"""

import re
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import duckdb

Adapter = TypeVar("Adapter", bound=Callable[..., Any])

LIST, NUMBER, FLAG, TEXT = "double[]", "double", "boolean", "varchar"

# Also keeps the callables alive: DuckDB gives wrong values for one that has been collected.
_declared: dict[str, tuple[Callable[..., Any], list[str], str]] = {}


def udf(*parameters: str, returns: str, rows_per_task: int | None = None) -> Callable[[Adapter], Adapter]:
    """With `rows_per_task`, the rows of a call are shared among the cores, so many at a time."""

    def declare(adapter: Adapter) -> Adapter:
        called: Callable[..., Any] = adapter
        if rows_per_task:
            from lcwh.udfs.sharing import in_parts

            called = in_parts(adapter, rows_per_task)
        _declared[adapter.__name__] = (called, list(parameters), returns)
        return adapter

    return declare


@cache
def modules() -> dict[str, str]:
    """Each UDF's module, found by reading rather than importing, so that a query loads only what it calls."""
    return {
        name: path.stem
        for path in Path(__file__).parent.glob("[a-z]*.py")
        for name in re.findall(r"(?ms)^@udf\(.*?^def (\w+)", path.read_text(encoding="utf-8"))
    }


def register(connection: "duckdb.DuckDBPyConnection", name: str) -> None:
    # Not above, since the processes that help with a call import the adapters too.
    import duckdb.func

    import_module(f"lcwh.udfs.{modules()[name]}")
    adapter, parameters, returns = _declared[name]
    connection.create_function(
        f"lcwh_{name}",
        adapter,
        [connection.sqltype(parameter) for parameter in parameters],
        connection.sqltype(returns),
        type=duckdb.func.ARROW,
        null_handling=duckdb.func.SPECIAL,
    )
