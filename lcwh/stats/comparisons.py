"""Whether one curve leads another, now and with more data. A lead is positive where the first is better."""

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from lcwh.stats.batch import Columns, FloatArray

# Rivals' forecasts err together, since they share their data. This share of their ranges is left in the difference,
# whose tails are those of a t with this many degrees of freedom. `benchmarks/advice` checks the calibration.
_UNSHARED, _TAILS = 0.8, 4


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
