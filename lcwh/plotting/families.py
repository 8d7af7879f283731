"""Demšar's critical-difference diagram of the parametric families."""

from typing import Any

from matplotlib.axes import Axes

from lcwh.errors import LcwhError
from lcwh.feedback import counted
from lcwh.plotting import canvas, selection
from lcwh.spelling import argument, command
from lcwh.warehouse.store import Store

Rows = list[dict[str, Any]]
_CRITERIA = {"extrapolation": "predicting a held-out size", "fit": "fit to the whole curve"}


def plot_families(store: Store, filters: dict[str, selection.Names], where: str | None, ax: Axes | None) -> Axes:
    """A panel for extrapolation and one for fit. The user's own axes get the first."""
    for name, value in {"dataset": filters["dataset"], "learner": filters["learner"], "where": where}.items():
        if value:
            raise LcwhError(f"The families are ranked over a whole source, so {argument(name)} does not apply.")
    chosen = {(row["source"], row["metric"], row["split"]) for row in selection.choose(store, filters, None)}
    groups: dict[tuple[str, str, str], Rows] = {}
    for row in store.records("from family_tests() where critical_difference is not null"):
        if (key := (row["source"], row["metric"], row["split"])) in chosen:
            groups.setdefault(key, []).append(row)
    if not groups:
        raise LcwhError(
            "The diagram needs fits to curves of five or more sizes, on two or more datasets. For a metric or split"
            f" that is not the primary one, first run {command('analyze')} with {argument('all_curves', True)}."
        )
    if len(groups) > 1:
        held = "; ".join(", ".join(key) for key in groups)
        raise LcwhError(f"Choose one {argument('source')}, {argument('metric')} and {argument('split')} of: {held}.")
    (((source, metric, _), rows),) = groups.items()
    axes = [ax] if ax else canvas.panels(2, 1, (7.0, 3.3))
    for panel, (criterion, meaning) in zip(axes, _CRITERIA.items(), strict=False):
        ranked = [row for row in rows if row["ranked_by"] == criterion]
        p_value = ranked[0]["friedman_p_value"]
        title = (
            f"{source}, {metric}: mean rank by {meaning}, on {counted(ranked[0]['n_datasets'], 'dataset')}."
            f" Friedman's p {'< 0.001' if p_value < 0.001 else f'= {p_value:.3f}'}. A bar joins ties."
        )
        panel.set_title("", fontsize=9, pad=22).set(**canvas.literal(title, 95))
        _draw(panel, ranked)
    return axes[0]


def _draw(ax: Axes, rows: Rows) -> None:
    ranks, n_families = [row["mean_rank"] for row in rows], len(rows)
    bars = (
        _bars(ranks, rows[0]["critical_difference"]) if rows[0]["friedman_p_value"] < 0.05 else [(ranks[0], ranks[-1])]
    )
    for index, (low, high) in enumerate(bars):
        ax.plot([low - 0.05, high + 0.05], [0.6 + 0.4 * index] * 2, color=canvas.COLOURS[0], linewidth=3, zorder=3)
    top, n_left = 1.2 + 0.4 * len(bars), (n_families + 1) // 2
    for index, (row, rank) in enumerate(zip(rows, ranks, strict=True)):
        is_left = index < n_left
        depth, edge = (top + index, 0.8) if is_left else (top + n_families - 1 - index, n_families + 0.2)
        ax.plot([rank, rank, edge], [0, depth, depth], color="0.3", linewidth=0.7, clip_on=False)
        label = f"{row['family']} ({rank:.2f}) " if is_left else f" {row['family']} ({rank:.2f})"
        ax.text(edge, depth, label, ha="right" if is_left else "left", va="center", fontsize=8)
    difference, bottom = rows[0]["critical_difference"], top + n_left
    ax.plot([1, 1 + difference], [bottom] * 2, color="black", marker="|", linewidth=1)
    ax.text(1.2 + difference, bottom, f"critical difference {difference:.2f} (Nemenyi, 5%)", va="center", fontsize=8)
    ax.set(xlim=(1, n_families), ylim=(bottom + 0.6, 0), xticks=range(1, n_families + 1), yticks=[])
    ax.xaxis.tick_top()
    ax.tick_params(labelsize=8)
    ax.spines[["left", "bottom", "right"]].set_visible(False)
    ax.spines["top"].set_visible(True)
    ax.grid(False)


def _bars(ranks: list[float], difference: float) -> list[tuple[float, float]]:
    """The longest stretches of rising ranks that span less than the difference."""
    bars: list[tuple[float, float]] = []
    for index, low in enumerate(ranks):
        within = [rank for rank in ranks[index + 1 :] if rank - low < difference]
        if within and (not bars or within[-1] > bars[-1][1]):
            bars.append((low, within[-1]))
    return bars
