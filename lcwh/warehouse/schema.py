"""The file's format: recognising it, creating it and describing it."""

import re
from pathlib import Path
from typing import Any

import duckdb

from lcwh import sql
from lcwh.errors import LcwhError
from lcwh.feedback import notice, printable
from lcwh.quoting import identifier, literal
from lcwh.spelling import argument
from lcwh.warehouse.engine import Engine

# sql/migrations/N.sql takes a warehouse from format N - 1 to N.
FORMAT_VERSION = 1 + len(sql.names("migrations"))
# How the names of relations begin that are not meant for users.
PRIVATE = ("stored_", "lcwh_")
_OURS = "database_name = 'warehouse' and schema_name = 'main' and not internal"


def foreign(path: Path) -> LcwhError:
    return LcwhError(
        f"{path} is not an lcwh warehouse, and was left untouched. Name another file with {argument('path')}."
    )


def version(engine: Engine, path: Path) -> int | None:
    """The attached file's format version, or None if the file holds nothing at all."""
    tables = engine.run("select table_name from duckdb_tables() where database_name = 'warehouse'").fetchall()
    if ("lcwh_format",) not in tables:
        if tables or engine.run(f"from duckdb_views() where {_OURS}").fetchall():
            raise foreign(path)
        return None
    found: int = engine.run("select format_version from lcwh_format").fetchall()[0][0]
    if found > FORMAT_VERSION:
        raise LcwhError(
            f"{path} was written by a newer lcwh (format {found}; this one reads up to {FORMAT_VERSION}),"
            " and was left untouched. Upgrade lcwh."
        )
    return found


def bring_up_to_date(engine: Engine, found_version: int | None) -> None:
    import hashlib

    if found_version is None:
        engine.connection.execute(sql.read("tables", "lcwh_format"))
        engine.run("insert into lcwh_format values ($version, null)", version=FORMAT_VERSION)
    migrations = [
        sql.read("migrations", str(step + 1)) for step in range(found_version or FORMAT_VERSION, FORMAT_VERSION)
    ]
    for migration in migrations:
        _make_room(engine, _declared(migration, "adds"))
        engine.run(migration)
    tables = {name: sql.read("tables", name) for name in sql.names("tables")}
    views, glossary = "".join(sql.definitions("macros") + sql.definitions("views")), sql.glossary()
    digest = hashlib.sha256(repr([tables, views, glossary]).encode()).hexdigest()[:32]
    if engine.run("select views_digest from lcwh_format").fetchall() != [(digest,)]:
        held = {row["relation"] for row in engine.records(RELATIONS)}
        engine.connection.execute("".join(table for name, table in tables.items() if name not in held) + views)
        _comment_columns(engine, glossary)
        engine.run(
            "update lcwh_format set format_version = $now, views_digest = $digest", now=FORMAT_VERSION, digest=digest
        )
    if migrations:
        from lcwh.warehouse.analysis import run_again
        from lcwh.warehouse.loading import describe_datasets

        notice("Bringing the warehouse up to this version's format, once.")
        for row in engine.records("select source, kind from sources"):
            describe_datasets(engine, row["source"], row["kind"])
        for row in engine.records(sql.read("queries", "sources_without_errors")):
            notice(f"Load {printable(row['source'])} again for its standard errors, and its learners' usual names.")
        run_again(engine, {name for migration in migrations for name in _declared(migration, "recomputes")})


def _declared(migration: str, key: str) -> set[str]:
    return {name for line in re.findall(rf"(?m)^-- {key}: (.*)", migration) for name in line.split(", ")}


def _make_room(engine: Engine, new_names: set[str]) -> None:
    """A relation of the user's own may have a name that a later format came to use."""
    for row in engine.records(RELATIONS):
        if (name := row["relation"]).lower() in new_names:
            engine.run(f"alter {row['kind']} {identifier(name)} rename to {identifier(f'own_{name}')}")
            notice(f"Your {row['kind']} {name} is now own_{name}, since lcwh has come to use that name.")


def _comment_columns(engine: Engine, meanings: dict[str, str]) -> None:
    ours = sql.names("tables") + sql.names("views")
    columns = engine.run(f"select table_name, column_name from duckdb_columns() where {_OURS}").fetchall()
    engine.connection.execute(
        "".join(
            f"comment on column {relation}.{identifier(column)}"
            f" is {literal(meanings.get(f'{relation}.{column}') or meanings[column])};"
            for relation, column in columns
            if relation in ours
        )
    )


def public_relations() -> list[str]:
    return sorted(name for name in sql.names("tables") + sql.names("views") if not name.startswith(PRIVATE))


def own_relations(engine: Engine) -> dict[str, dict[str, Any]]:
    """The user's views and tables, each with its kind and description."""
    ours = {*sql.names("tables"), *sql.names("views")}
    return {row["relation"]: row for row in engine.records(f"{RELATIONS} order by 1") if row["relation"] not in ours}


def answers(connection: duckdb.DuckDBPyConnection, relation: str) -> bool:
    """A view does not once what it reads has gone."""
    try:
        connection.execute(f"describe {identifier(relation)}")
    except (duckdb.CatalogException, duckdb.BinderException):
        return False
    return True


RELATIONS, COLUMNS = sql.read("queries", "relations"), sql.read("queries", "columns")
