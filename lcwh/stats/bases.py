"""The non-linear parts of the parametric families, in coordinates free of any unit of size.

Every family is `offset + weight * basis`. The fitter solves the offset and the weight exactly, which leaves
at most two coordinates to search. Arrays hold a column per curve and a row per point.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from lcwh.stats.batch import FloatArray

Bounds = list[tuple[FloatArray | float, FloatArray | float]]

# No fit may have a pole between the smallest size and this many times the largest.
HORIZON = 10
# exp() overflows at 709. The rest is left for the scale of the scores.
_MAX_EXPONENT = 600
# Keeps squares finite, and exp() away from subnormal results, which are slow.
_MAX_LOG_BASIS = 300


@dataclass(frozen=True)
class Span:
    """The smallest and the largest size of each curve."""

    first: FloatArray
    last: FloatArray

    @property
    def extended(self) -> "Span":
        return Span(self.first, HORIZON * self.last)


@dataclass(frozen=True)
class Axis:
    """A function of size, and its use as a ruler on which each curve runs from 0 to 1."""

    transform: Callable[[FloatArray], FloatArray]

    def origin(self, span: Span) -> FloatArray:
        return self.transform(span.first)

    def length(self, span: Span) -> FloatArray:
        return self.transform(span.last) - self.origin(span)

    def position(self, sizes: FloatArray, span: Span) -> FloatArray:
        return (self.transform(sizes) - self.origin(span)) / self.length(span)

    def steepest(self, span: Span, size: FloatArray) -> FloatArray:
        """The largest rate per unit of position at which the published exponential is a float at `size`."""
        return np.minimum(_MAX_EXPONENT * np.abs(self.length(span) / self.transform(size)), 1e12)

    def steepest_throughout(self, span: Span) -> FloatArray:
        return np.minimum(self.steepest(span, span.first), self.steepest(span, span.extended.last))


LINEAR = Axis(np.positive)
LOG = Axis(np.log)
INVERSE = Axis(np.reciprocal)
INVERSE_LOG = Axis(lambda sizes: 1 / np.log(sizes))


class Basis(Protocol):
    def features(self, sizes: FloatArray, span: Span) -> list[FloatArray]:
        """Whatever `values` needs of the sizes."""

    def values(self, features: list[FloatArray], at: FloatArray) -> FloatArray:
        """The basis at the coordinates `at`, which has a row per coordinate."""

    def starts(self, features: list[FloatArray]) -> FloatArray:
        """For one curve, [coordinate, region, candidate]. The best candidate of each region is refined."""

    def bounds(self, span: Span) -> Bounds:
        """Each coordinate's range. It keeps the published parameters within what a float can hold."""


def _exp(exponent: FloatArray) -> FloatArray:
    """Overwrites its argument."""
    return np.exp(exponent.clip(-_MAX_LOG_BASIS, _MAX_LOG_BASIS, out=exponent), out=exponent)


def _grid(*regions: tuple[FloatArray, FloatArray]) -> FloatArray:
    """Each region is every pair of its two coordinates' values."""
    return np.stack([np.reshape(np.broadcast_arrays(p[:, None], q), (2, -1)) for p, q in regions], axis=1)


@dataclass(frozen=True)
class _OnAxis:
    axis: Axis

    def features(self, sizes: FloatArray, span: Span) -> list[FloatArray]:
        return [self.axis.position(sizes, span)]


@dataclass(frozen=True)
class Line(_OnAxis):
    """The position itself, which leaves nothing to search."""

    pole: float = np.nan

    def features(self, sizes: FloatArray, span: Span) -> list[FloatArray]:
        has_pole = (span.first <= self.pole) & (self.pole <= span.extended.last)
        return [np.where(has_pole, np.nan, self.axis.position(sizes, span))]

    def values(self, features: list[FloatArray], at: FloatArray) -> FloatArray:
        return features[0].copy()

    def starts(self, features: list[FloatArray]) -> FloatArray:
        return np.empty((0, 1, 1))

    def bounds(self, span: Span) -> Bounds:
        return []

    def slope_and_intercept(self, span: Span, offset: FloatArray, weight: FloatArray) -> tuple[FloatArray, FloatArray]:
        slope = weight / self.axis.length(span)
        return slope, offset - slope * self.axis.origin(span)


def _peaked(position: FloatArray, rate: FloatArray) -> FloatArray:
    """exp(rate * position), scaled to a peak of 1."""
    exponent = rate * position
    exponent -= np.maximum(rate, 0)
    return _exp(exponent)


