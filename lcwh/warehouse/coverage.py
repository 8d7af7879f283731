"""Saying so when a query asks for results that have not been computed, since it would just find none."""

import re
from collections import defaultdict
from functools import cache
from typing import Any

from lcwh import sql
from lcwh.feedback import notice, printable
from lcwh.spelling import argument, command
from lcwh.warehouse import schema
from lcwh.warehouse.analysis import ANALYSES
from lcwh.warehouse.engine import Engine
from lcwh.warehouse.overview import TESTS

_NOT_PRIMARY = r"\bnot\s+(\w+\.)?is_primary|is_primary\s*(=|is)\s*false"
_PER_KIND = r"^(?![\s\S]*is_primary)[\s\S]*\bgroup\s+by\b[\w\s,.]*\b(metric|split)\b"
_COVERAGE = "select source, analysis, covers_all_curves from analyses"
_OTHER_CURVES = """
    select list(distinct metric) filter (is_primary) || list(distinct split) filter (is_primary) as covered,
        list(distinct metric) || list(distinct split) as held
    from stored_curves where source = $source"""


def tell_of_missing_results(engine: Engine, query: str, parameters: object = None) -> None:
    query = _with_saved_views(engine, query)
    needed = set().union(*map(_analyses_behind, set(sql.words_in(query.lower()))))
    if not needed:
        return
    # Parameters print in quotes, as the query's own texts do.
    named = set(re.findall(r"'([^']*)'", f"{query} {parameters or ''}"))
    runs: dict[str, dict[str, bool]] = defaultdict(dict)
    for row in engine.records(_COVERAGE):
        runs[row["source"]][row["analysis"]] = row["covers_all_curves"]
    runs = {source: runs[source] for source in runs.keys() & named or runs}
    if runs and not any(needed & done.keys() for done in runs.values()):
        notice(f"No results are here, since {_listed(needed)} did not run. {command('analyze')} computes them.")
    for source, done in sorted(runs.items()):
        partial = {name for name in needed & done.keys() if not done[name]}
        if partial and (
            re.search(f"{_NOT_PRIMARY}|{_PER_KIND}", query.lower()) or _names_other_curves(engine, source, named)
        ):
            notice(
                f"Results are missing: on {printable(source)}, {_listed(partial)} ran on the primary curves only."
                f" {command('analyze')} with {argument('all_curves', True)} covers the rest."
            )


def _with_saved_views(engine: Engine, query: str) -> str:
    words = set(sql.words_in(query.lower()))
    views = [
        row["description"] or ""
        for name, row in schema.own_relations(engine).items()
        if name.lower() in words and row["kind"] == "view"
    ]
    return "\n".join([query, *views])


def _names_other_curves(engine: Engine, source: str, named: set[str]) -> bool:
    if not named - {source}:
        return False
    kinds: dict[str, Any] = engine.records(_OTHER_CURVES, source=source)[0]
    return bool(named & set(kinds["held"]) - set(kinds["covered"] or ()))


def _listed(analyses: set[str]) -> str:
    return f"the {'analysis' if len(analyses) == 1 else 'analyses'} {', '.join(sorted(analyses))}"


@cache
def _readers() -> dict[str, str]:
    """The folder of each view, and of each table function that only reads results."""
    return dict.fromkeys(sql.names("views"), "views") | dict.fromkeys(TESTS, "functions")


@cache
def _analyses_behind(name: str) -> frozenset[str]:
    if name.startswith("stored_"):
        return frozenset(key for key, analysis in ANALYSES.items() if name in analysis.tables)
    if name not in _readers():
        return frozenset()
    used = set(sql.words_in(sql.read(_readers()[name], name))) - {name}
    return frozenset().union(*map(_analyses_behind, used))
