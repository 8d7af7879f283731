"""Folders of runs. Those in runs/ were written by Keras 3.16, Lightning 2.6, Transformers 5.27 and PyTorch 2.13."""

import json
import logging
import shutil
import sys
from itertools import product
from pathlib import Path

import pandas as pd
import pytest

from lcwh import LcwhError
from tests.ingest.support import account, brief

RUNS = Path(__file__).parent / "runs"


def log(*accuracies):
    return "epoch,val_acc\n" + "".join(f"{epoch},{accuracy}\n" for epoch, accuracy in enumerate(accuracies))


def scores_of(curves):
    return {(curve["metric"], curve["split"]): pytest.approx(curve["scores"]) for curve in curves}


def means_by_size(rows, column):
    """Of two sizes with two seeds each."""
    return [(rows[first][column] + rows[first + 1][column]) / 2 for first in (0, 2)]


@pytest.mark.parametrize("epoch", [None, "last"])
def test_keras_runs_give_every_metric_from_one_epoch(load, epoch):
    logs = [pd.read_csv(path) for path in sorted(RUNS.glob("keras/*/training.log"))]
    rows = [one.iloc[-1 if epoch else one["val_accuracy"].idxmax()] for one in logs]
    curves = load(RUNS / "keras", epoch=epoch)
    assert scores_of(curves) == {
        (metric, split): means_by_size(rows, prefix + metric)
        for metric in ("accuracy", "loss")
        for split, prefix in (("train", ""), ("valid", "val_"))
    }
    assert set(map(str, brief(curves, "sizes", "repeat_counts", "held_out_ratio"))) == {"([20.0, 80.0], [2, 2], None)"}


@pytest.mark.parametrize("name", ["lightning", "lightning_events"])
def test_lightning_runs_take_their_size_from_hparams(load, name):
    logs = [pd.read_csv(path).groupby("epoch").last() for path in sorted(RUNS.glob("lightning/*/metrics.csv"))]
    rows = [one.loc[one["val_acc"].idxmax()] for one in logs]
    assert scores_of(load(RUNS / name)) == {
        ("acc", "test"): means_by_size([one.iloc[-1] for one in logs], "test_acc"),
        ("acc", "valid"): means_by_size(rows, "val_acc"),
        ("loss", "train"): means_by_size(rows, "train_loss_epoch"),
        ("loss", "valid"): means_by_size(rows, "val_loss"),
    }


def test_trainer_runs_are_judged_by_accuracy_and_an_interrupted_one_is_named(load, warehouse, capsys):
    (primary,) = [curve for curve in load(RUNS / "trainer") if curve["is_primary"]]
    assert brief([primary], "metric", "sizes", "scores") == [("accuracy", [20, 80], pytest.approx([0.735, 0.84]))]
    shown = capsys.readouterr().err
    assert "1 unfinished run: linear-160-samples-seed-0" in shown
    assert "3 of 4 runs were still improving" in shown
    assert account(warehouse) == (12, {"at another epoch": 36, "in an unfinished run": 6})


@pytest.mark.parametrize(("gone", "scores"), [("all_results", [0.735, 0.84]), ("trainer_state", [0.735, 0.8375])])
def test_either_of_the_trainers_files_is_enough(load, tmp_path, gone, scores):
    shutil.copytree(RUNS / "trainer", tmp_path / "runs", ignore=shutil.ignore_patterns(f"{gone}.json"))
    assert scores_of(load(tmp_path / "runs"))["accuracy", "valid"] == scores


@pytest.mark.parametrize("name", ["events", "events_hparams"])
def test_event_files_take_their_size_from_the_path_or_from_hparams(load, name):
    # The best of each run is 0.5 + size / 640 + seed / 16.
    assert scores_of(load(RUNS / name))["accuracy", "valid"] == [0.5625, 0.65625]


@pytest.mark.parametrize("store", ["mlruns", "mlflow.db"])
def test_an_mlflow_store_is_read_unchanged_and_can_be_appended_again(warehouse, tmp_path, monkeypatch, capsys, store):
    monkeypatch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
    monkeypatch.setenv("MLFLOW_ALLOW_FILE_STORE", "true")
    monkeypatch.chdir(tmp_path)
    from mlflow import MlflowClient

    client = MlflowClient(f"sqlite:///{tmp_path / store}" if store == "mlflow.db" else str(tmp_path / store))
    experiment = client.create_experiment("sizes")

    def train(size, status="FINISHED"):
        run = client.create_run(experiment, run_name=f"job {status.lower()}").info.run_id
        client.log_param(run, "train_size", size)
        for step, accuracy in enumerate([0.125, size / 100, 0.0625]):
            client.log_metric(run, "val_acc", accuracy, step=step)
        client.set_terminated(run, status)

    def files():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.glob("ml*/**/*") if store == "mlruns"}

    train(25), train(50), train(99, "FAILED")
    monkeypatch.delenv("MLFLOW_ALLOW_FILE_STORE")
    before, own_logger = files(), logging.getLogger("a user's")
    warehouse.ingest(tmp_path / store, source="study", analyses=[])
    assert (files(), own_logger.disabled) == (before, False)
    assert "1 unfinished run: job failed" in capsys.readouterr().err
    monkeypatch.setenv("MLFLOW_ALLOW_FILE_STORE", "true")
    train(75)
    warehouse.ingest(tmp_path / store, source="study", append=True, analyses=[])
    assert warehouse.query("from curves")["scores"][0].tolist() == [0.25, 0.5, 0.75]


