"""The first stage as a whole."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from lcwh.ingest.files.inputs import Input
from lcwh.ingest.files.read import exports, formats, run
from lcwh.ingest.files.read.joining import joined
from lcwh.ingest.files.table import Part, Table


def read_table(inputs: Sequence[Input]) -> Table:
    runs = [one for one in inputs if one.is_run]
    with formats.unreadable(inputs[0].origin):
        logs = run.as_parts([run.Run.from_bytes(one.read()) for one in runs])
    parts = [part for one in inputs if not one.is_run for part in parts_of(one)]
    return joined(parts + [replace(log, origin=one.origin, name=one.name) for one, log in zip(runs, logs, strict=True)])


def parts_of(file: Input) -> list[Part]:
    with formats.unreadable(file.origin):
        return [exports.as_plain_table(_named(part, file)) for part in formats.read_file(file.read())]


def _named(part: Part, file: Input) -> Part:
    if not part.sheet:
        return replace(part, origin=file.origin, name=file.name)
    name = (PurePosixPath(file.name).parent / part.sheet).as_posix()
    return replace(part, origin=f"{file.origin}, sheet {part.sheet}", name=name)
