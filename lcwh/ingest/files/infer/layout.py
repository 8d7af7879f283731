"""The part that each column plays."""

from dataclasses import dataclass, field

from lcwh.ingest.files.columns import Column
from lcwh.ingest.files.groups import Floats
from lcwh.ingest.files.table import Table


@dataclass(frozen=True)
class Score:
    """A column of scores. What is None comes from another column or a default."""

    column: Column
    metric: str
    split: str | None
    repeat: str | None
    is_known: bool
    learner: str | None = None
    spread: Column | None = None
    # How many standard errors the spread is. None where it is a standard deviation.
    errors_in_spread: float | None = None
    count: Column | None = None


@dataclass
class Layout:
    size: Column
    sizes: Floats
    scores: list[Score] = field(default_factory=list)
    # learner, dataset, metric, split, count (of a summary's repeats) and seconds
    roles: dict[str, Column] = field(default_factory=dict)
    repeats: list[Column] = field(default_factory=list)
    labels: list[Column] = field(default_factory=list)
    # The epoch and the step, coarsest first, where each run has several rows at one size.
    progress: list[Column] = field(default_factory=list)
    # Numbers that might be scores, but of unknown direction.
    doubtful: list[Column] = field(default_factory=list)
    rows_are_repeats: bool = False

    @property
    def keys(self) -> list[Column]:
        """The columns that tell curves apart."""
        return [column for role, column in self.roles.items() if role not in ("count", "seconds")] + self.labels

    @property
    def skipped(self) -> list[Column]:
        used = self._used
        return [column for column in self.doubtful if column not in used]

    def unused(self, table: Table) -> list[Column]:
        used = self._used
        return [column for column in table.columns if column not in used]

    @property
    def _used(self) -> set[Column]:
        scored = [column for score in self.scores for column in (score.column, score.spread, score.count) if column]
        return {self.size, *self.roles.values(), *self.repeats, *self.labels, *self.progress, *scored}
