"""The batched dip test against its slow, obvious version."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lcwh.stats.batch import RaggedCurves
from lcwh.stats.dip_constants import SHIPPED, Correction, DipConstants, Layout, Shrinkage, Weighting
from lcwh.stats.dips import dip_tests, prepared
from lcwh.stats.repeats import tabulate
from tests.stats.slow_dips import slow_dip_test

# Every constant differs from the shipped one, so that none can be ignored.
UNUSUAL = DipConstants(
    Shrinkage(3, 7, 1.5, 0.9, reach=3, sizes_to_double_freedom=5, driftless_contrasts=2, noise_floor=0.1),
    Weighting((Layout(1, 0, 1, 2, 5), Layout(2, 1, 3, 0.7, 0.1)), Layout(3, 1, 2, 1.5, 4)),
    Correction(1.5, 0.1, 0.8, 2, 5),
)
# The names of the repeats at the size with a given index.
DESIGNS = {
    "paired": lambda index, rng: np.arange(4),
    "two repeats": lambda index, rng: np.arange(2),
    "unpaired": lambda index, rng: 10 * index + np.arange(rng.integers(2, 6)),
    "gaps": lambda index, rng: rng.permutation(9)[: rng.integers(2 if index < 2 else 1, 10)],
}


def drawn_curve(design, n_sizes, rng):
    levels, offsets = rng.normal(0.5, 1.5, n_sizes).cumsum(), rng.normal(size=10 * n_sizes)
    return [
        {repeat: level + offsets[repeat] + rng.normal(0, spread) for repeat in DESIGNS[design](index, rng).tolist()}
        for index, (level, spread) in enumerate(zip(levels, rng.lognormal(0, 0.5, n_sizes), strict=True))
    ]


def kernel_results(sizes, curves, constants):
    """(curve, its results), by way of batches."""
    rows = [
        (size, score, number, repeat)
        for number, curve in enumerate(curves)
        for size, scores in zip(sizes, curve, strict=True)
        for repeat, score in scores.items()
    ]
    places, scores, owners, repeats = np.transpose(rows)
    for numbers, batch in prepared(tabulate(RaggedCurves(places, scores, owners.astype(int), len(curves)), repeats)):
        columns = dip_tests(batch, constants=constants)
        for row, number in enumerate(numbers):
            yield curves[number], {name: column[row] for name, column in columns.items()}


@pytest.mark.parametrize("constants", [SHIPPED, UNUSUAL], ids=["shipped", "unusual"])
@pytest.mark.parametrize("design", DESIGNS)
@settings(max_examples=15)
@given(n_sizes=st.integers(2, 22), seed=st.integers(0, 10_000))
def test_the_dip_test_equals_its_reference(design, constants, n_sizes, seed):
    rng, sizes = np.random.default_rng(seed), 10.0 * np.arange(1, n_sizes + 1)
    for curve, found in kernel_results(sizes, [drawn_curve(design, n_sizes, rng) for _ in range(2)], constants):
        expected = slow_dip_test(sizes, curve, constants)
        assert found.pop("verdict") == ("dip" if expected["p_value"] < 0.05 else "no dip detected")
        assert found == pytest.approx(expected, rel=1e-5, nan_ok=True)


def test_coarse_scores_have_the_references_least_variance():
    table = np.ones((12, 4))
    table[5], table[6, :3], table[9, 3] = 0.875, 0.875, 0.875
    sizes = np.arange(1.0, 13)
    ((curve, found),) = kernel_results(sizes, [[dict(enumerate(scores)) for scores in table]], SHIPPED)
    del found["verdict"]
    assert found == pytest.approx(slow_dip_test(sizes, curve, SHIPPED), rel=1e-6)


def test_the_dip_test_equals_its_reference_on_lcdb(full):
    runs = full.query(
        """select learner, train_size, repeat, score, p_value
        from observations inner join (select curve_id, p_value from curve_tests) using (curve_id)
        where source = 'lcdb' and dataset = '44' and is_primary"""
    )
    assert runs["learner"].nunique() >= 15
    for learner, own in runs.groupby("learner"):
        by_size = {size: dict(zip(at["repeat"], at["score"], strict=True)) for size, at in own.groupby("train_size")}
        expected = slow_dip_test(by_size.keys(), by_size.values(), SHIPPED)
        assert own["p_value"].iloc[0] == pytest.approx(expected["p_value"], rel=1e-6), learner
