"""The parts that a source's chapter is made of, and the reading of their rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from lcwh import sql
from lcwh.diagnosis.shape import Shape
from lcwh.quoting import literal
from lcwh.report.table import Column, Row, Table, fetch
from lcwh.warehouse.store import Store

# What the page's script draws: its "type" names a function of charts.js.
Figure = dict[str, Any]

_MOST_SUMMARY_ROWS = 1_000


@dataclass(frozen=True)
class Section:
    title: str
    caption: str
    figures: list[Figure]
    tables: list[Table]
    # These go to the top of the chapter.
    findings: list[str] = field(default_factory=list)
    is_folded: bool = False


@dataclass(frozen=True)
class Reader:
    store: Store
    shape: Shape
    most_rows: int

    @property
    def own(self) -> str:
        return f"source = {literal(self.shape.source)}"

    @property
    def primary(self) -> str:
        return f"{self.own} and is_primary"

    def query(self, name: str) -> str:
        """As a reader of the page can run it."""
        return sql.read("queries", name).strip().replace("$source", literal(self.shape.source))

    def totals(self, name: str) -> Row:
        return self.store.records(self.query(name))[0]

    def summary(self, name: str, title: str, query: str, columns: Sequence[Column]) -> Table:
        return fetch(self.store, name, title, query, columns, min(self.most_rows // 4, _MOST_SUMMARY_ROWS))
