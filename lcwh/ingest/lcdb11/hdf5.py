"""The HDF5 files: [dataset, learner, outer seed, inner seed, size, split, scaling, leakage]."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection

from lcwh.errors import LcwhError, missing_extra
from lcwh.feedback import counted, notice, progress
from lcwh.ingest.lcdb11.layout import METRICS, SIZES, SPLITS, Axes, curves_query, run_columns
from lcwh.ingest.lcdb11.lists import dataset_ids, learner_names
from lcwh.ingest.source import Staged, Tally, offer
from lcwh.spelling import argument

SCALINGS = ("none", "minmax", "standard")
_N_SEEDS = 5
_LONGEST_AXES = (_N_SEEDS, _N_SEEDS, len(SIZES), len(SPLITS), len(SCALINGS), 2)
_SLICE_BYTES = 128_000_000


@dataclass(frozen=True)
class Selection:
    path: Path
    axes: Axes
    # Positions on the scaling and leakage axes, as far as the file has them.
    variant: tuple[int, ...]


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        import h5py
    except ImportError:
        raise missing_extra("Reading HDF5", "h5py", "hdf5") from None
    try:
        with h5py.File(path, "r") as file:
            yield file
    except OSError as error:
        raise LcwhError(f"{path} cannot be read as HDF5: {error}. Check that it is a complete download.") from None


def survey(path: Path, scaling: str, leakage: bool, metadata: Path | None) -> Selection:
    with _opened(path) as file:
        keys = [key for key in METRICS if key in file]
        if not keys:
            raise LcwhError(f"{path} is not from LCDB 1.1: it has no array named one of: {', '.join(METRICS)}.")
        shape = _shape(path, file, keys)
        variant = SCALINGS.index(scaling), int(leakage)
        options = argument("scaling", scaling), argument("leakage", True)
        for option, position, length in zip(options, variant, (*shape[6:], 1, 1), strict=False):
            if position >= length:
                raise LcwhError(f"{path} has no scores for {option}: its shape is {shape}. Leave the option out.")
        holders = [file, file.attrs, file[keys[0]].attrs]
        datasets = dataset_ids(path, holders, shape[0], metadata)
        learners = learner_names(path, holders, shape[1], metadata)
    return Selection(path, Axes(keys, datasets, learners, shape[5]), variant[: len(shape) - 6])


def _shape(path: Path, file: Any, keys: list[str]) -> tuple[int, ...]:
    shapes: list[tuple[int, ...]] = [getattr(file[key], "shape", None) or () for key in keys]
    for key, shape in zip(keys, shapes, strict=True):
        is_within = all(length <= most for length, most in zip(shape[2:], _LONGEST_AXES, strict=False))
        # With one split, nothing says which it is.
        if not (6 <= len(shape) <= 8 and is_within and all(shape) and shape[5] > 1):
            expected = ", ".join(map(str, _LONGEST_AXES))
            raise LcwhError(f'"{key}" in {path} has shape {shape}. LCDB 1.1 has (datasets, learners, {expected}).')
        if shape != shapes[0]:
            raise LcwhError(f'"{key}" in {path} has shape {shape}, but "{keys[0]}" has {shapes[0]}.')
        if file[key].dtype.kind != "f":
            raise LcwhError(f'"{key}" in {path} does not hold floating-point scores, as LCDB 1.1 does.')
    return shapes[0]


def stage(selection: Selection, connection: DuckDBPyConnection) -> Staged:
    repeats = f"""
        select range as repeat, range % {_N_SEEDS} as outer_seed, range // {_N_SEEDS} as inner_seed
        from range({_N_SEEDS**2})"""
    tally = Tally(0)
    runs = _runs(selection, connection, tally)
    return Staged(runs, curves_query(connection, selection.axes), repeats=repeats, tally=tally)


def _slices(array: Any) -> list[tuple[slice, slice]]:
    """Blocks of datasets and learners. They follow the chunks, so that each is decompressed as seldom as can be."""
    n_datasets, n_learners = array.shape[:2]
    chunk_datasets, chunk_learners = (array.chunks or (1, 1))[:2]
    room = max(1, _SLICE_BYTES // (prod(array.shape[2:]) * array.dtype.itemsize))
    learner_step = min(n_learners if chunk_datasets * n_learners <= room else chunk_learners, room)
    dataset_step = room // learner_step
    if dataset_step > chunk_datasets:
        dataset_step -= dataset_step % chunk_datasets
    return [
        (slice(dataset, dataset + dataset_step), slice(learner, learner + learner_step))
        for dataset, learner in product(range(0, n_datasets, dataset_step), range(0, n_learners, learner_step))
    ]


def _runs(selection: Selection, connection: DuckDBPyConnection, tally: Tally) -> Iterator[str]:
    n_rows = 0
    with _opened(selection.path) as file:
        work = [
            (file[key], series, block)
            for key, series in zip(selection.axes.keys, selection.axes.series, strict=True)
            for block in _slices(file[key])
        ]
        with progress("Reading", len(work), "slice") as advance:
            for array, series, block in work:
                # HDF5 is far slower than NumPy at picking single cells from the last axes.
                scores = array[block][(..., *selection.variant)]
                n_outer, _, n_sizes, n_splits = scores.shape[2:]
                scores = scores.transpose(0, 1, 4, 3, 2, 5).reshape(series[block].size, n_sizes, -1, n_splits)
                columns = run_columns(series[block].ravel(), SIZES, scores, tally)
                # The numbers that repeats have in LCDB 1.0, however many seeds the file has.
                inner, outer = np.divmod(columns["repeat"], n_outer)
                n_rows += len(inner)
                yield offer(connection, "lcdb11_runs", columns | {"repeat": inner * _N_SEEDS + outer})
                advance(1)
    if not n_rows:
        raise LcwhError(
            f"{selection.path} has no scores for this {argument('scaling')} and {argument('leakage')}. Nothing was"
            " loaded."
        )
    if n_infinite := tally.left_out["infinite"]:
        notice(f"Skipped {counted(n_infinite, 'infinite score')} in {selection.path}.")
