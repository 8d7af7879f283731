"""The figures of the studies, drawn from the same results as their reproductions."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from lcwh.plotting import canvas
from lcwh.plotting.canvas import COLOURS
from lcwh.stats.families import FAMILIES
from lcwh.studies import feng2024, gafton2024, lcdb11
from lcwh.studies.gafton2024 import BINS, EXPERIMENT_2, EXPERIMENT_4, MEAN, SECOND_ROW, Verdicts
from lcwh.warehouse.store import Store

Figures = Iterator[tuple[str, Axes]]

# Each file's name, with its column and the label of its axis.
_BY_SIZE = {
    "curves": ("accuracy", "accuracy"),
    "false_positive_rate": ("false_positive_rate", "false positive rate"),
    "false_negative_rate": ("false_negative_rate", "false negative rate"),
}
_BY_RATIO = {
    "area": ("area_under_curve", "area under the curve"),
    "plateaus": ("plateau_size", "plateau size"),
    "logistic_a": ("a", "logistic a (limit)"),
    "logistic_b": ("b", "logistic b (rate)"),
    "logistic_c": ("c", "logistic c (midpoint)"),
    "squared_error": ("sse", "squared error of the logistic fit"),
}


def study_figures(store: Store, study: str, out: Path) -> None:
    """Write a study's figures into the folder `out`."""
    drawn = list({"gafton2024": _thesis, "feng2024": _poster, "lcdb11": _shapes}[study](store))
    canvas.save(
        {out / f"{study}_{name}.{kind}": canvas.figure_of(ax) for name, ax in drawn for kind in ("pdf", "svg", "png")}
    )


def _axes(title: str, x: str, y: str, size: tuple[float, float] = (6.0, 4.0)) -> Axes:
    (ax,) = canvas.panels(size=size)
    ax.set(xlabel=x, ylabel=y)
    ax.set_title(title, fontsize=11)
    return ax


def _thesis(store: Store) -> Figures:
    second = gafton2024.verdicts(store, "valid", SECOND_ROW, list(EXPERIMENT_2))
    train, valid = (gafton2024.verdicts(store, split, MEAN, list(EXPERIMENT_4)) for split in ("train", "valid"))
    series = {"mean training accuracy": train, "mean validation accuracy": valid}
    yield "prevalence", _prevalence("Experiment 4", EXPERIMENT_4, series)
    yield "prevalence_one_repeat", _prevalence("Experiment 2", EXPERIMENT_2, {"one validation repeat": second})

    flagged = [curve for curve in second if curve["is_non_monotone"]]
    occurrences, significances = ([curve[name] for curve in flagged] for name in ("occurrences", "significance"))
    title = f"Experiment 2: {len(flagged):,} non-monotone curves"
    counts, depths = "occurrences (drops per curve)", "significance (deepest drop ÷ range)"

    for name, label in (("occurrences", counts), ("significance", depths)):
        ax, places = _axes(title, label, "curves"), np.arange(len(BINS[name]))
        for index, learner in enumerate(EXPERIMENT_2):
            heights = gafton2024.in_bins(name, flagged, learner)
            bars = ax.bar(places + 0.27 * (index - 1), heights, 0.27, color=COLOURS[index], label=learner)
            ax.bar_label(bars, fontsize=8)
        ax.set_xticks(places, list(BINS[name]))
        ax.xaxis.grid(False)
        ax.figure.legend(loc="outside lower center", ncols=3, frameon=False, fontsize=8)
        yield name, ax

    ax = _axes(title, f"{counts}, jittered", depths)
    jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(flagged))
    ax.scatter(jitter + occurrences, significances, s=12, color=COLOURS[0], alpha=0.5, linewidths=0)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    yield "occurrences_against_significance", ax


