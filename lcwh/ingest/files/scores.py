"""Which columns hold scores, and of what."""

import re
from dataclasses import dataclass, replace

from lcwh.ingest.files.headers import Header, is_setting, role_of
from lcwh.ingest.files.table import Column
from lcwh.metrics import split_metric

# Beside a metric's name these make another metric. Any other word makes another learner.
_QUALIFIERS = (
    r"macro|micro|weighted|balanced|binary|top\w*|\d[\d.]*|k|at|neg|log|root|mean|median|absolute|abs|squared?|class\w*"
    r"|roc|pr|ovr|ovo|score|norm\w*|adj\w*|best|final|last|raw|average|percentage|relative|hinge|cross|total|l[12]?"
)
_VALUE = {(), ("value",), ("result",), ("performance",), ("y",)}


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
    spread_is_error: bool = False


def candidates(columns: list[Column]) -> list[Column]:
    """Columns that could hold scores. Text under a metric's name counts, so that its cells get reported."""
    return [
        column
        for column in columns
        if role_of(column.name) is None and not is_setting(column.name) and not column.is_unnamed
        if (header := Header.of(column.name)).statistic in (None, "mean")
        if column.is_numeric or (split_metric(list(header.words)) and any(map(_has_digit_first, column.cells)))
    ]


def _has_digit_first(cell: str) -> bool:
    return cell[:1].isdigit()


def describe(column: Column, columns: list[Column]) -> Score:
    header = Header.of(column.name)
    metric = "score" if header.words in _VALUE else "_".join(header.words)
    score = Score(column, metric, header.split, header.repeat, split_metric(list(header.words)) is not None)
    spreads = [(other, Header.of(other.name)) for other in columns if other.is_numeric]
    # "train_std" goes with "train_score" too, and a bare "std" with whatever there is.
    for words, split in ((header.words, header.split), ((), header.split), ((), None)):
        for other, its in spreads:
            if its.statistic in ("std", "se") and (its.words, its.split) == (words, split) and header.repeat is None:
                return replace(score, spread=other, spread_is_error=its.statistic == "se")
    return score


def without_summaries(scores: list[Score]) -> list[Score]:
    """Beside a column per fold, their mean adds nothing."""
    folded = {(score.metric, score.split) for score in scores if score.repeat is not None}
    return [score for score in scores if score.repeat is not None or (score.metric, score.split) not in folded]


def with_learners(scores: list[Score]) -> list[Score]:
    """Reads "svm_accuracy, forest_accuracy" and "svm, forest" as a column per learner."""
    parts = [_metric_and_learner(score) for score in scores]
    learners = {learner for _, learner in parts}
    metrics_of = [{metric for metric, its in parts if its == learner} for learner in learners]
    # Weights & Biases heads a chart's columns "RUN - METRIC".
    is_evident = len(learners) > 1 or " - " in scores[0].column.name
    if not is_evident or "" in learners or not set.intersection(*metrics_of):
        return scores
    return [
        replace(score, metric=metric, learner=learner) for score, (metric, learner) in zip(scores, parts, strict=True)
    ]


def _metric_and_learner(score: Score) -> tuple[str, str]:
    words = score.metric.split("_")
    found = split_metric(words)
    rest = words if found is None else [word for word in found[2].split() if not re.fullmatch(_QUALIFIERS, word)]
    as_written = re.search("(?i)" + r"[\W_]*".join(map(re.escape, rest)), score.column.name)
    learner = (
        score.column.name if found is None and score.split is score.repeat is None else as_written and as_written[0]
    )
    return "_".join(word for word in words if word not in rest) or "score", learner or " ".join(rest)
