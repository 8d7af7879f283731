"""A curve's repeats, or their summaries, from the lists that SQL passes."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from lcwh.arrow import to_floats, to_lists
from lcwh.stats import repeats as kernels
from lcwh.stats.batch import BoolArray
from lcwh.stats.summaries import SummaryBatch
from lcwh.udfs import LIST, NUMBER, udf
from lcwh.udfs.lists import OK, Column, Curves, alongside, read_points, read_summaries


def read_repeats(
    sizes: Column, scores: Column, repeats: Column, rising: BoolArray | bool = True
) -> tuple[Curves, dict[int, kernels.RepeatBatch]]:
    """The table of each curve that can be assessed, by its row, oriented so that higher is better."""
    curves = read_points(sizes, scores)
    points = curves.points
    names, scored = alongside(repeats, points.n_points, "repeats"), ~np.isnan(points.scores)
    signs = np.where(np.broadcast_to(rising, len(curves)), 1.0, -1.0)
    points = replace(points, scores=points.scores * signs[points.owners]).keep(scored)
    ends = np.cumsum(points.n_points)[:-1]
    parts = zip(*(np.split(column, ends) for column in (points.sizes, names[scored], points.scores)), strict=True)
    return curves, {row: kernels.tabulate(*part) for row, part in enumerate(parts) if curves.status[row] == OK}


def read_spreads(
    sizes: Column, means: Column, spreads: Column, counts: Column, rising: BoolArray
) -> tuple[Curves, dict[int, SummaryBatch]]:
    """The same for summaries, which have one list entry per size."""
    curves, beside = read_summaries(sizes, means, {"std_scores": spreads, "repeat_counts": counts})
    points = curves.points
    table = np.array([points.sizes, points.scores * np.where(rising, 1, -1)[points.owners], *beside])
    parts = np.split(table[:, None], np.cumsum(points.n_points)[:-1], axis=2)
    return curves, {row: SummaryBatch(*part) for row, part in enumerate(parts) if curves.status[row] == OK}


@udf(LIST, LIST, LIST, NUMBER, returns=f"{LIST}[]")
def resampled_means(sizes: Column, scores: Column, repeats: Column, n_resamples: Column) -> pa.Array:
    counts, tables = to_floats(n_resamples).astype(np.int64), read_repeats(sizes, scores, repeats)[1]
    means = [kernels.resampled_means(tables[row].scores[0], count) for row, count in enumerate(counts)]
    lengths = np.repeat([rows.shape[1] for rows in means], counts)
    inner = to_lists(np.concatenate([rows.ravel() for rows in means]), lengths, is_null=lengths == 0)
    return to_lists(inner, counts, is_null=counts == 0)
