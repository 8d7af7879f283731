"""The commands that read the warehouse."""

import sys
from typing import Literal

import click

from lcwh.cli.common import store, warehouse
from lcwh.errors import LcwhError
from lcwh.feedback import counted, notice

_FORMAT = click.option(
    "--format",
    "style",
    type=click.Choice(["table", "csv", "json", "markdown"]),
    default="table",
    help="How to print.",
)


def _print(sql: str, style: str, fit: bool = False) -> None:
    from lcwh.cli.tables import print_result

    with store().relation(sql) as rows:
        print_result(rows, style, fit=fit)


@click.command()
@click.argument("sql", required=False)
@_FORMAT
def query(sql: str | None, style: str) -> None:
    """Run read-only SQL, with lcwh's functions.

    SQL can be - to read it from stdin. Without it, a shell opens.
    """
    if sql is None and sys.stdin.isatty():
        from lcwh.cli import shell

        shell.run(store(), style)
    else:
        _print(_sql_from_stdin() if sql is None or sql == "-" else sql, style, fit=True)


def _sql_from_stdin() -> str:
    """UTF-8, with or without its mark, whatever the locale."""
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise LcwhError(f"The SQL on stdin is not UTF-8 ({error.reason}). Save it as UTF-8.") from None


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME...]")
@click.option("--out", required=True, metavar="DIR", help="The folder to write into.")
@click.option("--format", "style", type=click.Choice(["csv", "parquet"]), default="csv", help="The files' format.")
def export(names: tuple[str, ...], out: str, style: Literal["csv", "parquet"]) -> None:
    """Write relations as files; by default, every summary."""
    written = warehouse().export(*names, out=out, format=style)
    notice(f"Wrote {counted(len(written), 'file')} to {out}.")


@click.command()
@_FORMAT
def status(style: str) -> None:
    """List the sources, with their counts and analyses."""
    from lcwh.warehouse.overview import STATUS

    _print(STATUS, style)


@click.command()
@click.argument("name", required=False)
@_FORMAT
def schema(name: str | None, style: str) -> None:
    """List the relations and functions, or one relation's columns."""
    from lcwh.warehouse.overview import functions, schema_query

    _print(schema_query(name), style)
    if name is None and style == "table":
        click.echo("\nFunctions\n" + "".join(f"\n{signature}\n    {text}" for signature, text in functions()))


@click.command()
@click.argument("study", type=click.Choice(["gafton2024", "feng2024"]))
@click.option("--out", metavar="DIR", help="Also draw the study's figures into this folder.")
def reproduce(study: Literal["gafton2024", "feng2024"], out: str | None) -> None:
    """Set a study's published figures beside ours."""
    click.echo(warehouse().reproduce(study, out))


@click.command()
@click.option("--out", default="report.html", show_default=True, metavar="FILE", help="The page to write.")
@click.option("--source", multiple=True, metavar="NAME", help="Only this source. Can be repeated.")
def report(out: str, source: tuple[str, ...]) -> None:
    """Write a self-contained HTML report."""
    notice(f"Wrote {warehouse().report(out, source)}.")


COMMANDS = [query, export, status, schema, reproduce, report]
