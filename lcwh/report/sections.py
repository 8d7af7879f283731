"""One source's chapter. A section whose analysis has no results is left out."""

from dataclasses import dataclass, field

from lcwh import sql
from lcwh.diagnosis import summaries
from lcwh.feedback import counted
from lcwh.ingest.imbalance import METRICS
from lcwh.quoting import literal
from lcwh.report import charts
from lcwh.report.table import Table, fetch
from lcwh.warehouse.store import Store

_MOST_DATASETS, _MOST_SUMMARY_ROWS = 300, 1_000


@dataclass(frozen=True)
class Section:
    title: str
    caption: str
    figures: list[charts.Figure]
    tables: list[Table]
    findings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Chapter:
    source: str
    scope: str
    findings: list[str]
    sections: list[Section]


@dataclass(frozen=True)
class _Reader:
    store: Store
    source: str
    most_rows: int

    @property
    def own(self) -> str:
        return f"source = {literal(self.source)}"

    @property
    def primary(self) -> str:
        return f"{self.own} and is_primary"

    def summary(self, view: str, where: str, order: str) -> Table:
        query = f"select * from {view}\nwhere {where}\norder by {order}"
        return fetch(self.store, view, query, min(self.most_rows // 4, _MOST_SUMMARY_ROWS))


def chapter(store: Store, source: str, most_rows: int) -> Chapter:
    reader = _Reader(store, source, most_rows)
    (counts,) = store.records(
        f"""select count(*) as n_curves, count(distinct dataset) as n_datasets, count(distinct learner) as n_learners,
        min(metric) filter (is_primary) as metric, min(split) filter (is_primary) as split
        from curves where {reader.own}"""
    )
    sizes = ", ".join(counted(counts[f"n_{noun}s"], noun) for noun in ("curve", "dataset", "learner"))
    scope = f"{sizes}. Summaries cover {counts['metric']} on the {counts['split']} split."
    imbalance = _imbalance(reader)
    # A study of one learner's class ratios has no learners to compare.
    compared = [] if imbalance and counts["n_learners"] == 1 else _prevalence(reader)
    sections = compared + imbalance + _families(reader)
    (gains,) = store.records(
        f"""select count(gain_2x) as n_curves, median(gain_2x) as median_gain, count_if(gain_2x_low > 0) as n_sure
        from expected_gains where {reader.primary}"""
    )
    said = [sentence for section in sections for sentence in section.findings] + summaries.gains(gains)
    nothing = ["There is nothing to summarise: the curves are too short, or have not been analysed."]
    return Chapter(source, scope, said or nothing, sections)


def _prevalence(reader: _Reader) -> list[Section]:
    table = reader.summary(
        "learner_prevalence",
        f"{reader.primary} and n_curves + n_tested > 0",
        "tested_prevalence desc, prevalence desc, learner",
    )
    if not table.rows:
        return []
    (totals,) = reader.store.records(sql.read("queries", "prevalence_totals"), source=reader.source)
    caption = (
        "How often each learner gets worse with more data, with 95% intervals. The heuristic looks only at the mean "
        "curve; the dip test asks whether the noise among the repeats can explain the fall."
    )
    if len(table.rows) > charts.MOST_LEARNERS:
        caption += f" The charts show only the first {charts.MOST_LEARNERS} learners."
    said = summaries.prevalence(totals, table.rows)
    section = Section("Prevalence per learner", caption, [charts.prevalence(table.rows)], [table], said)
    return [section, _map(reader, [row["learner"] for row in table.rows[: charts.MOST_LEARNERS]])]


def _map(reader: _Reader, learners: list[str]) -> Section:
    query = f"""select
    source, dataset, dataset_name, learner, count(*) as n_curves,
    count_true(is_non_monotone) as n_flagged, count(has_dip) as n_tested, count_true(has_dip) as n_dips
from curve_verdicts
where {reader.primary} and coalesce(is_non_monotone, has_dip) is not null
    and learner in ({", ".join(map(literal, learners))})
group by source, dataset, dataset_name, learner
order by
    sum(n_dips) over (partition by dataset) desc, sum(n_flagged) over (partition by dataset) desc,
    dataset, learner"""
    table = fetch(reader.store, "dataset_learner_map", query, reader.most_rows)
    datasets = list(dict.fromkeys(row["dataset"] for row in table.rows))
    # The row limit may have cut the last dataset short.
    drawn = set(datasets[: min(_MOST_DATASETS, len(datasets) - table.is_cut)])
    caption = "Datasets with the most dips come first, and a white cell has no verdict. Click a cell to see its curve."
    if len(drawn) < len(datasets):
        caption += f" Only the first {len(drawn):,} datasets are drawn."
    figure = charts.verdict_map([row for row in table.rows if row["dataset"] in drawn], learners)
    return Section("Dataset × learner map", caption, [figure], [table])


def _imbalance(reader: _Reader) -> list[Section]:
    summary = reader.summary("imbalance_summary", reader.own, "dataset, learner, minority_ratio")
    if not summary.rows:
        return []
    dataset, learner = summary.rows[0]["dataset"], summary.rows[0]["learner"]
    first = [row for row in summary.rows if (row["dataset"], row["learner"]) == (dataset, learner)]
    query = f"""select * from imbalance_curves
where {reader.own} and dataset = {literal(dataset)} and learner = {literal(learner)}
order by minority_ratio, train_size"""
    points = fetch(reader.store, "imbalance_curves", query, reader.most_rows // 4)
    subject = f"{learner} on {dataset}"
    caption = f"Scores of {subject}, with one line for each share of the minority class in the training set."
    if len(summary.rows) > min(len(first), charts.MOST_RATIOS) or points.is_cut:
        caption += " Not every curve is drawn; the summary table lists the others."
    measured = [metric for metric in METRICS if any(row[metric] is not None for row in points.rows)]
    figures = [charts.by_ratio(points.rows, metric) for metric in measured]
    return [Section("Class imbalance", caption, figures, [summary, points], summaries.imbalance(first, subject))]


def _families(reader: _Reader) -> list[Section]:
    table = reader.summary("family_ranking", reader.primary, "extrapolation_rank, family")
    if not table.rows:
        return []
    caption = "Each parametric family's mean place, by its fit to the whole curve and by predicting a held-out size."
    return [Section("Family ranking", caption, [charts.families(table.rows)], [table], summaries.families(table.rows))]
