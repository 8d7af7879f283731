"""What a user names or hands over, as a list of files."""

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

from lcwh.errors import LcwhError
from lcwh.ingest.files import formats, limits
from lcwh.ingest.files.table import unreadable

STDIN, IN_MEMORY = "stdin", "the data"


@dataclass(frozen=True)
class Input:
    """A file, or what came from a pipe or from memory."""

    # What messages call it.
    origin: str
    content: Path | bytes
    path: Path | None = None
    # What tells its rows from those of other inputs.
    name: str = ""

    @cached_property
    def digest(self) -> bytes:
        if isinstance(self.content, bytes):
            return hashlib.sha256(self.content).digest()
        with self.content.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()


def inputs_from(given: Sequence[Any]) -> list[Input]:
    return named([found for one in given for found in _expand(one)])


def named(inputs: Sequence[Input]) -> list[Input]:
    """A file's name is its path from the folder that holds them all, without its suffix."""
    paths = [one.path for one in inputs if one.path]
    root = Path(os.path.commonpath([path.parent for path in paths])) if paths else Path()
    return [
        replace(one, name=name_within(root, one.path) if one.path else _name_in_memory(one, position))
        for position, one in enumerate(inputs, start=1)
    ]


def name_within(root: Path, path: Path) -> str:
    return (path.parent.relative_to(root) / path.stem).as_posix()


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
        found = [
            file
            for file in sorted(path.rglob("*"))
            if file.suffix.lower() in formats.SUFFIXES and file.is_file()
            if not any(part.startswith((".", "~$", "__")) for part in file.relative_to(path).parts)
        ]
    elif path.is_file():
        found = [path]
    elif path.exists():
        # A pipe can be read only once.
        return [Input(STDIN, path.read_bytes())]
    else:
        found = [file for match in sorted(glob.glob(str(path), recursive=True)) if (file := Path(match)).is_file()]  # noqa: PTH207
    if not found:
        raise LcwhError(
            f"There is no file to read at {given}. Give a file, a folder, or one of: lcdb, imbalance, lcdb11."
        )
    return [Input(str(file), file, file.resolve()) for file in found]


def _as_bytes(data: Any) -> bytes:
    """JSON for lists and arrays, and Parquet for tables."""
    if isinstance(data, bytes):
        return data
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
    with duckdb.connect() as connection, TemporaryDirectory() as scratch:
        copy = Path(scratch, "data.parquet")
        connection.register("frame", data).table("frame").write_parquet(str(copy))
        return copy.read_bytes()


def _listed(array: Any) -> Any:
    if not hasattr(array, "tolist"):
        raise LcwhError(f"it holds a {type(array).__name__}, which is neither a number, text, a list nor an array.")
    limits.check_values(getattr(array, "size", 1))
    return array.tolist()
