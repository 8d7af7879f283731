"""The dip test of one curve, in plain loops. A curve is a list, by size, of {repeat: score}."""

from collections import Counter
from itertools import pairwise
from math import copysign, exp, log, log1p, sqrt
from statistics import NormalDist, fmean, harmonic_mean, median
from types import SimpleNamespace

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
        return correction.scale * (share + correction.least_share) ** correction.exponent

    best = max(contrasts, key=lambda contrast: surprise(contrast) + log(contrast.weight))
    factor = max(strength(falling) * total_weight / best.weight, 1)
    p_value = min(factor * stats.t.sf(best.t, best.freedom), 1)

    steps = contrasts[: len(curve) - 1]
    level = min(alpha / strength(falling + 0.1) * median(step.weight for step in steps) / total_weight, 0.5)
    step_t = stats.t(median(step.freedom for step in steps))
    return {
        "p_value": p_value,
        "detectable_depth": median(step.error for step in steps) * (step_t.ppf(0.8) + step_t.isf(level)),
        "n_repeats": min(map(len, curve)),
        **described_fall(sizes, path, best, constants.shrinkage),
    }


def step_between(before, after):
    """The rise, each repeat's part in its standard error, and the number of repeats behind it."""
    common = before.keys() & after.keys()
    if len(common) >= max(2, min(len(before), len(after)) / 2):
        before, after = ({repeat: scores[repeat] for repeat in common} for scores in (before, after))
    parts = Counter()
    for sign, scores in ((-1, before), (1, after)):
        for repeat, score in scores.items():
            parts[repeat] += sign * (score - fmean(scores.values())) / sqrt(len(scores) * (len(scores) - 1))
    rise = fmean(after.values()) - fmean(before.values())
    return SimpleNamespace(rise=rise, parts=parts, count=min(len(before), len(after)))


def mean_path(curve, shrinkage):
    steps = [step_between(before, after) for before, after in pairwise(curve)]
    noises = []
    for size in range(len(curve)):
        total = total_weight = 0
        for index, step in enumerate(steps):
            if abs(distance := index + 0.5 - size) < shrinkage.reach:
                weight = exp(-((distance / shrinkage.neighbourhood) ** 2) / 2)
                total += weight * sum(part**2 for part in step.parts.values()) * step.count / 2
                total_weight += weight
        noises.append(total / total_weight)
    grain = min(b - a for a, b in pairwise(sorted({score for scores in curve for score in scores.values()})))
    least_variance = grain**2 / 12 / min(step.count for step in steps)
    variances = []
    for size, noise in enumerate(noises):
        count = min(step.count for step in steps[max(size - 1, 0) : size + 1])
        variances.append(max((noise + shrinkage.noise_floor * fmean(noises)) / count, least_variance))
    levels = [sum(step.rise for step in steps[:size]) for size in range(len(curve))]
    return SimpleNamespace(steps=steps, levels=levels, variances=variances, least_variance=least_variance)


def layouts(n_sizes, weighting):
    first = weighting.first_wide_window
    wide = [(2 * first * 2**k, 0, first * 2**k, 1 / 2**k) for k in range(n_sizes)]
    return [layout for layout in [*weighting.short_layouts, *wide] if sum(layout[:3]) <= n_sizes]


def observed_variance(path, earlier, later):
    """Of the difference between the mean levels of two windows."""
    parts = Counter()
    for a in earlier:
        for b in later:
            for step in path.steps[a:b]:
                for repeat, part in step.parts.items():
                    parts[repeat] += part / (len(earlier) * len(later))
    return sum(part**2 for part in parts.values())


def expected_variance(path, earlier, later):
    return sum(path.variances[size] / len(window) ** 2 for window in (earlier, later) for size in window)


def contrasts_of(path, before, gap, after, weight, constants):
    n_sizes, span, shrinkage = len(path.levels), before + gap + after, constants.shrinkage
    windows = [(range(a, a + before), range(a + before + gap, a + span)) for a in range(n_sizes - span + 1)]
    observed = [observed_variance(path, *pair) for pair in windows]
    expected = [max(expected_variance(path, *pair), path.least_variance / span) for pair in windows]
    ratios = [own / local for own, local in zip(observed, expected, strict=True)]
    drift = fmean([*ratios, 1], [1] * len(ratios) + [shrinkage.driftless_contrasts])
    for (earlier, later), own, local in zip(windows, observed, expected, strict=True):
        freedom = harmonic_mean([step.count for step in path.steps[earlier[0] : later[-1]]]) - 1
        borrowed = min(shrinkage.prior_freedom, freedom * (n_sizes - 2) / shrinkage.sizes_to_double_freedom)
        error = sqrt(fmean([own, drift * local], [freedom, shrinkage.prior_weight]))
        fall = fmean(path.levels[size] for size in earlier) - fmean(path.levels[size] for size in later)
        yield SimpleNamespace(
            earlier=earlier,
            later=later,
            t=fall / error,
            error=error,
            freedom=freedom + borrowed,
            weight=weight * (constants.weighting.end_weight if later[-1] == n_sizes - 1 else 1),
        )


def surprise(contrast):
    t, freedom = contrast.t, contrast.freedom
    z = copysign(sqrt(freedom * log1p(t**2 / freedom)), t) * (8 * freedom + 1) / (8 * freedom + 3)
    return z**2 / 2 + log1p(z) if z > 0 else -(z**2) / 2


def described_fall(sizes, path, contrast, shrinkage):
    levels, before_later = path.levels, range(contrast.earlier[0], contrast.later[0])
    peak, trough = max(levels[size] for size in before_later), min(levels[size] for size in contrast.later)
    slack = min(max(peak - trough, 0) / 4, contrast.error)
    start = max(size for size in before_later if levels[size] >= peak - slack)
    end = next(size for size in range(start + 1, len(sizes)) if levels[size] <= trough + slack)
    if levels[start] <= levels[end]:
        return dict.fromkeys(["start_size", "end_size", "depth", "depth_low", "depth_high"], float("nan"))
    variances = observed_variance(path, [start], [end]), expected_variance(path, [start], [end])
    error = sqrt(fmean(variances, [min(step.count for step in path.steps) - 1, shrinkage.prior_weight]))
    depth, margin = levels[start] - levels[end], stats.t.ppf(0.975, contrast.freedom) * error
    return {
        "start_size": sizes[start],
        "end_size": sizes[end],
        "depth": depth,
        "depth_low": max(depth - margin, 0),
        "depth_high": depth + margin,
    }
