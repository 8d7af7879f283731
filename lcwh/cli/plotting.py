"""The command that draws curves."""

from typing import Any

import click

from lcwh.cli.common import given, warehouse
from lcwh.feedback import notice


@click.command()
@click.option("--out", default="curves.png", show_default=True, metavar="FILE", help="A .png, .svg or .pdf file.")
@click.option(
    "--kind",
    type=click.Choice(["curves", "time", "families"]),
    help="Learning curves, training times, or the families' critical-difference diagram. [default: curves]",
)
@click.option("--source", multiple=True, metavar="NAME", help="Only this source.")
@click.option("--dataset", multiple=True, metavar="NAME", help="Only this dataset, by id or name.")
@click.option("--learner", multiple=True, metavar="NAME", help="Only this learner.")
@click.option("--metric", multiple=True, metavar="NAME", help="This metric. [default: the primary one]")
@click.option("--split", multiple=True, metavar="NAME", help="This split. [default: the primary one]")
@click.option("--where", metavar="SQL", help="A condition on curves, curve_verdicts or plateau_points.")
def plot(out: str, **filters: Any) -> None:
    """Draw curves with their dips, plateaus, fits and forecasts.

    Each source, dataset and metric gets a panel. The options that take a NAME can be repeated.
    """
    warehouse().plot(out, **given(filters))
    notice(f"Wrote {out}.")
