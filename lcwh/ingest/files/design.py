"""What the columns say of how the curves were measured."""

import re

from lcwh.ingest.files import headers
from lcwh.ingest.files.parts import Reading
from lcwh.ingest.files.table import Table
from lcwh.stats.verdicts import Axis

_FOLD = re.compile(r"\b(fold|split|cv|resample) ?\d*\b")
# More splits than this are repeated or random ones, whose share of held-out rows their number does not tell.
_MOST_FOLDS = 10


def axis_of(reading: Reading) -> Axis:
    words = headers.plain_words(reading.size.name)
    if headers.size_rank(reading.size.name) == headers.STEPS:
        return Axis.EPOCHS if "epoch" in words else Axis.STEPS
    return Axis.TOKENS if "tokens" in words else Axis.EXAMPLES


def held_out_ratio(table: Table, reading: Reading) -> float | None:
    """Held-out rows per training row if the repeats are folds of one sample, and None if they may be seeds."""
    is_sklearns = {"train_sizes", "test_scores"} <= {column.name.replace("_abs", "") for column in table.columns}
    folds = [column for column in reading.repeats if _names_folds(column.name) or is_sklearns]
    counts = [table.one(f"select count(distinct {column.sql}) from given")[0] for column in folds]
    counts.append(len({score.repeat for score in reading.scores if score.repeat and _names_folds(score.column.name)}))
    return 1 / (min(max(counts), _MOST_FOLDS) - 1) if max(counts) > 1 else None


def _names_folds(name: str) -> bool:
    return bool(_FOLD.search(" ".join(headers.plain_words(name))))
