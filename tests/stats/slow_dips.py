"""The dip test of one curve, in plain loops. A curve is a list, by size, of {repeat: score}."""

from functools import cache
from itertools import combinations, pairwise
from math import copysign, exp, log1p, sqrt
from statistics import NormalDist, fmean, harmonic_mean, median
from types import SimpleNamespace

import numpy as np
from scipy import stats


def slow_dip_test(sizes, curve, constants, alpha=0.05):
    sizes = [size for size, scores in zip(sizes, curve, strict=True) if len(scores) > 1]
    curve = [scores for scores in curve if len(scores) > 1]
    path, correction = mean_path(curve, constants.shrinkage), constants.correction
    contrasts = [
        contrast
        for layout in layouts(len(curve), constants.weighting)
        for contrast in contrasts_of(path, *layout, constants)
    ]
    total_weight = sum(contrast.weight for contrast in contrasts)
    falling = sum(c.weight * NormalDist().cdf(correction.sharpness * c.t) for c in contrasts) / total_weight

    def strength(share):
        freedom = max(step.count for step in path.steps) - 1
        return correction.scale * (share + correction.least_share) * (1 + correction.caution / freedom**2)

    best = max(contrasts, key=weighted_odds)
    pooled = sum((weighted_odds(one) / weighted_odds(best)) ** correction.order for one in contrasts)
    factor = max(strength(falling) * total_weight / best.weight / pooled ** (1 / correction.order), 1)
    p_value = min(factor * stats.t.sf(best.t, best.freedom), 1)

    steps = contrasts[: len(curve) - 1]
    level = min(alpha / strength(falling + 0.1) * median(step.weight for step in steps) / total_weight, 0.5)
    step_t = stats.t(median(step.freedom for step in steps))
    return {
        "p_value": p_value,
        "detectable_depth": median(step.error for step in steps) * (step_t.ppf(0.8) + step_t.isf(level)),
        "n_repeats": min(map(len, curve)),
        **described_fall(sizes, path, best, constants.shrinkage, p_value),
    }


def changes_of(curve):
    """(repeat, earlier size, later size) for nearby scores, where each step between is spanned by enough."""
    changes = [
        (repeat, a, b)
        for repeat in set().union(*curve)
        for a, b in combinations([size for size, scores in enumerate(curve) if repeat in scores], 2)
        if b - a <= 8
    ]

    @cache
    def is_paired(step):
        return len(spanning(changes, step)) >= max(2, min(len(curve[step]), len(curve[step + 1])) / 2)

    return [(repeat, a, b) for repeat, a, b in changes if all(map(is_paired, range(a, b)))]


def spanning(changes, step):
    return {repeat for repeat, a, b in changes if a <= step < b}


def fitted_levels(curve):
    """Weighted least squares: the levels, each repeat's part in their errors, and the repeats behind each level."""
    changes, unit = changes_of(curve), np.eye(len(curve))
    linked = [max(len(found), 2) if (found := spanning(changes, step)) else None for step in range(len(curve))]
    # Each equation: its repeat, its row, its value, its weight, and the number of its like.
    equations = [(r, unit[b] - unit[a], curve[b][r] - curve[a][r], 1 / (b - a), linked[a]) for r, a, b in changes]
    for size, scores in enumerate(curve):
        equations += [(repeat, unit[size], score, 1e-7, len(scores)) for repeat, score in scores.items()]
    inverse = np.linalg.inv(sum(weight * np.outer(row, row) for _, row, _, weight, _ in equations))
    levels = np.array([fmean(scores.values()) for scores in curve])
    levels += inverse @ sum(weight * row * (value - row @ levels) for _, row, value, weight, _ in equations)
    parts = dict.fromkeys(set().union(*curve), 0)
    for repeat, row, value, weight, count in equations:
        parts[repeat] = parts[repeat] + weight * row * (value - row @ levels) * sqrt(count / (count - 1))
    counts = [min(filter(None, [len(scores), linked[size], linked[size - 1]])) for size, scores in enumerate(curve)]
    return levels, [inverse @ part for part in parts.values()], counts


