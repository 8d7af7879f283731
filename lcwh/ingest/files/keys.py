"""Finding the columns that tell curves, and repeats, apart."""

import re
from dataclasses import replace

from lcwh.ingest.files.headers import Header, role_of
from lcwh.ingest.files.parts import Reading
from lcwh.ingest.files.table import Column, Table
from lcwh.spelling import argument
from lcwh.stats.kinds import UNKNOWN, learner_kind


def tell_rows_apart(table: Table, reading: Reading, prefers_joining: bool) -> Reading:
    """Give the remaining columns their parts: a label tells curves apart, and a run's id tells repeats apart."""
    part = [table.part] if table.part and table.part not in [*reading.keys, *reading.repeats] else []
    by_name = _with_keys(table, reading, [*reading.unused(table), *part])
    if not (prefers_joining and part and table.part in by_name.keys):
        return by_name
    joined = _with_keys(table, reading, reading.unused(table))
    # A setting that only some files state may have been another in the rest.
    is_unsure = any(table.is_partial(c) and role_of(c.name) not in ("id", "clock") for c in joined.unused(table))
    if (
        is_unsure
        or _names_learners(table, joined)
        or _count(table, joined, *joined.keys) == _count(table, by_name, *by_name.keys)
    ):
        return by_name
    joined.notices.append(
        f"The files add repeats or sizes to the same curves. {argument('learner', 'file')} would keep them apart."
    )
    return joined


def _names_learners(table: Table, reading: Reading) -> bool:
    """Whether the files are named after different learners, as svm.csv and forest.csv are, and no column is."""
    kinds = {learner_kind(re.sub(r"(?i)svm", "svc", part.name)) for part in table.parts} - {UNKNOWN}
    return len(kinds) > 1 and "learner" not in reading.roles


def _scored(reading: Reading) -> str:
    return " or ".join(f"{score.column.sql} is not null" for score in reading.scores)


def _count(table: Table, reading: Reading, *columns: Column) -> int:
    """The distinct combinations of the columns, where names that differ only in case or spaces are one."""
    cells = (f"lower(trim({c.sql}))" if c in reading.roles.values() and c.is_text else c.sql for c in columns)
    return int(
        table.one(f"select count(distinct hash({', '.join(['0', *cells])})) from given where {_scored(reading)}")[0]
    )


def _with_keys(table: Table, given: Reading, candidates: list[Column]) -> Reading:
    reading = replace(
        given,
        roles=dict(given.roles),
        repeats=list(given.repeats),
        labels=list(given.labels),
        notices=list(given.notices),
    )

    def count(*columns: Column) -> int:
        return _count(table, reading, *reading.keys, *columns)

    spare = [column for column in candidates if column.varies]
    if not spare:
        return reading
    (n_rows,) = table.one(f"select count(*) from given where {_scored(reading)}")
    # An id on every row would hide the settings that tell curves apart, so it is considered last.
    unique = [
        column for column in reading.repeats if len(set(column.cells)) == len(column.cells) and count(column) == n_rows
    ]
    reading.repeats = [column for column in reading.repeats if column not in unique]
    n_cells = count(reading.size, *reading.repeats)
    spare = [
        c for c in spare if (role_of(c.name) != "clock" and Header.of(c.name).statistic is None) or not c.is_numeric
    ]
    ids = [column for column in spare if role_of(column.name) == "id" or _names_runs(table, column)]
    for column in sorted(spare, key=lambda column: (column in ids, column.is_numeric)):
        if _names_runs(table, column) or role_of(column.name) == "clock":
            continue
        n_curves, n_split = count(), count(column)
        if n_split == n_curves or (column in ids and reading.repeats and n_cells == n_rows):
            continue
        n_points, n_split_points = count(reading.size), count(reading.size, column)
        separates = count(reading.size, *reading.repeats, column) > n_cells
        # A label's every value has a curve of its own; a measurement's values do not.
        least_length = max(0.5 * n_points / n_curves if column.is_numeric else 0, 1.5)
        is_name = not column.is_numeric and not {cell.lower() for cell in column.cells} <= {"true", "false"}
        # A setting holds for a repeat at every size. So may a fold's count of test rows, which is none.
        holds_for_repeats = count(*reading.repeats, column) == count(*reading.repeats)
        is_setting = holds_for_repeats and Header.of(column.name).split is None
        has_curves = n_split_points / n_split >= least_length and (separates or is_name or is_setting)
        # While the first jobs of a study are coming in, a setting has no curve to show yet.
        is_shared = n_points == n_curves and 2 * n_split <= n_rows
        holds_for_files = table.part and column != table.part and count(table.part, column) == count(table.part)
        if has_curves or (separates and reading.repeats and column not in ids and (is_shared or holds_for_files)):
            _add_key(table, reading, column)
            n_cells = count(reading.size, *reading.repeats)
    if unique:
        reading.repeats += unique
        n_cells = n_rows
    for column in ids:
        if (
            n_cells < n_rows
            and column not in reading.keys
            and (more := count(reading.size, *reading.repeats, column)) > n_cells
        ):
            reading.repeats.append(column)
            n_cells = more
    return reading


def _names_runs(table: Table, column: Column) -> bool:
    """Whether the cells differ only in the number of a seed or a run, as in "results_seed3"."""
    run = r"(?i)(seed|run|fold|rep|repeat|trial|split|job|task|array|shard|worker)[\W_]*\d+"
    return (column == table.part or role_of(column.name) == "id") and len(
        {re.sub(run, "", cell) for cell in column.cells}
    ) == 1


def _add_key(table: Table, reading: Reading, column: Column) -> None:
    reading.notices = [notice for notice in reading.notices if not notice.startswith(f"Skipped {column}")]
    has_learners = "learner" in reading.roles or any(score.learner for score in reading.scores)
    if (column == table.part or column.name.lower() in ("name", "curve") or column.is_unnamed) and not has_learners:
        reading.roles["learner"] = column
    elif column == table.part and "dataset" not in reading.roles:
        reading.roles["dataset"] = column
    else:
        reading.labels.append(column)
