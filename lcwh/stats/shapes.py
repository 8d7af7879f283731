"""The shape verdicts of LCDB 1.1, as they are defined there."""

from functools import partial
from math import comb

import numpy as np
from scipy.special import stdtr

from lcwh.stats.batch import BoolArray, Columns, FloatArray, IntArray, pick
from lcwh.stats.comparisons import unpaired_errors
from lcwh.stats.repeats import RepeatBatch
from lcwh.stats.summaries import SummaryBatch

# Finding the worst triple takes time in the square of the number of sizes.
_MAX_POINTS = 10_000
_EPSILON = 1e-12
_ALPHA = 0.05
_FLAT_SHARE = 0.05
# A gap as a sum of errors: each term's place among the sizes, and its factor.
Gap = list[tuple[IntArray, FloatArray | float]]


def obstacles(curves: RepeatBatch | SummaryBatch) -> dict[str, BoolArray]:
    """Why a curve has no verdict at all. The first that holds counts."""
    n_curves, n_sizes = curves.sizes.shape
    found = {
        "too few points": np.full(n_curves, n_sizes < 2),
        f"more than {_MAX_POINTS:,} sizes": np.full(n_curves, n_sizes > _MAX_POINTS),
    }
    if isinstance(curves, SummaryBatch):
        return found | curves.obstacles()
    return found | {"fewer than two paired repeats": np.full(n_curves, curves.n_shared < 2)}


def shapes(curves: RepeatBatch | SummaryBatch) -> Columns:
    """For curves oriented so that higher is better. A verdict is 1, 0, or NaN where it cannot be tested."""
    errors, sizes = -curves.means, curves.sizes
    n_sizes = sizes.shape[1]
    if isinstance(curves, SummaryBatch):
        n_repeated, estimate = curves.is_repeated.sum(axis=1), partial(_unpaired, curves)
    else:
        paired = -curves.scores[:, :, : curves.n_shared]
        n_repeated, estimate = (np.isfinite(paired).sum(axis=2) >= 2).sum(axis=1), partial(_paired, paired)

    def verdict(size: FloatArray, gap: Gap, n_candidates: float) -> FloatArray:
        without_gap = np.where(n_repeated >= len(gap), 0.0, np.nan)
        return np.where(size > _EPSILON, _is_significant(*estimate(gap), n_candidates), without_gap)

    rise, a, b = _worst_pair(errors)
    non_monotone = verdict(rise, [(b, 1), (a, -1)], comb(n_sizes, 2))

    ending, a = _first_largest(errors[:, -1:] - errors[:, :-1])
    dipping = verdict(ending, [(np.full_like(a, -1), 1), (a, -1)], n_sizes - 1)

    non_convex = peaking = bulge = np.full(len(errors), np.nan)
    if n_triples := comb(n_sizes, 3):
        bulge, a, b, c = _worst_triple(sizes, errors)
        along = (pick(sizes, b) - pick(sizes, a)) / (pick(sizes, c) - pick(sizes, a))
        non_convex = verdict(bulge, [(b, 1), (a, along - 1), (c, -along)], n_triples)
        # The factor 0 keeps to the repeats that the whole triple has.
        up_holds, down_holds = (
            _is_significant(*estimate([(b, 1), (side, -1), (other, 0)]), n_triples) for side, other in ((a, c), (c, a))
        )
        peaking = np.where(non_convex == 1, up_holds * down_holds, non_convex)

    return {
        "is_non_monotone": non_monotone,
        "is_dipping": dipping,
        "is_non_convex": non_convex,
        "is_peaking": peaking,
        "is_ill_behaved": np.where((non_monotone == 1) | (non_convex == 1), 1, non_monotone + non_convex),
        "monotonicity_violation": _violation(non_monotone, rise),
        "dipping_violation": _violation(dipping, ending),
        "convexity_violation": _violation(non_convex, bulge),
    }


def is_flat(own_ranges: FloatArray, dataset_ranges: FloatArray) -> BoolArray:
    return own_ranges <= _FLAT_SHARE * dataset_ranges + _EPSILON


