"""Tests between learners and between families, against SciPy and published tables."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lcwh import LcwhError
from lcwh.stats.comparisons import paired_differences
from lcwh.stats.ranks import friedman, places
from tests.support import long_table


def test_ties_share_the_mean_of_their_places():
    assert places(np.array([[0.3, 0.1, 0.1 + 1e-12, np.nan, np.nan, 0]])).tolist() == [[4, 2.5, 2.5, 5.5, 5.5, 1]]


def test_mean_ranks_add_up_and_do_not_depend_on_a_tie_rule(full):
    ranking = full.query("from family_ranking where source = 'lcdb' order by extrapolation_rank")
    assert ranking[["mean_fit_rank", "mean_extrapolation_rank"]].sum().tolist() == pytest.approx([17 * 18 / 2] * 2)
    assert ranking["family"][:2].tolist() == ["mmf4", "wbl4"]


def test_the_critical_difference_is_demsars():
    # His example of four classifiers on 14 datasets.
    ranks = stats.rankdata(np.random.default_rng(0).random((14, 4)), axis=1)
    assert friedman(ranks)["critical_difference"] == pytest.approx(1.25, abs=0.005)


def test_families_are_ranked_once_per_dataset(full):
    fits = full.query("from fitted_parameters where source = 'lcdb' and fit_rank is not null")
    ranks = fits.pivot_table("extrapolation_rank", "dataset", "family", aggfunc="sum").rank(axis=1)
    found = full.query("from family_tests() where source = 'lcdb' and ranked_by = 'extrapolation'").set_index("family")
    assert found["mean_rank"].to_dict() == pytest.approx(ranks.mean().to_dict())
    assert found["friedman_statistic"].iloc[0] == pytest.approx(stats.friedmanchisquare(*ranks.to_numpy().T)[0])
    assert found.loc[["mmf4", "wbl4", "lin2"], "is_tied_with_best"].tolist() == [True, True, False]


def test_one_dataset_gives_ranks_and_no_test(small):
    found = small.query("from family_tests()")
    assert len(found) == 34
    assert found[["friedman_p_value", "critical_difference", "is_tied_with_best"]].isna().all(axis=None)
    with pytest.raises(LcwhError, match="two or more datasets"):
        small.plot(kind="families")


@pytest.mark.parametrize(("detector", "column"), [("dip", "has_dip"), ("heuristic", "is_non_monotone")])
def test_prevalences_are_compared_by_mcnemar_with_holms_correction(full, detector, column):
    flags = full.query(
        f"select dataset, learner, {column}::int as flag from curve_verdicts where source = 'lcdb' and is_primary"
    )
    table, expected = flags.pivot(index="dataset", columns="learner", values="flag").astype(float), {}
    for place, learner in enumerate(table):
        for rival in table.columns[place + 1 :]:
            signs = (table[learner] - table[rival]).dropna()
            n_differing = int((signs != 0).sum())
            expected[learner, rival] = stats.binomtest(int((signs > 0).sum()), n_differing).pvalue if n_differing else 1
    ordered = pd.Series(expected).sort_values()
    holm = (ordered * np.arange(190, 0, -1)).cummax().clip(upper=1)
    found = full.query("from prevalence_tests($how) where source = 'lcdb' and is_primary", {"how": detector})
    for keys in (["learner", "rival"], ["rival", "learner"]):
        assert found.set_index(keys).loc[holm.index, "adjusted_p_value"].tolist() == pytest.approx(holm.tolist())


def test_an_unknown_detector_is_refused(small):
    with pytest.raises(LcwhError, match="dip, lcdb11 or heuristic"):
        small.query("from prevalence_tests('eye')")


def crossings(call, leads, spread=0.02):
    lists = {"x": list(range(1, len(leads) + 1)), "a": leads, "b": [0] * len(leads), "n": [10] * len(leads)}
    found = call("crossings($x, $a, $x, $b, true, $s, $n, $s, $n)", **lists, s=[spread] * len(leads))
    return [(one["end_size"], one["exceeds_noise"]) for one in found]


def test_a_reversal_counts_once_whatever_wobbles_on_the_way(call):
    assert crossings(call, [0.15, 0.1, -0.002, 0.001, -0.05, -0.2]) == [(3, False), (4, False), (5, True)]
    assert crossings(call, [0.15, -0.002, 0.1]) == [(2, False), (3, False)]
    assert crossings(call, [0.15, -0.1, 0.001, -0.001, 0.1]) == [(2, True), (3, False), (4, False), (5, True)]


def test_a_learner_that_only_catches_up_seldom_seems_to_overtake(small):
    scores = np.random.default_rng(0).normal(size=(2, 2000, 20, 5))
    scores[0, :, :4] += 10
    means, stds = scores.mean(axis=3), scores.std(axis=3, ddof=1)
    pairs = pd.DataFrame({"a": list(means[0]), "b": list(means[1]), "sa": list(stds[0]), "sb": list(stds[1])})
    found = small.query(
        """select list_bool_or([c.exceeds_noise for c in crossings(x, a, x, b, true, sa, n, sb, n)]) is true as reverses
        from pairs, (select range(1, 21) as x, [5 for i in range(20)] as n)""",
        {"pairs": pairs},
    )
    assert 0.02 < found["reverses"].mean() <= 0.05


def test_paired_differences_are_those_of_the_shared_repeats():
    rng = np.random.default_rng(0)
    scores = np.where(rng.random((2, 3, 12)) < 0.2, np.nan, rng.normal(1e6, 1, (2, 3, 12)))
    differences = scores[:, :, None] - scores[:, None]
    expected = [np.nanmean(differences, 3), np.nanstd(differences, 3, ddof=1), np.isfinite(differences).sum(3)]
    assert paired_differences(scores) == pytest.approx(np.array(expected), abs=1e-6)


@pytest.mark.parametrize(("metric", "sign"), [("accuracy", 1), ("error_rate", -1)])
def test_shared_seeds_show_a_reversal_that_their_spread_would_hide(warehouse, metric, sign):
    rng = np.random.default_rng(0)
    luck, leads = rng.normal(0.5, 0.08, 5), np.array([[0.03], [0.01], [-0.01], [-0.03]])
    curves = {
        name: luck + sign * lead + rng.normal(0, 0.003, (4, 5))
        for name, lead in (("early", leads), ("late", 0 * leads))
    }
    paired = long_table(curves).rename(columns={"score": metric})
    apart = paired.assign(repeat=paired["repeat"] + 10 * (paired["learner"] == "late"))
    warehouse.ingest(pd.concat([paired.assign(dataset="paired"), apart.assign(dataset="apart")]), source="s")
    found = warehouse.query("select dataset, learner, exceeds_noise from curve_crossings order by dataset")
    assert found.to_numpy().tolist() == [["apart", "late", False], ["paired", "late", True]]


def test_qda_overtakes_logistic_regression_on_dataset_821(full):
    found = full.query(
        """select end_size from curve_crossings where dataset = '821' and exceeds_noise
        and learner = 'QuadraticDiscriminantAnalysis' and overtaken_learner = 'LogisticRegression'"""
    )
    assert found["end_size"].tolist() == [64]


def test_crossings_are_counted_over_the_datasets_that_both_have(warehouse):
    def runs(*means):
        return [[mean - 0.01, mean, mean + 0.01] for mean in means]

    studies = {
        "reversed": {"a": runs(0.5, 0.9), "b": runs(0.7, 0.7)},
        "touching": {"a": runs(0.699, 0.701), "b": runs(0.7, 0.7)},
        "apart": {"a": runs(0.5, 0.6), "b": runs(0.7, 0.8)},
        "alone": {"a": runs(0.5, 0.6)},
    }
    warehouse.ingest(pd.concat(long_table(one).assign(dataset=name) for name, one in studies.items()), source="s")
    found = warehouse.query(
        "select learner, n_pairs, crossed_share, n_reversed, n_overtakes from crossing_prevalence order by 1"
    )
    assert found.to_numpy().tolist() == [["a", 3, 2 / 3, 1, 1], ["b", 3, 2 / 3, 1, 0]]


def test_training_times_are_drawn_by_their_growth_and_not_by_who_is_left(warehouse):
    rows = [
        {"dataset": name, "size": size, "seed": seed, "accuracy": 0.8, "fit_time": cost * size * factor}
        for name, cost, sizes in [("slow", 100, [10, 20]), ("quick", 1, [10, 20, 40])]
        for size in sizes
        for seed, factor in enumerate([0.5, 1, 7])
    ]
    warehouse.ingest(pd.DataFrame(rows), source="timed", analyses=[])
    times = warehouse.query("select median_seconds from training_times where dataset = 'quick' order by train_size")
    assert times["median_seconds"].tolist() == [10, 20, 40]
    assert warehouse.plot(kind="time").lines[0].get_ydata().tolist() == [505, 1010, 2020]


def test_curves_without_times_say_so(small):
    with pytest.raises(LcwhError, match="no training times"):
        small.plot(kind="time")


def test_the_diagram_names_each_family_and_joins_the_tied(full, tmp_path):
    ax = full.plot(tmp_path / "families.svg", kind="families", source="lcdb")
    rows = full.query("from family_tests() where source = 'lcdb' and ranked_by = 'extrapolation'")
    assert {f"{row.family} ({row.mean_rank:.2f})" for row in rows.itertuples()} < {
        t.get_text().strip() for t in ax.texts
    }
    tied = rows["mean_rank"][rows["is_tied_with_best"]]
    assert ax.lines[0].get_xdata() == pytest.approx([tied.min(), tied.max()], abs=0.06)
