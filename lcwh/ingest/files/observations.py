"""From a table and its reading to observations: the temporary tables given_curves, given_repeats and given_runs."""

import json
import re
from collections import Counter

from lcwh.feedback import counted
from lcwh.ingest.files.headers import Header, split_of
from lcwh.ingest.files.numbers import MISSING, SPREAD, trimmed
from lcwh.ingest.files.parts import Reading
from lcwh.ingest.files.scores import Score
from lcwh.ingest.files.table import Column, Table, has_content
from lcwh.metrics import metric_of
from lcwh.quoting import literal

MAX_SIZE = 1e18
# Their squares must still be finite.
MAX_SCORE = 1e150


def extract(table: Table, reading: Reading, source: str) -> None:
    size = table.number(reading.size, is_size=True)
    scored = " or ".join(has_content(score.column) for score in reading.scores)
    table.refuse_cell(
        reading.size,
        f"case when {size} between 0 and {MAX_SIZE} then false else {scored} end",
        f"is not a training size (a number from 0 to {MAX_SIZE:.0e})",
    )
    for column in map(reading.roles.get, ("learner", "dataset")):
        if column and column.cells:
            is_blank = f"case when {column.sql} is null or {column.sql}::varchar = '' then {scored} else false end"
            table.refuse_cell(column, is_blank, "needs a name, as other rows have")
    _name_curves(table, reading, source)
    _name_repeats(table, reading)
    selects = [_runs_of(table, reading, index, score, size) for index, score in enumerate(reading.scores)]
    table.connection.execute(f"create or replace temp table given_runs as {' union all '.join(selects)}")
    n_missing, n_rows, n_doubtful = table.one(
        f"""select count(*) - count(score), count(*), count(*) filter (not abs(score) <= {MAX_SCORE}) from given_runs"""
    )
    for score in reading.scores:
        if n_missing or n_doubtful:
            _refuse_text(table, score.column)
        if score.spread:
            _refuse_text(table, score.spread)
    if n_missing == n_rows:
        raise table.refusal("every score is missing.")
    # A file that lacks a column does not miss its scores.
    n_absent = sum(table.n_rows_without(score.column) for score in reading.scores)
    _open_tally(table, reading, size, n_missing, n_absent)
    if n_missing > n_absent:
        reading.notices.append(f"Left out {counted(n_missing - n_absent, 'missing score')}.")
    if n_missing:
        table.connection.execute("delete from given_runs where score is null")


def _open_tally(table: Table, reading: Reading, size: str, n_missing: int, n_absent: int) -> None:
    """Counted from the rows as they were read, so that a score which a later step drops or doubles shows."""
    (n_without_size,) = table.one(f"select count(*) - count({size}) from given")
    per_row, tally = len(reading.scores), reading.tally
    tally.n_given = table.n_rows * per_row - n_absent
    tally.left_out["missing"] = n_missing - n_absent + (n_without_size - table.n_blanked_rows) * per_row
    tally.left_out["in a header, total or summary row"] = table.n_blanked_rows * per_row
    for column in set(reading.skipped) & set(reading.unused(table)):
        (n_skipped,) = table.one(f"select count(*) from given where {has_content(column)}")
        tally.n_given += n_skipped
        tally.left_out["of unknown direction"] += n_skipped
    unplaced = sum((Counter(part.raw.unplaced) for part in table.parts), Counter[str]())
    for name, n_values in unplaced.items():
        if metric_of(name):
            tally.n_given += n_values
            tally.left_out["not matched with a size"] += n_values
            reading.notices.append(
                f'Left out {counted(n_values, "value")} of "{name}" that cannot be matched with sizes.'
            )


def _refuse_text(table: Table, column: Column) -> None:
    is_bad = f"case when abs({table.number(column)}) <= {MAX_SCORE} then false else {has_content(column)} end"
    table.refuse_cell(column, is_bad, "is not a number")


def _text(column: Column) -> str:
    return f"nullif({trimmed(column.sql)}, '')"


def _translated(column: Column, meanings: dict[str, str | None]) -> str:
    cases = " ".join(f"when {literal(cell)} then {literal(meaning)}" for cell, meaning in meanings.items() if meaning)
    return f"case {_text(column)} {cases} end" if cases else "null"


def _distinct(table: Table, column: Column) -> list[str]:
    cells = table.all(f"select distinct {_text(column)} from (select distinct {column.sql} from given) limit 1001")
    if len(cells) > 1000:
        raise table.refusal(f"column {column} names more than 1,000 metrics or splits.")
    return [cell for (cell,) in cells if cell]


