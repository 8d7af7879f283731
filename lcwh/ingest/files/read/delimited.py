"""CSV and its kin, and where a table begins below titles and notes."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from io import BytesIO, TextIOWrapper
from itertools import islice
from typing import NamedTuple

import pyarrow as pa
from pyarrow import csv as arrow_csv

from lcwh.errors import LcwhError
from lcwh.ingest.files.columns import Column
from lcwh.ingest.files.limits import MAX_COLUMNS
from lcwh.ingest.files.table import Part

N_HEAD_ROWS = 200
_BLOCK_BYTES = 1 << 22
_LINE_OF_SPACES = re.compile(rb"\n  *(?=[\r\n]|\Z)")


class BadLine(LcwhError):
    """Its message begins with the line's number."""


class _Head(NamedTuple):
    delimiter: str
    names: list[str]
    header_line: int
    rows_below: list[list[str]]

    @property
    def fit(self) -> tuple[int, int]:
        """Decimal commas split the data but not the header, so the two must agree."""
        has_names = any(letter.isalpha() for name in self.names for letter in name)
        n_agreeing = sum(len(row) == len(self.names) for row in self.rows_below)
        return (n_agreeing * len(self.names) if has_names and len(self.names) > 1 else 0), len(self.names)

    def type_of(self, position: int) -> pa.DataType:
        """Names and sizes recur in a long table, and take far less memory as codes."""
        n_distinct = len({row[position] for row in self.rows_below if position < len(row)})
        return pa.dictionary(pa.int32(), pa.string()) if 2 * n_distinct < len(self.rows_below) else pa.string()


def header_index(rows: Sequence[Sequence[str]]) -> int:
    """The first row that is about as full as the rows of data, which passes over titles and notes."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = Counter(n for n in filled[len(filled) // 3 :] or filled if n).most_common(1)
    n_usual = usual[0][0] if usual else max(filled)
    if n_usual > MAX_COLUMNS:
        raise LcwhError(f"it has more than {MAX_COLUMNS:,} columns. Save it with a row per score.")
    width = Counter(len(row) for row, n in zip(rows, filled, strict=True) if n >= n_usual).most_common(1)[0][0]
    for index, row in enumerate(rows):
        is_note = row and row[0].startswith("#") and len(row) != width
        unnamed_first = bool(row) and not row[0].strip()
        if filled[index] + unnamed_first >= n_usual and filled[index] and not is_note:
            return index
    return 0


def read_delimited(utf8: bytes) -> Part:
    content = _LINE_OF_SPACES.sub(b"\n", utf8)
    head = max((_head(content, delimiter) for delimiter in ";\t|,"), key=lambda head: head.fit)
    if b'"' in content:
        # Arrow takes a quote for one only at the very start of a cell.
        content = re.sub(f'[{head.delimiter}] +"(?!")'.encode(), f'{head.delimiter}"'.encode(), content)

    def rows() -> Iterator[tuple[int, list[str]]]:
        return ((line, row) for line, row in _records(content, head.delimiter) if line > head.header_line and row)

    def place(index: int) -> str:
        return f"line {next(islice((line for line, _ in rows()), index, None), '?')}"

    first_row = next(filter(None, head.rows_below), None)
    if first_row is None:
        return Part([Column.of(name, []) for name in head.names])
    # Some programs end each row but the header with a delimiter.
    has_spare_end = len(first_row) == len(head.names) + 1 and not any(row[-1] for row in head.rows_below if row)
    keys = [str(position) for position in range(len(head.names) + has_spare_end)]
    try:
        cells = arrow_csv.read_csv(
            pa.BufferReader(content),
            arrow_csv.ReadOptions(skip_rows=head.header_line, column_names=keys, block_size=_BLOCK_BYTES),
            arrow_csv.ParseOptions(delimiter=head.delimiter, newlines_in_values=b'"' in content),
            arrow_csv.ConvertOptions(
                column_types={key: head.type_of(int(key)) for key in keys}, null_values=[""], strings_can_be_null=True
            ),
        )
    except pa.ArrowInvalid as error:
        for line, row in rows():
            if len(row) != len(keys):
                raise BadLine(f"line {line}: expected {len(keys)} cells but found {len(row)}.") from error
        raise
    return Part(list(map(Column, head.names, cells.columns)), place=place)


def _records(content: bytes, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    lines = TextIOWrapper(BytesIO(content), encoding="utf-8", newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, row) for row in reader)


def _head(content: bytes, delimiter: str) -> _Head:
    lines, rows = zip(*islice(_records(content, delimiter), N_HEAD_ROWS), strict=True)
    start = header_index(rows)
    return _Head(delimiter, rows[start], lines[start], list(rows[start + 1 :]))
