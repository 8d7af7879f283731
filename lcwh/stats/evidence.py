"""All that is known of some curves when forecasting them. Whatever is absent is NaN."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from lcwh.stats.batch import BoolArray, CurveBatch, FloatArray, IntArray, interpolate
from lcwh.stats.kinds import UNKNOWN
from lcwh.stats.scales import Bounds


@dataclass(frozen=True)
class Evidence:
    """Scores are oriented so that higher is better."""

    curves: CurveBatch
    bounds: Bounds
    # These three are [curve, size], as the scores are.
    spreads: FloatArray
    counts: FloatArray
    train_scores: FloatArray
    learner_kinds: IntArray
    metric_kinds: IntArray
    # [curve, 4]: among the curves of other learners that end at the same size, the best and the median of their last
    # scores, then the largest and the median of their `recent_gains`.
    rivals: FloatArray
    # Held-out rows per training row, where the repeats are splits of one sample.
    held_out_ratios: FloatArray
    # Whether those splits are folds, which hold out every row equally often, or are drawn at random.
    are_folds: BoolArray

    @classmethod
    def of_means(cls, curves: CurveBatch, bounds: Bounds) -> Self:
        absent, unknown = np.full(curves.scores.shape, np.nan), np.full(len(curves), UNKNOWN)
        rivals = np.full((len(curves), 4), np.nan)
        return cls(
            curves, bounds, absent, absent, absent, unknown, unknown, rivals, absent[:, 0], np.zeros(len(curves), bool)
        )

    def take(self, rows: IntArray | BoolArray) -> Self:
        parts: dict[str, Any] = {field.name: getattr(self, field.name) for field in fields(self)}
        for name, part in parts.items():
            parts[name] = part[rows] if isinstance(part, np.ndarray) else part.take(rows)
        return type(self)(**parts)

    def first_points(self, counts: IntArray) -> Self:
        """What was known before the later sizes were measured."""
        columns = np.minimum(np.arange(counts.max()), counts[:, None] - 1)

        def cut(rows: FloatArray) -> FloatArray:
            return np.take_along_axis(rows, columns, axis=1)

        return replace(
            self,
            curves=CurveBatch(cut(self.curves.sizes), cut(self.curves.scores), counts),
            spreads=cut(self.spreads),
            counts=cut(self.counts),
            train_scores=cut(self.train_scores),
            rivals=np.full_like(self.rivals, np.nan),
        )

    @property
    def last_spreads(self) -> FloatArray:
        """The spread of the repeats at the largest size, steadied by that at the sizes just before it.

        Where they agree exactly, as seeds do once every subset is the whole data, the others stand in.
        """
        is_measured = (self.spreads > 0) & self.curves.present
        freedom = np.clip(np.nan_to_num(self.counts, nan=2) - 1, 1, None)
        weights = np.where(is_measured, freedom * (self.curves.sizes / self.curves.sizes[:, -1:]) ** 2, 0)
        with np.errstate(invalid="ignore"):
            return np.sqrt((weights * np.nan_to_num(self.spreads) ** 2).sum(axis=1) / weights.sum(axis=1))

    @property
    def sampling_errors(self) -> FloatArray:
        """How far the luck of the sample moves all repeats together, beyond the standard error of their mean.

        Nadeau and Bengio (2003) put its variance at the repeats' times the held-out ratio. One round of folds tests
        every row once, so most of it is in that standard error already.
        """
        in_standard_error = self.are_folds / self.counts[:, -1]
        return self.last_spreads * np.sqrt(
            np.maximum(self.held_out_ratios - in_standard_error, self.held_out_ratios / 4)
        )


def recent_gains(curves: CurveBatch) -> FloatArray:
    """What the last doubling of the size gained."""
    doublings = np.log2(curves.sizes / curves.sizes[:, -1:])
    return curves.scores[:, -1] - interpolate(np.array([-1.0]), doublings, curves.scores)[:, 0]
