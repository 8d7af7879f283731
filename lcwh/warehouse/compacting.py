"""Giving a warehouse's free space back. DuckDB reuses it, but shrinks a file only from its end."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import duckdb

from lcwh.quoting import identifier, literal
from lcwh.warehouse.engine import Engine

# Less is not worth a copy of the rest.
_LEAST_SHARE, _LEAST_BYTES = 0.2, 4_000_000


def has_much_free_space(engine: Engine) -> bool:
    with suppress(duckdb.Error):
        engine.run("checkpoint warehouse")
        (size,) = engine.records("from pragma_database_size() where database_name = 'warehouse'")
        n_free = size["free_blocks"]
        return bool(n_free > _LEAST_SHARE * size["total_blocks"] and n_free * size["block_size"] > _LEAST_BYTES)
    return False


def draft_of(path: Path) -> Path:
    return Path(f"{path.resolve()}.compacting")


def discard_draft(path: Path) -> None:
    for suffix in ("", ".wal"):
        Path(f"{draft_of(path)}{suffix}").unlink(missing_ok=True)


def compact(engine: Engine, path: Path, options: str, let_go: Callable[[], object]) -> None:
    """Replace the file, which is attached read-only, by a tight copy. If anything fails, the file stays as it is."""
    draft, held = draft_of(path), path.stat()
    # Another name of the file would keep the old content.
    if held.st_nlink > 1:
        return
    try:
        with suppress(duckdb.Error, OSError):
            engine.run(f"attach {literal(draft)} as compacted (type duckdb, {options})")
            shutil.copymode(path, draft)
            engine.run("copy from database warehouse to compacted; checkpoint compacted")
            is_whole = _contents(engine, "compacted") == _contents(engine, "warehouse")
            engine.run("detach compacted")
            if os.name == "posix":
                os.chown(draft, held.st_uid, held.st_gid)
            else:
                # Windows replaces no open file. Elsewhere, holding it keeps other programs from writing meanwhile.
                let_go()
            if is_whole:
                draft.replace(path.resolve())
    finally:
        with suppress(duckdb.Error):
            engine.run("detach database if exists compacted")
        discard_draft(path)


def _contents(engine: Engine, database: str) -> list[object]:
    listing = """
        select schema_name, table_name, true from duckdb_tables() where database_name = $database
        union all
        select schema_name, view_name, false from duckdb_views() where database_name = $database
        order by all"""
    relations = engine.run(listing, database=database).fetchall()
    tables = [".".join(map(identifier, (database, *names))) for *names, is_table in relations if is_table]
    return [*relations, *(engine.connection.execute(f"select count(*) from {table}").fetchall() for table in tables)]
