import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.advice import pilots
from benchmarks.advice.scaling import scaling
from benchmarks.advice.studies import studies_of
from benchmarks.advice.verdicts import true_gains
from benchmarks.lcdb_data import is_held_out
from tests.support import long_table, outside_file

SIZES = (100 * 2 ** np.arange(0, 6.5, 0.5)).tolist()


def power_law(sizes):
    return (0.92 - 2 * np.asarray(sizes, dtype=float) ** -0.45).tolist()


@pytest.fixture
def on_curve(call):
    return lambda function, rest="", x=SIZES, y=None: call(f"{function}($x, $y {rest})", x=x, y=y or power_law(x))


def test_a_power_law_is_continued(on_curve):
    for size in (12_800, 64_000):
        result, (truth,) = on_curve("forecast", f", {size}"), power_law([size])
        assert result["low"] < truth < result["high"]
        assert result["score"] == pytest.approx(truth, abs=0.004)
    assert on_curve("expected_gain", ", 10")["gain"] == pytest.approx(result["score"] - power_law(SIZES)[-1])


def test_a_long_loss_curve_is_continued_at_any_scale(on_curve):
    sizes = np.geomspace(1e6, 1e11, 200)
    for unit in (1e-6, 1e6):
        losses = unit * (1.7 + 400 * sizes**-0.3)
        result = on_curve("forecast", ", 1e12, higher_is_better := false", sizes.tolist(), losses.tolist())
        assert result["score"] == pytest.approx(unit * (1.7 + 400 * 1e12**-0.3), rel=0.002)


@given(st.lists(st.floats(0, 1), min_size=5, max_size=20), st.floats(1, 1e6), st.booleans())
def test_intervals_are_ordered_and_within_the_bounds(call, scores, factor, rising):
    sizes = [10.0 * (index + 1) for index in range(len(scores))]
    result = call("forecast($x, $y, $at, $rising, 0, 1)", x=sizes, y=scores, at=sizes[-1] * factor, rising=rising)
    assert 0 <= result["low"] <= result["score"] <= result["high"] <= 1


def test_percentages_and_negated_errors_are_not_squeezed_into_the_unit_range(on_curve):
    for shift, factor in ((0, 100), (-50, 30)):
        scores = [shift + factor * score for score in power_law(SIZES)]
        assert scores[-1] < on_curve("forecast", ", 12800", y=scores)["score"] < shift + factor * 0.92


def test_the_size_for_a_target_inverts_the_forecast(on_curve):
    (target,) = power_law([20_000])
    result = on_curve("size_for_target", f", {target}")
    assert result["low"] < 20_000 < (result["high"] or np.inf)
    assert on_curve("forecast", f", {result['train_size']}")["score"] == pytest.approx(target, abs=1e-4)
    early = on_curve("size_for_target", f", {power_law([400])[0]}")
    assert (early["status"], early["train_size"]) == ("already reached", pytest.approx(400))


@pytest.mark.parametrize("scores", [[0.7] * 5, [0.9, 0.85, 0.8, 0.78, 0.7]])
def test_constant_and_worsening_curves_are_forecast_but_reach_no_target(on_curve, scores):
    result = on_curve("forecast", ", 1000", SIZES[:5], scores)
    assert result["low"] < result["score"] < result["high"]
    target = on_curve("size_for_target", ", 0.71", SIZES[:5], scores)
    assert (target["status"], target["train_size"]) == ("not within reach", None)


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("forecast([1, 2, 3], [.1, .2, .3], 9)", "too few points"),
        ("forecast([0, 2, 3, 4], [.1, .2, .3, .4], 9)", "not positive"),
        ("forecast([1, 2, 3, 4], [.1, .2, .3, .4], -9)", "not a positive"),
        ("forecast([1, 2, 3, 4], [.1, .2, .3, .4], null)", "not a positive"),
        ("forecast([1, 2, 3, 4], [.1, .2, .3, .4], 9, upper_bound := 0.2)", "outside the bounds"),
        ("forecast(null, null, 9)", "no scores"),
        ("size_for_target([1, 2, 3, 4], [.1, .2, .3, .4], 1.5)", "outside the metric's range"),
        ("backtest([1, 2, 3, 4], [.1, .2, .3, .4])", "too few points"),
    ],
)
def test_bad_input_gives_a_reason_and_no_number(call, expression, reason):
    result = call(expression)
    assert reason in result.pop("status")
    assert set(result.values()) == {None}


@pytest.mark.parametrize("losses", [[2.0, 1.5, 1.2, 1.0], [0.52, 0.5, 0.49, 0.485]])
def test_a_falling_loss_without_its_direction_gets_a_status(on_curve, losses):
    result = on_curve("size_for_target", ", 0.48", SIZES[:4], losses)
    assert (result["status"], result["train_size"]) == ("the scores fall: give higher_is_better", None)
    assert on_curve("size_for_target", ", 0.48, false", SIZES[:4], losses)["status"] in ("ok", "not within reach")
    assert on_curve("size_for_target", ", 0.48, true", SIZES[:4], losses)["status"] == "already reached"


