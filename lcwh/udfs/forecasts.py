"""Forecasts and the decisions that rest on them, in SQL."""

import numpy as np
import pyarrow as pa

from lcwh.arrow import to_arrow, to_floats, to_lists
from lcwh.stats import evidence as evidence_kernels
from lcwh.stats import forecast as kernels
from lcwh.stats import outlook as verdicts
from lcwh.stats import power_law, targets
from lcwh.stats.verdicts import Axis, Backing, Trend
from lcwh.udfs import LIST, NUMBER, TEXT, udf
from lcwh.udfs.evidence import EVIDENCE, Given, numbers_of
from lcwh.udfs.lists import OK, Column, Results, choices, flatten, read_curves

_FORECAST = (
    "struct(train_size double, score double, low double, high double, gain double, gain_low double,"
    " gain_high double, status varchar, chance_of_gain double, chance_of_loss double)"
)
_SIZE = "struct(train_size double, low double, high double, status varchar, chance_at_2x double, chance_at_10x double)"
_BACKTEST = (
    "struct(seen_size double, n_predicted integer, mean_error double, last_value_error double, coverage double,"
    " status varchar)"
)
_OUTLOOK = (
    "struct(trend varchar, chance_of_gain double, chance_of_loss double, negligible_gain double, backing varchar,"
    " next_step varchar, no_gain_since_size double, best_size double, best_score double,"
    " worst_step double, worst_step_start_size double,"
    " worst_step_end_size double, standard_error double, is_noise_borrowed boolean, sampling_error double,"
    " exponent double, exponent_low double, exponent_high double, status varchar)"
)
# A fall by this share of the first score is more than a learner that gets worse usually shows.
_PLAIN_FALL = 0.25


def _given(curve: Column) -> Given:
    given = Given.of(curve)
    given.doubt_direction(_PLAIN_FALL)
    return given


@udf(EVIDENCE, LIST, returns=f"{_FORECAST}[]", rows_per_task=512)
def forecasts(curve: Column, at: Column) -> pa.Array:
    """A forecast for each of the sizes `at`, which costs no more than for one."""
    given, (wanted, counts) = _given(curve), flatten(at)
    owners, firsts = np.repeat(np.arange(len(counts)), counts), np.cumsum(counts) - counts
    is_valid, too_early = np.isfinite(wanted) & (wanted > 0), np.zeros(len(wanted), dtype=bool)
    names = ("score", "worse", "better", "gain", "gain_low", "gain_high", "chance_of_gain", "chance_of_loss")
    found = {name: np.full(len(wanted), np.nan) for name in names}
    for rows, evidence in given.batches(kernels.MIN_POINTS):
        asked = np.arange(max(counts[rows].max(), 1)) < counts[rows, None]
        places = (firsts[rows, None] + np.arange(asked.shape[1]))[asked]
        table = np.ones(asked.shape)
        table[asked] = np.where(is_valid[places], wanted[places], 1)
        too_early[places] = (table < evidence.curves.sizes[:, :1])[asked]
        for name, values in kernels.Outlook.of(evidence).forecasts(table).items():
            found[name][places] = np.where(is_valid[places] & ~too_early[places], values[asked], np.nan)
    status = np.where(too_early, "the size is below the smallest measured", given.curves.status[owners])
    up = given.rising[owners]
    fields = {
        "train_size": wanted,
        "score": np.where(up, found["score"], 0 - found["score"]),
        "low": np.where(up, found["worse"], 0 - found["better"]),
        "high": np.where(up, found["better"], 0 - found["worse"]),
        **{name: found[name] for name in ("gain", "gain_low", "gain_high")},
        "status": np.where(is_valid, status, "the size is not a positive number"),
        **{name: found[name] for name in ("chance_of_gain", "chance_of_loss")},
    }
    return to_lists(fields, counts, is_null=np.zeros(len(counts), dtype=bool))


@udf(EVIDENCE, NUMBER, returns=_SIZE, rows_per_task=512)
def size_for_target(curve: Column, target: Column) -> pa.Array:
    given = _given(curve)
    goals, status = to_floats(target) * np.where(given.rising, 1, -1), given.curves.status
    status[~np.isfinite(goals)] = "the target is not a number"
    # A target below every score of a falling list is what someone with a loss would ask for.
    points = given.curves.points
    given.doubt_direction(0, among=~points.any_point(points.scores < goals[points.owners]))
    results, is_plain = Results(given.curves, _SIZE), np.zeros(len(curve), dtype=bool)
    for name, chosen in choices(given.fields["metric"]):
        is_plain[chosen] = name == "score"
    for rows, evidence in given.batches(1):
        status[rows] = targets.misfits(evidence, goals[rows], given.rising[rows], is_plain[rows])
        is_long = evidence.curves.n_points >= kernels.MIN_POINTS
        if (ahead := (status[rows] == OK) & is_long).any():
            results.fill(rows[ahead], targets.sizes_for_targets(evidence.take(ahead), goals[rows[ahead]]))
        if (short := (status[rows] == OK) & ~is_long).any():
            results.fill(rows[short], targets.sizes_reached(evidence.curves.take(short), goals[rows[short]]))
    return results.to_arrow()


@udf(EVIDENCE, returns=_BACKTEST, rows_per_task=512)
def backtest(curve: Column) -> pa.Array:
    given = _given(curve)
    results = Results(given.curves, _BACKTEST)
    for rows, evidence in given.batches(kernels.MIN_POINTS + 1):
        results.fill(rows, kernels.backtest(evidence))
    return results.to_arrow()


@udf(EVIDENCE, TEXT, _FORECAST, _FORECAST, _BACKTEST, returns=_OUTLOOK, rows_per_task=1024)
def outlook(curve: Column, axis: Column, twice: Column, tenfold: Column, tested: Column) -> pa.Array:
    given, (near, far, backtests) = Given.of(curve), map(numbers_of, (twice, tenfold, tested))
    results, is_time = Results(given.curves, _OUTLOOK), np.zeros(len(curve), dtype=bool)
    results.fill(np.arange(len(curve)), {"trend": np.array(Trend.UNKNOWN.value)})
    for name, chosen in choices(axis):
        is_time[chosen] = Axis(name).is_time
    for rows, evidence in given.batches(1):
        batch, found = evidence.curves, verdicts.course(evidence)
        found["best_score"] *= np.where(given.rising[rows], 1, -1)
        own_backtests = {name: values[rows] for name, values in backtests.items()}
        found |= verdicts.backings(own_backtests, batch.sizes[:, -1], found["negligible_gain"])
        is_doubtful = is_time[rows] & (found["backing"] == Backing.FAILED)
        found |= verdicts.trends(far["chance_of_gain"][rows], far["chance_of_loss"][rows], is_doubtful)
        margins = (near["gain_high"] - near["gain_low"])[rows] / 2
        results.fill(rows, found | verdicts.next_steps(batch.n_points, found["standard_error"], margins))
        if (is_long := batch.n_points >= power_law.MIN_POINTS).any():
            results.fill(rows[is_long], power_law.exponents(batch.take(is_long), evidence.bounds.take(is_long)))
        given.curves.status[rows[batch.n_points < kernels.MIN_POINTS]] = "too few points"
    return results.to_arrow()


@udf(LIST, LIST, returns=NUMBER)
def recent_gain(sizes: Column, scores: Column) -> pa.Array:
    curves = read_curves(sizes, scores)
    gains, points = np.full(len(curves), np.nan), curves.points.keep(curves.points.sizes > 0)
    for rows, batch in points.batches():
        gains[rows] = evidence_kernels.recent_gains(batch)
    return to_arrow(gains)
