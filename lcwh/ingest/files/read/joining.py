"""Several parts as one table, in which columns of the same name are one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from lcwh.errors import LcwhError
from lcwh.ingest.files.columns import Column
from lcwh.ingest.files.table import Part, Table


def joined(given: Sequence[Part]) -> Table:
    parts = [_with_tidy_names(part) for part in given]
    lengths = [part.n_rows for part in parts]
    pieces: dict[str, dict[int, Column]] = {}
    for index, part in enumerate(parts):
        for column in part.columns if part.n_rows else []:
            pieces.setdefault(column.name.casefold(), {})[index] = column
    part_of_row = np.repeat(np.arange(len(parts), dtype=np.int32), lengths)
    names = Column.of("file", [part.name for part in parts])
    return Table(
        origin=parts[0].origin + (f" and {len(parts) - 1} more" if len(parts) > 1 else ""),
        columns=[_stacked(by_part, lengths) for by_part in pieces.values()],
        parts=parts,
        part_of_row=part_of_row,
        row_in_part=np.concatenate([np.arange(length, dtype=np.int32) for length in lengths]),
        part=names.take(part_of_row) if len(parts) > 1 else None,
    )


def _with_tidy_names(part: Part) -> Part:
    columns: dict[str, Column] = {}
    for position, column in enumerate(part.columns, start=1):
        name = " ".join(column.name.split()) or f"column {position}"
        if name.casefold() in columns:
            raise LcwhError(f'{part.origin} has two columns named "{name}". Rename one. Nothing was loaded.')
        columns[name.casefold()] = replace(column, name=name)
    return replace(part, columns=list(columns.values()))


def _stacked(by_part: dict[int, Column], lengths: list[int]) -> Column:
    first = next(iter(by_part.values()))
    if len(lengths) == 1:
        return first
    if len({column.values.type for column in by_part.values()}) > 1:
        by_part = {index: column.rewritten(column.texts) for index, column in by_part.items()}
    kind = next(iter(by_part.values())).values.type
    pieces = [by_part[index].values if index in by_part else pa.nulls(n, kind) for index, n in enumerate(lengths)]
    return replace(first, values=pa.chunked_array(pieces, kind))
