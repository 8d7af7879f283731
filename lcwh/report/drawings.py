"""Curves as the page draws, names and words them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from lcwh.diagnosis import layout, names, sentences
from lcwh.diagnosis.findings import Curve, Findings
from lcwh.plotting import chart
from lcwh.plotting.chart import COLOURS, MOST_IN_DETAIL, Kind
from lcwh.report.table import compact

MOST_POINTS, MOST_WITH_RANGES = 500, 10
_FIT_POINTS, _MOST_DROPS, _DIGITS, _MOST_CONTESTS = 12, 50, 6, 12

# As in Matplotlib, each pair of a colour and a symbol comes up once.
_SYMBOLS = {"circle": "●", "square": "■", "triangle": "▲", "diamond": "◆", "star": "★", "cross": "✚"}
STYLES = [
    {"colour": colour, "symbol": symbol, "glyph": glyph}
    for colour, (symbol, glyph) in zip(COLOURS * len(_SYMBOLS), [*_SYMBOLS.items()] * len(COLOURS), strict=True)
]
_ALWAYS = [Kind.MEAN, Kind.DIP, Kind.DIVERGED]
# Which marks a chart has room for: the first entry whose `most` curves it does not exceed.
DETAIL = [
    {"most": most, "kinds": [kind.name for kind in kinds]}
    for most, kinds in (
        (1, [kind for kind in Kind if kind is not Kind.FORECAST_LINE]),
        (MOST_IN_DETAIL, [*_ALWAYS, Kind.SPREAD, Kind.REFERENCE, Kind.FORECAST]),
        (MOST_WITH_RANGES, [*_ALWAYS, Kind.FORECAST]),
        (len(STYLES), [*_ALWAYS, Kind.FORECAST_LINE]),
    )
]
KEY = {kind.name: kind.value.capitalize() for kind in Kind}


def address(curves: Iterable[Findings], *, is_close: bool = False) -> str:
    """Of the chart of these curves."""
    return "#curve?" + urlencode(
        {"curves": " ".join(found.curve.curve_id for found in curves), "close": "yes" * is_close}
    )


def place_of(curve: Curve) -> str:
    """What the curves that can be compared have in common."""
    source = f", {curve.source}" * (curve.source != curve.dataset)
    return f"{names.parts_of(curve)['dataset']}: {curve.metric} ({curve.split}{source})"


def title_of(curve: Curve) -> str:
    return f"{names.model(curve)} on {place_of(curve)}"


def axes_of(curve: Curve) -> list[str]:
    """Curves share a chart if these are the same."""
    return [curve.axis.value, chart.score_label(curve, shows_split=False)]


def line(found: Findings, name: str) -> dict[str, Any]:
    # What a training curve does says nothing about more data, so it gets no verdict.
    judged = Findings(found.curve) if found.curve.is_training else found
    marks = chart.marks_of(replace(judged, drops=(judged.drops or [])[:_MOST_DROPS]), n_fit_points=_FIT_POINTS)
    marks += [chart.Mark(Kind.FORECAST_LINE, m.sizes, m.scores) for m in marks if m.kind is Kind.FORECAST]
    return {
        "name": name,
        "decimals": found.precision.decimals,
        "marks": [packed(mark) for mark in marks],
    }


def packed(mark: chart.Mark) -> list[Any]:
    return [mark.kind.name, mark.detail, *map(_thinned, (mark.sizes, mark.scores, mark.lows, mark.highs))]


def drawings(curves: Sequence[Findings]) -> dict[str, Any]:
    """Each curve, and each group of curves that share a dataset, a metric and a split."""
    groups = defaultdict(list)
    for found in curves:
        groups[place_of(found.curve)].append(found)
    held = {found.curve.curve_id for found in curves}
    return {
        "curves": {found.curve.curve_id: _drawing(found, held) for found in curves},
        "groups": {place: _group(group) for place, group in groups.items()},
    }


def contests(curves: Sequence[Findings]) -> list[layout.Section]:
    found = layout.contests(curves, names.varying_parts([found.curve for found in curves]))
    rest = layout.Section(f"And {len(found) - _MOST_CONTESTS:,} more contests", ["learner_comparisons has them all."])
    return found[:_MOST_CONTESTS] + [rest] * (len(found) > _MOST_CONTESTS)


def in_short(found: Findings) -> list[str]:
    """For a curve among others."""
    if found.curve.is_training:
        return [sentences.TRAINING]
    ahead = [sentences.forecast(found, one) for one in found.forecasts] if found.tenfold else []
    checks = [sentences.target(found), sentences.guessing(found), *layout.amiss(found)]
    return list(dict.fromkeys([*sentences.caveats(found), sentences.answer(found), *ahead, *filter(None, checks)]))


def best_first(curves: Iterable[Findings]) -> list[Findings]:
    return sorted(curves, key=lambda found: -found.last_score if found.curve.higher_is_better else found.last_score)


def _drawing(found: Findings, held: set[str]) -> dict[str, Any]:
    curve, said = found.curve, sentences.about_curve(found)
    if not curve.is_training and (counted := sentences.heuristic(found)):
        said.append(counted + f" The first {_MOST_DROPS} are shaded." * (len(found.drops or []) > _MOST_DROPS))
    if len(curve.sizes) > MOST_POINTS:
        said.append(f"{len(_thinned(curve.sizes))} of {len(curve.sizes):,} sizes are drawn.")
    return line(found, names.model(curve)) | {
        "title": title_of(curve),
        "group": place_of(curve),
        "axes": axes_of(curve),
        "sentences": said,
        "today": sentences.today(found),
        "brief": in_short(found),
        "training": found.gap.train_curve_id if found.gap and found.gap.train_curve_id in held else None,
    }


def _group(curves: list[Findings]) -> dict[str, Any]:
    shown = best_first(curves)[: len(STYLES)]
    noun = "learners" if len({found.curve.learner for found in curves}) == len(curves) else "curves"
    which = f"All {len(curves)}" if len(shown) == len(curves) else f"The best {len(shown)} of {len(curves):,}"
    return {
        "ids": [found.curve.curve_id for found in shown],
        "offer": f"{which} {noun} on this dataset",
        "contests": contests(shown),
    }


def _thinned(values: list[float]) -> list[float]:
    every = math.ceil(len(values) / MOST_POINTS) or 1
    return compact(values[:-1:every] + values[-1:], _DIGITS)
