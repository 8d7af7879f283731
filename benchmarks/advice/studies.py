"""Long curves with their truth, from which pilots are cut. A study is one dataset and metric with all its learners."""

import json
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.advice.cache import kept
from benchmarks.advice.fresh_fits import REGRESSION_TABLES, regression_curves
from benchmarks.advice.tables import rng_of
from benchmarks.lcdb_data import lcdb

MAX_REPEATS = 25
# LCDB 1.1's learners that LCDB 1.0 lacks, but for the dummy.
NEW_LEARNERS = ("ComplementNB", "GaussianNB", "NearestCentroid", "CatBoost", "TabNet", "RealMLP", "TabPFNv2")


@dataclass(frozen=True)
class Study:
    dataset: str
    metric: str
    learners: np.ndarray
    sizes: np.ndarray
    # [learner, size, repeat], with NaN where a score is absent
    train: np.ndarray
    valid: np.ndarray
    # [learner, size]: the mean test score of all repeats
    truth: np.ndarray

    def truth_at(self, sizes):
        """[learner, size], interpolated in log size; NaN beyond what a learner has."""
        return np.array(
            [
                np.interp(np.log(sizes), np.log(self.sizes[known] * 1.000001), row[known], right=np.nan)
                if (known := np.isfinite(row)).any()
                else np.full(len(sizes), np.nan)
                for row in self.truth
            ]
        )


def studies_of(observations):
    """From rows of dataset, metric, learner, train_size, repeat, split and score."""
    for (dataset, metric), rows in observations.groupby(["dataset", "metric"], observed=True):
        (learners, learner), (sizes, size), (_, repeat) = (
            np.unique(rows[name].to_numpy(), return_inverse=True) for name in ("learner", "train_size", "repeat")
        )
        split = np.select([rows["split"] == "train", rows["split"] == "valid"], [0, 1], 2)
        scores = np.full((3, len(learners), len(sizes), repeat.max() + 1), np.nan, dtype=np.float32)
        scores[split, learner, size, repeat] = rows["score"]
        train, valid, test = scores
        yield Study(dataset, metric, learners, sizes.astype(float), train, valid, mean_of(test))


def mean_of(scores):
    """Over the last axis, and NaN where that is empty."""
    with np.errstate(invalid="ignore"):
        return np.nansum(scores, axis=-1, dtype=float) / np.isfinite(scores).sum(axis=-1)


@kept
def lcdb_observations(metric):
    columns = "dataset, metric, learner, train_size, repeat, split, score"
    frame = lcdb().query(f"select {columns} from observations where metric = '{metric}' and repeat < {MAX_REPEATS}")
    return frame.astype(dict.fromkeys(["dataset", "metric", "learner", "split"], "category"))


def lcdb_studies(metrics=("accuracy", "auc", "f1", "logloss")):
    for metric in metrics:
        yield from studies_of(lcdb_observations(metric))


def lcdb11_studies(folder, is_chosen):
    """The explorer has only means and standard errors, so the repeats are drawn to match those."""
    meta = json.loads((folder / "meta.json").read_text())
    for path in sorted(path for path in folder.glob("er/*.json") if is_chosen(path.stem)):
        table = np.array(json.loads(path.read_text()), dtype=np.float32)
        kept_sizes = np.isfinite(table[:, 0, :, 1]).any(axis=0)
        means, errors = 1 - table[:, 0, kept_sizes], table[:, 1, kept_sizes]
        rng = rng_of("repeats", path.stem)
        # A repeat keeps its validation rows at every size, which makes a part of its noise common to them.
        noise = rng.normal(size=(*means.shape, MAX_REPEATS)) + 0.7 * rng.normal(size=MAX_REPEATS)
        noise = (noise - noise.mean(axis=-1, keepdims=True)) / noise.std(axis=-1, ddof=1, keepdims=True)
        repeats = (means[..., None] + noise * np.sqrt(MAX_REPEATS) * errors[..., None]).astype(np.float32)
        sizes, learners = np.array(meta["anchors"], dtype=float)[kept_sizes], np.array(meta["learners"])
        yield Study(path.stem, "accuracy", learners, sizes, repeats[:, :, 0], repeats[:, :, 1], means[:, :, 2])


def regression_studies():
    for name in REGRESSION_TABLES:
        for study in studies_of(regression_curves(name)):
            yield study
            if study.metric == "rmse":
                yield replace(study, metric="mse", train=study.train**2, valid=study.valid**2, truth=study.truth**2)


def layout(sizes, last, name):
    """The positions of the sizes that a pilot keeps, when it ends at position `last`."""
    shares = {
        "five halvings": 0.5 ** np.arange(5),
        "four halvings": 0.5 ** np.arange(4),
        "scikit-learn's": np.linspace(0.1, 1, 5),
        "all": sizes[: last + 1] / sizes[last],
    }[name]
    return np.unique(np.abs(np.log(sizes[: last + 1, None] / (sizes[last] * shares))).argmin(axis=0))


LAYOUTS = ("five halvings", "four halvings", "scikit-learn's", "all")
