"""Plotly figures, as plain data. None uses a trace type that needs WebGL."""

import html
from typing import Any

from lcwh.report.table import Row

Figure = dict[str, Any]

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = {"curve": "#0072b2", "drop": "#e69f00", "dip": "#a33a00", "forecast": "#009e73", "aside": "#55636e"}
LAYOUT = {
    "font": {"family": "system-ui, sans-serif", "size": 12, "color": "#1d2730"},
    "margin": {"l": 10, "r": 15, "t": 30, "b": 45},
    "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
    "hoverlabel": {"namelength": -1},
    "dragmode": False,
}
MOST_LEARNERS, MOST_RATIOS = 40, 12
_VIRIDIS = (
    "#440154",
    "#482475",
    "#414487",
    "#355f8d",
    "#2a788e",
    "#21918c",
    "#22a884",
    "#44bf70",
    "#7ad151",
    "#9bd93c",
    "#bddf26",
    "#dfe318",
)
_STATES = {
    "nothing found": "#d5e3ec",
    "heuristic drop only": COLOURS["drop"],
    "tested dip": COLOURS["dip"],
}


def _text(name: str) -> str:
    """Plotly reads labels as a kind of HTML."""
    return html.escape(name, quote=False)


def _axis(title: str, **settings: Any) -> dict[str, Any]:
    return {"title": {"text": title}, "automargin": True, "zeroline": False, **settings}


def _names(names: list[str], **settings: Any) -> dict[str, Any]:
    """An axis with a name at each whole position. Categories would merge names that look alike."""
    ticks = [_text(name if len(name) <= 45 else name[:44] + "…") for name in names]
    return _axis("", tickvals=list(range(len(names))), ticktext=ticks, showgrid=False, **settings)


def _dots(rows: list[Row], label: str, series: dict[str, tuple[str, str]], axis: Figure, style: str) -> Figure:
    """Two columns side by side for each row, with intervals where the rows have them."""
    traces = []
    for (column, (name, colour)), shift, symbol in zip(
        series.items(), (-0.16, 0.16), ("circle", "diamond"), strict=True
    ):
        known = {place: row for place, row in enumerate(rows) if row[column] is not None}
        trace = {
            "name": name,
            "mode": "markers",
            "marker": {"color": COLOURS[colour], "size": 8, "symbol": symbol},
            "cliponaxis": False,
            "x": [row[column] for row in known.values()],
            "y": [place + shift for place in known],
            "hovertext": [f"{_text(row[label])}: {row[column]:{style}}" for row in known.values()],
            "hoverinfo": "text+name",
        }
        if f"{column}_low" in rows[0]:
            trace["error_x"] = {
                "array": [row[f"{column}_high"] - row[column] for row in known.values()],
                "arrayminus": [row[column] - row[f"{column}_low"] for row in known.values()],
                "color": COLOURS[colour],
                "width": 0,
            }
        traces.append(trace)
    names = _names([row[label] for row in rows], range=[len(rows) - 0.5, -0.5]) | {"showgrid": True}
    return {
        "data": traces,
        "layout": {"height": 130 + 28 * len(rows), "showlegend": True, "xaxis": axis, "yaxis": names},
    }


def prevalence(rows: list[Row]) -> Figure:
    series = {"prevalence": ("Drop heuristic", "drop"), "tested_prevalence": ("Dip test", "dip")}
    axis = _axis("Share of curves", tickformat=".0%", rangemode="tozero")
    return _dots(rows[:MOST_LEARNERS], "learner", series, axis, ".1%")


def families(rows: list[Row]) -> Figure:
    series = {"mean_fit_rank": ("Fit", "curve"), "mean_extrapolation_rank": ("Extrapolation", "forecast")}
    return _dots(rows, "family", series, _axis("Mean place (1 is best)"), ".2f")


def verdict_map(rows: list[Row], learners: list[str]) -> Figure:
    """`cells` lets the page find the curves behind a click."""
    names = {row["dataset"]: row["dataset_name"] for row in rows}
    states = {(row["dataset"], row["learner"]): 2 if row["n_dips"] else min(row["n_flagged"], 1) for row in rows}
    grid = [[states.get((dataset, learner)) for dataset in names] for learner in learners]
    heatmap = {
        "type": "heatmap",
        "z": grid,
        "zmin": 0,
        "zmax": 2,
        "colorscale": [[state / 2, colour] for state, colour in enumerate(_STATES.values())],
        "showscale": False,
        "xgap": 1 if len(names) <= 60 else 0,
        "ygap": 1,
        "hoverongaps": False,
        "hoverinfo": "text",
        "text": [[f"{_text(learner)}<br>{_text(name)}" for name in names.values()] for learner in learners],
    }
    key = [
        {
            "name": name,
            "x": [None],
            "y": [None],
            "mode": "markers",
            "marker": {"color": colour, "symbol": "square", "size": 12},
        }
        for name, colour in _STATES.items()
    ]
    span = [-0.5, len(names) - 0.5]
    is_named = len(names) <= 20
    layout = {
        "height": (220 if is_named else 120) + 22 * len(learners),
        "xaxis": _names(list(names.values()), range=span)
        if is_named
        else _axis(f"{len(names):,} datasets", showticklabels=False, ticks="", showgrid=False, range=span),
        "yaxis": _names(learners, range=[len(learners) - 0.5, -0.5]),
    }
    cells = {"source": rows[0]["source"], "datasets": list(names), "learners": learners}
    return {"data": [heatmap, *key], "layout": layout, "cells": cells}


def by_ratio(rows: list[Row], column: str) -> Figure:
    ratios = sorted({row["minority_ratio"] for row in rows})[:MOST_RATIOS]
    traces = [
        {
            "name": f"{ratio * 100:.3g}%",
            "mode": "lines",
            "line": {"color": _VIRIDIS[place * len(_VIRIDIS) // len(ratios)]},
            "x": [row["train_size"] for row in rows if row["minority_ratio"] == ratio],
            "y": [row[column] for row in rows if row["minority_ratio"] == ratio],
        }
        for place, ratio in enumerate(ratios)
    ]
    axes = {
        "xaxis": _axis("Training size", type="log", dtick="D2", minorloglabels="complete"),
        "yaxis": _axis(column.replace("_", " ").capitalize()),
    }
    return {"data": traces, "layout": {"height": 340, "showlegend": True, **axes}}
