"""Each metric's direction and range."""

import numpy as np

from lcwh.ingest.files.columns import listing
from lcwh.ingest.files.groups import Floats, Groups
from lcwh.ingest.files.headers import names_a_change
from lcwh.ingest.files.infer.observations import Observations
from lcwh.ingest.files.options import Options, either_direction
from lcwh.ingest.files.table import Table
from lcwh.metrics import METRICS, Metric, metric_of

_PLAIN = "score"


def settle(table: Table, found: Observations, options: Options, notices: list[str]) -> dict[str, Metric]:
    """The metrics that are kept, by the table's names for them and with the leading one first."""
    spans, told = _spans(found), options.higher_is_better
    known = {name: _checked(name, *span, notices) for name, span in spans.items()}
    guessed = {name for name, metric in known.items() if metric is None or name == _PLAIN}
    directions = {metric.higher_is_better for name, metric in known.items() if metric and name not in guessed}
    if told is not None:
        for name in guessed or (known.keys() if len(directions) == 1 else ()):
            if (metric := known[name]) is None or metric.higher_is_better != told:
                known[name] = METRICS[_PLAIN].running(told)
    elif _PLAIN in known:
        _check_assumed_direction(table, found)
        notices.append('A plain "score" is taken to be better when higher, as in scikit-learn.')
    if unknown := [f'"{name}"' for name, metric in known.items() if metric is None]:
        if options.score or len(unknown) == len(known):
            raise table.refusal(f"the direction of {listing(unknown)} is unknown. Give {either_direction()}.")
        whose = "its" if len(unknown) == 1 else "their"
        notices.append(f"Skipped {listing(unknown)}: {whose} direction is unknown. Give {either_direction()}.")
    return {
        name: metric.running(metric.higher_is_better, *metric.range_for(*spans[name]))
        for name, metric in known.items()
        if metric
    }


def _spans(found: Observations) -> dict[str, tuple[float, float]]:
    """Each metric's least and greatest score. A baseline's comes last."""
    by_curve = Groups.of(found.curve)
    spans: dict[str, tuple[float, float]] = {}
    for first, least, most in zip(
        by_curve.first_rows, by_curve.least(found.score), by_curve.most(found.score), strict=True
    ):
        name = found.curves[found.curve[first]].metric
        low, high = spans.get(name, (least, most))
        spans[name] = float(min(low, least)), float(max(high, most))
    return dict(sorted(spans.items(), key=lambda span: "baseline" in span[0].lower()))


def _checked(name: str, least: float, most: float, notices: list[str]) -> Metric | None:
    metric = None if names_a_change(name) else metric_of(name)
    is_error = metric and (metric.higher_is_better, metric.lowest, metric.highest) == (False, 0, None)
    if metric and is_error and least < 0 and most <= 0 and not name.lower().endswith(("loss", "nll")):
        notices.append(f'"{name}" is negative throughout, so it is taken to be negated: higher is better.')
        return metric.running(True, None, 0)
    # Most plain scores are shares, and the forecast is better for knowing it.
    return METRICS["share"] if name == _PLAIN and least >= 0 and most <= 1 else metric


def _check_assumed_direction(table: Table, found: Observations) -> None:
    points = found.points
    curve_of_point, means = found.curve[points.first_rows], points.means(found.score)
    starts = np.flatnonzero(np.diff(curve_of_point, prepend=-1))
    curves = {
        found.curves[curve_of_point[start]]: its for start, its in zip(starts, np.split(means, starts[1:]), strict=True)
    }
    held_out = [
        curve for curve in curves if curve.metric == _PLAIN and curve.split != "train" and len(curves[curve]) > 2
    ]
    if held_out and all(_runs_like_an_error(curves[one], curves.get(one._replace(split="train"))) for one in held_out):
        raise table.refusal(
            f"the held-out scores fall as the size grows, as an error's do, and nothing names the metric. Give"
            f" {either_direction()}."
        )


def _runs_like_an_error(held_out: Floats, training: Floats | None) -> bool:
    steps = np.diff(held_out)
    falls_plainly = -steps.sum() > max(0.6 * np.abs(steps).sum(), 0.02 * np.abs(held_out).max())
    if training is None:
        return bool(falls_plainly and np.mean(steps < 0) > 0.5)
    # A model does better on its own training data, so those scores show which way is better.
    return bool(
        steps.sum() < 0 and training.mean() < held_out.mean() and (falls_plainly or training.max() < held_out.min())
    )
