"""The explorer's folder: er/<OpenML id>.json holds error rates as [learner, mean or standard error, size, split]."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection

from lcwh.errors import LcwhError
from lcwh.feedback import progress
from lcwh.ingest.lcdb11.layout import SIZES, SPLITS, Axes, curves_query, run_columns
from lcwh.ingest.lcdb11.lists import usual_name
from lcwh.ingest.source import Staged, Tally, offer
from lcwh.stats.batch import FloatArray

# The files do not say where fewer finished. The standard errors are kept exactly either way.
_N_REPEATS = 25


@dataclass(frozen=True)
class Listing:
    files: list[Path]
    axes: Axes
    sizes: FloatArray
    dataset_names: list[str | None]


def _read(path: Path, expected: type) -> Any:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise LcwhError(f"{path} cannot be read as JSON: {error}. Nothing was loaded.") from None
    if not isinstance(content, expected):
        raise LcwhError(f"{path} is not laid out as in LCDB 1.1's explorer. Nothing was loaded.")
    return content


def survey(folder: Path) -> Listing:
    if folder.resolve().name == "er" and not (folder / "meta.json").exists():
        folder = folder.resolve().parent
    files = sorted(folder.glob("er/[0-9]*.json"), key=lambda file: (len(file.stem), file.stem))
    meta_file, names_file = folder / "meta.json", folder / "names.json"
    if not (files and meta_file.exists()):
        raise LcwhError(
            f"{folder} is not the explorer's folder, which holds meta.json and er/<OpenML id>.json."
            " For HDF5, name the file itself."
        )
    meta = _read(meta_file, dict)
    try:
        learners, sizes = meta["learners"], np.fromiter(meta.get("anchors", SIZES), float)
        learners = [usual_name(str(learner)) for learner in learners]
    except (KeyError, TypeError, ValueError):
        raise LcwhError(f'{meta_file} must list the names under "learners" and the sizes under "anchors".') from None
    names = _read(names_file, dict) if names_file.exists() else {}
    ids = [file.stem for file in files]
    dataset_names = [str(names[key]) if names.get(key) else None for key in ids]
    return Listing(files, Axes(["error rate"], ids, learners), sizes, dataset_names)


def stage(listing: Listing, connection: DuckDBPyConnection) -> Staged:
    named = {"dataset": listing.axes.datasets, "dataset_name": np.array(listing.dataset_names, dtype=object)}
    tally = Tally(0)
    return Staged(
        _runs(listing, connection, tally),
        curves_query(connection, listing.axes),
        datasets=offer(connection, "lcdb11_datasets", named),
        summaries=f"""
            select series, slot, train_size, error * sqrt({_N_REPEATS}) as std_score, {_N_REPEATS} as n_repeats
            from lcdb11_errors unpivot (error for slot in (score_1 as "1", score_2 as "2", score_3 as "3"))""",
        tally=tally,
    )


def _table(path: Path, shape: tuple[int, ...]) -> FloatArray:
    try:
        table = np.array(_read(path, list), dtype=float)
    except (TypeError, ValueError):
        raise LcwhError(f"{path} is not an array of numbers of shape {shape}. Nothing was loaded.") from None
    if table.shape != shape:
        raise LcwhError(f"{path} has shape {table.shape}, but meta.json calls for {shape}. Nothing was loaded.")
    return table


def _runs(listing: Listing, connection: DuckDBPyConnection, tally: Tally) -> Iterator[str]:
    shape = len(listing.axes.learners), 2, len(listing.sizes), len(SPLITS)
    n_rows, errors = 0, []
    with progress("Reading", len(listing.files), "file") as advance:
        for path, series in zip(listing.files, listing.axes.series[0], strict=True):
            table = _table(path, shape)[:, :, :, None]
            columns = run_columns(series, listing.sizes, table[:, 0], tally)
            errors.append(run_columns(series, listing.sizes, table[:, 1], Tally()))
            n_rows += len(columns.pop("repeat"))
            yield offer(connection, "lcdb11_runs", columns)
            advance(1)
    offer(connection, "lcdb11_errors", {name: np.concatenate([part[name] for part in errors]) for name in errors[0]})
    if not n_rows:
        raise LcwhError(f"{listing.files[0].parent} has no scores. Nothing was loaded.")
