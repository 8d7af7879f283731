"""One training run, whichever tool recorded it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from lcwh.ingest.files.columns import Column, cell_text
from lcwh.ingest.files.headers import counts_progress, is_data_size, role_of
from lcwh.ingest.files.read.formats import from_records
from lcwh.ingest.files.read.nested import Row
from lcwh.ingest.files.table import Part

MARK = b"lcwh run\n"


@dataclass(frozen=True)
class Run:
    parameters: Row
    # What was logged at each epoch or step.
    history: list[Row]
    is_unfinished: bool = False

    def to_bytes(self) -> bytes:
        """What the warehouse keeps, since a run's own files can hold images and a store other runs."""
        return MARK + json.dumps([self.parameters, self.history, self.is_unfinished], default=str).encode()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return cls(*json.loads(content.removeprefix(MARK)))


@dataclass(frozen=True)
class FoundRun:
    # Its folder, its log or its place in a store.
    path: Path
    run: Run
    # Those that it was read from.
    files: list[Path] = field(default_factory=list)


def by_moment(entries: Iterable[Row]) -> list[Row]:
    """One row for each epoch and step. Of two values for one moment, as after a restart, the later holds."""
    rows: dict[tuple[Any, ...], Row] = {}
    for entry in entries:
        logged = {name: value for name, value in entry.items() if value not in (None, "")}
        moment = tuple(value for name, value in sorted(logged.items()) if counts_progress(name))
        if logged:
            rows.setdefault(moment, {}).update(logged)
    return list(rows.values())


def as_parts(given: Sequence[Run]) -> list[Part]:
    """Each run's history, with a column for each parameter that could matter."""
    runs = [_with_logged_size_as_parameter(run) for run in given]
    logged = {name.casefold() for run in runs for row in run.history for name in row}
    names = {name.casefold(): name for run in runs for name in run.parameters}.values()
    telling = [
        name
        for name in names
        if is_data_size(name)
        or role_of(name) in ("learner", "dataset", "repeat")
        or len({cell_text(run.parameters.get(name)) for run in runs}) > 1
    ]
    parts = []
    for run in runs:
        log = from_records(_per_epoch(run.history))
        parameters = [
            Column.of(
                "params." * (name.casefold() in logged) + name, [run.parameters[name]] * log.n_rows, is_parameter=True
            )
            for name in telling
            if name in run.parameters
        ]
        parts.append(replace(log, columns=parameters + log.columns, is_run=True, is_unfinished=run.is_unfinished))
    return parts


def _with_logged_size_as_parameter(run: Run) -> Run:
    sizes: dict[str, set[Any]] = {}
    for row in run.history:
        for name in filter(is_data_size, row):
            sizes.setdefault(name, set()).add(row[name])
    fixed = {name: values.pop() for name, values in sizes.items() if len(values) == 1}
    history = [{name: value for name, value in row.items() if name not in fixed} for row in run.history]
    return replace(run, parameters=fixed | run.parameters, history=history)


def _per_epoch(history: list[Row]) -> list[Row]:
    """Lightning logs one metric twice: as loss_step for a batch, and as loss_epoch for them all."""
    names = {name for row in history for name in row}
    twice = {name.removesuffix("_step") for name in names} & {name.removesuffix("_epoch") for name in names} - names
    renamed = {f"{name}_epoch": name for name in twice}
    dropped = {f"{name}_step" for name in twice}
    return [{renamed.get(name, name): value for name, value in row.items() if name not in dropped} for row in history]
