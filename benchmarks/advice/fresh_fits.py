"""Scores of models on rows that they have not seen: regression curves to train on, and populations' true curves."""

import warnings

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.base import clone, is_classifier
from threadpoolctl import threadpool_limits

from benchmarks.advice.cache import kept
from benchmarks.advice.tables import CLASSIFIERS, MORE_REGRESSORS, REGRESSORS, rng_of, table

REGRESSION_TABLES = [
    "airfoil", "boom_bikes", "ccpp", "compactiv", "concrete", "laser", "mortgage", "plastic", "qsar_aquatic_toxicity",
    "qsar_fish_toxicity", "treasury", "winequality_red", "winequality_white", "wizmir",
    *(f"values {number}" for number in range(26)),
]  # fmt: skip
_N_SCORED = 2000


def fitted(estimator, x, y, rng):
    model = clone(estimator)
    if "random_state" in model.get_params():
        model.set_params(random_state=int(rng.integers(2**31)))
    with warnings.catch_warnings(action="ignore"):
        return model.fit(x, y)


def scores(model, x, y):
    predicted = model.predict(x)
    if not is_classifier(model):
        errors = predicted - y
        return {"r2": metrics.r2_score(y, predicted), "rmse": np.sqrt(np.mean(errors**2)), "mae": np.abs(errors).mean()}
    found = {"accuracy": np.mean(predicted == y)}
    if y.max() == 1:
        found["auc"] = metrics.roc_auc_score(y, model.predict_proba(x)[:, 1])
    return found


@kept
@threadpool_limits.wrap(1)
def regression_curves(name):
    """As LCDB has them: nested training sets, scored on themselves, on a validation set and on a larger test set."""
    (x, y), rng, rows = table(name), rng_of(name, "curves"), []
    n_valid = min(len(y) // 10, int(2 ** rng.uniform(6, 10)))
    n_test = min(len(y) // 10, _N_SCORED)
    largest = min(len(y) - n_valid - n_test, 4096)
    for repeat in range(5):
        valid, test, train = np.split(rng.permutation(len(y)), [n_valid, n_valid + n_test])
        for size in [*(size for size in 16 * 2 ** np.arange(9) if size < largest / 1.2), largest]:
            for learner, estimator in (REGRESSORS | MORE_REGRESSORS).items():
                model = fitted(estimator, x[train[:size]], y[train[:size]], rng)
                for split, scored in (("train", train[: min(size, 500)]), ("valid", valid), ("test", test)):
                    found = scores(model, x[scored], y[scored])
                    rows += [(name, learner, metric, split, size, repeat, score) for metric, score in found.items()]
    return pd.DataFrame(rows, columns=["dataset", "learner", "metric", "split", "train_size", "repeat", "score"])


@kept
@threadpool_limits.wrap(1)
def true_scores(name, largest):
    """The expected score at once, twice and ten times a size: the mean over fresh samples, each on other rows."""
    (x, y), rng, rows = table(name), rng_of(name, "truth", largest), []
    for factor, n_samples in ((1, 12), (2, 10), (10, 4)):
        for _ in range(n_samples):
            train, rest = np.split(rng.permutation(len(y)), [factor * largest])
            for learner, estimator in (REGRESSORS if y.dtype.kind == "f" else CLASSIFIERS).items():
                found = scores(fitted(estimator, x[train], y[train], rng), x[rest[:4000]], y[rest[:4000]])
                rows += [(learner, metric, factor, score) for metric, score in found.items()]
    frame = pd.DataFrame(rows, columns=["learner", "metric", "size_factor", "truth"])
    return frame.groupby(["learner", "metric", "size_factor"], as_index=False).mean()
