"""What a folder holds: runs, or files of curves."""

from collections.abc import Sequence
from pathlib import Path

from lcwh.errors import LcwhError
from lcwh.feedback import counted, notice, printable
from lcwh.ingest.files.columns import listing
from lcwh.ingest.files.headers import is_data_size
from lcwh.ingest.files.read import events, formats, logs, mlflow_store, trainer
from lcwh.ingest.files.read.run import FoundRun
from lcwh.metrics import metric_of

# Larger files beside a run are predictions or data.
_SUMMARY_BYTES = 1 << 20


def contents(folders: Sequence[Path]) -> Sequence[Path | FoundRun]:
    """The folders are taken together, since a run that died is known only by its likeness to the others."""
    files = [file for folder in folders for file in _files_in(folder)]
    experiments = mlflow_store.experiment_folders(files)
    databases = [file for file in files if file.name == "mlflow.db"]
    stores = {experiment.parent for experiment in experiments} | {file.parent / "mlruns" for file in databases}
    outside = [file for file in files if stores.isdisjoint(file.parents)]
    tables = [file for file in outside if file.suffix.lower() in formats.SUFFIXES]

    trained = list(trainer.trainer_runs(_by_folder(outside)))
    outside = _not_within([found.path for found in trained], outside)
    logged = list(logs.logged_runs(_by_folder(outside)))
    if not (trained or logged or experiments or databases or any(map(events.holds_events, outside))):
        return tables
    used = {file for found in logged for file in found.files}
    others = [file for file in sorted(set(tables) & set(outside) - used) if not logs.holds_parameters(file)]
    if summaries := list(filter(_holds_curves, others)):
        notice(printable(f"Reading {listing(summaries, 3)}, and not the runs beside."))
        return summaries
    is_one_of_several_tables = others and not trained and [found.path.parent for found in logged] == list(folders)
    if is_one_of_several_tables:
        return tables
    if others:
        notice(printable(f"Passed over {counted(len(others), 'file')} beside the runs: {listing(others, 3)}."))

    # A framework that logs to a file often logs to a tracker as well, so only the first of these counts.
    unlogged = _not_within([found.path.parent for found in logged], outside)
    runs = sorted([*trained, *logged, *events.event_runs(_by_folder(unlogged))], key=lambda found: found.path)
    runs = runs or [run for database in databases for run in mlflow_store.database_runs(database)]
    return runs or [run for experiment in experiments for run in mlflow_store.folder_runs(experiment)]


def runs_in(file: Path) -> list[FoundRun]:
    """Those of a file that is no table, and holds runs by itself."""
    if mlflow_store.is_database(file):
        return mlflow_store.database_runs(file)
    alone = {file.parent: [file]}
    return [*events.event_runs(alone), *trainer.trainer_runs(alone if file.name == trainer.STATE else {})]


def _files_in(folder: Path) -> list[Path]:
    return [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file() and not any(part.startswith((".", "~$", "__")) for part in file.relative_to(folder).parts)
    ]


def _by_folder(files: Sequence[Path]) -> dict[Path, list[Path]]:
    folders: dict[Path, list[Path]] = {}
    for file in files:
        folders.setdefault(file.parent, []).append(file)
    return folders


def _not_within(folders: Sequence[Path], files: Sequence[Path]) -> list[Path]:
    taken = set(folders)
    return [file for file in files if taken.isdisjoint(file.parents)]


def _holds_curves(file: Path) -> bool:
    """Whether it has both sizes and scores."""
    if file.stat().st_size > _SUMMARY_BYTES:
        return False
    try:
        with formats.unreadable(str(file)):
            parts = formats.read_file(file.read_bytes())
    except LcwhError:
        return False
    names = [column.name for part in parts for column in part.columns if column.is_numeric]
    return any(map(is_data_size, names)) and any(map(metric_of, names))
