"""How a source with few datasets opens: its curves on one chart, and a line for each."""

from collections import defaultdict
from dataclasses import dataclass

from lcwh.diagnosis import layout, names, overview, sentences
from lcwh.diagnosis.findings import Findings
from lcwh.diagnosis.questions import Questions
from lcwh.diagnosis.shape import best_curves, left_untold
from lcwh.report import drawings
from lcwh.report.section import Figure, Reader

# With more curves, each dataset gets a chart of its own.
_MOST_ON_ONE_CHART = 10


@dataclass(frozen=True)
class Line:
    name: str
    address: str
    style: dict[str, str]
    trend: str | None
    today: str
    sentences: list[str]


@dataclass(frozen=True)
class Panel:
    title: str | None
    findings: list[str]
    figure: Figure
    lines: list[Line]
    contests: list[layout.Section]


@dataclass(frozen=True)
class Verdicts:
    findings: list[str]
    panels: list[Panel]
    notes: list[str]


def verdicts(reader: Reader, questions: Questions) -> Verdicts:
    curves = best_curves(reader.store, reader.shape.source, questions)
    groups = defaultdict(list)
    for found in curves:
        groups[found.curve.dataset if len(curves) > _MOST_ON_ONE_CHART else None].append(found)
    panels = [_panel(group, is_alone=len(groups) == 1) for group in groups.values()]
    # A single curve's sentences say this themselves.
    scopes = dict.fromkeys(sentences.scope(found) for found in curves if found.tenfold and len(curves) > 1)
    return Verdicts(overview.verdicts(curves), panels, [*scopes, *left_untold(reader.shape, curves)])


def _panel(curves: list[Findings], is_alone: bool) -> Panel:
    first, named = curves[0].curve, names.apart([found.curve for found in curves])
    lines = [
        Line(
            name,
            drawings.address([found.curve.curve_id]),
            style,
            None if found.curve.is_training else found.trend,
            sentences.today(found),
            sentences.about_curve(found) if is_alone and len(curves) == 1 else _said(found),
        )
        for found, name, style in zip(curves, named, drawings.STYLES, strict=False)
    ]
    figure = {
        "type": "curves",
        "label": f"Learning curves of {names.listed(named)}",
        "axes": drawings.axes_of(first),
        "lines": [drawings.line(found, name) for found, name in zip(curves, named, strict=True)],
    }
    if is_alone:
        return Panel(None, [], figure, lines, drawings.contests(curves))
    return Panel(drawings.place_of(first), overview.verdicts(curves), figure, lines, drawings.contests(curves))


def _said(found: Findings) -> list[str]:
    if found.curve.is_training:
        return []
    ahead = [sentences.forecast(found, one) for one in found.forecasts] if found.tenfold else []
    checks = [sentences.target(found), sentences.guessing(found), *layout.amiss(found)]
    return list(dict.fromkeys([*sentences.caveats(found), sentences.answer(found), *ahead, *filter(None, checks)]))
