"""The exponent of a curve that follows a power law, a − b·size^−exponent."""

import numpy as np
from scipy.special import stdtrit

from lcwh.stats import fitting
from lcwh.stats.batch import Columns, CurveBatch, FloatArray
from lcwh.stats.families import FAMILIES
from lcwh.stats.scales import Bounds, Scale

MIN_POINTS = 5
# A curve follows the law if it spans this factor of sizes, the fit misses by under this share of its span, and the
# exponent's range lies above zero.
_LEAST_FACTOR, _MOST_MISS = 8, 0.02
_N_PARAMETERS = 3


def exponents(curves: CurveBatch, bounds: Bounds) -> Columns:
    """With a 90% range, from the fit's linearisation. NaN where the curve follows no such law."""
    fit, present = fitting.fit(FAMILIES["pow3"], curves), curves.present
    a, b, exponent = (fit[name][:, None] for name in "abc")
    freedom = np.maximum(curves.n_points - _N_PARAMETERS, 1)
    with np.errstate(all="ignore"):
        decay = np.nan_to_num(b * curves.sizes**-exponent, posinf=0, neginf=0)
        misses = (curves.scores - a + decay) * present
        influence = _influence(decay, np.log(curves.sizes), present.astype(float))
        # The noise may be even, or shrink with the distance from the best score. The wider range is given.
        scale = Scale.of(curves, bounds)
        shapes = [np.ones_like(misses), np.where(scale.is_logarithmic[:, None], scale.anchor - curves.scores, 1)]
        variances = [((misses / s) ** 2).sum(axis=1) / freedom * ((influence * s) ** 2).sum(axis=1) for s in shapes]
        margin = stdtrit(freedom, 0.95) * np.sqrt(np.max(variances, axis=0))
        follows = (
            (fit["status"] == "converged")
            & (curves.n_points >= MIN_POINTS)
            & (curves.sizes[:, -1] >= _LEAST_FACTOR * curves.sizes[:, 0])
            & (np.sqrt(fit["sse"] / freedom) < _MOST_MISS * np.ptp(curves.scores, axis=1))
            & (fit["b"] > 0)
            & (fit["c"] > margin)
        )
    value = np.where(follows, fit["c"], np.nan)
    return {"exponent": value, "exponent_low": value - margin, "exponent_high": value + margin}


def _influence(decay: FloatArray, log_sizes: FloatArray, present: FloatArray) -> FloatArray:
    """How much each score moves the exponent: the part of its gradient that a and b cannot mimic, normalised."""

    def without(vector: FloatArray, other: FloatArray) -> FloatArray:
        return vector - other * (vector * other).sum(axis=1, keepdims=True) / (other**2).sum(axis=1, keepdims=True)

    own = without(without(decay * log_sizes * present, present), without(decay * present, present))
    return own / (own**2).sum(axis=1, keepdims=True)
