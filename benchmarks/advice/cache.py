"""Results that take minutes to compute, kept between runs."""

import hashlib
from functools import wraps
from pathlib import Path
from tempfile import gettempdir

import pandas as pd

from lcwh import sql

FOLDER = Path(gettempdir(), "lcwh-benchmarks")


def kept(compute):
    """Keeps a function's data frame under its name and arguments. Delete the folder to compute afresh."""

    @wraps(compute)
    def cached(*arguments):
        path = FOLDER / compute.__name__ / f"{'-'.join(map(str, arguments))}.parquet"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            compute(*arguments).to_parquet(path.with_suffix(".draft"))
            path.with_suffix(".draft").replace(path)
        return pd.read_parquet(path)

    return cached


def warehouse_path(name):
    """Another for each version of the tables, since a format that is not released has no migrations."""
    tables = hashlib.sha256("".join(sql.definitions("tables")).encode()).hexdigest()[:8]
    return FOLDER / f"{name}-{tables}.duckdb"
