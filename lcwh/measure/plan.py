"""From what the user asks for to tasks. Whatever can be refused is refused here, before any training."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.base import is_classifier, is_regressor

from lcwh.errors import LcwhError
from lcwh.ingest.imbalance import METRICS, Design, Study
from lcwh.measure import budget, designs
from lcwh.measure.data import Data
from lcwh.measure.fits import Job, Outcome, Task
from lcwh.measure.identity import identity_of
from lcwh.measure.leaks import refuse_leaks
from lcwh.measure.preparing import prepared
from lcwh.measure.scoring import negligible_gain, scorer_for
from lcwh.measure.splits import Fixed, Splitter
from lcwh.spelling import argument
from lcwh.stats.batch import IntArray

MAX_FITS = 5_000_000
_SOCOL_REACH = 10
# The default sizes start from this many groups.
_FEWEST_GROUPS = 4
_EXCLUSIONS = {
    "minority_ratios": ("groups", "time", "cv"),
    "cv": ("time", "repeats", "socol_repeats"),
    "time": ("socol_repeats",),
}

# A minority ratio, if there is one, and a size.
Point = tuple[float | None, int]


@dataclass(frozen=True)
class Request:
    sizes: Sequence[float] | None = None
    repeats: int | None = None
    metrics: str | Sequence[str] = ()
    seed: int = 0
    minority_ratios: Sequence[float] = ()
    # The number of seeds for Socol's slope method; 0 leaves it out.
    socol_repeats: int = 0
    cv: Any = None
    scale: bool = False


@dataclass(frozen=True)
class Plan:
    job: Job
    request: Request
    points: list[Point]
    # By size.
    repeats: dict[int, int]
    # For Socol's method: the tasks around each point of each curve.
    neighbours: dict[tuple[str, float | None, int], list[Task]]

    @property
    def sizes(self) -> list[int]:
        return sorted(self.repeats)

    @property
    def tasks(self) -> list[Task]:
        return [
            Task(name, ratio, size, repeat)
            for repeat in range(max(self.repeats.values()))
            for ratio, size in self.points[::-1]
            if repeat < self.repeats[size]
            for name in self.job.estimators
        ]

    def held_out_scores(self, outcomes: dict[Task, Outcome], learner: str, metric: str) -> dict[Task, float]:
        """Of the fits that gave one."""
        return {
            task: scores[1]
            for task in self.tasks
            if task.learner == learner and (scores := outcomes[task]["scores"].get(metric))
        }

    def refined(self, outcomes: dict[Task, Outcome]) -> Self:
        """Unless their number was given, all learners get the repeats that the noisiest needs, and so stay paired."""
        if self.request.repeats or self.job.splitter.fixed or self.request.minority_ratios:
            return self
        metric, repeats = next(iter(self.job.scorers)), dict(self.repeats)
        for name in self.job.estimators:
            found: dict[int, list[float]] = {}
            for task, score in self.held_out_scores(outcomes, name, metric).items():
                found.setdefault(task.size, []).append(score)
            if found:
                curve = {size: np.array(values) for size, values in sorted(found.items())}
                for size, count in budget.needed_repeats(curve, negligible_gain(metric, curve)).items():
                    repeats[size] = max(repeats[size], count)
        return replace(self, repeats=repeats)


def plan(data: Data, estimators: dict[str, Any], request: Request) -> Plan:
    if (request.repeats is not None and request.repeats < 1) or request.seed < 0 or request.socol_repeats < 0:
        raise LcwhError("There must be at least one repeat, and the seed must not be negative.")
    classes, strata = _classes(data, estimators)
    splitter, ratios = _splitter(data, classes, strata, request), list(request.minority_ratios)
    refuse_leaks(data, strata if classes else None, splitter.fixed)
    data = _with_dates_as_numbers(data)
    largest: dict[float | None, int] = {ratio: splitter.largest_size(ratio) for ratio in ratios}
    largest = largest or {None: splitter.largest_size()}
    points = _points(request, min(largest.values()), len(classes), splitter.rows_per_group)
    sizes, stated = sorted({size for _, size in points}), request.repeats or (budget.FULL_REPEATS if ratios else None)
    stated = len(splitter.fixed.pairs) if splitter.fixed else stated
    repeats = dict.fromkeys(sizes, stated) if stated else budget.first_repeats(sizes, splitter.rows_per_group)
    if len(points) * len(estimators) * (max(repeats.values()) + 21 * request.socol_repeats) > MAX_FITS:
        raise LcwhError(f"That is more than {MAX_FITS:,} fits. Ask for fewer sizes or repeats.")

    given = [request.metrics] if isinstance(request.metrics, str) else request.metrics
    names = [*(METRICS if ratios else ()), *(name.strip() for text in given for name in text.split(","))]
    scorers = {name: scorer_for(name, len(classes)) for name in names or ["accuracy" if classes else "r2"]}
    estimators = {
        name: prepared(name, estimator, data, splitter, request.scale) for name, estimator in estimators.items()
    }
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
    return Plan(Job(data, classes, splitter, estimators, identities, scorers), request, points, repeats, neighbours)


def _splitter(data: Data, classes: list[Any], strata: IntArray, request: Request) -> Splitter:
    is_given = {
        "minority_ratios": bool(len(request.minority_ratios)),
        "groups": data.groups is not None,
        "time": data.times is not None,
        "cv": request.cv is not None,
        "repeats": request.repeats is not None,
        "socol_repeats": request.socol_repeats > 0,
    }
    for name, others in _EXCLUSIONS.items():
        for other in others:
            if is_given[name] and is_given[other]:
                raise LcwhError(f"{argument(name)} cannot be combined with {argument(other)}.")
    if is_given["minority_ratios"] and len(classes) != 2:
        raise LcwhError(f"{argument('minority_ratios')} needs two classes, but the data has {len(classes)} classes.")
    if data.groups is not None and data.groups.max() < 1:
        raise LcwhError("All rows are of one group, so none can be held out.")
    Study(request.minority_ratios)
    fixed: Fixed | None = None
    if is_given["time"]:
        times = designs.as_numbers(data.times, argument("time"))
        fixed = designs.rolling_origins(times, data.groups, request.repeats or designs.N_ORIGINS)
    elif is_given["cv"]:
        fixed = designs.from_splitter(request.cv, data, bool(classes), request.seed)
    return Splitter(strata, data.groups, request.seed, fixed)


def _with_dates_as_numbers(data: Data) -> Data:
    """As categories, no later date would be like any that was trained on."""
    dates = [name for name in getattr(data.features, "columns", ()) if designs.looks_like_dates(data.features[name])]
    if not dates:
        return data
    features = data.features.copy()
    for name in dates:
        features[name] = designs.as_numbers(features[name], f'"{name}"')
    return replace(data, features=features)


def _points(request: Request, largest: int, n_classes: int, rows_per_group: float) -> list[Point]:
    in_groups = min(round(_FEWEST_GROUPS * rows_per_group), largest // 4) if rows_per_group > 1 else 0
    wanted = budget.default_sizes(largest, max(n_classes, 2, in_groups)) if request.sizes is None else request.sizes
    sizes = budget.checked_sizes(wanted, largest, n_classes)
    if not len(request.minority_ratios):
        return [(None, size) for size in sizes]
    design = Design.of(request.minority_ratios, sizes)
    return list(zip(design.ratios.tolist(), design.class_sizes.sum(axis=1).tolist(), strict=True))


def _identity(name: str, estimator: Any) -> str:
    try:
        return identity_of(estimator)
    except (AttributeError, RuntimeError, TypeError) as error:
        raise LcwhError(f'Cannot copy the learner "{name}" for training: {error}') from error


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
