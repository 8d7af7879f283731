"""The kinds of plot that can be asked for."""

from pathlib import Path

from matplotlib.axes import Axes

from lcwh.errors import unknown_name
from lcwh.plotting import canvas
from lcwh.plotting.families import plot_families
from lcwh.plotting.plots import plot_chosen
from lcwh.plotting.selection import Names
from lcwh.plotting.times import plot_times
from lcwh.warehouse.store import PathLike, Store

_OTHERS = {"time": plot_times, "families": plot_families}


def plot_of_kind(
    kind: str, store: Store, filters: dict[str, Names], where: str | None, out: PathLike | None, ax: Axes | None
) -> Axes:
    if kind == "curves":
        return plot_chosen(store, filters, where, out, ax)
    if kind not in _OTHERS:
        raise unknown_name("kind", kind, ["curves", *_OTHERS])
    if out is not None:
        canvas.check_format(Path(out))
    with store.reading():
        first = _OTHERS[kind](store, filters, where, ax)
    if out is not None:
        canvas.save({Path(out): canvas.figure_of(first)})
    return first
