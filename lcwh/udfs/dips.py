"""The dip test and LCDB 1.1's shapes in SQL."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from lcwh.arrow import to_arrow, to_floats
from lcwh.errors import LcwhError
from lcwh.stats import dips, shapes
from lcwh.stats.batch import IntArray
from lcwh.stats.repeats import Batch, clear_of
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
_BOTH = f"struct(test {_TEST}, shape {_SHAPE})"


@udf(LIST, LIST, LIST, FLAG, NUMBER, FLAG, FLAG, returns=_BOTH, rows_per_task=512)
def repeat_verdicts(
    sizes: Column, scores: Column, repeats: Column, higher: Column, alpha: Column, tests: Column, judges_shapes: Column
) -> pa.Array:
    """The dip test, the shapes or both, since much of the work is in reading the lists."""
    return _verdicts(*read_repeats(sizes, scores, repeats, direction(higher)), alpha, tests, judges_shapes)


@udf(LIST, LIST, LIST, LIST, FLAG, NUMBER, FLAG, FLAG, returns=_BOTH, rows_per_task=512)
def summary_verdicts(
    sizes: Column, means: Column, spreads: Column, counts: Column, higher: Column, alpha: Column,
    tests: Column, judges_shapes: Column,
) -> pa.Array:  # fmt: skip
    return _verdicts(*read_spreads(sizes, means, spreads, counts, direction(higher)), alpha, tests, judges_shapes)


def _verdicts(
    curves: Curves, batches: list[tuple[IntArray, Batch]], alpha: Column, tests: Column, judges_shapes: Column
) -> pa.Array:
    levels = to_floats(alpha)
    if not ((levels > 0) & (levels < 1)).all():
        raise LcwhError("alpha must lie between 0 and 1.")
    tested, shaped = (Results(replace(curves, status=curves.status.copy()), kind) for kind in (_TEST, _SHAPE))
    if to_floats(tests).any():
        tested.fill(np.arange(len(curves)), {"verdict": np.array("untestable")})
        for rows, batch in dips.prepared(batches, tested["status"]):
            tested.fill(rows, dips.dip_tests(batch, levels[rows]))
    if to_floats(judges_shapes).any():
        for rows, batch in clear_of(shapes.obstacles, batches, shaped["status"]):
            found = shapes.shapes(batch)
            shaped.fill(rows, found)
            shaped["status"][rows[np.isnan(list(found.values())).any(axis=0)]] = (
                "too few paired scores for some verdicts"
            )
    return to_arrow({"test": tested.to_arrow(), "shape": shaped.to_arrow()})


@udf(NUMBER, NUMBER, returns=FLAG)
def is_flat(own_range: Column, dataset_range: Column) -> pa.Array:
    own, whole = to_floats(own_range), to_floats(dataset_range)
    return to_arrow(np.where(np.isnan(own + whole), np.nan, shapes.is_flat(own, whole))).cast(pa.bool_())
