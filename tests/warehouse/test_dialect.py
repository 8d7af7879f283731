import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
import sqlalchemy as sa

from lcwh import LcwhError


@pytest.fixture
def engine(small):
    return sa.create_engine(f"lcwh:///{small.path}")


def test_pandas_reads_queries_with_udfs_and_whole_views(engine):
    query = sa.text("select monotonicity(scores).occurrences as n from curves where learner = :name")
    assert pd.read_sql(query, engine, params={"name": "dipping"})["n"].tolist() == [1]
    assert sorted(pd.read_sql("curves", engine)["learner"]) == ["dipping", "rising"]
    assert len(pd.read_sql("select * from curves where learner like '%ing'", engine)) == 2


def test_inspection_and_reflection(engine):
    assert "learner_prevalence" in sa.inspect(engine).get_view_names()
    assert "sources" in sa.inspect(engine).get_table_names()
    metadata = sa.MetaData()
    metadata.reflect(engine, views=True)
    points = metadata.tables["curve_points"]
    assert isinstance(points.c.mean_score.type, sa.Float)
    assert points.c.mean_score.comment
    query = sa.select(points.c.train_size).where(points.c.learner == "rising", points.c.is_primary)
    with engine.connect() as connection:
        assert list(connection.scalars(query.order_by(points.c.train_size).offset(3))) == [128, 256]
    with pytest.raises(sa.exc.NoSuchTableError):
        sa.Table("nothing", metadata, autoload_with=engine)


def test_a_pending_result_survives_another_query(engine):
    with engine.connect() as connection:
        pending = connection.execute(sa.text("from range(3)"))
        connection.execute(sa.text("select 9")).all()
        assert list(pending.scalars()) == [0, 1, 2]


def test_an_idle_engine_does_not_lock_the_file(engine, cli):
    pd.read_sql("select 1", engine)
    assert "Removed" in cli("remove", "runs").stderr


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (sa.literal(7) // 2, 3),
        (sa.literal(-7) // 2, -4),
        (sa.literal(7.5) // 2, 3.0),
        (sa.literal(1) / 3, 1 / 3),
        (sa.literal(7) % 4, 3),
        (sa.cast(sa.literal("0.123456789012"), sa.Float), 0.123456789012),
        (sa.cast(sa.literal("0.123456"), sa.Numeric), 0.123456),
    ],
)
def test_arithmetic_is_pythons(engine, expression, expected):
    with engine.connect() as connection:
        found = connection.scalar(sa.select(expression))
    assert (found, isinstance(found, int)) == (expected, isinstance(expected, int))


def test_grouping_by_an_expression_with_a_parameter(engine):
    points = sa.Table("curve_points", sa.MetaData(), autoload_with=engine)
    rounded = sa.func.round(points.c.mean_score, 1)
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        for grouping in (rounded, sa.func.round(points.c.mean_score, 1)):
            query = sa.select(rounded, sa.func.count()).group_by(grouping).order_by(rounded)
            assert connection.execute(query).all() == [(0.5, 2), (0.6, 2), (0.7, 1), (0.8, 3), (0.9, 2)]


def test_connections_close_in_any_order_and_thread(engine, cli):
    first, second, third = (engine.connect() for _ in range(3))
    first.close()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(second.close).result()
    assert third.scalar(sa.text("select count(*) from curves")) == 2
    third.close()
    cli("remove", "runs")


def test_other_readers_do_not_drop_a_connections_lock(engine, small):
    write = [sys.executable, "-c", "import duckdb, sys; duckdb.connect(sys.argv[1])", small.path]
    with engine.connect():
        small.query("from curves")
        small.path.read_bytes()
        assert b"lock" in subprocess.run(write, capture_output=True).stderr
        with pytest.raises(LcwhError, match="another connection in this process"):
            small.remove("runs")
    subprocess.run(write, check=True)
