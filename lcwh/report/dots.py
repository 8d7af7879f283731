"""A chart with a row for each name, and a dot with its value for each series."""

from collections.abc import Callable
from dataclasses import dataclass

from lcwh.report.drawings import STYLES
from lcwh.report.section import Figure
from lcwh.report.table import Row


@dataclass(frozen=True)
class Series:
    """A dot has an interval if the rows have the column with _low and _high."""

    column: str
    name: str
    colour: str
    text: Callable[[float], str]


def dot_chart(rows: list[Row], naming: str, series: list[Series], axis: str) -> Figure:
    known = [one for one in series if any(row[one.column] is not None for row in rows)]
    return {
        "type": "dots",
        "label": f"{axis}, by {naming}",
        "axis": axis,
        "rows": [row[naming] for row in rows],
        "series": [
            style | {"name": one.name, "colour": one.colour, "dots": _dots(rows, one)}
            for one, style in zip(known, STYLES, strict=False)
        ],
    }


def _dots(rows: list[Row], series: Series) -> list[Row]:
    return [
        {"row": place, "value": value, "text": series.text(value)}
        | {end: row.get(f"{series.column}_{end}", value) for end in ("low", "high")}
        for place, row in enumerate(rows)
        if (value := row[series.column]) is not None
    ]