def test_a_wide_gap_to_the_training_curve_promises_more(on_curve):
    sizes, scores = SIZES[:8:2], power_law(SIZES[:8:2])
    close, wide = (
        on_curve("expected_gain", f", 10, train_scores := {train}", sizes, scores)["gain"]
        for train in ([0.86, 0.84, 0.83, 0.825], [1] * 4)
    )
    assert wide > 1.5 * close


@pytest.mark.parametrize("unit", [1e-3, 1, 1e9])
def test_a_plateau_does_not_depend_on_the_unit_of_size(on_curve, unit):
    sizes = [unit * 2**doublings for doublings in range(6)]
    assert on_curve("plateau", "", sizes, [0.52, 0.521, 0.9, 0.95, 0.955, 0.957]) == sizes[3]
    assert on_curve("plateau", "", sizes, [0.52, 0.521, 0.9, 0.93, 0.945, 0.957]) is None


def test_the_advice_holds_on_pilots_from_datasets_that_the_model_never_saw(full, warehouse):
    rows = full.query(
        """select dataset, metric, learner, train_size, repeat, split, score from observations
        where source = 'lcdb' and metric = 'accuracy' and repeat < 25 and dataset in (select unnest(?))""",
        [list(filter(is_held_out, full.query("from datasets where source = 'lcdb'")["dataset"]))],
    )
    answers = pilots.answered(
        warehouse, "pilots", [one for study in studies_of(rows) for one in pilots.single_pilots(study, 2)]
    )
    gains, missed = true_gains(answers), (answers["score_10"] - answers["truth_10"]).abs().mean()
    assert missed < 0.53 * (answers["scores"].str[-1] - answers["truth_10"]).abs().mean()
    assert 0.86 <= answers["truth_10"].between(answers["low_10"], answers["high_10"]).mean() <= 0.94
    assert (gains[answers["trend"] == "improving"] >= 0.01).mean() >= 0.89
    assert (gains[answers["trend"] == "plateaued"] < 0.01).mean() >= 0.88
    assert (answers["trend"] != "may improve").mean() >= 0.65


def test_the_backtest_notices_a_surprise(on_curve):
    assert on_curve("backtest")["mean_error"] < 0.003
    surprised = on_curve("backtest", y=[*power_law(SIZES[:-2]), 0.5, 0.5])
    assert (surprised["coverage"], surprised["n_predicted"]) == (0, 2)


def test_crossings_are_located_and_tested(warehouse, tmp_path):
    noise = np.array([-0.01, 0, 0.01])
    curves = {
        "linear": [0.7, 0.72, 0.73, 0.74],
        "forest": [0.6, 0.68, 0.77, 0.85],
        "twin": [0.701, 0.719, 0.729, 0.739],
    }
    long_table({name: np.c_[means] + noise for name, means in curves.items()}).to_csv(tmp_path / "c.csv", index=False)
    warehouse.ingest(tmp_path / "c.csv")
    found = warehouse.query("from curve_crossings").set_index(["learner", "overtaken_learner"])
    assert found.loc[("forest", "linear"), "crossing_size"] == pytest.approx(32 * 2**0.5)
    assert found["exceeds_noise"].to_dict() == {
        ("forest", "linear"): True,
        ("forest", "twin"): True,
        ("linear", "twin"): False,
    }


def test_noisy_scaling_laws_are_continued_far_better_than_by_their_last_value(small, tmp_path):
    rng, seen = np.random.default_rng(0), np.geomspace(1e6, 1e9, 40)
    laws = [
        {
            "Domain": "made up",
            "Task": task,
            "Model": "any",
            "Seen Examples": size,
            "Training": int(size < 1e8),
            "Loss": loss,
        }
        for task in range(10)
        for size, loss in zip(
            seen, (0.2 + 50 * seen ** -rng.uniform(0.2, 0.4)) * rng.lognormal(0, 0.002, 40), strict=True
        )
    ]
    pd.DataFrame(laws).to_csv(tmp_path / "laws.csv")
    assert float(scaling(small, tmp_path / "laws.csv")["ratio"]) <= 0.3


def test_vision_scaling_curves(small):
    assert float(scaling(small, outside_file("reference", "scaling_vision.csv"))["ratio"]) <= 0.3


def test_no_loss_is_larger_than_the_score(call):
    found = call("expected_gain([16, 32, 64, 128, 256], [0.5, 0.7, 0.75, 0.4, 0.04], 10, true, 0, 1)")
    assert found["low"] >= -0.04
