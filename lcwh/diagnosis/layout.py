"""How much is said of how many curves."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import isfinite
from typing import NamedTuple

from lcwh.diagnosis import figures, names, rivalry, sentences
from lcwh.diagnosis.findings import Findings, Target
from lcwh.feedback import counted
from lcwh.spelling import all_findings
from lcwh.stats.verdicts import Backing, Dip, Reach

# Up to so many curves get every sentence. More get a table, and words for their answers and for what is amiss.
_MOST_IN_FULL, _MOST_IN_WORDS, _MOST_ROWS = 2, 12, 40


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
    contests = _contests(worded, varying)
    if len(curves) <= _MOST_IN_FULL:
        return Layout(
            [], [*(Section(names.title(f.curve, varying), sentences.about_curve(f)) for f in curves), *contests], ""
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
    return Layout(_rows(curves[:_MOST_ROWS], varying), sections + contests, " ".join(filter(None, note)))


def _in_brief(found: Findings) -> list[str]:
    outlook = found.outlook
    if outlook is None or found.curve.is_training:
        return sentences.about_curve(found)[:2]
    parts = {
        sentences.answer: True,
        sentences.target: found.target
        and found.target.reach in (None, Reach.OUT_OF_RANGE, Reach.OTHER_SIGN, Reach.OTHER_SCALE),
        sentences.diverged: found.diverged_runs,
        sentences.dip: found.dip_test.verdict is Dip.FOUND,
        sentences.power_law: not found.curve.held_out_ratio,
        sentences.trust: outlook.backing is Backing.FAILED,
        sentences.next_step: outlook.is_noise_borrowed,
    }
    return sentences.caveats(found) + [said for part, is_wanted in parts.items() if is_wanted and (said := part(found))]


def _contests(curves: Sequence[Findings], varying: Sequence[str]) -> list[Section]:
    sections = {}
    for found in curves:
        for contest in found.comparisons:
            others = {name: value for name, value in found.curve.labels.items() if name != contest.differs_in}
            shared = names.title(replace(found.curve, labels=others), [n for n in varying if n != contest.differs_in])
            sections[contest.contest_id] = Section(
                f"Which {contest.differs_in} wins: {shared}", rivalry.about_contest(contest)
            )
    return list(sections.values())


def _overall(curves: Sequence[Findings]) -> list[str]:
    def tally(verdicts: list[str]) -> str:
        return ", ".join(f"{name} {count:,}" for name, count in Counter(verdicts).most_common())

    return [
        f"Trends of the {counted(len(curves), 'curve')}: {tally([found.trend for found in curves])}.",
        f"Dip tests: {tally([found.dip_test.verdict for found in curves])}.",
    ]


def _rows(curves: Sequence[Findings], varying: Sequence[str]) -> list[dict[str, object]]:
    rows = []
    for found in curves:
        curve, parts = found.curve, names.parts_of(found.curve)
        row: dict[str, object] = {name: parts[name] for name in varying} | {"trend": found.trend}
        if curve.sizes:
            row |= {"size": figures.size(curve.sizes[-1]), "score": figures.score(found.last_score)}
        if (context := found.context) and isfinite(context.guess_score):
            row["guessing"] = figures.score(context.guess_score)
        for one in found.forecasts:
            if isfinite(one.score):
                span = f" ({figures.score(one.low)} to {figures.score(one.high)})" * (one.size_factor != 2)
                where = figures.size(one.train_size) if one.is_at_size else figures.factor(one.size_factor)
                row[f"at {where}"] = figures.score(one.score) + span
        row["dip test"] = found.dip_test.verdict
        if found.target:
            row |= _target_cells(found.target)
        rows.append(row)
    columns = dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row)
    return [{name: row.get(name) for name in columns} for row in rows]


def _target_cells(target: Target) -> dict[str, object]:
    if target.reach is Reach.AHEAD:
        size = figures.rough_size(target.train_size)
    else:
        size = target.status if target.reach in (Reach.REACHED, Reach.OUT_OF_REACH) else "unknown"
    chance = figures.chance(target.chance_at_10x) if isfinite(target.chance_at_10x) else None
    return {"size for target": size, "chance at 10×": chance}
