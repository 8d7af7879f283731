"""Query results as text."""

import re
import shutil
import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import TextIO

from duckdb import DuckDBPyRelation

from lcwh.text import aligned, latex_lines
from lcwh.warehouse.exporting import as_text, write_csv, write_json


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
    header, cells, right = as_text(rows, null="" if style == "latex" else "NULL")
    if style == "markdown":
        rule = "|" + "|".join(" ---: " if is_right else " --- " for is_right in right) + "|"
        lines = chain([_markdown_row(header), rule], map(_markdown_row, cells))
        out.writelines(line + "\n" for line in lines)
    else:
        out.write("\n".join((latex_lines if style == "latex" else aligned)(header, cells, right)) + "\n")


def _markdown_row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(re.sub(r"([\\|<`*\[$])", r"\\\1", cell) for cell in cells) + " |"


def _print_as_file(rows: DuckDBPyRelation, style: str, out: TextIO) -> None:
    """DuckDB's writers are many times faster than Python's, but write only to files."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        path = Path(folder, "result")
        (write_csv if style == "csv" else write_json)(rows, path)
        with path.open(encoding="utf-8", newline="") as file:
            shutil.copyfileobj(file, out)
