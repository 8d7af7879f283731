"""The evidence as the forecaster's networks see it: on the curve's `Scale`, looking back from its last size."""

from typing import NamedTuple

import numpy as np

from lcwh.stats import kinds
from lcwh.stats.batch import CurveBatch, FloatArray, IntArray, interpolate
from lcwh.stats.evidence import Evidence
from lcwh.stats.scales import Scale

LARGEST_KNOWN_SIZE = 2e6
# In doublings before the largest size. Each lookback is a mean over a window of the grid.
_GRID = np.arange(65) / 8
_LOOKBACKS = np.array([0.125, 0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 7.5])
_WINDOWS = np.abs(_GRID[:, None] - _LOOKBACKS) <= np.clip(_LOOKBACKS / 4, 0.125, 0.5)
# As a multiple of the steeper of the next two steps.
_STEEPEST_START = 2
_LOG_SIZES = np.arange(5, 14)
_TRAIN_LOOKBACKS = np.array([0, 0.5, 1, 2, 3, 4.5])


class Described(NamedTuple):
    features: FloatArray
    # [curve, 1]: about how far the curve has been moving on its scale, which is the unit of the networks' outputs.
    unit: FloatArray


def describe(evidence: Evidence, scale: Scale) -> Described:
    curves = evidence.curves
    doublings = np.log2(curves.sizes / curves.sizes[:, -1:])
    values = _with_first_point_tamed(doublings, scale.apply(curves.scores))
    changes = values - values[:, -1:]
    past = interpolate(-_GRID, doublings, changes) @ (_WINDOWS / _WINDOWS.sum(axis=0))
    roughness = _roughness(curves, doublings, changes)
    spread = evidence.last_spreads[:, None] / scale.step
    count = np.nan_to_num(evidence.counts[:, -1:], nan=0)
    error = spread / np.sqrt(np.maximum(count, 1))
    unit = np.abs(past[:, 2:7]).mean(axis=1, keepdims=True) + roughness / 2 + np.nan_to_num(error) / 2 + 1e-3
    features = [
        np.arcsinh(past / unit),
        np.arcsinh(2 * np.diff(past, axis=1) / unit),
        np.arcsinh(past[:, [4, 6, -1]]),
        np.arcsinh(np.c_[changes.min(axis=1), changes.max(axis=1)] / unit),
        np.log(unit) / 2 + 1,
        np.log(roughness / unit + 0.02) / 2,
        np.arcsinh(2 * _last_slopes(curves, doublings, changes) / unit),
        *_layout(evidence, doublings),
        *_level(scale, values),
        _optional(np.log(spread / unit + 0.01) / 2, np.log(error / unit + 0.01) / 2, np.log(spread + 1e-4) / 2 + 1),
        np.c_[count > 0, count == 1, np.isfinite(evidence.held_out_ratios), np.log(np.clip(count, 1, 50)) / 2],
        _training(evidence, scale, doublings, values, unit),
        # Some learners take off at a certain size, such as that of their batches.
        (evidence.learner_kinds != kinds.UNKNOWN)[:, None] * _bumps(np.log2(curves.sizes[:, -1:])),
        _rivals(evidence, scale, values, unit),
        _one_hot(evidence.learner_kinds, kinds.N_LEARNER_KINDS),
        _one_hot(np.take(kinds.FAMILY_OF_KIND, evidence.learner_kinds), kinds.N_FAMILIES),
        _one_hot(evidence.metric_kinds, kinds.N_METRIC_KINDS),
    ]
    return Described(np.hstack(features).clip(-6, 6), unit)


def _with_first_point_tamed(doublings: FloatArray, values: FloatArray) -> FloatArray:
    """Training can fail at the smallest size, which says nothing of the largest, so the first step is limited."""
    gaps = np.diff(doublings[:, :4], axis=1)
    later_slope = (np.abs(np.diff(values[:, 1:4], axis=1)) / gaps[:, 1:]).max(axis=1)
    first = np.minimum(values[:, 0], values[:, 1] + _STEEPEST_START * later_slope * gaps[:, 0])
    return np.c_[first, values[:, 1:]]


