"""Everything that was given, as one table that remembers where each row came from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lcwh.errors import LcwhError, unknown_name
from lcwh.ingest.files.columns import Column
from lcwh.ingest.files.groups import Flags, Floats, Indices
from lcwh.ingest.files.headers import FULL_NAME
from lcwh.ingest.files.numbers import Notation, could_be_grouped, decimal_marks
from lcwh.metrics import words_of


@dataclass(frozen=True)
class Part:
    """A file, one of its several sheets, or a run."""

    columns: list[Column]
    origin: str = ""
    # What tells its rows from those of other parts.
    name: str = ""
    sheet: str = ""
    # Where the row of a given index came from.
    place: Callable[[int], str] = lambda index: f"row {index + 1}"
    # How many numbers of each name found no place in a row.
    unplaced: Mapping[str, int] = field(default_factory=dict)
    is_run: bool = False
    is_unfinished: bool = False

    @property
    def n_rows(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    @cached_property
    def folded_names(self) -> set[str]:
        return {column.name.casefold() for column in self.columns}


@dataclass(frozen=True)
class Table:
    origin: str
    columns: list[Column]
    parts: Sequence[Part]
    part_of_row: Indices
    row_in_part: Indices
    # The name of each row's part, if there are several.
    part: Column | None = None
    # The rows that were taken out, with the reason.
    set_aside: tuple[tuple[str, "Table"], ...] = ()

    @property
    def n_rows(self) -> int:
        return len(self.part_of_row)

    @property
    def holds_runs(self) -> bool:
        return any(part.is_run for part in self.parts)

    def take(self, rows: Indices) -> "Table":
        return replace(
            self,
            columns=[column.take(rows) for column in self.columns],
            part_of_row=self.part_of_row[rows],
            row_in_part=self.row_in_part[rows],
            part=self.part and self.part.take(rows),
        )

    def without(self, is_out: Flags, reason: str) -> "Table":
        if not is_out.any():
            return self
        out = replace(self.take(np.flatnonzero(is_out)), set_aside=())
        return replace(self.take(np.flatnonzero(~is_out)), set_aside=(*self.set_aside, (reason, out)))

    def lacks(self, column: Column) -> Flags:
        """The rows of the parts that do not have the column, where others do."""
        has_it = np.array([column.name.casefold() in part.folded_names for part in self.parts])
        return ~has_it[self.part_of_row] & has_it.any()

    def named(self, wanted: str) -> Column | None:
        """In any spelling."""
        columns = [*self.columns, *filter(None, [self.part])]
        exact = [column for column in columns if column.name == wanted]
        return next(iter(exact or (column for column in columns if words_of(column.name) == words_of(wanted))), None)

    def find(self, wanted: str) -> Column:
        """By name or, failing that, by position from 1."""
        if column := self.named(wanted):
            return column
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.columns):
            return self.columns[int(wanted) - 1]
        names = [column.name for column in [*self.columns, self.part] if column]
        raise self.refusal(str(unknown_name("column", wanted, names)))

    def run_name(self, row: int) -> str:
        names = self.named("run name") or self.named(FULL_NAME)
        return names.text_at(row) if names else self.parts[self.part_of_row[row]].name

    def refusal(self, message: str) -> LcwhError:
        return LcwhError(f"{self.origin}: {message} Nothing was loaded.")

    def place(self, row: int) -> str:
        part = self.parts[self.part_of_row[row]]
        return f"{part.origin}, {part.place(int(self.row_in_part[row]))}"

    def refuse_cell(self, column: Column, is_bad: Flags, complaint: str) -> None:
        """Raise an error for the first bad row, if there is one."""
        if is_bad.any():
            row = int(is_bad.argmax())
            shown = f'"{cell[:60]}"' if (cell := column.text_at(row)) else "the empty cell"
            raise LcwhError(f"{self.place(row)}: {shown} in column {column} {complaint}. Nothing was loaded.")

    def numbers(self, column: Column, is_size: bool = False) -> Floats:
        """NaN where a cell holds none."""
        notation = self.notation(column, is_size)
        plain = column.plain_numbers() if notation.decimal == "." else None
        return column.parsed(notation.value) if plain is None else plain

    def checked_numbers(self, column: Column) -> Floats:
        """NaN where a cell is missing. Any other text is refused."""
        values = self.numbers(column)
        if np.isnan(values).any():
            self.refuse_cell(column, np.isnan(values) & column.is_filled, "is not a number")
        return values

    def notation(self, column: Column, is_size: bool = False) -> Notation:
        """The one that the column, or else the table, shows."""
        marks = decimal_marks(column.cells) if column.is_text else {"."}
        if len(marks) != 1 and any("." in cell or "," in cell for cell in column.cells):
            marks = self._decimal_marks
            comma, point = (could_be_grouped(column.cells, mark) for mark in ",.")
            # A count has no decimals, so in "500, 1.000, 2.000" the point could well group thousands.
            is_doubtful = is_size and point and not comma and any(cell.isdigit() for cell in column.cells)
            if (is_doubtful and marks != {","}) or (comma and not is_size and len(marks) != 1):
                raise self.refusal(
                    f'"{point if is_doubtful else comma}" in column {column} could have decimals or a thousands'
                    " separator. Save the numbers without thousands separators, and with a decimal point."
                )
            if is_size and comma:
                marks = {"."}
        return Notation("," if marks == {","} else ".", is_size)

    @cached_property
    def _decimal_marks(self) -> set[str]:
        return decimal_marks(cell for column in self.columns if column.is_numeric for cell in column.cells[:200])
