"""The command that trains models."""

from textwrap import fill
from typing import Any

import click

from lcwh.cli.common import ANSWER_OPTIONS, given, numbers, print_diagnosis, warehouse
from lcwh.feedback import printable


@click.command()
@click.argument("data")
@click.option("--label", "y", metavar="COLUMN", help="The column to predict. A bundled dataset needs none.")
@click.option(
    "--learner",
    "estimators",
    multiple=True,
    required=True,
    metavar="NAME",
    help="Such as SVC_rbf, or sklearn.svm.SVR(C=10). Can be repeated.",
)
@click.option("--sizes", callback=numbers, metavar="N,N", help="Counts or fractions. [default: by the number of rows]")
@click.option("--repeats", type=int, help="The number of splits. [default: 10, or fewer on large data]")
@click.option("--metric", "metrics", multiple=True, metavar="NAME", help="Can be repeated. [default: accuracy or r2]")
@click.option("--group", "--groups", "groups", metavar="COLUMN", help="Rows of one group are held out together.")
@click.option("--ignore", multiple=True, metavar="COLUMN", help="A column that is no feature. Can be repeated.")
@click.option("--time", metavar="COLUMN", help="Hold out later rows, and train on the most recent before them.")
@click.option("--keep", multiple=True, metavar="COLUMN", help="A feature that looks like an identifier or a date.")
@click.option("--scale", is_flag=True, help="Standardise the numeric features, within each training subset.")
@click.option("--minority-ratios", callback=numbers, metavar="R,R", help="Train at these class ratios; test balanced.")
@click.option("--socol", is_flag=True, help="Add Socol's slope method: 21 more sizes around each.")
@click.option("--socol-repeats", type=int, default=25, show_default=True, help="The number of seeds for --socol.")
@click.option("--seed", type=int, help="The random seed. [default: 0]")
@click.option("--source", metavar="NAME", help="The name to load the curves under. [default: the data's name]")
@click.option("--jobs", type=int, help="The number of cores. [default: $LCWH_CORES, else all]")
@click.option("--scheduler", metavar="ADDRESS", help="Train on this Dask cluster instead.")
@ANSWER_OPTIONS
@click.option("--methods", is_flag=True, help="Also print a methods paragraph, with the settings that were used.")
def measure(
    data: str,
    y: str | None,
    estimators: tuple[str, ...],
    socol: bool,
    socol_repeats: int,
    style: str,
    methods: bool,
    **options: Any,
) -> None:
    """Train models and store their learning curves.

    DATA is a table file, or one of breast_cancer, diabetes, digits, iris and wine. The same command resumes a run.
    """
    diagnosis = warehouse().measure(data, y, estimators, socol_repeats=socol * socol_repeats, **given(options))
    print_diagnosis(diagnosis, style, options["plot"])
    if methods:
        click.echo(f"\nMethods\n{fill(printable(diagnosis.methods), 100)}", err=style == "json")
