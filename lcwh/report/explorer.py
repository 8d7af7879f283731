"""The list of the curves that the page carries, and their drawings."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from lcwh.diagnosis import figures, names, sentences
from lcwh.diagnosis.findings import Findings
from lcwh.diagnosis.questions import Questions
from lcwh.diagnosis.reading import read_findings
from lcwh.report import budget, drawings
from lcwh.report.table import Column, Row, Table, fetch
from lcwh.warehouse.store import Store

_LISTING = """-- Training curves get no verdict.
with held_out as (
    select curve_id, trend, chance_of_gain, verdict, p_value, is_non_monotone, plateau_size, gain_2x, gain_10x
    from (select curve_id from curves where split != 'train')
    left join (select curve_id, is_non_monotone from curve_monotonicity) using (curve_id)
    left join (select curve_id, verdict, p_value from curve_tests) using (curve_id)
    left join (select curve_id, plateau_size from plateau_points) using (curve_id)
    left join (select curve_id, trend, chance_of_gain from curve_outlooks) using (curve_id)
    left join (select curve_id, gain_2x, gain_10x from expected_gains) using (curve_id)
)
select
    learner, dataset_name, coalesce(last_score, scores[-1]) as score, sizes[-1] as largest_size,
    score_10x, score_10x_low, score_10x_high,
    held_out.* exclude (curve_id), source, dataset, metric, split, labels, is_primary, curve_id
from (
    {chosen}
)
left join held_out using (curve_id)
left join (select curve_id, last_score from curve_outlooks) using (curve_id)
left join (
    select curve_id, score as score_10x, low as score_10x_low, high as score_10x_high
    from forecasts
    where size_factor = 10 and split != 'train'
) using (curve_id)
order by
    is_primary desc, if(verdict = 'dip', p_value, null), source, dataset, split = 'train', metric, split,
    score * if(higher_is_better, -1, 1), learner, labels"""

_FILTERS = {"source": "Source", "metric": "Metric", "split": "Split", "trend": "Trend", "verdict": "Dip test"}
_DIGITS = 6


@dataclass(frozen=True)
class Filter:
    name: str
    heading: str
    options: list[str]


@dataclass(frozen=True)
class Explorer:
    table: Table
    filters: list[Filter]
    selection: budget.Selection
    curves: list[Findings]

    def packed(self) -> dict[str, Any]:
        listing = self.table.packed(_DIGITS)
        return {"listing": listing, "omissions": self.selection.omissions, **drawings.drawings(self.curves)}


def explorer(store: Store, sources: list[str], questions: Questions) -> Explorer | None:
    if not (sources and (selection := budget.select(store, sources))):
        return None
    table = fetch(store, "curves", "Curves", _LISTING.format(chosen=selection.sql), [], budget.BUDGET)
    with store.reading() as engine:
        curves = read_findings(engine, [row["curve_id"] for row in table.rows], questions, compares=True)
    table = replace(table, columns=_columns({found.curve.curve_id: found for found in curves}))
    table = replace(table, columns=table.without_constant("dataset_name", "metric", "split", "source"))
    known = table.rows + selection.omissions
    filters = [
        Filter(name, heading, sorted({row[name] for row in known if row.get(name)}))
        for name, heading in _FILTERS.items()
    ]
    return Explorer(table, [one for one in filters if len(one.options) > 1], selection, curves)


def _columns(by_id: dict[str, Findings]) -> list[Column]:
    def of_curve(text: Callable[[Findings], str | None]) -> Callable[[Row], str | None]:
        return lambda row: text(by_id[row["curve_id"]])

    return [
        Column("learner", "Curve", of_curve(lambda f: names.model(f.curve)), "The learner, and any labels."),
        Column(
            "dataset_name",
            "Dataset",
            of_curve(lambda f: names.parts_of(f.curve)["dataset"]),
            "The dataset's name and identifier.",
        ),
        Column("score", "Score", of_curve(lambda f: f.precision(f.last_score)), "The mean at the largest size."),
        Column("metric", "Metric"),
        Column("split", "Split"),
        Column("trend", "Trend"),
        Column(
            "score_10x",
            "At 10×",
            of_curve(_tenfold),
            "The score to expect at ten times the largest size, and its 90% range.",
        ),
        Column(
            "gain_10x",
            "Change",
            of_curve(lambda f: sentences.change(f, f.tenfold) if f.tenfold else None),
            "How much better or worse that is than today's score.",
        ),
        Column("largest_size", "Largest size", of_curve(_largest), "The largest size that was measured."),
        Column("verdict", "Dip test", description="Whether the score falls anywhere by more than noise explains."),
        Column("source", "Source"),
    ]


def _largest(found: Findings) -> str:
    return figures.with_unit(figures.size(found.curve.sizes[-1]), found.curve.axis)


def _tenfold(found: Findings) -> str | None:
    return found.precision.with_range(one.score, one.low, one.high) if (one := found.tenfold) else None
