"""Many curves as dense arrays, which is how every kernel takes them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.float64]
IntArray = NDArray[np.int64]
BoolArray = NDArray[np.bool_]
Columns = dict[str, NDArray[Any]]

# Differences this small, relative to the scores, come from round-off in the means.
ROUND_OFF = 1e-12


@dataclass(frozen=True)
class CurveBatch:
    """One row per curve, in rising size order. A short curve repeats its last point to fill its row."""

    sizes: FloatArray
    scores: FloatArray
    n_points: IntArray

    @classmethod
    def of(cls, sizes: Sequence[float] | FloatArray, scores: Sequence[float] | FloatArray) -> Self:
        """One curve, or rows of curves that have all their points."""
        rows = np.atleast_2d(np.asarray(scores, dtype=float))
        grid = np.broadcast_to(np.asarray(sizes, dtype=float), rows.shape)
        return cls(grid, rows, np.full(len(rows), rows.shape[1]))

    def __len__(self) -> int:
        return len(self.n_points)

    @property
    def present(self) -> BoolArray:
        return np.arange(self.sizes.shape[1]) < self.n_points[:, None]

    def take(self, rows: IntArray | BoolArray) -> Self:
        return type(self)(self.sizes[rows], self.scores[rows], self.n_points[rows])

    def oriented(self, higher_is_better: FloatArray | BoolArray | bool) -> Self:
        """The same curves, negated where need be so that higher is better."""
        return replace(self, scores=self.scores * np.where(higher_is_better, 1.0, -1.0).reshape(-1, 1))


@dataclass(frozen=True)
class RaggedCurves:
    """The points of many curves end to end; `owners` gives each point's curve, in rising order."""

    sizes: FloatArray
    scores: FloatArray
    owners: IntArray
    n_curves: int

    @cached_property
    def n_points(self) -> IntArray:
        return np.bincount(self.owners, minlength=self.n_curves)

    def keep(self, points: IntArray | BoolArray) -> Self:
        return type(self)(self.sizes[points], self.scores[points], self.owners[points], self.n_curves)

    def any_point(self, flags: BoolArray) -> BoolArray:
        return np.bincount(self.owners[flags], minlength=self.n_curves) > 0

    def tidied(self) -> Self:
        """In size order, with the scores at a size that occurs twice averaged."""
        same_curve = self.owners[1:] == self.owners[:-1]
        if not (same_curve & (self.sizes[1:] <= self.sizes[:-1])).any():
            return self
        ordered = self.keep(np.lexsort((self.scores, self.sizes, self.owners)))
        starts = np.flatnonzero(np.r_[True, ~same_curve | (ordered.sizes[1:] != ordered.sizes[:-1])])
        means = np.add.reduceat(ordered.scores, starts) / np.diff(starts, append=len(ordered.scores))
        return replace(ordered.keep(starts), scores=means)

    def batches(self, wanted: BoolArray | None = None, least_width: int = 0) -> Iterator[tuple[IntArray, CurveBatch]]:
        """Curves of similar length together, each batch with the numbers of its curves."""
        n_points = self.n_points
        widths = np.maximum(_padded_width(n_points), least_width)
        widths = np.where(n_points > 0 if wanted is None else wanted, widths, 0)
        for width in np.unique(widths[widths > 0]):
            rows = np.flatnonzero(widths == width)
            points = self.places(rows, width)
            yield rows, CurveBatch(self.sizes[points], self.scores[points], n_points[rows])

    def places(self, rows: IntArray, width: int) -> IntArray:
        """Where each entry of these curves' batch lies among the points."""
        n_points = self.n_points
        firsts = np.cumsum(n_points) - n_points
        return firsts[rows, None] + np.minimum(np.arange(width), n_points[rows, None] - 1)


def _padded_width(n_points: IntArray) -> IntArray:
    """Round up to 6, 8, 12, 16, 24...: few batches, and a width that depends on the curve alone."""
    power = 2 ** np.ceil(np.log2(np.maximum(n_points, 8))).astype(np.int64)
    return np.where(n_points <= power * 3 // 4, power * 3 // 4, power)


def pick(table: NDArray[Any], columns: IntArray) -> NDArray[Any]:
    """One entry from each row."""
    return table[np.arange(len(table)), columns]


def interpolate(at: FloatArray, knots: FloatArray, values: FloatArray) -> FloatArray:
    """`np.interp` for each row. `at` and `knots` may be one row that serves for all."""
    at, knots = (np.broadcast_to(rows, (len(values), np.shape(rows)[-1])) for rows in (at, knots))
    n_knots, firsts = knots.shape[1], np.arange(len(values))[:, None] * knots.shape[1]
    knots, values = np.ravel(knots), np.ravel(values)
    # A binary search in all rows at once, for the last knot at or before each place.
    before, length = np.broadcast_to(firsts, at.shape), n_knots
    while length > 1:
        before = before + (knots.take(before + length // 2) <= at) * (length // 2)
        length -= length // 2
    after = np.minimum(before + 1, firsts + n_knots - 1)
    start, level = knots.take(before), values.take(before)
    with np.errstate(all="ignore"):
        rise = (values.take(after) - level) / (knots.take(after) - start) * (at - start)
    return np.where((at <= start) | (after == before), level, level + rise)
