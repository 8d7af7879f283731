"""Work on several cores, in real processes."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import duckdb
import numpy as np
import pandas as pd
import psutil
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from lcwh import LcwhError, sql
from lcwh.cores import one_blas_thread
from lcwh.udfs import helpers


@pytest.fixture
def team(monkeypatch):
    monkeypatch.setenv("LCWH_CORES", "2")
    helpers.hire_helpers()
    deadline = time.monotonic() + 60
    while len(set(helpers.on_all_cores(process_id, range(8))) - {os.getpid()}) < 2:
        assert time.monotonic() < deadline
    return set(helpers.on_all_cores(process_id, range(8)))


def process_id(_):
    time.sleep(0.02)
    return os.getpid()


def square(number):
    if number < 0:
        raise LcwhError(f"{number} is negative")
    return number**2


def test_results_come_in_order_and_errors_are_raised_here(team):
    assert helpers.on_all_cores(square, range(50)) == [number**2 for number in range(50)]
    with pytest.raises(LcwhError, match="-3 is negative"):
        helpers.on_all_cores(square, [1, -3, 2])


def test_a_killed_helper_loses_no_task(team):
    for pid in team:
        psutil.Process(pid).kill()
    assert helpers.on_all_cores(square, range(9)) == [number**2 for number in range(9)]


def test_helpers_end_with_a_parent_that_is_killed(tmp_path):
    script = "from lcwh.udfs.helpers import hire_helpers; hire_helpers(); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], env=os.environ | {"LCWH_CORES": "3"}, **pipes) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children()
        parent.kill()
    assert len(children) == 3
    deadline = time.monotonic() + 60
    for child in children:
        with suppress(psutil.NoSuchProcess):
            while child.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline
                time.sleep(0.05)


def test_results_do_not_depend_on_the_number_of_cores(cli, tmp_path):
    rng = np.random.default_rng(0)
    curve, step, seed = np.indices((2600, 9, 3)).reshape(3, -1)
    runs = pd.DataFrame({"dataset": curve // 4, "learner": curve % 4, "size": 16 * 2**step, "seed": seed})
    runs["accuracy"] = 0.9 - rng.uniform(0.2, 1, 2600)[curve] * runs["size"] ** -0.4 + rng.normal(0, 0.01, len(runs))
    runs[(step < 5 + curve % 5) & (rng.random(len(runs)) < 0.95)].to_csv(tmp_path / "runs.csv", index=False)
    with duckdb.connect() as plain:
        for n_cores in "13":
            own = type(cli)(tmp_path / f"on{n_cores}.duckdb")
            own("ingest", tmp_path / "runs.csv", env=os.environ | {"LCWH_CORES": n_cores})
            plain.sql(f"attach '{own.database}' (read_only)")
        assert plain.sql("select count(*) from on3.stored_fits").fetchall() == [(2600 * 17,)]
        for table in sorted(set(sql.names("tables")) - {"sources"}):
            assert plain.sql(f"from on1.{table} except all from on3.{table}").fetchall() == [], table


def test_a_wrong_number_of_cores_is_named(cli):
    assert "LCWH_CORES must be" in cli.error("ingest", "imbalance", env=os.environ | {"LCWH_CORES": "all"})


def test_blas_has_one_thread_until_the_last_analysis_ends(monkeypatch):
    def n_threads():
        return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}

    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    with threadpool_limits(2, "blas"), ExitStack() as first, ExitStack() as second:
        first.enter_context(one_blas_thread())
        second.enter_context(one_blas_thread())
        first.close()
        assert n_threads() == {1}
        second.close()
        assert n_threads() == {2}


def test_results_do_not_depend_on_the_number_of_parts(warehouse, monkeypatch):
    curve, step, seed = np.indices((60, 6, 4)).reshape(3, -1)
    runs = pd.DataFrame({"dataset": curve // 3, "learner": curve % 3, "size": 16 * 2**step, "seed": seed})
    runs["accuracy"] = 0.9 - 0.3 * 0.6**step + np.random.default_rng(0).normal(0, 0.02, len(runs))
    warehouse.ingest(runs)
    queries = ["from curve_crossings order by all", "from curve_tests order by all"]
    whole = [warehouse.query(query) for query in queries]
    assert len(whole[0]) > 20
    monkeypatch.setattr("lcwh.warehouse.analysis._SCORES_PER_PART", 200)
    warehouse.analyze()
    for query, expected in zip(queries, whole, strict=True):
        pd.testing.assert_frame_equal(warehouse.query(query), expected)
