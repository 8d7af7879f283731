"""Relations as files, in a stable row order."""

import re
from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyRelation

from lcwh.errors import LcwhError, unknown_name
from lcwh.feedback import CONTROL, counted, notice, printable
from lcwh.quoting import identifier, literal
from lcwh.spelling import command
from lcwh.text import latex_lines
from lcwh.warehouse.coverage import tell_of_missing_results
from lcwh.warehouse.engine import Engine
from lcwh.warehouse.overview import TESTS, relation_names
from lcwh.warehouse.schema import answers, own_relations

_SUFFIXES = {"csv": ".csv", "parquet": ".parquet", "latex": ".tex"}
_RAW = {"observations", "curve_points", "curves", "curve_identities"}
# Beyond this a table is data, and would not get through LaTeX.
_MOST_LATEX_ROWS = 2_000
_NUMERIC = re.compile(r"u?(tiny|small|big|huge)?int(eger)?|double|float|decimal")
# Text that a spreadsheet would run. A plain number is harmless, whatever its sign.
FORMULA, PLAIN_NUMBER = r"^(\s*[=+\-@]|[\t\r])", r"[+-]?\d+(\.\d+)?([eE][+-]?\d+)?"


def targets(engine: Engine, names: Sequence[str], folder: Path, file_format: str) -> list[Path]:
    if file_format not in _SUFFIXES:
        raise unknown_name("format", file_format, _SUFFIXES)
    # Another client can make a name that is no file's.
    known = [name for name in relation_names(engine) if name.isidentifier()]
    for name in names:
        if name not in (*known, *TESTS):
            raise unknown_name("relation", name, known)
    chosen = list(dict.fromkeys(names)) or [name for name in known if name not in _RAW]
    for name in own_relations(engine).keys() & chosen:
        if not answers(engine.connection, name):
            raise LcwhError(f"The saved view {name} reads what is no longer there. Save it again, or drop it.")
    if file_format == "latex":
        chosen = _short_enough(engine, chosen, were_named=bool(names))
    for name in names:
        tell_of_missing_results(engine, f"from {name}")
    return [folder / f"{name}{_SUFFIXES[file_format]}" for name in chosen]


def _all_of(name: str) -> str:
    return f"from {name}()" if name in TESTS else f"from {identifier(name)}"


def _short_enough(engine: Engine, names: list[str], were_named: bool) -> list[str]:
    long = [name for name in names if engine.run(f"{_all_of(name)} offset {_MOST_LATEX_ROWS} limit 1").fetchall()]
    if long and were_named:
        raise LcwhError(
            f"{long[0]} has more than {_MOST_LATEX_ROWS:,} rows, too many for a LaTeX table. Choose some with"
            f" {command('save')}, and export that."
        )
    if long:
        notice(f"Left out {counted(len(long), 'relation')} of more than {_MOST_LATEX_ROWS:,} rows.")
    return [name for name in names if name not in long]


def write_relation(engine: Engine, path: Path) -> None:
    """The file's name gives the relation and the format."""
    engine.prepare(_all_of(path.stem))
    rows, saved = engine.connection.sql(_all_of(path.stem)), own_relations(engine).get(path.stem)
    if not (saved and re.search(r"(?i)\border by\b[^()]*(\([^()]*\)[^()]*)*$", saved["description"] or "")):
        rows = in_stable_order(rows)
    if path.suffix == ".csv":
        write_csv(rows, path)
    elif path.suffix == ".tex":
        path.write_text("\n".join(latex_lines(*as_text(rows, null=""))) + "\n", encoding="utf-8")
    else:
        rows.write_parquet(str(path), compression="zstd")


def as_text(rows: DuckDBPyRelation, null: str = "NULL") -> tuple[list[str], list[tuple[str, ...]], list[bool]]:
    """The header, the cells with six significant digits, and which columns hold numbers."""
    cells = []
    for position, kind in enumerate(rows.types, start=1):
        cell = f"#{position}"
        if kind.id in ("double", "float"):
            text = f"if({cell} = trunc({cell}) and abs({cell}) < 1e15, printf('%.0f', {cell}), printf('%.6g', {cell}))"
        else:
            text = f"regexp_replace({cell}::varchar, '{CONTROL}', ' ', 'g')"
        cells.append(f"coalesce({text}, '{null}')")
    are_numbers = [bool(_NUMERIC.fullmatch(kind.id)) for kind in rows.types]
    return list(map(printable, rows.columns)), rows.project(", ".join(cells)).fetchall(), are_numbers


def in_stable_order(rows: DuckDBPyRelation) -> DuckDBPyRelation:
    """By every column from left to right. The hash is left out, and numbered datasets sort as numbers."""
    keys = [identifier(column) for column in rows.columns if column != "curve_id"]
    if "dataset" in rows.columns:
        keys.insert(keys.index('"dataset"'), "try_cast(dataset as bigint)")
    return rows.order(", ".join(keys) or "all")


def write_csv(rows: DuckDBPyRelation, path: Path) -> None:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    columns = []
    for position, (name, kind) in enumerate(zip(rows.columns, rows.types, strict=True), start=1):
        cell = f"#{position}"
        if kind.id in ("varchar", "enum"):
            risky = f"regexp_matches({cell}, '{FORMULA}') and not regexp_full_match({cell}, '{PLAIN_NUMBER}')"
            cell = f"if({risky}, '''' || {cell}, {cell})"
        header = f"'{name}" if re.match(FORMULA, name) and not re.fullmatch(PLAIN_NUMBER, name) else name
        columns.append(f"{cell} as {identifier(header)}")
    rows.project(", ".join(columns)).write_csv(str(path), header=True)


def write_json(rows: DuckDBPyRelation, path: Path) -> None:
    """A list of objects. JSON has no NaN or infinity, so they become null."""
    cells = [
        f"if(isfinite(#{position}), #{position}, null)" if kind.id in ("double", "float") else f"#{position}"
        for position, kind in enumerate(rows.types, start=1)
    ]
    rows = rows.project(
        ", ".join(f"{cell} as {identifier(name)}" for cell, name in zip(cells, rows.columns, strict=True))
    )
    rows.query("lcwh_result", f"copy lcwh_result to {literal(path)} (format json, array true)")
