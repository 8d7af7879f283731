"""From a metric's name to a scikit-learn scorer."""

from inspect import signature
from typing import Any

import numpy as np
from sklearn import metrics

from lcwh.errors import LcwhError, unknown_name
from lcwh.metrics import METRICS, Metric, metric_of
from lcwh.stats.batch import CurveBatch, FloatArray
from lcwh.stats.scales import Bounds, Scale

# Parts of the names of scikit-learn's own scorers for regression.
_REGRESSION = ("r2", "_error", "explained_variance", "_deviance", "d2_absolute")


def _error_rate(truth: Any, predicted: Any, among: Any) -> float:
    return float(np.mean(predicted[truth == among] != among))


def metric_for(name: str) -> Metric:
    # Whatever else scikit-learn calls a scorer is better when higher.
    return metric_of(name) or METRICS["score"]


def negligible_gain(name: str, scores: dict[int, FloatArray]) -> float:
    """For a curve's scores by size."""
    metric, curve = metric_for(name), CurveBatch.of(list(scores), [values.mean() for values in scores.values()])
    rising = np.array([metric.higher_is_better])
    bounds = Bounds.of(curve, rising, *np.array([[metric.lowest], [metric.highest]], dtype=float))
    return float(Scale.of(curve.oriented(rising), bounds).negligible_gains[0])


def scorer_for(name: str, n_classes: int) -> Any:
    """It expects classes numbered from the commonest, so the rarer of two is positive. Regression has no classes."""
    ours = {name: _scorer(metric.function, n_classes) for name, metric in METRICS.items() if metric.function}
    if n_classes == 2:
        ours["false_positive_rate"] = metrics.make_scorer(_error_rate, among=0)
        ours["false_negative_rate"] = metrics.make_scorer(_error_rate, among=1)
    if name not in ours and name not in metrics.get_scorer_names():
        raise unknown_name("metric", name, [*ours, *metrics.get_scorer_names()])
    is_for_regression = METRICS[name].is_for_regression if name in ours else any(part in name for part in _REGRESSION)
    if is_for_regression == bool(n_classes):
        raise LcwhError(f'The metric "{name}" does not suit {"classification" if n_classes else "regression"}.')
    return ours.get(name) or metrics.get_scorer(name)


def _scorer(function_name: str, n_classes: int) -> Any:
    """What a function of sklearn.metrics needs follows from its parameters."""
    function = getattr(metrics, function_name)
    parameters = signature(function).parameters
    if "multi_class" in parameters:
        return metrics.get_scorer("roc_auc" if n_classes == 2 else "roc_auc_ovr")
    if function_name.endswith("_loss") and "labels" in parameters:
        return metrics.make_scorer(function, response_method="predict_proba", labels=list(range(n_classes)))
    if "average" in parameters:
        return metrics.make_scorer(function, zero_division=0, average="binary" if n_classes == 2 else "macro")
    return metrics.make_scorer(function)
