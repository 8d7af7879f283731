"""The user's own Python functions in SQL."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

import duckdb
import duckdb.func
import numpy as np

from lcwh.errors import LcwhError


@dataclass(frozen=True)
class OwnFunction:
    name: str
    function: Callable[..., object]
    returns: str

    def register(self, connection: duckdb.DuckDBPyConnection) -> None:
        connection.create_function(
            self.name,
            self._adapter,
            return_type=connection.sqltype(self.returns),
            null_handling=duckdb.func.SPECIAL,
        )

    # Cached, because DuckDB gives wrong values for a callable that has been collected.
    @cached_property
    def _adapter(self) -> Callable[..., Any]:
        wants_list = _places_of_lists(self.function)

        def call(*arguments):  # type: ignore[no-untyped-def]
            if any(argument is None or argument == [] for argument in arguments):
                return None
            try:
                given = (value if place in wants_list else _argument(value) for place, value in enumerate(arguments))
                return _result(self.function(*given))
            except Exception as error:
                reason = " ".join(str(error).split())
                raise LcwhError(f"Your function {self.name} raised {type(error).__name__}: {reason}") from error

        return call


def _places_of_lists(function: Callable[..., object]) -> set[int]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        # Some built-in functions have no signature.
        return set()
    annotations = (str(getattr(one.annotation, "__name__", one.annotation)).lower() for one in parameters)
    return {place for place, annotation in enumerate(annotations) if annotation.startswith("list")}


def _argument(value: Any) -> Any:
    if isinstance(value, Decimal):
        return float(value)
    is_numbers = isinstance(value, list) and all(isinstance(item, int | float | Decimal | None) for item in value)
    return np.array(value, dtype=float) if is_numbers else value


def _result(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, dict):
        return {name: _result(field) for name, field in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_result, value))
    # NaN is greater than every number in DuckDB, so it would pass any threshold.
    return None if isinstance(value, float) and math.isnan(value) else value
