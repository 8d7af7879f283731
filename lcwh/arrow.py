"""NumPy to Arrow and back.

Built from buffers because `pyarrow.array` and `to_numpy` import pandas, which takes longer than a whole
small command.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def _bitmap(flags: NDArray[np.bool_]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def to_arrow(values: Any) -> pa.Array:
    """NaN and None become NULL. A mapping becomes a struct, and Python objects are taken to be text."""
    if isinstance(values, pa.Array):
        return values
    if isinstance(values, Mapping):
        return pa.StructArray.from_arrays([to_arrow(field) for field in values.values()], list(values))
    if isinstance(values, list) and values and isinstance(values[0], bytes):
        return _strings(pa.large_binary(), values)
    values = np.ascontiguousarray(values)
    if values.dtype.kind in "OU":
        return _text(values.tolist())
    if values.dtype == bool:
        return pa.Array.from_buffers(pa.bool_(), len(values), [None, _bitmap(values)])
    buffers = [_bitmap(~np.isnan(values)) if values.dtype.kind == "f" else None, pa.py_buffer(values)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def _text(texts: list[str | None]) -> pa.Array:
    codes = {text: code for code, text in enumerate(dict.fromkeys(texts))}
    valid = np.array([text is not None for text in codes], dtype=bool)
    distinct = _strings(pa.large_string(), [(text or "").encode() for text in codes], _bitmap(valid)).cast(pa.string())
    return distinct.take(to_arrow(np.fromiter(map(codes.__getitem__, texts), np.int32, len(texts))))


def _strings(kind: pa.DataType, encoded: list[bytes], validity: pa.Buffer | None = None) -> pa.Array:
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    return pa.Array.from_buffers(kind, len(encoded), [validity, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))])


def to_lists(values: Any, lengths: NDArray[np.int64], is_null: NDArray[np.bool_]) -> pa.Array:
    """Cut `values` into consecutive lists."""
    offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    return pa.ListArray.from_arrays(to_arrow(offsets), to_arrow(values), mask=to_arrow(is_null))


def to_table(columns: Mapping[str, Any]) -> pa.Table:
    return pa.Table.from_arrays([to_arrow(column) for column in columns.values()], list(columns))


def to_floats(column: pa.Array | pa.ChunkedArray) -> NDArray[np.float64]:
    """A column of numbers or booleans as floats, with NaN for NULL."""
    array = (column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column).cast(pa.float64())
    if not len(array):
        return np.empty(0)
    validity, data = array.buffers()
    window = slice(array.offset, array.offset + len(array))
    values = np.frombuffer(data, dtype=np.float64, count=window.stop)[window]
    if not array.null_count:
        return values
    return np.where(np.unpackbits(np.frombuffer(validity, np.uint8), bitorder="little")[window], values, np.nan)
