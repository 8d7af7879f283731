"""A private DuckDB instance that knows lcwh's SQL functions, and DuckDB's errors in lcwh's words."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir
from typing import Any

import duckdb

from lcwh import cores, sql, udfs
from lcwh.errors import LcwhError
from lcwh.spelling import command


class Engine:
    def __init__(self) -> None:
        # DuckDB makes it when needed, and removes it on closing.
        spill_folder = Path(gettempdir(), f"lcwh-spill-{os.urandom(8).hex()}")
        config: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "python_enable_replacements": False,
            # Beyond this DuckDB spills to disk, which keeps a process well under 4 GB.
            "memory_limit": os.environ.get("LCWH_MEMORY_LIMIT", "1500MB"),
            "temp_directory": str(spill_folder),
        }
        if n_cores := cores.stated_cores():
            config["threads"] = n_cores
        self.connection = duckdb.connect(config=config)
        # DuckDB would draw it on stdout, among the data. In Jupyter without ipywidgets it is off, and cannot be set.
        if self.connection.execute("select current_setting('enable_progress_bar')").fetchall() == [(True,)]:
            self.connection.execute("set enable_progress_bar = false")
        self._undefined: dict[str, str] = {}
        self.define_on_demand("functions", "internals")
        self._registered: set[str] = set()

    def define_on_demand(self, *folders: str) -> None:
        self._undefined |= {name: folder for folder in folders for name in sql.names(folder)}

    def prepare(self, query: str) -> None:
        """Define what a query names. A function costs imports, so none is defined before."""
        calls = set(re.findall(r'(\w+)"?\s*(?:/\*.*?\*/\s*)?\(', query.lower()))
        for name in dict.fromkeys(re.findall(r"\w+", re.sub(r"(?m)^\s*--.*", "", query.lower()))):
            if self._undefined.get(name) == "views" or (name in self._undefined and name in calls):
                self._define(name)
            elif name in calls and name.startswith("lcwh_") and name not in self._registered:
                if name.removeprefix("lcwh_") in udfs.modules():
                    udfs.register(self.connection, name.removeprefix("lcwh_"))
                self._registered.add(name)

    def _define(self, name: str) -> None:
        folder = self._undefined.pop(name)
        try:
            definition = sql.read(folder, name).partition("\ncomment on")[0]
            self.prepare(definition)
            self.connection.execute(definition)
        except BaseException:
            # An interrupted attempt is made again.
            self._undefined[name] = folder
            raise

    def close(self) -> None:
        self.connection.close()

    def run(self, script: str, **parameters: Any) -> duckdb.DuckDBPyConnection:
        """Run statements, each with those of the named parameters that it uses.

        One that names `$part` runs for each of `$n_parts`. DuckDB cannot spill lists that it is gathering.
        """
        self.prepare(script)
        for statement in self.connection.extract_statements(script):
            names = statement.named_parameters
            for part in range(parameters["n_parts"] if "part" in names else 1):
                self.connection.execute(
                    statement, {name: part if name == "part" else parameters[name] for name in names}
                )
        return self.connection

    def records(self, query: str, **parameters: Any) -> list[dict[str, Any]]:
        result = self.run(query, **parameters)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (duckdb.Error, RuntimeError) as error:
        message = str(error)
        # Ctrl-C reaches us wrapped, in one way from a query and in another from a UDF.
        is_interrupt = isinstance(error, duckdb.InterruptException) or message == "Query interrupted"
        if is_interrupt or "KeyboardInterrupt" in message:
            raise KeyboardInterrupt from None
        if not isinstance(error, duckdb.Error):
            raise
        ours = re.search(r"LcwhError: (.*)", message)
        raise LcwhError(ours[1] if ours else _shortened(message)) from error


def _shortened(message: str) -> str:
    summary = " ".join(line.strip() for line in message.split("\n\n")[0].splitlines()[:3])
    if summary.startswith(("Catalog Error", "Binder Error")):
        return summary + f" {command('schema')} lists the relations, columns and functions."
    if "No space left" in summary:
        return summary + " Free some disk space and try again."
    if summary.startswith("Out of Memory"):
        return summary + ". Allow more with a setting such as LCWH_MEMORY_LIMIT=8GB in the environment."
    return summary
