"""From a metric's name to a scikit-learn scorer."""

from typing import Any

import numpy as np
from sklearn import metrics

from lcwh.errors import LcwhError, unknown_name

_REGRESSION = ("r2", "_error", "explained_variance", "_deviance", "d2_absolute")


def _error_rate(truth: Any, predicted: Any, among: Any) -> float:
    return float(np.mean(predicted[truth == among] != among))


def scorer_for(name: str, n_classes: int) -> Any:
    """It expects classes numbered from the commonest, so the rarer of two is positive. Regression has no classes."""
    average = "binary" if n_classes == 2 else "macro"
    ours = {
        "mae": metrics.make_scorer(metrics.mean_absolute_error),
        "mse": metrics.make_scorer(metrics.mean_squared_error),
        "rmse": metrics.make_scorer(metrics.root_mean_squared_error),
        "error_rate": metrics.make_scorer(metrics.zero_one_loss),
        "auc": metrics.get_scorer("roc_auc" if n_classes == 2 else "roc_auc_ovr"),
        "logloss": metrics.make_scorer(
            metrics.log_loss, response_method="predict_proba", labels=list(range(n_classes))
        ),
        **{
            short: metrics.make_scorer(getattr(metrics, f"{short}_score"), zero_division=0, average=average)
            for short in ("f1", "precision", "recall", "jaccard")
        },
    }
    if n_classes == 2:
        ours["false_positive_rate"] = metrics.make_scorer(_error_rate, among=0)
        ours["false_negative_rate"] = metrics.make_scorer(_error_rate, among=1)
    if name not in ours and name not in metrics.get_scorer_names():
        raise unknown_name("metric", name, [*ours, *metrics.get_scorer_names()])
    is_for_regression = name in ("mae", "mse", "rmse") or any(part in name for part in _REGRESSION)
    if is_for_regression == bool(n_classes):
        raise LcwhError(f'The metric "{name}" does not suit {"classification" if n_classes else "regression"}.')
    return ours.get(name) or metrics.get_scorer(name)
