"""A curve's repeats, or their summaries, from the lists that SQL passes."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from lcwh.arrow import to_floats, to_lists
from lcwh.stats import repeats as kernels
from lcwh.stats.batch import BoolArray, IntArray
from lcwh.stats.summaries import SummaryBatch
from lcwh.udfs import LIST, NUMBER, udf
from lcwh.udfs.lists import OK, Column, Curves, alongside, read_points, read_summaries


def read_repeats(
    sizes: Column, scores: Column, repeats: Column, rising: BoolArray | bool = True
) -> tuple[Curves, list[tuple[IntArray, kernels.RepeatBatch]]]:
    """The tables of the curves that can be assessed, with their rows, oriented so that higher is better."""
    curves = read_points(sizes, scores)
    points = curves.points
    names = alongside(repeats, points.n_points, "repeats")
    signs = np.where(np.broadcast_to(rising, len(curves)), 1.0, -1.0)
    usable = ~np.isnan(points.scores) & (curves.status == OK)[points.owners]
    points = replace(points, scores=points.scores * signs[points.owners])
    return curves, list(kernels.tabulate(points.keep(usable), names[usable]))


def read_spreads(
    sizes: Column, means: Column, spreads: Column, counts: Column, rising: BoolArray
) -> tuple[Curves, list[tuple[IntArray, SummaryBatch]]]:
    """The same for summaries, which have one list entry per size."""
    curves, beside = read_summaries(sizes, means, {"std_scores": spreads, "repeat_counts": counts})
    points, batches = curves.points, []
    columns = [points.sizes, points.scores * np.where(rising, 1, -1)[points.owners], *beside]
    for length in np.unique(points.n_points[points.n_points > 0]):
        rows = np.flatnonzero(points.n_points == length)
        places = points.places(rows, length)
        batches.append((rows, SummaryBatch(*(column[places] for column in columns))))
    return curves, batches


@udf(LIST, LIST, LIST, NUMBER, returns=f"{LIST}[]")
def resampled_means(sizes: Column, scores: Column, repeats: Column, n_resamples: Column) -> pa.Array:
    counts, batches = to_floats(n_resamples).astype(np.int64), read_repeats(sizes, scores, repeats)[1]
    tables = {row: table for rows, batch in batches for row, table in zip(rows, batch.scores, strict=True)}
    means = [kernels.resampled_means(tables[row], count) for row, count in enumerate(counts)]
    lengths = np.repeat([rows.shape[1] for rows in means], counts)
    inner = to_lists(np.concatenate([rows.ravel() for rows in means]), lengths, is_null=lengths == 0)
    return to_lists(inner, counts, is_null=counts == 0)
