"""How much is said of how many curves."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import isfinite
from textwrap import fill
from typing import NamedTuple

from lcwh.diagnosis import figures, names, rivalry, sentences
from lcwh.diagnosis.findings import Findings, Target
from lcwh.feedback import counted, printable
from lcwh.spelling import all_findings
from lcwh.stats.verdicts import Backing, Dip, Reach

# Up to so many curves get every sentence. More get a table, and words for their answers and for what is amiss.
_MOST_IN_FULL, _MOST_IN_WORDS, _MOST_ROWS = 2, 12, 40
WIDTH = 100


class Section(NamedTuple):
    title: str
    sentences: list[str]


class Layout(NamedTuple):
    table: list[dict[str, object]]
    sections: list[Section]
    note: str


def lay_out(all_found: Sequence[Findings]) -> Layout:
    # A training curve is told through the gap of its held-out curves, where it has any.
    told = {found.gap.train_curve_id for found in all_found if found.gap}
    curves = [found for found in all_found if found.curve.curve_id not in told]
    if not curves:
        return Layout([], [], "There are no curves to diagnose.")
    varying, worded = names.varying_parts([found.curve for found in curves]), curves
    if len(curves) > _MOST_IN_WORDS:
        worded = ([found for found in curves if found.curve.is_primary] or curves)[:_MOST_IN_WORDS]
    rivalries = contests(worded, varying)
    if len(curves) <= _MOST_IN_FULL:
        return Layout(
            [], [*(Section(names.title(f.curve, varying), sentences.about_curve(f)) for f in curves), *rivalries], ""
        )
    sections = [Section("Overall", _overall(curves))] if len(curves) > _MOST_IN_WORDS else []
    sections += [Section(names.title(found.curve, varying), _in_brief(found)) for found in worded]
    scopes = dict.fromkeys(sentences.scope(found) for found in curves if found.forecasts)
    shown = (
        f"Of {counted(len(curves), 'curve')}, the table has {min(len(curves), _MOST_ROWS)} and the words cover"
        f" {len(worded)}."
    )
    grouped = [found for found in curves if found.curve.sizes and sentences.in_groups(found, 1)][:1]
    units = [
        f"Sizes are in rows: {figures.size(f.curve.sizes[-1])}{sentences.in_groups(f, f.curve.sizes[-1])}."
        for f in grouped
    ]
    note = [*units, *scopes, shown * (len(worded) < len(curves)), f"{all_findings()} has every sentence and number."]
    return Layout(rows_of(curves[:_MOST_ROWS], varying), sections + rivalries, " ".join(filter(None, note)))


def bulleted(title: str, said: Iterable[str]) -> str:
    """For the terminal."""
    lines = (fill(printable(text), WIDTH, initial_indent="  - ", subsequent_indent="    ") for text in said)
    return "\n".join([printable(title), *lines])


def _in_brief(found: Findings) -> list[str]:
    if found.outlook is None or found.curve.is_training:
        return sentences.about_curve(found)[:2]
    law = None if found.curve.held_out_ratio else sentences.power_law(found)
    return [*sentences.caveats(found), sentences.answer(found), *amiss(found), *filter(None, [law])]


def amiss(found: Findings) -> list[str]:
    """The checks that a short account must not leave out."""
    outlook = found.outlook
    parts = {
        sentences.target: found.target
        and found.target.reach in (None, Reach.OUT_OF_RANGE, Reach.OTHER_SIGN, Reach.OTHER_SCALE),
        sentences.diverged: found.diverged_runs,
        sentences.dip: found.dip_test.verdict is Dip.FOUND,
        sentences.trust: outlook and outlook.backing is Backing.FAILED,
        sentences.next_step: outlook and outlook.is_noise_borrowed,
    }
    return [said for part, is_wanted in parts.items() if is_wanted and (said := part(found))]


def contests(curves: Sequence[Findings], varying: Sequence[str]) -> list[Section]:
    sections = {}
    for found in curves:
        for contest in found.comparisons:
            others = {name: value for name, value in found.curve.labels.items() if name != contest.differs_in}
            shared = names.title(replace(found.curve, labels=others), [n for n in varying if n != contest.differs_in])
            sections[contest.contest_id] = Section(
                f"Which {contest.differs_in} wins: {shared}", rivalry.about_contest(contest, found.curve.axis)
            )
    return list(sections.values())


def _overall(curves: Sequence[Findings]) -> list[str]:
    def tally(verdicts: list[str]) -> str:
        return ", ".join(f"{name} {count:,}" for name, count in Counter(verdicts).most_common())

    return [
        f"Trends of the {counted(len(curves), 'curve')}: {tally([found.trend for found in curves])}.",
        f"Dip tests: {tally([found.dip_test.verdict for found in curves])}.",
    ]


def rows_of(curves: Sequence[Findings], varying: Sequence[str]) -> list[dict[str, object]]:
    rows = []
    for found in curves:
        curve, parts = found.curve, names.parts_of(found.curve)
        row: dict[str, object] = {name: parts[name] for name in varying}
        row["trend"] = None if curve.is_training else found.trend
        if curve.sizes:
            row |= _score_cells(found)
        row["dip test"] = None if curve.is_training else found.dip_test.verdict
        if found.target:
            row |= _target_cells(found.target, curve.sizes[-1])
        rows.append(row)
    columns = dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row)
    return [{name: row.get(name) for name in columns} for row in rows]


def _score_cells(found: Findings) -> dict[str, object]:
    curve, score = found.curve, found.precision
    cells: dict[str, object] = {
        figures.size_heading(curve.axis): figures.size(curve.sizes[-1]),
        "score": score(found.last_score),
    }
    if (context := found.context) and isfinite(context.guess_score):
        cells["guessing"] = score(context.guess_score)
    for one in found.forecasts:
        if isfinite(one.score):
            where = figures.size(one.train_size) if one.is_at_size else figures.factor(one.size_factor)
            has_range = one.size_factor != 2
            cells[f"at {where}"] = score.with_range(one.score, one.low, one.high) if has_range else score(one.score)
    return cells


def _target_cells(target: Target, largest: float) -> dict[str, object]:
    if target.reach is Reach.AHEAD:
        size = figures.size(sentences.sizes_for(target, largest)[0])
    elif sentences.has_hope(target):
        size = "likely never"
    else:
        size = target.status if target.reach in (Reach.REACHED, Reach.OUT_OF_REACH) else "unknown"
    chance = figures.chance(target.chance_at_10x) if isfinite(target.chance_at_10x) else None
    return {"size for target": size, "chance at 10×": chance}
