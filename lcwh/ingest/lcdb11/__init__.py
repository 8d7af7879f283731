"""LCDB 1.1, from one of its HDF5 files or from its explorer's JSON folder."""

from functools import partial
from pathlib import Path

from lcwh.errors import LcwhError
from lcwh.ingest.lcdb11 import explorer, hdf5
from lcwh.ingest.source import Source
from lcwh.spelling import argument


def lcdb11_source(
    path: str | Path,
    name: str = "lcdb11",
    scaling: str = "none",
    leakage: bool = False,
    metadata: str | Path | None = None,
) -> Source:
    path = Path(path).expanduser()
    folder = None if metadata is None else Path(metadata).expanduser()
    if scaling not in hdf5.SCALINGS:
        raise LcwhError(f'There is no scaling "{scaling}". Choose from: {", ".join(hdf5.SCALINGS)}.')
    if not path.exists():
        raise LcwhError(f"{path} does not exist. Name an HDF5 file of LCDB 1.1, or its explorer's JSON folder.")
    if folder is not None and not folder.is_dir():
        raise LcwhError(f"{argument('metadata')}: {folder} is not a folder. Name LCDB 1.1's metadata folder.")
    if path.is_dir():
        if scaling != "none" or leakage or folder:
            raise LcwhError(
                f"{argument('scaling')}, {argument('leakage')} and {argument('metadata')} apply to HDF5 files, and"
                f" {path} is a folder. Leave them out."
            )
        listing = explorer.survey(path)
        files, stage, axes = listing.files, partial(explorer.stage, listing), listing.axes
    else:
        selection = hdf5.survey(path, scaling, leakage, folder)
        files, stage, axes = [path], partial(hdf5.stage, selection), selection.axes
    # Hashing 3 GB would take much of the load.
    stats = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return Source(
        name,
        kind="lcdb11",
        origin=f"LCDB 1.1, from {path}",
        stage=stage,
        content_mark=str([stats, axes]),
        settings={"scaling": scaling, "leakage": bool(leakage)},
    )
