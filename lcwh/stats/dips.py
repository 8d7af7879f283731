"""A test of whether a curve's expected score ever falls, from its repeats.

Many contrasts each compare a window of sizes with a later one, by a t-statistic whose variance is shrunk towards
what the neighbouring sizes suggest. A weighted Bonferroni correction combines them, and is milder the more of the
curve is rising. `benchmarks/dips.py` measures the level and the power that the constants give.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtr, stdtr, stdtrit

from lcwh.stats.batch import ROUND_OFF, Columns, FloatArray, IntArray, pick
from lcwh.stats.dip_constants import SHIPPED, Correction, DipConstants
from lcwh.stats.dip_contrasts import Contrasts, MeanPath, contrast_weights
from lcwh.stats.repeats import RepeatBatch

# These describe a fall, and have no bearing on the verdict.
# The upper end of the depth's two-sided 95% interval.
_INTERVAL_QUANTILE = 0.975
# The customary power at which a depth counts as detectable.
_POWER = 0.8
# About what a dip one size wide would itself add to the falling share.
_SHARE_OF_A_DIP = 0.1
# Sizes within this share of the depth count as level with the peak or trough. Under a half, so that none is both.
_LEVEL_WITHIN = 0.25


def prepared(curve: RepeatBatch) -> RepeatBatch | str:
    """One curve without its sizes that have a single score, or the reason why it cannot be tested."""
    table = curve.scores[0]
    if len(table) < 2:
        return "too few points"
    if table.shape[1] < 2 or np.isfinite(table).sum(axis=1).max() < 2:
        return "a single run"
    if (np.fmax.reduce(table, axis=1) - np.fmin.reduce(table, axis=1)).max() <= ROUND_OFF * np.nanmax(np.abs(table)):
        return "the repeats are copies of one another"
    table = _without_copies(table)
    repeated = np.isfinite(table).sum(axis=1) >= 2
    if repeated.sum() < 2:
        return "only one size has repeats"
    return RepeatBatch(curve.sizes[:, repeated], table[None, repeated], n_shared=0)


def _without_copies(table: FloatArray) -> FloatArray:
    """Where every run occurs several times, the copies would pose as evidence."""
    copies: dict[bytes, list[int]] = {}
    for column, run in enumerate(table.T):
        copies.setdefault(run.tobytes(), []).append(column)
    if min(map(len, copies.values())) == 1:
        return table
    return table[:, [columns[0] for columns in copies.values()]]


@dataclass(frozen=True)
class Evidence:
    """Each curve's most telling contrast, and what its p-value must be corrected for."""

    contrast: IntArray
    uncorrected_p: FloatArray
    weight: FloatArray
    falling_share: FloatArray

    @classmethod
    def of(cls, contrasts: Contrasts, weights: FloatArray, correction: Correction) -> Self:
        t, freedom = contrasts.falls / contrasts.errors, contrasts.freedom
        best = (_approximate_surprise(t, freedom) + np.log(weights)).argmax(axis=1)
        falling_share = ndtr(correction.sharpness * t) @ weights
        return cls(best, stdtr(pick(freedom, best), -pick(t, best)), weights[best], falling_share)

    def p_values(self, correction: Correction) -> FloatArray:
        factor = np.maximum(_strength(self.falling_share, correction) / self.weight, 1)
        return np.minimum(factor * self.uncorrected_p, 1)


def _approximate_surprise(t: FloatArray, freedom: FloatArray) -> FloatArray:
    """About -log p, up to a constant. The exact tail is slow, so this takes Wallace's (1959) normal approximation."""
    z = np.sign(t) * np.sqrt(freedom * np.log1p(t * t / freedom)) * (8 * freedom + 1) / (8 * freedom + 3)
    return z * np.abs(z) / 2 + np.log1p(np.maximum(z, 0))


def _strength(falling_share: FloatArray, correction: Correction) -> FloatArray:
    return correction.scale * (falling_share + correction.least_share) ** correction.exponent


def dip_tests(curves: RepeatBatch, alpha: FloatArray | float = 0.05, constants: DipConstants = SHIPPED) -> Columns:
    """For `prepared` curves, oriented so that higher is better."""
    scale = np.nanmax(np.abs(curves.scores), axis=(1, 2))
    path = MeanPath.of(curves.scores / scale[:, None, None], constants.shrinkage)
    contrasts = Contrasts.of(path, constants)
    weights = contrast_weights(curves.sizes.shape[1], constants.weighting)
    evidence = Evidence.of(contrasts, weights, constants.correction)
    best, p_value = evidence.contrast, evidence.p_values(constants.correction)

    start, end = _locate(path, contrasts.edges[best], pick(contrasts.errors, best))
    depth = pick(path.levels, start) - pick(path.levels, end)
    margin = stdtrit(pick(contrasts.freedom, best), _INTERVAL_QUANTILE) * path.pair_error(
        start, end, constants.shrinkage
    )
    fall = {
        "start_size": pick(curves.sizes, start),
        "end_size": pick(curves.sizes, end),
        "depth": depth * scale,
        "depth_low": np.maximum(depth - margin, 0) * scale,
        "depth_high": (depth + margin) * scale,
    }
    budget = alpha / _strength(evidence.falling_share + _SHARE_OF_A_DIP, constants.correction)
    return {
        "verdict": np.where(p_value < alpha, "dip", "no dip detected"),
        "p_value": p_value,
        **{name: np.where(depth > ROUND_OFF, values, np.nan) for name, values in fall.items()},
        "detectable_depth": _detectable(contrasts, weights, path, budget) * scale,
        "n_repeats": np.isfinite(curves.scores).sum(axis=2).min(axis=1),
    }


def _locate(path: MeanPath, edges: IntArray, error: FloatArray) -> tuple[IntArray, IntArray]:
    """The last size that is about as good as the peak, and the first after it that is about as bad as the trough."""
    index, levels = np.arange(path.levels.shape[1]), path.levels
    later = np.where((index >= edges[:, 2:3]) & (index < edges[:, 3:]), levels, np.inf)
    earlier = np.where((index >= edges[:, :1]) & (index < edges[:, 2:3]), levels, -np.inf)
    peak, trough = earlier.max(axis=1), later.min(axis=1)
    slack = np.clip((peak - trough) * _LEVEL_WITHIN, 0, error)
    start = np.where(earlier >= (peak - slack)[:, None], index, 0).max(axis=1)
    between = (index > start[:, None]) & (index < edges[:, 3:])
    return start, (between & (levels <= (trough + slack)[:, None])).argmax(axis=1)


def _detectable(contrasts: Contrasts, weights: FloatArray, path: MeanPath, budget: FloatArray) -> FloatArray:
    """The fall between neighbouring sizes that would be found four times in five, at the median step."""
    steps = slice(path.step_counts.shape[1])
    freedom = np.median(contrasts.freedom[:, steps], axis=1)
    # Beyond a half, a rise would count as a fall.
    level = np.minimum(budget * np.median(weights[steps]), 0.5)
    return np.median(contrasts.errors[:, steps], axis=1) * (stdtrit(freedom, _POWER) - stdtrit(freedom, level))
