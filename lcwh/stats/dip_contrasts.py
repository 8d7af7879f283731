"""What the dip test weighs: the falls from windows of sizes to later ones, with their standard errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from lcwh.stats.batch import ROUND_OFF, FloatArray, IntArray, pick
from lcwh.stats.dip_constants import DipConstants, Layout, Shrinkage, Weighting
from lcwh.stats.gaps import bridged
from lcwh.stats.summaries import SummaryBatch


@dataclass(frozen=True)
class MeanPath:
    """The mean curve with its errors, for scores that are scaled to at most 1."""

    levels: FloatArray
    # [curve, size, repeat]. The variance of any contrast of levels is the sum of squares of the same contrast here,
    influences: FloatArray
    # plus that of the levels' errors which have no repeats to pair.
    own_variances: FloatArray
    step_counts: FloatArray
    step_variances: FloatArray
    # The variance that each size's mean would have if it were as noisy as its neighbours.
    local_variances: FloatArray
    least_variance: FloatArray

    @classmethod
    def of_repeats(cls, scores: FloatArray, shrinkage: Shrinkage) -> Self:
        n_curves, n_sizes, n_repeats = scores.shape
        levels = scores.mean(axis=2)
        influences = (scores - levels[:, :, None]) / np.sqrt(n_repeats * (n_repeats - 1))
        counts = np.full((n_curves, n_sizes), float(n_repeats))
        if (has_gaps := np.isnan(levels).any(axis=1)).any():
            levels[has_gaps], influences[has_gaps], counts[has_gaps] = bridged(scores[has_gaps])
        # Scores on a coarse grid can agree by chance, so no spread counts as less than the grid's rounding error.
        gaps = np.diff(np.sort(scores.reshape(n_curves, -1), axis=1), axis=1)
        tiny = ROUND_OFF * np.nanmax(np.abs(scores), axis=(1, 2))
        grain = gaps.min(axis=1, where=gaps > tiny[:, None], initial=1)
        uniform_rounding_variance = grain**2 / 12
        least = uniform_rounding_variance / counts.min(axis=1)
        return cls._of(levels, influences, np.zeros_like(levels), counts, least, shrinkage)

    @classmethod
    def of_summaries(cls, curves: SummaryBatch, scale: FloatArray, shrinkage: Shrinkage) -> Self:
        levels, variances = curves.means / scale[:, None], curves.variances / scale[:, None] ** 2
        least = np.full(len(levels), ROUND_OFF**2)
        return cls._of(levels, np.empty((*levels.shape, 0)), variances, curves.counts, least, shrinkage)

    @classmethod
    def _of(
        cls,
        levels: FloatArray,
        influences: FloatArray,
        own: FloatArray,
        counts: FloatArray,
        least: FloatArray,
        shrinkage: Shrinkage,
    ) -> Self:
        step_variances = (np.diff(influences, axis=1) ** 2).sum(axis=2) + own[:, :-1] + own[:, 1:]
        step_counts = 2 / (1 / counts[:, :-1] + 1 / counts[:, 1:])
        # A step's variance is that of two sizes.
        noise = _smoothed_to_sizes(step_variances * step_counts / 2, step_counts - 1, shrinkage)
        noise += shrinkage.noise_floor * noise.mean(axis=1, keepdims=True)
        local = np.maximum(noise / counts, least[:, None])
        return cls(levels, influences, own, step_counts, step_variances, local, least[:, None])

    @property
    def most_freedom(self) -> FloatArray:
        return self.step_counts.max(axis=1) - 1

    def pair_error(self, start: IntArray, end: IntArray, shrinkage: Shrinkage) -> FloatArray:
        """The standard error of the difference between two sizes of each curve."""
        observed = ((pick(self.influences, start) - pick(self.influences, end)) ** 2).sum(axis=1)
        observed += pick(self.own_variances, start) + pick(self.own_variances, end)
        expected = pick(self.local_variances, start) + pick(self.local_variances, end)
        return np.sqrt(_shrunk(observed, self.step_counts.min(axis=1) - 1, expected, shrinkage))


def _shrunk(observed: FloatArray, freedom: FloatArray, expected: FloatArray, shrinkage: Shrinkage) -> FloatArray:
    mean = (shrinkage.prior_weight * expected + freedom * observed) / (shrinkage.prior_weight + freedom)
    return np.maximum(mean, shrinkage.least_own_share * observed)


def _running_sum(values: FloatArray) -> FloatArray:
    """Along the sizes, starting from zero."""
    return np.concatenate([np.zeros_like(values[:, :1]), values.cumsum(axis=1)], axis=1)


def _smoothed_to_sizes(per_step: FloatArray, weights: FloatArray, shrinkage: Shrinkage) -> FloatArray:
    reach, n_sizes = shrinkage.reach, per_step.shape[1] + 1
    kernel = np.exp(-0.5 * ((np.arange(2 * reach) - reach + 0.5) / shrinkage.neighbourhood) ** 2)
    padded = np.pad([per_step * weights, weights], ((0, 0), (0, 0), (reach, reach)))
    sums, totals = np.sum(
        [weight * padded[..., shift : shift + n_sizes] for shift, weight in enumerate(kernel)], axis=0
    )
    return sums / totals


@dataclass(frozen=True)
class Contrasts:
    """[curve, contrast]. The first are those between neighbouring sizes, in order."""

    falls: FloatArray
    errors: FloatArray
    freedom: FloatArray
    # [contrast, edge]: where the earlier window starts and stops, and where the later one does.
    edges: IntArray

    @classmethod
    def of(cls, path: MeanPath, constants: DipConstants) -> Self:
        n_sizes, shrinkage = path.levels.shape[1], constants.shrinkage
        level_sums, influence_sums, own_sums, local_sums, scarcity_sums = map(
            _running_sum,
            (path.levels, path.influences, path.own_variances, path.local_variances, 1 / path.step_counts),
        )
        borrowable = (
            (path.step_counts.mean(axis=1, keepdims=True) - 1) * (n_sizes - 2) / shrinkage.sizes_to_double_freedom
        )
        borrowed = np.minimum(shrinkage.prior_freedom, borrowable)
        parts = []
        for layout in _layouts(n_sizes, constants.weighting):
            count = n_sizes - layout.span + 1
            offsets = np.cumsum([0, layout.before, layout.gap, layout.after])
            a, b, c, d = (slice(offset, offset + count) for offset in offsets)
            falls, influences = (
                (sums[:, b] - sums[:, a]) / layout.before - (sums[:, d] - sums[:, c]) / layout.after
                for sums in (level_sums, influence_sums)
            )
            observed, expected = (
                (sums[:, b] - sums[:, a]) / layout.before**2 + (sums[:, d] - sums[:, c]) / layout.after**2
                for sums in (own_sums, local_sums)
            )
            observed += np.einsum("nkr,nkr->nk", influences, influences)
            expected = np.maximum(expected, path.least_variance / layout.span)
            # Noise that drifts along a repeat makes wide contrasts noisier than their sizes suggest.
            n_driftless = shrinkage.driftless_contrasts
            expected *= ((observed / expected).sum(axis=1, keepdims=True) + n_driftless) / (count + n_driftless)
            freedom = (layout.span - 1) / (scarcity_sums[:, layout.span - 1 :] - scarcity_sums[:, a]) - 1
            variances = _shrunk(observed, freedom, expected, shrinkage)
            # Neighbours that are far quieter than the contrast itself say little about its noise.
            freedom = freedom + borrowed * expected / np.maximum(observed, expected)
            parts.append((falls, np.sqrt(variances), freedom, offsets[:, None] + np.arange(count)))
        falls, errors, freedom, edges = (np.concatenate(part, axis=-1) for part in zip(*parts, strict=True))
        return cls(falls, errors, freedom, edges.T)


def contrast_weights(n_sizes: int, weighting: Weighting) -> FloatArray:
    """Each contrast's share of the error rate, in the order of `Contrasts`."""
    weights = np.concatenate(
        [
            np.r_[np.full(n_sizes - layout.span, layout.weight), layout.end_weight]
            for layout in _layouts(n_sizes, weighting)
        ]
    )
    return weights / weights.sum()


def _layouts(n_sizes: int, weighting: Weighting) -> Iterator[Layout]:
    yield from (layout for layout in weighting.short_layouts if layout.span <= n_sizes)
    wide = weighting.wide_layout
    while wide.span <= n_sizes:
        yield wide
        wide = Layout(2 * wide.before, 2 * wide.gap, 2 * wide.after, wide.weight / 4, wide.end_weight / 4)
