"""The part that each column plays."""

from dataclasses import dataclass, field

from lcwh.ingest.files.scores import Score
from lcwh.ingest.files.table import Column, Table
from lcwh.ingest.source import Tally


@dataclass
class Reading:
    size: Column
    scores: list[Score] = field(default_factory=list)
    # learner, dataset, metric, split, count (of a summary's repeats) and seconds
    roles: dict[str, Column] = field(default_factory=dict)
    repeats: list[Column] = field(default_factory=list)
    labels: list[Column] = field(default_factory=list)
    # Numbers that might be scores, but of unknown direction.
    skipped: list[Column] = field(default_factory=list)
    rows_are_repeats: bool = False
    notices: list[str] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)

    @property
    def keys(self) -> list[Column]:
        """The columns that tell curves apart."""
        return [column for role, column in self.roles.items() if role not in ("count", "seconds")] + self.labels

    def unused(self, table: Table) -> list[Column]:
        used = [self.size, *self.roles.values(), *self.repeats, *self.labels]
        used += [column for score in self.scores for column in (score.column, score.spread) if column]
        return [column for column in table.columns if column not in used]
