"""Published figures beside ours."""

import csv
import io
from dataclasses import dataclass, field
from pathlib import Path

from lcwh.text import latex_lines, text_table

Rows = list[dict[str, object]]


@dataclass(frozen=True)
class Comparison:
    figure: str
    published: str
    ours: str
    # Where the published value stands.
    origin: str
    # Where the two cannot be expected to be equal, whether they are as close as can be expected.
    is_close: bool = False
    # Its row and column, if it is printed in a grid rather than on a line of its own.
    cell: tuple[str, str] | None = field(default=None, repr=False)

    @property
    def agrees(self) -> bool:
        return self.is_close or self.published == self.ours

    @property
    def row(self) -> dict[str, object]:
        agrees = "yes" if self.agrees else "no"
        return {
            "figure": self.figure,
            "published": self.published,
            "ours": self.ours,
            "agrees": agrees,
            "from": self.origin,
        }


@dataclass(frozen=True)
class Reproduction:
    """A study's published figures beside ours. It prints as a table."""

    title: str
    comparisons: list[Comparison]
    notes: list[str]

    def __str__(self) -> str:
        from textwrap import fill

        return "\n\n".join([self.title, *map(text_table, self._tables()), *(fill(note, 100) for note in self.notes)])

    __repr__ = __str__

    def to_latex(self) -> str:
        """Tabulars for the booktabs package, with the title and the notes as comments."""
        tables = [text_table(rows, latex_lines) for rows in self._tables()]
        return "\n\n".join([f"% {self.title}", *tables, *(f"% {note}" for note in self.notes)]) + "\n"

    def to_csv(self) -> str:
        """A row for each comparison."""
        text = io.StringIO()
        writer = csv.DictWriter(text, list(self.comparisons[0].row), lineterminator="\n")
        writer.writeheader()
        writer.writerows(one.row for one in self.comparisons)
        return text.getvalue()

    def _tables(self) -> list[Rows]:
        grid: dict[str, dict[str, object]] = {}
        for one in self.comparisons:
            if one.cell:
                row, column = one.cell
                cell = f"{one.published} / {one.ours}" + ("" if one.agrees else "*")
                grid.setdefault(row, {"published / ours": row})[column] = cell
        lines = [one.row for one in self.comparisons if not one.cell]
        return [rows for rows in (lines, list(grid.values())) if rows]


def published_table(name: str) -> list[dict[str, str]]:
    """A file of this package, whose first line credits it."""
    return list(csv.DictReader(Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()[1:]))
