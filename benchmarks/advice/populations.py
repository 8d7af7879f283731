"""Pilots drawn from large tables, and measured on their own rows alone."""

import warnings

import numpy as np
import pandas as pd
from sklearn.model_selection import learning_curve
from threadpoolctl import threadpool_limits

from benchmarks.advice.cache import kept, warehouse_path
from benchmarks.advice.fresh_fits import true_scores
from benchmarks.advice.tables import CLASSIFIERS, REGRESSORS, rng_of, table
from benchmarks.advice.verdicts import ANSWERS, quiet
from lcwh import Warehouse

# The forecaster was trained on none of those that are reported.
TABLES = {
    "develop": ["letter", "magic", "penbased", "ccpp", "classes 0", "classes 1", "values 50", "values 51"],
    "report": [
        "ring", "twonorm", "texture", "marketing", "casp", "grid", "puma32h", "classes 10", "classes 11", "classes 12",
        "values 60",
    ],
}  # fmt: skip
N_DRAWS = {"measure": 3, "learning_curve": 5}
# Both routes hold out a fifth.
TRAINING_SHARE = 0.8


def designs(group, route):
    """Each pilot's table, number of rows and draw. A table must have ten times the training rows, and some to spare."""
    for name in TABLES[group]:
        for n_rows in (250, 1000) if len(table(name)[1]) >= 10_000 else (250,):
            yield from ((name, n_rows, draw) for draw in range(N_DRAWS[route]))


def _sample(name, n_rows, draw, route):
    x, y = table(name)
    rows = rng_of(name, n_rows, draw, route).permutation(len(y))[:n_rows]
    return x[rows], y[rows], REGRESSORS if y.dtype.kind == "f" else CLASSIFIERS


def _with_truth(answers, name, n_rows):
    truth = true_scores(name, round(TRAINING_SHARE * n_rows))
    wide = truth.pivot_table("truth", ["learner", "metric"], "size_factor").add_prefix("truth_").reset_index()
    return answers.merge(wide, on=["learner", "metric"])


def through_measure(group):
    """The warehouse keeps the measured curves between runs, and only their forecasts are made again."""
    with Warehouse(warehouse_path(f"populations-{group}")) as warehouse, quiet():
        held = set(warehouse.analyze(analyses="forecasts")) if warehouse.path.exists() else set()
        for design in designs(group, "measure"):
            if str(design) not in held:
                x, y, learners = _sample(*design, "measure")
                metrics = "r2,rmse" if y.dtype.kind == "f" else "accuracy,auc" if y.max() == 1 else "accuracy"
                sizes = [
                    size for size in TRAINING_SHARE * len(y) * 2.0 ** np.arange(-4, 1) // 1 if size > 30 or y.max() < 12
                ]
                sizes = sizes if len(sizes) > 3 else [*np.geomspace(30, sizes[-1], 4).round()]
                warehouse.measure(x, y, learners, sizes=sizes, metrics=metrics, source=str(design), jobs=1)
        answers = warehouse.query(ANSWERS)
    return pd.concat(
        _with_truth(answers[answers["source"] == str(design)], *design[:2]) for design in designs(group, "measure")
    )


@kept
@threadpool_limits.wrap(1)
def sklearn_curves(name, n_rows, draw):
    x, y, learners = _sample(name, n_rows, draw, "learning_curve")
    rows = []
    for learner, estimator in learners.items():
        with warnings.catch_warnings(action="ignore"):
            sizes, train, test = learning_curve(estimator, x, y)
        metric = "r2" if y.dtype.kind == "f" else "accuracy"
        rows.append((learner, metric, sizes.tolist(), train.tolist(), test.tolist()))
    return pd.DataFrame(rows, columns=["learner", "metric", "train_sizes", "train_scores", "test_scores"])


def through_learning_curve(group, warehouse):
    """lcwh gets the three arrays, and neither the learner's name nor the metric's."""
    pilots = pd.concat(
        _with_truth(sklearn_curves(*design), *design[:2]) for design in designs(group, "learning_curve")
    ).reset_index(drop=True)
    pilots["dataset"] = pilots.index.astype(str)
    # A plain score's range is judged from its whole source, so those that leave [0, 1] go into another.
    is_share = pilots["test_scores"].map(lambda rows: np.nanmin(np.stack(rows)) >= 0) & pilots["train_scores"].map(
        lambda rows: np.nanmin(np.stack(rows)) >= 0
    )
    with quiet():
        for kind, rows in pilots.groupby(is_share):
            arrays = rows[["dataset", "train_sizes", "train_scores", "test_scores"]].to_dict("records")
            warehouse.ingest(arrays, source=f"arrays {kind}", analyses="forecasts")
    answers = warehouse.query(f"from ({ANSWERS}) where source like 'arrays %'").drop(columns=["learner", "metric"])
    return pilots.merge(answers, on="dataset")
