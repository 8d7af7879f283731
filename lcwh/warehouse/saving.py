"""The user's own views and tables in the warehouse."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from lcwh import sql
from lcwh.errors import LcwhError, unknown_name
from lcwh.quoting import identifier, literal
from lcwh.spelling import argument
from lcwh.warehouse import file, schema
from lcwh.warehouse.engine import Engine
from lcwh.warehouse.overview import TESTS
from lcwh.warehouse.querying import Session, check_name


def save(session: Session, path: Path, name: str, query: str, is_table: bool) -> str:
    """Gives what it was saved as: "view" or "table"."""
    check_name(name)
    if name.lower() in (*sql.names("tables"), *sql.names("views"), *TESTS) or name.lower().startswith(schema.PRIVATE):
        raise LcwhError(f'"{name}" is a name of lcwh\'s own. Choose another.')
    query = _one_select(query)
    # This reports a query that is wrong, or that is not allowed.
    with session.relation(query):
        outside = {name.lower(), *session.temporary_names()}
    if not is_table and _stands_alone(path, query, outside):
        with file.writing(path) as engine, _keeping_views_whole(engine, name):
            _replace(engine, name, "view", query, query)
        return "view"
    with _computed(session, query) as draft, file.writing(path) as engine, _keeping_views_whole(engine, name):
        engine.connection.execute(f"attach {literal(draft)} as lcwh_draft (read_only)")
        _replace(engine, name, "table", "from lcwh_draft.result", query)
    return "table"


def drop(engine: Engine, name: str) -> None:
    with _keeping_views_whole(engine, name):
        if not _drop_if_held(engine, name):
            raise unknown_name("saved view or table", name, schema.own_relations(engine))


@contextmanager
def _keeping_views_whole(engine: Engine, name: str) -> Iterator[None]:
    views = [view for view, row in schema.own_relations(engine).items() if row["kind"] == "view"]
    # On a connection of its own, since a view that is broken already would abort the transaction.
    with engine.connection.cursor() as before:
        before.execute("use warehouse")
        whole = [view for view in views if view.lower() != name.lower() and schema.answers(before, view)]
    yield
    for view in whole:
        if not schema.answers(engine.connection, view):
            raise LcwhError(f"The saved view {view} reads {name}, and would break. Change or drop {view} first.")


def _one_select(query: str) -> str:
    with duckdb.connect() as parser:
        try:
            statements = parser.extract_statements(query)
        except duckdb.ParserException as error:
            raise LcwhError(str(error).splitlines()[0]) from None
    # DuckDB splits a PIVOT into several statements, each with the whole text.
    texts = {statement.query.strip() for statement in statements} - {""}
    is_select = len(texts) == 1 and statements[-1].type == duckdb.StatementType.SELECT
    if not (is_select or (len(texts) <= 1 and "pivot" in sql.words_in(query.lower()))):
        raise LcwhError("Give one query to save, such as: from learner_prevalence where is_primary")
    return query.strip()


def _stands_alone(path: Path, query: str, outside: set[str]) -> bool:
    """Whether any DuckDB client could answer the query from the file alone, under whatever name it is attached."""
    if (outside | {"warehouse", "getvariable"}) & set(sql.words_in(query.lower())):
        return False
    with closing(Engine()) as plain, file.reading(plain, path):
        plain.connection.execute("set enable_external_access = false")
        try:
            plain.connection.execute(f"create temp view lcwh_trial as {query}")
        except duckdb.Error:
            return False
    return True


@contextmanager
def _computed(session: Session, query: str) -> Iterator[Path]:
    """A database that holds the result. Only the session knows the user's functions, and only a writer can store."""
    with TemporaryDirectory() as folder:
        draft = Path(folder, "draft.duckdb")
        session.copy_result(query, draft)
        yield draft


def _replace(engine: Engine, name: str, kind: str, definition: str, query: str) -> None:
    _drop_if_held(engine, name)
    try:
        # Not through `run`, which would define lcwh's functions.
        engine.connection.execute(f"create {kind} {identifier(name)} as {definition}")
    except duckdb.CatalogException:
        # The query answered a moment ago, and only its namesake has gone since.
        raise LcwhError(
            f"As a view, {name} reads itself through another. Save it with {argument('table', True)}."
        ) from None
    description = re.sub(r"\s+", " ", query)
    engine.connection.execute(f"comment on {kind} {identifier(name)} is {literal(f'Saved from: {description}')}")


def _drop_if_held(engine: Engine, name: str) -> bool:
    for held, row in schema.own_relations(engine).items():
        if held.lower() == name.lower():
            engine.connection.execute(f"drop {row['kind']} {identifier(held)}")
            return True
    return False
