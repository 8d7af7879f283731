"""A common scale for all metrics, on which lower is better and equal steps are about equally hard."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lcwh.metrics import NEGLIGIBLE_OF_DISTANCE, NEGLIGIBLE_OF_RANGE
from lcwh.stats.batch import BoolArray, CurveBatch, FloatArray, IntArray


@dataclass(frozen=True)
class Bounds:
    """Each curve's worst and best possible score once it is oriented, infinite where there is none."""

    worst: FloatArray
    best: FloatArray

    @classmethod
    def of(cls, curves: CurveBatch, rising: BoolArray, lowest: FloatArray, highest: FloatArray) -> Self:
        """From the curves as given and their stated range, which is NaN where it is not stated.

        With none stated, a rising curve within [0, 1] stays there and a positive loss stays positive.
        """
        least, most = curves.scores.min(axis=1), curves.scores.max(axis=1)
        unstated = np.isnan(lowest) & np.isnan(highest)
        is_share = unstated & rising & (least >= 0) & (most <= 1)
        lowest = np.where(is_share | (unstated & ~rising & (least >= 0)), 0, lowest)
        highest = np.where(is_share, 1, highest)
        lowest, highest = np.where(np.isnan(lowest), -np.inf, lowest), np.where(np.isnan(highest), np.inf, highest)
        return cls(np.where(rising, lowest, -highest), np.where(rising, highest, -lowest))

    def take(self, rows: IntArray | BoolArray) -> Self:
        return type(self)(self.worst[rows], self.best[rows])

    @property
    def fixed_unit(self) -> FloatArray:
        """A perfect score or, where that is zero, a closed range's width; NaN for a metric with neither.

        R² and correlations can be negative, but are read on the scale from zero to perfect.
        """
        unit = np.where(self.best > 0, self.best, self.best - self.worst)
        return np.where(np.isfinite(unit), unit, np.nan)

    def hold(self, scores: FloatArray) -> BoolArray:
        """Whether each row of scores lies within its bounds, give or take the round-off of a mean."""
        slack = 1e-9 * np.abs(scores).max(axis=1)
        return (scores.min(axis=1) >= self.worst - slack) & (scores.max(axis=1) <= self.best + slack)


@dataclass(frozen=True)
class Scale:
    """The logarithm of the distance to the best possible score or, without one, the score in units of its range."""

    bounds: Bounds
    anchor: FloatArray
    unit: FloatArray
    last: FloatArray

    @classmethod
    def of(cls, curves: CurveBatch, bounds: Bounds) -> Self:
        scores, last = curves.scores, curves.scores[:, -1]
        # A failure at the smallest size must not set the unit for all the rest.
        span, later_span = np.ptp(scores, axis=1), np.ptp(scores[:, min(1, scores.shape[1] - 1) :], axis=1)
        span = np.where(curves.n_points > 3, np.minimum(span, 5 * later_span), span)
        spread = np.maximum(span, 1e-3 * np.abs(last))
        unit = np.where(np.isfinite(bounds.best), bounds.best - last, spread)
        unit = np.where(np.isnan(bounds.fixed_unit), unit, bounds.fixed_unit)
        unit = np.where(unit > 0, unit, np.where(spread > 0, spread, 1e-3))
        # The margin keeps a perfect score finite.
        anchor = np.where(np.isfinite(bounds.best), bounds.best + 0.01 * unit, last)
        return cls(bounds, anchor[:, None], unit[:, None], last[:, None])

    @property
    def is_logarithmic(self) -> BoolArray:
        return np.isfinite(self.bounds.best)

    @property
    def has_fixed_unit(self) -> BoolArray:
        return np.isfinite(self.bounds.fixed_unit)

    @property
    def step(self) -> FloatArray:
        """[curve, 1]: how much of the score one unit of the scale is, at the last score."""
        return np.where(self.is_logarithmic[:, None], np.maximum(self.anchor - self.last, 0.01 * self.unit), self.unit)

    @property
    def negligible_gains(self) -> FloatArray:
        return np.where(self.has_fixed_unit, NEGLIGIBLE_OF_RANGE, NEGLIGIBLE_OF_DISTANCE) * self.unit[:, 0]

    def apply(self, scores: FloatArray) -> FloatArray:
        distance = (self.anchor - scores) / self.unit
        return np.where(self.is_logarithmic[:, None], np.log(np.maximum(distance, 0.01)), distance)

    def undo(self, values: FloatArray) -> FloatArray:
        distance = np.where(self.is_logarithmic[:, None], np.exp(np.minimum(values, 50)), values)
        return np.clip(self.anchor - distance * self.unit, self.bounds.worst[:, None], self.bounds.best[:, None])
