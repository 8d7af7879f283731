"""A source's scores as a table in another table's columns, for when its own files were not kept and are gone."""

import json

from duckdb import DuckDBPyConnection

from lcwh.errors import LcwhError
from lcwh.ingest.files.columns import listing
from lcwh.ingest.files.headers import role_of
from lcwh.ingest.files.infer.layout import Layout, Score
from lcwh.ingest.files.infer.reading import Reading
from lcwh.ingest.files.inputs import Input, parquet_of
from lcwh.quoting import identifier, literal

_REPEAT = "coalesce(repeat_name, repeat::varchar)"


def restated(connection: DuckDBPyConnection, reading: Reading, source: str) -> Input:
    """`reading` is of the new input alone. Scores for which it has no column are lost, which the caller refuses."""
    table, layout = reading.table, reading.layout
    ((labels, has_learners, has_datasets),) = connection.execute(
        f"""select any_value(labels), bool_or(learner != 'model'), bool_or(dataset != source)
        from stored_curves where source = {literal(source)}"""
    ).fetchall()
    names = {column.name.lower(): column.name for column in table.columns}
    keys = {names.get(label, label): f"labels ->> {literal(label)}" for label in json.loads(labels)}
    unknown = [c for c in layout.unused(table) if c.name not in keys and role_of(c.name) not in ("id", "clock")]
    if unknown:
        raise LcwhError(
            f'Cannot append: the files of "{source}" are gone, so nothing says what {listing(unknown)} were in them.'
            " Leave those columns out, or load the new rows as a source of their own."
        )
    is_wide = any(score.learner for score in layout.scores)
    roles = {"learner": "learner"} if has_learners and not is_wide else {}
    roles |= {"dataset": "dataset"} if has_datasets else {}
    roles |= {role: column.name for role, column in layout.roles.items() if column in layout.keys}
    keys |= {layout.size.name: "train_size"} | {name: role for role, name in roles.items()}
    for position, column in enumerate(layout.repeats, start=1):
        keys[column.name] = f"split_part({_REPEAT}, '/', {position})" if len(layout.repeats) > 1 else _REPEAT
    cells = keys | {score.column.name: _matching(score, layout) for score in layout.scores}
    columns = ", ".join(f"{value} as {identifier(name)}" for name, value in cells.items())
    rows = connection.sql(f"select {columns} from observations where source = {literal(source)} order by load_order")
    return Input(f'the source "{source}"', parquet_of(rows))


def _matching(score: Score, layout: Layout) -> str:
    wanted = {
        "metric": None if "metric" in layout.roles else score.metric,
        "split": score.split or (None if {"split", "metric"} & layout.roles.keys() else "valid"),
        "learner": score.learner,
        _REPEAT: score.repeat,
    }
    conditions = [f"lower({name}) = lower({literal(value)})" for name, value in wanted.items() if value]
    return f"if({' and '.join(['true', *conditions])}, score, null)"
