"""The SQL shell. It holds the warehouse only while a query runs."""

import re
from pathlib import Path

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.filters import Condition
from prompt_toolkit.history import FileHistory

from lcwh import sql
from lcwh.cli.tables import print_result
from lcwh.errors import LcwhError
from lcwh.warehouse import schema
from lcwh.warehouse.overview import relation_names
from lcwh.warehouse.store import Store

_EXITS = ("exit", "quit", ".exit", ".quit", "\\q")
_QUOTED_OR_COMMENT = re.compile(r"""'[^']*'|"[^"]*"|--.*|/\*[\s\S]*?\*/""")


def is_complete(text: str) -> bool:
    bare = _QUOTED_OR_COMMENT.sub("", text).strip()
    return not bare or bare.lower() in _EXITS or (bare.endswith(";") and not re.search("['\"]", bare))


def _completer(store: Store) -> WordCompleter:
    with store.reading() as engine:
        relations = relation_names(engine)
        listed = f'select distinct "column" from ({schema.COLUMNS}) where list_contains($relations, relation)'
        columns = engine.records(listed, relations=relations)
    kinds = {row["column"]: "column" for row in columns} | dict.fromkeys(sql.names("functions"), "function")
    kinds |= dict.fromkeys(relations, "relation")
    return WordCompleter(sorted(kinds), ignore_case=True, meta_dict=kinds)


def run(store: Store, style: str) -> None:
    folder = Path(click.get_app_dir("lcwh"))
    completer = _completer(store)
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    session: PromptSession[str] = PromptSession(
        "lcwh> ",
        history=FileHistory(folder / "history"),
        completer=completer,
        complete_while_typing=False,
        multiline=Condition(lambda: not is_complete(get_app().current_buffer.text)),
        prompt_continuation="  ... ",
    )
    click.echo("End a query with ; and Enter. Tab completes, Ctrl-C cancels and Ctrl-D leaves.", err=True)
    while True:
        try:
            text = session.prompt().strip()
            if text.rstrip(";").lower() in _EXITS:
                return
            if text:
                with store.relation(text) as rows:
                    print_result(rows, style)
        except EOFError:
            return
        except KeyboardInterrupt:
            click.echo("Cancelled.", err=True)
        except LcwhError as error:
            click.echo(f"Error: {error}", err=True)
