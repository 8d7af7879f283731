"""The imbalance study of Feng (2024): nearest mean on two Gaussians, by Monte Carlo and in closed form."""

import json
import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection

from lcwh.cores import usable_cores
from lcwh.errors import LcwhError
from lcwh.feedback import counted, notice, progress
from lcwh.ingest.source import Source, Staged, metrics_query, offer
from lcwh.spelling import argument
from lcwh.stats.batch import FloatArray, IntArray
from lcwh.stats.nearest_mean import Gaussians, error_rates, expected_error_rates

METRICS = ("accuracy", "false_positive_rate", "false_negative_rate")
NEAREST_MEAN = "NearestMean"
_TEST_POINTS_PER_CLASS = 5000

# Gives an unfitted classifier for a seed.
Maker = Callable[[int], Any]


@dataclass(frozen=True)
class Study:
    ratios: Sequence[float] = (0.1, 0.2, 0.3, 0.4, 0.5)
    sizes: Sequence[int] = (10, 20, 30, 40, 50, 60, 70, 80, 100)
    repetitions: int = 1000
    seed: int = 0
    # The poster's own learner needs no scikit-learn, whose import takes longer than the whole simulation.
    learners: Mapping[str, Maker | None] = field(default_factory=lambda: {NEAREST_MEAN: None})
    dimension: int = 2
    separation: float = 2.0

    def __post_init__(self) -> None:
        if not all(0 < ratio <= 0.5 for ratio in self.ratios):
            raise LcwhError("A minority ratio must be above 0 and at most 0.5.")
        if not all(2 <= size <= 10**7 and size == int(size) for size in self.sizes):
            raise LcwhError("A size must be a whole number from 2 to 10,000,000.")
        if self.repetitions < 1 or self.seed < 0:
            raise LcwhError("There must be at least one repetition, and the seed must not be negative.")
        if not (1 <= self.dimension <= 1000 and 0 <= self.separation <= 100):
            raise LcwhError("The dimension must be from 1 to 1,000, and the separation from 0 to 100.")
        if self.repetitions * len(self.ratios) * len(self.sizes) > 10**8:
            raise LcwhError("That is more than 100 million training sets. Ask for fewer repetitions.")


@dataclass(frozen=True)
class Design:
    """The training sets of a study: one entry per ratio and size that holds a minority point."""

    ratios: FloatArray
    class_sizes: IntArray

    @classmethod
    def of(cls, ratios: Sequence[float], sizes: Sequence[int]) -> "Design":
        ratio, size = (grid.ravel() for grid in np.meshgrid(np.unique(ratios), np.unique(sizes), indexing="ij"))
        holds_one = ratio * size >= 1 - 1e-9
        if not holds_one.any():
            raise LcwhError(f"No size holds a minority point at these ratios. Give larger {argument('sizes')}.")
        for value in np.unique(ratio[~holds_one]):
            skipped = ", ".join(f"{n:.0f}" for n in size[~holds_one & (ratio == value)])
            notice(f"At ratio {value:g}, skipped sizes too small to hold a minority point: {skipped}.")
        minority = np.round(ratio * size)
        return cls(ratio[holds_one], np.stack([size - minority, minority], axis=1)[holds_one].astype(np.int64))


def ratio_labels(ratio: float | None) -> str:
    return json.dumps({} if ratio is None else {"minority_ratio": ratio}, separators=(",", ":"))


def imbalance_sources(study: Study, name: str = "imbalance") -> list[Source]:
    design, problem = Design.of(study.ratios, study.sizes), Gaussians(study.dimension, float(study.separation))
    settings = {
        "ratios": sorted(set(map(float, study.ratios))),
        "sizes": sorted(set(map(int, study.sizes))),
        **asdict(problem),
    }

    def simulate(connection: DuckDBPyConnection) -> Staged:
        rates = {learner: _simulate(problem, design, study, learner, one) for learner, one in study.learners.items()}
        return _stage(connection, problem, design, rates, is_exact=False)

    def solve(connection: DuckDBPyConnection) -> Staged:
        rates = {NEAREST_MEAN: expected_error_rates(problem, design.class_sizes)[None]}
        return _stage(connection, problem, design, rates, is_exact=True)

    simulated = settings | {"repetitions": study.repetitions, "learners": list(study.learners)}
    return [
        Source(name, "simulation", "Monte Carlo on two Gaussians", simulate, settings=simulated, seed=study.seed),
        Source(f"{name}_exact", "closed form", "Closed form for two Gaussians", solve, settings=settings),
    ]


