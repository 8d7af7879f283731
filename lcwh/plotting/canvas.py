"""What all plots share: figures that need no display, colours, literal text and saving."""

import warnings
from collections.abc import Mapping, Sequence
from functools import cache
from io import BytesIO
from pathlib import Path
from textwrap import fill
from typing import Any, cast

from matplotlib import font_manager, rc_context, rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font

from lcwh.errors import LcwhError
from lcwh.feedback import notice, printable
from lcwh.output import replacing
from lcwh.plotting.chart import COLOURS as COLOURS

# Their number is coprime to that of the colours, so each pair of the two comes up once.
_MARKERS = "os^DvX"
N_STYLES = len(COLOURS) * len(_MARKERS)
_MAX_CHARACTERS = 160
# Without a date, the same data gives the same file.
_METADATA: dict[str, dict[str, None]] = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


class Sheet(Figure):
    """A figure that pyplot does not know of, and that a notebook can still show."""

    def _repr_png_(self) -> bytes:
        image = BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


class Panel(Axes):
    """Axes that show their whole figure in a notebook."""

    def _repr_png_(self) -> bytes:
        return cast(Sheet, self.figure)._repr_png_()


def panels(n_rows: int = 1, n_columns: int = 1, size: tuple[float, float] = (6.4, 4.2)) -> list[Axes]:
    """The axes of a new figure, in reading order. `size` is one panel's, in inches."""
    figure = Sheet(figsize=(size[0] * n_columns, size[1] * n_rows), layout="constrained")
    figure.subplots(n_rows, n_columns, subplot_kw={"axes_class": Panel})
    for ax in figure.axes:
        ax.spines[["top", "right"]].set_visible(False)
        ax.grid(color="0.92", linewidth=0.6)
        ax.set_axisbelow(True)
    return figure.axes


def style(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "marker": _MARKERS[index % len(_MARKERS)], "markersize": 4}


def _lacking(path: str, characters: frozenset[str]) -> frozenset[str]:
    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):
        # Matplotlib's list of fonts outlives the fonts.
        return characters
    return frozenset(character for character in characters if not font.get_char_index(ord(character)))


@cache
def _fallback_fonts(characters: frozenset[str]) -> list[str]:
    """Installed fonts for the characters that the usual one lacks."""
    missing, names = _lacking(font_manager.findfont(font_manager.FontProperties()), characters), []
    for font in font_manager.fontManager.ttflist:
        if missing and not font.name.startswith("Last Resort") and (left := _lacking(font.fname, missing)) != missing:
            missing = left
            names.append(font.name)
    return names


def literal(text: str, width: int = 60) -> dict[str, Any]:
    """The properties of a `Text` that shows a user's words as they are, and never as mathematics."""
    text = printable(text)
    if len(text) > _MAX_CHARACTERS:
        text = f"{text[: _MAX_CHARACTERS // 2]}…{text[-_MAX_CHARACTERS // 2 :]}"
    fonts = [*rcParams["font.family"], *([] if text.isascii() else _fallback_fonts(frozenset(text)))]
    return {"text": fill(text, width), "parse_math": False, "usetex": False, "fontfamily": fonts}


def add_legend(ax: Axes, entries: Sequence[tuple[str, Artist]], *, is_outside: bool) -> None:
    """Outside, the figure grows by the legend, so that the panels keep their size."""
    # The labels are set afterwards, because Matplotlib may hide one that starts with an underscore.
    handles, blanks = [handle for _, handle in entries], ["-"] * len(entries)
    figure = figure_of(ax)
    if is_outside:
        legend = figure.legend(handles, blanks, loc="outside right upper", fontsize=8, frameon=False)
    else:
        legend = ax.legend(handles, blanks, fontsize=8, ncols=1 + len(entries) // 13)
    for text, (label, _) in zip(legend.get_texts(), entries, strict=True):
        text.set(**literal(label, 44))
    if is_outside:
        with warnings.catch_warnings(action="ignore"):
            width, height = (pixels / figure.dpi for pixels in legend.get_window_extent().size)
        figure.set_size_inches(figure.get_figwidth() + width, max(figure.get_figheight(), height + 0.3))


def figure_of(ax: Axes) -> Figure:
    return ax.figure.figure


def check_format(path: Path) -> None:
    if path.suffix.lower() not in _METADATA:
        raise LcwhError(f"Cannot tell the plot's format from {path}. End the name with .png, .svg or .pdf.")


def save(figures: Mapping[Path, Figure]) -> None:
    """Write the figures of one folder, all or none. SVG and PDF keep their text as text."""
    with (
        replacing(list(figures)) as drafts,
        rc_context({"svg.fonttype": "none", "svg.hashsalt": "lcwh", "pdf.fonttype": 42}),
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.filterwarnings("always", "Glyph")
        for draft, figure in zip(drafts, figures.values(), strict=True):
            figure.savefig(draft, dpi=150, metadata=_METADATA[draft.suffix.lower()])
    for message in dict.fromkeys(str(warning.message) for warning in caught if "Glyph" not in str(warning.message)):
        notice(message)
    if any("Glyph" in str(warning.message) for warning in caught) and any(p.suffix.lower() != ".svg" for p in figures):
        notice("No installed font has some characters of the names. Install one, such as Noto Sans CJK, or write SVG.")
