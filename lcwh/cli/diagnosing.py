"""The command that answers in words."""

from typing import Any

import click

from lcwh.cli.common import ANSWER_OPTIONS, READING_OPTIONS, given, print_diagnosis, warehouse
from lcwh.feedback import notice
from lcwh.spelling import argument


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE...]")
@click.option("--source", multiple=True, metavar="NAME", help="A source in the warehouse, in place of files.")
@ANSWER_OPTIONS
@click.option("--report", metavar="FILE", help="Also write the answers and the curves as an HTML page.")
@READING_OPTIONS
def diagnose(
    files: tuple[str, ...],
    source: tuple[str, ...],
    target: float | None,
    at: tuple[str, ...],
    style: str,
    plot: str | None,
    report: str | None,
    **reading: Any,
) -> None:
    """Say in words whether more data would help.

    FILE can be - to read stdin. Without --source, no warehouse is read or written.
    """
    from lcwh import api

    if bool(files) == bool(source):
        raise click.UsageError("Give either files, or a stored source with --source.")
    if files:
        diagnosis = api.diagnose(*files, target=target, at=at, plot=plot, report=report, **given(reading))
    else:
        for name in given(reading):
            raise click.UsageError(f"{argument(name)} is for files, and a stored source has been read already.")
        diagnosis = warehouse().diagnose(source, target=target, at=at, report=report)
        if plot:
            diagnosis.plot(plot)
    print_diagnosis(diagnosis, style, plot)
    if report:
        notice(f"Wrote {report}.")


COMMANDS = [diagnose]
