"""The commands that change the warehouse."""

from pathlib import Path
from typing import Any

import click

from lcwh import sql
from lcwh.cli.common import READING_OPTIONS, given, numbers, store, warehouse, with_options
from lcwh.feedback import counted, notice

_ANALYSIS_OPTIONS = with_options(
    click.option("--analyses", metavar="A,B", help=f"Only some of: {', '.join(sql.names('analyses'))}."),
    click.option("--all", "all_curves", is_flag=True, help="Analyse all of LCDB's curves, not just the primary ones."),
)
_OUTCOMES = {
    "loaded": "Loaded {source}: {counts}.",
    "replaced": "Replaced {source}: {counts}.",
    "extended": "Extended {source}: now {counts}.",
    "analysed": "{source} is unchanged; added the analyses that it lacked.",
    "unchanged": "{source} is unchanged and up to date: nothing to do. --force reloads it.",
}


@click.command()
@click.argument("inputs", nargs=-1, metavar="[lcdb | imbalance | lcdb11 PATH | PATH...]")
@click.option("--source", metavar="NAME", help="The name to load it under. [default for a file: its stem]")
@_ANALYSIS_OPTIONS
@click.option("--force", is_flag=True, help="Reload even if the input is unchanged.")
@click.option(
    "--ratios",
    "--minority-ratios",
    "ratios",
    callback=numbers,
    metavar="R,R",
    help="imbalance: minority ratios. [default: 0.1 to 0.5]",
)
@click.option("--sizes", callback=numbers, metavar="N,N", help="imbalance: training sizes. [default: 10 to 100]")
@click.option("--repetitions", "--repeats", "repetitions", type=int, help="imbalance: repetitions. [default: 1000]")
@click.option("--seed", type=int, help="imbalance: the random seed. [default: 0]")
@click.option("--dimension", type=int, help="imbalance: the number of features. [default: 2]")
@click.option("--separation", type=float, help="imbalance: the distance between the class centres. [default: 2]")
@READING_OPTIONS
@click.option("--append", is_flag=True, default=None, help="files: add to the source, as if loaded together.")
@click.option("--scaling", type=click.Choice(["none", "minmax", "standard"]), help="lcdb11: features. [default: none]")
@click.option("--leakage/--no-leakage", default=None, help="lcdb11: preprocessing on all data. [default: no]")
@click.option("--metadata", type=click.Path(path_type=Path), metavar="DIR", help="lcdb11: the id and learner lists.")
def ingest(inputs: tuple[str, ...], **options: Any) -> None:
    """Load and analyse curves.

    With no argument, loads LCDB 1.0 and the imbalance study.
    """
    from lcwh.cli.headlines import headlines

    results = warehouse().ingest(*inputs, **given(options))
    for result in results:
        counts = f"{counted(result.n_curves, 'curve')}, {counted(result.n_scores, 'score')}"
        notice(_OUTCOMES[result.outcome].format(source=result.source, counts=counts))
    click.echo(headlines(store(), [result.source for result in results]))


@click.command()
@click.option("--source", multiple=True, metavar="NAME", help="Only this source. Can be repeated.")
@_ANALYSIS_OPTIONS
@click.option("--threshold-factor", type=float, help="A drop counts from this many typical steps. [default: 0.8]")
@click.option(
    "--threshold-rule",
    type=click.Choice(["mean", "std"]),
    help="A typical step: their mean size, or their standard deviation. [default: mean]",
)
@click.option("--plateau-threshold", type=float, help="Find plateaus by this change per sample instead.")
def analyze(**options: Any) -> None:
    """Recompute results with other settings."""
    from lcwh.cli.headlines import headlines

    click.echo(headlines(store(), warehouse().analyze(**given(options))))


@click.command()
@click.argument("source")
def remove(source: str) -> None:
    """Delete a source with its results."""
    warehouse().remove(source)
    notice(f"Removed {source}.")


COMMANDS = [ingest, analyze, remove]
