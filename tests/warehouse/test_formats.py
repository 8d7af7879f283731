"""Warehouses that earlier releases wrote. The files are never regenerated."""

import gzip
import os
import re
from pathlib import Path

import duckdb
import pytest

from lcwh import sql
from lcwh.warehouse import schema

FORMATS = Path(__file__).with_name("formats")
ROWS = {
    "analyses": 30,
    "datasets": 5,
    "fit_failures": 3,
    "lcwh_format": 1,
    "sources": 5,
    "stored_backtests": 11,
    "stored_crossings": 2,
    "stored_curves": 11,
    "stored_fit_resamples": 400,
    "stored_fits": 187,
    "stored_forecasts": 22,
    "stored_monotonicity": 11,
    "stored_plateau_resamples": 400,
    "stored_plateaus": 11,
    "stored_repeats": 2,
    "stored_runs": 42,
    "stored_shapes": 11,
    "stored_slopes": 3,
    "stored_tests": 11,
}


@pytest.fixture
def old(warehouse):
    warehouse.path.write_bytes(gzip.decompress((FORMATS / "1.duckdb.gz").read_bytes()))
    return warehouse


def row_counts(warehouse):
    return {name: warehouse._store.records(f"select count(*) as n from {name}")[0]["n"] for name in ROWS}


def test_format_1_opens_whole_and_can_be_written_to(old, small_file):
    assert row_counts(old) == ROWS
    assert old._store.records(
        """select repeat_name, score from observations
        where source = 'runs' and learner = 'dipping' and train_size = 64 order by score"""
    ) == [{"repeat_name": "a", "score": 0.6}, {"repeat_name": "b", "score": 0.62}]
    for relation in schema.public_relations():
        old.query(f"from {relation}")
    old.ingest(small_file, source="new")
    old.analyze()
    old.remove("new")
    assert row_counts(old) == ROWS


def test_todays_tables_are_those_of_a_migrated_format_1(old, small_file, tmp_path):
    columns = (
        f"select * exclude (description) from ({schema.COLUMNS}) where relation in {sql.names('tables')} order by all"
    )
    with type(old)(tmp_path / "fresh.duckdb") as fresh:
        fresh.ingest(small_file, analyses=[])
        assert fresh._store.records(columns) == old._store.records(columns), "A change to a table needs a migration."


def test_results_that_changed_their_meaning_are_recomputed_with_the_settings_that_they_had(old):
    others = "from analyses where analysis != 'plateau' order by all"
    with duckdb.connect(old.path) as plain:
        change = "update analyses set settings = ? where source = 'runs' and analysis = ?"
        plain.execute(change, ['{"plateau_threshold": 0.5}', "plateau"])
        plain.execute(change, ['{"threshold_factor": 3, "threshold_rule": "std"}', "monotonicity"])
        plain.sql("update stored_forecasts set score = -1")
        before = plain.sql(others).fetchall()
    assert list(map(tuple, old.query(others).to_numpy())) == before
    assert old.query("from plateau_points where source = 'runs'")["plateau_size"].tolist() == [16, 16]
    thresholds = "select distinct settings ->> 'plateau_threshold' from analyses where source != 'runs'"
    assert old.query(thresholds).isna().all(axis=None)
    forecasts = old.query("from forecasts where source = 'runs'")
    assert len(forecasts) == 4
    assert forecasts["score"].between(0.7, 1).all()
    assert old.query("from curve_outlooks where source = 'runs'")["chance_of_gain"].between(0, 1).tolist() == [True] * 2
    assert len(old.query("from learner_comparisons where source = 'runs'")) == 2
    assert len(old.query("from stored_study_plateaus")) == len(old.query("from imbalance_summary")) == 2


def test_the_users_own_tables_and_views_survive(old, capsys):
    with duckdb.connect(old.path) as plain:
        plain.sql("create table notes as select 'keep' as note")
        plain.sql("create view my_curves as select learner from curves where source = 'runs'")
        plain.sql("create view curve_outlooks as select 7 as mine")
    assert old.query("from notes, own_curve_outlooks").to_numpy().tolist() == [["keep", 7]]
    assert len(old.query("from my_curves")) == 2
    assert "own_curve_outlooks" in capsys.readouterr().err


def test_the_migration_declares_every_relation_that_it_adds(old):
    with duckdb.connect(old.path, read_only=True) as plain:
        before = {name for (name,) in plain.sql("show tables").fetchall()}
    declared = re.findall(r"\w+", " ".join(re.findall("-- adds: (.*)", sql.read("migrations", "2"))))
    assert set(old.query("show tables")["name"]) - before == set(declared)


def test_a_file_that_cannot_be_written_is_read_from_a_migrated_copy(old, monkeypatch):
    before, access = old.path.read_bytes(), os.access
    monkeypatch.setattr("os.access", lambda path, mode: path != old.path and access(path, mode))
    assert len(old.query("from curve_outlooks where source = 'runs'")) == 2
    assert old.path.read_bytes() == before
