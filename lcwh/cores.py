"""How many cores lcwh may use."""

import os
from functools import cache

from lcwh.errors import LcwhError


def stated_cores() -> int | None:
    stated = os.environ.get("LCWH_CORES")
    if stated and not (stated.isdecimal() and int(stated) > 0):
        raise LcwhError(f'LCWH_CORES must be a whole number from 1, and not "{stated}".')
    return int(stated) if stated else None


def usable_cores() -> int:
    return stated_cores() or _available_cores()


@cache
def _available_cores() -> int:
    """DuckDB knows the limits that a container or a cluster's scheduler sets."""
    import duckdb

    with duckdb.connect() as connection:
        return int(connection.sql("select current_setting('threads')").fetchall()[0][0])
