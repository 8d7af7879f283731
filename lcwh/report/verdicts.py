"""How a source with few datasets opens: its curves on one chart, and a line for each."""

from collections import defaultdict
from dataclasses import dataclass

from lcwh.diagnosis import layout, names, overview, sentences
from lcwh.diagnosis.findings import Findings
from lcwh.diagnosis.questions import Questions
from lcwh.diagnosis.shape import best_curves, left_untold
from lcwh.report import drawings
from lcwh.report.section import Figure, Reader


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
    close_up: str
    lines: list[Line]
    contests: list[layout.Section]


@dataclass(frozen=True)
class Verdicts:
    findings: list[str]
    panels: list[Panel]
    notes: list[str]


def verdicts(reader: Reader, questions: Questions) -> Verdicts:
    curves = best_curves(reader.store, reader.shape.source, questions)
    is_crowded = len(curves) > drawings.MOST_WITH_RANGES
    groups = defaultdict(list)
    for found in curves:
        groups[found.curve.dataset if is_crowded else None].append(found)
    panels = [_panel(group, is_alone=len(groups) == 1) for group in groups.values()]
    # A single curve's sentences say this themselves.
    scopes = dict.fromkeys(sentences.scope(found) for found in curves if found.tenfold and len(curves) > 1)
    basis = [overview.BASIS] if any(found.tenfold for found in curves) else []
    return Verdicts(overview.verdicts(curves), panels, [*scopes, *basis, *left_untold(reader.shape, curves)])


def _panel(curves: list[Findings], is_alone: bool) -> Panel:
    first, named = curves[0].curve, names.apart([found.curve for found in curves])
    findings = overview.verdicts(curves)
    lines = [
        Line(
            name,
            drawings.address([found]),
            style,
            None if found.curve.is_training else found.trend,
            sentences.today(found),
            drawings.in_short(found) if len(curves) > 1 else _unsaid(sentences.about_curve(found), findings),
        )
        for found, name, style in zip(curves, named, drawings.STYLES, strict=False)
    ]
    figure = {
        "type": "curves",
        "label": f"Learning curves of {names.listed(named)}",
        "axes": drawings.axes_of(first),
        "lines": [drawings.line(found, name) for found, name in zip(curves, named, strict=True)],
    }
    contests = [
        layout.Section("Who led when" if said[0] in findings else title, _unsaid(said, findings))
        for title, said in drawings.contests(curves)
    ]
    title, own_findings = (None, []) if is_alone else (drawings.place_of(first), findings)
    return Panel(title, own_findings, figure, drawings.address(curves, is_close=True), lines, contests)


def _unsaid(said: list[str], findings: list[str]) -> list[str]:
    return [sentence for sentence in said if sentence not in findings]
