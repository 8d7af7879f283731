"""The evidence as the forecaster's networks see it: on the curve's `Scale`, looking back from its last size."""

from typing import NamedTuple

import numpy as np

from lcwh.stats import kinds
from lcwh.stats.batch import FloatArray, IntArray, interpolate
from lcwh.stats.evidence import Evidence
from lcwh.stats.scales import Scale

LARGEST_KNOWN_SIZE = 2e6
# In doublings before the largest size. Each lookback is a mean over a window of the grid.
_GRID = np.arange(65) / 8
_LOOKBACKS = np.array([0.125, 0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 7.5])
_WINDOWS = np.abs(_GRID[:, None] - _LOOKBACKS) <= np.clip(_LOOKBACKS / 4, 0.125, 0.5)
_LOG_SIZES = np.arange(5, 14)
_TRAIN_LOOKBACKS = np.array([0, 0.5, 1, 2, 3, 4.5])


class Described(NamedTuple):
    features: FloatArray
    # [curve, 1]: about how far the curve has been moving on its scale, which is the unit of the networks' outputs.
    unit: FloatArray


def describe(evidence: Evidence, scale: Scale) -> Described:
    curves = evidence.curves
    values = scale.apply(curves.scores)
    doublings, changes = np.log2(curves.sizes / curves.sizes[:, -1:]), values - values[:, -1:]
    past = interpolate(-_GRID, doublings, changes) @ (_WINDOWS / _WINDOWS.sum(axis=0))
    bends, recent = np.abs(np.diff(changes, 2, axis=1)), np.exp(doublings[:, 2:] / 1.5) * curves.present[:, 2:]
    roughness = (bends * recent).sum(axis=1, keepdims=True) / recent.sum(axis=1, keepdims=True)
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
