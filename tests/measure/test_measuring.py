import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

from lcwh import LcwhError
from lcwh.measure.splits import Splitter
from lcwh.stats.slopes import slope_verdicts
from tests.support import Cli, wait_for_fits

FOREST = ["measure", "iris", "--learner", "RandomForestClassifier", "--sizes", "12,30,60,120", "--repeats", "8"]
SCORES = "select split, train_size, repeat, score from observations order by all"


@pytest.fixture(scope="module")
def serial_scores(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("serial") / "lcwh.duckdb")
    assert "the score goes from" in cli(*FOREST, "--jobs", 1).stdout
    return cli.rows(SCORES)


def test_subsets_are_nested_stratified_and_apart_from_the_held_out_rows():
    strata = np.repeat([0, 1, 2], [300, 150, 50])
    (small, held), (large, held_again) = (Splitter(strata, None, 1).rows(0, size) for size in (20, 400))
    assert np.bincount(strata[small]).tolist() == [12, 6, 2]
    assert set(small) < set(large)
    assert held.tolist() == held_again.tolist()
    assert len(set(large) | set(held)) == 500


def test_groups_are_never_split():
    groups = np.arange(200) // 7
    splitter = Splitter(np.arange(200) % 2, groups, 0)
    for repeat in range(10):
        train, held = splitter.rows(repeat, splitter.largest_size())
        assert (len(train), set(groups[train]) & set(groups[held])) == (160, set())


def test_scores_equal_a_direct_fit_on_the_same_split(warehouse):
    x, y = load_iris(return_X_y=True)
    warehouse.measure(x, y, LogisticRegression(), sizes=[30], repeats=2, metrics="accuracy,logloss", seed=5, jobs=1)
    train, held = Splitter(y, None, 5).rows(1, 30)
    model = LogisticRegression().fit(x[train], y[train])
    stored = warehouse.query("select score from observations where repeat = 1 and split = 'valid' order by metric")
    assert stored["score"].tolist() == pytest.approx(
        [model.score(x[held], y[held]), log_loss(y[held], model.predict_proba(x[held]))]
    )


def test_two_jobs_give_the_same_scores_and_more_repeats_train_only_the_new(cli, serial_scores):
    cli(*FOREST[:-1], 6, "--jobs", 2)
    assert "Training 8 models; 24 already done" in cli(*FOREST, "--jobs", 2).stderr
    assert cli.rows(SCORES) == serial_scores


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_resumes(cli, small, serial_scores, stop):
    with subprocess.Popen(cli.command(*FOREST, "--jobs", 1), stderr=subprocess.PIPE, text=True) as process:
        wait_for_fits(cli, 3)
        small.remove("runs")
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
    assert "; 0 already done" not in cli(*FOREST, "--jobs", 1).stderr
    assert cli.rows(SCORES) == serial_scores


def test_a_cluster_that_loses_a_worker_gives_the_same_scores(cli, serial_scores, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address, local = (
        f"tcp://127.0.0.1:{port}",
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
    )
    with ExitStack() as stack:

        def start(*command):
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path))
            stack.callback(process.kill)
            return process

        start(sys.executable, "-m", "dask", "scheduler", "--port", str(port), *local)
        workers = [
            start(sys.executable, "-m", "dask", "worker", address, "--nthreads", "1", "--no-nanny", *local)
            for _ in range(2)
        ]
        run = start(*cli.command(*FOREST, "--scheduler", address))
        wait_for_fits(cli, 6)
        workers[0].kill()
        assert run.wait(120) == 0
    assert cli.rows(SCORES) == serial_scores


def test_a_sorted_file_with_text_and_gaps(warehouse, tmp_path):
    colours = np.repeat(["red", "blue"], 50)
    frame = pd.DataFrame({"colour": colours, "noise": [1.5, None, 3, 4] * 25, "kind": np.repeat(["a", "b"], 50)})
    frame.to_csv(tmp_path / "things.csv")
    warehouse.measure(tmp_path / "things.csv", "kind", "DecisionTreeClassifier", sizes=[20, 40], repeats=2, jobs=1)
    assert warehouse._store.records("select scores from curves where is_primary") == [{"scores": [1, 1]}]


def test_a_stray_word_among_numbers_is_reported_and_an_id_is_no_feature(warehouse, tmp_path, capsys):
    frame = pd.DataFrame({"id": range(60), "x": [1.5, 2.5, 3.5] * 20, "y": np.repeat([0, 1], 30)})
    frame.to_csv(tmp_path / "a.csv", index=False)
    warehouse.measure(tmp_path / "a.csv", "y", "DecisionTreeClassifier", sizes=[40], repeats=3, jobs=1)
    assert warehouse._store.records("from curves where is_primary")[0]["scores"][0] < 0.7
    assert '"id"' in capsys.readouterr().err
    (tmp_path / "a.csv").write_text((tmp_path / "a.csv").read_text().replace("2.5", "unknown", 1))
    with pytest.raises(LcwhError, match='line 3: "unknown"'):
        warehouse.measure(tmp_path / "a.csv", "y", "DecisionTreeClassifier")


