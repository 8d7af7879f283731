"""Curves that come as a mean, a spread and a count."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lcwh import LcwhError
from lcwh.stats.batch import RaggedCurves
from lcwh.stats.dips import dip_tests
from lcwh.stats.repeats import tabulate
from lcwh.stats.shapes import shapes
from lcwh.stats.summaries import SummaryBatch

MEANS = [0.612, 0.721, 0.784, 0.703, 0.822, 0.841]


def summarised(scores):
    sizes = np.broadcast_to(np.arange(1.0, scores.shape[1] + 1), scores.shape[:2])
    return SummaryBatch(sizes, scores.mean(axis=2), scores.std(axis=2, ddof=1), np.full(sizes.shape, scores.shape[2]))


def test_a_summary_is_tested_as_its_unpaired_repeats_are():
    scores = np.array(MEANS)[:, None] + np.random.default_rng(0).normal(0, 0.03, (6, 5))
    points = RaggedCurves(np.repeat(np.arange(1.0, 7), 5), scores.ravel(), np.zeros(30, dtype=int), 1)
    ((_, repeats),) = tabulate(points, np.arange(30.0))
    from_repeats, from_summary = dip_tests(repeats), dip_tests(summarised(scores[None]))
    for name in ("p_value", "depth", "depth_low", "depth_high", "detectable_depth"):
        assert from_summary[name] == pytest.approx(from_repeats[name], rel=1e-5)


@pytest.mark.parametrize("n_sizes", [2, 5, 40])
@pytest.mark.parametrize("n_repeats", [2, 3, 25])
@pytest.mark.parametrize("decimals", [(2, 2), (2, 4), (12, 12)], ids=str)
def test_false_alarms_on_flat_summaries_however_they_are_rounded(n_sizes, n_repeats, decimals):
    exact = summarised(0.805 + 0.01 * np.random.default_rng(n_sizes).standard_t(5, (2000, n_sizes, n_repeats)))
    rounded = SummaryBatch(exact.sizes, exact.means.round(decimals[0]), exact.spreads.round(decimals[1]), exact.counts)
    assert (dip_tests(rounded)["verdict"] == "dip").mean() <= 0.05


def test_a_summarys_shape_is_welchs_test_of_the_worst_fall():
    rng = np.random.default_rng(0)
    scores = np.array([0.7, 0.8, 0.76])[:, None] + rng.normal(size=(300, 3, 6)) * np.array([0.01, 0.01, 0.03])[:, None]
    welch = stats.ttest_ind(scores[:, 1], scores[:, 2], axis=1, equal_var=False, alternative="greater").pvalue
    assert 0.2 < (3 * welch < 0.05).mean() < 0.8
    assert shapes(summarised(scores))["is_non_monotone"].tolist() == (3 * welch < 0.05).tolist()


def load(warehouse, **columns):
    table = pd.DataFrame({"train_size": 100 * 2 ** np.arange(6), "accuracy_mean": MEANS} | columns)
    warehouse.ingest(table, source="summary")
    return warehouse.query("from curve_verdicts natural join (select curve_id, status from curve_tests)").iloc[0]


@pytest.mark.parametrize(
    "columns",
    [
        {"accuracy_std": 0.01, "n": 5},
        {"std": 0.01, "count": [5, 5, 5, 5, 4, 3]},
        {"accuracy_se": 0.004, "n_seeds": 5},
        {"Std. Dev.": 0.01, "folds": 5},
        {"sd": 0.01, "Trials": 5},
        {"std": 0.01, "n": [40, 20, 10, 5, 4, 3]},
        {"accuracy_sem": 0.002},
    ],
)
def test_a_users_summary_is_tested(warehouse, columns):
    found = load(warehouse, **columns)
    assert (found["has_dip"], found["is_non_monotone_lcdb11"], found["status"]) == (True, True, "ok")


def test_a_fall_within_the_reported_noise_is_no_dip(warehouse):
    found = load(warehouse, accuracy_std=0.15, n=5)
    assert (found["is_non_monotone"], found["has_dip"], found["is_non_monotone_lcdb11"]) == (True, False, False)


@pytest.mark.parametrize("other", [{}, {"n": 2000}, {"n": [4, 8, 16, 32, 64, 96]}], ids=["none", "rows", "growing"])
def test_a_spread_without_the_number_of_repeats_is_not_tested(warehouse, other):
    assert load(warehouse, accuracy_std=0.01, **other)["status"] == "a mean and a spread, without the number of repeats"


def test_standard_errors_are_kept_and_compared_without_a_count(warehouse):
    rows = {"size": [10, 20, 10, 20], "model": list("aabb"), "accuracy": [0.601, 0.7, 0.5, 0.9], "se": 0.01}
    warehouse.ingest(pd.DataFrame(rows), source="errors")
    points = warehouse.query("from curve_points")
    assert points["standard_error"].tolist() == [0.01] * 4
    assert points[["std_score", "n_repeats"]].isna().all(axis=None)
    expected = stats.ttest_ind_from_stats(0.9, 0.01 * 2**0.5, 2, 0.7, 0.01 * 2**0.5, 2, equal_var=False).pvalue
    assert warehouse.query("from learner_comparisons")["p_value"].tolist() == pytest.approx([expected] * 2)
    assert warehouse.query("from curve_crossings")["exceeds_noise"].tolist() == [True]


@pytest.mark.parametrize(
    ("header", "cell", "mean", "error"),
    [
        ("accuracy", "71.0 ± 5.0%", 0.71, 0.01),
        ("accuracy", "71.0% ± 5.0", 0.71, 0.01),
        ("accuracy (mean ± std)", "0.71 ± 0.05", 0.71, 0.01),
        ("accuracy (mean ± SE)", "0.71 ± 0.01", 0.71, 0.01),
        ("accuracy ± 95% CI", "0.71 ± 0.0196", 0.71, 0.01),
    ],
)
def test_a_spread_in_the_cell_is_read_as_its_header_and_sign_say(warehouse, header, cell, mean, error):
    warehouse.ingest(pd.DataFrame({"size": [10, 20], header: cell, "n_seeds": 25}), source="s", analyses=[])
    found = warehouse.query("select distinct metric, mean_score, standard_error from curve_points")
    assert found.to_numpy().tolist() == [["accuracy", pytest.approx(mean), pytest.approx(error)]]


def test_a_percent_sign_on_only_one_of_mean_and_spread_is_refused(warehouse):
    with pytest.raises(LcwhError, match="percent sign"):
        warehouse.ingest(pd.DataFrame({"size": [10, 20], "acc_mean": "71%", "acc_std": 1.0, "n": 5}), source="s")


def test_each_metric_takes_its_own_count(warehouse):
    columns = {f"{name}_{kind}": value for name in ("acc", "f1") for kind, value in (("mean", 0.7), ("std", 0.1))}
    warehouse.ingest(pd.DataFrame({"size": [1, 2], "acc_count": 5, "f1_count": 3} | columns), source="s", analyses=[])
    assert warehouse.query("select distinct n_repeats from curve_points order by 1")["n_repeats"].tolist() == [3, 5]
