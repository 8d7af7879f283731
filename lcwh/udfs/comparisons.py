"""Comparisons of two curves in SQL."""

import numpy as np
import pyarrow as pa

from lcwh.arrow import to_arrow
from lcwh.stats import comparisons as kernels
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
    tested = kernels.tested_leads(
        np.array([sides["score"], sides["spread"], sides["count"]]),
        np.array(list(pairs.values())),
        one["held_out_ratio"],
    )
    lead, error, n_pairs = tested["lead"], tested["error"], np.where(tested["is_paired"], pairs["count"], 0)
    found = {"lead": lead, **kernels.leads(lead, error, tested["freedom"]), "n_pairs": n_pairs}
    for factor in ("2x", "10x"):
        future_lead = one[f"score_{factor}"] - other[f"score_{factor}"]
        found[f"chance_ahead_at_{factor}"] = kernels.chances_ahead(future_lead, sides[f"width_{factor}"], error)
    return to_arrow(found)
