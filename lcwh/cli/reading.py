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
    type=click.Choice(["table", "csv", "json", "markdown", "latex"]),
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
@click.argument("name")
@click.argument("sql")
@click.option("--table", is_flag=True, help="Keep today's rows, which no later ingest changes.")
def save(name: str, sql: str, table: bool) -> None:
    """Keep a query in the warehouse, as a view or a table.

    SQL can be - to read it from stdin. A query that needs one of lcwh's functions, or a file, is kept as a table.
    """
    kind = warehouse().save(name, _sql_from_stdin() if sql == "-" else sql, table)
    effect = "follows the data" if kind == "view" else "keeps today's rows until you save it again"
    notice(f"Saved {name} as a {kind}, which {effect}.")


@click.command()
@click.argument("name")
def drop(name: str) -> None:
    """Delete a saved view or table."""
    warehouse().drop(name)
    notice(f"Dropped {name}.")


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME...]")
@click.option("--out", required=True, metavar="DIR", help="The folder to write into.")
@click.option(
    "--format", "style", type=click.Choice(["csv", "parquet", "latex"]), default="csv", help="The files' format."
)
def export(names: tuple[str, ...], out: str, style: Literal["csv", "parquet", "latex"]) -> None:
    """Write relations as files; by default, every summary with the sources and settings."""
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

    with store().reading() as engine:
        listing = schema_query(engine, name)
    _print(listing, style)
    if name is None and style == "table":
        click.echo("\nFunctions\n" + "".join(f"\n{signature}\n    {text}" for signature, text in functions()))


@click.command()
@click.argument("study", type=click.Choice(["gafton2024", "feng2024", "lcdb11"]))
@click.option("--out", metavar="DIR", help="Also write the table and the study's figures into this folder.")
@click.option("--format", "style", type=click.Choice(["table", "csv", "latex"]), default="table", help="How to print.")
def reproduce(study: Literal["gafton2024", "feng2024", "lcdb11"], out: str | None, style: str) -> None:
    """Set a study's published figures beside ours."""
    result = warehouse().reproduce(study, out)
    click.echo({"table": result.__str__, "csv": result.to_csv, "latex": result.to_latex}[style]().rstrip("\n"))
    if out:
        notice(f"Wrote the table and the figures to {out}.")


@click.command()
@click.option("--out", default="report.html", show_default=True, metavar="FILE", help="The page to write.")
@click.option("--source", multiple=True, metavar="NAME", help="Only this source. Can be repeated.")
def report(out: str, source: tuple[str, ...]) -> None:
    """Write a self-contained HTML report."""
    notice(f"Wrote {warehouse().report(out, source)}.")


COMMANDS = [query, save, drop, export, status, schema, reproduce, report]
