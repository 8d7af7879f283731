"""Runs in TensorBoard's event files, through TensorBoard's own reader."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lcwh.errors import missing_extra
from lcwh.ingest.files.headers import split_of
from lcwh.ingest.files.read.exports import scalar_name
from lcwh.ingest.files.read.logs import holds_parameters, parameters_in
from lcwh.ingest.files.read.nested import Row
from lcwh.ingest.files.read.run import FoundRun, Run, by_moment

# Lightning's placeholder, and Keras's second copy of each validation score.
_NO_SCORES = ("hp_metric", "_vs_iterations")


def holds_events(file: Path) -> bool:
    return ".tfevents." in file.name


def event_runs(folders: dict[Path, list[Path]]) -> Iterator[FoundRun]:
    writers = {folder for folder, files in folders.items() if any(map(holds_events, files))}
    runs: dict[Path, list[Path]] = {}
    for folder in sorted(writers):
        # Keras gives each split a folder, and PyTorch's add_hparams makes one that is named after the time.
        is_timed = folder.parent in writers and folder.name.replace(".", "").isdecimal()
        owner = folder.parent if split_of(folder.name) or is_timed else folder
        runs.setdefault(owner, []).extend(filter(holds_events, folders[folder]))
    for folder, files in runs.items():
        beside = list(filter(holds_parameters, folders.get(folder, [])))
        yield FoundRun(folder, _run(files, parameters_in(beside)), files + beside)


def _run(files: list[Path], parameters: Row) -> Run:
    try:
        from tensorboard.backend.event_processing.event_file_loader import EventFileLoader
        from tensorboard.util.tensor_util import make_ndarray
    except ImportError as error:
        raise missing_extra(f"Reading {files[0]}", "TensorBoard", "tensorboard") from error
    steps: dict[int, Row] = {}
    for file in files:
        # A tag's kind comes only with its first value.
        plugins: dict[str, str] = {}
        for event in EventFileLoader(str(file)).Load():
            for value in event.summary.value:
                plugin = plugins.setdefault(value.tag, value.metadata.plugin_data.plugin_name)
                if plugin == "hparams":
                    parameters = _hparams(value.metadata.plugin_data.content) | parameters
                elif plugin == "scalars" and not value.tag.endswith(_NO_SCORES):
                    row = steps.setdefault(event.step, {"step": event.step})
                    row[scalar_name(value.tag, file.parent.name)] = make_ndarray(value.tensor).item()
    return Run(parameters, by_moment(row for _, row in sorted(steps.items())))


def _hparams(content: bytes) -> dict[str, Any]:
    from tensorboard.plugins.hparams.plugin_data_pb2 import HParamsPluginData

    hparams = HParamsPluginData.FromString(content).session_start_info.hparams
    return {name: getattr(value, kind) for name, value in sorted(hparams.items()) if (kind := value.WhichOneof("kind"))}