def _name_curves(table: Table, reading: Reading, source: str) -> None:
    roles = reading.roles
    named = {
        role: _text(roles[role]) if role in roles else "null" for role in ("dataset", "learner", "metric", "split")
    }
    metric, split = named["metric"], named["split"]
    if column := roles.get("split"):
        split = f"coalesce({_translated(column, {c: split_of(c) for c in _distinct(table, column)})}, {split})"
    elif column := roles.get("metric"):
        # Trackers log "val_loss" as one name.
        parts = {
            cell: header for cell in _distinct(table, column) if (header := Header.of(cell)).split and header.words
        }
        split = _translated(column, {cell: header.split for cell, header in parts.items()})
        metric = f"coalesce({_translated(column, {c: '_'.join(h.words) for c, h in parts.items()})}, {metric})"
    pairs = sorted((column.name.lower(), _text(column)) for column in reading.labels)
    labels = f"json_object({', '.join(f'{literal(name)}, {value}' for name, value in pairs)})::varchar"
    kinds = [
        {"kind": index, "metric": score.metric, "split": score.split, "learner": score.learner}
        for index, score in enumerate(reading.scores)
    ]
    # "SVM" among "svm"s is the same name, and takes the first spelling.
    spellings = ", ".join(
        f"arg_min({name}, first_row) over (partition by lower(nfc_normalize({name}))) as {name}" for name in named
    )
    keys = "".join(f"{column.sql}, " for column in reading.keys)
    table.connection.execute(
        f"""create or replace temp table given_curves as
        with named as (
            select
                {keys} k.kind, first_row,
                coalesce({named["dataset"]}, $source) as dataset,
                coalesce(k.learner, {named["learner"]}, 'model') as learner,
                if(k.metric = 'score', coalesce({metric}, k.metric), k.metric) as metric,
                coalesce(k.split, {split}, 'valid') as split,
                {labels} as labels
            from (select {keys} min(rowid) as first_row from given group by all),
                unnest(from_json($kinds, '[{{"kind": "int", "metric": "text", "split": "text",
                    "learner": "text"}}]')) as kinds (k)
        ),
        respelled as (select * replace ({spellings}) from named)
        select *, dense_rank() over (order by dataset, learner, labels, metric, split)::integer as series
        from respelled""",
        {"source": source, "kinds": json.dumps(kinds)},
    )


def _name_repeats(table: Table, reading: Reading) -> None:
    columns = (
        "row_id" if reading.rows_are_repeats else ", ".join(column.sql for column in reading.repeats) or "1 as one"
    )
    parts = [f"if(lower({_text(column)}) in {MISSING}, null, {_text(column)})" for column in reading.repeats]
    if reading.rows_are_repeats:
        parts = ["'row ' || (1 + row_id - min(row_id) over ())"]
    folds = ", ".join({"null" if score.repeat is None else literal(score.repeat) for score in reading.scores})
    table.connection.execute(
        f"""create or replace temp table given_repeats as
        select
            * exclude (name),
            if(regexp_full_match(name, '-?\\d{{1,15}}(\\.0)?'), null, name) as repeat_name,
            if(repeat_name is null, name::double::bigint, (md5_number_lower(name) >> 12)::bigint) as repeat
        from (
            select *, nullif(concat_ws('/', {", ".join([*parts, "fold"])}), '') as name
            from (select distinct {columns} from (select *, rowid as row_id
                from given)), unnest([{folds}]::varchar[]) as folds (fold)
        )"""
    )


def _runs_of(table: Table, reading: Reading, index: int, score: Score, size: str) -> str:
    def optional(column: Column | None, part: int = 1) -> str:
        return f"nullif({table.number(column, part=part)}, 'nan'::double)" if column else "null::double"

    count, spread = optional(reading.roles.get("count")), optional(score.spread)
    if score.spread_is_error:
        spread = f"{spread} * sqrt({count})"
    elif any(re.search(SPREAD, cell) for cell in score.column.cells):
        spread = optional(score.column, part=2)
    same_curve = [f"c.kind = {index}", *(f"c.{key.sql} is not distinct from g.{key.sql}" for key in reading.keys)]
    same_repeat = [f"r.fold is not distinct from {'null' if score.repeat is None else literal(score.repeat)}"]
    same_repeat += [f"r.{column.sql} is not distinct from g.{column.sql}" for column in reading.repeats]
    same_repeat += ["r.row_id = g.row_id"] * reading.rows_are_repeats
    return f"""
        select series, train_size, repeat, score, std_score, n_repeats, train_seconds
        from (
            select
                *, rowid as row_id, {size} as train_size, {optional(score.column)} as score, {spread} as std_score,
                {count} as n_repeats, {optional(reading.roles.get("seconds"))} as train_seconds
            from given
        ) as g
        inner join given_curves as c on {" and ".join(same_curve)}
        inner join given_repeats as r on {" and ".join(same_repeat)}
        where train_size is not null"""
