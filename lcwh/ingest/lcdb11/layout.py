"""What both forms of LCDB 1.1 share: the axes, and how scores along them become runs and curves."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from lcwh.errors import LcwhError
from lcwh.ingest.source import Tally, metrics_query, offer

SPLITS = ("train", "valid", "test")
SIZES = np.ceil(16 * 2 ** (np.arange(137) / 8))


# Each metric's name, by its key in the HDF5 files.
METRICS = {"error rate": "error_rate", "AUC": "auc", "f1": "f1", "log-loss": "logloss"}


@dataclass(frozen=True)
class Axes:
    keys: list[str]
    datasets: list[str]
    learners: list[str]
    n_splits: int = len(SPLITS)

    def __post_init__(self) -> None:
        for noun, names in (("dataset", self.datasets), ("learner", self.learners)):
            if twice := [name for name in names if names.count(name) > 1]:
                raise LcwhError(f'The list of {noun}s names "{twice[0]}" twice. Give each its own name.')

    @property
    def series(self) -> NDArray[np.int64]:
        """The series numbers, as [metric, dataset, learner]."""
        shape = len(self.keys), len(self.datasets), len(self.learners)
        return np.arange(np.prod(shape)).reshape(shape)


def run_columns(series: NDArray[np.int64], sizes: NDArray[Any], scores: NDArray[Any], tally: Tally) -> dict[str, Any]:
    """A row wherever `scores`, which is [series, size, repeat, split], holds a number."""
    is_held = np.isfinite(scores)
    place = np.nonzero(is_held.any(axis=-1))
    tally.n_given = (tally.n_given or 0) + int(np.count_nonzero(~np.isnan(scores)))
    tally.left_out["infinite"] += int(np.count_nonzero(np.isinf(scores)))
    held = np.where(is_held[place], scores[place], np.nan).astype(np.float64)
    return {"series": series[place[0]], "train_size": sizes[place[1]], "repeat": place[2]} | {
        f"score_{slot}": column for slot, column in enumerate(held.T, start=1)
    }


def curves_query(connection: DuckDBPyConnection, axes: Axes) -> str:
    key, dataset, learner = np.indices(axes.series.shape).reshape(3, -1)
    described = {
        "series": axes.series.ravel(),
        "dataset": np.array(axes.datasets)[dataset],
        "learner": np.array(axes.learners)[learner],
        "metric": np.array([METRICS[name] for name in axes.keys])[key],
        "is_first_metric": key == 0,
    }
    return f"""
        select
            * exclude (is_first_metric), {list(SPLITS)}[slot] as split,
            is_first_metric and split = 'valid' as is_primary
        from ({offer(connection, "lcdb11_series", described)})
        inner join ({metrics_query(METRICS.values())}) using (metric)
        cross join range(1, {axes.n_splits + 1}) as slots (slot)
        semi join (from staged_points where n_repeats > 0) using (series, slot)"""
