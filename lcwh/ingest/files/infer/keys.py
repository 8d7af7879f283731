"""Finding the columns that tell curves, and repeats, apart."""

import re
from dataclasses import replace

import numpy as np

from lcwh.ingest.files.columns import Column
from lcwh.ingest.files.headers import Header, plain_words, role_of, size_rank
from lcwh.ingest.files.infer.labels import Rows, is_label
from lcwh.ingest.files.infer.layout import Layout
from lcwh.ingest.files.table import Table
from lcwh.metrics import mentions_metric
from lcwh.spelling import argument
from lcwh.stats.kinds import UNKNOWN, learner_kind

_RUN_NUMBER = re.compile(r"(?i)(seed|run|fold|rep|repeat|trial|split|job|task|array|shard|worker|version)[\W_]*\d+")
_NAMES_A_CURVE = re.compile(r"(?i)(run )?name|run|group|curve( \d+)?")
_DESCRIBES_DATA = {"features", "classes", "sample", "rows", "instance"}


def tell_rows_apart(table: Table, layout: Layout, prefers_joining: bool, notices: list[str]) -> Layout:
    """With `prefers_joining`, the files' names do not part what would be one curve in one table."""
    spare = layout.unused(table)
    if not table.part or table.part in [*layout.keys, *layout.repeats]:
        return _with_keys(table, layout, spare)
    by_name = _with_keys(table, layout, [*spare, table.part])
    is_divided = _share_out_columns(table, layout)
    if table.part not in by_name.keys or table.part.names_runs or not (prefers_joining or is_divided):
        return by_name
    joined = _with_keys(table, layout, spare)
    # A setting that only some files state may have been another in the rest.
    is_unsure = any(table.lacks(c).any() and role_of(c.name) not in ("id", "clock") for c in joined.unused(table))
    adds_nothing = Rows(table, joined).curves.n == Rows(table, by_name).curves.n
    if (is_unsure and not is_divided) or adds_nothing or _names_learners(table, joined):
        return by_name
    notices.append(
        f"The files add repeats or sizes to the same curves. {argument('learner', 'file')} would keep them apart."
    )
    return joined


def _share_out_columns(table: Table, layout: Layout) -> bool:
    """Whether each file has other folds or splits of the same metric, or other metrics of the same runs."""
    names = [score.column.name.casefold() for score in layout.scores]
    are_unshared = all(sum(name in part.folded_names for part in table.parts) == 1 for name in names)
    is_one_metric = len({score.metric for score in layout.scores}) == 1
    return are_unshared and (is_one_metric or any(column.names_runs for column in table.columns))


def _names_learners(table: Table, layout: Layout) -> bool:
    """Whether the files are named after different learners, as svm.csv and forest.csv are, and no column is."""
    kinds = {learner_kind(re.sub(r"(?i)svm", "svc", part.name)) for part in table.parts} - {UNKNOWN}
    return len(kinds) > 1 and "learner" not in layout.roles


def _with_keys(table: Table, given: Layout, spare: list[Column]) -> Layout:
    """A label tells curves apart, and a run's id tells repeats apart."""
    layout = replace(given, roles=dict(given.roles), labels=list(given.labels), repeats=list(given.repeats))
    if "learner" not in layout.roles and (named := [c for c in spare if c.names_runs and c is not table.part]):
        # A tracker's chart names its run even if it has only one.
        spare = [column for column in spare if column is not named[0]]
        _add_key(table, layout, named[0])
    candidates = [column for column in spare if _could_be_key(column, layout)]
    if not candidates:
        return layout
    rows = Rows(table, layout)
    # An id on every row would hide the settings that tell curves apart, so it is considered last.
    unique = [column for column in layout.repeats if rows.of(column).n == rows.n]
    layout.repeats = [column for column in layout.repeats if column not in unique]
    rows.regroup()
    ids = [column for column in candidates if role_of(column.name) == "id" or _numbers_runs(table, column)]
    names_learners = _names_learners(table, layout)
    for column in sorted(candidates, key=lambda column: (column in ids, _turn(table, column, names_learners))):
        if _numbers_runs(table, column) or (column in ids and layout.repeats and not rows.has_duplicates):
            continue
        if is_label(column, rows, is_id=column in ids):
            _add_key(table, layout, column)
            rows.regroup()
    # Beside a seed it would only undo the pairing, unless it is needed.
    layout.repeats += [] if layout.repeats else unique
    for column in [*unique, *ids, *filter(None, [table.part if table.holds_runs else None])]:
        rows.regroup()
        if column not in layout.keys + layout.repeats and rows.tells_repeats_apart(column):
            layout.repeats.append(column)
    return layout


def _could_be_key(column: Column, layout: Layout) -> bool:
    role, header = role_of(column.name), Header.of(column.name)
    if role == "clock" or (role == "repeat" and layout.rows_are_repeats):
        return False
    summarises_scores = header.statistic and (header.split or not header.words or mentions_metric(column.name))
    if summarises_scores and column.is_numeric and not column.is_setting and column.name.lower() != "rank":
        return False
    return column.varies or 0 < column.values.null_count < len(column.values)


def _turn(table: Table, column: Column, names_learners: bool) -> tuple[int, bool]:
    """Of two columns that split the rows alike, the earlier becomes the label."""
    if column is table.part:
        return (0 if names_learners or column.names_runs else 2), True
    describes_data = (
        size_rank(column.name) or Header.of(column.name).split or _DESCRIBES_DATA & set(plain_words(column.name))
    )
    if table.part and (describes_data or table.lacks(column).any()):
        return 3, column.is_numeric
    if not column.is_numeric:
        return 0, False
    return (4 if len(np.unique(column.cells)) > len(column.cells) / 2 else 1), True


def _numbers_runs(table: Table, column: Column) -> bool:
    """Whether the cells differ only in the number of a seed or a run, as in "results_seed3"."""
    is_name = column is table.part or role_of(column.name) == "id"
    return is_name and len({_RUN_NUMBER.sub("", cell) for cell in column.cells}) == 1


def _add_key(table: Table, layout: Layout, column: Column) -> None:
    has_learners = "learner" in layout.roles or any(score.learner for score in layout.scores)
    is_name = column is table.part or column.names_runs or column.is_unnamed or _NAMES_A_CURVE.fullmatch(column.name)
    if is_name and not has_learners and (column.name.lower() != "group" or table.named("run id")):
        layout.roles["learner"] = column
    elif column is table.part and "dataset" not in layout.roles and not column.names_runs:
        layout.roles["dataset"] = column
    else:
        layout.labels.append(column)
