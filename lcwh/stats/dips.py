"""A test of whether a curve's expected score ever falls, from its repeats or from their summaries.

Many contrasts each compare a window of sizes with a later one, by a t-statistic whose variance is shrunk towards
what the neighbouring sizes suggest. A weighted Bonferroni correction combines them, and is milder the more of the
curve is rising. `benchmarks/dips.py` measures the level and the power that the constants give.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_ndtr, ndtr, stdtr, stdtrit

from lcwh.stats.batch import ROUND_OFF, BoolArray, Columns, FloatArray, IntArray, pick
from lcwh.stats.comparisons import normal_scores
from lcwh.stats.dip_constants import SHIPPED, Correction, DipConstants
from lcwh.stats.dip_contrasts import Contrasts, MeanPath, contrast_weights
from lcwh.stats.repeats import Batch, RepeatBatch, clear_of, in_batches
from lcwh.stats.summaries import SummaryBatch

# These describe a fall, and have no bearing on the verdict.
# What the depth's 95% interval may miss on either side.
_TAIL = 0.025
# The customary power at which a depth counts as detectable.
_POWER = 0.8
# About what a dip one size wide would itself add to the falling share.
_SHARE_OF_A_DIP = 0.1
# Sizes within this share of the depth count as level with the peak.
_LEVEL_WITHIN = 0.25
_COPIES = "the repeats are copies of one another"


def _obstacles(curves: RepeatBatch | SummaryBatch) -> dict[str, BoolArray]:
    """Why a curve cannot be tested. The first that holds counts."""
    if isinstance(curves, SummaryBatch):
        own, is_repeated = curves.obstacles(), curves.is_repeated
        lows, highs = curves.means, curves.means + np.where(is_repeated, curves.spreads, 0)
    else:
        own, is_repeated = {}, _is_repeated(curves.scores)
        lows, highs = np.fmin.reduce(curves.scores, axis=2), np.fmax.reduce(curves.scores, axis=2)
    tiny = ROUND_OFF * np.abs(highs).max(axis=1)
    # Where nothing varies at all, as for a learner that always guesses, there is plainly no dip.
    are_copies = ((highs - lows).max(axis=1) <= tiny) & (highs.max(axis=1) - lows.min(axis=1) > tiny)
    return {
        "too few points": np.full(len(lows), lows.shape[1] < 2),
        **own,
        "a single run": ~is_repeated.any(axis=1),
        _COPIES: are_copies,
        "only one size has repeats": is_repeated.sum(axis=1) < 2,
    }


def prepared(
    batches: Iterable[tuple[IntArray, Batch]], status: NDArray[Any] | None = None
) -> Iterator[tuple[IntArray, Batch]]:
    """The curves that can be tested, less their sizes that have a single score and their runs that are copies.

    `status` gets the reason for each of the others, at its number.
    """
    trimmed: dict[int, Batch] = {}
    for numbers, curves in clear_of(_obstacles, batches, status):
        if isinstance(curves, SummaryBatch):
            is_whole = np.all(curves.is_repeated, axis=1)
        else:
            is_whole = _is_repeated(curves.scores).all(axis=1) & ~_has_first_run_twice(curves.scores)
        if is_whole.any():
            yield numbers[is_whole], curves.take(np.flatnonzero(is_whole))
        for row in np.flatnonzero(~is_whole):
            trimmed[numbers[row]] = _trimmed(curves.take(slice(row, row + 1)))
    yield from clear_of(_too_little_left, in_batches(trimmed), status)


def _too_little_left(curves: RepeatBatch | SummaryBatch) -> dict[str, BoolArray]:
    return {_COPIES: np.full(len(curves.sizes), curves.sizes.shape[1] < 2)}


def _is_repeated(scores: FloatArray) -> BoolArray:
    return np.count_nonzero(scores == scores, axis=-1) >= 2


def _has_first_run_twice(scores: FloatArray) -> BoolArray:
    filled = np.nan_to_num(scores, nan=np.inf)
    return (filled[:, :, 1:] == filled[:, :, :1]).all(axis=1).any(axis=1)


def _trimmed(curve: Batch) -> Batch:
    if isinstance(curve, SummaryBatch):
        return curve.at(curve.is_repeated[0])
    table = curve.scores[0]
    if np.nanmax(table) - np.nanmin(table) > ROUND_OFF * np.nanmax(np.abs(table)):
        table = _without_copies(table)
    repeated = _is_repeated(table)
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
    # That contrast's weight, raised by what the others add to its evidence.
    weight: FloatArray
    falling_share: FloatArray
    freedom: FloatArray

    @classmethod
    def of(cls, contrasts: Contrasts, weights: FloatArray, freedom: FloatArray, correction: Correction) -> Self:
        t = contrasts.falls / contrasts.errors
        surprises = np.log(weights) - log_ndtr(-normal_scores(t, contrasts.freedom))
        best = surprises.argmax(axis=1)
        pooled = np.exp(correction.order * (surprises - pick(surprises, best)[:, None])).sum(axis=1)
        p_value = stdtr(pick(contrasts.freedom, best), -pick(t, best))
        falling_share = (ndtr(correction.sharpness * t) * weights).sum(axis=1)
        return cls(best, p_value, weights[best] * pooled ** (1 / correction.order), falling_share, freedom)

    def strength(self, correction: Correction, more_falling: float = 0) -> FloatArray:
        share = self.falling_share + more_falling + correction.least_share
        return correction.scale * share * (1 + correction.caution / self.freedom**2)

    def p_values(self, correction: Correction) -> FloatArray:
        factor = np.maximum(self.strength(correction) / self.weight, 1)
        return np.minimum(factor * self.uncorrected_p, 1)


def dip_tests(
    curves: RepeatBatch | SummaryBatch, alpha: FloatArray | float = 0.05, constants: DipConstants = SHIPPED
) -> Columns:
    """For prepared curves, oriented so that higher is better."""
    n_sizes = curves.sizes.shape[1]
    if isinstance(curves, SummaryBatch):
        scale = _scale(np.abs(curves.means) + curves.spreads)
        path, counts = MeanPath.of_summaries(curves, scale, constants.shrinkage), curves.counts
    else:
        scale = _scale(np.abs(curves.scores).reshape(len(curves.sizes), -1))
        path = MeanPath.of_repeats(curves.scores / scale[:, None, None], constants.shrinkage)
        counts = np.isfinite(curves.scores).sum(axis=2).astype(float)
    contrasts, weights = Contrasts.of(path, constants), contrast_weights(n_sizes, constants.weighting)
    evidence = Evidence.of(contrasts, weights, path.most_freedom, constants.correction)
    best, p_value = evidence.contrast, evidence.p_values(constants.correction)

    start, end = _locate(path, contrasts.edges[best], pick(contrasts.errors, best))
    depth = pick(path.levels, start) - pick(path.levels, end)
    error, freedom = path.pair_error(start, end, constants.shrinkage), pick(contrasts.freedom, best)
    # A fall that was picked for its depth is overstated, so the lower end allows for every place that it could end.
    lowest = depth + stdtrit(freedom, _TAIL / (n_sizes - 1)) * error
    fall = {
        "start_size": pick(curves.sizes, start),
        "end_size": pick(curves.sizes, end),
        "depth": depth * scale,
        "depth_low": np.where(p_value < 2 * _TAIL, np.maximum(lowest, 0), 0) * scale,
        "depth_high": (depth - stdtrit(freedom, _TAIL) * error) * scale,
    }
    budget = alpha / evidence.strength(constants.correction, _SHARE_OF_A_DIP)
    is_constant = np.ptp(path.levels, axis=1) + np.sqrt(path.step_variances.max(axis=1)) <= ROUND_OFF
    return {
        "verdict": np.where((p_value < alpha) & ~is_constant, "dip", "no dip detected"),
        "p_value": np.where(is_constant, 1, p_value),
        **{name: np.where(depth > ROUND_OFF, values, np.nan) for name, values in fall.items()},
        "detectable_depth": np.where(is_constant, np.nan, _detectable(contrasts, weights, path, budget) * scale),
        "n_repeats": counts.min(axis=1),
    }


def _scale(magnitudes: FloatArray) -> FloatArray:
    largest = np.nanmax(magnitudes, axis=1)
    return np.where(largest > 0, largest, 1)


def _locate(path: MeanPath, edges: IntArray, error: FloatArray) -> tuple[IntArray, IntArray]:
    """The last size that is about as good as the peak, and the worst one after it before the curve recovers."""
    index, levels = np.arange(path.levels.shape[1]), path.levels
    later = np.where((index >= edges[:, 2:3]) & (index < edges[:, 3:]), levels, np.inf)
    earlier = np.where((index >= edges[:, :1]) & (index < edges[:, 2:3]), levels, -np.inf)
    peak, trough = earlier.max(axis=1), later.min(axis=1)
    slack = np.clip((peak - trough) * _LEVEL_WITHIN, 0, error)
    start = np.where(earlier >= (peak - slack)[:, None], index, 0).max(axis=1)
    is_back = (index > later.argmin(axis=1)[:, None]) & (levels >= pick(levels, start)[:, None])
    is_in_dip = (index > start[:, None]) & ~np.logical_or.accumulate(is_back, axis=1)
    return start, np.where(is_in_dip, levels, np.inf).argmin(axis=1)


def _detectable(contrasts: Contrasts, weights: FloatArray, path: MeanPath, budget: FloatArray) -> FloatArray:
    """The fall between neighbouring sizes that would be found four times in five, at the median step."""
    steps = slice(path.step_counts.shape[1])
    freedom = np.median(contrasts.freedom[:, steps], axis=1)
    # Beyond a half, a rise would count as a fall.
    level = np.minimum(budget * np.median(weights[steps]), 0.5)
    return np.median(contrasts.errors[:, steps], axis=1) * (stdtrit(freedom, _POWER) - stdtrit(freedom, level))
