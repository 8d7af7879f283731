"""Ten times LCDB, and the other extremes. Run: python -m benchmarks.scale [CASE...]"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from benchmarks.files import write_curves
from benchmarks.harness import lcwh, python, run, show
from lcwh.ingest.lcdb import METRICS, package_folder

# Loads a folder that is laid out like the lcdb package.
INGEST_COPY = """
import sys, pathlib, lcwh, lcwh.ingest.lcdb as lcdb
lcdb.package_folder = lambda: pathlib.Path(sys.argv[2])
lcwh.Warehouse(sys.argv[1]).ingest("lcdb")
"""
RELEASED = "188281b"
RUN_FROM = "import sys; sys.path.insert(0, sys.argv.pop(1)); from lcwh.cli import main; main()"


def tenfold(folder):
    """Each dataset ten times over, under new ids."""
    (folder / "datasets.csv").write_bytes((package_folder() / "datasets.csv").read_bytes())
    for name in (f"database-{metric}.csv" for metric in METRICS):
        rows = f"read_csv('{package_folder() / name}', all_varchar = true)"
        copies = [f"select * replace (openmlid::int + {50_000 * copy} as openmlid) from {rows}" for copy in range(10)]
        duckdb.sql(" union all ".join(copies)).write_csv(str(folder / name))
    yield "LCDB, every analysis", run(python("-c", INGEST_COPY, folder / "1.duckdb", package_folder()))
    yield "ten times LCDB, every analysis", run(python("-c", INGEST_COPY, folder / "10.duckdb", folder))


def many(folder):
    path = write_curves(folder / "many.csv", 1_000_000, 5, 1)
    yield (
        "a million curves of five points, monotonicity and plateau",
        run(lcwh(folder / "many.duckdb", "ingest", path, "--analyses", "monotonicity,plateau")),
    )


def many_in_full(folder):
    path = write_curves(folder / "many.csv", 1_000_000, 5, 1)
    yield "a million curves of five points, every analysis", run(lcwh(folder / "many.duckdb", "ingest", path))
    subprocess.run(["git", "archive", "--output", folder / "released.zip", RELEASED, "lcwh"], check=True)
    shutil.unpack_archive(folder / "released.zip", folder / "released")
    released = python("-c", RUN_FROM, folder / "released", "--db", folder / "released.duckdb", "ingest", path)
    yield "the same with 0.1.0", run(released)


def long(folder):
    path = write_curves(folder / "long.csv", 1, 100_000, 5)
    yield (
        "one curve of 100,000 points and five repeats, every analysis",
        run(lcwh(folder / "long.duckdb", "ingest", path)),
    )
    for n_sizes in (137, 5000):
        path = write_curves(folder / f"{n_sizes}.csv", 1, n_sizes, 25)
        yield (
            f"one curve of {n_sizes:,} points and 25 repeats, tests and shapes",
            run(lcwh(folder / "long.duckdb", "ingest", path, "--analyses", "tests,shapes")),
        )


if __name__ == "__main__":
    for case in (long, many, tenfold, many_in_full):
        if case.__name__ in sys.argv or len(sys.argv) == 1:
            with TemporaryDirectory() as temporary:
                timings = list(case(Path(temporary)))
            show(
                case.__name__,
                [{"input": name, "time": f"{t.seconds:.1f} s", "peak": f"{t.peak_mb:,.0f} MB"} for name, t in timings],
            )
