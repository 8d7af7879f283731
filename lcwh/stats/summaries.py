"""Curves that come as a mean, a spread and a count at each size, without their repeats."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from lcwh.stats.batch import BoolArray, FloatArray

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

    def obstacle(self) -> str | None:
        """What one curve lacks for any test."""
        if (self.spreads < 0).any():
            return "a spread is negative"
        if np.isfinite(self.spreads).any() and np.isnan(self.counts).all():
            return "a mean and a spread, without the number of repeats"
        if (self.counts >= 2).any() and np.isnan(self.spreads).all():
            return "a mean without its spread"
        return None

    def at(self, is_kept: BoolArray) -> Self:
        return type(self)(*(values[:, is_kept] for values in self._arrays))

    @cached_property
    def variances(self) -> FloatArray:
        """Of the means as given. Rounding adds to them, most where the truth lies between two rounded values."""
        squared_grain = self.grain[:, None] ** 2
        return np.maximum(self.spreads**2 / self.counts + squared_grain / 12, squared_grain / 4)

    @property
    def grain(self) -> FloatArray:
        """The unit that each curve's means were rounded to. It is no coarser than any spread given beside them."""
        grain = np.zeros(len(self.means))
        for unit in 10.0 ** np.arange(-_MOST_DECIMALS, 1):
            steps = self.means / unit
            grain[(np.abs(steps - steps.round()) < 1e-4).all(axis=1) & (np.abs(steps).max(axis=1) > 0.5)] = unit
        finest = self.spreads.min(axis=1, where=self.spreads > 0, initial=np.inf)
        return np.where(np.isfinite(finest), np.minimum(grain, finest), 0)
