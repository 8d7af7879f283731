"""From the struct that the macro `evidence_of` builds to batches of `Evidence`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

from lcwh.arrow import to_floats
from lcwh.errors import LcwhError
from lcwh.stats import kinds
from lcwh.stats.batch import ROUND_OFF, BoolArray, FloatArray, IntArray, RaggedCurves, interpolate
from lcwh.stats.evidence import Evidence
from lcwh.stats.forecast import MIN_POINTS
from lcwh.stats.scales import Bounds
from lcwh.udfs.lists import OK, Column, Curves, alongside, choices, read_curves, read_summaries

EVIDENCE = """struct(
    sizes double[], scores double[], higher_is_better boolean, lower_bound double, upper_bound double,
    std_scores double[], repeat_counts double[], train_sizes double[], train_scores double[], learner varchar,
    metric varchar, rivals double[], held_out_ratio double, are_folds boolean, has_drift boolean)"""
# A list falls steadily if this share of its steps do.
_STEADY = 0.8


@dataclass(frozen=True)
class Given:
    """One call's curves. A score at size 0 is a reference, and no point of its curve."""

    curves: Curves
    fields: dict[str, Column]
    rising: BoolArray
    # These run alongside the points.
    spreads: FloatArray
    counts: FloatArray
    train_scores: FloatArray

    @classmethod
    def of(cls, column: Column) -> Self:
        fields = dict(zip(column.type.names, column.flatten(), strict=True))
        summaries = {name: fields[name] for name in ("std_scores", "repeat_counts")}
        curves, (spreads, counts) = read_summaries(fields["sizes"], fields["scores"], summaries)
        spreads = np.where(spreads <= ROUND_OFF * np.abs(curves.points.scores), 0, spreads)
        is_positive = curves.points.sizes > 0
        points = curves.points.keep(is_positive)
        is_cut_short = curves.points.any_point(~is_positive) & (points.n_points < MIN_POINTS)
        curves.status[is_cut_short | curves.points.any_point(curves.points.sizes < 0)] = "a size is not positive"
        curves.status[to_floats(fields["has_drift"]) == 1] = "the data drifts, so further rows are unlike these"
        train = _at_sizes_of(points, read_curves(fields["train_sizes"], fields["train_scores"]).points)
        rising = to_floats(fields["higher_is_better"]) != 0
        return cls(Curves(points, curves.status), fields, rising, spreads[is_positive], counts[is_positive], train)

    def doubt_direction(self, least_fall: float, among: BoolArray | bool = True) -> None:
        """Where none was given, a list that falls steadily, and by this share of its start, is likely a loss."""
        is_unstated = np.isnan(to_floats(self.fields["higher_is_better"])) & (self.curves.status == OK) & among
        for rows, batch in self.curves.points.batches(is_unstated & (self.curves.points.n_points > 1)):
            first, last = batch.scores[:, 0], batch.scores[:, -1]
            is_steady = (np.diff(batch.scores, axis=1) < 0).sum(axis=1) >= _STEADY * (batch.n_points - 1)
            has_fallen = first - last > least_fall * np.abs(first)
            self.curves.status[rows[is_steady & has_fallen]] = "the scores fall: give higher_is_better"

    def batches(self, min_points: int) -> Iterator[tuple[IntArray, Evidence]]:
        low, high, ratios = (to_floats(self.fields[name]) for name in ("lower_bound", "upper_bound", "held_out_ratio"))
        if (low >= high).any():
            raise LcwhError("lower_bound must be below upper_bound.")
        are_folds = to_floats(self.fields["are_folds"]) == 1
        rivals = alongside(self.fields["rivals"], np.full(len(low), 4), "rivals").reshape(-1, 4)
        learners, metrics = (
            _kinds(self.fields["learner"], kinds.learner_kind),
            _kinds(self.fields["metric"], kinds.metric_kind),
        )
        for rows, given in self.curves.batches(min_points):
            rising, points = self.rising[rows], self.curves.points.places(rows, given.sizes.shape[1])
            evidence = Evidence(
                given.oriented(rising),
                Bounds.of(given, rising, low[rows], high[rows]),
                self.spreads[points],
                self.counts[points],
                self.train_scores[points] * np.where(rising, 1, -1)[:, None],
                learners[rows],
                metrics[rows],
                rivals[rows],
                ratios[rows],
                are_folds[rows],
            )
            within = evidence.bounds.hold(evidence.curves.scores)
            self.curves.status[rows[~within]] = "a score is outside the bounds"
            if within.any():
                yield rows[within], evidence.take(within)


def _kinds(names: Column, kind_of: Callable[[str], int]) -> IntArray:
    codes = np.full(len(names), kinds.UNKNOWN)
    for name, rows in choices(names):
        codes[rows] = kind_of(name)
    return codes


def _at_sizes_of(points: RaggedCurves, other: RaggedCurves) -> FloatArray:
    """The other curves' scores at these curves' sizes; NaN beyond their last."""
    scores = np.full(len(points.sizes), np.nan)
    for rows, theirs in other.batches((other.n_points > 0) & (points.n_points > 0)):
        places = points.places(rows, points.n_points[rows].max())
        sizes = points.sizes[places]
        scores[places] = np.where(
            sizes <= theirs.sizes[:, -1:], interpolate(sizes, theirs.sizes, theirs.scores), np.nan
        )
    return scores


def numbers_of(column: pa.ChunkedArray) -> dict[str, FloatArray]:
    """The fields of a struct that are not text."""
    fields = zip(column.type.names, column.flatten(), strict=True)
    return {name: to_floats(values) for name, values in fields if not pa.types.is_string(values.type)}
