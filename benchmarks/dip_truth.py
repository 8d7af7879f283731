"""Curves whose truth is known. A batch is an array [curve, size, repeat]."""

from collections import defaultdict

import numpy as np
from scipy.optimize import isotonic_regression

from benchmarks.lcdb_data import fold_of

DIPS = [(kind, depth) for kind in ("narrow", "wide", "ramp") for depth in (2, 3, 4)]


def lcdb_noise(warehouse, held_out):
    """(monotone truths, residuals) per length, from validation accuracy with 25 repeats at 8 sizes or more."""
    curves = warehouse.query(
        """select dataset, list(score order by train_size, repeat) as scores from observations
        where source = 'lcdb' and is_primary group by curve_id, dataset
        having count(distinct repeat) = 25 and count(distinct train_size) >= 8
            and count(*) = 25 * count(distinct train_size)
        order by curve_id"""
    )
    by_length = defaultdict(list)
    for dataset, scores in curves.itertuples(index=False):
        if fold_of(dataset, 2) == held_out:
            by_length[len(scores)].append(np.reshape(scores, (-1, 25)))
    for _, tables in sorted(by_length.items()):
        means = np.mean(tables, axis=2)
        yield np.array([isotonic_regression(mean).x for mean in means]), np.array(tables) - means[:, :, None]


def observe(truth, residuals, n_repeats, noise, rng):
    """The truth plus whole repeats of residuals, drawn with replacement."""
    drawn = rng.integers(residuals.shape[2], size=(len(residuals), 1, n_repeats))
    scores = truth[:, :, None] + np.take_along_axis(residuals, drawn, axis=2)
    if noise == "gaps":
        scores[rng.random(scores.shape) < 0.2] = np.nan
    # Rounding up or down at random keeps the expectation.
    return np.floor(scores * 30 + rng.random(scores.shape)) / 30 if noise == "discrete" else scores


def synthetic_noise(kind, n_curves, n_sizes, rng):
    """Power-law truths, and 200 repeats of noise that shrinks with size."""
    growth = np.geomspace(1, 200, n_sizes)
    truth = 0.9 - rng.uniform(0, 0.3, (n_curves, 1)) * growth ** -rng.uniform(0.3, 1, (n_curves, 1))
    scale = 0.03 * growth ** -rng.uniform(0, 0.5, (n_curves, 1))
    shape = (n_curves, n_sizes, 200)
    if kind == "uneven":
        scale = scale * rng.lognormal(0, 0.5, scale.shape)
    if kind == "one noisy size":
        scale[np.arange(n_curves), rng.integers(n_sizes, size=n_curves)] *= 10
    noise = rng.standard_t(3, shape) / np.sqrt(3) if kind == "heavy-tailed" else rng.normal(size=shape)
    noise *= scale[..., None]
    if kind == "drifting":
        noise = noise.cumsum(axis=1)
    if kind != "unpaired":
        noise += rng.normal(0, 0.02, (n_curves, 1, shape[2]))
    return truth, noise - noise.mean(axis=2, keepdims=True)


def flattened(truth):
    return np.broadcast_to(truth.mean(axis=1, keepdims=True), truth.shape)


def staircase(residuals, tread):
    """Level for `tread` sizes, then a clear rise: the hardest case for a test that discounts rising stretches."""
    return np.arange(residuals.shape[1])[::-1] // tread * -5 * residuals.std(axis=(1, 2))[:, None]


def with_dip(truth, residuals, n_repeats, kind, depth, rng):
    """The dip's last size lies `depth` standard errors of the paired difference below the size before the dip."""
    n_curves, n_sizes = truth.shape
    width = {"narrow": 1, "wide": 3, "ramp": 4}[kind]
    before = np.full(n_curves, n_sizes - width - 1) if kind == "ramp" else rng.integers(n_sizes - width, size=n_curves)
    rows = np.arange(n_curves)
    error = (residuals[rows, before + width] - residuals[rows, before]).std(axis=1) / np.sqrt(n_repeats)
    profile = np.arange(1, 5) / 4 if kind == "ramp" else np.ones(width)
    dipped = truth.copy()
    dipped[rows[:, None], before[:, None] + 1 + np.arange(width)] = (
        truth[rows, before, None] - depth * error[:, None] * profile
    )
    return dipped