def test_a_missing_extra_is_named(load, monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorboard.backend.event_processing.event_file_loader", None)
    with pytest.raises(LcwhError, match=r"\.\[tensorboard\]"):
        load(RUNS / "events")


@pytest.mark.parametrize(
    ("path", "options"),
    [
        ("n{n}_seed{seed}/log.csv", {}),
        ("train_size={n}/seed={seed}/log.csv", {}),
        ("bert-{n}-samples-seed-{seed}/log.csv", {}),
        ("batch_size_32_size_{n}_run{seed}/log.csv", {}),
        ("n{n}_{seed}/log.csv", {}),
        ("n{n}_2025-03-0{seed}_10-00-00/log.csv", {}),
        ("history_n{n}_seed{seed}.csv", {}),
        ("n{n}_s{seed}/log.csv", {}),
        ("{n}/{seed}/log.csv", {"size": "file"}),
        ("budget{n}/fold_{seed}/log.csv", {"size": "budget"}),
    ],
)
def test_a_path_gives_the_size_and_the_repeat(load, folder, path, options):
    files = {path.format(n=n, seed=seed): log(0, n / 100 + seed / 8, 0.1) for n in (25, 50) for seed in (1, 3)}
    curves = load(folder(files), **options)
    assert brief(curves, "learner", "sizes", "scores", "repeat_counts") == [("model", [25, 50], [0.5, 0.75], [2, 2])]


def test_the_rest_of_a_path_gives_learners_and_labels(load, folder):
    files = {
        f"{name}/lr={lr}/n{n}/log.csv": log(0, lr, 0) for name in ("cnn", "vit") for lr in (0.1, 0.5) for n in (1, 2)
    }
    assert brief(load(folder(files)), "learner", "labels", "scores") == [
        (name, f'{{"lr":"{lr}"}}', [lr, lr]) for name in ("cnn", "vit") for lr in (0.1, 0.5)
    ]


def test_a_path_still_gives_the_learner_where_a_parameter_gives_the_exact_size(load, folder):
    files = {}
    for name, n in product(("cnn", "vit"), (100, 200)):
        files |= {f"{name}_n{n}/log.csv": log(0, 1), f"{name}_n{n}/config.json": json.dumps({"n_train": n - 3})}
    assert brief(load(folder(files)), "learner", "sizes") == [("cnn", [97, 197]), ("vit", [97, 197])]


def test_unlike_runs_of_one_size_and_seed_are_not_averaged(load, folder):
    files = {}
    for index, (name, n, seed) in enumerate([("aa", 1, 1), ("bb", 1, 1), ("cc", 2, 2)]):
        files |= {f"{name}/log.csv": log(0, index / 4), f"{name}/args.yaml": f"n: {n}\nseed: {seed}"}
    with pytest.raises(LcwhError, match=r'duplicate.*`learner="file"`'):
        load(folder(files))
    assert len(load(folder(files), learner="file")) == 3


def test_parameters_give_labels_and_may_hold_python_objects(load, folder):
    files = {}
    for version, (n, dropout) in enumerate([(10, 0.1), (20, 0.1), (10, 0.5), (20, 0.5)]):
        hparams = f"data:\n  n_train: {n}\ndropout: {dropout}\nloss: !!python/name:torch.nn.MSELoss ''\n"
        files |= {f"version_{version}/hparams.yaml": hparams, f"version_{version}/metrics.csv": log(0, dropout, 0)}
    assert brief(load(folder(files)), "learner", "labels", "sizes") == [
        ("model", f'{{"dropout":"{dropout}"}}', [10, 20]) for dropout in (0.1, 0.5)
    ]


def test_results_without_epochs_take_their_size_from_the_path(load, folder):
    files = {f"n{n}/metrics.json": json.dumps({"f1": n / 100}) for n in (25, 50)}
    assert brief(load(folder(files)), "sizes", "scores") == [([25, 50], [0.25, 0.5])]


def test_runs_that_died_are_named_and_left_out_but_early_stopping_is_not(load, folder, capsys):
    whole = {f"n{n}_seed{seed}/log.csv": log(0, 0.25, 0.5, 0.5) for n in (1, 2, 3) for seed in (1, 2)}
    others = {
        "n1_seed3": "",
        "n2_seed3": log(),
        "n3_seed3": log(0, 0.1),
        "n4_seed3": log(0, 0.5, 0.25),
        "full_seed1": log(1),
    }
    others["n1_seed4"] = log(0, 1, 1, 1) + "4"
    curves = load(folder(whole | {f"{name}/log.csv": text for name, text in others.items()}))
    assert brief(curves, "scores", "repeat_counts") == [([0.5] * 4, [2, 2, 2, 1])]
    shown = capsys.readouterr().err
    assert "empty: n1_seed3/log, n2_seed3/log" in shown
    assert "1 unfinished run: n1_seed4/log" in shown
    assert "still improving: n3_seed3/log" in shown
    assert 'without "train_size": full_seed1/log' in shown


@pytest.mark.parametrize("names", [("resnet18", "resnet50"), ("train2", "train3"), ("batch_size=16", "batch_size=64")])
def test_runs_without_a_size_are_curves_over_their_epochs(load, folder, names):
    curves = load(folder({f"{names[0]}/log.csv": log(0.25, 0.5), f"{names[1]}/log.csv": log(0.5, 0.75)}))
    assert brief(curves, "learner", "axis", "scores") == [
        (f"{names[0]}/log", "epochs", [0.25, 0.5]),
        (f"{names[1]}/log", "epochs", [0.5, 0.75]),
    ]


def test_a_table_of_curves_beside_the_runs_is_what_is_read(load, folder):
    files = {"curve.csv": "n,auc\n1,0.5\n2,0.75", "n1/log.csv": log(0, 1), "n2/log.csv": log(0, 1)}
    assert brief(load(folder(files)), "metric", "scores") == [("auc", [0.5, 0.75])]


ONE_TABLE = "n,epoch,val_loss,val_acc\n1,1,3,0.25\n1,2,4,0.5\n1,3,5,0.125\n2,1,3,0.25\n2,2,1,0.5\n2,3,2,0.75"


@pytest.mark.parametrize(
    ("options", "losses", "said"),
    [
        ({}, [4, 2], 'best "epoch" by valid acc'),
        ({"epoch": "last"}, [5, 2], 'last "epoch"'),
        ({"score": ["val_loss", "val_acc"]}, [3, 1], 'best "epoch" by valid loss'),
    ],
)
def test_one_table_with_a_size_and_an_epoch_gives_a_score_per_run(load, capsys, options, losses, said):
    assert scores_of(load(ONE_TABLE, **options))["loss", "valid"] == losses
    assert said in capsys.readouterr().err


def test_naming_the_epoch_as_the_size_gives_a_curve_per_run(load):
    assert brief(load(ONE_TABLE, size="epoch", score="val_loss"), "scores") == [([3, 4, 5],), ([3, 1, 2],)]


def test_no_epoch_is_picked_by_its_test_score_unless_that_is_asked_for(load):
    table = ONE_TABLE.replace("val_", "test_")
    assert scores_of(load(table))["acc", "test"] == [0.125, 0.75]
    assert scores_of(load(table, epoch="best"))["acc", "test"] == [0.5, 0.75]


def test_the_epochs_at_which_runs_stopped_are_no_log(load):
    with pytest.raises(LcwhError, match="duplicate"):
        load("n,epoch,acc\n1,17,0.5\n1,23,0.6\n1,9,0.7\n2,31,0.7\n2,12,0.8\n2,14,0.6")


def test_an_unknown_rule_for_the_epoch_is_refused(load):
    with pytest.raises(LcwhError, match='`epoch="last"`'):
        load(ONE_TABLE, epoch="first")


def test_runs_append_one_by_one_and_a_longer_log_replaces_its_earlier_self(warehouse, folder):
    jobs = [(25, 1, log(0, 0.25)), (25, 2, log(0, 0.25)), (50, 1, log(0, 0.5)), (25, 1, log(0, 0.25, 0.75, 0.5))]
    for n, seed, text in jobs:
        run = folder({f"train_size={n}/seed={seed}/log.csv": text}) / f"train_size={n}/seed={seed}"
        warehouse.ingest(run, source="study", append=True, analyses=[])
        shutil.rmtree(run)
    curves = warehouse._store.records("from curves")
    assert brief(curves, "sizes", "scores", "repeat_counts") == [([25, 50], [0.5, 0.5], [2, 1])]


def test_the_command_line_diagnoses_a_folder_of_runs(cli):
    shown = cli("diagnose", RUNS / "keras", "--epoch", "last")
    assert 'last "epoch"; or give --epoch best' in shown.stderr
    assert "accuracy" in shown.stdout


def test_the_number_of_a_lone_input_is_not_its_size(warehouse):
    with pytest.raises(LcwhError, match="size"):
        warehouse.ingest(pd.DataFrame({"accuracy": [0.5]}))
