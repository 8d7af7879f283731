"""Trackers' exports, laid out as each tool writes them."""

import json

import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.model_selection import LearningCurveDisplay

from tests.ingest.support import account, brief


def quoted(rows):
    return "\n".join(",".join(f'"{cell}"' for cell in row) for row in rows)


def wandb_chart(axis, sizes, lines):
    columns = {axis: sizes}
    for (run, metric), values in lines.items():
        for name, cells in (("_step", range(len(sizes))), (metric, values)):
            columns |= {f"{run} - {name}{suffix}": cells for suffix in ("", "__MIN", "__MAX")}
    return quoted([list(columns), *zip(*columns.values(), strict=True)])


def test_a_wandb_charts_runs_are_learners_whatever_their_names(load, warehouse):
    lines = {("hinge_loss", "val/acc"): [0.5, 0.75], ("calm-sea-2", "val/acc"): [0.25, ""]}
    curves = load(wandb_chart("train_size", [10, 20], lines))
    assert brief(curves, "learner", "metric", "higher_is_better", "scores") == [
        ("calm-sea-2", "acc", True, [0.25]),
        ("hinge_loss", "acc", True, [0.5, 0.75]),
    ]
    assert account(warehouse) == (3, {})


def test_a_wandb_chart_over_steps_takes_sizes_from_its_runs_names(load):
    lines = {(f"n{n}_seed{seed}", "val_acc"): [0, n / 40 + seed / 4, 0.125] for n in (10, 20) for seed in (0, 1)}
    curves = load(wandb_chart("Step", [0, 1, 2], lines))
    assert brief(curves, "sizes", "scores", "repeat_counts") == [([10, 20], [0.375, 0.625], [2, 2])]


def test_a_wandb_run_may_end_long_before_the_others(load):
    lines = {("long", "f1"): [n / 16 for n in range(9)], ("short", "f1"): [0.5, 0.75, *[""] * 7]}
    assert brief(load(wandb_chart("n", range(1, 10), lines)), "learner", "n_points") == [("long", 9), ("short", 2)]


def test_wandb_runs_that_each_logged_one_size_form_one_curve(load):
    lines = {("odd-owl-1", "f1"): [0, ""], ("shy-elk-2", "f1"): [1, ""], ("red-ant-3", "f1"): ["", 0.75]}
    assert brief(load(wandb_chart("n", [10, 20], lines)), "scores", "repeat_counts") == [([0.5, 0.75], [2, 1])]


def test_mlflows_history_keeps_its_runs_apart(load):
    rows = [[run, run * 2, "val_f1", step, 1700000000000 + step, step / 4] for run in ("knn", "net") for step in (1, 2)]
    curves = load(quoted([["Run", "Run ID", "metric", "step", "timestamp", "value"], *rows]))
    assert brief(curves, "learner", "axis", "scores") == [("knn", "steps", [0.25, 0.5]), ("net", "steps", [0.25, 0.5])]


def test_mlflows_table_of_runs_has_guarded_negatives_and_failed_runs(load, capsys):
    header = ["Start Time", "Duration", "Run ID", "Name", "Source Type", "Source Name", "User", "Status", "n", "r2"]
    runs = [("a1", "odd-owl-7", "FINISHED", 10, "'-0.25"), ("b2", "shy-elk-3", "FINISHED", 20, 0.5)]
    runs.append(("c3", "red-ant-9", "FAILED", 40, -7))
    rows = [["2025-01-01 09:00:00", "2.1s", key, name, "LOCAL", "fit.py", "me", *rest] for key, name, *rest in runs]
    assert brief(load(quoted([header, *rows])), "scores") == [([-0.25, 0.5],)]
    assert "1 unfinished run: red-ant-9" in capsys.readouterr().err


def test_mlflows_search_runs_gives_labels_splits_and_paired_seeds(load, warehouse):
    header = "run_id,metrics.training_f1_score,metrics.f1_score_X_test,params.max_depth,params.random_state,params.n"
    rows = [
        f"{n}f{depth}{seed},1,{depth / 8},{depth},{seed},{n}" for depth in (2, 4) for seed in (0, 1) for n in (5, 9)
    ]
    assert brief(load("\n".join([header, *rows])), "labels", "metric", "split", "scores") == [
        (f'{{"params.max_depth":"{depth}"}}', "f1_score", split, [score] * 2)
        for depth in (2, 4)
        for split, score in (("test", depth / 8), ("train", 1))
    ]
    assert set(warehouse.query("from observations")["repeat"]) == {0, 1}


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_tensorboards_downloads_name_their_run_and_tag(load, folder, suffix):
    def download(values):
        events = [[1.7e9 + step, step, value] for step, value in enumerate(values)]
        return json.dumps(events) if suffix == "json" else quoted([["Wall time", "Step", "Value"], *events])

    files = {
        f"run-n{n}_{split}-tag-epoch_loss.{suffix}": download(values)
        for n in (10, 20)
        for split, values in (("train", [3, 2, 1]), ("validation", [9, 40 / n, 5]))
    }
    assert brief(load(folder(files)), "metric", "split", "sizes", "scores") == [
        ("loss", "train", [10, 20], [2, 2]),
        ("loss", "valid", [10, 20], [4, 2]),
    ]


@pytest.mark.parametrize(("data", "verdict"), [("Resampling", "untestable"), ("Validation", "dip")])
def test_carets_resamples_cannot_show_a_dip(warehouse, data, verdict):
    means = {100: 0.7, 200: 0.8, 400: 0.6, 800: 0.85}
    rows = [f'{mean + (n + fold) % 7 / 1000},{n},"{data}"' for n, mean in means.items() for fold in range(5)]
    table = "\n".join(['"Accuracy","Training_Size","Data"', *rows]).encode()
    warehouse.ingest(table, **{} if data == "Resampling" else {"repeat": "row"})
    (test,) = warehouse.query("from curve_tests").itertuples()
    assert (verdict in test.verdict, "one subsample" in test.status) == (True, verdict == "untestable")
    assert warehouse.query("from curves")["repeat_counts"][0].tolist() == [5] * 4


@pytest.mark.parametrize("negate_score", [False, True])
def test_a_learning_curve_display_gives_its_metric_and_folds(load, negate_score):
    from matplotlib.figure import Figure

    options = {"scoring": "neg_mean_absolute_error", "negate_score": negate_score, "ax": Figure().subplots()}
    display = LearningCurveDisplay.from_estimator(Ridge(), *load_diabetes(return_X_y=True), cv=3, **options)
    test, _ = load(display)
    assert brief([test], "metric", "higher_is_better", "held_out_ratio") == [("neg_mean_absolute_error", True, 0.5)]
    assert test["scores"] == pytest.approx(np.mean(display.test_scores, axis=1))
