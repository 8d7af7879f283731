"""Adding to a source: the files that it came from are read again, together with the new ones.

So nothing is merged here. What is left to decide is which files count, and under what names and options.
"""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from duckdb import DuckDBPyConnection

from lcwh.errors import LcwhError
from lcwh.ingest.files import keeping
from lcwh.ingest.files.infer.reading import Reading
from lcwh.ingest.files.inputs import Input, inputs_from, name_within, named
from lcwh.ingest.files.numbers import Notation
from lcwh.ingest.files.options import Options
from lcwh.ingest.files.read.tables import parts_of
from lcwh.ingest.files.table import Part
from lcwh.ingest.source import offer
from lcwh.spelling import argument


@dataclass(frozen=True)
class Held:
    """What a source was loaded from. There are no inputs if they were not kept, and have changed or gone."""

    inputs: list[Input]
    options: Options
    # Whether it began as several files whose names tell its curves or repeats apart.
    uses_names: bool


def _afresh() -> str:
    return f"Load all the files afresh, with {argument('force', True)}."


def held_by(connection: DuckDBPyConnection, source: str) -> Held | None:
    found = connection.execute(
        "select kind, settings, inputs, epoch(loaded_at) from sources where source = ?", [source]
    ).fetchall()
    if not found:
        return None
    ((kind, settings, paths, loaded_at),) = found
    if kind != "file":
        raise LcwhError(f'Cannot append: the source "{source}" did not come from files. Name one that did.')
    options = Options(**{name: value for name, value in json.loads(settings).items() if name != "append"})
    if kept := keeping.kept_inputs(connection, source):
        return Held(kept, options, uses_names=any(one.name for one in kept))
    # Format 1 kept only the paths.
    are_unchanged = all(path.is_file() and path.stat().st_mtime <= loaded_at for path in map(Path, paths))
    on_disk = inputs_from(paths) if are_unchanged and len(set(paths)) == len(paths) else []
    return Held(on_disk, options, uses_names=len(on_disk) > 1 and "append" not in json.loads(settings))


def joint_options(held: Options, new: Options) -> Options:
    """What was said before need not be said again, and cannot be unsaid."""
    for name, value in new.stated().items():
        if held.stated().get(name, value) != value:
            was = held.stated()[name]
            stated = " ".join(argument(name, one) for one in (was if isinstance(was, tuple) else [was]))
            raise LcwhError(f"Cannot append: the source was loaded with {stated}. Keep to that. {_afresh()}")
    return Options(**asdict(held) | new.stated())


def joint_inputs(held: Held, new: list[Input], by_row: bool) -> list[Input]:
    """A log that has grown takes the place of its earlier self. `by_row` says that nothing else tells copies apart."""
    earlier = [
        old
        for old in held.inputs
        if not any(
            one.is_run or _has_grown(parts_of(old), parts_of(one), by_row) for one in new if one.path == old.path
        )
    ]
    files = [one for one in held.inputs if one.path]
    if not (held.uses_names and files and files[0].path):
        return named([*earlier, *new])
    # The names in use stay as they are, wherever the new files lie.
    root = files[0].path.parents[files[0].name.count("/")]
    return earlier + [
        replace(one, name=name_within(root, one.path, one.is_run))
        if one.path and one.path.is_relative_to(root)
        else one
        for one in new
    ]


def _has_grown(old: Sequence[Part], new: Sequence[Part], by_row: bool) -> bool:
    later = {part.sheet: part for part in new}
    counts = [_rows_and_those_gone(part, later.get(part.sheet)) for part in old]
    n_rows, n_gone = map(sum, zip(*counts, strict=True))
    if by_row and 0 < n_gone <= n_rows / 2:
        raise LcwhError(
            f"Cannot append: {new[0].origin} has most of the rows that it had before, but lacks {n_gone:,}. With"
            f" every row a repeat, the old ones cannot be told from the new. {_afresh()}"
        )
    return n_gone == 0


def _rows_and_those_gone(old: Part, new: Part | None) -> tuple[int, int]:
    """A row is still there if its numbers are, since a log may fill in a blank or a status, or write 0.50 as 0.5."""
    names = [column.name for column in old.columns]
    before = _numbers_in(old, names)
    if new is None or not old.folded_names <= new.folded_names:
        return len(before), len(before)
    after = _numbers_in(new, names)
    in_place = sum(
        all(cell is None or cell == later for cell, later in zip(row, later_row, strict=True))
        for row, later_row in zip(before, after, strict=False)
    )
    return len(before), min(len(before) - in_place, (Counter(before) - Counter(after)).total())


def _numbers_in(part: Part, names: list[str]) -> list[tuple[str | None, ...]]:
    by_name = {column.name.casefold(): column for column in part.columns}
    columns = [by_name[name.casefold()] for name in names]
    cells = (np.array(list(map(_as_number, column.texts)), dtype=object)[column.groups.codes] for column in columns)
    return list(zip(*cells, strict=True))


def _as_number(cell: str) -> str | None:
    if not re.search(r"\d", cell):
        return None
    return cell if np.isnan(value := Notation().value(cell)) else repr(value)


def check_nothing_is_lost(connection: DuckDBPyConnection, source: str, reading: Reading) -> None:
    """Each score that the source holds must be among those that were read, and run the same way."""
    found = reading.observations
    rises = [
        curve.metric in reading.metrics and reading.metrics[curve.metric].higher_is_better for curve in found.curves
    ]
    after = {"train_size": found.size, "score": found.score, "higher_is_better": np.array(rises)[found.curve]}
    # One run alone was a curve over its epochs. Among others, its scores all lie at its size.
    place = "score" if reading.layout.progress else "train_size, score"
    for metric, size, is_turned in connection.execute(
        f"""with before as (
            select metric, train_size, score, higher_is_better
            from observations inner join (select curve_id, higher_is_better from stored_curves) using (curve_id)
            where source = ?
        ),
        after as ({offer(connection, "given_scores", after)}),
        lost as (select {place}, higher_is_better from before except all select {place}, higher_is_better from after)
        select metric, train_size, [{place}] in (select [{place}] from after) as is_turned
        from before semi join lost using ({place}, higher_is_better) order by all limit 1""",
        [source],
    ).fetchall():
        change = f"turn the direction of {metric}" if is_turned else f"lose a {metric} score at size {size:.15g}"
        raise LcwhError(f'Cannot append: reading the files together would {change} in "{source}". {_afresh()}')
