"""A diagnosis: findings that print as words, show in a notebook, and convert to JSON."""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from functools import cached_property
from html import escape
from textwrap import fill
from typing import TYPE_CHECKING, Any

from lcwh import sql
from lcwh.diagnosis import rivalry, sentences
from lcwh.diagnosis.findings import Findings
from lcwh.diagnosis.layout import WIDTH, bulleted, lay_out
from lcwh.diagnosis.questions import Questions
from lcwh.diagnosis.reading import read_findings
from lcwh.stats.verdicts import Trend
from lcwh.text import text_table
from lcwh.warehouse.store import PathLike, Store

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class Diagnosis:
    """What was found of some curves. It prints as words, and shows as such in a notebook.

    Iterating or indexing goes over `curves`.

    Attributes
    ----------
    findings : list of Findings
        One typed object for each curve.
    methods : str
        For curves that `measure` made, a paragraph on how, for a paper or a grant. Otherwise it is empty.
    """

    findings: list[Findings]
    methods: str = ""

    @cached_property
    def curves(self) -> list[dict[str, Any]]:
        """The findings and their sentences as plain data, with None for what cannot be assessed."""
        return [_as_json(found) for found in self.findings]

    def __len__(self) -> int:
        return len(self.findings)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.curves)

    def __getitem__(self, index: int) -> dict[str, Any]:
        return self.curves[index]

    def to_json(self) -> str:
        """`curves` as JSON, with a line for each."""
        lines = (json.dumps(curve, ensure_ascii=False, allow_nan=False) for curve in self.curves)
        return "[\n" + ",\n".join(lines) + "\n]"

    def plot(self, out: PathLike | None = None, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the primary curves with their dips, plateaus and forecasts.

        Parameters
        ----------
        out : str or path, optional
            A .png, .svg or .pdf file to write.
        ax : Axes, optional
            Matplotlib axes to draw on.

        Returns
        -------
        Axes
            The first panel, which shows in a notebook. The others are in its ``figure.axes``.
        """
        from lcwh.plotting.plots import plot

        return plot([found for found in self.findings if found.curve.is_primary], out, ax)

    def __repr__(self) -> str:
        table, sections, note = lay_out(self.findings)
        blocks = [text_table(table)] if table else []
        blocks += [bulleted(title, said) for title, said in sections]
        return "\n\n".join(filter(None, [*blocks, fill(note, WIDTH)]))

    def _repr_html_(self) -> str:
        table, sections, note = lay_out(self.findings)
        parts = []
        if table:
            rows = [_tagged("th", table[0]), *(_tagged("td", row.values()) for row in table)]
            parts.append("<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>")
        parts += [f"{_tagged('h4', [title])}<ul>{_tagged('li', said)}</ul>" for title, said in sections]
        # The classes keep a notebook from reading dollar signs in names as mathematics.
        body = "".join(parts) + (_tagged("p", [note]) if note else "")
        return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def diagnose_sources(store: Store, wanted: str | Iterable[str] | None, questions: Questions) -> Diagnosis:
    with store.reading() as engine:
        names = store.source_names(wanted)
        chosen = engine.records(sql.read("queries", "curves_to_diagnose"), sources=names)
        ids = [row["curve_id"] for row in chosen]
        findings = read_findings(engine, ids, questions, compares=True, lists_crossings=True)
        (row,) = engine.records(sql.read("queries", "methods"), sources=names)
        return Diagnosis(findings, row["methods"])


def _tagged(tag: str, texts: Iterable[object]) -> str:
    return "".join(f"<{tag}>{escape('' if text is None else str(text))}</{tag}>" for text in texts)


def _as_json(found: Findings) -> dict[str, Any]:
    parts, outlook = _plain(found), _plain(found.outlook) or {}
    is_known = found.trend is not Trend.UNKNOWN
    return {
        **parts.pop("curve"),
        "verdict": found.dip_test.verdict.value,
        "trend": found.trend.value,
        "has_plateaued": found.trend is Trend.PLATEAUED if is_known else None,
        **{
            name: outlook.get(name) if is_known else None
            for name in ("negligible_gain", "chance_of_gain", "chance_of_loss")
        },
        **{name: part for name, part in parts.items() if name not in ("drops", "fit", "plateau_size")},
        "comparison": parts["comparisons"][0] if found.comparisons else None,
        "sentences": sentences.about_curve(found)
        + [said for one in found.comparisons for said in rivalry.about_contest(one, found.curve.axis)],
    }


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {one.name: _plain(getattr(value, one.name)) for one in fields(value)}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, Enum):
        return value.value
    return None if isinstance(value, float) and not math.isfinite(value) else value