def _repetition(problem: Gaussians, design: Design, seed: int, make: Maker | None, repeat: int) -> FloatArray:
    """Every learner sees the same draws."""
    rng = np.random.default_rng([seed, repeat])
    test = [problem.draw(rng, label, _TEST_POINTS_PER_CLASS) for label in (0, 1)]
    train = [problem.draw(rng, label, count) for label, count in enumerate(design.class_sizes.max(axis=0))]
    if make is None:
        return error_rates(train, test, design.class_sizes)
    rates = np.full(design.class_sizes.shape, np.nan)
    for row, counts in enumerate(design.class_sizes):
        points = np.hstack([drawn[:, :count] for drawn, count in zip(train, counts, strict=True)]).T.astype(float)
        # Some learners need more than one point of a class.
        with suppress(ValueError):
            model = make(int(rng.integers(2**31))).fit(points, np.repeat([0, 1], counts))
            rates[row] = [np.mean(model.predict(drawn.T.astype(float)) != label) for label, drawn in enumerate(test)]
    return rates


def _simulate(problem: Gaussians, design: Design, study: Study, learner: str, make: Maker | None) -> FloatArray:
    rates = []
    repetition = partial(_repetition, problem, design, study.seed, make)
    # scikit-learn's warning filters and random generators are not safe across threads.
    n_threads = min(usable_cores(), 4) if make is None else 1
    with (
        warnings.catch_warnings(action="ignore"),
        ThreadPoolExecutor(n_threads) as pool,
        progress(f"Simulating {learner}", study.repetitions) as advance,
    ):
        for result in pool.map(repetition, range(study.repetitions)):
            rates.append(result)
            advance(1)
    if n_failed := int(np.isnan(rates)[:, :, 0].sum()):
        notice(f"Left out {counted(n_failed, 'training set')} on which {learner} could not be fitted or used.")
    return np.array(rates)


def _stage(
    connection: DuckDBPyConnection,
    problem: Gaussians,
    design: Design,
    by_learner: dict[str, FloatArray],
    is_exact: bool,
) -> Staged:
    """Each learner's rates are [repetition, entry of the design, false positives or negatives]."""
    ratios, ratio_numbers = np.unique(design.ratios, return_inverse=True)
    rates = np.array(list(by_learner.values()))
    learners, repeats, entries = np.indices(rates.shape[:3]).reshape(3, -1)
    runs = {
        "series": learners * len(ratios) + ratio_numbers[entries],
        "train_size": design.class_sizes.sum(axis=1)[entries],
        "repeat": np.full(len(repeats), np.nan) if is_exact else repeats,
        "score_1": 1 - rates.mean(axis=3).ravel(),
        "score_2": rates[..., 0].ravel(),
        "score_3": rates[..., 1].ravel(),
    }
    labelled = {
        "series": np.arange(len(by_learner) * len(ratios)),
        "learner": np.repeat(list(by_learner), len(ratios)),
        "labels": [ratio_labels(ratio) for ratio in ratios.tolist()] * len(by_learner),
    }
    dataset = "gaussians" if problem == Gaussians() else f"gaussians_{problem.dimension}d_{problem.separation:g}apart"
    curves = f"""
        select
            series, learner, labels, slot, '{dataset}' as dataset, 'test' as split,
            {list(METRICS)}[slot] as metric, slot = 1 as is_primary
        from ({offer(connection, "study_series", labelled)}) cross join range(1, 4) as slots (slot)"""
    return Staged(
        [offer(connection, "study_runs", runs)], f"from ({curves}) inner join ({metrics_query(METRICS)}) using (metric)"
    )
