"""Whether a column's values show it to be a label: one that splits the rows into curves."""

import re

import numpy as np

from lcwh.ingest.files.columns import Column
from lcwh.ingest.files.groups import Floats, Groups, Indices
from lcwh.ingest.files.headers import Header, SizeRank, is_count, plain_words, size_rank
from lcwh.ingest.files.infer.layout import Layout
from lcwh.ingest.files.table import Table

# What was tuned or budgeted for each size changes along one curve.
_FOLLOWS_THE_SIZE = re.compile(r"\b(best|optimal|chosen|selected|batch|warmup|epoch|step|iteration)\b")
# Two sizes each are too few for the values alone to tell a setting from a slowly changing measurement.
_HYPERPARAMETER = re.compile(r"\b(lr|learning rate|dropout|decay|momentum|alpha|lambda|gamma|c|depth|width|noise)\b")
_FEW_ROWS = 100


class Rows:
    """The rows that hold a score, grouped as the layout has them so far."""

    def __init__(self, table: Table, layout: Layout) -> None:
        self.table, self.layout = table, layout
        self._is_scored = np.any([score.column.is_filled for score in layout.scores], axis=0)
        self.n = int(self._is_scored.sum())
        self.size_values = layout.sizes[self._is_scored]
        self.sizes = Groups.of(self.size_values)
        self.regroup()

    def regroup(self) -> None:
        self.curves = Groups.whole(self.n).by(*map(self.of, self.layout.keys))
        self.points = self.curves.by(self.sizes)
        self.repeats = self.curves.by(*map(self.of, self.layout.repeats))
        self.runs = self.repeats.by(self.sizes)
        self.cells = self.runs.by(*map(self.of, self.layout.progress))

    def of(self, column: Column) -> Groups:
        return column.groups.where(self._is_scored)

    @property
    def has_duplicates(self) -> bool:
        return self.cells.n < self.n

    def tells_repeats_apart(self, column: Column) -> bool:
        values = self.of(column)
        # Two logs need not share a step to be two runs.
        spans_rows = bool(self.layout.progress) and values.n < self.n
        return not (self.runs if spans_rows else self.cells).determine(values)

    def first_scores(self) -> Floats:
        return self.table.numbers(self.layout.scores[0].column)[self._is_scored]


def is_label(column: Column, rows: Rows, is_id: bool) -> bool:
    is_measured = column.is_numeric and len(set(column.cells)) > 0.9 * len(column.cells)
    # Only ids are so many that a sample of a large table meets each just once.
    if is_measured and not (rows.has_duplicates and (rows.n < _FEW_ROWS or "." not in column.cells[0])):
        return False
    values = rows.of(column)
    split = rows.curves.by(values)
    if split.n == rows.curves.n:
        return False
    lengths = split.counts_of(rows.sizes)
    if not rows.cells.determine(values):
        return _separates_curves(column, rows, values, lengths, is_id)
    if not column.varies or (rows.layout.progress and not rows.runs.determine(values)):
        # A note on some of the rows, or what changes as a run trains.
        return False
    if not (column.is_numeric or _holds_flags(column)):
        return bool(lengths.mean() >= 1.5) and not _FOLLOWS_THE_SIZE.search(_words(column))
    if rows.points.determine(values):
        return bool(lengths.min() >= 2) and _has_sizes_of_its_own(column, rows, split, lengths)
    # A setting holds for a repeat at every size. So may a fold's count of test rows, which is none.
    holds_for_repeats = rows.repeats.determine(values) and Header.of(column.name).split is None
    return (holds_for_repeats and _are_long(lengths, rows)) or (column.is_setting and bool(lengths.min() >= 2))


def _separates_curves(column: Column, rows: Rows, values: Groups, lengths: Indices, is_id: bool) -> bool:
    """It tells apart rows that nothing else does. A label's every value has a curve; a measurement's values do not."""
    if _are_long(lengths, rows) if column.is_numeric else lengths.mean() >= 1.5:
        return True
    if lengths.min() >= 2 and rows.cells.by(values).n == rows.n:
        return True
    if is_id or not rows.layout.repeats:
        return False
    # While the first jobs of a study are coming in, a setting has no curve to show yet.
    is_shared = rows.points.n == rows.curves.n and 2 * len(lengths) <= rows.n
    part = rows.table.part
    return is_shared or bool(part and column is not part and rows.of(part).determine(values) and _is_no_outcome(column))


def _are_long(lengths: Indices, rows: Rows) -> bool:
    return bool(lengths.mean() >= max(0.5 * rows.points.n / rows.curves.n, 1.5))


def _has_sizes_of_its_own(column: Column, rows: Rows, split: Groups, lengths: Indices) -> bool:
    """No two of its values share a size. Are they curves, or does it merely change along one?"""
    if not _is_no_outcome(column) or _FOLLOWS_THE_SIZE.search(_words(column)):
        return False
    points = rows.points.first_rows
    curve, value = rows.curves.codes[points], split.codes[points]
    n_stretches = 1 + np.count_nonzero(np.diff(value))
    if n_stretches == split.n:
        # Each value has a range of sizes to itself, as a learning rate's schedule has a range of epochs.
        if size_rank(rows.layout.size.name) == SizeRank.STEPS and not column.is_parameter:
            return False
        is_grid = lengths.min() >= 3 or column.is_setting or _HYPERPARAMETER.search(_words(column))
        return bool(is_grid) and not (_holds_flags(column) or is_count(column.name) or size_rank(column.name))
    is_written_in_blocks = 1 + np.count_nonzero(np.diff(split.codes)) == split.n
    means = rows.points.means(np.nan_to_num(rows.first_scores(), posinf=0, neginf=0))
    by_value = np.argsort(value, kind="stable")
    ends_a_zigzag = lengths.min() >= 3 and _backtracking(means[by_value], value[by_value]) < 0.2 * _backtracking(
        means, curve
    )
    return bool(is_written_in_blocks or ends_a_zigzag)


def _backtracking(means: Floats, curve: Indices) -> float:
    """How far the curves move against their overall directions."""
    steps = np.diff(means) * (np.diff(curve) == 0)
    return float(np.abs(steps).sum() - np.abs(np.bincount(curve[1:], steps)).sum())


def _is_no_outcome(column: Column) -> bool:
    return column.is_setting or Header.of(column.name).split is None


def _holds_flags(column: Column) -> bool:
    return {cell.lower() for cell in column.cells} <= {"true", "false"}


def _words(column: Column) -> str:
    return " ".join(plain_words(column.name))
