"""Places, and the tests that compare learners or families over many datasets."""

import numpy as np

from lcwh.stats.batch import FloatArray

_ALPHA = 0.05


def places(errors: FloatArray) -> FloatArray:
    """Within each row, from 1. Errors that agree to about six digits share the mean of their places; NaN comes last."""
    keys = np.nan_to_num(np.log(errors + 1e-300).round(6), nan=np.inf)
    others, own = keys[:, None, :], keys[:, :, None]
    return ((others < own).sum(axis=2) + (others <= own).sum(axis=2) + 1) / 2


def sign_test(n_for: FloatArray, n_against: FloatArray) -> FloatArray:
    """Two-sided and exact. On paired verdicts it is McNemar's test."""
    from scipy.special import bdtr

    return np.minimum(2 * bdtr(np.minimum(n_for, n_against), (n_for + n_against).astype(int), 0.5), 1)


def friedman(ranks: FloatArray) -> dict[str, float]:
    """For [dataset, candidate]: Friedman's test, and Nemenyi's critical difference of mean ranks (Demšar, 2006)."""
    from scipy.stats import friedmanchisquare, studentized_range

    n_datasets, n_candidates = ranks.shape
    if n_datasets < 2 or n_candidates < 3 or not np.ptp(ranks):
        return dict.fromkeys(("friedman_statistic", "friedman_p_value", "critical_difference"), np.nan)
    statistic, p_value = friedmanchisquare(*ranks.T)
    error = np.sqrt(n_candidates * (n_candidates + 1) / (12 * n_datasets))
    return {
        "friedman_statistic": statistic,
        "friedman_p_value": p_value,
        "critical_difference": studentized_range.isf(_ALPHA, n_candidates, np.inf) * error,
    }
