"""The answers to questions as people have asked them, on curves whose truth is known."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lcwh
from tests.support import long_table, outside_file

SIZES = 50 * 2 ** np.arange(6)


def law(limit, factor, exponent=0.5, sizes=SIZES):
    return limit - factor * np.asarray(sizes, dtype=float) ** -exponent


def runs(means, spread=0.004, seed=0, n_repeats=5):
    return np.array(means)[:, None] + np.random.default_rng(seed).normal(0, spread, (len(means), n_repeats))


def table(repeat="seed", metric="accuracy", **curves):
    return long_table(curves, list(SIZES)).rename(columns={"repeat": repeat, "score": metric})


def text(diagnosis):
    return " ".join(str(diagnosis).split())


def test_the_answer_comes_first_and_follows_from_the_chances():
    diagnosis = lcwh.diagnose(table(rising=runs(law(0.9, 2)), level=runs(law(0.8, 0.02), 0.001)))
    level, rising = diagnosis
    assert (rising["trend"], level["trend"]) == ("improving", "plateaued")
    assert rising["chance_of_gain"] > 0.9 > 0.25 > level["chance_of_gain"]
    assert str(diagnosis).splitlines()[1].startswith("  - The curve has plateaued")
    assert rising["sentences"][0].startswith("More data still helps")


def test_five_curves_fit_on_a_screen():
    curves = {name: runs(law(0.9, 1 + seed / 2), seed=seed) for seed, name in enumerate("abcde")}
    lines = str(lcwh.diagnose(table(**curves))).splitlines()
    assert len(lines) <= 40
    assert max(map(len, lines)) <= 100


def test_a_diverged_run_is_named_and_decides_nothing(warehouse):
    losses = runs(1 - law(0.9, 2))
    clean = lcwh.diagnose(table(metric="loss", net=losses))
    losses[-1, 3] = 6.5
    warehouse.ingest(table(metric="loss", net=losses, other=runs(1 - law(0.88, 2), seed=1)), source="study")
    diagnosis = warehouse.diagnose("study")
    assert diagnosis[0]["trend"] == clean[0]["trend"] == "improving"
    assert "The run 3 at size 1,600 diverged" in text(diagnosis)
    assert "net leads now" in text(diagnosis)
    assert warehouse.query("select repeat, score from diverged_runs").to_numpy().tolist() == [[3, 6.5]]


def test_a_bad_first_point_does_not_make_a_plateau():
    for first in (0.4, 0.75):
        (curve,) = lcwh.diagnose({"n": [400, 2000, 8000, 24_000], "f1": [first, 0.775, 0.795, 0.807]})
        assert curve["trend"] in ("improving", "may improve")


def test_what_the_curve_has_done_is_said_apart_from_what_it_will_do():
    diagnosis = lcwh.diagnose({"n": [100, 300, 1000, 3000, 10_000], "auc": [0.74, 0.78, 0.77, 0.73, 0.735]})
    assert "From size 100 on, 100× the data brought nothing" in text(diagnosis)
    assert diagnosis[0]["trend"] != "improving"


def test_size_zero_is_a_reference():
    scores = law(0.9, 2).tolist()
    plain, with_zero = (lcwh.diagnose({"n": [*zero, *SIZES], "acc": [0.3] * len(zero) + scores}) for zero in ([], [0]))
    assert with_zero[0]["forecasts"] == plain[0]["forecasts"]
    assert "score at size 0" in [entry.get_text() for entry in with_zero.plot().figure.legends[0].get_texts()]


def test_seeds_that_agree_at_full_size_borrow_their_noise():
    scores = runs(law(0.9, 2))
    scores[-1] = scores[-1, 0]
    diagnosis = lcwh.diagnose(table(kernel=scores))
    assert "the seeds agree exactly" in text(diagnosis)
    assert diagnosis[0]["outlook"]["standard_error"] == pytest.approx(0.004 / 5**0.5, rel=0.5)


def test_a_positive_target_for_negated_scores_points_to_its_negative():
    negated = -runs(law(9, -60), 0.1)
    said = text(lcwh.diagnose((SIZES, negated + 1, negated), target=11))
    assert "likely means -11. The target of -11 is already reached" in said


def test_epochs_are_training_time_and_a_failed_backtest_leaves_them_undecided():
    epochs = np.arange(1, 41)
    late_rise = 0.5 - 0.4 * 0.7**epochs + 0.3 / (1 + np.exp((33 - epochs) / 2))
    diagnosis = lcwh.diagnose({"epoch": epochs, "accuracy": late_rise})
    assert (diagnosis[0]["trend"], diagnosis[0]["outlook"]["backing"]) == ("may improve", "failed")
    assert "more training time" in text(diagnosis)
    assert diagnosis.plot().get_xlabel() == "epochs"


def test_folds_widen_the_scores_range_by_the_samples_luck_but_not_the_gains():
    scores = runs(law(0.9, 2), 0.03)
    by_seed, by_fold = (lcwh.diagnose(table(repeat, svm=scores)) for repeat in ("seed", "fold"))
    (narrow, _), (wide, _) = by_seed[0]["forecasts"], by_fold[0]["forecasts"]
    assert by_seed[0]["outlook"]["sampling_error"] is None
    assert 0 < by_fold[0]["outlook"]["sampling_error"] < scores[-1].std(ddof=1)
    assert wide["high"] - wide["low"] > max(narrow["high"] - narrow["low"], wide["gain_high"] - wide["gain_low"])
    assert "for this test set" in text(by_seed)
    assert "for this test set" not in text(by_fold)
    assert lcwh.diagnose((SIZES, scores + 0.05, scores))[0]["held_out_ratio"] == 1 / 4


@pytest.mark.parametrize(("repeat", "overlap"), [("seed", 0), ("fold", 1 / 4)])
def test_shared_repeats_are_paired(warehouse, repeat, overlap):
    hardness = np.random.default_rng(1).normal(0, 0.04, 5)
    a, b = (runs(law(limit, 2), 0.002, seed) + hardness for seed, limit in enumerate((0.88, 0.9)))
    warehouse.ingest(table(repeat, a=a, b=b), source="study")
    behind, ahead = warehouse.query("from learner_comparisons order by learner").itertuples()
    test = stats.ttest_rel(b[-1], a[-1])
    corrected = test.statistic / (1 + 5 * overlap) ** 0.5
    assert (ahead.learner, ahead.rival, ahead.train_size) == ("b", "a", 1600)
    assert ahead.p_value == behind.p_value == pytest.approx(2 * stats.t.sf(corrected, 4))
    assert (ahead.lead_low, ahead.lead_high) == (-behind.lead_high, -behind.lead_low)
    if not overlap:
        assert (ahead.lead_low, ahead.lead_high) == pytest.approx(test.confidence_interval())
    assert "more than noise explains" in text(warehouse.diagnose("study"))


def test_repeats_that_are_not_shared_get_welchs_test(warehouse):
    a, b = runs(law(0.89, 2)), runs(law(0.9, 2), 0.01, seed=1)
    rows = table(a=a, b=b)
    warehouse.ingest(rows.assign(seed=rows["seed"] + 10 * (rows["learner"] == "b")), source="study")
    expected = stats.ttest_ind(a[-1], b[-1], equal_var=False).pvalue
    assert warehouse.query("from learner_comparisons")["p_value"].tolist() == pytest.approx([expected] * 2)


def test_a_steeper_curve_is_expected_to_overtake():
    diagnosis = lcwh.diagnose(table(early=runs(law(0.86, 0.5), 0.002), late=runs(law(0.98, 2.2, 0.37), 0.002, 1)))
    assert (diagnosis[0]["comparison"]["leaders"][-1]["learner"], diagnosis[0]["comparison"]["best_at_10x"]) == (
        "early",
        "late",
    )
    assert diagnosis[0]["comparison"]["chance_at_10x"] > 0.8


def test_curves_that_differ_in_one_label_are_compared():
    rows = table(margin=runs(law(0.9, 2)), random=runs(law(0.86, 2), seed=1)).rename(columns={"learner": "strategy"})
    assert "Which strategy wins: accuracy (valid, higher is better) - strategy=margin leads now" in text(
        lcwh.diagnose(rows)
    )


def test_any_horizon_agrees_between_the_text_and_sql(warehouse, cli):
    warehouse.ingest(table(metric="loss", net=runs(1 - law(0.9, 2))), source="study")
    asked = ["--at", "5x", "--at", "50,000", "--target", 0.14, "--format", "json"]
    (curve,) = json.loads(cli("diagnose", "--source", "study", *asked).stdout)
    assert [one["train_size"] for one in curve["forecasts"]] == [3200, 8000, 16_000, 50_000]
    assert warehouse.query("from forecasts_at(5)")["score"].tolist() == [curve["forecasts"][1]["score"]]
    pd.testing.assert_frame_equal(
        warehouse.query("from forecasts_at(10)"),
        warehouse.query("from forecasts where size_factor = 10"),
        check_dtype=False,
    )
    (target,) = warehouse.query("from sizes_for_target(0.14)").itertuples()
    assert (target.status, target.train_size) == ("ok", curve["target"]["train_size"])
    assert target.low < (2 / 0.04) ** 2 < target.high
    assert target.chance_at_2x < target.chance_at_10x


@pytest.mark.parametrize("at", ["soon", "0x", -5, "1.2.3"])
def test_a_horizon_that_is_no_size_is_refused(at):
    with pytest.raises(lcwh.LcwhError, match="`at` takes a size"):
        lcwh.diagnose({"n": [1], "auc": [0.5]}, at=at)


def test_the_exponents_range_holds_the_true_one_nine_times_in_ten(warehouse):
    rng, sizes = np.random.default_rng(0), np.geomspace(100, 1e5, 10)
    exponents = rng.uniform(0.2, 0.7, 300)
    losses = (0.3 + 20 * sizes ** -exponents[:, None]) * rng.lognormal(0, 0.005, (300, 10))
    rows = {"dataset": np.repeat(np.arange(300), 10), "n": np.tile(sizes, 300), "loss": losses.ravel()}
    warehouse.ingest(pd.DataFrame(rows), analyses="forecasts")
    found = warehouse.query("from curve_outlooks order by dataset::int")
    assert 0.85 <= ((found["exponent_low"] < exponents) & (exponents < found["exponent_high"])).mean() <= 0.96
    assert lcwh.diagnose({"n": SIZES, "auc": [0.5, 0.5, 0.6, 0.9, 0.91, 0.9]})[0]["outlook"]["exponent"] is None


@pytest.mark.parametrize(
    ("name", "options", "said", "unsaid"),
    [
        ("diverged_run.csv", {}, ["More data still helps", "diverged"], "getting worse"),
        ("bad_first_point_plateau.csv", {}, [], "has plateaued"),
        ("bad_first_point_control.csv", {}, [], "has plateaued"),
        ("flat_curve_may_help.csv", {}, ["100× the data brought nothing"], "still helps"),
        ("size_zero_blocks_forecast.csv", {}, ["expect", "is a reference"], "cannot be said"),
        ("identical_seeds_at_full_size.csv", {}, ["the seeds agree", "borrowed"], "unmeasured"),
        ("negated_scores_target.json", {"target": 10}, ["-10 is already reached"], "not within reach"),
        ("late_rise_epochs.csv", {}, ["unclear whether more training time"], "still helps"),
        ("paired.csv", {}, ["B leads now", "more than noise explains"], "may be noise"),
        ("overtake.csv", {}, ["A leads now", "to lead at 2× (3,200) is B"], "cannot be said"),
        ("scaling.csv", {}, ["T", "power law"], ",000,000"),
    ],
)
def test_published_questions(name, options, said, unsaid):
    answer = text(lcwh.diagnose(outside_file("cases", "advice", name), **options))
    assert [words for words in said if words not in answer] == []
    assert unsaid not in answer


@pytest.mark.parametrize("failed", [np.s_[3:, 4], np.s_[:, 4], np.s_[-1, 3:]], ids=["late", "always", "two"])
def test_seeds_that_fail_are_named_and_drawn_apart(failed):
    scores = runs(law(0.9, 2))
    scores[failed] = 0.1
    diagnosis = lcwh.diagnose(table(net=scores))
    assert len(diagnosis[0]["diverged_runs"]) == scores[failed].size
    assert diagnosis[0]["trend"] == "improving"
    assert list(diagnosis.plot().lines[0].get_ydata()) == pytest.approx(law(0.9, 2), abs=0.01)


def test_no_rival_is_picked_to_beat_a_leader_without_a_forecast():
    rows = table(a=law(0.9, 2), b=law(0.87, 2), strong=[np.nan] * 3 + [0.93, 0.95, 0.96]).dropna()
    diagnosis = lcwh.diagnose(rows)
    assert diagnosis[0]["comparison"]["best_at_10x"] is None
    assert "Who will lead with more data cannot be said" in text(diagnosis)


@pytest.mark.parametrize(
    ("curve", "target", "said"),
    [
        ({"reward": [-90, -60, -40, -25, -15, -8]}, 20, "The target of 20"),
        ({"accuracy": [0.95, 0.96]}, 0.9, "already reached"),
        ({"accuracy": [63, 71, 77, 81, 85, 87]}, 0.9, "Give 90 instead"),
        ({"accuracy": [0.9, 0.88, 0.86, 0.84, 0.82, 0.8]}, 0.85, "Its best was 0.900, at size 50"),
    ],
)
def test_targets_that_are_easily_misread(curve, target, said):
    (scores,) = curve.values()
    assert said in text(lcwh.diagnose({"n": SIZES[: len(scores)], **curve}, target=target))


def test_training_for_too_long_is_getting_worse():
    epochs = np.arange(1, 31)
    assert lcwh.diagnose({"epoch": epochs, "val_loss": 0.3 + 1 / epochs + 0.01 * epochs})[0]["trend"] == "getting worse"


def test_an_exact_power_law_is_continued_from_six_sizes():
    (curve,) = lcwh.diagnose({"n": SIZES, "mse": 100 / SIZES}, target=0.003)
    assert curve["target"]["train_size"] == pytest.approx(100 / 0.003, rel=0.05)


def test_a_target_is_out_of_reach_only_if_its_whole_range_falls_short():
    runs = long_table({"slowing": [0.74, 0.80, 0.84, 0.865, 0.88, 0.887]})
    (hopeful,) = lcwh.diagnose(runs.rename(columns={"score": "accuracy"}), target=0.91)
    assert hopeful["target"]["train_size"] is None
    assert hopeful["target"]["chance_at_10x"] > 0.05
    assert "more likely missed than reached" in " ".join(hopeful["sentences"])
    assert "is not within reach" in text(lcwh.diagnose(runs.rename(columns={"score": "accuracy"}), target=0.999))


def test_a_failed_backtest_on_epochs_gives_no_range_that_contradicts_the_chance():
    scores = [0.50, 0.505, 0.507, 0.508, 0.508, 0.509, 0.51, 0.51, 0.75]
    answer = text(lcwh.diagnose(pd.DataFrame({"epoch": 2 ** np.arange(9), "val_accuracy": scores})))
    assert "ranges may well be too narrow" in answer
    assert "The true gain" not in answer
