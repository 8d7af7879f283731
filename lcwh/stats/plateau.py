"""Where a curve levels off, and the area under it. Curves are oriented so that higher is better."""

import numpy as np

from lcwh.stats.batch import BoolArray, Columns, CurveBatch, FloatArray, pick

MIN_POINTS = 2
SATURATION_SHARE = 0.95


def plateaus(curves: CurveBatch, negligible: FloatArray, standard_errors: FloatArray) -> Columns:
    """The first size from which the curve stays within the negligible amount of its level there.

    At least one doubling must follow it. A later mean is forgiven its standard error, which is NaN where it is
    unknown, up to the negligible amount again: much noise is no evidence of a plateau.
    """
    scores, limit = curves.scores, negligible[:, None]
    noise = np.minimum(np.nan_to_num(standard_errors), limit)
    highest = np.maximum.accumulate((scores - noise)[:, ::-1], axis=1)[:, ::-1]
    lowest = np.minimum.accumulate((scores + noise)[:, ::-1], axis=1)[:, ::-1]
    stays = (highest - scores < limit) & (scores - lowest < limit) & (np.abs(scores[:, -1:] - scores) < limit)
    # Sizes that were rounded to whole rows, such as 23 and 45, still count as a doubling.
    return _from_first(curves, stays & (curves.sizes <= 1.025 * curves.sizes[:, -1:] / 2))


def plateaus_per_sample(curves: CurveBatch, threshold: FloatArray | float) -> Columns:
    """The size after which a curve changes by under `threshold` per sample."""
    allowed = np.reshape(threshold, (-1, 1)) * np.diff(curves.sizes, axis=1)
    moving = (np.abs(np.diff(curves.scores, axis=1)) >= allowed) & curves.present[:, 1:]
    moves_later = np.logical_or.accumulate(moving[:, ::-1], axis=1)[:, ::-1]
    return _from_first(curves, ~moves_later & curves.present[:, 1:])


def _from_first(curves: CurveBatch, is_level: BoolArray) -> Columns:
    sizes, scores = curves.sizes, curves.scores
    start, reached = is_level.argmax(axis=1), is_level.any(axis=1)
    best_later = scores.max(axis=1, where=np.arange(sizes.shape[1]) > start[:, None], initial=-np.inf)
    gains = scores - scores[:, :1]
    saturated = gains >= SATURATION_SHARE * gains.max(axis=1, keepdims=True)
    return {
        "plateau_size": np.where(reached, pick(sizes, start), np.nan),
        "remaining_gain": np.where(reached, best_later - pick(scores, start), np.nan),
        "saturation_size": pick(sizes, saturated.argmax(axis=1)),
    }


def areas(curves: CurveBatch) -> FloatArray:
    return np.asarray(np.trapezoid(curves.scores, curves.sizes, axis=1))
