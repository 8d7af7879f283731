import os
import resource
import signal
import subprocess
import time

import duckdb
import numpy as np
import openpyxl
import pytest

from benchmarks.files import write_curves
from lcwh import LcwhError, Warehouse
from tests.support import Cli

STATE = """select
    (select bit_xor(hash(o.curve_id, train_size, score)) from observations as o),
    (select bit_xor(hash(m)) from curve_monotonicity as m),
    (select count(*) from sources)"""


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    cli = Cli(folder / "lcwh.duckdb")
    cli("ingest", write_curves(folder / "old.csv", 1500, 12, 10), "--analyses", "monotonicity,plateau")
    write_curves(folder / "new.csv", 1500, 13, 20)
    return folder


@pytest.fixture
def commands(template, tmp_path):
    return {
        "ingest": ["ingest", template / "new.csv", "--source", "old", "--analyses", "monotonicity"],
        "analyze": ["analyze", "--analyses", "monotonicity,tests", "--threshold-factor", "0.1"],
        "remove": ["remove", "old"],
        "measure": ["measure", "iris", "--learner", "NearestMean", "--jobs", "1", "--repeats", "3"],
        "export": ["export", "observations", "--out", tmp_path / "out"],
        "report": ["report", "--out", tmp_path / "out" / "report.html"],
    }


def restore(cli, template):
    for path in [*cli.database.parent.glob("lcwh.duckdb*"), *cli.database.parent.glob("out/[!.]*")]:
        path.unlink()
    cli.database.write_bytes((template / "lcwh.duckdb").read_bytes())
    return state(cli)


def state(cli):
    outputs = {path.name: path.stat().st_size for path in cli.database.parent.glob("out/[!.]*")}
    with Warehouse(cli.database) as warehouse:
        return warehouse._store.records(STATE), outputs


@pytest.mark.parametrize("name", ["ingest", "analyze", "remove", "measure", "export", "report"])
def test_a_stop_at_any_point_leaves_the_state_before_or_after(cli, template, commands, name):
    before, start = restore(cli, template), time.monotonic()
    cli(*commands[name])
    seconds, after = time.monotonic() - start, state(cli)
    assert before != after
    for share, stop in ((0.55, signal.SIGKILL), (0.7, signal.SIGINT), (0.85, signal.SIGKILL)):
        restore(cli, template)
        with subprocess.Popen(
            cli.command(*commands[name]), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as process:
            time.sleep(share * seconds)
            process.send_signal(stop)
        assert state(cli) in (before, after)
    if state(cli) == before:
        cli(*commands[name])
    assert state(cli) == after


@pytest.mark.parametrize("name", ["ingest", "analyze", "remove", "measure", "export", "report"])
def test_a_full_disk_changes_nothing(cli, template, commands, name):
    def leave_no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    before = restore(cli, template)
    message = cli.error(*commands[name], preexec_fn=leave_no_room, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"})
    assert "Error" in message
    assert state(cli) == before
    cli(*commands[name])


def test_ctrl_c_stops_a_query_whichever_thread_runs_it(cli, small):
    endless = "select sum(hash(range)) from range(100000000000)"
    for _ in range(5):
        with subprocess.Popen(cli.command("query", endless), stderr=subprocess.DEVNULL) as process:
            time.sleep(0.8)
            process.send_signal(signal.SIGINT)
            try:
                assert process.wait(5) != 0
            finally:
                process.kill()


def test_a_newer_format_is_refused_untouched(small, small_file):
    duckdb.connect(small.path).execute("update lcwh_format set format_version = 99").close()
    before = small.path.read_bytes()
    for attempt in (small.status, lambda: small.ingest(small_file, force=True)):
        with pytest.raises(LcwhError, match="newer lcwh"):
            attempt()
    assert small.path.read_bytes() == before


def test_no_output_replaces_the_warehouse_or_an_input(small, small_file):
    given = small_file.rename(small_file.with_name("curves.csv"))
    small.ingest(given)
    before = given.read_bytes(), small.path.read_bytes()
    for attempt in (lambda: small.export("curves", out=given.parent), lambda: small.report(small.path)):
        with pytest.raises(LcwhError, match="not overwritten"):
            attempt()
    assert (given.read_bytes(), small.path.read_bytes()) == before


@pytest.mark.parametrize("name", ["report.html", "plot.png", "plot.svg", "plot.pdf", "curves.csv", "curves.parquet"])
def test_an_output_replaces_only_a_file_of_its_own_kind(small, tmp_path, name):
    target = tmp_path / name
    write = {"report": small.report, "plot": small.plot}.get(
        target.stem, lambda _: small.export("curves", out=tmp_path, format=target.suffix[1:])
    )
    write(target)
    write(target)
    for content in [small.path.read_bytes(), *([] if target.suffix == ".csv" else [b"my notes\n"])]:
        target.write_bytes(content)
        with pytest.raises(LcwhError, match="not overwritten"):
            write(target)
        assert target.read_bytes() == content


def test_exported_names_do_not_become_formulas(warehouse, tmp_path):
    (tmp_path / "in.csv").write_text("model,n,r2\n=1+1,1,-0.5\n@x,1,-0.5\n-3,1,-0.5\n")
    warehouse.ingest(tmp_path / "in.csv", analyses=[])
    (path,) = warehouse.export("curve_points", out=tmp_path)
    cells = [line.split(",") for line in path.read_text().splitlines()[1:]]
    assert [(row[4], row[10]) for row in cells] == [("-3", "-0.5"), ("'=1+1", "-0.5"), ("'@x", "-0.5")]


@pytest.fixture(scope="module")
def oversized(tmp_path_factory):
    folder = tmp_path_factory.mktemp("oversized")
    (folder / "wide.csv").write_text((",".join(["n"] * 5000) + "\n") * 3)
    (folder / "long.csv").write_text("n,auc\n" + "".join(f"{n},0.5\n" for n in range(300_000)))
    sparse = "".join(f"{n // 2 + 1},{(n + 1) // 2},0.5\n" for n in range(50_000))
    (folder / "sparse.csv").write_text("n,seed,auc\n" + sparse)
    with (folder / "huge.json").open("wb") as file:
        file.write(b'{"n": [\n' + b"1,\n" * 10**6)
        file.truncate(10**9)
    np.savez_compressed(folder / "packed.npz", n=np.arange(1000), auc=np.zeros((1000, 150_000), np.int8))
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "n", 1
    book.save(folder / "corners.xlsx")
    lists = duckdb.sql("select range as n, list_resize([0.5], 100000, 0.5) as auc from range(100)")
    lists.write_parquet(str(folder / "lists.parquet"))
    return folder


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        (["ingest", "wide.csv"], "2,000 columns"),
        (["ingest", "huge.json"], "500 MB"),
        (["ingest", "packed.npz"], "5,000,000 rows or array entries"),
        (["ingest", "corners.xlsx"], "50,000,000 cells"),
        (["ingest", "lists.parquet"], "5,000,000 rows or array entries"),
        (["ingest", "long.csv"], "250,000"),
        (["ingest", "sparse.csv"], "25,000,000 cells"),
        (["ingest", "imbalance", "--repetitions", "1000000000"], "100 million"),
        (["measure", "iris", "--learner", "NearestMean", "--repeats", "1000000000"], "5,000,000 fits"),
    ],
)
def test_input_past_a_limit_is_refused_within_little_time_and_memory(cli, oversized, arguments, limit):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
        resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9, 2 * 10**9))

    assert limit in cli.error(*arguments, preexec_fn=cap, cwd=oversized)
