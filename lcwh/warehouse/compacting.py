"""Giving a warehouse's free space back. DuckDB reuses it, but shrinks a file only from its end."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import duckdb

from lcwh import sql
from lcwh.feedback import notice, printable
from lcwh.quoting import identifier, literal
from lcwh.warehouse.engine import Engine
from lcwh.warehouse.interrupts import interruptible

# Less is not worth a copy of the rest.
_LEAST_SHARE, _LEAST_BYTES = 0.2, 4_000_000


def has_much_free_space(engine: Engine) -> bool:
    with suppress(duckdb.Error):
        engine.run("checkpoint warehouse")
        (size,) = engine.records("from pragma_database_size() where database_name = 'warehouse'")
        n_free = size["free_blocks"] + size["used_blocks"] * _deleted_share(engine)
        return bool(n_free > _LEAST_SHARE * size["total_blocks"] and n_free * size["block_size"] > _LEAST_BYTES)
    return False


def _deleted_share(engine: Engine) -> float:
    """Of the cells in the file. Deleted rows stay there while they share a block with others."""
    counts = " union all ".join(f"select '{name}', count(*) from {name}" for name in sql.names("tables"))
    query = f"""
        select coalesce(sum((estimated_size - n_rows) * column_count), 0), sum(estimated_size * column_count)
        from duckdb_tables() left join ({counts}) as counts (table_name, n_rows) using (table_name)
        where database_name = 'warehouse' and schema_name = 'main'"""
    ((n_deleted, n_cells),) = engine.run(query).fetchall()
    return float(n_deleted / n_cells)


def drafts_of(path: Path) -> Path:
    return Path(f"{path.resolve()}.compacting")


def discard_draft(path: Path) -> None:
    shutil.rmtree(drafts_of(path), ignore_errors=True)


def compact(engine: Engine, path: Path, options: str, let_go: Callable[[], object]) -> None:
    """Replace the file, which is attached read-only, by a tight copy. If anything fails, the file stays as it is."""
    # Another name of the file would keep the old content.
    if path.stat().st_nlink > 1:
        return
    try:
        _replace_by_copy(engine, path, options, let_go)
    except (duckdb.Error, OSError) as error:
        notice(f"The change is saved, but the file keeps its size: {printable(str(error).splitlines()[0])}")
    except KeyboardInterrupt:
        notice("The change is saved. The next one will give the free space back.")
        raise
    finally:
        with suppress(duckdb.Error):
            engine.run("detach database if exists compacted")
        discard_draft(path)


def _replace_by_copy(engine: Engine, path: Path, options: str, let_go: Callable[[], object]) -> None:
    # In a private folder, so that nobody opens the copy before it has the file's permissions.
    drafts_of(path).mkdir(mode=0o700)
    draft, held = drafts_of(path) / "draft", path.stat()
    engine.run(f"attach {literal(draft)} as compacted (type duckdb, {options})")
    with interruptible(engine.connection):
        engine.run("copy from database warehouse to compacted; checkpoint compacted")
    if _contents(engine, "compacted") != _contents(engine, "warehouse"):
        raise OSError("its copy came out incomplete.")
    engine.run("detach compacted")
    if os.name == "posix":
        os.chown(draft, held.st_uid, held.st_gid)
    else:
        # Windows replaces no open file. Elsewhere, holding it keeps other programs from writing meanwhile.
        let_go()
    shutil.copystat(path, draft)
    if _attributes(draft) != _attributes(path):
        raise OSError("its copy could not be given the same permissions.")
    draft.replace(path.resolve())


def _attributes(path: Path) -> dict[str, bytes]:
    """Linux keeps access lists among them."""
    with suppress(AttributeError, OSError):
        return {name: os.getxattr(path, name) for name in os.listxattr(path)}
    return {}


def _contents(engine: Engine, database: str) -> list[object]:
    listing = """
        select schema_name, table_name, true from duckdb_tables() where database_name = $database
        union all
        select schema_name, view_name, false from duckdb_views() where database_name = $database
        order by all"""
    relations = engine.run(listing, database=database).fetchall()
    tables = [".".join(map(identifier, (database, *names))) for *names, is_table in relations if is_table]
    return [*relations, *(engine.connection.execute(f"select count(*) from {table}").fetchall() for table in tables)]
