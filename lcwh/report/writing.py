"""Gathering the page's parts into one file."""

from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from lcwh.diagnosis.questions import Questions
from lcwh.report import charts
from lcwh.report.explorer import explorer
from lcwh.report.sections import chapter
from lcwh.version import __version__
from lcwh.warehouse.exporting import FORMULA, PLAIN_NUMBER
from lcwh.warehouse.store import Store

MOST_SOURCES = 12
# Shared among the sources, so that their number does not decide the page's weight.
MOST_ROWS = 18_000


def write_report(store: Store, out: Path, sources: list[str], questions: Questions) -> Path:
    shown = sources[:MOST_SOURCES]
    with store.reading(), store.drafting(out) as (draft,):
        chapters = [chapter(store, source, MOST_ROWS // max(len(shown), 3)) for source in shown]
        page = _environment().get_template("page.html.jinja")
        html = page.render(
            chapters=chapters,
            left_out=sources[MOST_SOURCES:],
            explorer=explorer(store, shown, questions) if shown else None,
            shared={"formula": FORMULA, "number": PLAIN_NUMBER, "colours": charts.COLOURS, "layout": charts.LAYOUT},
            plotly=files("plotly").joinpath("package_data", "plotly.min.js").read_text(encoding="utf-8"),
            version=__version__,
        )
        draft.write_text(html, encoding="utf-8")
    return out


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, "assets"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment
