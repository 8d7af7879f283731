import numpy as np
import pytest

from lcwh import LcwhError
from lcwh.stats.dips import dip_tests, prepared
from lcwh.stats.repeats import RepeatBatch, tabulate_grid

RISING = np.array([0.5, 0.6, 0.68, 0.74, 0.78, 0.8, 0.81, 0.82])
DIPPED = np.array([0.5, 0.6, 0.68, 0.74, 0.68, 0.8, 0.81, 0.82])


def noisy(truth, n_repeats, spread=0.01, offsets=0.0, seed=0):
    rng = np.random.default_rng(seed)
    return truth[:, None] + rng.normal(0, spread, (len(truth), n_repeats)) + rng.normal(0, offsets, n_repeats)


@pytest.fixture
def dip_test(call):
    def run(table, options="", is_paired=True, order=None):
        sizes, repeats = np.indices(table.shape)
        columns = [column.ravel()[order].ravel().tolist() for column in (10 * (sizes + 1), table, repeats)]
        names = [f"seed {repeat}" for repeat in columns[2]] if is_paired else None
        return call(f"dip_test($x, $y, $r::varchar[] {options})", x=columns[0], y=columns[1], r=names)

    return run


def batch_of(scores):
    return RepeatBatch(np.broadcast_to(np.arange(scores.shape[1]) + 1.0, scores.shape[:2]), scores, 0)


def test_a_dip_is_located_and_measured(dip_test):
    result = dip_test(noisy(DIPPED, 5))
    assert (result["verdict"], result["start_size"], result["end_size"]) == ("dip", 40, 50)
    assert 0 < result["depth_low"] < 0.06 < result["depth_high"] < 0.1
    assert dip_test(noisy(RISING, 5))["verdict"] == "no dip detected"


def test_direction_scale_and_order_change_nothing(dip_test):
    table = noisy(DIPPED, 4, spread=0.04)
    result = dip_test(table)
    assert dip_test(table, order=np.random.default_rng(0).permutation(table.size)) == result
    assert dip_test(-1e-9 * table, ", higher_is_better := false")["p_value"] == pytest.approx(result["p_value"])


def test_pairing_sees_through_differences_between_repeats(dip_test):
    table = noisy(DIPPED, 5, spread=0.005, offsets=0.2)
    assert dip_test(table)["verdict"] == "dip"
    assert dip_test(table, is_paired=False)["verdict"] == "no dip detected"
    assert dip_test(noisy(DIPPED, 8), is_paired=False)["verdict"] == "dip"


def test_losing_the_best_repeats_at_the_end_is_not_a_dip(dip_test):
    table = noisy(np.full(8, 0.7), 10, spread=0.002) + np.linspace(0, 0.2, 10)
    table[6:, 3:] = np.nan
    assert dip_test(table)["verdict"] == "no dip detected"


def test_one_miss_in_a_small_test_set_is_not_a_dip(dip_test):
    table = np.ones((8, 3))
    table[5, :2] = 14 / 15
    assert dip_test(table)["verdict"] == "no dip detected"


def test_copying_every_run_adds_no_evidence(dip_test):
    table = noisy(DIPPED, 3, spread=0.04)
    assert dip_test(np.tile(table, 5))["p_value"] == pytest.approx(dip_test(table)["p_value"])


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        (DIPPED[:, None], "a single run"),
        (np.tile(DIPPED[:, None], 5), "the repeats are copies of one another"),
        (noisy(DIPPED[:1], 5), "too few points"),
        (np.full((4, 3), np.nan), "no scores"),
    ],
)
def test_untestable_curves_say_why(dip_test, table, reason):
    result = dip_test(table)
    assert (result["verdict"], result["p_value"], result["status"]) == ("untestable", None, reason)


def test_a_repeat_twice_at_one_size_is_an_error(call):
    with pytest.raises(LcwhError, match="twice"):
        call("dip_test([1, 1, 2, 2], [1, 2, 3, 4], [7, 7, 7, 8])")


@pytest.mark.parametrize("n_sizes", [2, 5, 16, 100])
@pytest.mark.parametrize("n_repeats", [2, 3, 10, 25])
def test_false_alarms_on_flat_curves(n_sizes, n_repeats):
    scores = 1 + 0.01 * np.random.default_rng(n_sizes).standard_t(4, (1500, n_sizes, n_repeats))
    assert (dip_tests(batch_of(scores))["verdict"] == "dip").mean() <= 0.05


