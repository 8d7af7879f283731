"""The tables in a file of each format."""

import csv
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import duckdb
import numpy as np
import pyarrow as pa

from lcwh.errors import LcwhError
from lcwh.ingest.files import limits
from lcwh.ingest.files.columns import Column, cell_text
from lcwh.ingest.files.limits import MAX_COLUMNS
from lcwh.ingest.files.read import nested
from lcwh.ingest.files.read.delimited import N_HEAD_ROWS, BadLine, header_index, read_delimited
from lcwh.ingest.files.table import Part

SUFFIXES = (".csv", ".tsv", ".parquet", ".json", ".jsonl", ".ndjson", ".xlsx", ".npz")
SKLEARN_ARRAYS = ("train_sizes", "train_scores", "test_scores", "fit_times", "score_times")
_JSON_START = re.compile(rb'\s*(\{\s*["}]|\[\s*[\[\]{])')
_PARSERS_ERRORS = (duckdb.Error, pa.ArrowException, csv.Error, BadZipFile, ValueError, OSError, RecursionError)


@contextmanager
def unreadable(origin: str) -> Iterator[None]:
    """Whatever a parser raises becomes a message that names the input."""
    try:
        yield
    except MemoryError as error:
        raise LcwhError(f"{origin} does not fit in memory. Leave out columns or rows. Nothing was loaded.") from error
    except BadLine as error:
        raise LcwhError(f"{origin}, {error} Nothing was loaded.") from error
    except (LcwhError, *_PARSERS_ERRORS) as error:
        cause = re.sub(r"^[\w ]+ Error: ", "", " ".join(str(error).splitlines()[:2]))[:300].rstrip(".")
        raise LcwhError(f"{origin}: {cause}. Nothing was loaded.") from error


def content_of(path: Path) -> bytes:
    """JSON that is too large is refused unread."""
    with path.open("rb") as file:
        if _JSON_START.match(file.peek()):
            limits.check_bytes(path.stat().st_size)
    return path.read_bytes()


def read_file(content: bytes) -> list[Part]:
    """A file's tables: one, or one for each sheet. A sheet has its name only if there are several."""
    if content.startswith(b"PAR1"):
        return [_read_parquet(content)]
    if content.startswith(b"PK\x03\x04"):
        return _read_archive(content)
    text = as_utf8(content)
    if b"\0" in text:
        raise LcwhError("this is not text, Parquet, xlsx or npz.")
    if not text or text.isspace():
        return [Part([])]
    return [_read_json(text.decode()) if _JSON_START.match(text) else read_delimited(text)]


def as_utf8(content: bytes) -> bytes:
    # ASCII is UTF-8 as it stands, and importing ftfy would add a tenth to a small command.
    if content.isascii():
        return content
    from ftfy import guess_bytes

    return guess_bytes(content)[0].removeprefix("\ufeff").encode(errors="replace")


def _read_json(text: str) -> Part:
    limits.check_bytes(len(text))
    values, position = [], 0
    # One document, or one on each line.
    while start := re.compile(r"\S").search(text, position):
        value, position = json.JSONDecoder(object_pairs_hook=_without_repeated_keys).raw_decode(text, start.start())
        values.append(value)
    if len(values) == 1 and _is_tensorboards(values[0]):
        values = [dict(zip(("Wall time", "Step", "Value"), event, strict=True)) for event in values[0]]
    return _from_nested(values)


def _is_tensorboards(value: Any) -> bool:
    """Its download is a list of [seconds since 1970, step, value]."""
    return isinstance(value, list) and all(
        isinstance(event, list) and len(event) == 3 and isinstance(event[0], int | float) and event[0] > 1e9
        for event in value
    )


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        for key, value in pairs:
            if value != fields[key] and value is not fields[key]:
                raise LcwhError(f'the key "{key}" occurs twice in one object. Put its values in a list.')
    return fields


def _read_archive(content: bytes) -> list[Part]:
    with ZipFile(BytesIO(content)) as archive:
        limits.check_archive(archive)
        is_npz = all(name.endswith(".npy") for name in archive.namelist())
    if not is_npz:
        return _read_sheets(content)
    with np.load(BytesIO(content)) as arrays:
        names = SKLEARN_ARRAYS if all(name.startswith("arr_") for name in arrays) else list(arrays)
        return [_from_nested({name: array.tolist() for name, array in zip(names, arrays.values(), strict=False)})]


def _read_sheets(content: bytes) -> list[Part]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = {name: _unmerged(book.get_sheet_by_name(name, load_merged_cells=True)) for name in visible}
    except CalamineError as error:
        raise LcwhError(f"this archive is neither xlsx nor npz ({error}).") from error
    filled = {name: rows for name, rows in sheets.items() if len(rows) > 1 and len(rows[0]) > 1}
    parts = [replace(_from_sheet(rows), sheet=name if len(filled) > 1 else "") for name, rows in filled.items()]
    return parts or [Part([])]


def _unmerged(sheet: Any) -> list[list[Any]]:
    """A name that is merged over several rows holds for each of them."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _from_sheet(cells: list[list[Any]]) -> Part:
    columns = [column for column in zip(*cells, strict=True) if any(value != "" for value in column)]
    if not columns:
        return Part([])
    head = [list(map(cell_text, row)) for row in islice(zip(*columns, strict=True), N_HEAD_ROWS)]
    start = header_index(head)
    return Part(
        [Column.of(name, column[start + 1 :]) for name, column in zip(head[start], columns, strict=True)],
        place=lambda index: f"row {start + index + 2}",
    )


def _from_nested(value: Any) -> Part:
    rows = list(islice(nested.flatten(value), limits.MAX_VALUES + 1))
    return replace(from_records(rows), unplaced=nested.unplaced(value, rows))


def from_records(rows: list[nested.Row]) -> Part:
    limits.check_values(len(rows))
    names = list(dict.fromkeys(name for row in rows for name in row))
    if len(names) > MAX_COLUMNS:
        raise LcwhError(f"it holds {len(names):,} named values, where a table has 2 to {MAX_COLUMNS:,}.")
    limits.check_cells(len(rows) * len(names))
    columns = [Column.of(name, [row.get(name) for row in rows]) for name in names]
    return Part(columns, place=lambda index: f"record {index + 1}")


def _read_parquet(content: bytes) -> Part:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pa.BufferReader(content))
    if not any(pa.types.is_nested(field.type) for field in file.schema_arrow):
        cells = file.read()
        return Part(list(map(_from_typed, cells.column_names, cells.columns)))
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    limits.check_values(sum(group.column(index).num_values for group in groups for index in range(group.num_columns)))
    return _from_nested(file.read().to_pylist(maps_as_pydicts="strict"))


def _from_typed(name: str, values: pa.ChunkedArray) -> Column:
    if pa.types.is_integer(values.type):
        return Column(name, values)
    if pa.types.is_floating(values.type):
        return Column(name, values.cast(pa.float64()))
    try:
        return Column(name, values.cast(pa.string()))
    except pa.ArrowException:
        return Column.of(name, values.to_pylist())
