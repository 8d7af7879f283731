"""Choosing the curves to draw."""

import re
from collections.abc import Iterable
from typing import Any

from lcwh import sql
from lcwh.errors import LcwhError, unknown_name
from lcwh.spelling import command
from lcwh.warehouse.store import Store

Names = str | int | Iterable[str | int] | None
Row = dict[str, Any]


def choose(store: Store, filters: dict[str, Names], where: str | None) -> list[Row]:
    """The identities of the matching curves that have scores. An unstated metric or split is the primary one."""
    everything = curves = store.records(sql.read("queries", "curves_to_choose_from"))
    stated: dict[str, str] = {}
    for part, given in filters.items():
        names = [
            str(name) for name in (given if isinstance(given, Iterable) and not isinstance(given, str) else [given])
        ]
        if given is not None and names:
            curves = _named(curves, part, names, " and ".join(stated.values()))
            stated[part] = f"{part} " + " or ".join(f'"{name}"' for name in names)
    mentioned = set(re.findall(r"\w+", re.sub(r"'[^']*'", "", where or "").lower()))
    if where:
        with store.relation(f"{sql.read('queries', 'curves_to_filter')} where (\n{where}\n)") as rows:
            matching = {row[0] for row in rows.fetchall()} if rows is not None else set()
        curves = [curve for curve in curves if curve["curve_id"] in matching]
    for part in ("metric", "split"):
        if part not in stated and not mentioned & {part, "curve_id", "is_primary"}:
            primary = {(curve["source"], curve[part]) for curve in everything if curve["is_primary"]}
            leading = [curve for curve in curves if (curve["source"], curve[part]) in primary]
            # A named curve may exist only in another metric; a condition must not wander off to one.
            curves = leading if leading or where else curves
    if not curves and where:
        raise LcwhError(f"No curve matches {' and '.join([*stated.values(), where])}. Loosen the condition.")
    scored = [curve for curve in curves if curve["n_points"]]
    if not scored:
        raise LcwhError(
            "The chosen curves have no scores." if curves else f"There are no curves. Run {command('ingest')}."
        )
    return scored


def _named(curves: list[Row], part: str, names: list[str], context: str) -> list[Row]:
    known = dict.fromkeys(name for curve in curves for name in _names_of(curve, part))
    for name in names:
        if name not in known:
            raise LcwhError((f"With {context}: " if context else "") + str(unknown_name(part, name, known)))
    return [curve for curve in curves if any(name in names for name in _names_of(curve, part))]


def _names_of(curve: Row, part: str) -> tuple[str, ...]:
    if part != "dataset":
        return (curve[part],)
    # A name that several datasets share chooses them all.
    return curve["dataset_name"].removesuffix(f" ({curve['dataset']})"), curve["dataset_name"], curve["dataset"]
