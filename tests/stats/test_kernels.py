"""Each batched kernel against a slow, obvious version of itself."""

import statistics
from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lcwh.stats.batch import RaggedCurves, interpolate
from lcwh.stats.monotonicity import epsilon_mono, find_drops, summarise
from lcwh.stats.plateau import areas, plateaus, plateaus_per_sample

# Sixty-fourths add up exactly, and tie often.
point = st.tuples(st.integers(1, 400), st.integers(-64, 64).map(lambda n: n / 64))
curve_lists = st.lists(st.lists(point, min_size=3, max_size=20), min_size=1, max_size=5)


def slow_heuristic(_, scores, by_deviation=False, as_published=False, factor=0.8):
    steps = [after - before for before, after in pairwise(scores)]
    threshold = factor * (statistics.stdev(steps) if by_deviation else sum(map(abs, steps)) / len(scores))
    runs = groupby(steps[:-1] if as_published else steps, key=lambda step: step < 0)
    depths = [-sum(run) for is_falling, run in runs if is_falling]
    drops = [depth for depth in depths if depth >= threshold]
    return [bool(drops), len(drops), max(drops) / (max(scores) - min(scores)) if drops else 0]


def slow_plateau(sizes, scores):
    slopes = [abs(b - a) / (m - n) for (n, a), (m, b) in pairwise(zip(sizes, scores, strict=True))]
    start = next((i for i in range(len(slopes)) if all(slope < 0.003 for slope in slopes[i:])), None)
    goal = 0.95 * (max(scores) - scores[0])
    saturation = next(size for size, score in zip(sizes, scores, strict=True) if score - scores[0] >= goal)
    if start is None:
        return [np.nan, np.nan, saturation]
    return [sizes[start], max(scores[start + 1 :]) - scores[start], saturation]


def slow_level_plateau(sizes, scores, negligible=0.75, noise=0.25):
    for index, (size, level) in enumerate(zip(sizes, scores, strict=True)):
        stays = all(abs(later - level) < negligible + noise for later in scores[index:])
        if stays and abs(scores[-1] - level) < negligible and 2 * size <= 1.025 * sizes[-1]:
            return [size]
    return [np.nan]


def heuristic(**options):
    return (
        lambda batch: summarise(batch, find_drops(batch, 0.8, **options)).values(),
        lambda sizes, scores: slow_heuristic(sizes, scores, **options),
    )


KERNELS = {
    "default rule": heuristic(),
    "as published": heuristic(as_published=True),
    "by deviation": heuristic(by_deviation=True),
    "epsilon": (lambda batch: [epsilon_mono(batch)], lambda _, y: [max(0, *(a - b for a, b in pairwise(y)))]),
    "plateau per sample": (lambda batch: plateaus_per_sample(batch, 0.003).values(), slow_plateau),
    "plateau": (
        lambda batch: [plateaus(batch, np.full(len(batch), 0.75), np.full(batch.scores.shape, 0.25))["plateau_size"]],
        slow_level_plateau,
    ),
    "area": (
        lambda batch: [areas(batch)],
        lambda x, y: [sum((m - n) * (a + b) / 2 for (n, a), (m, b) in pairwise(zip(x, y, strict=True)))],
    ),
}


@pytest.mark.parametrize("name", KERNELS)
@given(curve_lists)
def test_kernel_equals_its_reference(name, curves):
    fast, slow = KERNELS[name]
    sizes = [np.cumsum([gap for gap, _ in curve], dtype=float) for curve in curves]
    scores = [[score for _, score in curve] for curve in curves]
    owners = np.repeat(np.arange(len(curves)), [len(curve) for curve in curves])
    for rows, batch in RaggedCurves(np.concatenate(sizes), np.concatenate(scores), owners, len(curves)).batches():
        np.testing.assert_allclose(np.transpose(list(fast(batch))), [slow(sizes[i], scores[i]) for i in rows])


def test_the_default_rule_equals_its_reference_on_lcdb(full):
    curves = full.query(
        """select scores, higher_is_better, is_non_monotone::int, occurrences, significance
        from curve_monotonicity inner join curves using (curve_id)
        where curves.source = 'lcdb' and curves.split = 'valid' and curves.metric in ('accuracy', 'logloss')
            and curves.n_points >= 3"""
    )
    assert len(curves) > 8000
    for scores, higher_is_better, *found in curves.itertuples(index=False):
        # Rounding stands in for the rule's guard against round-off in the means.
        rounded = [float(f"{score if higher_is_better else -score:.12g}") for score in scores]
        # A fall that ties with the threshold may land on either side of it.
        most, least = (np.array(slow_heuristic(None, rounded, factor=0.8 + nudge), float) for nudge in (-1e-7, 1e-7))
        assert np.allclose(found, np.clip(found, least, most), rtol=0, atol=1e-6), scores


@given(st.integers(1, 9), st.integers(0, 1000))
def test_interpolation_is_numpys_in_every_row(n_knots, seed):
    rng = np.random.default_rng(seed)
    knots, values = np.sort(rng.integers(0, 12, (4, n_knots)), axis=1) * 1.0, rng.normal(size=(4, n_knots))
    at = rng.integers(-2, 28, (4, 7)) / 2 + 0.1
    expected = [np.interp(*row) for row in zip(at, knots, values, strict=True)]
    assert interpolate(at, knots, values) == pytest.approx(np.array(expected))
