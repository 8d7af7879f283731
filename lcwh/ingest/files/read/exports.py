"""Trackers' downloads that keep a run's or a metric's name outside the cells, as plain tables."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np
import pyarrow as pa

from lcwh.ingest.files.columns import Column
from lcwh.ingest.files.headers import split_of
from lcwh.ingest.files.table import Part


def as_plain_table(part: Part) -> Part:
    names = [column.name for column in part.columns]
    if names == ["Wall time", "Step", "Value"]:
        return _from_tensorboard(part)
    is_wandb_chart = all(" - " in name for name in names[1:]) and any(name.endswith("__MIN") for name in names[1:])
    return _from_wandb_chart(part) if is_wandb_chart else part


def scalar_name(tag: str, folder: str) -> str:
    """Keras writes the tag epoch_loss twice: in the folders train and validation."""
    return f"{folder}_" * bool(split_of(folder)) + tag.removeprefix("epoch_")


def _from_tensorboard(part: Part) -> Part:
    """The file is named run-RUN-tag-TAG, with underscores for slashes, or after the run alone."""
    path = PurePosixPath(part.name)
    named = re.fullmatch(r"run[-_](?P<run>.*?)[-_]?(?P<folder>train|validation)?-tag-(?P<tag>.+)", path.name)
    if not named:
        return part
    _, step, value = part.columns
    columns = [step, replace(value, name=scalar_name(named["tag"], named["folder"] or ""))]
    return replace(part, columns=columns, name=(path.parent / named["run"]).as_posix())


def _from_wandb_chart(part: Part) -> Part:
    """After the axis come "RUN - METRIC", "RUN - METRIC__MIN" and "RUN - METRIC__MAX" for each run and metric."""
    axis, *lines = part.columns
    runs: defaultdict[str, dict[str, Column]] = defaultdict(dict)
    for column in lines:
        run, _, metric = column.name.rpartition(" - ")
        # Its own counters, such as _step and _runtime, begin with an underscore.
        if not (metric.startswith("_") or metric.endswith(("__MIN", "__MAX"))):
            runs[run][metric] = column
    if not runs:
        return part
    # A run has rows only where it logged something.
    rows = {
        run: np.flatnonzero(np.any([column.matching(bool) for column in logged.values()], axis=0))
        for run, logged in runs.items()
    }
    blank = Column.of("", [None] * part.n_rows)

    def stacked(metric: str) -> Column:
        pieces = [logged.get(metric, blank).take(rows[run]).values.cast(pa.string()) for run, logged in runs.items()]
        return Column(metric, pa.chunked_array(pieces))

    origins = np.concatenate(list(rows.values()))
    names = Column.of("run", [run for run, its_rows in rows.items() for _ in its_rows], names_runs=True)
    metrics = dict.fromkeys(metric for logged in runs.values() for metric in logged if metric != axis.name)
    return replace(
        part, columns=[axis.take(origins), names, *map(stacked, metrics)], place=lambda row: part.place(origins[row])
    )
