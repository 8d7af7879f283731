"""The file's format: recognising it, creating it and describing it."""

from pathlib import Path

from lcwh import sql
from lcwh.errors import LcwhError
from lcwh.quoting import identifier, literal
from lcwh.warehouse.engine import Engine

# sql/migrations/N.sql takes a warehouse from format N - 1 to N.
FORMAT_VERSION = 1 + len(sql.names("migrations"))
_OURS = "database_name = 'warehouse' and schema_name = 'main' and not internal"


def foreign(path: Path) -> LcwhError:
    return LcwhError(f"{path} is not an lcwh warehouse, and was left untouched. Name another file with --db.")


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

    for step in range((found_version or FORMAT_VERSION) + 1, FORMAT_VERSION + 1):
        engine.run(sql.read("migrations", str(step)))
        engine.run("update lcwh_format set format_version = $step, views_digest = null", step=step)
    if found_version != FORMAT_VERSION:
        held = {name for (name,) in engine.run(f"select table_name from duckdb_tables() where {_OURS}").fetchall()}
        engine.connection.execute("".join(sql.read("tables", name) for name in sql.names("tables") if name not in held))
    if found_version is None:
        engine.run("insert into lcwh_format values ($version, null)", version=FORMAT_VERSION)
    views, glossary = "".join(sql.definitions("macros") + sql.definitions("views")), sql.glossary()
    digest = hashlib.sha256((views + glossary).encode()).hexdigest()[:32]
    if engine.run("select views_digest from lcwh_format").fetchall() != [(digest,)]:
        engine.connection.execute(views)
        _comment_columns(engine, glossary)
        engine.run("update lcwh_format set views_digest = $digest", digest=digest)


def _comment_columns(engine: Engine, glossary: str) -> None:
    import tomllib

    meanings, ours = tomllib.loads(glossary), sql.names("tables") + sql.names("views")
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
    return sorted(
        name for name in sql.names("tables") + sql.names("views") if not name.startswith(("stored_", "lcwh_"))
    )


RELATIONS = f"""
    select table_name as relation, 'table' as kind, comment as description from duckdb_tables() where {_OURS}
    union all
    select view_name, 'view', comment from duckdb_views() where {_OURS}"""
COLUMNS = f"""
    select table_name as relation, column_name as "column", lower(data_type) as type, comment as description
    from duckdb_columns() where {_OURS} order by table_name, column_index"""
