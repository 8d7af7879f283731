"""The warehouse's copies of the files that a source came from."""

from collections.abc import Iterator, Sequence
from functools import partial
from io import BytesIO
from itertools import groupby
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from lcwh.ingest.files.inputs import Input
from lcwh.ingest.source import offer

_PIECE_BYTES = 8 << 20


def rows_to_keep(connection: DuckDBPyConnection, inputs: Sequence[Input], uses_names: bool) -> str:
    """A query for the rows of stored_inputs."""
    rows = [
        {
            "position": position,
            "piece": piece,
            "origin": str(one.path or one.origin),
            "is_file": one.path is not None,
            "name": one.name if uses_names else "",
            "n_bytes": len(content),
            "content": pa.compress(content, "zstd", asbytes=True),
        }
        for position, one in enumerate(inputs)
        for piece, content in enumerate(_pieces(one))
    ]
    return offer(connection, "given_copies", {name: [row[name] for row in rows] for name in rows[0]})


def _pieces(one: Input) -> Iterator[bytes]:
    with BytesIO(one.content) if isinstance(one.content, bytes) else one.content.open("rb") as file:
        yield from iter(partial(file.read, _PIECE_BYTES), b"")


def kept_inputs(connection: DuckDBPyConnection, source: str) -> list[Input]:
    rows = connection.execute(
        """select position, origin, is_file, name, content, n_bytes from stored_inputs
        where source = ? order by position, piece""",
        [source],
    ).fetchall()
    return [
        Input(
            origin,
            b"".join(pa.decompress(content, n_bytes, "zstd", asbytes=True) for *_, content, n_bytes in pieces),
            Path(origin) if is_file else None,
            name,
        )
        for (_, origin, is_file, name), pieces in groupby(rows, lambda row: row[:4])
    ]
