"""From what a user names to the sources that it stands for."""

from collections.abc import Collection, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from lcwh.errors import LcwhError
from lcwh.ingest.source import Source
from lcwh.spelling import argument, command


def sources_for(inputs: Sequence[Any], name: str | None, options: dict[str, Any]) -> list[Source]:
    if name is not None and not name.strip():
        raise LcwhError("A source's name cannot be empty.")
    if not inputs:
        if name:
            raise LcwhError(f"{argument('source')} names one source. Say which to load: lcdb, imbalance or a file.")
        return _sources_for(["lcdb"], None, {}) + _sources_for(["imbalance"], None, options)
    return [replace(source, may_replace_any=name is not None) for source in _sources_for(inputs, name, dict(options))]


def is_imbalance_study(inputs: Sequence[Any]) -> bool:
    return not inputs or (isinstance(inputs[0], str) and inputs[0] == "imbalance")


def _sources_for(inputs: Sequence[Any], name: str | None, options: dict[str, Any]) -> list[Source]:
    keyword = inputs[0] if isinstance(inputs[0], str) else None
    if keyword in ("lcdb", "imbalance") and len(inputs) > 1:
        raise LcwhError(f"{command('ingest', keyword)} takes no path. Load other sources separately.")
    if keyword == "lcdb":
        from lcwh.ingest.lcdb import lcdb_source

        _allow(options, (), keyword)
        return [lcdb_source(name or keyword)]
    if keyword == "imbalance":
        from lcwh.ingest.imbalance import Study, imbalance_sources

        _allow(options, [field.name for field in fields(Study)], keyword)
        return imbalance_sources(Study(**options), name or keyword)
    if keyword == "lcdb11":
        from lcwh.ingest.lcdb11 import lcdb11_source

        if len(inputs) != 2:
            raise LcwhError(f"{command('ingest', 'lcdb11')} takes one path: an HDF5 file, or the explorer's folder.")
        _allow(options, ("scaling", "leakage", "metadata"), keyword)
        return [lcdb11_source(Path(inputs[1]), name or keyword, **options)]
    from lcwh.ingest.files.options import Options
    from lcwh.ingest.files.source import files_source

    append = options.pop("append", False)
    _allow(options, [field.name for field in fields(Options)], "files")
    return [files_source(inputs, name, Options(**options), append)]


def _allow(options: dict[str, Any], allowed: Collection[str], target: str) -> None:
    for option in options:
        if option not in allowed:
            raise LcwhError(f"{argument(option)} does not apply to {target}. Leave it out.")
