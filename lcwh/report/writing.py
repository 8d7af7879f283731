"""Gathering the page's parts into one file."""

import base64
import gzip
import json
import os
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from lcwh.diagnosis.questions import Questions
from lcwh.errors import LcwhError
from lcwh.report import drawings
from lcwh.report.chapters import chapter
from lcwh.report.explorer import explorer
from lcwh.report.table import PAGE_ROWS
from lcwh.version import __version__
from lcwh.warehouse.exporting import FORMULA, PLAIN_NUMBER
from lcwh.warehouse.store import Store

MOST_SOURCES = 12
# Shared among the sources, so that their number does not decide the page's weight.
MOST_ROWS = 18_000

_SHARED = {
    "formula": FORMULA,
    "number": PLAIN_NUMBER,
    "pageRows": PAGE_ROWS,
    "styles": drawings.STYLES,
    "detail": drawings.DETAIL,
    "key": drawings.KEY,
}
# Observable Plot needs D3 first.
_LIBRARIES = ("d3-7.9.2.min.js", "plot-0.6.19.umd.min.js")
_LICENCES = ("d3-7.9.2.LICENSE", "plot-0.6.19.LICENSE")


def write_report(store: Store, out: Path, sources: list[str], questions: Questions) -> Path:
    shown = sources[:MOST_SOURCES]
    with store.reading(), store.drafting(out) as (draft,):
        chapters = [chapter(store, source, questions, MOST_ROWS // max(len(shown), 3)) for source in shown]
        page = _environment().get_template("page.html.jinja")
        html = page.render(
            # One's own few curves would otherwise lie below all of LCDB.
            chapters=sorted(chapters, key=lambda one: one.verdicts is None),
            left_out=sources[MOST_SOURCES:],
            explorer=explorer(store, shown, questions),
            shared=_SHARED,
            libraries=map(_vendored, _LIBRARIES),
            licences=map(_vendored, _LICENCES),
            version=__version__,
        )
        draft.write_text(html, encoding="utf-8")
    return out


def check_report_path(out: Path, inputs: Sequence[Path]) -> None:
    """Before the work that the page is to show."""
    if out.is_dir():
        raise LcwhError(f"{out} is a folder. Give the path of an HTML file.")
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise LcwhError(f"{out} is an input, and was not overwritten. Choose another name for the report.")
    if out.suffix.lower() not in (".html", ".htm"):
        raise LcwhError(f"The report is a web page, so end the name {out} with .html.")
    folder = next(parent for parent in out.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise LcwhError(f"Cannot write {out}, since {folder} is no folder that can be written to.")


def _vendored(name: str) -> str:
    return files(__package__).joinpath("assets", "vendor", name).read_text(encoding="utf-8")


def _gzipped(data: object) -> str:
    """JSON, gzipped and in base64, since sentences and names are most of it and repeat."""
    text = json.dumps(data, allow_nan=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=4, mtime=0)).decode()


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, "assets"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters["gzipped"] = _gzipped
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment
