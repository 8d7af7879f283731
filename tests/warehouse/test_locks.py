import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

from lcwh import Warehouse
from lcwh.warehouse.locks import READER_PATIENCE_SECONDS


def all_at_once(cli, commands):
    with ThreadPoolExecutor(len(commands)) as pool:
        return list(pool.map(lambda arguments: cli.attempt(*arguments), commands))


def test_a_job_array_creates_one_source_and_loses_nothing(cli, tmp_path):
    for job in range(16):
        (tmp_path / f"job{job}.csv").write_text(f"n,seed,auc\n10,{job},0.{job + 10}\n20,{job},0.{job + 50}\n")
    options = ["--source", "study", "--append", "--analyses", "monotonicity"]
    results = all_at_once(cli, [["ingest", tmp_path / f"job{job}.csv", *options] for job in range(16)])
    assert [result.stderr for result in results if result.returncode] == []
    assert cli.rows("select repeat_counts from curves") == [{"repeat_counts": [16, 16]}]


def test_writers_that_fail_while_creating_cost_the_others_nothing(cli, tmp_path):
    for job in range(8):
        (tmp_path / f"job{job}.csv").write_text("n,auc\n1,0.5\n" + ("2,bad\n" if job % 2 else ""))
    results = all_at_once(cli, [["ingest", tmp_path / f"job{job}.csv", "--analyses", "plateau"] for job in range(8)])
    assert [result.returncode for result in results] == [0, 1] * 4
    assert [row["source"] for row in cli.rows("from sources order by source")] == ["job0", "job2", "job4", "job6"]


def test_parallel_measures_all_survive(cli):
    learners = ["BernoulliNB", "DecisionTreeClassifier", "NearestMean"]
    options = ["--sizes", "20,40", "--repeats", 2, "--jobs", 1]
    results = all_at_once(cli, [["measure", "iris", "--learner", name, *options] for name in learners])
    assert [result.returncode for result in results] == [0, 0, 0]
    assert [row["learner"] for row in cli.rows("from curves where is_primary order by learner")] == learners


def test_readers_and_writers_queue_behind_a_long_write(cli, small):
    with small._store.writing():
        waiting = [
            subprocess.Popen(cli.command(*arguments), stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True)
            for arguments in (["status"], ["analyze"])
        ]
        for process in waiting:
            assert "Waiting for another lcwh job" in process.stderr.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            waiting[0].wait(READER_PATIENCE_SECONDS + 0.5)
    assert [process.wait() for process in waiting] == [0, 0]


def test_a_writer_waits_for_another_program_and_names_it(cli, small):
    with duckdb.connect(cli.database):
        process = subprocess.Popen(cli.command("remove", "runs"), stderr=subprocess.PIPE, text=True)
        assert f"PID {os.getpid()}" in process.stderr.readline()
    assert process.wait() == 0


def test_threads_share_a_warehouse_or_a_file(warehouse):
    def work(job):
        with Warehouse(warehouse.path) as own:
            used = warehouse if job % 2 else own
            used.ingest({"n": [1, 2, 3], "auc": [0.5, 0.4, job / 10]}, source=f"job{job}", analyses="monotonicity")
            return used.query(f"select list_max(scores), monotonicity(scores) from curves where source = 'job{job}'")

    with ThreadPoolExecutor(6) as pool:
        assert [found.iloc[0, 0] for found in pool.map(work, range(4, 10))] == [0.5, 0.5, 0.6, 0.7, 0.8, 0.9]
    assert len(warehouse.status()) == 6
