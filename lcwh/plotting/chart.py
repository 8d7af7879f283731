"""What a chart of curves shows. Matplotlib and the page both draw this, and decide nothing."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from math import isfinite

import numpy as np

from lcwh.diagnosis.findings import Curve, Findings
from lcwh.stats.families import FAMILIES
from lcwh.stats.verdicts import Dip, Trend

# Okabe and Ito's colours without their yellow, which is faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
# More curves than this crowd a chart.
MOST_IN_DETAIL = 5


class Kind(StrEnum):
    """Each is its entry in the legend."""

    MEAN = "mean"
    SPREAD = "mean ± 1 standard deviation"
    REFERENCE = "score at size 0"
    DIVERGED = "run that diverged"
    DROP = "drop (heuristic)"
    DIP = "dip (tested)"
    PLATEAU = "plateau begins"
    FIT = "best fit"
    FORECAST = "forecast, 90% interval"
    FORECAST_LINE = "forecast"


@dataclass(frozen=True)
class Mark:
    """Points along a line, with a range around each where the kind has one."""

    kind: Kind
    sizes: list[float]
    scores: list[float]
    lows: list[float] = field(default_factory=list)
    highs: list[float] = field(default_factory=list)
    detail: str = ""

    @property
    def label(self) -> str:
        """For the legend of a curve that is drawn alone."""
        return f"{self.kind} ({self.detail})" if self.detail else self.kind.value


def marks_of(found: Findings, *, is_crowded: bool = False, n_fit_points: int = 200) -> list[Mark]:
    """The mean comes first. Among many curves, only it, its spread, a tested dip and the forecast's line are shown."""
    curve, test = _without_diverged_runs(found), found.dip_test
    # A logarithmic axis has no place for size 0.
    first = int(curve.sizes[0] == 0 and len(curve.sizes) > 1)
    mean = Mark(Kind.MEAN, curve.sizes[first:], curve.scores[first:])
    marks = [mean, *_spread(curve, first)]
    if first:
        marks.append(Mark(Kind.REFERENCE, [mean.sizes[0], mean.sizes[-1]], [curve.scores[0]] * 2))
    if runs := found.diverged_runs:
        marks.append(Mark(Kind.DIVERGED, [run.train_size for run in runs], [run.score for run in runs]))
    # The heuristic saw the means with those runs in them.
    elif not is_crowded:
        marks += [_stretch(Kind.DROP, mean, drop.start_size, drop.end_size) for drop in found.drops or []]
    if test.verdict is Dip.FOUND and test.start_size is not None and test.end_size is not None:
        marks.append(_stretch(Kind.DIP, mean, test.start_size, test.end_size))
    if not is_crowded:
        marks += _plateau(found, mean) + _fit(found, mean, n_fit_points)
    return marks + _forecast(found, is_crowded)


def score_label(curve: Curve, *, shows_split: bool) -> str:
    notes = [curve.split] * shows_split + ["lower is better"] * (not curve.higher_is_better)
    return curve.metric + (f" ({', '.join(notes)})" if notes else "")


def _without_diverged_runs(found: Findings) -> Curve:
    curve = replace(found.curve, scores=list(found.curve.scores), std_scores=list(found.curve.std_scores))
    for run in found.diverged_runs:
        place = curve.sizes.index(run.train_size)
        curve.scores[place], curve.std_scores[place] = run.others_mean, run.others_std
    return curve


def _spread(curve: Curve, first: int) -> list[Mark]:
    if not any(curve.std_scores[first:]):
        return []
    scores, spreads = np.array(curve.scores[first:]), np.nan_to_num(np.array(curve.std_scores[first:], dtype=float))
    lows, highs = np.clip(
        [scores - spreads, scores + spreads], curve.min_possible_score, curve.max_possible_score
    ).tolist()
    return [Mark(Kind.SPREAD, curve.sizes[first:], [], lows, highs)]


def _stretch(kind: Kind, mean: Mark, start: float, end: float) -> Mark:
    inside = slice(int(np.searchsorted(mean.sizes, start)), int(np.searchsorted(mean.sizes, end, side="right")))
    return Mark(kind, mean.sizes[inside], mean.scores[inside])


def _plateau(found: Findings, mean: Mark) -> list[Mark]:
    """A level stretch is no plateau to show if the curve is expected to rise again."""
    if not found.plateau_size or found.trend is Trend.IMPROVING:
        return []
    return [_stretch(Kind.PLATEAU, mean, found.plateau_size, found.plateau_size)]


def _fit(found: Findings, mean: Mark, n_points: int) -> list[Mark]:
    if found.fit is None or found.diverged_runs:
        return []
    family, grid = FAMILIES[found.fit.family], np.geomspace(mean.sizes[0], mean.sizes[-1], n_points)
    with np.errstate(all="ignore"):
        scores = family.formula(grid, *found.fit.parameters[: family.n_parameters])
    return [Mark(Kind.FIT, grid.tolist(), scores.tolist(), detail=found.fit.family)]


def _forecast(found: Findings, is_crowded: bool) -> list[Mark]:
    ahead = [one for one in found.forecasts if isfinite(one.score) and one.size_factor > 1]
    if not ahead:
        return []
    start = (found.curve.sizes[-1], *[found.last_score] * 3)
    sizes, scores, lows, highs = map(
        list, zip(start, *((f.train_size, f.score, f.low, f.high) for f in ahead), strict=True)
    )
    return [Mark(Kind.FORECAST_LINE, sizes, scores) if is_crowded else Mark(Kind.FORECAST, sizes, scores, lows, highs)]