def _unpeaked(weight: FloatArray, rate: FloatArray, origin: FloatArray, length: FloatArray) -> FloatArray:
    """The factor on exp(rate / length * transformed size) that equals `weight` times `_peaked`."""
    return weight * np.exp(-rate * origin / length - np.maximum(rate, 0))


@dataclass(frozen=True)
class Exponential(_OnAxis):
    """exp(sinh(p) * position)."""

    STEPS = np.linspace(0.01, 1, 40)

    def values(self, features: list[FloatArray], at: FloatArray) -> FloatArray:
        return _peaked(features[0], np.sinh(at[0]))

    def starts(self, features: list[FloatArray]) -> FloatArray:
        falling, rising = -np.arcsinh(12 / features[0][1, 0]), np.arcsinh(100)
        return np.array([[falling * self.STEPS, rising * self.STEPS]])

    def bounds(self, span: Span) -> Bounds:
        return [(-np.arcsinh(self.axis.steepest(span, span.first)), np.arcsinh(self.axis.steepest(span, span.last)))]

    def factor_and_decay(self, span: Span, weight: FloatArray, at: FloatArray) -> tuple[FloatArray, FloatArray]:
        """factor * exp(-decay * transformed size)."""
        rate, length = np.sinh(at[0]), self.axis.length(span)
        return _unpeaked(weight, rate, self.axis.origin(span), length), -rate / length


class MildGrowth(Exponential):
    """For a family that stores factor + offset, in which the tiny factor of a steep rise would be lost."""

    def bounds(self, span: Span) -> Bounds:
        return [(super().bounds(span)[0][0], np.arcsinh(self.axis.steepest(span, span.last) * 25 / _MAX_EXPONENT))]


