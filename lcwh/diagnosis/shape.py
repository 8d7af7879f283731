"""Whether a source is told curve by curve or in shares. The terminal and the page both follow this."""

from dataclasses import dataclass

from lcwh import sql
from lcwh.diagnosis.findings import Findings
from lcwh.diagnosis.questions import Questions
from lcwh.diagnosis.reading import read_findings
from lcwh.diagnosis.summaries import Row
from lcwh.stats.verdicts import Axis
from lcwh.warehouse.store import Store

# With fewer, even a learner without any dip has a share whose interval reaches 30%.
FEWEST_DATASETS_FOR_SHARES = 10
_MOST_PER_DATASET = 40


@dataclass(frozen=True)
class Shape:
    """From `queries/source_shape.sql`."""

    source: str
    kind: str
    methods: str
    n_curves: int
    n_primary: int
    n_datasets: int
    n_learners: int
    metric: str
    split: str
    higher_is_better: bool
    axis: Axis

    @property
    def is_simulated(self) -> bool:
        return self.kind in ("simulation", "closed form")

    @property
    def has_shares(self) -> bool:
        return self.n_datasets >= FEWEST_DATASETS_FOR_SHARES

    @property
    def has_verdicts(self) -> bool:
        """One learner's simulated class ratios are a study, and nobody will buy data for them."""
        return self.n_primary > 0 and not self.has_shares and not (self.is_simulated and self.n_learners == 1)


def shape_of(store: Store, source: str) -> Shape:
    (row,) = store.records(sql.read("queries", "source_shape"), source=source)
    row["axis"] = Axis(row["axis"] or Axis.EXAMPLES)
    return Shape(source, **row)


def best_curves(store: Store, source: str, questions: Questions) -> list[Findings]:
    """The primary curves of each dataset, the best first."""
    with store.reading() as engine:
        rows = engine.records(sql.read("queries", "best_curves"), source=source, most=_MOST_PER_DATASET)
        return read_findings(engine, [row["curve_id"] for row in rows], questions, compares=True)


def wins(store: Store, source: str) -> list[Row]:
    """How often each learner has the best last mean, of the datasets on which it has a rival. A tie counts for all."""
    return store.records(sql.read("queries", "wins"), source=source)


def left_untold(shape: Shape, told: list[Findings]) -> list[str]:
    if len(told) == shape.n_primary:
        return []
    return [f"This covers {len(told):,} of {shape.n_primary:,} curves: the best {_MOST_PER_DATASET} of each dataset."]
