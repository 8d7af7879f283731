"""How a source with few datasets opens: its curves on one chart, and a line for each."""

from collections import defaultdict
from dataclasses import dataclass

from lcwh.diagnosis import layout, names, overview, sentences
from lcwh.diagnosis.findings import Findings
from lcwh.diagnosis.questions import Questions
from lcwh.diagnosis.shape import best_curves, left_untold
from lcwh.report import drawings
from lcwh.report.section import Figure, Reader

_MOST_OPEN_CONTESTS = 3
_WIDEST_SCALE_RATIO = 10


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

    @property
    def folds_contests(self) -> bool:
        return len(self.contests) > _MOST_OPEN_CONTESTS


@dataclass(frozen=True)
class Verdicts:
    findings: list[str]
    panels: list[Panel]
    notes: list[str]


def verdicts(reader: Reader, questions: Questions) -> Verdicts:
    curves = best_curves(reader.store, reader.shape.source, questions)
    needs_own_charts = len(curves) > drawings.MOST_WITH_RANGES or _differ_in_scale(curves)
    groups = defaultdict(list)
    for found in curves:
        groups[found.curve.dataset if needs_own_charts else None].append(found)
    models = list(dict.fromkeys(names.model(found.curve) for found in curves))
    panels = [_panel(group, _places(group, models), is_alone=len(groups) == 1) for group in groups.values()]
    # A single curve's sentences say this themselves.
    scopes = dict.fromkeys(sentences.scope(found) for found in curves if found.tenfold and len(curves) > 1)
    basis = [overview.BASIS] if any(found.tenfold for found in curves) else []
    return Verdicts(overview.verdicts(curves), panels, [*scopes, *basis, *left_untold(reader.shape, curves)])


def _differ_in_scale(curves: list[Findings]) -> bool:
    """An error is in its dataset's unit. On one axis with prices, ratings would lie flat along zero."""
    extents: dict[str, float] = defaultdict(float)
    for found in curves:
        extents[found.curve.dataset] = max(extents[found.curve.dataset], *map(abs, found.curve.scores))
    return bool(extents) and max(extents.values()) > _WIDEST_SCALE_RATIO * min(extents.values())


def _places(curves: list[Findings], models: list[str]) -> list[int]:
    """In the list of styles. A model looks the same on every dataset's chart, as long as the styles last."""
    places = [models.index(names.model(found.curve)) for found in curves]
    tells_apart = len(set(places)) == len(curves) and len(models) <= len(drawings.STYLES)
    return places if tells_apart else list(range(len(curves)))


def _panel(curves: list[Findings], places: list[int], is_alone: bool) -> Panel:
    first, named = curves[0].curve, names.apart([found.curve for found in curves])
    findings, styles = overview.verdicts(curves), [drawings.STYLES[place] for place in places]
    lines = [
        Line(
            name,
            drawings.address([found]),
            style,
            None if found.curve.is_training else found.trend,
            sentences.today(found),
            drawings.in_short(found) if len(curves) > 1 else _unsaid(sentences.about_curve(found), findings),
        )
        for found, name, style in zip(curves, named, styles, strict=True)
    ]
    figure = {
        "type": "curves",
        "label": f"Learning curves of {names.listed(named)}",
        "axes": drawings.axes_of(first),
        "lines": [
            drawings.line(found, line.name) | {"style": line.style} for found, line in zip(curves, lines, strict=True)
        ],
    }
    contests = [
        layout.Section("Who led when" if said[0] in findings else title, _unsaid(said, findings))
        for title, said in drawings.contests(curves)
    ]
    title, own_findings = (None, []) if is_alone else (names.parts_of(first)["dataset"], findings)
    # An address gives out the styles in its own order.
    by_style = [curves[places.index(place)] for place in sorted(places)]
    return Panel(title, own_findings, figure, drawings.address(by_style, is_close=True), lines, contests)


def _unsaid(said: list[str], findings: list[str]) -> list[str]:
    return [sentence for sentence in said if sentence not in findings]