def test_the_detectable_depth_is_found_about_four_times_in_five():
    rising = np.arange(12)[:, None] * 0.01 + np.random.default_rng(0).normal(0, 0.01, (1000, 12, 6))
    depth = np.median(dip_tests(batch_of(rising))["detectable_depth"])
    rising[:, 6] -= 0.01 + depth
    assert 0.7 < (dip_tests(batch_of(rising))["verdict"] == "dip").mean() < 0.92


def found_share(scores):
    batches = prepared(tabulate_grid(np.arange(scores.shape[1]) + 1.0, scores))
    return sum((dip_tests(batch)["verdict"] == "dip").sum() for _, batch in batches) / len(scores)


def simulated(truth, n_repeats, rng, n_curves=1000):
    """With a spread of 1 within a repeat, and of 2 between repeats."""
    return (
        truth[:, None] + rng.normal(size=(n_curves, len(truth), n_repeats)) + rng.normal(0, 2, (n_curves, 1, n_repeats))
    )


@pytest.mark.parametrize("n_repeats", [10, 25])
def test_scores_missing_at_random_cost_little_power_and_no_level(n_repeats):
    rng, dipped = np.random.default_rng(0), np.minimum(np.arange(16.0), 10)
    dipped[12] -= 3.5 * np.sqrt(2 / n_repeats)
    scores, flat = simulated(dipped, n_repeats, rng), simulated(np.zeros(16), n_repeats, rng)
    is_lost = rng.random(scores.shape) < 0.2
    assert found_share(np.where(is_lost, np.nan, scores)) >= 0.7 * found_share(scores) > 0.25
    assert found_share(np.where(is_lost, np.nan, flat)) <= 0.05


@pytest.mark.parametrize("tread", [2, 3, 5])
@pytest.mark.parametrize("n_repeats", [3, 25])
def test_false_alarms_on_staircases(tread, n_repeats):
    truth = np.arange(16)[::-1] // tread * -10.0
    assert found_share(simulated(truth, n_repeats, np.random.default_rng(tread), 2000)) <= 0.05


def test_repeats_that_change_halfway_are_compared_unpaired(dip_test):
    table = noisy(np.full(8, 0.7), 6, spread=0.002) + np.array([0.3, 0.1, 0.2, 0.0, 0.25, 0.1])
    table[4:, :3] = table[:4, 3:] = np.nan
    assert dip_test(table)["verdict"] == "no dip detected"


def test_a_dip_ends_at_its_trough(dip_test):
    result = dip_test(noisy(np.array([0.85, 0.86, 0.855, 0.807, 0.8, 0.9, 0.94, 0.95]), 25, spread=0.005))
    assert result["end_size"] == 50
    assert dip_test(noisy(np.array([0.9, 0.9, 0.6, 0.58, 0.57, 0.56, 0.55, 0.5, 0.7]), 9))["end_size"] == 80


@pytest.mark.parametrize("depth", [0, 2.5, 4])
def test_the_depths_interval_covers_the_fall_that_was_picked(depth):
    truth = np.zeros(16)
    truth[9:12] = -depth * np.sqrt(2 / 10)
    found = dip_tests(batch_of(simulated(truth, 10, np.random.default_rng(1), 3000)))
    # Where there is a dip, the luckiest draws are the ones that get reported.
    kept = found["verdict"] == "dip" if depth else np.isfinite(found["depth"])
    start, end = (found[name][kept].astype(int) - 1 for name in ("start_size", "end_size"))
    fall = np.maximum(truth[start] - truth[end], 0)
    assert ((found["depth_low"][kept] <= fall) & (fall <= found["depth_high"][kept])).mean() >= 0.95


@pytest.mark.parametrize("score", [0, 0.62, 1])
def test_a_constant_curve_with_repeats_has_no_dip(dip_test, call, score):
    expected = {"verdict": "no dip detected", "p_value": 1, "depth": None, "status": "ok"}
    assert expected.items() <= dip_test(np.full((6, 5), score)).items()
    assert expected.items() <= call(f"summary_dip_test([1, 2], [{score}, {score}], [0, 0], [5, 5])").items()
    assert dip_test(np.full((6, 1), score))["status"] == "a single run"


@pytest.mark.parametrize("n_repeats", [3, 5])
def test_one_noisy_size_raises_no_false_alarms(n_repeats):
    scores = np.random.default_rng(0).normal(0.8, 0.005, (4000, 8, n_repeats))
    scores[:, 4] = np.random.default_rng(1).normal(0.8, 0.05, (4000, n_repeats))
    assert found_share(scores) <= 0.05
