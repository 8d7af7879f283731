"""The dip test and LCDB 1.1's shapes in SQL."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from lcwh.arrow import to_arrow, to_floats
from lcwh.errors import LcwhError
from lcwh.stats import dips, shapes
from lcwh.stats.repeats import Batch, in_batches
from lcwh.udfs import FLAG, LIST, NUMBER, udf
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


@udf(LIST, LIST, LIST, FLAG, NUMBER, returns=_TEST)
def dip_test(sizes: Column, scores: Column, repeats: Column, higher: Column, alpha: Column) -> pa.Array:
    return _tested(*read_repeats(sizes, scores, repeats, direction(higher)), dips.prepared, alpha)


@udf(LIST, LIST, LIST, LIST, FLAG, NUMBER, returns=_TEST)
def summary_dip_test(
    sizes: Column, means: Column, spreads: Column, counts: Column, higher: Column, alpha: Column
) -> pa.Array:
    return _tested(*read_spreads(sizes, means, spreads, counts, direction(higher)), dips.prepared_summary, alpha)


def _tested(
    curves: Curves, given: dict[int, Batch], prepare: Callable[[Batch], Batch | str], alpha: Column
) -> pa.Array:
    levels = to_floats(alpha)
    if not ((levels > 0) & (levels < 1)).all():
        raise LcwhError("alpha must lie between 0 and 1.")
    results = Results(curves, _TEST)
    results.fill(np.arange(len(curves)), {"verdict": np.array("untestable")})
    for rows, batch in in_batches(_ready(curves, given, prepare)):
        results.fill(rows, dips.dip_tests(batch, levels[rows]))
    return results.to_arrow()


def _ready(curves: Curves, given: dict[int, Batch], prepare: Callable[[Batch], Batch | str]) -> dict[int, Batch]:
    """The curves that can be tested. The others get the reason as their status."""
    ready = {}
    for row, curve in given.items():
        if isinstance(prepared := prepare(curve), str):
            curves.status[row] = prepared
        else:
            ready[row] = prepared
    return ready


@udf(LIST, LIST, LIST, FLAG, returns=_SHAPE)
def shape(sizes: Column, scores: Column, repeats: Column, higher: Column) -> pa.Array:
    return _shaped(*read_repeats(sizes, scores, repeats, direction(higher)))


@udf(LIST, LIST, LIST, LIST, FLAG, returns=_SHAPE)
def summary_shape(sizes: Column, means: Column, spreads: Column, counts: Column, higher: Column) -> pa.Array:
    return _shaped(*read_spreads(sizes, means, spreads, counts, direction(higher)))


def _shaped(curves: Curves, given: dict[int, Batch]) -> pa.Array:
    results = Results(curves, _SHAPE)
    for rows, batch in in_batches(_ready(curves, given, lambda curve: shapes.obstacle(curve) or curve)):
        found = shapes.shapes(batch)
        results.fill(rows, found)
        undecided = np.isnan(list(found.values())).any(axis=0)
        curves.status[rows[undecided]] = "too few paired scores for some verdicts"
    return results.to_arrow()


@udf(NUMBER, NUMBER, returns=FLAG)
def is_flat(own_range: Column, dataset_range: Column) -> pa.Array:
    own, whole = to_floats(own_range), to_floats(dataset_range)
    return to_arrow(np.where(np.isnan(own + whole), np.nan, shapes.is_flat(own, whole))).cast(pa.bool_())
