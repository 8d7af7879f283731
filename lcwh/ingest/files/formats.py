"""Each file format and in-memory container as a raw table in DuckDB."""

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from lcwh.errors import LcwhError
from lcwh.ingest.files import limits, nested
from lcwh.ingest.files.limits import MAX_COLUMNS
from lcwh.ingest.source import offer
from lcwh.quoting import identifier, literal

SUFFIXES = (".csv", ".tsv", ".parquet", ".json", ".jsonl", ".ndjson", ".xlsx", ".npz")
_HEAD_BYTES = 1 << 20
SKLEARN_ARRAYS = ("train_sizes", "train_scores", "test_scores", "fit_times", "score_times")
# A query names its columns in memory, so no two may ever share a name.
_serial_numbers = count()


@dataclass(frozen=True)
class Raw:
    """A query whose columns c0, c1... go by `names`. `place` says where its row of a given index came from."""

    connection: DuckDBPyConnection
    query: str
    names: list[str]
    place: Callable[[int], str] = lambda index: f"row {index + 1}"
    # How many numbers of each name found no place in a row.
    unplaced: Mapping[str, int] = field(default_factory=dict)


def read_file(connection: DuckDBPyConnection, path: Path, scratch: Path) -> list[tuple[str, Raw]]:
    """A file's tables: one, or one for each sheet. A sheet has its name only if there are several."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if head.startswith(b"PAR1"):
        return [("", _read_parquet(connection, path))]
    if head.startswith(b"PK\x03\x04"):
        return _read_archive(connection, path)
    text = _as_utf8(path, head, scratch)
    with text.open(encoding="utf-8-sig", errors="replace") as file:
        is_json = re.match(r'\s*(\{\s*["}]|\[\s*[\[\]{])', file.read(1000))
    return [("", _read_json(connection, text) if is_json else _read_delimited(connection, text))]


def _exact(path: Path) -> str:
    """DuckDB would take the brackets of "run[1].csv" for a pattern."""
    return literal(re.sub(r"([*?\[])", r"[\1]", str(path.absolute())))


def _as_utf8(path: Path, head: bytes, scratch: Path) -> Path:
    from charset_normalizer import from_bytes

    # Whole lines, so that no character is cut in two.
    sample = head if b"\0" in head or len(head) < _HEAD_BYTES else head.rpartition(b"\n")[0]
    guess = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if guess is None or (b"\0" in head and guess.encoding != "utf_16"):
        raise LcwhError("this is not text, Parquet, xlsx or npz.")
    # DuckDB refuses mixed line ends and lines of spaces. A large file was written by a program, and has neither.
    if guess.encoding == "utf_8" and len(head) == _HEAD_BYTES:
        return path
    copy = scratch / f"{len(list(scratch.iterdir()))}.txt"
    copy.write_text(re.sub(r"(?m)^ +$", "", path.read_text(encoding=guess.encoding)), encoding="utf-8")
    return copy


def _header_index(rows: Sequence[Sequence[str]]) -> int:
    """The first row that is about as full as the rows of data, which passes over titles and notes."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = Counter(n for n in filled[len(filled) // 3 :] if n).most_common(1)
    if not usual:
        raise LcwhError("it holds no rows.")
    if usual[0][0] > MAX_COLUMNS:
        raise LcwhError(f"it has more than {MAX_COLUMNS:,} columns. Save it with a row per score.")
    width = Counter(len(row) for row, n in zip(rows, filled, strict=True) if n >= usual[0][0]).most_common(1)[0][0]
    for index, row in enumerate(rows):
        is_note = row and row[0].startswith("#") and len(row) != width
        unnamed_first = bool(row) and not row[0].strip()
        if filled[index] + unnamed_first >= usual[0][0] and filled[index] and not is_note:
            return index
    return 0


def _read_delimited(connection: DuckDBPyConnection, path: Path) -> Raw:
    def records(delimiter: str) -> Iterable[tuple[int, list[str]]]:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
            yield from ((reader.line_num, row) for row in reader)

    def named_columns(delimiter: str) -> int:
        rows = [row for _, row in islice(records(delimiter), 200)]
        header = rows[_header_index(rows)]
        # Decimal commas split the data but not the header, so the two must agree.
        return len(header) * (sum(len(row) == len(header) for row in rows) - 1) * any(map(_has_letter, header)) + len(
            header
        )

    delimiter = max(";\t|,", key=named_columns)
    head = list(islice(records(delimiter), 200))
    start = _header_index([row for _, row in head])
    header_line, names = head[start]
    columns = {f"c{index}": "varchar" for index in range(len(names))}
    query = f"""from read_csv(
        {_exact(path)}, auto_detect = false, header = false, skip = {header_line}, delim = {literal(delimiter)},
        quote = '"', escape = '"', columns = {columns}, hive_partitioning = false)"""

    def place(index: int) -> str:
        lines = (line for line, row in records(delimiter) if line > header_line and row)
        return f"line {next(islice(lines, index, None), '?')}"

    return Raw(connection, query, names, place)


