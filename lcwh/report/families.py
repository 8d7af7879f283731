"""The section on which formula describes a source's curves best."""

from lcwh.diagnosis import figures, summaries
from lcwh.plotting.chart import COLOURS
from lcwh.report.dots import Series, dot_chart
from lcwh.report.section import Reader, Section
from lcwh.report.table import Column

_PLACE = figures.Precision(1)
_COLUMNS = [
    Column("family", "Family"),
    Column(
        "mean_extrapolation_rank",
        "Place by extrapolation",
        description="The family's mean place at predicting the largest size from smaller ones; 1 is best.",
    ),
    Column("mean_fit_rank", "Place by fit", description="Its mean place by squared error on the whole curve."),
    Column(
        "median_extrapolation_error",
        "Median miss",
        description="How far its prediction for the largest size is off, on the median curve.",
    ),
    Column("converged_share", "Converged", lambda row: figures.share(row["converged_share"])),
    Column("n_curves", "Curves"),
]


def families(reader: Reader) -> list[Section]:
    query = f"select * from family_ranking\nwhere {reader.primary}\norder by extrapolation_rank, family"
    table = reader.summary("family_ranking", "Family ranking", query, _COLUMNS)
    if not table.rows:
        return []
    series = [
        Series("mean_extrapolation_rank", "Extrapolation", COLOURS[0], _PLACE),
        Series("mean_fit_rank", "Fit", COLOURS[1], _PLACE),
    ]
    figure = dot_chart(table.rows, "family", series, "Mean place (1 is best)")
    caption = "Each parametric family's mean place, by predicting a held-out size and by its fit to the whole curve."
    is_telling = reader.shape.has_shares
    caption += f" {summaries.families(table.rows)}"
    if not is_telling:
        caption += " On so few datasets, that says little about other data."
    return [Section("Which formula fits best", caption, [figure], [table], is_folded=not is_telling)]
