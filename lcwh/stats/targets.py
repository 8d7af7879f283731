"""How much data a target takes, for curves oriented so that higher is better."""

import numpy as np
from numpy.typing import NDArray

from lcwh.stats.batch import BoolArray, Columns, CurveBatch, FloatArray, interpolate
from lcwh.stats.evidence import Evidence
from lcwh.stats.forecast import Outlook, chance_above
from lcwh.stats.prior import HIGH, HORIZONS, LOW, MIDDLE
from lcwh.stats.verdicts import Reach

LARGEST_FACTOR = 2 ** HORIZONS[-1]


def misfits(evidence: Evidence, targets: FloatArray, rising: BoolArray, is_plain_score: BoolArray) -> NDArray[np.str_]:
    """The status of each target that is not on the scale of its scores, and "ok" for the others."""
    scores, best = evidence.curves.scores, evidence.bounds.best
    may_be_negated = rising & (scores < 0).all(axis=1) & (is_plain_score | (best == 0))
    is_share = (np.abs(targets) > 0) & (np.abs(targets) <= 1) & (np.abs(scores) > 1).all(axis=1)
    cases = {
        Reach.OTHER_SIGN: may_be_negated & (targets > 0),
        Reach.OTHER_SCALE: (best == 100) & is_share,
        Reach.OUT_OF_RANGE: ~evidence.bounds.hold(targets[:, None]),
    }
    return np.select(list(cases.values()), list(cases), "ok")


def sizes_reached(curves: CurveBatch, targets: FloatArray) -> Columns:
    """From where on the measured scores meet the targets. A score that was reached and lost again does not count."""
    lasting = np.minimum.accumulate(curves.scores[:, ::-1], axis=1)[:, ::-1]
    size = _first_crossing(curves.sizes, lasting, targets[:, None])
    return {
        "train_size": size,
        "low": size,
        "high": size,
        "status": np.where(np.isnan(size), "too few points", Reach.REACHED),
    }


def sizes_for_targets(evidence: Evidence, targets: FloatArray) -> Columns:
    """Where the forecast, its better end and its worse end first reach the targets."""
    outlook, curves, goals = Outlook.of(evidence), evidence.curves, targets[:, None]
    future = curves.sizes[:, -1:] * np.geomspace(1, LARGEST_FACTOR, 81)
    scores = outlook.true_scores_at(future)
    worse, middle, better = (_first_crossing(future, scores[:, :, level], goals) for level in (LOW, MIDDLE, HIGH))
    is_reached = curves.scores[:, -1] >= targets
    middle = np.where(is_reached, sizes_reached(curves, targets)["train_size"], middle)
    is_improving = curves.scores[:, -1] > curves.scores[:, 0]
    in_reach = is_reached | (is_improving & np.isfinite(middle))
    chances = chance_above(outlook.true_scores_at(curves.sizes[:, -1:] * [2, 10]), goals)
    return {
        "train_size": np.where(in_reach, middle, np.nan),
        "low": np.where(is_reached, middle, np.where(is_improving, better, np.nan)),
        "high": np.where(is_reached, middle, np.where(in_reach, worse, np.nan)),
        "status": np.where(is_reached, Reach.REACHED, np.where(in_reach, Reach.AHEAD, Reach.OUT_OF_REACH)),
        "chance_at_2x": chances[:, 0],
        "chance_at_10x": chances[:, 1],
    }


def _first_crossing(sizes: FloatArray, scores: FloatArray, goals: FloatArray) -> FloatArray:
    best = np.maximum.accumulate(scores, axis=1)
    first = np.take_along_axis(sizes, (best >= goals).argmax(axis=1)[:, None], axis=1)
    between = np.exp(interpolate(goals, best, np.log(sizes)))
    return np.where(best[:, -1:] >= goals, np.clip(between, sizes[:, :1], first), np.nan)[:, 0]
