"""Scoring lcwh's answers, and the simple rules, against the truth."""

import io
from contextlib import redirect_stderr

import numpy as np
import pandas as pd

from lcwh.stats import fitting
from lcwh.stats.batch import RaggedCurves
from lcwh.stats.families import FAMILIES

ANSWERS = """
    select
        source, dataset, learner, metric, higher_is_better, min_possible_score, max_possible_score, sizes, scores,
        trend, outlook.chance_of_gain, outlook.chance_of_loss, negligible_gain,
        twice.score as score_2, twice.low as low_2, twice.high as high_2,
        tenfold.score as score_10, tenfold.low as low_10, tenfold.high as high_10, tenfold.gain_low, tenfold.gain_high
    from curves
    inner join (select curve_id, trend, chance_of_gain, chance_of_loss, negligible_gain from curve_outlooks) as outlook
        using (curve_id)
    inner join (select curve_id, score, low, high from forecasts where size_factor = 2) as twice using (curve_id)
    inner join (select curve_id, score, low, high, gain_low, gain_high from forecasts where size_factor = 10) as tenfold
        using (curve_id)
    where tenfold.score is not null"""
# The damped trend adds the slope per doubling over the last two, once. That did best on the datasets trained on.
DAMPED_SLOPES, _DOUBLINGS_BACK = 1, 2


def quiet():
    return redirect_stderr(io.StringIO())


def simple_rules(answers):
    """Each rule's forecast at ten times the size."""
    lengths = answers["sizes"].map(len).to_numpy()
    points = RaggedCurves(
        *(np.concatenate(answers[name].tolist()) for name in ("sizes", "scores")),
        np.repeat(np.arange(len(answers)), lengths),
        len(answers),
    )
    last, slope, pow3 = np.empty((3, len(answers)))
    for rows, batch in points.batches():
        doublings = np.log2(batch.sizes / batch.sizes[:, -1:])
        earlier = [np.interp(-_DOUBLINGS_BACK, *curve) for curve in zip(doublings, batch.scores, strict=True)]
        last[rows], slope[rows] = batch.scores[:, -1], (batch.scores[:, -1] - earlier) / _DOUBLINGS_BACK
        fit = fitting.fit(FAMILIES["pow3"], batch)
        with np.errstate(all="ignore"):
            fitted = FAMILIES["pow3"].formula(10 * batch.sizes[:, -1], *(fit[name] for name in "abc"))
        # No one would believe a fit that moves further than the whole curve has.
        span = np.ptp(batch.scores, axis=1)
        pow3[rows] = fitted.clip(last[rows] - span, last[rows] + span)
    rules = {
        "last value": last,
        "damped trend": last + DAMPED_SLOPES * slope,
        "pow3": np.where(np.isfinite(pow3), pow3, last),
    }
    bounds = answers["min_possible_score"].fillna(-np.inf), answers["max_possible_score"].fillna(np.inf)
    return {name: np.clip(values, *(end.to_numpy(dtype=float) for end in bounds)) for name, values in rules.items()}


def true_gains(answers):
    return (answers["truth_10"] - answers["truth_1"]) * np.where(answers["higher_is_better"], 1, -1)


def _share(flags):
    return f"{np.mean(flags):.1%}" if len(flags) else ""


def errors(answers):
    """The mean absolute error at ten times the size, as a ratio to the last value's."""
    rules = {"lcwh": answers["score_10"], **simple_rules(answers)}
    missed = {name: np.abs(forecast - answers["truth_10"]).mean() for name, forecast in rules.items()}
    return {"error": f"{missed['lcwh']:.4f}"} | {
        f"{name} ÷ last": f"{error / missed['last value']:.3f}"
        for name, error in missed.items()
        if name != "last value"
    }


def verdicts(answers):
    gain, least, trend = true_gains(answers), answers["negligible_gain"], answers["trend"]
    is_right = {"improving": gain >= least, "plateaued": gain < least, "getting worse": gain <= -least}
    return {
        f"{name} right": f"{_share(right[trend == name])} of {(trend == name).sum():,}"
        for name, right in is_right.items()
    } | {
        "decided": _share(trend.isin(list(is_right))),
        "Brier": f"{((answers['chance_of_gain'] - (gain >= least)) ** 2).mean():.3f}",
    }


def ranges(answers):
    """How often each 90% range holds the truth, and how wide the one at ten times is beside the last value's error."""
    held = {
        f"holds at {factor}×": answers[f"truth_{factor}"].between(answers[f"low_{factor}"], answers[f"high_{factor}"])
        for factor in (2, 10)
    }
    held["holds the gain"] = true_gains(answers).between(answers["gain_low"], answers["gain_high"])
    width = (answers["high_10"] - answers["low_10"]).median()
    return {name: _share(flags) for name, flags in held.items()} | {"median width": f"{width:.3f}"}


def calibration(chances, outcomes):
    bins = pd.cut(chances, [0, 0.1, 0.25, 0.5, 0.75, 0.9, 1])
    return [
        {"chance": str(span), "n": len(rows), "stated": _share(chances[rows.index]), "happened": _share(rows)}
        for span, rows in outcomes.groupby(bins, observed=True)
    ]
