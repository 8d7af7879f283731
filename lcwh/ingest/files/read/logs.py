"""Runs with a CSV log, as Keras's and Lightning's CSVLogger write it, and the parameters saved beside any run."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from lcwh.errors import LcwhError
from lcwh.ingest.files.headers import counts_progress, is_data_size
from lcwh.ingest.files.read import formats
from lcwh.ingest.files.read.nested import Row, dotted
from lcwh.ingest.files.read.run import FoundRun, Run, by_moment

LOG_SUFFIXES = (".csv", ".tsv", ".log")
_PARAMETER_FILE = re.compile(r"(hparams|params|hyperparameters|config|args)\.(json|ya?ml)")
_HEADER_BYTES = 1 << 16


def holds_parameters(file: Path) -> bool:
    return bool(_PARAMETER_FILE.fullmatch(file.name))


def parameters_in(files: Sequence[Path]) -> Row:
    parameters: Row = {}
    for file in filter(holds_parameters, files):
        with formats.unreadable(str(file)):
            text = formats.as_utf8(file.read_bytes()).decode()
            document = json.loads(text) if file.suffix == ".json" else _from_yaml(text)
        parameters |= dotted(document) if isinstance(document, dict) else {}
    return parameters


def _from_yaml(text: str) -> object:
    import yaml

    try:
        # This loader takes every value as text, and builds none of the Python objects that Lightning tags.
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise LcwhError(str(error)) from error


def logged_runs(folders: dict[Path, list[Path]]) -> Iterator[FoundRun]:
    """A folder is a run if it has one log. Several logs in one folder are files like any others."""
    logs = {folder: list(filter(_is_log, files)) for folder, files in folders.items()}
    usual_names = {log.name for found in logs.values() for log in found}
    for folder, files in folders.items():
        sources = list(filter(holds_parameters, files))
        # A run that died early has left an empty log, or only Lightning's parameters.
        empty = [file for file in files if file.name in usual_names and not file.stat().st_size]
        has_died = "metrics.csv" in usual_names and [file.name for file in files] == ["hparams.yaml"]
        if len(logs[folder]) == 1:
            (log,) = logs[folder]
            yield FoundRun(log, _run(log, parameters_in(files)), [log, *sources])
        elif not logs[folder] and (empty or has_died):
            yield FoundRun(empty[0] if empty else folder / "metrics.csv", Run({}, []), empty + sources)


def _is_log(file: Path) -> bool:
    """It counts epochs or steps, and leaves the size to the run."""
    if file.suffix.lower() not in LOG_SUFFIXES:
        return False
    with file.open("rb") as opened:
        header = opened.readline(_HEADER_BYTES)
    # Frameworks write their logs in UTF-8.
    names = [name.strip('" \r\n') for name in re.split(r"[,;\t]", header.decode("utf-8-sig", errors="replace"))]
    is_export = "Wall time" in names or any(name.endswith("__MIN") for name in names)
    is_of_many_runs = any(is_data_size(name) for name in names)
    return any(map(counts_progress, names)) and not is_export and not is_of_many_runs


def _run(log: Path, parameters: Row) -> Run:
    content = log.read_bytes()
    whole_lines, _, last_line = content.rpartition(b"\n")
    is_cut_off = bool(last_line.strip()) and last_line.count(b",") < whole_lines.partition(b"\n")[0].count(b",")
    with formats.unreadable(str(log)):
        (part,) = formats.read_file(whole_lines if is_cut_off else content)
    names = [column.name.strip() for column in part.columns]
    cells = zip(*(column.values.to_pylist() for column in part.columns), strict=True)
    rows = [dict(zip(names, row, strict=True)) for row in cells]
    # Lightning gives training and validation a row each. Elsewhere two rows of one epoch are two things, such as folds.
    is_lightnings = log.name == "metrics.csv" and "step" in names and any(None in row.values() for row in rows)
    return Run(parameters, by_moment(rows) if is_lightnings else rows, is_unfinished=is_cut_off)
