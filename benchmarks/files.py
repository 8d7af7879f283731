"""Users' files against their baselines. Run: python -m benchmarks.files"""

from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from benchmarks.harness import BASELINES, lcwh, python, race, run, show, versus


def write_curves(path, n_curves, n_sizes, n_repeats):
    duckdb.sql(
        f"""select
            'set' || curve // 10 as dataset, 'learner' || curve % 10 as learner,
                16 + 8 * step * step as train_size, seed,
            round(0.9 - 1 / sqrt(train_size) + hash(curve, step, seed) % 1000 / 50000, 5) as accuracy
        from range({n_curves}) as c (curve), range({n_sizes}) as s (step), range({n_repeats}) as r (seed)
        order by curve, seed, step"""
    ).write_csv(str(path))
    return path


def write_spare_columns(path, n_rows, n_columns):
    spare = ", ".join(f"hash(row, {column}) % 10000 / 10000 as extra_{column}" for column in range(n_columns))
    duckdb.sql(
        f"""select 16 * (1 + row % 10) as train_size, row // 10 as seed,
            round(0.9 - 1 / sqrt(train_size) + hash(row) % 1000 / 50000, 5) as accuracy, {spare}
        from range({n_rows}) as rows (row)"""
    ).write_csv(str(path))
    return path


def main(folder):
    scratch, full = folder / "scratch.duckdb", folder / "full.duckdb"
    small, large = write_curves(folder / "small.csv", 3, 8, 5), write_curves(folder / "large.csv", 10_000, 20, 25)
    ingest_large = lcwh(scratch, "ingest", large, "--analyses", "monotonicity")
    copy = python(BASELINES / "duckdb_copy.py", scratch, large)
    diagnosing = race(lcwh(scratch, "diagnose", small), python("-c", "import pandas, scipy.optimize"))
    loading = race(ingest_large, copy, rounds=3, before=lambda: scratch.unlink(missing_ok=True))
    wide, narrow = (write_spare_columns(folder / f"spare_{n}.csv", 50, n) for n in (1000, 100))
    sparing = race(lcwh(scratch, "diagnose", wide), lcwh(scratch, "diagnose", narrow))
    run(lcwh(full, "ingest"))
    adding = race(*(lcwh(database, "ingest", small, "--force") for database in (full, folder / "empty.duckdb")))
    show(
        "Whole processes",
        [
            versus("diagnose a small file / import pandas, scipy.optimize", *diagnosing, 1.2),
            versus("ingest 5 million rows / DuckDB's copy", *loading, 3),
            versus("diagnose with 1,000 spare columns / with 100", *sparing, 2),
            versus("add a small file beside LCDB / to an empty warehouse", *adding, 1.25),
        ],
    )


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
