"""From the views to findings. Nothing is computed here."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum
from functools import cache
from typing import Any, TypeVar, get_args, get_type_hints

from lcwh import sql
from lcwh.diagnosis import findings as types
from lcwh.diagnosis.findings import Findings
from lcwh.diagnosis.questions import Questions
from lcwh.stats.verdicts import Reach
from lcwh.warehouse.engine import Engine

Row = dict[str, Any]
Record = TypeVar("Record")


def read_findings(
    engine: Engine, curve_ids: Sequence[str], questions: Questions, *, compares: bool, lists_crossings: bool = False
) -> list[Findings]:
    """In the order of the ids. Contests and crossings take long to read, so they come only when asked for."""
    engine.run(sql.read("findings", "asked"), ids=" ".join(curve_ids))

    def by_curve(name: str, kind: Callable[..., Record], **parameters: Any) -> dict[str, list[Record]]:
        found = defaultdict(list)
        for row in engine.records(sql.read("findings", name), **parameters):
            found[row["curve_id"]].append(_typed(kind, row))
        return found

    forecasts = by_curve("forecasts", types.Forecast)
    for horizon in questions.horizons:
        for key, (one,) in by_curve(
            "further_forecasts", types.Forecast, factor=horizon.factor, size=horizon.size
        ).items():
            if all(one.train_size != other.train_size for other in forecasts[key]):
                forecasts[key].append(one)
    targets = {} if questions.target is None else by_curve("targets", types.Target, target=questions.target)
    if misread := [key for key, (target,) in targets.items() if target.reach is Reach.OTHER_SIGN]:
        negated = by_curve("targets", types.Target, target=-targets[misread[0]][0].score)
        targets |= {key: [replace(targets[key][0], negated=negated[key][0])] for key in misread}
    crossings = by_curve("crossings", types.Crossing) if lists_crossings else {}
    comparisons = _comparisons(engine) if compares else {}
    found = {
        (key := row["curve_id"]): Findings(
            _typed(types.Curve, row | {"labels": json.loads(row["labels"])}),
            _typed(types.DipTest, row["test"]) if row["test"] else types.DipTest(),
            row["outlook"] and _typed(types.Outlook, row["outlook"]),
            sorted(forecasts.get(key, []), key=lambda one: one.train_size),
            row["outlook"] and row["backtest"] and _typed(types.Backtest, row["backtest"]),
            row["gap"] and _typed(types.Gap, row["gap"]),
            targets[key][0] if key in targets else None,
            [_typed(types.DivergedRun, run) for run in row["diverged_runs"] or []],
            crossings.get(key, []),
            comparisons.get(key, []),
            row["drops"] and [_typed(types.Drop, drop) for drop in row["drops"]],
            row["plateau_size"],
            row["fit"] and _typed(types.Fit, row["fit"]),
            row["context"] and _typed(types.Context, row["context"]),
        )
        for row in engine.records(sql.read("findings", "curves"))
    }
    return [found[key] for key in curve_ids]


def _comparisons(engine: Engine) -> dict[str, list[types.Comparison]]:
    found = defaultdict(list)
    # Most files hold one learner, and the query for the contests takes as long as all the others.
    if engine.records("from stored_contenders semi join asked using (curve_id) limit 1"):
        for row in engine.records(sql.read("findings", "contests")):
            comparison = _typed(
                types.Comparison, row | {"leaders": [types.Spell(**one) for one in row["leaders"] or []]}
            )
            for key in row["curve_ids"]:
                found[key].append(comparison)
    return found


def _typed(kind: Callable[..., Record], row: Row) -> Record:
    return kind(**{name: convert(row[name]) for name, convert in _converters(kind).items() if name in row})


@cache
def _converters(kind: Callable[..., object]) -> dict[str, Callable[[Any], Any]]:
    """A field that is a plain float has NaN for NULL, and one that is an enum has its member."""

    def converter(hint: Any) -> Callable[[Any], Any]:
        if hint is float:
            return lambda value: math.nan if value is None else value
        for option in get_args(hint) or [hint]:
            if isinstance(option, type) and issubclass(option, Enum):
                return lambda value: value and option(value)
        return lambda value: value

    return {name: converter(hint) for name, hint in get_type_hints(kind).items()}
