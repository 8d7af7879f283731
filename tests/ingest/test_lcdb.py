import numpy as np
import pandas as pd

from lcwh import Warehouse
from lcwh.ingest.lcdb import package_folder
from tests.support import reference


def test_everything_is_loaded(full):
    source = full._store.records("from sources where source = 'lcdb'")[0]
    assert (source["n_rows"], source["n_scores"], source["n_datasets"]) == (6_210_712, 18_532_488, 248)
    assert full._store.records("select count(*) as n from observations where source = 'lcdb'") == [{"n": 18_532_488}]
    per_split = full.query(
        "select count(*) as n from curves where source = 'lcdb' and metric = 'accuracy' group by split"
    )
    assert per_split["n"].tolist() == [4367] * 3


def test_empty_curves_have_a_status_and_no_verdict(full):
    assert full._store.records(
        "select count(*) as n, count(is_non_monotone) as judged from curve_monotonicity where status = 'no scores'"
    ) == [{"n": 294, "judged": 0}]


def test_observations_and_points_equal_the_file(full):
    rows = pd.read_csv(package_folder() / "database-f1.csv", nrows=5000)
    rows = rows.query("openmlid == 44 and learner == 'SVC_linear'")
    where = "where source = 'lcdb' and dataset = '44' and learner = 'SVC_linear' and metric = 'f1' and split = 'test'"
    stored = full.query(
        f"select train_size, outer_seed, inner_seed, train_seconds, score from observations {where} order by load_order"
    )
    # pandas 2 parses the last bit differently.
    np.testing.assert_allclose(
        stored, rows[["size_train", "outer_seed", "inner_seed", "traintime", "score_test"]], 1e-15
    )
    points = full.query(f"select mean_score, std_score, n_repeats from curve_points {where} order by train_size")
    np.testing.assert_allclose(points, rows.groupby("size_train")["score_test"].agg(["mean", "std", "count"]), 1e-12)


def test_datasets_have_names_and_meta_features(full):
    assert full._store.records(
        """select dataset_name, n_instances, n_classes, meta_features ->> 'NumberOfFeatures' as n
        from datasets where dataset = '6'"""
    ) == [{"dataset_name": "letter (6)", "n_instances": 20000, "n_classes": 26, "n": "17"}]


def test_default_rule_totals(full):
    assert full.query(
        """select count_true(is_non_monotone), sum(occurrences) from curve_monotonicity
        where source = 'lcdb' and split = 'valid' and metric in ('accuracy', 'logloss')
        group by metric order by metric"""
    ).to_numpy().tolist() == [[1978, 4263], [2809, 5201]]


def test_default_rule_curve_by_curve(full):
    expected = reference("lcdb_default_rule.csv")
    both = expected.merge(
        full.query("from curve_monotonicity where split = 'valid'"), on=["dataset", "learner", "metric"]
    )
    assert len(both) == len(expected)
    np.testing.assert_array_equal(both["occurrences_x"], both["occurrences_y"])
    np.testing.assert_allclose(both["significance_x"], both["significance_y"], atol=1e-6)


def test_results_do_not_depend_on_the_number_of_threads(full, tmp_path):
    with Warehouse(tmp_path / "serial.duckdb") as serial:
        with serial._store.writing() as engine:
            engine.run("set threads = 1")
            serial.ingest("lcdb", analyses="monotonicity")
        for view in ("curves", "curve_monotonicity"):
            query = f"select bit_xor(hash(v)) as digest from {view} as v where source = 'lcdb'"
            assert serial._store.records(query) == full._store.records(query)


def test_the_file_is_small(full):
    assert full.path.stat().st_size < 150e6


def test_every_dataset_has_a_name_of_its_own_and_meta_features(full):
    datasets = full.query("from datasets where source = 'lcdb'")
    assert datasets["dataset_name"].nunique() == 248
    assert not (datasets["dataset_name"] == datasets["dataset"]).any()
    assert datasets[["n_instances", "n_features", "n_classes"]].notna().all(axis=None)
