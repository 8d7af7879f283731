"""Files, folders, patterns, stdin and data in memory, as one source."""

import hashlib
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from duckdb import DuckDBPyConnection

from lcwh.errors import LcwhError
from lcwh.feedback import counted
from lcwh.ingest.files import appending, describing, design, directions, formats, keeping, observations
from lcwh.ingest.files.inputs import STDIN, Input, inputs_from
from lcwh.ingest.files.options import Options
from lcwh.ingest.files.parts import Reading
from lcwh.ingest.files.reading import read
from lcwh.ingest.files.restating import restated
from lcwh.ingest.files.table import Part, Table, unreadable
from lcwh.ingest.source import Source, Staged
from lcwh.spelling import argument

_CURVES = """
    create or replace temp table given_identities as
    with loaded as (
        select distinct series, dataset, learner, metric, split, labels, higher_is_better, min_possible_score,
            max_possible_score, rank
        from given_curves semi join given_runs using (series) inner join given_metrics using (metric)
    )
    select
        * exclude (rank),
        (metric, split) = (
            select (metric, split) from loaded order by split = 'train', rank, split != 'test',
                split != 'valid', split limit 1
        ) as is_primary
    from loaded"""


def files_source(given: Sequence[Any], name: str | None, options: Options, append: bool = False) -> Source:
    inputs = inputs_from(given)
    mark = _mark_of(inputs, with_paths=append)
    default, origin = _name_and_origin(given, inputs, mark)
    chosen = name or default

    def stage(connection: DuckDBPyConnection) -> Staged:
        held = appending.held_by(connection, chosen) if append else None
        if append and held is None and name is None:
            raise LcwhError(
                f'Cannot append: there is no source "{chosen}". Name the one to add to with {argument("source")}.'
            )
        with TemporaryDirectory() as scratch:
            return _stage(connection, inputs, options, chosen, held, Path(scratch))

    settings = options.stated() | ({"append": True} if append else {})
    paths = [one.path for one in inputs if one.path]
    return Source(chosen, "file", origin, stage, mark, settings, inputs=paths, is_appended=append)


def _mark_of(inputs: list[Input], with_paths: bool = False) -> str:
    mark = hashlib.sha256(b"".join(one.digest for one in inputs))
    if with_paths or len(inputs) > 1:
        # The names of several files become those of learners or repeats.
        mark.update(ascii([(one.name, with_paths and str(one.path)) for one in inputs]).encode())
    return mark.hexdigest()


def _name_and_origin(given: Sequence[Any], inputs: list[Input], mark: str) -> tuple[str, str]:
    paths = [one.path for one in inputs if one.path]
    if len(paths) < len(inputs):
        default, origin = (STDIN, STDIN) if inputs[0].origin == STDIN else ("data", "data in memory")
        return default, f"{origin} ({mark[:8]})"
    is_folder = Path(given[0]).is_dir()
    if len(paths) == 1 and not is_folder:
        return paths[0].stem, str(paths[0])
    shared = Path(os.path.commonpath([path.parent for path in paths]))
    return shared.name or "files", str(shared) if is_folder else ", ".join(map(str, paths))


def _stage(
    connection: DuckDBPyConnection,
    inputs: list[Input],
    options: Options,
    source: str,
    held: appending.Held | None,
    scratch: Path,
) -> Staged:
    parts_of = cache(partial(_parts_of, connection, scratch))
    if held:
        options = appending.joint_options(held.options, options)
        if not held.inputs:
            table = _gather(connection, inputs, parts_of)
            held = replace(held, inputs=[restated(table, read(table, options), source, scratch)], uses_names=False)
        inputs = appending.joint_inputs(held, inputs, parts_of, options.rows_are_repeats)
    table = _gather(connection, inputs, parts_of)
    reading = read(table, options, prefers_joining=held is not None and not held.uses_names)
    observations.extract(table, reading, source)
    rising = directions.settle(table, reading, options.higher_is_better, is_picked=bool(options.score))
    axis, ratio = design.axis_of(reading), design.held_out_ratio(table, reading)
    connection.execute(f"{_CURVES}; drop table given")
    _collapse_copies(table, reading)
    if held:
        appending.check_nothing_is_lost(connection, source)
    describing.show(table, reading, rising)
    # The first load settles this, so that the order in which jobs append does not matter.
    uses_names = held.uses_names if held else table.part in [*reading.keys, *reading.repeats] or table.names_learners
    return Staged(
        ["select series, train_size, repeat, train_seconds, score as score_1 from given_runs"],
        curves=f"select *, '{axis}' as axis, {ratio or 'null'} as held_out_ratio from given_identities",
        repeats="select distinct repeat, repeat_name from given_repeats where repeat_name is not null",
        summaries="""select series, train_size, std_score, n_repeats from given_runs
            where repeat is null and coalesce(std_score, n_repeats) is not null""",
        tally=reading.tally,
        settings=options.stated(),
        copies=partial(keeping.rows_to_keep, connection, inputs, uses_names),
    )


def _gather(connection: DuckDBPyConnection, inputs: list[Input], parts_of: Callable[[Input], list[Part]]) -> Table:
    return Table(connection, [part for one in inputs for part in parts_of(one)])


def _parts_of(connection: DuckDBPyConnection, scratch: Path, one: Input) -> list[Part]:
    path = one.content
    if isinstance(path, bytes):
        content, path = path, scratch / one.digest.hex()
        path.write_bytes(content)
    with unreadable(one.origin):
        tables = formats.read_file(connection, path, scratch)
        if not tables:
            raise LcwhError("it holds no rows.")
    return [
        Part(f"{one.origin}, sheet {sheet}", (Path(one.name).parent / sheet).as_posix(), raw, sheet)
        if sheet
        else Part(one.origin, one.name, raw)
        for sheet, raw in tables
    ]


def _collapse_copies(table: Table, reading: Reading) -> None:
    if table.all("select 1 from given_runs group by series, train_size having may_repeat(repeat) limit 1"):
        (before,) = table.one("select count(*) from given_runs")
        (after,) = table.one(
            """create or replace temp table given_runs as
            select * exclude (train_seconds), min(train_seconds) as train_seconds
                from given_runs group by all order by all"""
        )
        if after < before:
            reading.tally.left_out["an exact copy"] += before - after
            reading.notices.append(f"Collapsed {counted(before - after, 'score')} that had an exact copy.")
