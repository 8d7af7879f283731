"""What a user names or hands over, as a list of files and runs."""

import glob
import hashlib
import json
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import numpy as np

from lcwh.errors import LcwhError
from lcwh.ingest.files import limits
from lcwh.ingest.files.read import folders, formats, run
from lcwh.ingest.files.read.formats import unreadable
from lcwh.ingest.files.read.logs import LOG_SUFFIXES
from lcwh.metrics import metric_of, words_of

STDIN, IN_MEMORY = "stdin", "the data"


@dataclass(frozen=True)
class Input:
    """A file, a run, or what came from a pipe or from memory."""

    # What messages call it.
    origin: str
    content: Path | bytes
    path: Path | None = None
    # What tells its rows from those of other inputs.
    name: str = ""
    # Those that it was read from.
    files: Sequence[Path] = ()

    @property
    def is_run(self) -> bool:
        return isinstance(self.content, bytes) and self.content.startswith(run.MARK)

    def read(self) -> bytes:
        return self.content if isinstance(self.content, bytes) else formats.content_of(self.content)

    @cached_property
    def digest(self) -> bytes:
        if isinstance(self.content, bytes):
            return hashlib.sha256(self.content).digest()
        with self.content.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()


def inputs_from(given: Sequence[Any]) -> list[Input]:
    if given and all(isinstance(one, str | os.PathLike) and Path(one).expanduser().is_dir() for one in given):
        return named(_in_folders([Path(one).expanduser() for one in given]))
    return named([found for one in given for found in _expand(one)])


def named(inputs: Sequence[Input]) -> list[Input]:
    """A file's name is its path from the folder that holds them all, without its suffix."""
    paths = [one.path for one in inputs if one.path]
    root = Path(os.path.commonpath([path.parent for path in paths])) if paths else Path()
    return [
        replace(one, name=name_within(root, one.path, one.is_run) if one.path else _name_in_memory(one, position))
        for position, one in enumerate(inputs, start=1)
    ]


def name_within(root: Path, path: Path, is_run: bool = False) -> str:
    is_folder = is_run and path.suffix not in LOG_SUFFIXES
    return (path.parent.relative_to(root) / (path.name if is_folder else path.stem)).as_posix()


def _name_in_memory(one: Input, position: int) -> str:
    return STDIN if one.origin == STDIN else f"data {position}"


def _expand(given: Any) -> list[Input]:
    if not isinstance(given, str | os.PathLike):
        with unreadable(IN_MEMORY):
            return [Input(IN_MEMORY, _as_bytes(given))]
    if given == "-":
        return [Input(STDIN, sys.stdin.buffer.read())]
    path = Path(given).expanduser()
    if path.is_dir():
        return _in_folders([path])
    if path.exists() and not path.is_file():
        # A pipe can be read only once.
        return [Input(STDIN, path.read_bytes())]
    matches = [path] if path.exists() else list(map(Path, sorted(glob.glob(str(path), recursive=True))))  # noqa: PTH207
    if files := [match for match in matches if match.is_file()]:
        return [one for file in files for one in list(map(_input, folders.runs_in(file))) or [_input(file)]]
    return _in_folders(matches or [path])


def _in_folders(paths: list[Path]) -> list[Input]:
    if found := folders.contents(paths):
        return list(map(_input, found))
    raise LcwhError(
        f"There is no file to read at {paths[0]}. Give a file, a folder, or one of: lcdb, imbalance, lcdb11."
    )


def _input(found: Path | run.FoundRun) -> Input:
    if isinstance(found, Path):
        return Input(str(found), found, found.resolve(), files=[found.resolve()])
    files = [file.resolve() for file in found.files]
    return Input(str(found.path), found.run.to_bytes(), found.path.resolve(), files=files)


def _as_bytes(data: Any) -> bytes:
    """JSON for lists and arrays, and Parquet for tables."""
    if isinstance(data, bytes):
        return data
    if type(data).__name__ == "LearningCurveDisplay":
        data = _displayed(data)
    if isinstance(data, tuple):
        data = dict(zip(formats.SKLEARN_ARRAYS, data, strict=False))
    if isinstance(data, dict | list):
        return json.dumps(data, default=_listed).encode()
    if not hasattr(data, "__arrow_c_stream__"):
        raise LcwhError(f"Cannot read a {type(data).__name__}. Give a path, a data frame or learning_curve's tuple.")
    # A DuckDB relation would take any other name for that of a column.
    if hasattr(type(data), "reset_index"):
        data = data.reset_index(drop=type(data.index).__name__ == "RangeIndex" and data.index.name is None)
        data = data.rename(columns=lambda name: " ".join(map(str, name)) if isinstance(name, tuple) else str(name))
    else:
        import pyarrow as pa

        data = pa.table(data)
    with duckdb.connect() as connection:
        return parquet_of(connection.register("frame", data).table("frame"))


def parquet_of(rows: duckdb.DuckDBPyRelation) -> bytes:
    with TemporaryDirectory() as scratch:
        copy = Path(scratch, "rows.parquet")
        rows.write_parquet(str(copy))
        return copy.read_bytes()


def _displayed(display: Any) -> dict[str, Any]:
    """It holds the scores as the scorer gave them, though its name for them may be that of their negation."""
    arrays = {name: getattr(display, name) for name in formats.SKLEARN_ARRAYS[:3]}
    name = "_".join(words_of(display.score_name or "")).removeprefix("negative_")
    metric = metric_of(name)
    if metric is None:
        return arrays
    is_negated = not metric.higher_is_better and not (np.asarray(display.test_scores) > 0).any()
    return arrays | {"metric": f"neg_{name}" if is_negated else name}


def _listed(array: Any) -> Any:
    if not hasattr(array, "tolist"):
        raise LcwhError(f"it holds a {type(array).__name__}, which is neither a number, text, a list nor an array.")
    limits.check_values(getattr(array, "size", 1))
    return array.tolist()
