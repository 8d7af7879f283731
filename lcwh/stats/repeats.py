"""A curve's repeats as a table, and resamples of its mean."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from lcwh.errors import LcwhError
from lcwh.spelling import argument
from lcwh.stats.batch import FloatArray, IntArray
from lcwh.stats.summaries import SummaryBatch

_RESAMPLING_SEED = 0
# Unpaired scores this many sizes apart share columns, so that a long curve's table stays narrow.
_LANES = 61
_MAX_CELLS = 25_000_000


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

    @property
    def shape(self) -> tuple[int, ...]:
        return self.n_shared, *self.scores.shape

    @property
    def means(self) -> FloatArray:
        return np.nansum(self.scores, axis=2) / np.isfinite(self.scores).sum(axis=2)


Batch = TypeVar("Batch", RepeatBatch, SummaryBatch)


def tabulate(sizes: FloatArray, repeats: FloatArray, scores: FloatArray) -> RepeatBatch:
    """One curve, whatever the order of its observations. A repeat that is NaN is paired with nothing."""
    distinct, rows = np.unique(sizes, return_inverse=True)
    _, names, counts = np.unique(repeats, return_inverse=True, return_counts=True, equal_nan=False)
    is_shared = counts > 1
    columns, n_shared = (np.cumsum(is_shared) - 1)[names], int(is_shared.sum())
    lone = np.flatnonzero(~is_shared[names])
    if len(lone):
        lone = lone[np.lexsort((scores[lone], rows[lone]))]
        ranks = np.arange(len(lone)) - np.searchsorted(rows[lone], rows[lone])
        columns[lone] = n_shared + np.unique(ranks * _LANES + rows[lone] % _LANES, return_inverse=True)[1]
    if len(distinct) * (columns.max() + 1) > _MAX_CELLS:
        raise LcwhError(
            f"A curve has {len(distinct):,} sizes by {columns.max() + 1:,} repeats, and tests take up to"
            f" {_MAX_CELLS:,} cells. Thin it, or leave tests and shapes out of {argument('analyses')}."
        )
    table = np.full((len(distinct), columns.max() + 1), np.nan)
    table[rows, columns] = scores
    if np.isfinite(table).sum() < len(scores):
        raise LcwhError("A repeat occurs twice at one size. Give each score at a size its own repeat.")
    return RepeatBatch(distinct[None], table[None], n_shared)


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
