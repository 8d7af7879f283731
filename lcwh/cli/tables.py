"""Query results as text."""

import re
import shutil
import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import TextIO

from duckdb import DuckDBPyRelation

from lcwh.feedback import CONTROL, printable
from lcwh.text import aligned

_NUMERIC = re.compile(r"u?(tiny|small|big|huge)?int(eger)?|double|float|decimal")


def print_result(rows: DuckDBPyRelation | None, style: str, fit: bool = True) -> None:
    """With `fit`, a table on a terminal leaves out what has no room, and says so."""
    out = sys.stdout
    if rows is None:
        return
    if fit and style == "table" and out.isatty():
        width, height = shutil.get_terminal_size()
        rows.show(max_width=width, max_rows=max(height - 10, 40))
        return
    if style in ("csv", "json"):
        _print_as_file(rows, style, out)
        return
    header = [printable(name) for name in rows.columns]
    right = [bool(_NUMERIC.fullmatch(kind.id)) for kind in rows.types]
    cells = rows.project(", ".join(_as_text(index + 1, kind.id) for index, kind in enumerate(rows.types))).fetchall()
    if style == "markdown":
        rule = "|" + "|".join(" ---: " if is_right else " --- " for is_right in right) + "|"
        lines = chain([_markdown_row(header), rule], map(_markdown_row, cells))
        out.writelines(line + "\n" for line in lines)
    else:
        out.write("\n".join(aligned(header, cells, right)) + "\n")


def _as_text(position: int, kind: str) -> str:
    cell = f"#{position}"
    if kind in ("double", "float"):
        text = f"if({cell} = trunc({cell}) and abs({cell}) < 1e15, printf('%.0f', {cell}), printf('%.6g', {cell}))"
    else:
        text = f"regexp_replace({cell}::varchar, '{CONTROL}', ' ', 'g')"
    return f"coalesce({text}, 'NULL')"


def _markdown_row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(re.sub(r"([\\|<`*\[$])", r"\\\1", cell) for cell in cells) + " |"


def _print_as_file(rows: DuckDBPyRelation, style: str, out: TextIO) -> None:
    """DuckDB's writers are many times faster than Python's, but write only to files."""
    from tempfile import TemporaryDirectory

    from lcwh.warehouse.exporting import write_csv, write_json

    with TemporaryDirectory() as folder:
        path = Path(folder, "result")
        (write_csv if style == "csv" else write_json)(rows, path)
        with path.open(encoding="utf-8", newline="") as file:
            shutil.copyfileobj(file, out)
