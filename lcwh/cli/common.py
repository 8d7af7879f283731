"""What the commands share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from lcwh.errors import LcwhError

if TYPE_CHECKING:
    from lcwh.api import Warehouse


class Commands(click.Group):
    """Turns what users can put right into a message without a traceback."""

    def main(self, *arguments: Any, **options: Any) -> Any:
        # On Windows click would expand patterns, in SQL too, and take "run[1].csv" for one. The reader expands its own.
        options["windows_expand_args"] = False
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LcwhError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}.") from None
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(130)


def warehouse() -> "Warehouse":
    from lcwh.api import Warehouse

    context = click.get_current_context()
    return context.with_resource(Warehouse(context.find_root().params["db"]))


def numbers(_: click.Context, __: click.Parameter, text: str | None) -> list[float] | None:
    """The callback of an option that takes a comma-separated list."""
    try:
        return None if text is None else [float(part) for part in text.split(",")]
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a list of numbers with commas between them.") from None


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user set, so that defaults are stated once, where they are used."""
    return {name: value for name, value in options.items() if value is not None and value != ()}


def with_options(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


READING_OPTIONS = with_options(
    click.option("--size", metavar="COLUMN", help="files: the training size, by name or position."),
    click.option("--score", multiple=True, metavar="COLUMN", help="files: a column of scores. Can be repeated."),
    click.option("--repeat", multiple=True, metavar="COLUMN", help="files: the seed or fold, or `row` for every row."),
    click.option("--learner", multiple=True, metavar="NAME", help="files: the learner's column. imbalance: a learner."),
    click.option("--dataset", metavar="COLUMN", help="files: the column that names the dataset."),
    click.option("--higher-is-better/--lower-is-better", default=None, help="files: the scores' direction."),
)
