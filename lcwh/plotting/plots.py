"""Learning curves as a figure: a panel for each source, dataset and metric."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from lcwh.diagnosis import figures, names
from lcwh.diagnosis.findings import Curve, Findings
from lcwh.diagnosis.questions import Questions
from lcwh.diagnosis.reading import read_findings
from lcwh.errors import LcwhError
from lcwh.feedback import counted
from lcwh.plotting import canvas, chart, selection
from lcwh.plotting.marks import draw_mark
from lcwh.spelling import argument, command
from lcwh.warehouse.store import PathLike, Store

_MAX_PANELS = 12
# A panel's source, dataset and metric.
Place = tuple[str, str, str]


def plot_chosen(
    store: Store, filters: dict[str, selection.Names], where: str | None, out: PathLike | None, ax: Axes | None
) -> Axes:
    with store.reading() as engine:
        chosen = selection.choose(store, filters, where)
        # Before fetching what may be all of a database.
        _check_room(((row["source"], row["dataset"], row["metric"]) for row in chosen), is_one_axes=ax is not None)
        return plot(read_findings(engine, [row["curve_id"] for row in chosen], Questions(), compares=False), out, ax)


def plot(curves: list[Findings], out: PathLike | None, ax: Axes | None) -> Axes:
    """Gives the first panel. The others are in its `figure.axes`."""
    if out is not None:
        canvas.check_format(Path(out))
    groups = defaultdict(list)
    for found in curves:
        if found.curve.sizes:
            groups[found.curve.source, found.curve.dataset, found.curve.metric].append(found)
    _check_room((place for place, group in groups.items() for _ in group), is_one_axes=ax is not None)
    axes = _grid(len(groups)) if ax is None else [ax]
    canvas.add_legend(axes[0], _draw(axes, list(groups.values())), is_outside=ax is None)
    if out is not None:
        canvas.save({Path(out): canvas.figure_of(axes[0])})
    return axes[0]


def _too_many(cause: str) -> LcwhError:
    filters = f"{', '.join(map(argument, ('source', 'dataset', 'learner')))} or {argument('where')}"
    return LcwhError(f"Too many to draw: {cause}. Choose fewer with {command('plot')} and its {filters}.")


def _check_room(places: Iterable[Place], is_one_axes: bool) -> None:
    counts, room = Counter(places), 1 if is_one_axes else _MAX_PANELS
    if not counts:
        raise LcwhError("There are no scores to draw.")
    if len(counts) > room:
        source, dataset, _ = next(iter(counts))
        limit = "`ax` is one" if is_one_axes else f"a figure holds {room}"
        raise _too_many(
            f"{counted(counts.total(), 'curve')} need {len(counts):,} panels, one per source, dataset and metric, and"
            f' {limit}. One dataset is "{dataset}", in source "{source}"'
        )
    if (most := max(counts.values())) > canvas.N_STYLES:
        raise _too_many(f"{most:,} curves share a panel, which holds {canvas.N_STYLES}")


def _grid(n_panels: int) -> list[Axes]:
    if n_panels == 1:
        return canvas.panels()
    n_columns = 2 if n_panels in (2, 4) else 3
    axes = canvas.panels(math.ceil(n_panels / n_columns), n_columns, (4.4, 3.3))
    for spare in axes[n_panels:]:
        spare.remove()
    return axes[:n_panels]


def _draw(axes: list[Axes], groups: list[list[Findings]]) -> list[tuple[str, Artist]]:
    """Fill the panels and return the legend's entries. A learner looks the same in every panel."""
    curves = [found.curve for group in groups for found in group]
    varying = names.varying_parts(curves)
    naming = ["learner", "labels", *({"split"} & {*varying})]
    # What is already on the user's axes keeps its look and its place in the legend.
    earlier = [(label, handle) for handle, label in zip(*axes[0].get_legend_handles_labels(), strict=True)]
    places: dict[str, int] = {}
    lines: dict[str, Artist] = {}
    key: dict[str, Artist] = {}
    for ax, group in zip(axes, groups, strict=True):
        is_alone, is_crowded = len(group) == 1, len(group) > chart.MOST_IN_DETAIL
        # The legend then runs from top to bottom as the lines end.
        for found in sorted(group, key=lambda found: -found.curve.scores[-1]):
            name = names.joined(found.curve, naming)
            style = canvas.style(places.setdefault(name, len(earlier) + len(places)))
            for mark in chart.marks_of(found, is_crowded=is_crowded):
                sample = draw_mark(ax, mark, style, is_alone=is_alone, is_crowded=is_crowded)
                if mark.kind is chart.Kind.MEAN:
                    sample.set_label(name)
                    lines[name] = sample
                else:
                    key[mark.label if len(curves) == 1 else mark.kind.value] = sample
        _label(ax, group[0].curve, shows_split="split" not in varying, width=60 if len(axes) == 1 else 40)
    if len(places) > canvas.N_STYLES:
        raise _too_many(f"{len(places):,} lines, of which {canvas.N_STYLES} can differ")
    return [*earlier, *lines.items(), *key.items()]


def _label(ax: Axes, curve: Curve, shows_split: bool, width: int) -> None:
    ax.set_title("", fontsize=11).set(**canvas.literal(names.joined(curve, ["source", "dataset"]), width))
    ax.set_ylabel("").set(**canvas.literal(chart.score_label(curve, shows_split=shows_split), 40))
    ax.set_xlabel(curve.axis)
    ax.set_xscale("log")
    low, high = ax.get_xlim()
    if high < 300 * low:
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high > 10 * low else "all"))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda size, _: figures.short_size(size)))
    ax.xaxis.set_minor_formatter(NullFormatter())