def _has_letter(text: str) -> bool:
    return any(map(str.isalpha, text))


def _read_json(connection: DuckDBPyConnection, path: Path) -> Raw:
    limits.check_bytes(path.stat().st_size)
    text, values, position = path.read_text(encoding="utf-8-sig"), [], 0
    # One document, or one on each line.
    while start := re.compile(r"\S").search(text, position):
        value, position = json.JSONDecoder(object_pairs_hook=_without_repeated_keys).raw_decode(text, start.start())
        values.append(value)
    return _from_nested(connection, values)


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        for key, value in pairs:
            if value != fields[key] and value is not fields[key]:
                raise LcwhError(f'the key "{key}" occurs twice in one object. Put its values in a list.')
    return fields


def _read_archive(connection: DuckDBPyConnection, path: Path) -> list[tuple[str, Raw]]:
    from zipfile import ZipFile

    with ZipFile(path) as archive:
        limits.check_archive(archive)
        is_npz = all(name.endswith(".npy") for name in archive.namelist())
    if is_npz:
        import numpy as np

        with np.load(path) as arrays:
            names = SKLEARN_ARRAYS if all(name.startswith("arr_") for name in arrays) else list(arrays)
            listed = {name: array.tolist() for name, array in zip(names, arrays.values(), strict=False)}
        return [("", _from_nested(connection, listed))]
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = {name: _unmerged(book.get_sheet_by_name(name, load_merged_cells=True)) for name in book.sheet_names}
    except CalamineError as error:
        raise LcwhError(f"this archive is neither xlsx nor npz ({error}).") from error
    filled = {name: rows for name, rows in sheets.items() if len(rows) > 1 and len(rows[0]) > 1}
    return [(name if len(filled) > 1 else "", _from_sheet(connection, rows)) for name, rows in filled.items()]


def _unmerged(sheet: Any) -> list[list[Any]]:
    """A name that is merged over several rows holds for each of them."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _cell(value: Any) -> str | None:
    if value is None:
        return None
    return str(int(value)) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else str(value)


def _from_sheet(connection: DuckDBPyConnection, cells: list[list[Any]]) -> Raw:
    columns = [column for column in zip(*cells, strict=True) if any(value != "" for value in column)]
    rows = [[_cell(value) or "" for value in row] for row in zip(*columns, strict=True)]
    start = _header_index(rows[:200])
    query = _offer(connection, [column[start + 1 :] for column in columns])
    return Raw(connection, query, rows[start], lambda index: f"row {start + index + 2}")


def _from_nested(connection: DuckDBPyConnection, value: Any) -> Raw:
    rows = list(islice(nested.flatten(value), limits.MAX_VALUES + 1))
    limits.check_values(len(rows))
    names = list(dict.fromkeys(name for row in rows for name in row))
    if not 0 < len(names) <= MAX_COLUMNS:
        raise LcwhError(f"it holds {len(names):,} named values, where a table has 2 to {MAX_COLUMNS:,}.")
    limits.check_cells(len(rows) * len(names))
    query = _offer(connection, [[row.get(name) for row in rows] for name in names])
    return Raw(connection, query, names, lambda index: f"record {index + 1}", nested.unplaced(value, rows))


def _offer(connection: DuckDBPyConnection, columns: Sequence[Sequence[Any]]) -> str:
    import numpy as np

    texts = {f"c{index}": np.array(list(map(_cell, column)), dtype=object) for index, column in enumerate(columns)}
    return offer(connection, f"given_{next(_serial_numbers)}", texts)


def _read_parquet(connection: DuckDBPyConnection, path: Path) -> Raw:
    query = f"from read_parquet({_exact(path)}, hive_partitioning = false)"
    rows = connection.sql(query)
    if any(kind.id in ("list", "array", "struct", "map") for kind in rows.types):
        ((n_values,),) = connection.sql(f"select sum(num_values) from parquet_metadata({_exact(path)})").fetchall()
        limits.check_values(n_values or 0)
        return _from_nested(connection, [dict(zip(rows.columns, row, strict=True)) for row in rows.fetchall()])
    renamed = ", ".join(f"{identifier(name)} as c{index}" for index, name in enumerate(rows.columns))
    return Raw(connection, f"select {renamed} {query}", rows.columns)