def test_a_run_never_costs_earlier_results(small):
    def sources(**options):
        small.measure("iris", None, "NearestMean", repeats=2, jobs=1, **options)
        return small._store.source_names()

    assert sources(sizes=[20]) == sources(sizes=[20, 40]) == ["runs", "iris"]
    assert sources(sizes=[30]) == ["runs", "iris", "iris_2"]
    with pytest.raises(LcwhError, match="already holds"):
        sources(source="runs")


def test_a_pipeline_with_a_lambda_keeps_the_metrics_that_it_supports(warehouse):
    pipeline = make_pipeline(FunctionTransformer(lambda x: x), SVC())
    warehouse.measure(
        *load_iris(return_X_y=True), {"svm": pipeline}, sizes=[30], repeats=2, metrics="accuracy,auc", jobs=1
    )
    assert warehouse._store.records("select distinct metric from observations") == [{"metric": "accuracy"}]
    assert warehouse.query("from fit_failures")["error"].str.startswith("auc").tolist() == [True, True]


def test_regression_leads_with_r2(warehouse):
    warehouse.measure("diabetes", None, Ridge(alpha=0.1), repeats=3, jobs=1)
    (curve,) = warehouse._store.records("from curves where is_primary")
    assert (curve["metric"], curve["learner"]) == ("r2", "Ridge(alpha=0.1)")
    assert curve["scores"][0] < 0.35 < curve["scores"][-1] < 0.6


def test_failed_fits_are_recorded_and_the_rest_kept(warehouse, capsys):
    warehouse.measure("iris", None, "KNeighborsClassifier(n_neighbors=10)", sizes=[6, 30], repeats=2, jobs=1)
    assert "2 fits of KNeighborsClassifier(n_neighbors=10) failed" in capsys.readouterr().err
    assert warehouse.query("from fit_failures")["train_size"].tolist() == [6, 6]
    assert warehouse._store.records("select distinct sizes from curves") == [{"sizes": [30]}]


def test_imbalance_on_real_data(warehouse, capsys):
    x, y = load_breast_cancer(return_X_y=True)
    warehouse.measure(
        x, y, "DecisionTreeClassifier", minority_ratios=[0.01, 0.5], sizes=[50, 100, 200], repeats=4, jobs=1
    )
    assert "minority point: 50" in capsys.readouterr().err
    rare, even = warehouse._store.records("from imbalance_curves where train_size = 200 order by minority_ratio")
    assert rare["accuracy"] == pytest.approx(1 - (rare["false_positive_rate"] + rare["false_negative_rate"]) / 2)
    assert rare["false_negative_rate"] > even["false_negative_rate"]
    assert len(warehouse.query("from imbalance_summary")) == 2


def test_the_simulation_takes_other_learners_and_problems(warehouse):
    learners = ["NearestMean", "sklearn.neighbors.NearestCentroid"]
    warehouse.ingest(
        "imbalance", learners=learners, dimension=5, separation=3, ratios=[0.2], sizes=[20], repetitions=60
    )
    rows = {(row["source"], row["learner"]): row for row in warehouse._store.records("from imbalance_curves")}
    ours = rows["imbalance", "NearestMean"]
    assert ours["accuracy"] == pytest.approx(rows["imbalance", "NearestCentroid"]["accuracy"], abs=1e-5)
    assert ours["accuracy"] == pytest.approx(
        rows["imbalance_exact", "NearestMean"]["accuracy"], abs=4 * ours["accuracy_se"]
    )


def test_socols_method_needs_two_worsening_slopes_in_a_row(warehouse):
    down, up = np.array([[1, 0.5], [3, 0.25]]), np.array([[1, 0.25], [2, 0.5]])
    assert slope_verdicts([down, up, down], True)[0].tolist() == [-0.125, 0.25, -0.125]
    assert [slope_verdicts(samples, True)[1] for samples in ([down, up, down], [up, down, down], [down])] == [
        False,
        True,
        None,
    ]
    warehouse.measure("wine", None, "NearestMean", sizes=[16, 32], repeats=2, socol_repeats=2, jobs=1)
    assert warehouse.query("from curve_slopes order by train_size")["train_size"].tolist() == [16, 32]
    assert warehouse.query("from curve_verdicts where is_primary")["is_non_monotone_socol"].notna().all()


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("iris", None, "SVC_rbv"), {}, "SVC_rbf"),
        (("iris", "targt", "SVC_rbf"), {}, '"target"'),
        (("iris", None, "SVC_rbf(C=-1)"), {}, "Cannot make"),
        (("iris", None, "SVC_rbf"), {"sizes": [500]}, "larger than the 120"),
        (("iris", None, "SVC_rbf"), {"metrics": "r2"}, "does not suit"),
        (("iris", None, "SVC_rbf"), {"minority_ratios": [0.1]}, "two classes"),
        ((np.ones((30, 2)), np.zeros(30), "SVC_rbf"), {}, "single class"),
    ],
)
def test_mistakes_are_refused_before_training(warehouse, tmp_path, arguments, options, message):
    with pytest.raises(LcwhError, match=message):
        warehouse.measure(*arguments, **options)
    assert list(tmp_path.iterdir()) == []