def _violation(verdict: FloatArray, gap: FloatArray) -> FloatArray:
    return np.where(verdict == 1, gap, verdict)


def _first_within(gaps: FloatArray, largest: FloatArray) -> IntArray:
    return (gaps >= largest[:, None] - _EPSILON).argmax(axis=1)


def _first_largest(gaps: FloatArray) -> tuple[FloatArray, IntArray]:
    largest = gaps.max(axis=1)
    return largest, _first_within(gaps, largest)


def _later_extreme(extreme: np.ufunc, values: FloatArray) -> FloatArray:
    """At each index but the last, the extreme of what follows it."""
    return extreme.accumulate(values[:, :0:-1], axis=1)[:, ::-1]


def _after(indices: IntArray, values: FloatArray) -> FloatArray:
    return np.where(np.arange(values.shape[1]) > indices[:, None], values, -np.inf)


def _worst_pair(errors: FloatArray) -> tuple[FloatArray, IntArray, IntArray]:
    largest, a = _first_largest(_later_extreme(np.maximum, errors) - errors[:, :-1])
    return largest, a, _first_within(_after(a, errors - pick(errors, a)[:, None]), largest)


def _worst_triple(sizes: FloatArray, errors: FloatArray) -> tuple[FloatArray, IntArray, IntArray, IntArray]:
    """For given a and b, the worst c is the one with the lowest slope from a."""

    def bulges(rises: FloatArray, runs: FloatArray) -> FloatArray:
        return rises[:, :-1] - _later_extreme(np.minimum, rises / runs) * runs[:, :-1]

    worst_from = [
        bulges(errors[:, a + 1 :] - errors[:, a, None], sizes[:, a + 1 :] - sizes[:, a, None]).max(axis=1)
        for a in range(sizes.shape[1] - 2)
    ]
    largest, a = _first_largest(np.transpose(worst_from))
    rises, runs = errors - pick(errors, a)[:, None], sizes - pick(sizes, a)[:, None]
    runs = np.where(runs > 0, runs, 1)
    b = _first_within(_after(a, bulges(rises, runs)), largest)
    c = _first_within(_after(b, pick(rises, b)[:, None] - rises / runs * pick(runs, b)[:, None]), largest)
    return largest, a, b, c


def _paired(errors: FloatArray, gap: Gap) -> tuple[FloatArray, FloatArray, FloatArray]:
    """A gap's mean, standard error and degrees of freedom, over the repeats that have all of its sizes."""
    gaps = np.sum([pick(errors, places) * np.reshape(factor, (-1, 1)) for places, factor in gap], axis=0)
    count = np.isfinite(gaps).sum(axis=1)
    with np.errstate(all="ignore"):
        mean = np.nansum(gaps, axis=1) / count
        spread = np.sqrt(np.nansum((gaps - mean[:, None]) ** 2, axis=1) / (count - 1))
        return mean, np.where(spread > _EPSILON, spread / np.sqrt(count), 0), count - 1.0


def _unpaired(curves: SummaryBatch, gap: Gap) -> tuple[FloatArray, FloatArray, FloatArray]:
    """The same by Welch's method."""
    spreads = np.array(
        [np.sqrt(pick(curves.variances * curves.counts, places)) * np.abs(factor) for places, factor in gap]
    )
    counts = np.array([pick(np.where(curves.is_repeated, curves.counts, np.nan), places) for places, _ in gap])
    error, freedom = unpaired_errors(spreads, counts)
    mean = -np.sum([pick(curves.means, places) * factor for places, factor in gap], axis=0)
    return mean, error, np.where(error == 0, 1, freedom)


def _is_significant(mean: FloatArray, error: FloatArray, freedom: FloatArray, n_candidates: float) -> FloatArray:
    """A one-sided t-test with Bonferroni's correction."""
    with np.errstate(all="ignore"):
        passes = n_candidates * stdtr(freedom, -mean / error) < _ALPHA
    return np.where(freedom > 0, (mean > _EPSILON) & passes, np.nan)