class ShiftedPower:
    """exp(sinh(p) * position), on the axis ln(size + shift), where first + shift = first * exp(q)."""

    RATES = np.linspace(0.1, 4.6, 12)
    NEAR = np.array([-24, -14, -8, -5, -3, -2, -1.3, -0.6])
    FAR = np.linspace(0, 1, 8)

    def features(self, sizes: FloatArray, span: Span) -> list[FloatArray]:
        return [sizes / span.first - 1, (span.last / span.first - 1)[None], np.log(span.first)[None]]

    @staticmethod
    def _ruler(width: FloatArray, log_first: FloatArray, at: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
        """The rate, held to what the published form can express, and the axis's origin and length."""
        origin, length, rate = log_first + at[1], np.log1p(width * np.exp(-at[1])), np.sinh(at[0])
        limit = _MAX_EXPONENT * length / np.abs(origin + length * (rate > 0))
        return rate.clip(-limit, limit), origin, length

    def values(self, features: list[FloatArray], at: FloatArray) -> FloatArray:
        rate, _, length = self._ruler(features[1], features[2], at)
        return _peaked(np.log1p(features[0] * np.exp(-at[1])) / length, rate)

    def starts(self, features: list[FloatArray]) -> FloatArray:
        far = self.FAR * (np.log1p(features[1][0, 0]) + 1)
        return _grid((-self.RATES, self.NEAR), (-1.7 * self.RATES, far), (self.RATES, self.NEAR), (self.RATES, far))

    def bounds(self, span: Span) -> Bounds:
        return [(-30, 30), (-30, np.log(span.last / span.first) + 8)]

    def factor_decay_and_shift(self, span: Span, weight: FloatArray, at: FloatArray) -> tuple[FloatArray, ...]:
        """factor * (size + shift) ** -decay."""
        rate, origin, length = self._ruler(span.last / span.first - 1, np.log(span.first), at)
        return _unpeaked(weight, rate, origin, length), -rate / length, span.first * np.expm1(at[1])


@dataclass(frozen=True)
class Sigmoid(_OnAxis):
    """1 / (1 + exp(-z)), where z = sinh(p) + sinh(q) * position."""

    # The published form holds exp(middle), so the middle must stay near the sizes.
    middle_is_exponent: bool = False

    STEPS = np.linspace(0, 1, 14)
    LEVELS = np.linspace(-4, 6, 8)
    SHARPNESS = np.array([[2.0], [8.0]])

    def features(self, sizes: FloatArray, span: Span) -> list[FloatArray]:
        return [self.axis.position(sizes, span), self.axis.length(span)[None]]

    def _line(self, length: FloatArray, at: FloatArray) -> tuple[FloatArray, FloatArray]:
        start, slope = np.sinh(at)
        if self.middle_is_exponent:
            slope = np.copysign(np.maximum(np.abs(slope), np.abs(start) * length / (_MAX_EXPONENT + 70)), slope)
        return start, slope

    def values(self, features: list[FloatArray], at: FloatArray) -> FloatArray:
        start, slope = self._line(features[1], at)
        values = features[0] * -slope
        values -= start
        _exp(values)
        values += 1
        return np.reciprocal(values, out=values)

    def starts(self, features: list[FloatArray]) -> FloatArray:
        """Rising, falling, and a step between two neighbouring sizes."""
        position = features[0][:, 0]
        start, slope = _grid((self.LEVELS, 0.1 * (60 / position[1]) ** self.STEPS))[:, 0]
        gaps = np.arange(len(start) // 4) * (len(position) - 1) // (len(start) // 4)
        sharp = self.SHARPNESS / (position[gaps + 1] - position[gaps])
        steps = np.reshape([-sharp * (position[gaps + 1] + position[gaps]) / 2, sharp], (2, -1))
        rising, falling = np.array([start, slope]), np.array([start + np.minimum(slope, 30) * (slope > 1), -slope])
        return np.arcsinh(np.stack([rising, falling, np.hstack([steps, -steps])], axis=1))

    def bounds(self, span: Span) -> Bounds:
        return [(-30, 30), (-30, 30)]

    def slope_and_middle(self, span: Span, at: FloatArray) -> tuple[FloatArray, FloatArray]:
        """z = slope * (transformed size - middle)."""
        start, slope = self._line(self.axis.length(span), at)
        slope = slope / self.axis.length(span)
        return slope, self.axis.origin(span) - start / slope


class RisingSigmoid(Sigmoid):
    """With an offset, a falling sigmoid is a rising one of negative weight."""

    def _line(self, length: FloatArray, at: FloatArray) -> tuple[FloatArray, FloatArray]:
        start, slope = np.sinh(at)
        # Further into either tail, the shape no longer changes and the offset cancels the weight.
        return start.clip(-slope - 16, 16), slope

    def starts(self, features: list[FloatArray]) -> FloatArray:
        grid = super().starts(features)[:, ::2]
        return grid * np.sign(grid[1])

    def bounds(self, span: Span) -> Bounds:
        return [(-30, 30), (1e-3, np.arcsinh(self.axis.steepest_throughout(span)))]


class BeyondPole:
    """1 / expm1(z), where z is linear in ln(size): exp(p) at the first size and exp(q) at the horizon."""

    GRID = _grid((np.linspace(-7, 1.5, 12), np.linspace(-2, 4, 10)), (np.linspace(-2, 4, 12), np.linspace(-6, 1.5, 10)))

    def features(self, sizes: FloatArray, span: Span) -> list[FloatArray]:
        return [LOG.position(sizes, span.extended)]

    def values(self, features: list[FloatArray], at: FloatArray) -> FloatArray:
        start, end = np.exp(at)
        return 1 / np.expm1(start + (end - start) * features[0])

    def starts(self, features: list[FloatArray]) -> FloatArray:
        return self.GRID

    def bounds(self, span: Span) -> Bounds:
        return [(-16, np.log(np.minimum(LOG.steepest_throughout(span) / 2, _MAX_LOG_BASIS)))] * 2

    def scale_and_power(self, span: Span, at: FloatArray) -> tuple[FloatArray, FloatArray]:
        """exp(z) = size ** power / scale."""
        start, end = np.exp(at)
        power = (end - start) / LOG.length(span.extended)
        return span.first**power * np.exp(-start), power


@dataclass(frozen=True)
class Stretched(_OnAxis):
    """exp(k * expm1(d * position) / expm1(d)), scaled to a peak of 1, where k = sinh(p) and d = sinh(q)."""

    # The largest constant that the published form can take out of the exponent.
    max_constant: float = _MAX_EXPONENT

    DEPTHS = np.array([0.1, 0.5, 1, 1.5, 2, 2.5, 3, 3.7, 4.5, 5.5, 7, 9])
    BENDS = np.array([0.2, 0.8, 1.4, 2, 2.5, 3, 3.6])
    # Where, and how sharply, the basis falls from 1 to 0.
    STEPS = _grid((np.linspace(0.04, 0.96, 21), np.array([15.0, 50.0])))[:, 0]

    def _from_peak(self, at: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
        """The direction away from the peak, and the exponent's depth and bend in that direction."""
        direction = np.where(at[0] > 0, -1.0, 1.0)
        depth, bend = np.abs(np.sinh(at[0])), direction * np.sinh(at[1])
        depth = np.where(bend > 0, depth, np.minimum(depth, 0.99 * self.max_constant))
        least = np.log1p(np.where(bend > 0, depth, -depth) / self.max_constant)
        return direction, depth, np.where(np.abs(bend) > np.abs(least), bend, least)

    def values(self, features: list[FloatArray], at: FloatArray) -> FloatArray:
        direction, depth, bend = self._from_peak(at)
        values = features[0] - (direction < 0).astype(float)
        values *= direction * bend
        np.expm1(values, out=values)
        values *= -depth / np.expm1(bend)
        return _exp(values)

    def starts(self, features: list[FloatArray]) -> FloatArray:
        return _STRETCHED_GRID

    def bounds(self, span: Span) -> Bounds:
        limit = np.arcsinh(np.minimum(0.8 * LOG.steepest_throughout(span), 200))
        return [(-200, 200), (-limit, limit)]

    def constant_rate_and_power(self, span: Span, at: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
        """exp(constant - rate * size ** power)."""
        direction, depth, bend = self._from_peak(at)
        constant, power = depth / np.expm1(bend), direction * bend / LOG.length(span)
        return constant, constant * np.where(direction > 0, span.first, span.last) ** -power, power


def _stretched_grid() -> FloatArray:
    place, bend = Stretched.STEPS
    steps = np.array([-bend * place, np.arcsinh(bend)])
    smooth = _grid(*((k * Stretched.DEPTHS, d * Stretched.BENDS) for k in (-1, 1) for d in (-1, 1)))
    return np.concatenate([smooth, np.hstack([steps, -steps])[:, None]], axis=1)


_STRETCHED_GRID = _stretched_grid()


class VaporPressure:
    """exp(sinh(p) * position by 1/size + sinh(q) * position by ln(size)), scaled to 1 at the last size."""

    GRID = _grid((np.linspace(-3, 3.5, 14), np.linspace(-2.5, 2.5, 15)))

    def features(self, sizes: FloatArray, span: Span) -> list[FloatArray]:
        return [axis.position(sizes, span) - 1 for axis in (INVERSE, LOG)]

    def values(self, features: list[FloatArray], at: FloatArray) -> FloatArray:
        return _exp(np.sinh(at[0]) * features[0] + np.sinh(at[1]) * features[1])

    def starts(self, features: list[FloatArray]) -> FloatArray:
        return self.GRID

    def bounds(self, span: Span) -> Bounds:
        return [(-10, 10), (-10, 10)]

    def coefficients(self, span: Span, weight: FloatArray, at: FloatArray) -> tuple[FloatArray, ...]:
        """Of 1, 1/size and ln(size), in the exponent."""
        inverse, log = np.sinh(at[0]) / INVERSE.length(span), np.sinh(at[1]) / LOG.length(span)
        return np.log(weight) - inverse / span.last - log * np.log(span.last), inverse, log


class ExpOfPower:
    """exp((size - shift) ** power), where power = sinh(p) / 100 and first - shift = exp(q).

    The family has no weight and no unit of size, so neither can be taken out.
    """

    MILD, STEEP = np.linspace(0.02, 3.2, 12), np.linspace(3.4, 6, 12)
    NEAR, FAR = np.array([-14, -9, -5, -3, -1.5, 0, 1, 2, 4]), np.array([0, 0.5, 1, 1.5, 2, 3, 4, 5.5, 8])
    GRID = _grid((-MILD, NEAR), (-STEEP, FAR), (MILD, NEAR), (MILD, FAR + 3))

    def features(self, sizes: FloatArray, span: Span) -> list[FloatArray]:
        return [sizes - span.first]

    def values(self, features: list[FloatArray], at: FloatArray) -> FloatArray:
        return _exp(_exp(np.log(features[0] + np.exp(at[1])) * (np.sinh(at[0]) / 100)))

    def starts(self, features: list[FloatArray]) -> FloatArray:
        return self.GRID

    def bounds(self, span: Span) -> Bounds:
        return [(-10, 10), (np.log(span.first) - 25, np.log(span.last) + 25)]

    def power_and_shift(self, span: Span, at: FloatArray) -> tuple[FloatArray, FloatArray]:
        return np.sinh(at[0]) / 100, span.first - np.exp(at[1])
