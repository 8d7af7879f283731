"""Setting aside the rows that hold no measurement of a finished run."""

import re
from collections.abc import Callable

import numpy as np

from lcwh.feedback import counted
from lcwh.ingest.files.columns import Column, listing
from lcwh.ingest.files.groups import Flags
from lcwh.ingest.files.headers import role_of, size_rank
from lcwh.ingest.files.options import Options
from lcwh.ingest.files.table import Table

NOT_A_MEASUREMENT, UNFINISHED = "in a header, total or summary row", "in an unfinished run"
_SPREAD_ROW = r"(std|sd|se|sem|stdev|standard|median|min|max)\b\D*"
_SUMMARY_ROW = rf"(mean|avg|average|total|overall)\b\D*|{_SPREAD_ROW}"
# MLflow's states, and those of Weights & Biases.
_UNFINISHED_STATES = ("running", "scheduled", "failed", "killed", "crashed", "pending", "preempted")


def measurements_in(table: Table, options: Options, notices: list[str]) -> Table:
    if not table.n_rows:
        raise table.refusal("it holds no rows of results.")
    if empty := [part.name for part in table.parts if not part.n_rows]:
        notices.append(f"Left out as empty: {listing(empty)}.")
    table = _without_repeated_headers(_without_unfinished_runs(table, notices), options)
    table = _without_summaries(table, options, notices)
    if not table.n_rows:
        raise table.refusal("it holds no rows of results, apart from summaries and unfinished runs.")
    return table


def without_sizeless_runs(table: Table, size: Column, notices: list[str]) -> Table:
    """A store or a folder may hold runs of another study."""
    if not size.is_parameter or size.is_filled.all():
        return table
    sizeless = _names_of(~size.is_filled, table.run_name)
    notices.append(f"Left out {counted(len(sizeless), 'run')} without {size}: {listing(sizeless)}.")
    return table.without(~size.is_filled, "in a run without a size")


def _without_unfinished_runs(table: Table, notices: list[str]) -> Table:
    is_out = np.array([part.is_unfinished for part in table.parts])[table.part_of_row]
    names = _names_of(is_out, table.run_name)
    ids = list(filter(None, map(table.named, ("run name", "tags.mlflow.runName", "name", "run id", "id"))))
    for column in table.columns if ids else []:
        if column.name.lower() in ("status", "state"):
            has_state = column.matching(lambda text: text.lower() in _UNFINISHED_STATES)
            names += _names_of(has_state, ids[0].text_at)
            is_out |= has_state
    if names:
        notices.append(f"Left out {counted(len(names), 'unfinished run')}: {listing(names)}.")
    return table.without(is_out, UNFINISHED)


def _names_of(rows: Flags, name_at: Callable[[int], str]) -> list[str]:
    return list(dict.fromkeys(map(name_at, np.flatnonzero(rows).tolist())))


def _without_repeated_headers(table: Table, options: Options) -> Table:
    """Files that were joined end to end repeat their header."""
    sizes = [column for column in table.columns if size_rank(column.name) or column.name == options.size]
    for column in sizes or table.columns[:1]:
        if column.is_numeric and column.name in column.texts:
            return table.without(column.matching(column.name.__eq__), NOT_A_MEASUREMENT)
    return table


def _without_summaries(table: Table, options: Options, notices: list[str]) -> Table:
    told = [table.named(name) for name in options.repeat]
    is_out = np.zeros(table.n_rows, dtype=bool)
    for column in table.columns:
        is_marked = _marked_rows(column, column in told, is_first=column is table.columns[0])
        if is_marked is not None and is_marked.any():
            notices.append(f"Left out the rows that column {column} marks as a total, a summary or a spread.")
            is_out |= is_marked
    return table.without(is_out, NOT_A_MEASUREMENT)


def _marked_rows(column: Column, is_repeat: bool, is_first: bool) -> Flags | None:
    if is_repeat or role_of(column.name) == "repeat":
        return column.matching(_matches(_SUMMARY_ROW))
    is_statistic = bool(column.cells) and all(map(_matches(_SUMMARY_ROW), column.cells))
    if is_statistic and role_of(column.name) is None and not column.is_setting and column.varies:
        return column.matching(_matches(_SPREAD_ROW))
    is_total = _matches("(grand )?total")
    return column.matching(is_total) if is_first and any(map(is_total, column.cells)) else None


def _matches(pattern: str) -> Callable[[str], object]:
    return re.compile(pattern, re.IGNORECASE).fullmatch