def _prevalence(title: str, published: dict[str, tuple[int, int]], series: dict[str, Verdicts]) -> Axes:
    shares = {learner: flagged / total for learner, (flagged, total) in published.items()}
    learners = sorted(shares, key=shares.__getitem__)
    ax = _axes(f"{title}: prevalence per learner", "non-monotone curves", "", (7.5, 1.6 + 0.3 * len(learners)))
    rows, height = np.arange(len(learners)), 0.8 / len(series)
    for index, (label, curves) in enumerate(series.items()):
        ours = [np.mean([bool(c["is_non_monotone"]) for c in curves if c["learner"] == name]) for name in learners]
        ax.barh(rows - index * height, ours, height, color=(COLOURS[0], COLOURS[4])[index], label=label)
    ax.plot([shares[name] for name in learners], rows, "D", color="black", markersize=4, label="published")
    ax.set_yticks(rows - (0.8 - height) / 2, learners)
    ax.set_xlim(0, 1.01)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.yaxis.grid(False)
    ax.figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return ax


def _shapes(store: Store) -> Figures:
    found = lcdb11.shares(store)
    for shape in lcdb11.TOTALS:
        learners = sorted(found.listed, key=lambda learner: found.published[learner][shape])
        title = f"LCDB 1.1, {found.source['n_datasets']} datasets"
        ax = _axes(title, f"{lcdb11.label(shape)} curves", "", (7.0, 1.6 + 0.22 * len(learners)))
        ours, low, high = (
            np.array([found.ours[one][shape + end] for one in learners]) for end in ("", "_low", "_high")
        )
        rows, label = np.arange(len(learners)), "ours, with its 95% interval"
        ax.errorbar(ours, rows, xerr=[ours - low, high - ours], linestyle="none", label=label, **canvas.style(0))
        published = [found.published[learner][shape] for learner in learners]
        ax.plot(published, rows, "D", color="black", markerfacecolor="none", markersize=5, label="published")
        ax.set_yticks(rows, learners, fontsize=8)
        ax.xaxis.set_major_formatter(PercentFormatter(100, decimals=0))
        ax.figure.legend(loc="outside lower center", ncols=2, frameon=False)
        yield shape, ax


def _poster(store: Store) -> Figures:
    exact, simulated = (feng2024.summary(store, source) for source in ("imbalance_exact", "imbalance"))
    for name, (column, label) in _BY_SIZE.items():
        ax = _axes("Closed form (lines) and Monte Carlo (points)", "training size", label)
        for index, (expected, row) in enumerate(zip(exact, simulated, strict=True)):
            ax.plot(expected["sizes"], _points(store, expected, column), color=canvas.style(index)["color"])
            _draw_points(ax, row, _points(store, row, column), index)
        yield name, ax

    ax = _axes("Logistic fits (lines) to the closed form (points)", "training size", "accuracy")
    for index, row in enumerate(exact):
        grid = np.linspace(row["sizes"][0], row["sizes"][-1], 200)
        ax.plot(
            grid, FAMILIES["logistic"].formula(grid, *(row[name] for name in "abc")), color=canvas.style(index)["color"]
        )
        _draw_points(ax, row, _points(store, row, "accuracy"), index)
    yield "logistic_fits", ax

    for name, (column, label) in _BY_RATIO.items():
        ax = _axes("Nearest mean on two Gaussians", "minority ratio", label)
        ratios = [row["minority_ratio"] for row in exact]
        ax.plot(ratios, [row[column] for row in exact], label="closed form", **canvas.style(0))
        values, errors = (np.array([row[key] for row in simulated], dtype=float) for key in (column, f"{column}_se"))
        ax.errorbar(ratios, values, errors, ls="none", capsize=3, label="Monte Carlo ± 1 s.e.", **canvas.style(1))
        ax.set_xticks(ratios)
        ax.legend(frameon=False)
        yield name, ax


def _points(store: Store, row: dict[str, Any], column: str) -> list[float]:
    query = """
        from imbalance_curves
        where source = $source and dataset = $dataset and learner = $learner and minority_ratio = $minority_ratio
        order by train_size"""
    return [point[column] for point in store.records(query, **row)]


def _draw_points(ax: Axes, row: dict[str, Any], scores: list[float], index: int) -> None:
    ax.plot(row["sizes"], scores, linestyle="none", label=str(row["minority_ratio"]), **canvas.style(index))
    ax.legend(title="minority ratio", frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
