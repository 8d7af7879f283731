"""One fit: the unit of work, wherever it runs."""

import time
import warnings
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import check_scoring
from threadpoolctl import ThreadpoolController

from lcwh.measure.data import Data, rows_of
from lcwh.measure.ranked import RankedClassifier
from lcwh.measure.seeding import seeded
from lcwh.measure.splits import Splitter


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


def run_task(job: Job, task: Task) -> tuple[Task, Outcome]:
    outcome: Outcome = {"scores": {}, "seconds": None, "error": None}
    parts = [(rows_of(job.data.features, rows), rows) for rows in job.splitter.rows(task.repeat, task.size, task.ratio)]
    train_features, train_rows = parts[0]
    seed = int(np.random.SeedSequence([job.splitter.seed, task.repeat]).generate_state(1)[0] >> 1)
    # One thread, because the order of a sum would otherwise depend on where the task runs.
    with warnings.catch_warnings(), _thread_pools().limit(limits=1):
        warnings.simplefilter("ignore")
        try:
            start = time.perf_counter()
            model = seeded(job.estimators[task.learner], seed).fit(train_features, job.data.labels[train_rows])
            outcome["seconds"] = time.perf_counter() - start
            scored = RankedClassifier(model, job.classes) if job.classes else model
            truth = job.splitter.strata if job.classes else job.data.labels
            train, held_out = (_scores(scored, job.scorers, features, truth[rows]) for features, rows in parts)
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
