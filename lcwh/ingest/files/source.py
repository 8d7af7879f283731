"""Files, folders, patterns, stdin and data in memory, as one source."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from lcwh.errors import LcwhError
from lcwh.ingest.files import appending, keeping
from lcwh.ingest.files.infer.reading import infer
from lcwh.ingest.files.inputs import STDIN, Input, inputs_from
from lcwh.ingest.files.options import Options
from lcwh.ingest.files.read.tables import read_table
from lcwh.ingest.files.restating import restated
from lcwh.ingest.files.stage.staging import stage
from lcwh.ingest.source import Source, Staged
from lcwh.spelling import argument


def files_source(given: Sequence[Any], name: str | None, options: Options, append: bool = False) -> Source:
    inputs = inputs_from(given)
    mark = _mark_of(inputs, with_paths=append)
    default, origin = _name_and_origin(given, inputs, mark)
    chosen = name or default

    def staged(connection: DuckDBPyConnection) -> Staged:
        held = appending.held_by(connection, chosen) if append else None
        if append and held is None and name is None:
            raise LcwhError(
                f'Cannot append: there is no source "{chosen}". Name the one to add to with {argument("source")}.'
            )
        return _staged(connection, inputs, options, chosen, held)

    settings = options.stated() | ({"append": True} if append else {})
    paths = list(dict.fromkeys(file for one in inputs for file in one.files))
    return Source(chosen, "file", origin, staged, mark, settings, inputs=paths, is_appended=append)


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
    if any(one.is_run for one in inputs) and len(given) == 1 and Path(given[0]).exists():
        path = Path(given[0]).resolve()
        return path.name if is_folder else path.stem, str(path)
    if len(paths) == 1 and not is_folder:
        return paths[0].stem, str(paths[0])
    shared = Path(os.path.commonpath([path.parent for path in paths]))
    return shared.name or "files", str(shared) if is_folder else ", ".join(map(str, paths))


def _staged(
    connection: DuckDBPyConnection, inputs: list[Input], options: Options, source: str, held: appending.Held | None
) -> Staged:
    if held:
        options = appending.joint_options(held.options, options)
        if not held.inputs:
            earlier = restated(connection, infer(read_table(inputs), options, source), source)
            held = replace(held, inputs=[earlier], uses_names=False)
        inputs = appending.joint_inputs(held, inputs, options.rows_are_repeats)
    reading = infer(read_table(inputs), options, source, prefers_joining=held is not None and not held.uses_names)
    if held:
        appending.check_nothing_is_lost(connection, source, reading)
    # The first load settles this, so that the order in which jobs append does not matter.
    uses_names = held.uses_names if held else reading.uses_names
    return replace(
        stage(connection, reading, options), copies=partial(keeping.rows_to_keep, connection, inputs, uses_names)
    )
