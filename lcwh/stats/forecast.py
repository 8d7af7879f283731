"""Forecasts as distributions, for curves oriented so that higher is better."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import ndtr, ndtri

from lcwh.stats import fitting, prior
from lcwh.stats.batch import BoolArray, Columns, CurveBatch, FloatArray, interpolate
from lcwh.stats.evidence import Evidence
from lcwh.stats.families import FAMILIES
from lcwh.stats.features import describe
from lcwh.stats.kinds import UNKNOWN
from lcwh.stats.prior import HIGH, HORIZONS, LOW, MIDDLE, QUANTILES
from lcwh.stats.scales import Bounds, Scale
from lcwh.stats.verdicts import FORECAST_POINTS

MIN_POINTS = FORECAST_POINTS
_NORMAL_SCORES = ndtri(QUANTILES)
# The parametric fits compete where a curve has enough points to judge them, in the last doublings of its size.
_MIN_POINTS_TO_COMPETE, _LONG_CURVE = 6, 8
_TAIL_DOUBLINGS = 3
_COMPETITORS = ("pow3", "pow2", "last1")
# A few left-out points can favour a fit by luck. With this many, it must halve the squared error to draw level.
_POINTS_TO_TRUST = 20


@dataclass(frozen=True)
class Outlook:
    """Where curves are heading, as [curve, horizon, quantile]."""

    evidence: Evidence
    scale: Scale
    # Of the score, on the scale, from the last mean.
    rises: FloatArray
    # Of the expected score, in its own unit, from its true level at the last size.
    gains: FloatArray

    @classmethod
    def learned(cls, evidence: Evidence) -> Self:
        scale = Scale.of(evidence.curves, evidence.bounds)
        features, unit = describe(evidence, scale)
        rises, gains = np.moveaxis(prior.predict(features) * unit[:, :, None, None], 1, 0)
        # The forecast starts from what was measured.
        rises[:, 0] -= rises[:, 0, MIDDLE, None]
        gains[:, 0] = 0
        # Each horizon has its own outputs, which can zigzag on a curve unlike any that was trained on.
        middle = rises[:, :, MIDDLE]
        rises += ((middle >= 0).all(axis=1, keepdims=True) * (np.maximum.accumulate(middle, axis=1) - middle))[
            :, :, None
        ]
        return cls(evidence, scale, rises, gains * scale.step[:, :, None])

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        """The learned outlook, moved towards a parametric fit as far as that backtests better."""
        learned = cls.learned(evidence)
        # Of a learner that they know, the networks know better: it may lie flat until it takes off.
        is_stranger = evidence.learner_kinds == UNKNOWN
        rows = is_stranger & (evidence.curves.n_points >= _MIN_POINTS_TO_COMPETE) & np.isfinite(evidence.bounds.best)
        if not rows.any():
            return learned
        middle, shift = learned.rises[:, :, MIDDLE], np.zeros(learned.rises.shape[:2])
        shift[rows] = _shift_to_fits(evidence.take(rows), middle[rows])
        start = learned.scale.apply(learned.scale.last)
        in_scores = learned.scale.undo(start - middle - shift) - learned.scale.undo(start - middle)
        return replace(learned, rises=_moved(learned.rises, shift), gains=_moved(learned.gains, in_scores))

    def scores_at(self, sizes: FloatArray) -> FloatArray:
        """[curve, size, quantile], on the held-out data at hand. Measured sizes are interpolated."""
        curves, ahead = self.evidence.curves, self._doublings(sizes)
        base = interpolate(ahead, self._doublings(curves.sizes), self.scale.apply(curves.scores))
        values = base[:, :, None] - _at_horizons(self.rises, ahead)
        return self.scale.undo(values.reshape(len(values), -1)).reshape(values.shape)

    def true_scores_at(self, sizes: FloatArray) -> FloatArray:
        """With the error that all repeats share for being drawn from one sample, where that is known."""
        scores, bounds = self.scores_at(sizes), self.evidence.bounds
        middle, shared = scores[:, :, MIDDLE, None], np.nan_to_num(self.evidence.sampling_errors)[:, None, None]
        widened = middle + np.sign(_NORMAL_SCORES) * np.hypot(scores - middle, shared * _NORMAL_SCORES)
        return widened.clip(bounds.worst[:, None, None], bounds.best[:, None, None])

    def forecasts(self, sizes: FloatArray) -> Columns:
        """Each column is [curve, size]. The ranges hold 90%."""
        scores, ahead = self.true_scores_at(sizes), self._doublings(sizes)
        gain = scores[:, :, MIDDLE] - self.scale.last
        looking_back = scores - self.scale.last[:, :, None]
        gains = np.where(ahead[:, :, None] > 0, _at_horizons(self.gains, ahead), looking_back)
        # No gain or loss can pass an end of the metric's range.
        bounds = self.evidence.bounds
        most = bounds.best[:, None] - np.minimum(self.scale.last, scores[:, :, LOW])
        gains = gains.clip((bounds.worst[:, None] - self.scale.last)[:, :, None], most[:, :, None])
        negligible = self.scale.negligible_gains[:, None]
        return {
            "score": scores[:, :, MIDDLE],
            "worse": scores[:, :, LOW],
            "better": scores[:, :, HIGH],
            "gain": gain,
            "gain_low": np.minimum(gains[:, :, LOW], gain),
            "gain_high": np.maximum(gains[:, :, HIGH], gain),
            "chance_of_gain": chance_above(gains, negligible),
            "chance_of_loss": 1 - chance_above(gains, -negligible),
        }

    def _doublings(self, sizes: FloatArray) -> FloatArray:
        return np.log2(sizes / self.evidence.curves.sizes[:, -1:])


def chance_above(quantiles: FloatArray, limits: FloatArray) -> FloatArray:
    """Between quantiles the distribution is taken to be normal. No chance is put below 0.5% or above 99.5%."""
    limits = np.broadcast_to(limits, quantiles.shape[:-1])[..., None]
    upper = (quantiles < limits).sum(axis=-1, keepdims=True).clip(1, len(QUANTILES) - 1)
    below, above = (np.take_along_axis(quantiles, index, axis=-1) for index in (upper - 1, upper))
    along = np.clip((limits - below) / np.maximum(above - below, 1e-12 * np.abs(limits) + 1e-150), -1, 2)
    normal_scores = _NORMAL_SCORES[upper - 1] + along * np.diff(_NORMAL_SCORES)[upper - 1]
    return ndtr(-normal_scores[..., 0]).clip(0.005, 0.995)


def _at_horizons(table: FloatArray, ahead: FloatArray) -> FloatArray:
    """[curve, size, quantile]. Past the last horizon nothing is known but that less is known."""
    place = np.interp(ahead, HORIZONS, np.arange(len(HORIZONS)))
    before, rows = np.minimum(place.astype(np.int64), len(HORIZONS) - 2), np.arange(len(table))[:, None]
    along = (place - before)[:, :, None]
    values = (1 - along) * table[rows, before] + along * table[rows, before + 1]
    middle = values[:, :, MIDDLE, None]
    return middle + (values - middle) * np.maximum(ahead / HORIZONS[-1], 1)[:, :, None]


def _moved(quantiles: FloatArray, shift: FloatArray) -> FloatArray:
    """The range keeps what it covered, and stretches to stay as far from the new middle."""
    is_left_behind = (_NORMAL_SCORES * shift[:, :, None] < 0) & (abs(_NORMAL_SCORES) >= _NORMAL_SCORES[HIGH] - 1e-9)
    return quantiles + np.where(is_left_behind, 0, shift[:, :, None])


def earlier_part(evidence: Evidence) -> tuple[Evidence, BoolArray]:
    """The evidence up to half the largest size, and which points that leaves out."""
    curves = evidence.curves
    count = (curves.sizes <= curves.sizes[:, -1:] / 2 * 1.001).sum(axis=1).clip(min=MIN_POINTS)
    return evidence.first_points(count), curves.present & (np.arange(curves.sizes.shape[1]) >= count[:, None])


def _extrapolate(name: str, curves: CurveBatch, bounds: Bounds, sizes: FloatArray) -> FloatArray:
    """A family fitted to the tail of the distance from the best possible score."""
    in_tail = (curves.sizes >= curves.sizes[:, -1:] / 2**_TAIL_DOUBLINGS) & curves.present
    count, family = in_tail.sum(axis=1).clip(min=MIN_POINTS), FAMILIES[name]
    columns = (curves.n_points - count)[:, None] + np.minimum(np.arange(count.max()), count[:, None] - 1)
    tail_sizes, tail_scores = (np.take_along_axis(rows, columns, axis=1) for rows in (curves.sizes, curves.scores))
    fitted = fitting.fit(family, CurveBatch(tail_sizes, bounds.best[:, None] - tail_scores, count))
    letters = fitting.PARAMETER_NAMES[: family.n_parameters]
    with np.errstate(all="ignore"):
        distance = family.formula(sizes, *(fitted[letter][:, None] for letter in letters))
    return np.clip(bounds.best[:, None] - distance, bounds.worst[:, None], bounds.best[:, None])


def _shift_to_fits(evidence: Evidence, learned: FloatArray) -> FloatArray:
    curves, bounds = evidence.curves, evidence.bounds
    scale, (earlier, left_out) = Scale.of(curves, bounds), earlier_part(evidence)
    values = scale.apply(curves.scores)

    # A short curve can be hit once by luck, so a fit must also match the rest of its tail.
    judged = left_out | (
        curves.present
        & (curves.n_points < _LONG_CURVE)[:, None]
        & (curves.sizes >= curves.sizes[:, -1:] / 2**_TAIL_DOUBLINGS)
    )

    def error(predicted: FloatArray) -> FloatArray:
        squares = np.nan_to_num((scale.apply(predicted) - values) ** 2, nan=np.inf, posinf=np.inf)
        return squares.sum(axis=1, where=judged) / left_out.sum(axis=1) + 1e-18

    own_error = error(Outlook.learned(earlier).scores_at(curves.sizes)[:, :, MIDDLE])
    handicap = 1 + (_POINTS_TO_TRUST / left_out.sum(axis=1)) ** 2
    total, shift = np.ones(len(curves)), np.zeros_like(learned)
    for name in _COMPETITORS:
        weight = (own_error / (handicap * error(_extrapolate(name, earlier.curves, bounds, curves.sizes)))) ** 2
        future = values[:, -1:] - scale.apply(_extrapolate(name, curves, bounds, curves.sizes[:, -1:] * 2**HORIZONS))
        weight = np.where(np.isfinite(future).all(axis=1), weight, 0)
        total, shift = total + weight, shift + weight[:, None] * np.nan_to_num(future - learned)
    return shift / total[:, None] * (HORIZONS > 0)


def backtest(evidence: Evidence) -> Columns:
    """Forecast the last doubling of each curve, which needs a point more than a forecast does."""
    (earlier, left_out), scores = earlier_part(evidence), evidence.curves.scores
    low, middle, high = np.moveaxis(
        Outlook.of(earlier).scores_at(evidence.curves.sizes)[:, :, [LOW, MIDDLE, HIGH]], 2, 0
    )
    slack = 1e-12 * np.abs(scores)
    return {
        "seen_size": earlier.curves.sizes[:, -1],
        "n_predicted": left_out.sum(axis=1),
        "mean_error": np.abs(middle - scores).mean(axis=1, where=left_out),
        "last_value_error": np.abs(earlier.curves.scores[:, -1:] - scores).mean(axis=1, where=left_out),
        "coverage": ((low - slack <= scores) & (scores <= high + slack)).mean(axis=1, where=left_out),
    }
