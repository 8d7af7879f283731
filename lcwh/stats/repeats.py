"""A curve's repeats as a table, and resamples of its mean."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from lcwh.errors import LcwhError
from lcwh.spelling import argument
from lcwh.stats.batch import BoolArray, FloatArray, IntArray, RaggedCurves
from lcwh.stats.summaries import SummaryBatch

_RESAMPLING_SEED = 0
# Unpaired scores this many sizes apart share columns, so that a long curve's table stays narrow.
_LANES = 61
# In one curve's table, and in a batch of small ones.
_MAX_CELLS, _BATCH_CELLS = 25_000_000, 100_000


@dataclass(frozen=True)
class RepeatBatch:
    """Curves of one shape. `scores` is [curve, size, repeat], with NaN in the gaps.

    The first `n_shared` repeats occur at several sizes. The rest hold the scores that are paired with no other.
    """

    sizes: FloatArray
    scores: FloatArray
    n_shared: int

    @classmethod
    def stacked(cls, curves: list[Self]) -> Self:
        sizes, scores = (np.concatenate([getattr(curve, name) for curve in curves]) for name in ("sizes", "scores"))
        return cls(sizes, scores, curves[0].n_shared)

    def take(self, rows: IntArray | BoolArray | slice) -> Self:
        return type(self)(self.sizes[rows], self.scores[rows], self.n_shared)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.n_shared, *self.scores.shape

    @property
    def means(self) -> FloatArray:
        return np.nansum(self.scores, axis=2) / np.isfinite(self.scores).sum(axis=2)


Batch = TypeVar("Batch", RepeatBatch, SummaryBatch)


def tabulate(points: RaggedCurves, repeats: FloatArray) -> Iterator[tuple[IntArray, RepeatBatch]]:
    """Curves of one shape together, with their numbers, whatever the order of each one's observations.

    A repeat that is NaN is paired with nothing.
    """
    owners, n_curves = points.owners, points.n_curves
    rows, n_sizes = ranks_within(points.sizes, owners, n_curves)
    columns, n_shared, n_columns = _columns(points, repeats, rows)
    n_cells = n_sizes * n_columns
    if n_cells.max(initial=0) > _MAX_CELLS:
        largest = n_cells.argmax()
        raise LcwhError(
            f"A curve has {n_sizes[largest]:,} sizes by {n_columns[largest]:,} repeats, and tests take up to"
            f" {_MAX_CELLS:,} cells. Thin it, or leave tests and shapes out of {argument('analyses')}."
        )
    cells, firsts = rows * n_columns[owners] + columns, np.cumsum(points.n_points) - points.n_points
    for numbers in _alike(np.stack([n_sizes, n_columns, n_shared], axis=1), n_cells):
        height, width, counts = n_sizes[numbers[0]], n_columns[numbers[0]], points.n_points[numbers]
        members = np.repeat(np.arange(len(numbers)), counts)
        own = np.arange(len(members)) + (firsts[numbers] - np.cumsum(counts) + counts)[members]
        sizes, table = np.empty((len(numbers), height)), np.full((len(numbers), height, width), np.nan)
        sizes.ravel()[members * height + rows[own]] = points.sizes[own]
        table.ravel()[members * (height * width) + cells[own]] = points.scores[own]
        if np.count_nonzero(table == table) < len(own):
            raise LcwhError("A repeat occurs twice at one size. Give each score at a size its own repeat.")
        yield numbers, RepeatBatch(sizes, table, int(n_shared[numbers[0]]))


def _columns(points: RaggedCurves, repeats: FloatArray, rows: IntArray) -> tuple[IntArray, IntArray, IntArray]:
    """Each score's column; then each curve's number of shared columns, and of all."""
    owners, n_curves, is_named = points.owners, points.n_curves, ~np.isnan(repeats)
    names, n_names = ranks_within(np.where(is_named, repeats, np.inf), owners, n_curves)
    runs = names + (np.cumsum(n_names) - n_names)[owners]
    is_shared = is_named & (np.bincount(runs) > 1)[runs]
    if is_shared.all():
        return names, n_names, n_names
    columns, lone = np.empty_like(names), np.flatnonzero(~is_shared)
    columns[is_shared], n_shared = ranks_within(names[is_shared], owners[is_shared], n_curves)
    places = owners[lone] * (rows.max() + 1) + rows[lone]
    order = np.lexsort((points.scores[lone], places))
    lone, ranks = lone[order], np.arange(len(lone)) - np.searchsorted(places[order], places[order])
    lanes, n_lanes = ranks_within(ranks * _LANES + rows[lone] % _LANES, owners[lone], n_curves)
    columns[lone] = n_shared[owners[lone]] + lanes
    return columns, n_shared, n_shared + n_lanes


def ranks_within(values: FloatArray | IntArray, owners: IntArray, n_curves: int) -> tuple[IntArray, IntArray]:
    """Each value's place among its curve's distinct values, and the number of those."""
    known = _distinct(values)
    keys = owners * len(known) + np.searchsorted(known, values)
    used = _distinct(keys)
    counts = np.bincount(used // max(len(known), 1), minlength=n_curves)
    return np.searchsorted(used, keys) - (np.cumsum(counts) - counts)[owners], counts


def _distinct(values: NDArray[Any]) -> NDArray[Any]:
    """Several times faster than `np.unique`."""
    ordered = np.sort(values)
    return np.r_[ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]]


def _alike(shapes: IntArray, n_cells: IntArray) -> Iterator[IntArray]:
    """The numbers of the curves that have one shape, a batch at a time."""
    order = np.lexsort(shapes.T)
    for numbers in np.split(order, 1 + np.flatnonzero(np.diff(shapes[order], axis=0).any(axis=1))):
        if len(numbers) and (size := n_cells[numbers[0]]):
            step = max(_BATCH_CELLS // size, 1)
            yield from (numbers[first : first + step] for first in range(0, len(numbers), step))


def clear_of(
    obstacles: Callable[[Batch], Mapping[str, Any]],
    batches: Iterable[tuple[IntArray, Batch]],
    status: NDArray[Any] | None,
) -> Iterator[tuple[IntArray, Batch]]:
    """The curves that have no obstacle. The others get their first as their status."""
    for numbers, batch in batches:
        is_clear = np.ones(len(numbers), dtype=bool)
        for reason, holds in obstacles(batch).items():
            if status is not None:
                status[numbers[holds & is_clear]] = reason
            is_clear &= ~holds
        if is_clear.any():
            yield (numbers, batch) if is_clear.all() else (numbers[is_clear], batch.take(is_clear))


def tabulate_grid(sizes: FloatArray, scores: FloatArray) -> Iterator[tuple[IntArray, RepeatBatch]]:
    """From [curve, size, repeat], with NaN in the gaps."""
    owners, rows, columns = np.nonzero(np.isfinite(scores))
    return tabulate(
        RaggedCurves(sizes[rows], scores[owners, rows, columns], owners, len(scores)), columns.astype(float)
    )


def in_batches(curves: Mapping[int, Batch]) -> Iterator[tuple[IntArray, Batch]]:
    """Numbered single curves, stacked by shape."""
    alike: dict[tuple[int, ...], list[int]] = {}
    for number, curve in curves.items():
        alike.setdefault(curve.shape, []).append(number)
    for numbers in alike.values():
        yield np.array(numbers), curves[numbers[0]].stacked([curves[number] for number in numbers])


def resampled_means(table: FloatArray, n_resamples: int) -> FloatArray:
    """Mean curves, a row each, of whole repeats drawn with replacement. The draws are the same on every run."""
    n_repeats = table.shape[1]
    drawn = np.random.default_rng(_RESAMPLING_SEED).integers(n_repeats, size=(n_resamples, n_repeats))
    draws = np.array([np.bincount(row, minlength=n_repeats) for row in drawn], dtype=float)
    with np.errstate(invalid="ignore"):
        return draws @ np.nan_to_num(table).T / (draws @ np.isfinite(table).T)
