import inspect
import re
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import lcwh
from lcwh.diagnosis.diagnosis import Diagnosis
from lcwh.ingest.files.options import Options

METHODS = [member for name, member in inspect.getmembers(lcwh.Warehouse, inspect.isfunction) if name[0] != "_"]


@pytest.mark.parametrize("function", [*METHODS, lcwh.diagnose, Diagnosis.plot], ids=lambda one: one.__qualname__)
def test_every_argument_is_named_typed_and_documented(function):
    described = re.findall(r"\w+", " ".join(re.findall(r"(?m)^([\w*, ]+)(?: :.*)?\n    ", inspect.getdoc(function))))
    for name, parameter in inspect.signature(function).parameters.items():
        assert parameter.kind is not parameter.VAR_KEYWORD
        assert name == "self" or (parameter.annotation is not parameter.empty and name in described)


def test_the_warehouse_shows_only_what_the_manual_lists():
    assert {name for name in dir(lcwh.Warehouse("unused.duckdb")) if name[0] != "_"} == {
        "analyze", "close", "diagnose", "drop", "export", "ingest", "measure", "path", "plot", "query", "register",
        "remove", "report", "reproduce", "save", "schema", "status",
    }  # fmt: skip


@pytest.mark.parametrize("function", [lcwh.Warehouse.ingest, lcwh.diagnose])
def test_python_takes_every_reading_option(function):
    assert {option.name for option in fields(Options)} <= set(inspect.signature(function).parameters)


def test_errors_name_arguments_in_python_and_flags_on_the_command_line(cli, warehouse, tmp_path):
    (tmp_path / "odd.csv").write_text("n,widgets\n1,0.5\n2,0.6\n")
    with pytest.raises(lcwh.LcwhError, match="`higher_is_better=True` or `higher_is_better=False`; `score`"):
        warehouse.ingest(tmp_path / "odd.csv")
    assert "--higher-is-better or --lower-is-better; --score" in cli.error("ingest", tmp_path / "odd.csv")
    with pytest.raises(lcwh.LcwhError, match="with `y`"):
        warehouse.measure(tmp_path / "odd.csv", None, "NearestMean")
    assert "with --label" in cli.error("measure", tmp_path / "odd.csv", "--learner", "NearestMean")
    with pytest.raises(TypeError, match=r"Warehouse\.measure\(\) got an unexpected keyword argument 'n_jobs'"):
        warehouse.measure("iris", None, "NearestMean", n_jobs=1)


def test_only_the_command_line_spells_flags():
    package = Path(lcwh.__file__).parent
    sources = [path for path in package.rglob("*.py") if path.parent.name != "cli" and path.name != "__init__.py"]
    assert [path.name for path in sources if re.search(r"[ \"']--[a-z]{2}", path.read_text(encoding="utf-8"))] == []


def test_queries_take_parameters_and_frames(small):
    hostile = "'; drop table sources; --"
    assert small.query("select ? as a, ? as b", [hostile, 2]).to_numpy().tolist() == [[hostile, 2]]
    for frame in (pd.DataFrame, pl.DataFrame):
        params = {"costs": frame({"learner": ["rising", "dipping"], "cost": [3, 4]}), "most": 3, "unused": 0}
        query = "set variable most = $most; select learner from curves natural join costs where cost <= $most"
        assert small.query(query, params)["learner"].tolist() == ["rising"]
    with pytest.raises(lcwh.LcwhError, match="costs"):
        small.query("from costs")


def test_sql_the_text_and_the_json_agree(small):
    diagnosis, outlooks = small.diagnose(), small.query("from curve_outlooks").set_index("curve_id")
    for curve, found in zip(diagnosis.curves, diagnosis.findings, strict=True):
        row = outlooks.loc[curve["curve_id"]]
        assert (row["trend"], row["chance_of_gain"]) == (curve["trend"], curve["chance_of_gain"])
        assert found.trend is type(found.trend)(row["trend"])
        assert " ".join(curve["sentences"][0].split()[:5]) in str(diagnosis)


def test_the_json_keeps_the_keys_of_the_first_release():
    held_out = {"train_size": [10, 20, 40, 80, 160], "test_auc": [0.6, 0.7, 0.75, 0.78, 0.8], "train_auc": [1] * 5}
    curve = lcwh.diagnose([held_out | {"model": "a"}, held_out | {"model": "b"}], target=0.81)[0]
    released = {
        "dip_test": "verdict status p_value start_size end_size depth depth_low depth_high detectable_depth n_repeats",
        "backtest": "seen_size n_predicted mean_error last_value_error coverage status",
        "target": "score train_size low high status",
        "gap": "train_curve_id train_size train_score gap first_size first_gap",
        "comparison": "leaders runner_up lead lead_se is_complete",
    }
    for name, keys in released.items():
        assert set(keys.split()) <= curve[name].keys()
    assert {"size_factor", "train_size", "score", "low", "high", "gain", "gain_low", "gain_high", "status"} <= curve[
        "forecasts"
    ][0].keys()
    assert {"verdict", "trend", "has_plateaued", "negligible_gain", "crossings", "sentences", "labels"} <= curve.keys()


def test_the_warehouse_can_be_named_after_the_command(cli, small_file, tmp_path):
    cli("ingest", small_file, "--db", tmp_path / "other.duckdb")
    assert (cli.database.exists(), (tmp_path / "other.duckdb").exists()) == (False, True)


def test_accuracy_on_a_rare_class_points_to_a_better_metric(warehouse):
    features = np.random.default_rng(0).normal(size=(400, 3))
    diagnosis = warehouse.measure(features, np.arange(400) % 14 == 0, "SVC_rbf", repeats=3, jobs=1)
    assert "measure the metric auc or f1" in " ".join(str(diagnosis).split())
