"""What the commands share."""

import re
import signal
from collections.abc import Callable
from dataclasses import Field, fields
from typing import TYPE_CHECKING, Any

import click

from lcwh.errors import LcwhError
from lcwh.feedback import notice
from lcwh.ingest.files.options import Options
from lcwh.spelling import Spelling, spelled

if TYPE_CHECKING:
    from lcwh.api import Warehouse
    from lcwh.diagnosis.diagnosis import Diagnosis
    from lcwh.warehouse.store import Store


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


class Flags(Spelling):
    """Each option's parameter has the name of its argument in Python."""

    def __init__(self, group: click.Group) -> None:
        self._parameters = [one for command in [group, *group.commands.values()] for one in command.params]

    def argument(self, name: str, value: object) -> str:
        option = next((one for one in self._parameters if one.name == name and isinstance(one, click.Option)), None)
        flags = (option.secondary_opts if value is False else option.opts) if option else [_flag(name)]
        return flags[0] if value is None or isinstance(value, bool) else f"{flags[0]} {_quoted(value)}"

    def command(self, name: str, *inputs: str) -> str:
        return f"`{' '.join(['lcwh', name, *inputs])}`"

    def all_findings(self) -> str:
        return "--format json"


def _quoted(value: object) -> str:
    """In double quotes, which every shell takes."""
    return f'"{value}"' if re.search(r"[\s()&;|<>*']", str(value)) else str(value)


def _name_warehouse(context: click.Context, _: click.Parameter, path: str | None) -> None:
    if path is not None:
        context.find_root().params["path"] = path


class Commands(click.Group):
    """Turns what users can put right into a message without a traceback."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # People put the warehouse after the command as often as before it.
        late = click.Option(["--db"], help="The warehouse.", hidden=True, expose_value=False, callback=_name_warehouse)
        for one in self.commands.values():
            one.params.append(late)

    def main(self, *arguments: Any, **options: Any) -> Any:
        # On Windows click would expand patterns, in SQL too, and take "run[1].csv" for one. The reader expands its own.
        options["windows_expand_args"] = False
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with spelled(Flags(self)):
                return super().invoke(ctx)
        except LcwhError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}.") from None
        except KeyboardInterrupt:
            # A second Ctrl-C would break into the clean-up.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            click.echo("Interrupted.", err=True)
            ctx.exit(130)


def warehouse() -> "Warehouse":
    from lcwh.api import Warehouse

    context = click.get_current_context()
    return context.with_resource(Warehouse(context.find_root().params["path"]))


def store() -> "Store":
    """For what only a terminal shows."""
    from lcwh.warehouse.store import Store

    context = click.get_current_context()
    return context.with_resource(Store(context.find_root().params["path"]))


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


def _reading_option(option: Field[Any]) -> Callable[[Any], Any]:
    described = option.metadata
    if "opposite" in described:
        flags = f"{_flag(option.name)}/{_flag(described['opposite'])}"
        return click.option(flags, default=None, help=f"files: {described['help']}")
    is_multiple = option.default == ()
    return click.option(
        _flag(option.name), multiple=is_multiple, metavar=described["metavar"], help=f"files: {described['help']}"
    )


READING_OPTIONS = with_options(*map(_reading_option, fields(Options)))
ANSWER_OPTIONS = with_options(
    click.option("--target", type=float, metavar="SCORE", help="Also find the size that reaches this primary score."),
    click.option("--at", multiple=True, metavar="SIZE", help="Also forecast at 5x or at 50000. Can be repeated."),
    click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="How to print."),
    click.option("--plot", metavar="FILE", help="Also draw the primary curves, as PNG, SVG or PDF."),
)


def print_diagnosis(diagnosis: "Diagnosis", style: str, plot: str | None) -> None:
    click.echo(diagnosis.to_json() if style == "json" else diagnosis)
    if plot:
        notice(f"Wrote {plot}.")
