"""Which columns hold scores, and of what."""

import re
from dataclasses import replace

import numpy as np

from lcwh.ingest.files.columns import Column, listing
from lcwh.ingest.files.groups import Groups
from lcwh.ingest.files.headers import Header, names_a_change, plain_words, role_of, size_rank, split_of
from lcwh.ingest.files.infer.layout import Layout, Score
from lcwh.ingest.files.infer.summaries import with_summary
from lcwh.ingest.files.options import Options, either_direction
from lcwh.ingest.files.table import Table
from lcwh.metrics import mentions_metric, split_metric
from lcwh.spelling import argument

# Beside a metric's name these make another metric. Any other word makes another learner.
_QUALIFIERS = (
    r"macro|micro|weighted|balanced|binary|top\w*|\d[\d.]*|k|at|neg|log|root|mean|median|absolute|abs|squared?|class\w*"
    r"|roc|pr|ovr|ovo|score|norm\w*|adj\w*|best|final|last|raw|average|percentage|rel|relative|hinge|cross|total|l[12]?"
)
_LEARNING_RATE = re.compile(r"(?i)learning.?rate|\blr\b")
_VALUE = {(), ("value",), ("result",), ("performance",), ("y",)}


def choose_scores(table: Table, layout: Layout, options: Options) -> None:
    told = [_described(table.find(name)) for name in options.score]
    found = told or _likely_scores(table, layout)
    # Logs put what was measured at other steps into other rows.
    found = [score for score in _without_means_of_folds(found) if _meets(score.column, layout.size)]
    if not found:
        raise table.refusal(
            f"no column holds scores among {listing(table.columns)}. Name one with {argument('score')}."
        )
    unknown = [score.column for score in found if not score.is_known]
    if unknown and options.higher_is_better is None and "metric" not in layout.roles:
        axis = f" If the first column is not the training size, add {argument('size')}." * layout.size.is_unnamed
        raise table.refusal(
            f"nothing says which metric is in {listing(unknown)}. Give {either_direction()}; {argument('score')} picks"
            f" columns.{axis}"
        )
    for score in found:
        _check_one_scale(table, score.column, layout.roles.get("metric"))
    found = [with_summary(score, table, layout) for score in found]
    has_learners = "learner" in layout.roles or any(column.names_runs for column in table.columns)
    layout.scores = found if has_learners else _with_learners(found)


def _check_one_scale(table: Table, column: Column, metrics: Column | None) -> None:
    """Beside 85%, a bare 0.9 is a share. A bare 90 has probably lost its sign."""
    if column.is_text and any("%" in cell for cell in column.cells):
        is_bare = column.parsed(lambda cell: float("%" not in cell)) == 1
        values = table.numbers(column)
        if metrics is not None:
            is_bare &= np.isin(metrics.groups.codes, metrics.groups.codes[~is_bare & np.isfinite(values)])
        complaint = "lacks the percent sign that other cells have. Write it in every cell or in none"
        table.refuse_cell(column, is_bare & np.isfinite(values) & (values > 1), complaint)


def _likely_scores(table: Table, layout: Layout) -> list[Score]:
    found = [_described(column) for column in layout.unused(table) if _could_hold_scores(column)]
    found = [score for score in found if score.is_known or not size_rank(score.column.name)]
    known = [score for score in found if score.is_known]
    # With a metric column, the values go by no name of their own.
    known = known or [score for score in found if "metric" in layout.roles and score.metric == "score"]
    known = known or [score for score in found if score.split or score.repeat or score.metric == "score"]
    chosen = {score.column for score in known}
    others = [score for score in found if score.column not in chosen and score.column.varies]
    if known:
        is_log = bool(layout.progress) or table.holds_runs
        layout.doubtful = [
            score.column for score in others if not (is_log and _LEARNING_RATE.search(score.column.name))
        ]
        return known
    sizes = Groups.of(layout.sizes)
    return [score for score in others if not _is_crossed(score.column.groups, sizes)] or others


def _is_crossed(values: Groups, sizes: Groups) -> bool:
    """A setting has each of its values at every size."""
    return sizes.n > 1 and sizes.by(values).n == sizes.n * values.n


def _could_hold_scores(column: Column) -> bool:
    """Text under a metric's name counts, so that its cells get reported."""
    if role_of(column.name) or column.is_setting or column.is_unnamed:
        return False
    if Header.of(column.name).statistic not in (None, "mean"):
        return False
    return column.is_numeric or (mentions_metric(column.name) and any(cell[:1].isdigit() for cell in column.cells))


def _meets(column: Column, size: Column) -> bool:
    return not size.values.null_count or bool((column.is_filled & size.is_filled).any())


def _described(column: Column) -> Score:
    header = Header.of(column.name)
    metric = "score" if header.words in _VALUE else "_".join(header.words)
    if header.statistic == "other" and names_a_change(column.name):
        metric = "_".join(word for word in plain_words(column.name) if not split_of(word))
    return Score(column, metric, header.split, header.repeat, split_metric(list(header.words)) is not None)


def _without_means_of_folds(scores: list[Score]) -> list[Score]:
    """Beside the scores of each fold, their mean adds nothing."""

    def detail(score: Score) -> int:
        return 2 if score.repeat is not None else 0 if Header.of(score.column.name).statistic else 1

    finest: dict[tuple[str, str | None], int] = {}
    for score in scores:
        finest[score.metric, score.split] = max(detail(score), finest.get((score.metric, score.split), 0))
    return [score for score in scores if detail(score) == finest[score.metric, score.split]]


def _with_learners(scores: list[Score]) -> list[Score]:
    """Reads "svm_accuracy, forest_accuracy" and "svm, forest" as a column per learner."""
    units = _units(scores)
    named = [_with_learner(score, units) for score in scores]
    metrics_of: dict[str | None, set[str]] = {}
    for score in named:
        metrics_of.setdefault(score.learner, set()).add(score.metric)
    is_evident = len(metrics_of) > 1 or " - " in scores[0].column.name
    return named if is_evident and "" not in metrics_of and set.intersection(*metrics_of.values()) else scores


def _units(scores: list[Score]) -> set[str]:
    """The words that follow the metric in every name, as kg does in "tree_mae_kg, lasso_mae_kg"."""
    endings = []
    for score in scores:
        words = score.metric.split("_")
        found = split_metric(words)
        before, _, after = " ".join(words).partition(found[1]) if found else ("", "", "")
        endings.append(set(after.split()) if before else set())
    return set.intersection(*endings)


def _with_learner(score: Score, units: set[str]) -> Score:
    words = score.metric.split("_")
    found = split_metric(words)
    rest = words if found is None else [word for word in found[2].split() if not re.fullmatch(_QUALIFIERS, word)]
    rest = [word for word in rest if word not in units]
    if found is None and score.split is None and score.repeat is None:
        learner = score.column.name
    else:
        as_written = re.search("(?i)" + r"[\W_]*".join(map(re.escape, rest)), score.column.name)
        learner = as_written[0] if as_written else " ".join(rest)
    return replace(score, metric="_".join(word for word in words if word not in rest) or "score", learner=learner)
