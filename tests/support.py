"""Helpers that tests import."""

import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "lcwh"]


def outside_file(*parts):
    """Third-party data that lies beside the checkout. The test skips without it."""
    path = ROOT.parent.joinpath("shared", *parts)
    if not path.exists():
        pytest.skip(f"{parts[-1]} is third-party data, which the project does not ship")
    return path


def reference(name):
    """A table of reference results, keyed as the warehouse keys LCDB."""
    table = pd.read_csv(outside_file("reference", name))
    if "learner" in table:
        table["learner"] = table["learner"].str.split(".").str[-1]
        table["dataset"] = table["openmlid" if "openmlid" in table else "dataset_id"].astype(str)
    return table


class Cli:
    """The real command, in a process of its own, on one database."""

    def __init__(self, database):
        self.database = Path(database)

    def command(self, *arguments):
        return [*COMMAND, "--db", str(self.database), *map(str, arguments)]

    def attempt(self, *arguments, **options):
        return subprocess.run(self.command(*arguments), capture_output=True, text=True, timeout=600, **options)

    def __call__(self, *arguments, **options):
        result = self.attempt(*arguments, **options)
        assert result.returncode == 0, result.stderr
        return result

    def error(self, *arguments, **options):
        result = self.attempt(*arguments, **options)
        assert result.returncode > 0, result.stdout + result.stderr
        assert "Traceback" not in result.stderr, result.stderr
        return result.stderr

    def rows(self, sql):
        return json.loads(self("query", sql, "--format", "json").stdout)


def long_table(curves, sizes=None):
    """The plain table for {learner: [size][repeat] scores}."""
    return pd.DataFrame(
        [
            {"learner": learner, "train_size": size, "repeat": repeat, "score": score}
            for learner, rows in curves.items()
            for size, scores in zip(sizes or 16 * 2 ** np.arange(len(rows)), rows, strict=True)
            for repeat, score in enumerate(np.atleast_1d(scores))
        ]
    )


def wait_for_fits(cli, count):
    deadline = time.monotonic() + 90
    while time.monotonic() < deadline:
        with (
            suppress(sqlite3.Error),
            closing(sqlite3.connect(f"file:{cli.database}.fits?mode=ro", uri=True)) as journal,
        ):
            if journal.execute("select count(*) from fits").fetchone()[0] >= count:
                return
        time.sleep(0.01)
    pytest.fail("no fits arrived")
