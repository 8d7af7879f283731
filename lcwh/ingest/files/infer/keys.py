"""Finding the columns that tell curves, and repeats, apart."""

import re
from dataclasses import replace
from enum import IntEnum, auto

from lcwh.ingest.files.columns import Column
from lcwh.ingest.files.headers import FULL_NAME, Header, plain_words, role_of, size_rank
from lcwh.ingest.files.infer.labels import Rows, is_label
from lcwh.ingest.files.infer.layout import Layout
from lcwh.ingest.files.table import Table
from lcwh.metrics import mentions_metric
from lcwh.spelling import argument
from lcwh.stats.kinds import UNKNOWN, learner_kind

_RUN_NUMBER = re.compile(r"(?i)(seed|run|fold|rep|repeat|trial|split|job|task|array|shard|worker)[\W_]*\d+")
_NAMES_A_CURVE = re.compile(r"(?i)(run )?name|run|group|curve( \d+)?")
_DESCRIBES_DATA = {"features", "classes", "sample", "rows", "instance"}
_SETS_A_CLOCK = {"version", "limit", "budget", "max"}


class _Turn(IntEnum):
    """Of two columns that split the rows alike, the one whose turn is earlier becomes the label."""

    WORDS = auto()
    TELLING_FILE_NAMES = auto()
    SETTINGS = auto()
    FILE_NAMES = auto()
    FACTS_OF_FILES = auto()
    MEASUREMENTS = auto()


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
    for column in spare:
        # A tracker's chart names its run even if it has only one.
        if column.names_runs and not column.varies and column is not table.part:
            layout.roles.setdefault("learner", column)
    candidates = [column for column in spare if _could_be_key(column, layout)]
    if not candidates:
        return layout
    rows = Rows(table, layout)
    # An id on every row would hide the settings that tell curves apart, so it is considered last.
    unique = [column for column in layout.repeats if rows.of(column).n == rows.n]
    layout.repeats = [column for column in layout.repeats if column not in unique]
    ids = [column for column in candidates if role_of(column.name) == "id" or _numbers_runs(table, column)]
    _add_labels(rows, [column for column in candidates if not _numbers_runs(table, column)], ids)
    # Beside a seed such an id would only undo the pairing, unless it is needed.
    layout.repeats = layout.repeats or unique
    runs = [column for column in candidates if column.names_runs or (column is table.part and table.holds_runs)]
    _add_repeats(rows, [*unique, *ids, *runs])
    return layout


def _add_labels(rows: Rows, candidates: list[Column], ids: list[Column]) -> None:
    table, layout = rows.table, rows.layout
    names_learners = _names_learners(table, layout)
    rows.regroup()
    for column in sorted(candidates, key=lambda column: (column in ids, _turn(table, column, names_learners))):
        is_needless_id = column in ids and layout.repeats and not rows.has_duplicates
        if not is_needless_id and is_label(column, rows, is_id=column in ids):
            _add_key(table, layout, column)
            rows.regroup()


def _add_repeats(rows: Rows, ids: list[Column]) -> None:
    layout = rows.layout
    for column in ids:
        rows.regroup()
        if column in layout.keys + layout.repeats or not rows.tells_repeats_apart(column):
            continue
        is_path = column is rows.table.part or column.name == FULL_NAME
        if not (is_path and _names_other_work(rows.table, rows)):
            layout.repeats.append(column)


def _names_other_work(table: Table, rows: Rows) -> bool:
    """Runs of one size and seed, whose names differ in more than a number, may not be attempts at one thing."""
    if not (table.part and any(column.varies for column in rows.layout.repeats)):
        return False
    words = table.part.rewritten([re.sub(r"\d+", "", name) for name in table.part.texts])
    return not rows.runs.determine(rows.of(words))


def _could_be_key(column: Column, layout: Layout) -> bool:
    role, header = role_of(column.name), Header.of(column.name)
    is_clock = role == "clock" and _SETS_A_CLOCK.isdisjoint(plain_words(column.name))
    if is_clock or (role == "repeat" and layout.rows_are_repeats):
        return False
    # A bare "rank" may be an adapter's.
    is_of_scores = header.split or mentions_metric(column.name) or not (header.words or column.name.lower() == "rank")
    if header.statistic and is_of_scores and column.is_numeric and not column.is_setting:
        return False
    return column.varies or 0 < column.values.null_count < len(column.values)


def _turn(table: Table, column: Column, names_learners: bool) -> _Turn:
    if column is table.part:
        return _Turn.TELLING_FILE_NAMES if names_learners or column.names_runs else _Turn.FILE_NAMES
    name = column.name
    describes_data = size_rank(name) or Header.of(name).split or _DESCRIBES_DATA.intersection(plain_words(name))
    if table.part and (describes_data or table.lacks(column).any()):
        return _Turn.FACTS_OF_FILES
    if not column.is_numeric:
        return _Turn.WORDS
    return _Turn.MEASUREMENTS if 2 * len(set(column.cells)) > len(column.cells) else _Turn.SETTINGS


def _numbers_runs(table: Table, column: Column) -> bool:
    """Whether the cells differ only in the number of a seed or a run, as in "results_seed3"."""
    if not (column is table.part or role_of(column.name) == "id"):
        return False
    names = (re.sub(r"\bversion_\d+/", "", cell) if table.holds_runs else cell for cell in column.cells)
    return len({_RUN_NUMBER.sub("", name) for name in names}) == 1


def _add_key(table: Table, layout: Layout, column: Column) -> None:
    has_learners = "learner" in layout.roles or any(score.learner for score in layout.scores)
    is_name = column is table.part or column.names_runs or column.is_unnamed or _NAMES_A_CURVE.fullmatch(column.name)
    if is_name and not has_learners and (column.name.lower() != "group" or table.named("run id")):
        layout.roles["learner"] = column
    elif column is table.part and "dataset" not in layout.roles and not column.names_runs:
        layout.roles["dataset"] = column
    else:
        layout.labels.append(column)
