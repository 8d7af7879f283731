"""The section of a source whose curves differ in their minority ratio."""

from dataclasses import replace
from functools import partial

from lcwh.diagnosis import figures, summaries
from lcwh.ingest.imbalance import METRICS
from lcwh.plotting.chart import Kind, Mark
from lcwh.quoting import literal
from lcwh.report.drawings import packed
from lcwh.report.section import Figure, Reader, Section
from lcwh.report.table import Column, Row, fetch

_MOST_RATIOS, _DECIMALS = 12, 3

_RATIO = Column("minority_ratio", "Minority share", lambda row: figures.percent(row["minority_ratio"]))


def _estimate(name: str, heading: str, description: str = "") -> Column:
    return Column(name, heading, partial(summaries.estimate_of, name=name), description)


_SUMMARY_COLUMNS = [
    _RATIO,
    Column("dataset", "Dataset"),
    Column("learner", "Learner"),
    Column(
        "plateau_size",
        "Levels off at",
        summaries.plateau_of,
        "The first size from which the accuracy changes by under 0.0001 per sample, with its 95% range. On a large"
        " dataset, that can be long before the gains end.",
    ),
    _estimate("area_under_curve", "Area (no AUC)", summaries.AREA),
    _estimate("a", "Fit: a", "The level that the logistic fit a / (1 + exp(−b (size − c))) approaches."),
    _estimate("b", "Fit: b", "The fit's steepness."),
    _estimate("c", "Fit: c", "The size at which the fit is half of a."),
    _estimate("sse", "Fit: squared error"),
]
_POINT_COLUMNS = [
    _RATIO,
    Column("train_size", "Training size", lambda row: figures.size(row["train_size"])),
    *(_estimate(metric, metric.replace("_", " ").capitalize()) for metric in METRICS),
    Column("n_repeats", "Repeats", description="The number of repeats."),
]


def imbalance(reader: Reader) -> list[Section]:
    query = f"select * from imbalance_summary\nwhere {reader.own}\norder by dataset, learner, minority_ratio"
    summary = reader.summary("imbalance_summary", "Each minority share", query, _SUMMARY_COLUMNS)
    if not summary.rows:
        return []
    dataset, learner = summary.rows[0]["dataset"], summary.rows[0]["learner"]
    first = [row for row in summary.rows if (row["dataset"], row["learner"]) == (dataset, learner)]
    query = f"""select * from imbalance_curves
where {reader.own} and dataset = {literal(dataset)} and learner = {literal(learner)}
order by minority_ratio, train_size"""
    points = fetch(reader.store, "imbalance_curves", "Each size", query, _POINT_COLUMNS, reader.most_rows // 4)
    subject = f"{learner} on {dataset}"
    caption = (
        f"Scores of {subject}, with one line for each share of the minority class in the training set. In the tables,"
        f" ± is one standard error. {summaries.AREA}"
    )
    if len(summary.rows) > min(len(first), _MOST_RATIOS) or points.is_cut:
        caption += " Not every curve is drawn; the first table lists the others."
    measured = [metric for metric in METRICS if any(row[metric] is not None for row in points.rows)]
    said = [summaries.imbalance_setting(reader.shape.kind), *summaries.imbalance_effects(points.rows, subject)]
    # Real data meets the study's rule for a plateau while it is still gaining.
    if reader.shape.is_simulated:
        said += summaries.imbalance_plateaus(first)
    tables = [replace(summary, columns=summary.without_constant("dataset", "learner")), points]
    return [Section("Class imbalance", caption, [_by_ratio(points.rows, name) for name in measured], tables, said)]


def _by_ratio(rows: list[Row], metric: str) -> Figure:
    lines = []
    for ratio in sorted({row["minority_ratio"] for row in rows})[:_MOST_RATIOS]:
        own = [row for row in rows if row["minority_ratio"] == ratio]
        mean = packed(Mark(Kind.MEAN, [row["train_size"] for row in own], [row[metric] for row in own]))
        lines.append({"name": figures.percent(ratio), "decimals": _DECIMALS, "marks": [mean]})
    name = metric.replace("_", " ")
    return {"type": "curves", "label": f"The {name} by minority share", "axes": ["training size", name], "lines": lines}
