"""The commands on LCDB against their baselines. Run: python -m benchmarks.pipeline"""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import BASELINES, lcwh, peak_with_helpers, python, race, run, show, versus
from lcwh.ingest.lcdb import package_folder
from lcwh.warehouse.schema import public_relations


def main(folder):
    scratch, full = folder / "scratch.duckdb", folder / "full.duckdb"

    def afresh(*commands):
        return race(*commands, before=lambda: scratch.unlink(missing_ok=True))

    script = python(BASELINES / "pandas_heuristic.py", 0.5)
    copy = python(BASELINES / "duckdb_copy.py", scratch, package_folder() / "database-*.csv")
    loop = python(BASELINES / "sklearn_imbalance.py")
    bare = python("-c", "import duckdb")
    run(lcwh(full, "ingest"))
    print(f"The full warehouse takes {full.stat().st_size / 1e6:.0f} MB.")

    scratch.unlink(missing_ok=True)
    print(f"The ingest and its helpers peak at {peak_with_helpers(lcwh(scratch, 'ingest')):,.0f} MB together.")

    quick, by_script = afresh(lcwh(scratch, "ingest", "lcdb", "--analyses", "monotonicity"), script)
    default, everything, by_copy = afresh(lcwh(scratch, "ingest"), lcwh(scratch, "ingest", "lcdb", "--all"), copy)
    simulate, by_loop = lcwh(scratch, "ingest", "imbalance"), run(loop)
    study, analysed_study = afresh([*simulate, "--analyses", "monotonicity"], simulate)
    analyze = lcwh(full, "analyze", "--analyses", "monotonicity", "--threshold-factor", 0.5)
    views = {name: race(lcwh(full, "query", f"from {name} limit 100"), bare) for name in public_relations()}
    slowest = max(views, key=lambda name: views[name][0].seconds)
    show(
        "Whole processes",
        [
            versus("ingest lcdb --analyses monotonicity / pandas", quick, by_script, 1),
            versus("analyze --analyses monotonicity / pandas", *race(analyze, script), 1 / 4),
            versus("ingest imbalance --analyses monotonicity / scikit-learn", study, by_loop, 1 / 50),
            versus("ingest imbalance / scikit-learn", analysed_study, by_loop, 1 / 50),
            versus("ingest / DuckDB's copy", default, by_copy, 3),
            versus("ingest lcdb --all / DuckDB's copy", everything, by_copy, 12),
            versus(f"query, slowest view ({slowest}) / import duckdb", *views[slowest], 3),
            versus("--help / import duckdb", *race(lcwh(full, "--help"), bare, rounds=15), 1.5),
        ],
    )


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
