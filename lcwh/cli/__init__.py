"""The `lcwh` command. Each command imports what it needs only when it runs."""

import atexit
import gc
import io
import os
import sys

import click

from lcwh.cli import diagnosing, loading, measuring, plotting, reading
from lcwh.cli.common import Commands
from lcwh.version import __version__


@click.group(
    cls=Commands,
    commands=[*loading.COMMANDS, measuring.measure, *reading.COMMANDS, *diagnosing.COMMANDS, plotting.plot],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option("--db", "path", metavar="PATH", help="The warehouse. [default: $LCWH_DB, else ./lcwh.duckdb]")
@click.version_option(__version__, prog_name="lcwh")
def main(path: str | None) -> None:
    """A learning-curve warehouse. Start with `lcwh ingest`."""
    # Names can be in any script, whatever the locale of a pipe.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # Our matrices are small, so BLAS's threads only take the cores from DuckDB's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Otherwise the collector spends a tenth of a short command on walking freshly imported modules.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
