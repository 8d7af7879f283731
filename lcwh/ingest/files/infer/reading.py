"""The second stage as a whole."""

from dataclasses import dataclass

import numpy as np

from lcwh.ingest.files.columns import Column, listing
from lcwh.ingest.files.groups import Groups
from lcwh.ingest.files.headers import role_of
from lcwh.ingest.files.infer import design, directions, roles, rows, size
from lcwh.ingest.files.infer.keys import tell_rows_apart
from lcwh.ingest.files.infer.layout import Layout
from lcwh.ingest.files.infer.observations import Observations, observations_in
from lcwh.ingest.files.infer.progress import find_progress
from lcwh.ingest.files.infer.run_names import with_named_facts
from lcwh.ingest.files.infer.scores import choose_scores
from lcwh.ingest.files.options import Options
from lcwh.ingest.files.table import Table
from lcwh.ingest.source import Tally
from lcwh.metrics import Metric
from lcwh.spelling import argument
from lcwh.stats.verdicts import Axis


@dataclass(frozen=True)
class Reading:
    # Without the rows that hold no measurement, and with a column for what its runs' names say.
    table: Table
    layout: Layout
    observations: Observations
    # The leading one first.
    metrics: dict[str, Metric]
    axis: Axis
    held_out_ratio: float | None
    # Whether all the repeats of a size were drawn from one subsample, so that they miss its luck.
    is_one_subsample: bool
    # Whether the files' names tell curves or repeats apart.
    uses_names: bool
    tally: Tally
    notices: list[str]


def infer(given: Table, options: Options, source: str, prefers_joining: bool = False) -> Reading:
    """With `prefers_joining`, the files' names do not part what would be one curve in one table."""
    notices: list[str] = []
    table = rows.measurements_in(given, options, notices)
    table = size.with_a_row_per_size(table, options, notices)
    named = with_named_facts(table, options)
    table = roles.with_files_as_missing_learners(named, options)
    files_name_learners = table is not named
    size_name = size.find_size(table, options, notices).name
    table = rows.without_sizeless_runs(table, table.find(size_name), notices)
    joins_files = files_name_learners or (prefers_joining and not table.holds_runs)
    layout = _layout_of(table, table.find(size_name), options, joins_files, notices)

    tally = Tally()
    found = observations_in(table, layout, source, tally, notices)
    metrics = directions.settle(table, found, options, notices)
    if layout.progress:
        # A log's loss comes first by habit, and is seldom what the run is judged by.
        metrics = dict(sorted(metrics.items(), key=lambda metric: "loss" in metric[0].lower() and not options.score))
    kept = found.where(np.array([curve.metric in metrics for curve in found.curves])[found.curve])
    tally.left_out["of unknown direction"] += len(found) - len(kept)
    return Reading(
        table,
        layout,
        kept,
        metrics,
        design.axis_of(layout),
        design.held_out_ratio(table, layout),
        is_one_subsample=design.is_carets(table) and layout.repeats in ([], [table.named("Resample")]),
        uses_names=files_name_learners or (table.part in [*layout.keys, *layout.repeats] and not table.holds_runs),
        tally=tally,
        notices=notices,
    )


def _layout_of(
    table: Table, size_column: Column, options: Options, prefers_joining: bool, notices: list[str]
) -> Layout:
    layout = Layout(size_column, table.numbers(size_column, is_size=True))
    roles.assign_roles(table, layout, options)
    layout.progress = find_progress(table, layout, options)
    if options.epoch and not layout.progress:
        notices.append(f"No run has several epochs at one size, so {argument('epoch')} changes nothing.")
    choose_scores(table, layout, options)
    layout = tell_rows_apart(table, layout, prefers_joining, notices)
    if design.is_carets(table) and not layout.repeats:
        layout.rows_are_repeats = True
    if mixed := [str(setting) for setting in layout.unused(table) if _differs_among_repeats(setting, layout)]:
        notices.append(f"The repeats of a size differ in {listing(mixed)}, which forms no curves.")
    return layout


def _differs_among_repeats(column: Column, layout: Layout) -> bool:
    if not (column.is_setting and column.is_numeric and role_of(column.name) is None):
        return False
    return not Groups.of(layout.sizes).by(*(key.groups for key in layout.keys)).determine(column.groups)
