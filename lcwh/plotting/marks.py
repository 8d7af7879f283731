"""Drawing a curve's marks with Matplotlib."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from lcwh.plotting.canvas import COLOURS
from lcwh.plotting.chart import Kind, Mark

_MAX_MARKERS = 30
_GREY = "0.35"
# For a curve that has its panel to itself. Among several, shading the whole height would not tell whose fall it is.
_SPANS: dict[Kind, dict[str, Any]] = {
    Kind.DROP: {"facecolor": "none", "edgecolor": "0.72", "hatch": "///", "linewidth": 0},
    Kind.DIP: {"facecolor": COLOURS[1], "alpha": 0.22, "linewidth": 0},
}
_LINES: dict[Kind, dict[str, Any]] = {
    Kind.REFERENCE: {"linestyle": "-.", "linewidth": 0.8},
    Kind.DROP: {"linewidth": 9, "alpha": 0.6, "linestyle": (0, (0.1, 0.25))},
    Kind.DIP: {"linewidth": 7, "alpha": 0.45, "solid_capstyle": "round"},
    Kind.PLATEAU: {"marker": "o", "markersize": 11, "markerfacecolor": "none", "linestyle": "none", "zorder": 4},
    Kind.DIVERGED: {"marker": "x", "linestyle": "none"},
    Kind.FIT: {"linestyle": "--", "linewidth": 1},
    Kind.FORECAST: {"linestyle": ":", "linewidth": 1.4},
    Kind.FORECAST_LINE: {"linestyle": ":", "linewidth": 1.4},
}


def draw_mark(ax: Axes, mark: Mark, style: dict[str, Any], *, is_alone: bool, is_crowded: bool) -> Artist:
    """Gives a sample of it for the legend."""
    colour = style["color"]
    if mark.kind is Kind.MEAN:
        every = 1 + len(mark.sizes) // _MAX_MARKERS
        return ax.plot(mark.sizes, mark.scores, linewidth=1.4, markevery=every, zorder=3, **style)[0]
    if mark.kind is Kind.SPREAD:
        ax.fill_between(
            mark.sizes, mark.lows, mark.highs, color=colour, alpha=0.05 if is_crowded else 0.16, linewidth=0
        )
        return Patch(color=colour if is_alone else _GREY, alpha=0.16, linewidth=0)
    if is_alone and mark.kind in _SPANS:
        ax.axvspan(mark.sizes[0], mark.sizes[-1], zorder=0.8, **_SPANS[mark.kind])
        return Patch(**_SPANS[mark.kind])
    look = _LINES[mark.kind]
    if mark.kind is Kind.FIT:
        # Added as a bare artist, so that a wild fit does not stretch the axis.
        ax.add_artist(Line2D(mark.sizes, mark.scores, color=_GREY if is_alone else colour, **look))
    else:
        ax.plot(mark.sizes, mark.scores, color=colour, **look)
    if mark.lows:
        ahead, lows, highs = mark.sizes[1:], mark.lows[1:], mark.highs[1:]
        ax.vlines(ahead, lows, highs, color=colour, linewidth=1)
        ax.plot(ahead * 2, lows + highs, color=colour, marker="_", linestyle="none")
        look = look | {"marker": "|", "markersize": 9}
    return Line2D([], [], color=_GREY, **look)
