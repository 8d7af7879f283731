"""Whether a table logs each run epoch by epoch, beside its size."""

import numpy as np

from lcwh.ingest.files.columns import Column
from lcwh.ingest.files.groups import Floats, Groups
from lcwh.ingest.files.headers import SizeRank, counts_progress, plain_words, size_rank
from lcwh.ingest.files.infer.layout import Layout
from lcwh.ingest.files.options import Options
from lcwh.ingest.files.table import Table
from lcwh.spelling import argument


def find_progress(table: Table, layout: Layout, options: Options) -> list[Column]:
    if size_rank(layout.size.name) == SizeRank.STEPS or (layout.rows_are_repeats and not options.epoch):
        return []
    counters = [column for column in layout.unused(table) if _could_count_progress(column, options)]
    if not counters:
        return []
    counters.sort(key=lambda column: "epoch" not in plain_words(column.name))
    runs = Groups.of(layout.sizes).by(*(column.groups for column in [*layout.keys, *layout.repeats]))
    if runs.by(*(column.groups for column in counters)).n == runs.n:
        return []
    if options.epoch or table.holds_runs:
        return counters
    counter = counters[0]
    if not _is_regular(table.numbers(counter), runs):
        return []
    if plain_words(counter.name)[-1].startswith("iter"):
        repeats = " ".join(argument("repeat", column.name) for column in [*layout.repeats, counter])
        raise table.refusal(
            f"{counter} could count repeats or the steps of training. Give {repeats} or {argument('epoch', 'best')}."
        )
    return counters


def _could_count_progress(column: Column, options: Options) -> bool:
    if size_rank(column.name) != SizeRank.STEPS or column.is_setting or not (column.is_numeric and column.varies):
        return False
    # "epochs" is a setting if it is 10, 20 and 50, but not if it is 1, 2 and 3.
    counts_up = plain_words(column.name) in (["epoch"], ["step"]) and {"1", "2", "3", "4"} <= set(column.texts)
    return counts_progress(column.name) or counts_up or bool(options.epoch)


def _is_regular(moments: Floats, runs: Groups) -> bool:
    """Logs begin alike, or go on in equal strides. The epochs at which several runs stopped do neither."""
    is_known = ~np.isnan(moments)
    moments, runs = moments[is_known], runs.where(is_known)
    counts, firsts = runs.counts_of(Groups.of(moments)), runs.least(moments)
    is_long = counts > 1
    begin_alike = Groups.of(firsts).counts.max() > 0.8 * runs.n and (firsts.min() <= 1 or counts.max() > 2)
    strides = (runs.most(moments) - firsts)[is_long] / (counts[is_long] - 1)
    return bool(begin_alike or (is_long.any() and np.mean(np.isclose(strides, firsts[is_long])) > 0.8))


def moments_of(table: Table, progress: list[Column]) -> Groups:
    """Each row's place in the order of training."""
    # Lightning gives no epoch to a row of learning rates, so the finest counter leads.
    counters = [Groups.of(np.nan_to_num(table.numbers(column), nan=-1)) for column in reversed(progress)]
    is_complete = [bool(column.is_filled.all()) for column in progress]
    return Groups.whole(table.n_rows).by(*(reversed(counters) if all(is_complete) else counters))
