"""A warehouse gives its space back."""

import os
import signal
import stat
import struct

import duckdb
import numpy as np
import pandas as pd
import pytest

from lcwh.warehouse import compacting


@pytest.fixture
def bulky(warehouse, small_file):
    """About 12 MB, of which the small source and the user's own things lie at the end."""
    step, seed = np.indices((100, 15_000)).reshape(2, -1)
    runs = pd.DataFrame({"size": step + 1, "seed": seed, "accuracy": np.random.default_rng(0).random(len(step))})
    warehouse.ingest(runs, source="big", analyses=[])
    warehouse.ingest(small_file)
    warehouse.save("mine", "select learner from curves where source = 'runs'")
    with duckdb.connect(warehouse.path) as plain:
        plain.sql(
            "create schema notes; create table notes.kept (id integer primary key); insert into notes.kept values (7)"
        )
        plain.sql("create macro twice(x) as 2 * x; create table t (x int); create view broken as from t; drop table t")
    return warehouse


def contents(warehouse):
    queries = [
        "select * exclude (load_order) from observations where source = 'runs' order by load_order, curve_id",
        "from curve_outlooks order by curve_id",
        "select twice(id), learner from notes.kept, mine order by all",
        "select table_name, column_name, comment, is_nullable from duckdb_columns() where not internal order by all",
        "select view_name, comment from duckdb_views() where not internal order by all",
    ]
    with duckdb.connect(warehouse.path, read_only=True) as plain:
        return [plain.sql(query).fetchall() for query in queries]


def test_removing_a_source_shrinks_the_file_and_keeps_all_else(bulky, tmp_path):
    link = tmp_path / "link.duckdb"
    link.symlink_to(bulky.path)
    bulky.path.chmod(0o640)
    before, size = contents(bulky), bulky.path.stat().st_size
    type(bulky)(link).remove("big")
    assert bulky.path.stat().st_size < size / 3
    assert contents(bulky) == before
    assert link.is_symlink()
    assert stat.S_IMODE(bulky.path.stat().st_mode) == 0o640
    assert not compacting.drafts_of(bulky.path).exists()
    with duckdb.connect(bulky.path, read_only=True) as plain:
        assert plain.sql(
            "select tags['storage_version'] from duckdb_databases() where path is not null"
        ).fetchall() == [("v1.4.0+",)]


def test_a_copy_that_fails_leaves_the_warehouse_as_the_change_made_it(bulky, monkeypatch, capsys):
    def no_room(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(compacting.shutil, "copystat", no_room)
    before = contents(bulky)
    bulky.remove("big")
    assert "keeps its size: [Errno 28] No space" in capsys.readouterr().err
    assert (contents(bulky), bulky.status()["source"].tolist()) == (before, ["runs"])
    assert not compacting.drafts_of(bulky.path).exists()


def test_what_a_kill_left_is_cleared_by_the_next_change(small):
    compacting.drafts_of(small.path).mkdir()
    (compacting.drafts_of(small.path) / "draft").write_text("half a copy")
    small.analyze(analyses="plateau")
    assert not compacting.drafts_of(small.path).exists()


def test_an_access_list_survives(bulky):
    # In Linux's encoding: the owner and user 4321 may read and write, and the group may not.
    entries = [(0x01, 6, -1), (0x02, 6, 4321), (0x04, 0, -1), (0x10, 6, -1), (0x20, 0, -1)]
    access = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(bulky.path, "system.posix_acl_access", access)
    except (AttributeError, OSError):
        pytest.skip("this file system has no access lists")
    size = bulky.path.stat().st_size
    bulky.remove("big")
    assert bulky.path.stat().st_size < size / 3
    assert os.getxattr(bulky.path, "system.posix_acl_access") == access


def test_rows_that_were_deleted_among_others_count_as_free_space(warehouse, small_file):
    curve, step = np.indices((6000, 8)).reshape(2, -1)
    scores = 0.9 - 0.5**step * np.random.default_rng(0).uniform(0.2, 0.5, len(step))
    warehouse.ingest(pd.DataFrame({"dataset": curve, "size": 16 * 2**step, "accuracy": scores}), source="big")
    warehouse.ingest(small_file)
    size = warehouse.path.stat().st_size
    warehouse.remove("big")
    assert warehouse.path.stat().st_size < size / 2


def test_an_interrupted_copy_says_that_the_change_stands(bulky, monkeypatch, capsys):
    monkeypatch.setattr(compacting.shutil, "copystat", lambda *_: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        bulky.remove("big")
    assert "The change is saved" in capsys.readouterr().err
    assert bulky.status()["source"].tolist() == ["runs"]


def test_a_view_that_was_broken_before_does_not_stop_a_save_or_a_drop(bulky):
    assert bulky.save("mine", "select 1 as one") == "view"
    bulky.drop("mine")
    assert "mine" not in set(bulky.schema().iloc[:, 0])
