"""The columns whose names, or whose cells, say what they are for."""

import re
from dataclasses import replace

from lcwh.ingest.files.columns import Column
from lcwh.ingest.files.headers import role_of, split_of
from lcwh.ingest.files.infer.layout import Layout
from lcwh.ingest.files.infer.summaries import counts_repeats
from lcwh.ingest.files.options import Options
from lcwh.ingest.files.table import Table
from lcwh.metrics import metric_of
from lcwh.spelling import argument


def assign_roles(table: Table, layout: Layout, options: Options) -> None:
    if len(options.learner) > 1:
        raise table.refusal(f"{argument('learner')} names one column.")
    told = {"learner": "".join(options.learner), "dataset": options.dataset}
    layout.roles = {role: table.find(name) for role, name in told.items() if name}
    layout.rows_are_repeats = options.rows_are_repeats
    layout.repeats = [] if layout.rows_are_repeats else [table.find(name) for name in options.repeat]
    reserved = [table.find(name) for name in options.score]
    for column in layout.unused(table):
        is_count = counts_repeats(table, column, layout.sizes)
        role = None if column in reserved else "count" if is_count else _role(column)
        if role == "repeat" and not options.repeat:
            layout.repeats.append(column)
        elif role and role != "repeat":
            layout.roles.setdefault(role, column)


def _role(column: Column) -> str | None:
    role, name = role_of(column.name), column.name.lower()
    if column.names_runs or (name == "run" and _holds_words(column)):
        return None
    if not column.cells:
        return role if role in ("learner", "dataset") else None
    if column.is_parameter:
        return role if role in ("learner", "dataset", "repeat") and (name != "split" or column.is_numeric) else None
    if _holds_splits(column):
        return "split"
    if role in ("count", "seconds"):
        return role if column.is_numeric else None
    if role == "metric" or (name in ("variable", "type", "series", "curve") and all(map(metric_of, column.cells))):
        return None if column.is_numeric else "metric"
    return role if role in ("learner", "dataset", "repeat") else None


def _holds_words(column: Column) -> bool:
    """The runs "svm" and "forest" are no repeats of one thing, as "a", "run 2" and "3f9c" are."""
    words = {tuple(re.findall(r"(?i)\b[a-z]{2,}\b", cell.replace("_", " "))) for cell in column.cells}
    is_id = len(set(column.cells)) == len(column.cells)
    return len(words) > 1 and () not in words and not is_id


def _holds_splits(column: Column) -> bool:
    name = column.name.lower()
    if name == "split" and not all(re.search(r"\d", cell) for cell in column.cells):
        return True
    return all(map(split_of, column.cells)) and (column.varies or name in ("set", "subset", "data", "phase"))


def with_files_as_missing_learners(table: Table, options: Options) -> Table:
    """A file that lacks the learner's column, which others have, is named after its learner."""
    named = [column for column in table.columns if role_of(column.name) == "learner"]
    learner = table.named(options.learner[0]) if options.learner else next(iter(named), None)
    if not (table.part and learner and table.lacks(learner).any()):
        return table
    lacks = table.lacks(learner)
    names = [(table.part if lacks[row] else learner).text_at(row) for row in range(table.n_rows)]
    filled = Column.of(learner.name, names)
    return replace(table, columns=[filled if column is learner else column for column in table.columns])