def _roughness(curves: CurveBatch, doublings: FloatArray, changes: FloatArray) -> FloatArray:
    """How far points lie off the line through their neighbours. Those whose earlier neighbour is recent count most."""
    gaps, is_inner = np.diff(doublings, axis=1), curves.present[:, 2:]
    along = gaps[:, :-1] / np.where(is_inner, gaps[:, :-1] + gaps[:, 1:], 1)
    bends = 2 * np.abs(changes[:, 1:-1] - (1 - along) * changes[:, :-2] - along * changes[:, 2:])
    weights = np.exp(np.maximum(doublings[:, :-2], -100)) * is_inner
    return (bends * weights).sum(axis=1, keepdims=True) / weights.sum(axis=1, keepdims=True)


def _last_slopes(curves: CurveBatch, doublings: FloatArray, changes: FloatArray) -> FloatArray:
    """Of the last three steps, per doubling, however far apart their sizes are."""
    points = curves.n_points[:, None] - np.arange(4, 0, -1)
    rises, runs = (np.diff(np.take_along_axis(rows, points, axis=1), axis=1) for rows in (changes, doublings))
    return rises / np.maximum(runs, 0.25)


def _layout(evidence: Evidence, doublings: FloatArray) -> list[FloatArray]:
    sizes, span = evidence.curves.sizes, -doublings[:, :1]
    # Fractions and counts of tokens say nothing of where on a known curve this one would lie.
    is_count = (sizes[:, :1] >= 2) & (sizes[:, -1:] <= LARGEST_KNOWN_SIZE)
    density = ((doublings > -2) & evidence.curves.present).sum(axis=1, keepdims=True) / np.minimum(span, 2)
    last_step = -np.where(doublings < 0, doublings, -np.inf).max(axis=1, keepdims=True)
    return [
        np.clip(span - [1, 2, 3, 4.5, 6.5], -1, 0.5),
        np.log(np.clip(density, 0.5, 10)) - 1,
        np.clip(last_step, 0, 2),
        is_count * np.c_[np.ones(len(sizes)), (np.log2(sizes[:, -1]) - 9) / 3],
    ]


def _level(scale: Scale, values: FloatArray) -> list[FloatArray]:
    """How far the curve is from perfect, where its scale says so."""
    distances = np.exp(values[:, [0, -1]].clip(max=1))
    return [
        np.c_[scale.has_fixed_unit, scale.is_logarithmic].astype(float),
        scale.has_fixed_unit[:, None] * np.c_[values[:, -1] / 2 + 1, distances * 3 - 1],
    ]


def _training(
    evidence: Evidence, scale: Scale, doublings: FloatArray, values: FloatArray, unit: FloatArray
) -> FloatArray:
    scores = (evidence.train_scores, evidence.curves.scores)
    train, held_out = (interpolate(-_TRAIN_LOOKBACKS, doublings, rows) for rows in scores)
    gaps, on_scale = (train - held_out) / scale.step, scale.apply(train) - values[:, -1:]
    return _optional(
        np.arcsinh(gaps / unit),
        np.arcsinh(2 * gaps),
        np.arcsinh((train[:, 1:] - train[:, :1]) / scale.step / unit),
        on_scale[:, [0, 2, 3]] / 2,
    )


def _rivals(evidence: Evidence, scale: Scale, values: FloatArray, unit: FloatArray) -> FloatArray:
    leads, gains = scale.apply(evidence.rivals[:, :2]) - values[:, -1:], evidence.rivals[:, 2:] / scale.step
    return _optional(np.arcsinh(leads / unit) / 1.5, np.arcsinh(2 * leads), np.arcsinh(gains / unit))


def _bumps(log_sizes: FloatArray) -> FloatArray:
    return np.maximum(1 - np.abs(log_sizes - _LOG_SIZES), 0)


def _optional(*columns: FloatArray) -> FloatArray:
    """Whether they are known, and then the columns, which are zero where they are not."""
    block = np.hstack(columns)
    is_known = np.isfinite(block).all(axis=1, keepdims=True)
    return np.hstack([is_known, np.where(is_known, block, 0)])


def _one_hot(codes: IntArray, n_codes: int) -> FloatArray:
    return (codes[:, None] == np.arange(n_codes)).astype(float)
