"""Deciding what each column of a table is for. Where a wrong guess would change the answer, it asks."""

import re

from lcwh.ingest.files import headers, scores
from lcwh.ingest.files.axis import find_size
from lcwh.ingest.files.headers import role_of, split_of
from lcwh.ingest.files.keys import tell_rows_apart
from lcwh.ingest.files.options import Options, either_direction
from lcwh.ingest.files.parts import Reading
from lcwh.ingest.files.table import Column, Table, listing
from lcwh.metrics import metric_of
from lcwh.quoting import literal
from lcwh.spelling import argument

_SPREAD_ROW = r"(std|sd|se|sem|stdev|standard|median|min|max)\b\D*"
_SUMMARY_ROW = rf"(mean|avg|average|total|overall)\b\D*|{_SPREAD_ROW}"


def read(table: Table, options: Options, prefers_joining: bool = False) -> Reading:
    """With `prefers_joining`, the files' names do not part what would be one curve in one table."""
    if not any(column.cells for column in table.columns):
        raise table.refusal("there are no rows below the header.")
    notices: list[str] = []
    reading = Reading(find_size(table, options, notices), notices=notices)
    # Files that were joined end to end repeat their header.
    if reading.size.name in reading.size.cells:
        table.blank_rows(f"{reading.size.sql} = {literal(reading.size.name)}")
        reading.size = table.find(reading.size.name)
    _assign_roles(table, options, reading)
    _leave_out_summary_rows(table, reading)
    _choose_scores(table, options, reading)
    if learner := reading.roles.get("learner"):
        table.name_learners_after_parts(learner)
    return tell_rows_apart(table, reading, prefers_joining or table.names_learners)


def _leave_out_summary_rows(table: Table, reading: Reading) -> None:
    patterns = {table.columns[0]: "(grand )?total"} | dict.fromkeys(reading.repeats, _SUMMARY_ROW)
    for column in reading.unused(table):
        if column.varies and all(re.fullmatch(_SUMMARY_ROW, cell.lower()) for cell in column.cells):
            patterns[column] = _SPREAD_ROW
    for column, pattern in patterns.items():
        if any(re.fullmatch(pattern, cell.lower()) for cell in column.cells):
            table.blank_rows(f"regexp_full_match(lower(trim({column.sql})), {literal(pattern)})")
            reading.notices.append(f"Left out the rows that column {column} marks as a total, a summary or a spread.")


def _assign_roles(table: Table, options: Options, reading: Reading) -> None:
    if len(options.learner) > 1:
        raise table.refusal(f"{argument('learner')} names one column.")
    told = {"learner": "".join(options.learner), "dataset": options.dataset}
    reading.roles = {role: table.find(name) for role, name in told.items() if name}
    reading.rows_are_repeats = options.rows_are_repeats
    reading.repeats = [] if reading.rows_are_repeats else [table.find(name) for name in options.repeat]
    reserved = [table.find(name) for name in options.score]
    for column in reading.unused(table):
        role = role_of(column.name)
        if column in reserved or not (column.cells or role in ("learner", "dataset")):
            continue
        are_splits = all(map(split_of, set(column.cells)))
        if (column.name.lower() == "split" and not all(re.search(r"\d", cell) for cell in column.cells)) or (
            are_splits and (column.varies or column.name.lower() in ("set", "subset", "data", "phase"))
        ):
            role = "split"
        elif role is None and not column.is_numeric and all(metric_of(cell) for cell in set(column.cells)):
            role = "metric" if column.name.lower() in ("variable", "type", "series", "curve") else None
        if role == "repeat" and not options.repeat:
            reading.repeats.append(column)
        elif (role in ("learner", "dataset", "metric", "split") and not (role == "metric" and column.is_numeric)) or (
            role in ("count", "seconds") and column.is_numeric
        ):
            reading.roles.setdefault(role, column)


def _choose_scores(table: Table, options: Options, reading: Reading) -> None:
    told = [table.find(name) for name in options.score]
    found = [scores.describe(column, table.columns) for column in told or scores.candidates(reading.unused(table))]
    if not told:
        found = [score for score in found if score.is_known or not _is_other_axis(score.column)]
        known = [score for score in found if score.is_known]
        # With a metric column, the values go by no name of their own.
        known = known or [score for score in found if "metric" in reading.roles and score.metric == "score"]
        known = known or [score for score in found if score.split or score.repeat or score.metric == "score"]
        unknown = [score.column for score in found if score not in known and score.column.varies]
        found = known or [score for score in found if score.column.varies]
        reading.skipped = unknown if known else []
        reading.notices += [
            f"Skipped {column}: its direction is unknown. To load it, give {argument('score')} and"
            f" {either_direction()}."
            for column in reading.skipped
        ]
    found = [score for score in scores.without_summaries(found) if _meets(table, score.column, reading.size)]
    if not found:
        raise table.refusal(
            f"no column holds scores among {listing(table.columns)}. Name one with {argument('score')}."
        )
    if options.higher_is_better is None and "metric" not in reading.roles and not all(s.is_known for s in found):
        unknown = [score.column for score in found if not score.is_known]
        axis = (
            f" If the first column is not the training size, add {argument('size')}." if reading.size.is_unnamed else ""
        )
        raise table.refusal(
            f"nothing says which metric is in {listing(unknown)}. Give {either_direction()}; {argument('score')} picks"
            f" columns.{axis}"
        )
    reading.scores = found if "learner" in reading.roles else scores.with_learners(found)


def _is_other_axis(column: Column) -> bool:
    return headers.size_rank(column.name) > 0


def _meets(table: Table, column: Column, size: Column) -> bool:
    """Logs put what was measured at other steps into other rows."""
    return bool(table.all(f"from given where {column.sql} is not null and {size.sql} is not null limit 1"))