def mean_path(curve, shrinkage):
    levels, parts, counts = fitted_levels(curve)
    steps = [
        SimpleNamespace(
            variance=sum((part[b] - part[a]) ** 2 for part in parts), count=harmonic_mean(counts[a : b + 1])
        )
        for a, b in pairwise(range(len(curve)))
    ]
    noises = []
    for size in range(len(curve)):
        total = total_weight = 0
        for index, step in enumerate(steps):
            if abs(distance := index + 0.5 - size) < shrinkage.reach:
                weight = exp(-((distance / shrinkage.neighbourhood) ** 2) / 2) * (step.count - 1)
                total += weight * step.variance * step.count / 2
                total_weight += weight
        noises.append(total / total_weight)
    grain = min(b - a for a, b in pairwise(sorted({score for scores in curve for score in scores.values()})))
    least_variance = grain**2 / 12 / min(counts)
    variances = [
        max((noise + shrinkage.noise_floor * fmean(noises)) / count, least_variance)
        for noise, count in zip(noises, counts, strict=True)
    ]
    return SimpleNamespace(steps=steps, levels=levels, parts=parts, variances=variances, least_variance=least_variance)


def layouts(n_sizes, weighting):
    *widths, weight, end_weight = weighting.wide_layout
    wide = [(*(width * 2**k for width in widths), weight / 4**k, end_weight / 4**k) for k in range(n_sizes)]
    return [layout for layout in [*weighting.short_layouts, *wide] if sum(layout[:3]) <= n_sizes]


def observed_variance(path, earlier, later):
    """Of the difference between the mean levels of two windows."""
    return sum(
        (fmean(part[size] for size in earlier) - fmean(part[size] for size in later)) ** 2 for part in path.parts
    )


def expected_variance(path, earlier, later):
    return sum(path.variances[size] / len(window) ** 2 for window in (earlier, later) for size in window)


def shrunk_error(own, local, freedom, shrinkage):
    return sqrt(max(fmean([own, local], [freedom, shrinkage.prior_weight]), shrinkage.least_own_share * own))


def contrasts_of(path, before, gap, after, weight, end_weight, constants):
    n_sizes, span, shrinkage = len(path.levels), before + gap + after, constants.shrinkage
    windows = [(range(a, a + before), range(a + before + gap, a + span)) for a in range(n_sizes - span + 1)]
    observed = [observed_variance(path, *pair) for pair in windows]
    expected = [max(expected_variance(path, *pair), path.least_variance / span) for pair in windows]
    ratios = [own / local for own, local in zip(observed, expected, strict=True)]
    drift = fmean([*ratios, 1], [1] * len(ratios) + [shrinkage.driftless_contrasts])
    mean_freedom = fmean(step.count for step in path.steps) - 1
    borrowed = min(shrinkage.prior_freedom, mean_freedom * (n_sizes - 2) / shrinkage.sizes_to_double_freedom)
    for (earlier, later), own, local in zip(windows, observed, expected, strict=True):
        freedom = harmonic_mean([step.count for step in path.steps[earlier[0] : later[-1]]]) - 1
        error = shrunk_error(own, drift * local, freedom, shrinkage)
        fall = fmean(path.levels[size] for size in earlier) - fmean(path.levels[size] for size in later)
        yield SimpleNamespace(
            earlier=earlier,
            later=later,
            t=fall / error,
            error=error,
            freedom=freedom + borrowed * drift * local / max(own, drift * local),
            weight=end_weight if later[-1] == n_sizes - 1 else weight,
        )


def weighted_odds(contrast):
    t, freedom = contrast.t, contrast.freedom
    z = copysign(sqrt(freedom * log1p(t**2 / freedom)), t) * (8 * freedom + 1) / (8 * freedom + 3)
    return contrast.weight / stats.norm.sf(z)


def described_fall(sizes, path, contrast, shrinkage, p_value):
    levels, before_later = path.levels, range(contrast.earlier[0], contrast.later[0])
    peak, trough = max(levels[size] for size in before_later), min(levels[size] for size in contrast.later)
    slack = min(max(peak - trough, 0) / 4, contrast.error)
    start = max(size for size in before_later if levels[size] >= peak - slack)
    end = min(contrast.later, key=levels.__getitem__)
    recovery = next((size for size in range(end + 1, len(sizes)) if levels[size] >= levels[start]), len(sizes))
    end = min(range(start + 1, recovery), key=levels.__getitem__)
    if levels[start] <= levels[end]:
        return dict.fromkeys(["start_size", "end_size", "depth", "depth_low", "depth_high"], float("nan"))
    variances = observed_variance(path, [start], [end]), expected_variance(path, [start], [end])
    error = shrunk_error(*variances, min(step.count for step in path.steps) - 1, shrinkage)
    depth, margin = levels[start] - levels[end], stats.t.ppf(0.975, contrast.freedom) * error
    lowest = depth - stats.t.isf(0.025 / (len(sizes) - 1), contrast.freedom) * error
    return {
        "start_size": sizes[start],
        "end_size": sizes[end],
        "depth": depth,
        "depth_low": max(lowest, 0) if p_value < 0.05 else 0,
        "depth_high": depth + margin,
    }
