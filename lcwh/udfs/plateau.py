"""Plateaus and areas in SQL."""

import numpy as np
import pyarrow as pa

from lcwh.arrow import to_arrow, to_floats
from lcwh.errors import LcwhError
from lcwh.stats.plateau import MIN_POINTS, areas, plateaus, plateaus_per_sample
from lcwh.stats.scales import Bounds, Scale
from lcwh.udfs import FLAG, LIST, NUMBER, udf
from lcwh.udfs.lists import OK, Column, Results, direction, read_curves, read_summaries

_PLATEAU = "struct(plateau_size double, remaining_gain double, saturation_size double, status varchar)"


@udf(LIST, LIST, NUMBER, FLAG, NUMBER, NUMBER, LIST, LIST, returns=_PLATEAU)
def plateau(
    sizes: Column, scores: Column, threshold: Column, higher: Column, lowest: Column, highest: Column,
    stds: Column, counts: Column,
) -> pa.Array:  # fmt: skip
    thresholds, rising, low, high = to_floats(threshold), direction(higher), to_floats(lowest), to_floats(highest)
    if (thresholds < 0).any():
        raise LcwhError("threshold must be 0 or more.")
    curves, (spreads, n_repeats) = read_summaries(sizes, scores, {"std_scores": stds, "repeat_counts": counts})
    results = Results(curves, _PLATEAU)
    for is_per_sample in (False, True):
        for rows, given in curves.batches(MIN_POINTS, among=np.isnan(thresholds) != is_per_sample):
            batch, points = given.oriented(rising[rows]), curves.points.places(rows, given.sizes.shape[1])
            if is_per_sample:
                found = plateaus_per_sample(batch, thresholds[rows])
            else:
                negligible = Scale.of(batch, Bounds.of(given, rising[rows], low[rows], high[rows])).negligible_gains
                found = plateaus(batch, negligible, spreads[points] / np.sqrt(n_repeats[points]))
            results.fill(rows, found | {"status": np.where(np.isnan(found["plateau_size"]), "still changing", OK)})
    return results.to_arrow()


@udf(LIST, LIST, returns=NUMBER)
def area(sizes: Column, scores: Column) -> pa.Array:
    curves = read_curves(sizes, scores)
    values = np.full(len(curves), np.nan)
    for rows, batch in curves.batches(MIN_POINTS):
        values[rows] = areas(batch)
    return to_arrow(values)
