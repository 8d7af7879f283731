"""The sections of a source with many datasets: how often each learner dips, where, and what more data would do."""

from lcwh.diagnosis import figures, names, summaries
from lcwh.plotting.chart import COLOURS
from lcwh.quoting import literal
from lcwh.report.dots import Series, dot_chart
from lcwh.report.section import Figure, Reader, Section
from lcwh.report.table import Column, Row, fetch

MOST_LEARNERS, _MOST_DATASETS = 40, 300
_DIP, _MUTED = "#a33a00", "#66737e"
_STATES = {"Nothing found": "#dbe6ee", "Drop that may be noise": "#f3cf8a", "Tested dip": _DIP}

_COLUMNS = [
    Column("learner", "Learner"),
    Column(
        "tested_prevalence",
        "Share with a dip",
        lambda row: summaries.share_of(row, "tested_prevalence"),
        "The share of the tested curves that have a dip, with its 95% interval.",
    ),
    Column("n_dips", "Dips"),
    Column("n_tested", "Tested"),
    Column(
        "prevalence",
        "Share flagged",
        lambda row: summaries.share_of(row, "prevalence"),
        "The share of curves that the drop heuristic flags, with its 95% interval. It takes noise for drops.",
    ),
    Column("n_non_monotone", "Flagged"),
    Column("n_curves", "Curves"),
]
_MAP_COLUMNS = [
    Column("learner", "Learner"),
    Column("dataset_name", "Dataset", lambda row: _dataset(row), "The dataset's name and identifier."),
    Column("n_dips", "Dips"),
    Column("n_tested", "Tested"),
    Column("n_flagged", "Flagged", description="The number of curves that the drop heuristic flags."),
    Column("n_curves", "Curves"),
]
_TREND_COLUMNS = [
    Column("learner", "Learner", lambda row: "All learners" if row["learner"] is None else row["learner"]),
    Column("n_improving", "Improving", description="The curves that ten times the data is likely to help."),
    Column("n_unclear", "Unclear", description="The curves for which the question is open."),
    Column("n_plateaued", "Plateaued", description="The curves that are unlikely to gain anything that counts."),
    Column("n_worsening", "Getting worse", description="The curves that ten times the data is likely to harm."),
    Column("n_forecast", "Curves", description="The curves that have a forecast."),
]


def prevalence(reader: Reader) -> list[Section]:
    table = reader.summary("learner_prevalence", "Dips by learner", reader.query("prevalence_by_learner"), _COLUMNS)
    if not table.rows:
        return []
    caption = (
        "The bars are 95% intervals. A dip is a fall of the score that the noise among the repeats cannot explain. The"
        f" drop heuristic looks only at the mean curve, so {summaries.FALSE_ALARMS}."
    )
    if len(table.rows) > MOST_LEARNERS:
        caption += f" The charts show only the first {MOST_LEARNERS} learners."
    shown = table.rows[:MOST_LEARNERS]
    series = [
        Series("tested_prevalence", "Dip test", _DIP, figures.share),
        Series("prevalence", "Drop heuristic, noise included", _MUTED, figures.share),
    ]
    figure = _share_chart(shown, series)
    totals = reader.totals("prevalence_totals")
    falls, said = "dips" if totals["n_tested"] else "untested drops", summaries.prevalence(totals, table.rows)
    section = Section(f"How often each learner has {falls}", caption, [figure], [table], said)
    return [section, _map(reader, [row["learner"] for row in shown], falls)]


def trends(reader: Reader) -> list[Section]:
    table = reader.summary("trends_by_learner", "Trends by learner", reader.query("trends_by_learner"), _TREND_COLUMNS)
    total, *learners = table.rows
    if not learners:
        return []
    more = figures.resource(reader.shape.axis)
    series = [
        Series("improving_share", "Improving", COLOURS[0], figures.share),
        Series("plateaued_share", "Plateaued", _MUTED, figures.share),
    ]
    figure = _share_chart(learners[:MOST_LEARNERS], series)
    caption = f"How often ten times the {more} is likely to help, and how often not. Most other curves are undecided."
    said = summaries.trends(total, learners, reader.shape.axis)
    return [Section(f"Would more {more} help?", caption, [figure], [table], said)]


def _share_chart(rows: list[Row], series: list[Series]) -> Figure:
    return dot_chart(rows, "learner", series, "Share of curves") | {"ticks": ".0%"}


def _map(reader: Reader, learners: list[str], falls: str) -> Section:
    query = f"""select
    source, dataset, dataset_name, learner, count(*) as n_curves,
    count_true(is_non_monotone) as n_flagged, count(has_dip) as n_tested, count_true(has_dip) as n_dips,
    first(curve_id order by has_dip is true desc, is_non_monotone is true desc, p_value, curve_id) as curve_id
from curve_verdicts
where {reader.primary} and coalesce(is_non_monotone, has_dip) is not null
    and learner in ({", ".join(map(literal, learners))})
group by source, dataset, dataset_name, learner
order by
    sum(n_dips) over (partition by dataset) desc, sum(n_flagged) over (partition by dataset) desc,
    dataset, learner"""
    table = fetch(reader.store, "dataset_learner_map", "The map's cells", query, _MAP_COLUMNS, reader.most_rows)
    datasets = list(dict.fromkeys(row["dataset"] for row in table.rows))
    # The row limit may have cut the last dataset short.
    drawn = set(datasets[: min(_MOST_DATASETS, len(datasets) - table.is_cut)])
    caption = (
        f"Each column is a dataset, those with the most {falls} first, and a white cell has no verdict. Click a cell to"
        " see its curve; the table below has the same links."
    )
    if len(drawn) < len(datasets):
        caption += f" Only the first {len(drawn):,} datasets are drawn."
    figure = _map_figure([row for row in table.rows if row["dataset"] in drawn], learners)
    return Section(f"Where the {falls} are", caption, [figure], [table])


def _map_figure(rows: list[Row], learners: list[str]) -> Figure:
    datasets = {row["dataset"]: _dataset(row) for row in rows}
    columns, lines = ({name: place for place, name in enumerate(known)} for known in (datasets, learners))
    return {
        "type": "map",
        "label": "The verdict on each dataset and learner",
        "columns": list(datasets.values()),
        "rows": learners,
        "states": [{"name": name, "colour": colour} for name, colour in _STATES.items()],
        "cells": [[columns[row["dataset"]], lines[row["learner"]], _state(row), row["curve_id"]] for row in rows],
    }


def _state(row: Row) -> int:
    return 2 if row["n_dips"] else min(row["n_flagged"], 1)


def _dataset(row: Row) -> str:
    return names.dataset(row["dataset"], row["dataset_name"])
