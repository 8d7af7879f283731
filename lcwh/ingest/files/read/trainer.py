"""Runs of Hugging Face's Trainer."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lcwh.errors import LcwhError
from lcwh.ingest.files.read import formats
from lcwh.ingest.files.read.logs import holds_parameters, parameters_in
from lcwh.ingest.files.read.nested import Row
from lcwh.ingest.files.read.run import FoundRun, Run, by_moment

STATE, _RESULTS = "trainer_state.json", "all_results.json"
# Speeds and counts. The last, train_loss, is the mean over all of training, and so belongs to no epoch.
_BOOKKEEPING = re.compile(r".*(runtime|_per_second|_samples|_time|flos|tokens(_seen)?)|grad_norm|train_loss")


def trainer_runs(folders: dict[Path, list[Path]]) -> Iterator[FoundRun]:
    states: dict[Path, list[tuple[float, Path]]] = {}
    for folder, files in folders.items():
        checkpoint = re.fullmatch(r"checkpoint-(\d+)", folder.name)
        if folder / STATE in files:
            step = int(checkpoint[1]) if checkpoint else float("inf")
            states.setdefault(folder.parent if checkpoint else folder, []).append((step, folder / STATE))
        if folder / _RESULTS in files and _is_trainers(folder / _RESULTS):
            states.setdefault(folder, [])
    for folder, found in states.items():
        files = folders.get(folder, [])
        latest, final = [max(found)[1]] if found else [], [file for file in files if file.name == _RESULTS]
        state, results = (_document(paths[0]) if paths else {} for paths in (latest, final))
        with formats.unreadable(str(folder)):
            run = _run(state, results, parameters_in(files))
        yield FoundRun(folder, run, [*latest, *final, *filter(holds_parameters, files)])


def _is_trainers(results: Path) -> bool:
    """Anyone may call a file all_results.json."""
    try:
        document = _document(results)
    except LcwhError:
        return False
    is_flat = not any(isinstance(value, list | dict) for value in document.values())
    return is_flat and any(name.endswith(("_runtime", "train_samples", "eval_loss")) for name in document)


def _document(file: Path) -> Row:
    with formats.unreadable(str(file)):
        document = json.loads(formats.as_utf8(file.read_bytes()))
        if not isinstance(document, dict):
            raise LcwhError("the Trainer writes one JSON object here.")
    return document


def _run(state: Row, results: Row, parameters: Row) -> Run:
    entries = state.get("log_history") or []
    if not all(isinstance(entry, dict) for entry in entries):
        raise LcwhError("its log_history is not a list of objects.")
    # What follows the summary of training scores the model that was kept, which need not be the last.
    end = next((index for index, entry in enumerate(entries) if "train_runtime" in entry), len(entries))
    history = by_moment(map(_scores, entries[:end]))
    logged = {name for row in history for name in row}
    final = {name: value for entry in [*entries[end:], results] for name, value in _scores(entry).items()}
    if once := {name: value for name, value in final.items() if name not in logged}:
        history = [*history[:-1], (history[-1] if history else {}) | once]
    sizes = {name: value for name, value in results.items() if name == "train_samples"}
    has_ended = bool(results) or end < len(entries) or _has_stopped(state)
    return Run(parameters | (state.get("trial_params") or {}) | sizes, history, is_unfinished=not has_ended)


def _scores(entry: Row) -> Row:
    return {
        re.sub("^predict_", "test_", name): value for name, value in entry.items() if not _BOOKKEEPING.fullmatch(name)
    }


def _has_stopped(state: dict[str, Any]) -> bool:
    control = state.get("stateful_callbacks", {}).get("TrainerControl", {}).get("args", {})
    return bool(control.get("should_training_stop")) or state.get("global_step", 0) >= state.get("max_steps", 0)
