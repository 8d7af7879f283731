"""Every score in the table, with its curve, size and repeat."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from lcwh.feedback import counted
from lcwh.ingest.files.columns import Column, listing
from lcwh.ingest.files.groups import Flags, Floats, Groups, Indices
from lcwh.ingest.files.infer.curves import Curve, Repeat, name_curves, name_repeats
from lcwh.ingest.files.infer.layout import Layout, Score
from lcwh.ingest.files.numbers import SPREAD
from lcwh.ingest.files.options import either_direction
from lcwh.ingest.files.table import Table
from lcwh.ingest.source import Tally
from lcwh.metrics import metric_of
from lcwh.spelling import argument

MAX_SIZE = 1e18
# Their squares must still be finite.
MAX_SCORE = 1e150


@dataclass(frozen=True)
class Observations:
    """The arrays have an entry for each score. `curve` and `repeat` are places in `curves` and `repeats`."""

    curves: list[Curve]
    repeats: list[Repeat]
    row: Indices
    curve: Indices
    repeat: Indices
    size: Floats
    score: Floats
    # Where the score is the mean of repeats that the table does not hold.
    spread: Floats
    # Its place among the layout's scores.
    column: Indices

    def __len__(self) -> int:
        return len(self.row)

    def where(self, is_kept: Flags) -> Self:
        if is_kept.all():
            return self
        names = ("row", "curve", "repeat", "size", "score", "spread", "column")
        return replace(self, **{name: getattr(self, name)[is_kept] for name in names})

    @cached_property
    def points(self) -> Groups:
        """In the order of the curves, and along each."""
        return Groups.of(self.curve).by(self.sizes)

    @cached_property
    def sizes(self) -> Groups:
        return Groups.of(self.size)

    def studies(self) -> Groups:
        return Groups.of(np.array([repr(curve.study) for curve in self.curves])).where(self.curve)

    def describe(self, index: int) -> str:
        """The run behind one score."""
        repeat = self.repeats[self.repeat[index]]
        which = "" if repeat.number is None else f" and repeat {repeat}"
        return f"{self.curves[self.curve[index]].learner} at size {self.size[index]:.15g}{which}"


def observations_in(table: Table, layout: Layout, source: str, tally: Tally, notices: list[str]) -> Observations:
    _refuse_unplaceable_scores(table, layout)
    values = np.array([_scores_in(table, score.column) for score in layout.scores])
    is_usable = np.isfinite(values)
    if not is_usable.any():
        raise table.refusal("every score is missing.")
    rows = np.flatnonzero(~np.isnan(layout.sizes))
    curves, curve = name_curves(table, layout, source, rows)
    repeats, repeat = name_repeats(table, layout, rows)
    row = np.tile(rows.astype(np.int32), len(layout.scores))
    spreads = _spreads_in(table, layout, rows)
    columns = np.repeat(np.arange(len(layout.scores), dtype=np.int16), len(rows))
    scores = values[:, rows].ravel()
    every = Observations(
        curves, repeats, row, curve.ravel(), repeat.ravel(), layout.sizes[row], scores, spreads, columns
    )
    kept = every.where(np.isfinite(every.score))
    tally.n_given = len(kept)
    _count_unusable(table, layout, values, tally, notices)
    _count_unread(table, layout, tally, notices)
    if tally.left_out["missing"] or tally.left_out["infinite"]:
        _name_lost_sizes(every, notices)
    return kept


def _refuse_unplaceable_scores(table: Table, layout: Layout) -> None:
    is_scored = np.any([score.column.is_filled for score in layout.scores], axis=0)
    is_size = (layout.sizes >= 0) & (layout.sizes <= MAX_SIZE)
    table.refuse_cell(layout.size, is_scored & ~is_size, f"is not a training size (a number from 0 to {MAX_SIZE:.0e})")
    for column in map(layout.roles.get, ("learner", "dataset")):
        if column and column.cells and "" in column.texts:
            table.refuse_cell(column, is_scored & ~column.matching(bool), "needs a name, as other rows have")


def _scores_in(table: Table, column: Column) -> Floats:
    values = table.checked_numbers(column)
    is_huge = np.isfinite(values) & (np.abs(values) > MAX_SCORE)
    table.refuse_cell(column, is_huge, f"is not a number that a score can be (up to {MAX_SCORE:.0e})")
    return values


def _spreads_in(table: Table, layout: Layout, rows: Indices) -> Floats:
    stated = [_stated_spreads(table, score) for score in layout.scores]
    if all(spreads is None for spreads in stated):
        # This takes no memory, and the tables that are large have no spreads.
        return np.broadcast_to(np.nan, len(rows) * len(stated))
    return np.concatenate([np.full(len(rows), np.nan) if spreads is None else spreads[rows] for spreads in stated])


def _stated_spreads(table: Table, score: Score) -> Floats | None:
    if score.spread:
        spreads = _scores_in(table, score.spread)
    elif any(re.search(SPREAD, cell) for cell in score.column.cells):
        spreads = score.column.parsed(table.notation(score.column).spread)
    else:
        return None
    return np.where(np.isfinite(spreads), spreads / (score.errors_in_spread or 1), np.nan)


def _leave_out(tally: Tally, reason: str, n_scores: int) -> None:
    tally.n_given = (tally.n_given or 0) + n_scores
    tally.left_out[reason] += n_scores


def _count_unusable(table: Table, layout: Layout, values: Floats, tally: Tally, notices: list[str]) -> None:
    # A log has blanks wherever it logged something else, and a file that lacks a column does not miss its scores.
    is_log = bool(layout.progress) or table.holds_runs
    n_missing = 0
    for score, its_values in zip(layout.scores, values, strict=True):
        if np.isnan(its_values).any():
            is_expected = score.column.matching(bool) if is_log else ~table.lacks(score.column)
            n_missing += int((np.isnan(its_values) & is_expected & ~np.isnan(layout.sizes)).sum())
    for reason, n_scores in (("missing", n_missing), ("infinite", int(np.isinf(values).sum()))):
        if n_scores:
            _leave_out(tally, reason, n_scores)
            notices.append(f"Left out {counted(n_scores, f'{reason} score')}.")


def _count_unread(table: Table, layout: Layout, tally: Tally, notices: list[str]) -> None:
    scored = {score.column.name for score in layout.scores}
    for reason, rows in table.set_aside:
        _leave_out(tally, reason, sum(int(column.is_filled.sum()) for column in rows.columns if column.name in scored))
    if skipped := layout.skipped:
        _leave_out(tally, "of unknown direction", sum(int(column.is_filled.sum()) for column in skipped))
        whose, them = ("its", "it") if len(skipped) == 1 else ("their", "one")
        notices.append(
            f"Skipped {listing(skipped)}: {whose} direction is unknown. To load {them}, give {argument('score')} and"
            f" {either_direction()}."
        )
    for name in dict.fromkeys(name for part in table.parts for name in part.unplaced if metric_of(name)):
        n_values = sum(part.unplaced.get(name, 0) for part in table.parts)
        _leave_out(tally, "not matched with a size", n_values)
        notices.append(f'Left out {counted(n_values, "value")} of "{name}" that cannot be matched with sizes.')


def _name_lost_sizes(every: Observations, notices: list[str]) -> None:
    """Those at which a learner has no score left at all."""
    studies = every.studies()
    points = studies.by(every.sizes)
    lost = [
        f"{every.size[first]:.15g}" + f" of {every.curves[every.curve[first]].learner}" * (studies.n > 1)
        for first in points.first_rows[np.bincount(points.codes, np.isfinite(every.score)) == 0]
    ]
    if len(lost) == 1:
        notices.append(f"Size {lost[0]} lost all its scores.")
    elif lost:
        notices.append(f"Sizes {listing(lost)} lost all their scores.")
