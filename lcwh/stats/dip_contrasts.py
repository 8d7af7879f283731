"""What the dip test weighs: the falls from windows of sizes to later ones, with their standard errors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from lcwh.stats.batch import ROUND_OFF, BoolArray, FloatArray, IntArray, pick
from lcwh.stats.dip_constants import DipConstants, Layout, Shrinkage, Weighting

# Pairing drops the repeats that only one of two sizes has, which is not worth it where those are the majority.
_LEAST_PAIRED_SHARE = 0.5


@dataclass(frozen=True)
class MeanPath:
    """The mean curve as a sum of steps, each paired where its two sizes share most of their repeats."""

    levels: FloatArray
    # [curve, size, repeat]. The variance of any contrast of levels is the sum of squares of the same contrast here.
    influences: FloatArray
    step_counts: FloatArray
    # The variance that each size's mean would have if it were as noisy as its neighbours.
    local_variances: FloatArray
    least_variance: FloatArray

    @classmethod
    def of(cls, scores: FloatArray, shrinkage: Shrinkage) -> Self:
        present = np.isfinite(scores)
        before, after = present[:, :-1], present[:, 1:]
        n_common, n_fewer = (before & after).sum(axis=2), np.minimum(before.sum(axis=2), after.sum(axis=2))
        is_unpaired = (n_common < 2) | (n_common < _LEAST_PAIRED_SHARE * n_fewer)
        usable = (before & after) | is_unpaired[:, :, None]
        start, start_influence, n_start = _mean_and_influence(scores[:, :-1], before & usable)
        end, end_influence, n_end = _mean_and_influence(scores[:, 1:], after & usable)
        influence, counts = end_influence - start_influence, np.minimum(n_start, n_end)

        # A step's variance is that of two sizes.
        noise = _smoothed_to_sizes((influence**2).sum(axis=2) * counts / 2, shrinkage)
        noise += shrinkage.noise_floor * noise.mean(axis=1, keepdims=True)
        counts_at_size = np.minimum(np.c_[counts[:, :1], counts], np.c_[counts, counts[:, -1:]])
        # Scores on a coarse grid can agree by chance, so no spread counts as less than the grid's rounding error.
        gaps = np.diff(np.sort(scores.reshape(len(scores), -1), axis=1), axis=1)
        tiny = ROUND_OFF * np.nanmax(np.abs(scores), axis=(1, 2))
        grain = gaps.min(axis=1, where=gaps > tiny[:, None], initial=np.inf)
        uniform_rounding_variance = grain**2 / 12
        least = (uniform_rounding_variance / counts.min(axis=1))[:, None]
        local = np.maximum(noise / counts_at_size, least)
        return cls(_running_sum(end - start), _running_sum(influence), counts, local, least)

    def pair_error(self, start: IntArray, end: IntArray, shrinkage: Shrinkage) -> FloatArray:
        """The standard error of the difference between two sizes of each curve."""
        observed = ((pick(self.influences, start) - pick(self.influences, end)) ** 2).sum(axis=1)
        expected = pick(self.local_variances, start) + pick(self.local_variances, end)
        return np.sqrt(_shrunk(observed, self.step_counts.min(axis=1) - 1, expected, shrinkage))


def _shrunk(observed: FloatArray, freedom: FloatArray, expected: FloatArray, shrinkage: Shrinkage) -> FloatArray:
    return (shrinkage.prior_weight * expected + freedom * observed) / (shrinkage.prior_weight + freedom)


def _mean_and_influence(scores: FloatArray, used: BoolArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    count = used.sum(axis=2).astype(float)
    mean = np.where(used, scores, 0).sum(axis=2) / count
    return mean, np.where(used, scores - mean[:, :, None], 0) / np.sqrt(count * (count - 1))[:, :, None], count


def _running_sum(values: FloatArray) -> FloatArray:
    """Along the sizes, starting from zero."""
    return np.concatenate([np.zeros_like(values[:, :1]), values.cumsum(axis=1)], axis=1)


def _smoothed_to_sizes(per_step: FloatArray, shrinkage: Shrinkage) -> FloatArray:
    reach, n_sizes = shrinkage.reach, per_step.shape[1] + 1
    kernel = np.exp(-0.5 * ((np.arange(2 * reach) - reach + 0.5) / shrinkage.neighbourhood) ** 2)
    padded = np.pad(np.vstack([np.ones_like(per_step[0]), per_step]), ((0, 0), (reach, reach)))
    sums = np.sum([weight * padded[:, shift : shift + n_sizes] for shift, weight in enumerate(kernel)], axis=0)
    return sums[1:] / sums[0]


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
        level_sums, influence_sums, variance_sums, scarcity_sums = map(
            _running_sum, (path.levels, path.influences, path.local_variances, 1 / path.step_counts)
        )
        parts = []
        for layout in _layouts(n_sizes, constants.weighting):
            count = n_sizes - layout.span + 1
            offsets = np.cumsum([0, layout.before, layout.gap, layout.after])
            a, b, c, d = (slice(offset, offset + count) for offset in offsets)
            falls, influences = (
                (sums[:, b] - sums[:, a]) / layout.before - (sums[:, d] - sums[:, c]) / layout.after
                for sums in (level_sums, influence_sums)
            )
            observed = np.einsum("nkr,nkr->nk", influences, influences)
            expected = (variance_sums[:, b] - variance_sums[:, a]) / layout.before**2
            expected += (variance_sums[:, d] - variance_sums[:, c]) / layout.after**2
            expected = np.maximum(expected, path.least_variance / layout.span)
            # Noise that drifts along a repeat makes wide contrasts noisier than their sizes suggest.
            n_driftless = shrinkage.driftless_contrasts
            expected *= ((observed / expected).sum(axis=1, keepdims=True) + n_driftless) / (count + n_driftless)
            freedom = (layout.span - 1) / (scarcity_sums[:, layout.span - 1 :] - scarcity_sums[:, a]) - 1
            variances = _shrunk(observed, freedom, expected, shrinkage)
            borrowable = freedom * (n_sizes - 2) / shrinkage.sizes_to_double_freedom
            freedom = freedom + np.minimum(shrinkage.prior_freedom, borrowable)
            parts.append((falls, np.sqrt(variances), freedom, offsets[:, None] + np.arange(count)))
        falls, errors, freedom, edges = (np.concatenate(part, axis=-1) for part in zip(*parts, strict=True))
        return cls(falls, errors, freedom, edges.T)


def contrast_weights(n_sizes: int, weighting: Weighting) -> FloatArray:
    """Each contrast's share of the error rate, in the order of `Contrasts`."""
    weights = np.concatenate(
        [
            np.r_[np.full(n_sizes - layout.span, layout.weight), weighting.end_weight * layout.weight]
            for layout in _layouts(n_sizes, weighting)
        ]
    )
    return weights / weights.sum()


def _layouts(n_sizes: int, weighting: Weighting) -> Iterator[Layout]:
    yield from (layout for layout in weighting.short_layouts if layout.span <= n_sizes)
    width = weighting.first_wide_window
    while (layout := Layout(2 * width, 0, width, weighting.first_wide_window / width)).span <= n_sizes:
        yield layout
        width *= 2
