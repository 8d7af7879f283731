"""Sharing the rows of one call among the cores."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any

import pyarrow as pa

from lcwh.udfs.helpers import on_all_cores


@dataclass(frozen=True)
class _Rows:
    columns: list[pa.ChunkedArray]

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickled slice holds all that it was cut from.
        return _Rows, ([pa.chunked_array([pa.concat_arrays(column.chunks)]) for column in self.columns],)


def in_parts(adapter: Callable[..., pa.Array], n_rows: int) -> Callable[..., pa.Array]:
    @wraps(adapter)
    def shared(*columns: pa.ChunkedArray) -> pa.Array:
        starts = range(0, len(columns[0]), n_rows)
        if len(columns[0]) < n_rows // 8:
            return adapter(*columns)
        parts = [_Rows([column[start : start + n_rows] for column in columns]) for start in starts]
        # Curves come in the order of their length, and the cores finish together if the long ones go first.
        return pa.concat_arrays(on_all_cores(partial(_apply, adapter), parts[::-1])[::-1])

    return shared


def _apply(adapter: Callable[..., pa.Array], rows: _Rows) -> pa.Array:
    return adapter(*rows.columns)
