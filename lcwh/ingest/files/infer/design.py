"""What the columns say of how the curves were measured."""

import re

import numpy as np

from lcwh.ingest.files import headers
from lcwh.ingest.files.groups import Groups
from lcwh.ingest.files.infer.layout import Layout
from lcwh.ingest.files.table import Table
from lcwh.stats.verdicts import Axis

_FOLD = re.compile(r"\b(fold|split|cv|resample) ?\d*\b")
# More splits than this are repeated or random ones, whose share of held-out rows their number does not tell.
_MOST_FOLDS = 10


def axis_of(layout: Layout) -> Axis:
    words = headers.plain_words(layout.size.name)
    if headers.size_rank(layout.size.name) == headers.SizeRank.STEPS:
        return Axis.EPOCHS if "epoch" in words else Axis.STEPS
    return Axis.TOKENS if "tokens" in words else Axis.EXAMPLES


def is_carets(table: Table) -> bool:
    """caret's learning_curve_dat draws one subsample of each size, and gives a row to each resample of that."""
    data = table.named("Data")
    return bool(table.named("Training_Size") and data and "Resampling" in data.texts)


def held_out_ratio(table: Table, layout: Layout) -> float | None:
    """Held-out rows per training row if the repeats are folds of one sample, and None if they may be seeds."""
    is_sklearns = {"train_sizes", "test_scores"} <= {column.name.replace("_abs", "") for column in table.columns}
    folds = [column for column in layout.repeats if _names_folds(column.name) or is_sklearns]
    counts = [sum(map(bool, column.texts)) for column in folds]
    counts.append(len({score.repeat for score in layout.scores if score.repeat and _names_folds(score.column.name)}))
    if is_carets(table) and not folds:
        counts.append(int(np.max(Groups.of(layout.sizes).by(*(key.groups for key in layout.keys)).counts)))
    return 1 / (min(max(counts), _MOST_FOLDS) - 1) if max(counts) > 1 else None


def _names_folds(name: str) -> bool:
    return bool(_FOLD.search(" ".join(headers.plain_words(name))))
