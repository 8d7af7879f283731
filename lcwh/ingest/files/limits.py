"""How large an input may be. A compressed file is judged by what it expands to, before it is expanded."""

import re
from math import prod
from zipfile import ZipFile

from lcwh.errors import LcwhError

MAX_COLUMNS = 2000
# These hold for the formats that pass through Python's memory: JSON, xlsx, npz and columns of lists.
MAX_BYTES, MAX_VALUES, MAX_CELLS = 500_000_000, 5_000_000, 50_000_000
_CURE = "Save it as CSV or Parquet, with a row per score."


def check_bytes(n_bytes: int) -> None:
    if n_bytes > MAX_BYTES:
        raise LcwhError(f"this format is read up to {MAX_BYTES // 10**6} MB, once expanded. {_CURE}")


def check_values(n_values: int) -> None:
    if n_values > MAX_VALUES:
        raise LcwhError(f"it expands to more than {MAX_VALUES:,} rows or array entries. {_CURE}")


def check_cells(n_cells: int) -> None:
    if n_cells > MAX_CELLS:
        raise LcwhError(f"it expands to more than {MAX_CELLS:,} cells, the empty ones included. {_CURE}")


def check_archive(archive: ZipFile) -> None:
    check_bytes(sum(member.file_size for member in archive.infolist()))
    names = archive.namelist()
    check_values(sum(_n_entries(archive, name) for name in names if name.endswith(".npy")))
    check_cells(sum(_n_cells(archive.read(name)) for name in names if re.fullmatch(r"xl/worksheets/.*\.xml", name)))


def _n_entries(archive: ZipFile, name: str) -> int:
    from numpy.lib import format as npy

    with archive.open(name) as file:
        read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
        # An empty axis would hide the others, which still become that many lists.
        return prod(max(length, 1) for length in read_header(file)[0])


def _n_cells(sheet: bytes) -> int:
    """Up to the farthest cell that holds something, since a sheet is read as a full rectangle."""
    n_rows, last_letters = 0, b""
    for cell in re.finditer(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>', sheet):
        n_rows = max(n_rows, int(cell[2]))
        last_letters = max(last_letters, cell[1].rjust(3, b"@"))
    return n_rows * sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(last_letters)))
