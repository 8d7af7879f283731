"""Whether one curve leads another, now and with more data. A lead is positive where the first is better."""

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from lcwh.stats.batch import ROUND_OFF, Columns, FloatArray

# Rivals' forecasts err together, since they share their data. This share of their ranges is left in the difference,
# whose tails are those of a t with this many degrees of freedom. `benchmarks/advice` checks the calibration.
_UNSHARED, _TAILS = 0.8, 4
# A spread of differences below this share of the sides' own is round-off.
_NO_SPREAD = 1e-6


def paired_errors(
    spreads: FloatArray, counts: FloatArray, held_out_ratios: FloatArray | float
) -> tuple[FloatArray, FloatArray]:
    """The standard error of a mean difference, and its degrees of freedom.

    Splits of one sample overlap, which Nadeau and Bengio (2003) allow for with the ratio.
    """
    return spreads * np.sqrt(1 / counts + np.nan_to_num(held_out_ratios)), counts - 1


def unpaired_errors(
    spreads: FloatArray, counts: FloatArray, held_out_ratios: FloatArray | float = 0
) -> tuple[FloatArray, FloatArray]:
    """Welch's. The spreads and counts have a row for each side."""
    errors, freedom = paired_errors(spreads, counts, held_out_ratios)
    variance = (errors**2).sum(axis=0)
    with np.errstate(all="ignore"):
        return np.sqrt(variance), np.where(variance > 0, variance**2 / (errors**4 / freedom).sum(axis=0), np.nan)


def tested_leads(sides: FloatArray, paired: FloatArray, held_out_ratios: FloatArray | float) -> Columns:
    """The lead, its standard error and degrees of freedom, and whether they rest on paired repeats.

    `sides` is [mean, spread or count; side; ...]. `paired` has the same three of the differences of shared repeats.
    """
    means, spreads, counts = sides
    # Pairing must not throw most of the repeats away.
    is_paired = (paired[2] > 1) & (2 * paired[2] >= np.fmin(*counts))
    # Differences that do not vary at all leave nothing to estimate their noise from.
    is_paired &= paired[1] > _NO_SPREAD * np.fmax(*spreads) + ROUND_OFF * np.abs(means).max(axis=0)
    with np.errstate(all="ignore"):
        error, freedom = np.where(
            is_paired,
            paired_errors(paired[1], paired[2], held_out_ratios),
            unpaired_errors(spreads, counts, held_out_ratios),
        )
    lead = np.where(is_paired, paired[0], means[0] - means[1])
    return {"lead": lead, "error": error, "freedom": freedom, "is_paired": is_paired}


def paired_differences(scores: FloatArray) -> FloatArray:
    """For [size, curve, repeat], with NaN in the gaps: [mean, spread or count; size; curve; rival]."""
    present = np.isfinite(scores).astype(float)
    levels = np.nansum(scores, axis=2, keepdims=True) / np.maximum(present.sum(axis=2, keepdims=True), 1)
    centred = np.where(present, scores - levels, 0)
    # Each sum is over the repeats that the rival has too.
    counts, sums, squares = np.stack([present, centred, centred**2]) @ present.mT
    with np.errstate(all="ignore"):
        means = (sums - sums.mT) / counts
        variances = (squares + squares.mT - 2 * centred @ centred.mT - counts * means**2) / (counts - 1)
    return np.array([means + levels - levels.mT, np.sqrt(np.maximum(variances, 0)), counts])


def normal_scores(t: FloatArray, freedom: FloatArray) -> FloatArray:
    """About the normal score that is as rare as `t` (Wallace, 1959). The exact tail is too slow for every candidate."""
    return np.sign(t) * np.sqrt(freedom * np.log1p(t * t / freedom)) * (8 * freedom + 1) / (8 * freedom + 3)


def leads(lead: FloatArray, error: FloatArray, freedom: FloatArray) -> Columns:
    """With a 95% interval and a two-sided p-value, which are NaN where no noise was seen."""
    error = np.where(error > 0, error, np.nan)
    margin = stdtrit(freedom, 0.975) * error
    p_value = 2 * stdtr(freedom, -np.abs(lead) / error)
    return {"lead_low": lead - margin, "lead_high": lead + margin, "lead_se": error, "p_value": p_value}


def chances_ahead(future_lead: FloatArray, gain_widths: FloatArray, error: FloatArray) -> FloatArray:
    """`gain_widths` has a row for each side: the width of its gain's 90% range."""
    apart = _UNSHARED * np.hypot(*gain_widths) / (2 * ndtri(0.95))
    spread = np.maximum(np.hypot(apart, np.nan_to_num(error)), 1e-150)
    return stdtr(_TAILS, future_lead / spread).clip(0.005, 0.995)
