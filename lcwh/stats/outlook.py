"""From forecasts to verdicts, and what a curve has done so far. Curves are oriented so that higher is better."""

import numpy as np
from scipy.special import ndtri

from lcwh.stats.batch import BoolArray, Columns, FloatArray, IntArray, pick
from lcwh.stats.evidence import Evidence
from lcwh.stats.forecast import MIN_POINTS
from lcwh.stats.scales import Scale
from lcwh.stats.verdicts import Backing, NextStep, Trend

# The chances from which a verdict is given. `benchmarks/advice` measures how often each is then right.
IMPROVING_FROM, PLATEAUED_UP_TO, WORSE_FROM = 0.72, 0.2, 0.7
# How far a failed backtest moves the chances towards ignorance, where the forecaster has no training to go on.
_DOUBT, _IGNORANT_OF_GAIN, _IGNORANT_OF_LOSS = 0.6, 0.5, 0.25
_LEAST_COVERAGE = 2 / 3
# Factors of the size: a backtest under the first is weak, and no gain over the second is worth saying.
_SHORT_STEP, _LONG_STALL = 1.5, 4


def course(evidence: Evidence) -> Columns:
    sizes, scores = evidence.curves.sizes, evidence.curves.scores
    negligible = Scale.of(evidence.curves, evidence.bounds).negligible_gains
    falls = scores[:, :-1] - scores[:, 1:]
    worst, has_fall = falls.argmax(axis=1), falls.max(axis=1) > 0
    as_good = pick(sizes, (np.abs(scores - scores[:, -1:]) < negligible[:, None]).argmax(axis=1))
    is_past_best = scores.max(axis=1) - scores[:, -1] >= negligible
    spreads = evidence.last_spreads
    return {
        "negligible_gain": negligible,
        "no_gain_since_size": np.where(as_good <= sizes[:, -1] / _LONG_STALL, as_good, np.nan),
        "best_size": np.where(is_past_best, pick(sizes, scores.argmax(axis=1)), np.nan),
        "best_score": np.where(is_past_best, scores.max(axis=1), np.nan),
        "worst_step": np.where(has_fall, pick(falls, worst), np.nan),
        "worst_step_start_size": np.where(has_fall, pick(sizes, worst), np.nan),
        "worst_step_end_size": np.where(has_fall, pick(sizes, worst + 1), np.nan),
        "standard_error": spreads / np.sqrt(evidence.counts[:, -1]),
        "is_noise_borrowed": np.isfinite(spreads) & ~(evidence.spreads[:, -1] > 0),
        "sampling_error": evidence.sampling_errors,
    }


def backings(backtests: Columns, last_sizes: FloatArray, negligible: FloatArray) -> Columns:
    error = backtests["mean_error"]
    is_short = (backtests["n_predicted"] == 1) & (backtests["seen_size"] > last_sizes / _SHORT_STEP)
    cases = {
        Backing.UNCHECKED: np.isnan(error),
        Backing.FAILED: (backtests["coverage"] < _LEAST_COVERAGE) & (error > negligible / 2),
        Backing.WEAK: is_short,
        Backing.RANGE_ONLY: error > np.maximum(backtests["last_value_error"], negligible / 2),
    }
    return {"backing": np.select(list(cases.values()), list(cases), Backing.SUPPORTED)}


def trends(chance_of_gain: FloatArray, chance_of_loss: FloatArray, is_doubtful: BoolArray) -> Columns:
    # Training for too long does make a model worse, so that verdict stands.
    doubt = _DOUBT * (is_doubtful & (chance_of_loss < WORSE_FROM))
    gain = chance_of_gain + doubt * (_IGNORANT_OF_GAIN - chance_of_gain)
    loss = chance_of_loss + doubt * (_IGNORANT_OF_LOSS - chance_of_loss)
    cases = {
        Trend.UNKNOWN: np.isnan(gain),
        Trend.GETTING_WORSE: loss >= WORSE_FROM,
        Trend.IMPROVING: gain >= IMPROVING_FROM,
        Trend.PLATEAUED: gain <= PLATEAUED_UP_TO,
    }
    trend = np.select(list(cases.values()), list(cases), Trend.MAY_IMPROVE)
    return {"trend": trend, "chance_of_gain": gain, "chance_of_loss": loss}


def next_steps(n_points: IntArray, standard_errors: FloatArray, margins: FloatArray) -> Columns:
    """`margins` is half the width of the gain's 90% range at twice the size."""
    cases = {
        NextStep.MORE_SIZES: n_points <= MIN_POINTS,
        NextStep.ANY_REPEATS: np.isnan(standard_errors),
        NextStep.MORE_REPEATS: ndtri(0.95) * standard_errors > margins / 2,
    }
    return {"next_step": np.select(list(cases.values()), list(cases), NextStep.LARGER_SIZE)}
