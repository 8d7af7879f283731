"""A query's rows, kept with the SQL that gave them."""

import math
from dataclasses import dataclass
from typing import Any

from lcwh.warehouse.store import Store

Row = dict[str, Any]


@dataclass(frozen=True)
class Table:
    name: str
    sql: str
    rows: list[Row]
    is_cut: bool = False

    def packed(self) -> dict[str, Any]:
        """For the page's script, with the column names given once."""
        columns = list(self.rows[0]) if self.rows else []
        return {"name": self.name, "columns": columns, "rows": [list(row.values()) for row in self.rows]}


def fetch(store: Store, name: str, sql: str, most_rows: int) -> Table:
    rows = store.records(f"{sql} limit {most_rows + 1}")
    kept = [{column: compact(value) for column, value in row.items()} for row in rows[:most_rows]]
    return Table(name, sql, kept, len(rows) > most_rows)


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
    return value if digits is None else float(f"{value:.{digits}g}")
