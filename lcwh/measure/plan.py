"""From what the user asks for to tasks. Whatever can be refused is refused here, before any training."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import is_classifier, is_regressor

from lcwh.errors import LcwhError
from lcwh.ingest.imbalance import METRICS, Design, Study
from lcwh.measure.data import Data, with_preprocessing
from lcwh.measure.fits import Job, Task
from lcwh.measure.identity import identity_of
from lcwh.measure.scoring import scorer_for
from lcwh.measure.splits import Splitter
from lcwh.spelling import argument

MAX_FITS = 5_000_000
_SOCOL_REACH = 10


@dataclass(frozen=True)
class Request:
    sizes: Sequence[float] | None = None
    repeats: int = 10
    metrics: str | Sequence[str] = ()
    seed: int = 0
    minority_ratios: Sequence[float] = ()
    # The number of seeds for Socol's slope method; 0 leaves it out.
    socol_repeats: int = 0


@dataclass(frozen=True)
class Plan:
    job: Job
    tasks: list[Task]
    # For Socol's method: the tasks around each point of each curve.
    neighbours: dict[tuple[str, float | None, int], list[Task]]


def plan(data: Data, estimators: dict[str, Any], request: Request) -> Plan:
    if request.repeats < 1 or request.seed < 0 or request.socol_repeats < 0:
        raise LcwhError("There must be at least one repeat, and the seed must not be negative.")
    classes, strata = _classes(data, estimators)
    splitter, ratios = Splitter(strata, data.groups, request.seed), list(request.minority_ratios)
    if ratios and data.groups is not None:
        raise LcwhError(f"{argument('minority_ratios')} cannot be combined with {argument('groups')}.")
    if ratios and len(classes) != 2:
        raise LcwhError(f"{argument('minority_ratios')} needs two classes, but the data has {len(classes)} classes.")
    Study(ratios)
    largest: dict[float | None, int] = {ratio: splitter.largest_size(ratio) for ratio in ratios}
    largest = largest or {None: splitter.largest_size()}
    sizes = _sizes(request.sizes, min(largest.values()), max(len(classes), 2))
    points: list[tuple[float | None, int]] = [(None, size) for size in sizes]
    if ratios:
        design = Design.of(ratios, sizes)
        points = list(zip(design.ratios.tolist(), design.class_sizes.sum(axis=1).tolist(), strict=True))
    if len(points) * len(estimators) * (request.repeats + 21 * request.socol_repeats) > MAX_FITS:
        raise LcwhError(f"That is more than {MAX_FITS:,} fits. Ask for fewer sizes or repeats.")

    given = [request.metrics] if isinstance(request.metrics, str) else request.metrics
    names = [*(METRICS if ratios else ()), *(name.strip() for text in given for name in text.split(","))]
    scorers = {name: scorer_for(name, len(classes)) for name in names or ["accuracy" if classes else "r2"]}
    if data.needs_preprocessing:
        # A pipeline brings its own, which may need the columns as they are.
        estimators = {
            name: estimator if _takes_raw_columns(estimator) else with_preprocessing(estimator, data.features)
            for name, estimator in estimators.items()
        }
    tasks = [
        Task(name, *point, repeat) for repeat in range(request.repeats) for point in points[::-1] for name in estimators
    ]
    neighbours = {
        (name, ratio, size): [
            Task(name, ratio, near, repeat)
            for near in range(max(size - _SOCOL_REACH, len(classes), 2), min(size + _SOCOL_REACH, largest[ratio]) + 1)
            for repeat in range(request.socol_repeats)
        ]
        for name in estimators
        for ratio, size in points
        if request.socol_repeats
    }
    identities = {name: _identity(name, estimator) for name, estimator in estimators.items()}
    return Plan(Job(data, classes, splitter, estimators, identities, scorers), tasks, neighbours)


def _identity(name: str, estimator: Any) -> str:
    try:
        return identity_of(estimator)
    except (AttributeError, RuntimeError, TypeError) as error:
        raise LcwhError(f'Cannot copy the learner "{name}" for training: {error}') from error


def _takes_raw_columns(estimator: Any) -> bool:
    first = getattr(estimator, "steps", [(None, None)])[0][1]
    return any(word in type(first).__name__ for word in ("Transformer", "Encoder", "Imputer", "Vectorizer", "Union"))


def _classes(data: Data, estimators: dict[str, Any]) -> tuple[list[Any], Any]:
    """The classes from the commonest on, and each row's place among them. The learners decide the task."""
    if len(data.labels) < 5:
        raise LcwhError(f"The data has only {len(data.labels)} rows with a label.")
    if all(map(is_regressor, estimators.values())):
        if data.labels.dtype.kind not in "biuf":
            raise LcwhError("A regressor needs a numeric label, but this one is text. Choose a classifier.")
        return [], np.zeros(len(data.labels), dtype=np.int64)
    if not all(map(is_classifier, estimators.values())):
        raise LcwhError("The learners must be all classifiers or all regressors.")
    values, codes, counts = np.unique(data.labels, return_inverse=True, return_counts=True)
    if len(values) < 2:
        raise LcwhError(f"The label has a single class, {values[0]}. A classifier needs at least two.")
    if len(values) > max(len(codes) / 3, 20) or (values.dtype.kind == "f" and (values % 1).any()):
        raise LcwhError(
            f"The label has {len(values):,} values, so it looks continuous. Choose a regressor, such as"
            f" sklearn.linear_model.Ridge."
        )
    order = np.argsort(-counts, kind="stable")
    return values[order].tolist(), np.argsort(order)[codes]


def _sizes(given: Sequence[float] | None, largest: int, smallest: int) -> list[int]:
    if given is None:
        # LCDB's sizes, two to a doubling, and then all that there is.
        start = 16 if largest >= 64 else 4
        ladder = np.round(start * 2 ** (np.arange(80) / 2))
        given = [*ladder[(ladder > smallest) & (ladder < largest / 1.15)], max(largest, smallest)]
    are_shares = all(0 < size <= 1 for size in given)
    sizes = sorted({round(size * largest) if are_shares else size for size in given})
    if not sizes or not all(size >= smallest and float(size).is_integer() for size in sizes):
        raise LcwhError(f"Sizes must be whole numbers of {smallest} or more, or all fractions of the data.")
    if sizes[-1] > largest:
        raise LcwhError(
            f"Size {sizes[-1]:,.0f} is larger than the {largest:,} rows left for training. Give smaller"
            f" {argument('sizes')}."
        )
    return list(map(int, sizes))
