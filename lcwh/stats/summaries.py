"""Curves that come as a mean, a spread and a count at each size, without their repeats."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from lcwh.stats.batch import BoolArray, FloatArray, IntArray

_MOST_DECIMALS = 9


@dataclass(frozen=True)
class SummaryBatch:
    """Curves of one length, a row each. Nothing pairs one size with another."""

    sizes: FloatArray
    means: FloatArray
    spreads: FloatArray
    counts: FloatArray

    @classmethod
    def stacked(cls, curves: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(curve._arrays for curve in curves), strict=True)))

    @property
    def _arrays(self) -> tuple[FloatArray, ...]:
        return self.sizes, self.means, self.spreads, self.counts

    @property
    def shape(self) -> tuple[int, ...]:
        return self.means.shape

    @property
    def is_repeated(self) -> BoolArray:
        return np.isfinite(self.spreads) & (self.counts >= 2)

    def obstacles(self) -> dict[str, Any]:
        """What keeps any test from a curve."""
        has_spreads, has_counts = np.isfinite(self.spreads).any(axis=1), np.isfinite(self.counts).any(axis=1)
        return {
            "a spread is negative": (self.spreads < 0).any(axis=1),
            "a mean and a spread, without the number of repeats": has_spreads & ~has_counts,
            "a mean without its spread": (self.counts >= 2).any(axis=1) & ~has_spreads,
        }

    def take(self, rows: IntArray | BoolArray | slice) -> Self:
        return type(self)(*(values[rows] for values in self._arrays))

    def at(self, is_kept: BoolArray) -> Self:
        return type(self)(*(values[:, is_kept] for values in self._arrays))

    @cached_property
    def variances(self) -> FloatArray:
        """Of the means as given. Rounding adds to them, most where the truth lies between two rounded values."""
        squared_grain = self.grain[:, None] ** 2
        return np.maximum(self.spreads**2 / self.counts + squared_grain / 12, squared_grain / 4)

    @property
    def grain(self) -> FloatArray:
        """The unit that each curve's means were rounded to. Nobody rounds a score to fewer than two digits."""
        grain = np.zeros(len(self.means))
        for unit in 10.0 ** np.arange(-_MOST_DECIMALS, 1):
            steps = self.means / unit
            grain[(np.abs(steps - steps.round()) < 1e-4).all(axis=1) & (np.abs(steps).max(axis=1) > 10.5)] = unit
        # Without any spread, the means are exact.
        return np.where((self.spreads > 0).any(axis=1), grain, 0)
