"""The grains of `observations` and `curve_slopes`, as a DuckDB client without lcwh sees them."""

import duckdb
import numpy as np
import pytest
from sklearn.base import BaseEstimator, RegressorMixin

from lcwh import Warehouse


def in_plain_client(path, query):
    with duckdb.connect(path, read_only=True) as connection:
        return connection.sql(query).fetchall()


def test_observations_has_one_row_per_curve_size_and_repeat(full):
    # A tenth of LCDB's datasets keeps this quick.
    counts = in_plain_client(
        full.path,
        """select source, count(*), count(distinct (curve_id, train_size, repeat)) from observations
        where source != 'lcdb' or dataset like '%4' group by source""",
    )
    assert {source for source, *_ in counts} == {"lcdb", "imbalance", "imbalance_exact"}
    assert [source for source, n_rows, n_keys in counts if n_rows != n_keys] == []


def test_sources_that_share_the_names_of_repeats_do_not_multiply_observations(tmp_path):
    path, runs = tmp_path / "two.duckdb", tmp_path / "runs.csv"
    runs.write_text("size,seed,accuracy\n10,a,0.5\n10,b,0.6\n20,a,0.7\n20,b,0.8\n")
    with Warehouse(path) as warehouse:
        for source in ("first", "second"):
            warehouse.ingest(runs, source=source, analyses=[])
    assert in_plain_client(path, "select source, train_size, repeat_name, score from observations order by all") == [
        (source, *run)
        for source in ("first", "second")
        for run in [(10, "a", 0.5), (10, "b", 0.6), (20, "a", 0.7), (20, "b", 0.8)]
    ]


class Drifting(RegressorMixin, BaseEstimator):
    """Misses a label of about zero by `start`, plus `rate` for each training row."""

    def __init__(self, start=0.0, rate=0.0):
        self.start, self.rate = start, rate

    def fit(self, X, y):
        self.miss_ = self.start + self.rate * len(X)
        return self

    def predict(self, X):
        return np.full(len(X), self.miss_)


def test_curve_slopes_has_one_row_per_curve_and_size_with_the_true_slope(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "slopes.duckdb"
    learners = {"improving": Drifting(100, -0.5), "worsening": Drifting(100, 2)}
    with Warehouse(path) as warehouse:
        features, labels = rng.normal(size=(80, 2)), rng.normal(0, 1e-9, 80)
        warehouse.measure(features, labels, learners, sizes=[16, 40], repeats=2, metrics="mae", socol_repeats=1, jobs=1)
    query = "select learner, train_size, slope, is_non_monotone_socol from curve_slopes order by all"
    assert in_plain_client(path, query) == [
        ("improving", 16, pytest.approx(-0.5), False),
        ("improving", 40, pytest.approx(-0.5), False),
        ("worsening", 16, pytest.approx(2), True),
        ("worsening", 40, pytest.approx(2), True),
    ]
