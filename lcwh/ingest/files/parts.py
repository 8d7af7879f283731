"""The part that each column plays, and what the user can say about that."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from lcwh.ingest.files.scores import Score
from lcwh.ingest.files.table import Column, Table
from lcwh.ingest.source import Tally


@dataclass(frozen=True)
class Options:
    """What the user says outright. Columns go by name or by position."""

    size: str | None = None
    score: str | Sequence[str] = ()
    repeat: str | Sequence[str] = ()
    learner: str | Sequence[str] = ()
    dataset: str | None = None
    higher_is_better: bool | None = None

    def __post_init__(self) -> None:
        for name in ("score", "repeat", "learner"):
            names = getattr(self, name)
            object.__setattr__(self, name, (names,) if isinstance(names, str) else tuple(names))

    @property
    def rows_are_repeats(self) -> bool:
        return self.repeat == ("row",)

    def stated(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value not in (None, ())}


@dataclass
class Reading:
    size: Column
    scores: list[Score] = field(default_factory=list)
    # learner, dataset, metric, split, count (of a summary's repeats) and seconds
    roles: dict[str, Column] = field(default_factory=dict)
    repeats: list[Column] = field(default_factory=list)
    labels: list[Column] = field(default_factory=list)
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
