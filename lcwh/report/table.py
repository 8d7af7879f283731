"""A query's rows, with the SQL that gave them and the way they are shown."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from lcwh import sql
from lcwh.diagnosis import figures
from lcwh.warehouse.store import Store

Row = dict[str, Any]

PAGE_ROWS = 10
_glossary = cache(sql.glossary)


@dataclass(frozen=True)
class Column:
    """`name` is the query's column, by which this one sorts. Without `description`, the schema's is used."""

    name: str
    heading: str
    text: Callable[[Row], str | None] | None = None
    description: str = ""

    def cell(self, row: Row) -> str:
        text = self.text(row) if self.text else _plain(row[self.name])
        return "–" if text is None else text


@dataclass(frozen=True)
class Table:
    """If the rows have a `curve_id`, the first column links to that curve."""

    name: str
    title: str
    sql: str
    rows: list[Row]
    is_cut: bool
    columns: Sequence[Column]

    def is_numeric(self, column: Column) -> bool:
        return any(type(row[column.name]) in (int, float) for row in self.rows)

    def description(self, column: Column) -> str:
        return column.description or _glossary().get(f"{self.name}.{column.name}") or _glossary()[column.name]

    def without_constant(self, *names: str) -> list[Column]:
        """A column that never varies would push the telling ones out of sight. The download keeps it."""
        return [c for c in self.columns if c.name not in names or len({row[c.name] for row in self.rows}) > 1]

    def packed(self, digits: int | None = None) -> dict[str, Any]:
        """For the page's script: the values, which it sorts and saves, and the texts, which it shows."""
        return {
            "name": self.name,
            "columns": list(self.rows[0]) if self.rows else [],
            "values": [compact(list(row.values()), digits) for row in self.rows],
            "texts": [[column.cell(row) for column in self.columns] for row in self.rows],
        }


def fetch(store: Store, name: str, title: str, query: str, columns: Sequence[Column], most_rows: int) -> Table:
    rows = store.records(f"{query}\nlimit {most_rows + 1}")
    return Table(name, title, query, rows[:most_rows], len(rows) > most_rows, columns)


def compact(value: Any, digits: int | None = None) -> Any:
    """As JSON can hold it, in few characters. Whole numbers are never rounded."""
    if isinstance(value, list):
        return [compact(item, digits) for item in value]
    if not isinstance(value, float):
        return value
    if not math.isfinite(value):
        return None
    if value.is_integer() and abs(value) < 2**53:
        return int(value)
    return value if digits is None else figures.rounded(value, digits)


def _plain(value: object) -> str | None:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return figures.number(value) if math.isfinite(value) else None
    return None if value is None else str(value)
