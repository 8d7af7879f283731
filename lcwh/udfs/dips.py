"""What the noise of a curve's repeats tells, in SQL: the dip test, LCDB 1.1's shapes and diverged runs."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from lcwh.arrow import to_arrow, to_floats, to_lists
from lcwh.errors import LcwhError
from lcwh.stats import dips, shapes
from lcwh.stats.batch import IntArray
from lcwh.stats.diverged import diverged
from lcwh.stats.repeats import Batch, RepeatBatch, clear_of
from lcwh.udfs import FLAG, LIST, NUMBER, TEXT, udf
from lcwh.udfs.lists import Column, Curves, Results, direction
from lcwh.udfs.repeats import read_repeats, read_spreads

_TEST = (
    "struct(verdict varchar, p_value double, start_size double, end_size double, depth double, depth_low double,"
    " depth_high double, detectable_depth double, n_repeats integer, status varchar)"
)
_SHAPE = (
    "struct(is_non_monotone boolean, is_dipping boolean, is_non_convex boolean, is_peaking boolean,"
    " is_ill_behaved boolean, monotonicity_violation double, dipping_violation double, convexity_violation double,"
    " status varchar)"
)
_DIVERGED = "struct(train_size double, worst_other double, others_mean double, others_std double)"
_FOUND = f"struct(test {_TEST}, shape {_SHAPE}, diverged {_DIVERGED}[])"


@udf(LIST, LIST, LIST, FLAG, NUMBER, f"{TEXT}[]", returns=_FOUND, rows_per_task=512)
def repeat_verdicts(
    sizes: Column, scores: Column, repeats: Column, higher: Column, alpha: Column, wanted: Column
) -> pa.Array:
    """Whichever of its three parts are wanted. They come together since much of the work is in reading the lists."""
    return _verdicts(*read_repeats(sizes, scores, repeats, direction(higher)), alpha, wanted[0].as_py())


@udf(LIST, LIST, LIST, LIST, FLAG, NUMBER, f"{TEXT}[]", returns=_FOUND, rows_per_task=512)
def summary_verdicts(
    sizes: Column, means: Column, spreads: Column, counts: Column, higher: Column, alpha: Column, wanted: Column
) -> pa.Array:
    return _verdicts(*read_spreads(sizes, means, spreads, counts, direction(higher)), alpha, wanted[0].as_py())


def _verdicts(curves: Curves, batches: list[tuple[IntArray, Batch]], alpha: Column, wanted: list[str]) -> pa.Array:
    levels = to_floats(alpha)
    if not ((levels > 0) & (levels < 1)).all():
        raise LcwhError("alpha must lie between 0 and 1.")
    tested, shaped = (Results(replace(curves, status=curves.status.copy()), kind) for kind in (_TEST, _SHAPE))
    if "test" in wanted:
        tested.fill(np.arange(len(curves)), {"verdict": np.array("untestable")})
        for rows, batch in dips.prepared(batches, tested["status"]):
            tested.fill(rows, dips.dip_tests(batch, levels[rows]))
    if "shape" in wanted:
        for rows, batch in clear_of(shapes.obstacles, batches, shaped["status"]):
            found = shapes.shapes(batch)
            shaped.fill(rows, found)
            shaped["status"][rows[np.isnan(list(found.values())).any(axis=0)]] = (
                "too few paired scores for some verdicts"
            )
    runs = _diverged([found for found in batches if "diverged" in wanted], len(curves))
    return to_arrow({"test": tested.to_arrow(), "shape": shaped.to_arrow(), "diverged": runs})


def _diverged(batches: list[tuple[IntArray, Batch]], n_curves: int) -> pa.Array:
    owners, names = [np.empty(0, dtype=np.int64)], ("train_size", "worst_other", "others_mean", "others_std")
    tables = [np.empty((len(names), 0))]
    for rows, batch in batches:
        if isinstance(batch, RepeatBatch):
            places, found = diverged(batch)
            owners.append(rows[places])
            tables.append(np.array([found[name] for name in names]))
    order = np.argsort(np.concatenate(owners), kind="stable")
    fields = dict(zip(names, np.hstack(tables)[:, order], strict=True))
    return to_lists(fields, np.bincount(np.concatenate(owners), minlength=n_curves), np.zeros(n_curves, dtype=bool))


@udf(NUMBER, NUMBER, returns=FLAG)
def is_flat(own_range: Column, dataset_range: Column) -> pa.Array:
    own, whole = to_floats(own_range), to_floats(dataset_range)
    return to_arrow(np.where(np.isnan(own + whole), np.nan, shapes.is_flat(own, whole))).cast(pa.bool_())
