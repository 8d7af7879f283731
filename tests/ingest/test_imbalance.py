import numpy as np
import pytest
from scipy.special import ndtr

from lcwh import LcwhError
from tests.support import reference

RATES = ["accuracy", "false_positive_rate", "false_negative_rate"]


def curves(warehouse, source):
    return warehouse.query(f"from imbalance_curves where source = '{source}' order by minority_ratio, train_size")


def summary(warehouse, source):
    return warehouse.query(f"from imbalance_summary where source = '{source}' order by minority_ratio")


def test_closed_form_gives_the_posters_plateaus_and_the_known_fits(full):
    exact = summary(full, "imbalance_exact")
    assert exact["plateau_size"].tolist() == [80, 60, 50, 50, 50]
    assert exact["area_under_curve"].tolist() == pytest.approx([73.988, 74.775, 75.010, 75.102, 75.128], abs=5e-4)
    assert exact["a"].tolist() == pytest.approx([0.83189, 0.83601, 0.83733, 0.83786, 0.83800], abs=6e-6)
    assert exact["b"].tolist() == pytest.approx([0.08378, 0.08482, 0.08251, 0.08129, 0.08094], abs=6e-6)
    assert exact["c"].tolist() == pytest.approx([-18.843, -26.207, -31.100, -33.620, -34.391], abs=2e-3)
    assert exact["sse"].tolist() == pytest.approx([2.66e-5, 9.26e-6, 5.01e-6, 3.67e-6, 3.34e-6], rel=2e-3)
    assert exact["plateau_agreement"].isna().all()


def test_closed_form_point_by_point(full):
    np.testing.assert_allclose(
        curves(full, "imbalance_exact")[RATES], reference("imbalance_expected.csv")[RATES], atol=1e-9
    )


def rates_by_quadrature(n_majority, n_minority):
    """Given the two sample means, the boundary is a line and each rate a normal tail.

    The means' midpoint is Gaussian given their difference, which leaves an integral over that, in polar coordinates.
    """
    nodes, node_weights = np.polynomial.legendre.leggauss(200)
    radius, angle = np.meshgrid(6 * (nodes + 1), np.pi * (nodes + 1))
    variance, covariance = 1 / n_majority + 1 / n_minority, (1 / n_majority - 1 / n_minority) / 2
    density = radius * np.exp(-(radius**2 - 4 * radius * np.cos(angle) + 4) / (2 * variance)) / (2 * np.pi * variance)
    weights = 6 * np.pi * np.outer(node_weights, node_weights) * density
    # The midpoint's position along the line from the minority's mean to the majority's.
    cut = np.cos(angle) + covariance / variance * (radius - 2 * np.cos(angle))
    spread = np.sqrt(1 + variance / 4 - covariance**2 / variance)
    false_positives = (weights * ndtr((cut - 2 * np.cos(angle)) / spread)).sum()
    false_negatives = (weights * ndtr(-cut / spread)).sum()
    return 1 - (false_positives + false_negatives) / 2, false_positives, false_negatives


def test_closed_form_equals_a_quadrature(warehouse):
    warehouse.ingest("imbalance", repetitions=2, analyses=[])
    exact = curves(warehouse, "imbalance_exact")
    minorities = (exact["minority_ratio"] * exact["train_size"]).round()
    expected = list(map(rates_by_quadrature, exact["train_size"] - minorities, minorities))
    assert len(expected) == 45
    np.testing.assert_allclose(exact[RATES], expected, atol=1e-9)


def test_monte_carlo_agrees_within_its_standard_errors(full):
    for table, names in ((curves, RATES), (summary, ["area_under_curve", "a", "b", "c", "sse"])):
        simulated, exact = table(full, "imbalance"), table(full, "imbalance_exact")
        for name in names:
            assert ((simulated[name] - exact[name]).abs() < 3.5 * simulated[f"{name}_se"]).all()


def test_the_plateau_near_the_threshold_is_reported_as_uncertain(full):
    row = summary(full, "imbalance").set_index("minority_ratio").loc[0.3]
    assert (row["plateau_size_low"], row["plateau_size_high"]) == (50, 60)
    assert row["plateau_agreement"] < 0.95


def test_options_and_seed_decide_the_result(warehouse):
    def accuracies(seed):
        warehouse.ingest("imbalance", ratios=[0.25], sizes=[8, 16, 32], repetitions=20, seed=seed, force=True)
        return curves(warehouse, "imbalance")["accuracy"].tolist()

    assert accuracies(1) == accuracies(1) != accuracies(2)
    assert curves(warehouse, "imbalance")["n_repeats"].tolist() == [20] * 3


def test_sizes_without_a_minority_point_are_skipped_with_a_notice(warehouse, capsys):
    warehouse.ingest("imbalance", ratios=[0.01], sizes=[50, 100, 200], repetitions=5)
    assert curves(warehouse, "imbalance")["train_size"].tolist() == [100, 200]
    assert "minority point: 50" in capsys.readouterr().err


def test_an_impossible_ratio_is_refused(warehouse):
    with pytest.raises(LcwhError, match="ratio"):
        warehouse.ingest("imbalance", ratios=[1.5])


def test_a_regressor_is_refused(warehouse):
    with pytest.raises(LcwhError, match="not a classifier"):
        warehouse.ingest("imbalance", learners="sklearn.linear_model.Ridge")
