"""Putting a source into the tables, and taking one out."""

import json
from collections import Counter

from lcwh import sql
from lcwh.errors import LcwhError
from lcwh.ingest.source import Source, Tally
from lcwh.spelling import argument
from lcwh.version import __version__
from lcwh.warehouse.analysis import DATABASES
from lcwh.warehouse.engine import Engine

MAX_SIZES = 250_000


def remove(engine: Engine, name: str) -> None:
    for (key,) in engine.run("select source_key from sources where source = $name", name=name).fetchall():
        engine.run("delete from stored_runs where source_key = $key", key=key)
        for table in set(sql.names("tables")) - {"stored_runs", "lcwh_format"}:
            engine.run(f"delete from {table} where source = $name", name=name)


def load(engine: Engine, source: Source, force: bool, keeps_inputs: bool) -> None:
    """Replace whatever the warehouse holds under the source's name."""
    origin, inputs = source.origin, [str(path) for path in source.inputs]
    for held in engine.records("select kind, origin, inputs from sources where source = $name", name=source.name):
        if source.is_appended:
            origin = " + ".join(dict.fromkeys([*held["origin"].split(" + "), origin]))
            inputs = list(dict.fromkeys(held["inputs"] + inputs))
        elif held["origin"] != origin and not (force or (source.may_replace_any and held["kind"] == source.kind)):
            raise LcwhError(
                f'The source "{source.name}" already holds {held["origin"]}.'
                f" Choose another name with {argument('source')}, add to it with {argument('append', True)}, or"
                f" replace it with {argument('force', True)}."
            )
    staged = source.stage(engine.connection)
    key = engine.run("select coalesce(max(source_key), 0) + 1 from sources").fetchall()[0][0]
    remove(engine, source.name)
    engine.run(sql.read("load", "staging"))
    n_rows = 0
    for runs in staged.runs:
        inserted = engine.connection.execute(
            f"insert into stored_runs by name select {key} as source_key, * from ({runs})"
        )
        n_rows += inserted.fetchall()[0][0]
    engine.run(sql.read("load", "points"), source_key=key)
    _refuse_long_curves(engine, source)
    for table in ("curves", "datasets", "repeats", "summaries"):
        if query := getattr(staged, table):
            engine.connection.execute(f"insert into staged_{table} by name {query}")
    copies = {"stored_inputs": staged.copies()} if staged.copies and keeps_inputs else {}
    for table, query in {**staged.extras, **copies}.items():
        engine.connection.execute(f"insert into {table} by name select ? as source, * from ({query})", [source.name])
    _refuse_duplicates(engine, source, key)
    engine.run(sql.read("load", "datasets"), source=source.name)
    describe_datasets(engine, source.name, source.kind)
    engine.run(sql.read("load", "curves"), source=source.name, source_key=key)
    engine.run(
        sql.read("load", "source"),
        source=source.name,
        source_key=key,
        kind=source.kind,
        origin=origin,
        inputs=json.dumps(inputs),
        fingerprint=source.fingerprint,
        settings=json.dumps({**source.settings, **staged.settings}, sort_keys=True),
        left_out=json.dumps(_left_out(engine, source, staged.tally), sort_keys=True),
        seed=source.seed,
        n_rows=n_rows,
        version=__version__,
    )


def describe_datasets(engine: Engine, name: str, kind: str) -> None:
    if kind in DATABASES:
        from lcwh.ingest.lcdb import dataset_tables

        engine.run(sql.read("load", "openml"), source=name, **dataset_tables())


def _left_out(engine: Engine, source: Source, tally: Tally) -> Counter[str]:
    """The number of scores that were not stored, by reason. With those that were, they must make up the input."""
    ((n_in_runs, n_places, n_stored),) = engine.run(sql.read("load", "account"), source=source.name).fetchall()
    if tally.n_given is None:
        # The runs are the input, and an empty place in them is a missing score.
        n_missing = n_places - n_stored
        tally = Tally(n_in_runs + n_missing, Counter(missing=n_missing))
    n_given, left_out = tally.n_given, +tally.left_out
    if n_stored + left_out.total() != n_given:
        raise LcwhError(
            f"{source.origin} does not add up: of {n_given:,} scores, {n_stored:,} would be stored and"
            f" {left_out.total():,} left out for a known reason. This is a fault in lcwh. Nothing was loaded."
        )
    return left_out


def _refuse_long_curves(engine: Engine, source: Source) -> None:
    query = "select count(*) from staged_means group by series having count(*) > $most limit 1"
    for (n_sizes,) in engine.run(query, most=MAX_SIZES).fetchall():
        raise LcwhError(
            f"{source.origin} has a curve of {n_sizes:,} sizes, and the limit is {MAX_SIZES:,}."
            " Check the size column, or thin the curve. Nothing was loaded."
        )


def _refuse_duplicates(engine: Engine, source: Source, key: int) -> None:
    for dataset, learner, metric, size, repeat in engine.run(
        sql.read("load", "first_duplicate"), source_key=key
    ).fetchall():
        cure = f" If the files hold different learners, give {argument('learner', 'file')}." * source.is_appended
        which = "" if repeat is None else f" and repeat {repeat}"
        raise LcwhError(
            f"{source.origin} has duplicate {metric} scores of {learner} on {dataset} at size {size:.15g}{which}."
            f" Name the column that tells them apart with {argument('repeat')}, {argument('learner')} or"
            f" {argument('dataset')}, or make every row a repeat with {argument('repeat', 'row')}.{cure} Nothing was"
            " loaded."
        )
