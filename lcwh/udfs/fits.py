"""Parametric fits in SQL."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from lcwh.arrow import to_arrow, to_lists
from lcwh.errors import unknown_name
from lcwh.stats import fitting
from lcwh.stats.families import FAMILIES
from lcwh.stats.ranks import places
from lcwh.udfs import LIST, TEXT, udf
from lcwh.udfs.helpers import on_all_cores
from lcwh.udfs.lists import Column, Curves, Results, choices, read_curves

_FIT = "struct(a double, b double, c double, d double, sse double, status varchar)"
_ASSESSED_FIT = _FIT.replace(
    "(", "(family varchar, extrapolation_error double, fit_rank double, extrapolation_rank double, "
)
# Families are ranked on curves long enough for each to be fitted with a point held out.
_FEWEST_RANKED = 5
# The fitter skips most of the padding, so all curves of up to this many points share a search.
_FITTED_TOGETHER = 48
_WORTH_SHARING = 200


@udf(LIST, LIST, TEXT, returns=_FIT, rows_per_task=1024)
def fit(sizes: Column, scores: Column, families: Column) -> pa.Array:
    curves = read_curves(sizes, scores, positive_sizes=True)
    results = Results(curves, _FIT)
    for name, chosen in choices(families):
        if name not in FAMILIES:
            raise unknown_name("family", name, FAMILIES)
        for rows, batch in curves.batches(FAMILIES[name].n_parameters, among=chosen, least_width=_FITTED_TOGETHER):
            results.fill(rows, fitting.fit(FAMILIES[name], batch))
    return results.to_arrow()


@udf(LIST, LIST, returns=f"{_ASSESSED_FIT}[]")
def all_fits(sizes: Column, scores: Column) -> pa.Array:
    """For each curve, every family's fit with its held-out error, and its places by both errors."""
    given = read_curves(sizes, scores, positive_sizes=True)
    assess = partial(_assess, given)
    if len(given) < _WORTH_SHARING:
        by_family = list(map(assess, FAMILIES))
    else:
        # By family, since a search costs much the same for half of the curves. The slowest go first.
        by_family = on_all_cores(assess, list(FAMILIES)[::-1])[::-1]
    ranked = np.flatnonzero(given.points.n_points >= _FEWEST_RANKED)
    for error, rank in (("sse", "fit_rank"), ("extrapolation_error", "extrapolation_rank")):
        ranks = places(np.transpose([results[error][ranked] for results in by_family]))
        for results, column in zip(by_family, ranks.T, strict=True):
            results.fill(ranked, {rank: column})
    by_curve = np.arange(len(FAMILIES) * len(given)).reshape(len(FAMILIES), len(given)).T.ravel()
    fits = pa.concat_arrays([results.to_arrow() for results in by_family]).take(to_arrow(by_curve))
    return to_lists(fits, np.full(len(given), len(FAMILIES)), np.zeros(len(given), dtype=bool))


def _assess(given: Curves, name: str) -> Results:
    # What is too few points depends on the family.
    curves, family = replace(given, status=given.status.copy()), FAMILIES[name]
    results = Results(curves, _ASSESSED_FIT)
    results.fill(np.arange(len(curves)), {"family": np.array(name)})
    for rows, batch in curves.batches(family.n_parameters, least_width=_FITTED_TOGETHER):
        results.fill(rows, fitting.fit_and_extrapolate(family, batch))
    return results
