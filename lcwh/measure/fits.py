"""One fit: the unit of work, wherever it runs."""

import time
import warnings
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import is_classifier
from sklearn.metrics import check_scoring
from sklearn.utils import get_tags
from threadpoolctl import ThreadpoolController

from lcwh.measure.data import Data, rows_of
from lcwh.measure.ranked import RankedClassifier
from lcwh.measure.seeding import seeded
from lcwh.measure.splits import Splitter
from lcwh.stats.batch import IntArray

# The training score is taken on so many rows at most.
MOST_SCORED = 2000


class Task(NamedTuple):
    learner: str
    ratio: float | None
    size: int
    repeat: int


@dataclass(frozen=True)
class Job:
    """What all tasks share."""

    data: Data
    # From the commonest on. Empty for regression.
    classes: list[Any]
    splitter: Splitter
    estimators: dict[str, Any]
    # By learner. They are taken before training, which may change the globals that a learner uses.
    identities: dict[str, str]
    scorers: dict[str, Any]


# `scores` maps each metric to its training and its held-out score. `error` is None if nothing failed.
Outcome = dict[str, Any]


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def _scores(model: Any, scorers: dict[str, Any], features: Any, labels: Any) -> dict[str, Any]:
    """Each metric's value, or the text of its error. Together they share one prediction."""
    try:
        return dict(check_scoring(scoring=scorers)(model, features, labels))
    except Exception as error:
        if len(scorers) == 1:
            return dict.fromkeys(scorers, " ".join(str(error).split()))
        return {name: _scores(model, {name: scorer}, features, labels)[name] for name, scorer in scorers.items()}


def is_pairwise(estimator: Any) -> bool:
    return hasattr(estimator, "__sklearn_tags__") and get_tags(estimator).input_tags.pairwise


def group_splitters(estimator: Any) -> dict[str, Any]:
    """The splitters in it that need groups, by their parameters."""
    return {
        name: value
        for name, value in estimator.get_params().items()
        if name.rpartition("__")[2] == "cv" and "Group" in type(value).__name__
    }


def fitted(estimator: Any, data: Data, rows: IntArray) -> Any:
    features, labels = _features_for(estimator, data, rows, rows), _as_given_to(estimator, data.labels[rows], data)
    # As ready-made splits, since few estimators pass groups on to their splitter.
    splits = {
        name: list(cv.split(features, labels, data.groups[rows])) for name, cv in group_splitters(estimator).items()
    }
    return (estimator.set_params(**splits) if splits else estimator).fit(features, labels)


def _features_for(estimator: Any, data: Data, rows: IntArray, train_rows: IntArray) -> Any:
    features = rows_of(data.features, rows)
    if not is_pairwise(estimator):
        return features
    return (features.to_numpy() if hasattr(features, "to_numpy") else features)[:, train_rows]


def _as_given_to(estimator: Any, labels: Any, data: Data) -> Any:
    """XGBoost takes classes only as 0, 1, 2..., and any other learner gets the user's own."""
    parts = [estimator, *estimator.get_params().values()]
    needs_numbers = any(type(part).__module__.startswith("xgboost") and is_classifier(part) for part in parts)
    return np.searchsorted(np.unique(data.labels), labels) if needs_numbers else labels


def run_task(job: Job, task: Task) -> tuple[Task, Outcome]:
    outcome: Outcome = {"scores": {}, "seconds": None, "error": None}
    data, (train_rows, held_rows) = job.data, job.splitter.rows(task.repeat, task.size, task.ratio)
    seed = int(np.random.SeedSequence([job.splitter.seed, task.repeat]).generate_state(1)[0] >> 1)
    # One thread, because the order of a sum would otherwise depend on where the task runs.
    with warnings.catch_warnings(), _thread_pools().limit(limits=1):
        warnings.simplefilter("ignore")
        try:
            start = time.perf_counter()
            model = fitted(seeded(job.estimators[task.learner], seed), data, train_rows)
            outcome["seconds"] = time.perf_counter() - start
            classes = _as_given_to(model, np.array(job.classes), data).tolist() if job.classes else []
            scored = RankedClassifier(model, classes) if classes else model
            truth = job.splitter.strata if classes else data.labels
            sampled = np.sort(np.random.default_rng(seed).permutation(len(train_rows))[:MOST_SCORED])
            train, held_out = (
                _scores(scored, job.scorers, _features_for(model, data, rows, train_rows), truth[rows])
                for rows in (train_rows[sampled], held_rows)
            )
        except Exception as error:
            return task, outcome | {"error": f"{type(error).__name__}: {error}"}
    for metric in job.scorers:
        if isinstance(held_out[metric], str):
            outcome["error"] = f"{metric}: {held_out[metric]}"
        elif not np.isfinite(held_out[metric]):
            outcome["error"] = f"{metric} is not defined on the held-out rows"
        else:
            is_defined = not isinstance(train[metric], str) and np.isfinite(train[metric])
            outcome["scores"][metric] = [float(train[metric]) if is_defined else None, float(held_out[metric])]
    return task, outcome
