import duckdb
import pytest
from scipy import stats

from lcwh import sql

CURVE = "curve_id"
GROUP = "source, metric, split"
GRAINS = {
    "curves": f"{GROUP}, dataset, learner, labels",
    "curve_identities": CURVE,
    "curve_points": f"{CURVE}, train_size",
    "observations": None,
    "curve_monotonicity": CURVE,
    "curve_verdicts": CURVE,
    "curve_tests": CURVE,
    "curve_slopes": f"{CURVE}, train_size",
    "forecasts": f"{CURVE}, train_size",
    "expected_gains": CURVE,
    "curve_backtests": CURVE,
    "curve_crossings": f"{CURVE}, overtaken_curve_id, start_size",
    "crossing_prevalence": f"{GROUP}, learner, rival",
    "training_times": f"{CURVE}, train_size",
    "curve_outlooks": CURVE,
    "curve_contexts": CURVE,
    "diverged_runs": f"{CURVE}, train_size, repeat",
    "lcwh_steady_curves": CURVE,
    "learner_standings": f"contest_id, {CURVE}",
    "learner_comparisons": f"{CURVE}, rival_curve_id",
    "learner_leads": "contest_id, from_size",
    "best_fits": CURVE,
    "curve_shapes": CURVE,
    "detector_disagreements": CURVE,
    "learner_shapes": f"{GROUP}, learner",
    "curve_drops": f"{CURVE}, start_size",
    "plateau_points": CURVE,
    "fitted_parameters": f"{CURVE}, family",
    "family_ranking": f"{GROUP}, family",
    "learner_family_ranking": f"{GROUP}, learner, family",
    "learner_prevalence": f"{GROUP}, learner",
    "learner_prevalence_common": f"{GROUP}, learner",
    "dataset_prevalence": f"{GROUP}, dataset",
    "occurrence_distribution": f"{GROUP}, occurrences",
    "significance_distribution": f"{GROUP}, significance_from",
    "occurrence_significance_correlation": GROUP,
    "drop_locations": f"{GROUP}, fifth",
    "imbalance_curves": "source, dataset, learner, minority_ratio, train_size",
    "imbalance_summary": "source, dataset, learner, minority_ratio",
}


@pytest.fixture
def plain(full):
    with duckdb.connect(full.path, read_only=True) as connection:
        yield connection


@pytest.mark.parametrize("view", sql.names("views"))
def test_each_view_answers_in_a_plain_client_and_keeps_its_grain(plain, view):
    # Only `measure` fills these two.
    assert len(plain.sql(f"from {view} limit 1").fetchall()) == (view not in ("curve_slopes", "curve_contexts"))
    if GRAINS[view]:
        assert plain.sql(f"select {GRAINS[view]} from {view} group by all having count(*) > 1").fetchall() == []


def test_every_relation_and_column_has_a_comment(plain):
    for catalogue in ("duckdb_tables()", "duckdb_views()", "duckdb_columns()"):
        comments = plain.sql(f"select comment from {catalogue} where not internal").fetchall()
        assert comments
        assert all(comment for (comment,) in comments)


def test_prevalence_has_a_wilson_interval(full):
    for row in full._store.records("from learner_prevalence where source = 'lcdb' and metric = 'accuracy'"):
        interval = stats.binomtest(row["n_non_monotone"], row["n_curves"]).proportion_ci(method="wilson")
        assert (row["prevalence_low"], row["prevalence_high"]) == pytest.approx(interval, abs=1e-7)


def test_common_datasets_are_those_with_all_twenty_learners(full):
    counts = full.query("select n_curves from learner_prevalence_common where source = 'lcdb' and is_primary")
    assert counts["n_curves"].tolist() == [105] * 20


def test_correlations_equal_scipys(full):
    curves = full.query("from curve_monotonicity where source = 'lcdb' and is_primary and is_non_monotone")
    (row,) = full._store.records("from occurrence_significance_correlation where source = 'lcdb' and is_primary")
    pair = curves["occurrences"].astype(float), curves["significance"]
    assert (row["pearson"], row["spearman"]) == pytest.approx(
        (stats.pearsonr(*pair)[0], stats.spearmanr(*pair)[0]), abs=1e-7
    )


def test_distributions_add_up(full):
    def total(view, column):
        return full.query(f"select sum({column}) from {view} where source = 'lcdb' and is_primary").iloc[0, 0]

    assert total("occurrence_distribution", "n_curves") == total("dataset_prevalence", "n_curves") == 4367
    assert total("significance_distribution", "n_curves") == 1978
    assert total("drop_locations", "n_drops") == 4263


def test_q_values_equal_scipys(full):
    tests = full.query("from curve_tests where source = 'lcdb' and p_value is not null")
    assert tests["q_value"].tolist() == pytest.approx(stats.false_discovery_control(tests["p_value"]).tolist())
    assert full.query("from curve_tests where p_value is null")["q_value"].isna().all()


def test_the_tested_share_has_its_own_denominator(full):
    (totals,) = full._store.records(
        "select sum(n_tested) as tested, sum(n_dips) as dips from learner_prevalence where source = 'lcdb'"
    )
    verdicts = full.query("from curve_tests where source = 'lcdb'")["verdict"]
    assert totals == {"tested": (verdicts != "untestable").sum(), "dips": (verdicts == "dip").sum()}
    assert totals["tested"] < len(verdicts) == 4367
