"""Runs that failed so badly that they say nothing of their learner. Curves are oriented so that higher is better."""

import numpy as np

from lcwh.stats.batch import BoolArray, Columns, FloatArray, IntArray
from lcwh.stats.repeats import RepeatBatch

# How far below all the others they lie: by this share of the score, and by this many spreads.
_SHARE, _SPREADS = 0.1, 10


def diverged(curves: RepeatBatch) -> tuple[IntArray, Columns]:
    """Each size whose one or two worst runs have diverged: its curve, and what the other runs are like.

    The spread is the largest of the others' own and of those at the neighbouring sizes that have three runs or more.
    """
    ordered = np.sort(curves.scores, axis=2)
    counts = np.count_nonzero(ordered == ordered, axis=2)
    ordered = np.pad(ordered, ((0, 0), (0, 0), (0, max(3 - ordered.shape[2], 0))), constant_values=np.nan)
    gaps = np.diff(ordered[:, :, :3], axis=2)
    is_apart = (gaps > _SHARE * np.abs(ordered[:, :, 1:3])) & (counts[:, :, None] > [2, 4])
    suspects = np.flatnonzero(is_apart.any(axis=(1, 2)))
    ordered, counts, gaps, is_apart = ordered[suspects], counts[suspects], gaps[suspects], is_apart[suspects]

    means, stds = np.stack([_mean_and_std(ordered[:, :, n_left_out:]) for n_left_out in (1, 2)], axis=3)
    nearby = _largest_neighbour(np.where(counts > 4, stds[:, :, 1], stds[:, :, 0]), counts >= 3)
    spreads = np.fmax(stds, nearby[:, :, None])
    has_diverged = is_apart & (spreads > 0) & (gaps > _SPREADS * spreads)
    rows, sizes = np.nonzero(has_diverged.any(axis=2))
    has_two = has_diverged[rows, sizes, 1].astype(np.int64)
    return suspects[rows], {
        "train_size": curves.sizes[suspects[rows], sizes],
        "worst_other": ordered[rows, sizes, 1 + has_two],
        "others_mean": means[rows, sizes, has_two],
        "others_std": stds[rows, sizes, has_two],
    }


def _mean_and_std(ordered: FloatArray) -> tuple[FloatArray, FloatArray]:
    # From the first, so that equal scores have no spread at all.
    excess, counts = ordered - ordered[:, :, :1], np.count_nonzero(ordered == ordered, axis=2)
    with np.errstate(all="ignore"):
        mean = np.nansum(excess, axis=2) / counts
        return ordered[:, :, 0] + mean, np.sqrt(np.nansum((excess - mean[:, :, None]) ** 2, axis=2) / (counts - 1))


def _largest_neighbour(values: FloatArray, counts_as_one: BoolArray) -> FloatArray:
    rows, sizes = np.nonzero(counts_as_one)
    listed, is_same_curve = values[rows, sizes], np.diff(rows) == 0
    before, after = (np.where(is_same_curve, part, np.nan) for part in (listed[:-1], listed[1:]))
    largest = np.full(values.shape, np.nan)
    largest[rows, sizes] = np.fmax(np.r_[np.nan, before], np.r_[after, np.nan])[: len(rows)]
    return largest
