import pandas as pd
import pytest

from lcwh import LcwhError, Warehouse


@pytest.mark.parametrize(
    "statement",
    [
        "delete from sources",
        "drop view curves",
        "create table mine as select 1",
        "copy (select 1) to '{folder}/new.csv'",
        "copy (pivot curves on learner using count(*)) to '{folder}/new.csv'",
        "with a as (select 1), b as materialized (copy (select 1) to '{folder}/new.csv') select 1",
        "with a as (copy (pivot curves on learner using count(*)) to '{folder}/new.csv') select 1",
        "create temp view v as with a as (copy (select 1) to '{folder}/new.csv') select 1; from v",
        "explain analyze copy (select 1) to '{folder}/new.csv'",
        "explain (analyze, format json) /* select */ copy (pivot curves on learner) to '{folder}/new.csv'",
        "select 1; attach '{folder}/new.duckdb'",
        "set enable_profiling = 'json'; set profiling_output = '{folder}/new.json'; select 1",
        "pragma profiling_output = '{folder}/new.json'",
        "set global \"log_query_path\" = '{folder}/new.log'; select 1",
        "set temp_directory = '{folder}/spill'",
        "from enable_logging(storage = 'file', storage_path = '{folder}/logs')",
        "from system.main.\"Enable_Logging\" /* é */ (storage = 'file', storage_path = '{folder}/logs')",
        "from query('from enable_' || 'logging(storage = ''file'', storage_path = ''{folder}/logs'')')",
        "create persistent secret mine (type http)",
        "drop persistent secret mine",
        "use memory",
    ],
)
def test_queries_write_nothing(small, tmp_path, monkeypatch, statement):
    monkeypatch.setenv("HOME", str(tmp_path))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(LcwhError, match="read-only"):
        small.query(statement.format(folder=tmp_path))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("query", "n_rows"),
    [
        ("from '{file}'", 20),
        ("from read_csv('{file}') limit 3", 3),
        ("pivot curves on learner using max(n_points) group by source", 1),
        ("with c (a, b) as (select source, learner from curves), d as (from c) pivot d on b using count(*)", 1),
        ("create temp table t as pivot curves on learner using count(*) group by source; from t", 1),
        ("create temp macro twice(x) as (2 * x); select twice(1)", 1),
        ('select count(*) over w as "copy (" from curves window w as (partition by source)', 2),
        ("set variable k = 3; set threads to 1; from range(getvariable('k'))", 3),
        ("select 'enable_logging()' -- copy (x) to 'y'", 1),
        ("explain analyze from curves", 1),
        ("describe select 1", 1),
        ("with checkpoint (step) as (values (1)) from checkpoint", 1),
        ("summarize select 1", 1),
    ],
)
def test_what_only_reads_is_allowed(small, small_file, query, n_rows):
    assert len(small.query(query.format(file=small_file))) == n_rows


def test_a_querys_state_lasts_and_reaches_no_write(small, small_file, tmp_path):
    small.query("create temp table observations as from observations limit 0")
    small.query("create temp table sources as select 1 as source")
    small.query("create temp macro favg(x) as min(x)")
    small.query("set default_order = 'desc'")
    assert small.query("from observations").empty
    small.ingest(small_file, force=True)
    small.analyze()
    assert small.status()["source"].tolist() == ["runs"]
    with Warehouse(tmp_path / "clean.duckdb") as clean, Warehouse(small.path) as reopened:
        clean.ingest(small_file)
        for view in ("curves", "curve_tests", "forecasts"):
            query = f"from {view} order by all"
            pd.testing.assert_frame_equal(reopened.query(query), clean.query(query))


def test_a_failed_write_leaves_the_warehouse_usable(small, small_file):
    with pytest.raises(LcwhError, match="threshold rule"):
        small.analyze(threshold_rule="median")
    small.analyze()
    assert small.query("select monotonicity([1, 0, 1]).occurrences as n")["n"].tolist() == [1]
