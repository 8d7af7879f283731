"""Everything that was given, as one temporary table whose columns are known by name and by a sample."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple
from zipfile import BadZipFile

import duckdb

from lcwh.errors import LcwhError, unknown_name
from lcwh.ingest.files import numbers
from lcwh.ingest.files.formats import Raw
from lcwh.metrics import words_of
from lcwh.quoting import literal

_SAMPLED_ROWS = 1000


@dataclass(frozen=True)
class Column:
    name: str
    sql: str
    is_text: bool = field(compare=False)
    # The cells of a sample of the rows, without the missing ones.
    cells: list[str] = field(compare=False)
    varies: bool = field(compare=False)

    @cached_property
    def is_numeric(self) -> bool:
        """Most cells are enough, so that a typo is reported rather than making the column a label."""
        return 2 * sum(map(numbers.looks_numeric, self.cells)) >= max(len(self.cells), 1)

    @property
    def is_unnamed(self) -> bool:
        return bool(re.fullmatch(r"column \d+|Unnamed: \d+|index", self.name))

    def __str__(self) -> str:
        return f'"{self.name}"'


class Part(NamedTuple):
    """A file, or one of its several sheets."""

    origin: str
    name: str
    raw: Raw
    sheet: str = ""


@contextmanager
def unreadable(origin: str) -> Iterator[None]:
    """Whatever a parser raises becomes a message that names the input."""
    try:
        yield
    except (LcwhError, duckdb.Error, ValueError, csv.Error, BadZipFile, RecursionError) as error:
        message = str(error)
        if found := re.search(r"(?s)CSV Error on Line: (\d+).*?Columns: (\d+) Found: (\d+)", message):
            where, message = f", line {found[1]}", f"expected {found[2]} cells but found {found[3]}."
        else:
            lines = [line for line in message.splitlines() if line.strip() and not line.startswith("Original")]
            where, message = "", " ".join(lines[:2]).removeprefix("Invalid Input Error: ")[:300].rstrip(".") + "."
        raise LcwhError(f"{origin}{where}: {message} Nothing was loaded.") from error


class Table:
    """The temporary table `given`. With several parts, a last column names each row's part."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, parts: Sequence[Part]) -> None:
        self.connection, self.parts = connection, parts
        self.origin = parts[0].origin + (f" and {len(parts) - 1} more" if len(parts) > 1 else "")
        self.n_blanked_rows, self.names_learners = 0, False
        self._names: dict[str, str] = {}
        # The parts that have each column.
        self._owners: defaultdict[str, set[int]] = defaultdict(set)
        self._counts = [self._add(index, part.origin, part.name, part.raw) for index, part in enumerate(parts)]
        self._describe()

    @property
    def n_rows(self) -> int:
        return sum(self._counts)

    def _add(self, index: int, origin: str, short_name: str, raw: Raw) -> int:
        is_alone = len(self.parts) == 1
        if not is_alone:
            self._names.setdefault("\0", "file")
        selected = [] if is_alone else [f"{literal(short_name)} as f0"]
        seen: Counter[str] = Counter()
        for position, given in enumerate(raw.names):
            name = " ".join(given.split()) or f"column {position + 1}"
            seen[key := name.casefold()] += 1
            if seen[key] > 1:
                raise LcwhError(f'{origin} has two columns named "{name}". Rename one. Nothing was loaded.')
            is_new = key not in self._names
            self._names.setdefault(key, name)
            column = f"f{list(self._names).index(key)}"
            self._owners[column].add(index)
            if is_new and index:
                self.connection.execute(f"alter table given add column {column} varchar")
            selected.append(f"c{position}{'' if is_alone else '::varchar'} as {column}")
        action = "insert into given by name" if index else "create or replace temp table given as"
        with unreadable(origin):
            return int(self.one(f"{action} select {', '.join(selected)} from ({raw.query})")[0])

    def _describe(self) -> None:
        rows = self.connection.sql("from given")
        spans = self.one("select " + ", ".join(f"min({name}) < max({name})" for name in rows.columns) + " from given")
        stride = max(self.n_rows // _SAMPLED_ROWS, 1)
        sample = self.all(f"select columns(*)::varchar from given where hash(rowid) % {stride} = 0")
        self.columns = [
            Column(
                name,
                sql,
                kind.id == "varchar",
                [row[i].strip() for row in sample if not numbers.is_missing(row[i])],
                bool(span),
            )
            for i, (name, sql, kind, span) in enumerate(
                zip(self._names.values(), rows.columns, rows.types, spans, strict=True)
            )
        ]
        self.part = self.columns.pop(0) if len(self.parts) > 1 else None

    def blank_rows(self, condition: str) -> None:
        """Emptied rather than deleted, so that later rows keep their line numbers."""
        emptied = ", ".join(f"{column.sql} = null" for column in self.columns)
        self.n_blanked_rows += self.one(f"update given set {emptied} where {condition}")[0]
        self._describe()

    def is_partial(self, column: Column) -> bool:
        """Whether some of the parts lack it."""
        return 0 < len(self._owners[column.sql]) < len(self.parts)

    def n_rows_without(self, column: Column) -> int:
        """In the parts that lack it."""
        owners = self._owners[column.sql]
        return sum(count for index, count in enumerate(self._counts) if index not in owners) if owners else 0

    def name_learners_after_parts(self, learner: Column) -> None:
        """In the parts that lack the learner's column."""
        if self.part and self.is_partial(learner):
            owners = ", ".join(literal(self.parts[index].name) for index in self._owners[learner.sql])
            self.connection.execute(
                f"update given set {learner.sql} = {self.part.sql} where {self.part.sql} not in ({owners})"
            )
            self.names_learners = True

    def all(self, query: str) -> list[Any]:
        return self.connection.execute(query).fetchall()

    def one(self, query: str) -> Any:
        return self.all(query)[0]

    def find(self, wanted: str) -> Column:
        """By name in any spelling or, failing that, by position from 1."""
        columns = [*self.columns, *filter(None, [self.part])]
        for same in (lambda name: name == wanted, lambda name: words_of(name) == words_of(wanted)):
            if matches := [column for column in columns if same(column.name)]:
                return matches[0]
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.columns):
            return self.columns[int(wanted) - 1]
        raise self.refusal(str(unknown_name("column", wanted, [column.name for column in columns])))

    def refusal(self, message: str) -> LcwhError:
        return LcwhError(f"{self.origin}: {message} Nothing was loaded.")

    def refuse_cell(self, column: Column, condition: str, complaint: str) -> None:
        """Raise an error for the first row that meets the condition, if any does."""
        first = f"select rowid - (select min(rowid) from given), {column.sql} from given where {condition}"
        for index, cell in self.all(f"{first} order by rowid limit 1"):
            part = 0
            while index >= self._counts[part]:
                index, part = index - self._counts[part], part + 1
            origin, _, raw, _ = self.parts[part]
            shown = "the empty cell" if cell is None else f'"{str(cell)[:60]}"'
            raise LcwhError(
                f"{origin}, {raw.place(index)}: {shown} in column {column} {complaint}. Nothing was loaded."
            )

    @cached_property
    def _decimal_marks(self) -> set[str]:
        return numbers.decimal_marks(
            cell for column in self.columns if column.is_numeric for cell in column.cells[:200]
        )

    def number(self, column: Column, is_size: bool = False, part: int = 1) -> str:
        """SQL for a column's numbers, in the notation that the column, or else the table, shows."""
        if not column.is_text:
            return f"try_cast({column.sql} as double)"
        marks = numbers.decimal_marks(column.cells)
        if len(marks) != 1:
            marks = self._decimal_marks
            comma, point = (numbers.could_be_grouped(column.cells, mark) for mark in ",.")
            # A count has no decimals, so in "500, 1.000, 2.000" the point could well group thousands.
            is_doubtful = is_size and point and not comma and any(cell.isdigit() for cell in column.cells)
            if (is_doubtful and marks != {","}) or (comma and not is_size and len(marks) != 1):
                raise self.refusal(
                    f'"{point if is_doubtful else comma}" in column {column} could have decimals or a thousands'
                    " separator. Save the numbers without thousands separators, and with a decimal point."
                )
            if is_size and comma:
                marks = {"."}
        return numbers.Notation("," if marks == {","} else ".", is_size).value(column.sql, part)

    def turn_headers_into_sizes(self, wide: list[Column]) -> None:
        """From a column per size to a row per size."""
        others = [column for column in [*filter(None, [self.part]), *self.columns] if column not in wide]
        for column in wide:
            self.refuse_cell(column, f"{self.number(column)} is null and {has_content(column)}", "is not a number")
        sizes = ", ".join(literal(column.name) for column in wide)
        values = ", ".join(self.number(column) for column in wide)
        kept = "".join(f"{column.sql}, " for column in others)
        self.connection.execute(
            f"create or replace temp table given as select {kept} unnest([{sizes}]) as s, unnest([{values}]) as"
            f" v from given"
        )
        self._names = {column.sql: column.name for column in others} | {"s": "train_size", "v": "value"}
        self._counts = [count * len(wide) for count in self._counts]
        self._describe()


def has_content(column: Column) -> str:
    return f"coalesce(lower({numbers.trimmed(column.sql)}), '') not in {numbers.MISSING}"


def listing(columns: Sequence[Column]) -> str:
    return ", ".join(map(str, columns[:8])) + (", ..." if len(columns) > 8 else "")
