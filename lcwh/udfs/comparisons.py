"""Comparisons of two curves in SQL."""

import numpy as np
import pyarrow as pa

from lcwh.arrow import to_arrow
from lcwh.stats import comparisons as kernels
from lcwh.stats.batch import ROUND_OFF
from lcwh.udfs import udf
from lcwh.udfs.evidence import numbers_of
from lcwh.udfs.lists import Column

# A side's scores are oriented. Its widths are those of its gains' ranges.
_SIDE = (
    "struct(score double, spread double, count double, held_out_ratio double, score_2x double, width_2x double,"
    " score_10x double, width_10x double)"
)
# Of the repeats that both sides have.
_DIFFERENCES = "struct(mean double, spread double, count double)"
_COMPARISON = (
    "struct(lead double, lead_low double, lead_high double, lead_se double, p_value double, n_pairs double,"
    " chance_ahead_at_2x double, chance_ahead_at_10x double)"
)


@udf(_SIDE, _SIDE, _DIFFERENCES, returns=_COMPARISON)
def comparison(first: Column, second: Column, differences: Column) -> pa.Array:
    one, other, pairs = map(numbers_of, (first, second, differences))
    sides = {name: np.array([one[name], other[name]]) for name in one}
    ratios = one["held_out_ratio"]
    # Pairing must not throw most of the repeats away.
    is_paired = (pairs["count"] > 1) & (2 * pairs["count"] >= np.fmin(*sides["count"]))
    # Differences that do not vary at all leave nothing to estimate their noise from.
    is_paired &= pairs["spread"] > ROUND_OFF * np.abs(sides["score"]).max(axis=0)
    lead = np.where(is_paired, pairs["mean"], one["score"] - other["score"])
    error, freedom = np.where(
        is_paired,
        kernels.paired_errors(pairs["spread"], pairs["count"], ratios),
        kernels.unpaired_errors(sides["spread"], sides["count"], ratios),
    )
    found = {"lead": lead, **kernels.leads(lead, error, freedom), "n_pairs": np.where(is_paired, pairs["count"], 0)}
    for factor in ("2x", "10x"):
        future_lead = one[f"score_{factor}"] - other[f"score_{factor}"]
        found[f"chance_ahead_at_{factor}"] = kernels.chances_ahead(future_lead, sides[f"width_{factor}"], error)
    return to_arrow(found)
