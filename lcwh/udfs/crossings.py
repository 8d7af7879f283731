"""Crossings among the curves of a contest in SQL."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa

from lcwh.arrow import to_arrow, to_floats, to_lists
from lcwh.errors import LcwhError
from lcwh.stats import crossings as kernels
from lcwh.stats.batch import BoolArray, FloatArray, IntArray
from lcwh.stats.comparisons import paired_differences
from lcwh.stats.repeats import ranks_within
from lcwh.udfs import FLAG, NUMBER, udf
from lcwh.udfs.lists import OK, Column, alongside, direction, flatten, read_points

# The last three have an entry for each observation, and are NULL where there is nothing to pair.
_CURVE = (
    "struct(sizes double[], scores double[], stds double[], counts double[], run_sizes double[], run_scores double[],"
    " repeats double[])"
)
_CROSSING = (
    "struct(winner integer, loser integer, start_size double, end_size double, crossing_size double, p_value double,"
    " exceeds_noise boolean, is_final boolean)"
)
# Repeats that need a larger table than this have few partners.
_MOST_CELLS = 10_000_000


@dataclass(frozen=True)
class _Contests:
    """The curves of all contests end to end. Each has a cell for every size of its contest."""

    fields: dict[str, Column]
    n_curves: IntArray
    n_sizes: IntArray
    # For each curve: its contest, and its first cell.
    contests: IntArray
    first_cells: IntArray
    # Rows: size, mean, spread and count.
    cells: FloatArray
    is_readable: BoolArray

    @classmethod
    def of(cls, column: Column) -> Self:
        lists = column.combine_chunks()
        members = pa.chunked_array([lists.flatten()])
        fields = dict(zip(members.type.names, members.flatten(), strict=True))
        n_curves = to_floats(lists.value_lengths()).astype(np.int64)
        contests = np.repeat(np.arange(len(lists)), n_curves)
        curves = read_points(fields["sizes"], fields["scores"], positive_sizes=True)
        points, is_readable = curves.points, curves.status == OK
        beside = [alongside(fields[name], points.n_points, name) for name in ("stds", "counts")]
        kept = is_readable[points.owners] & ~np.isnan(points.scores)
        owners, values = points.owners[kept], np.array([points.sizes, points.scores, *beside])[:, kept]
        rows, n_sizes = ranks_within(values[0], contests[owners], len(lists))
        first_cells = np.cumsum(n_sizes[contests]) - n_sizes[contests]
        cells = np.full((len(values), n_sizes[contests].sum()), np.nan)
        cells[:, first_cells[owners] + rows] = values
        if np.isfinite(cells[0]).sum() < len(owners):
            raise LcwhError("A size occurs twice in one curve. Give crossings the mean at each size.")
        return cls(fields, n_curves, n_sizes, contests, first_cells, cells, is_readable)

    def pairs(self) -> tuple[IntArray, IntArray]:
        """Each curve with every later one of its contest."""
        numbers = np.arange(len(self.contests))
        n_later = np.cumsum(self.n_curves)[self.contests] - numbers - 1
        ones = np.repeat(numbers, n_later)
        return ones, ones + 1 + _counting_within(n_later)

    def paired(self) -> Iterator[tuple[int, FloatArray]]:
        """For each contest that has repeats: their differences, by pair and then by size."""
        scores, n_runs = flatten(self.fields["run_scores"])
        sizes, repeats = (flatten(self.fields[name])[0] for name in ("run_sizes", "repeats"))
        owners, last_curves = np.repeat(np.arange(len(n_runs)), n_runs), np.cumsum(self.n_curves)
        is_usable = np.isfinite(scores + repeats)
        scores, sizes, repeats, owners = scores[is_usable], sizes[is_usable], repeats[is_usable], owners[is_usable]
        ends = np.searchsorted(owners, last_curves)
        for contest in np.flatnonzero((np.diff(ends, prepend=0) > 0) & (self.n_sizes > 1)):
            n_curves, own = self.n_curves[contest], slice(ends[contest - 1] if contest else 0, ends[contest])
            first = last_curves[contest] - n_curves
            cells = self.cells[0, self.first_cells[first] :][: n_curves * self.n_sizes[contest]]
            grid, names = np.fmax.reduce(cells.reshape(n_curves, -1)), np.unique(repeats[own])
            if len(grid) * n_curves * max(len(names), n_curves) > _MOST_CELLS:
                continue
            table = np.full((len(grid), n_curves, len(names)), np.nan)
            rows = np.searchsorted(grid, sizes[own]).clip(max=len(grid) - 1)
            table[rows, owners[own] - first, np.searchsorted(names, repeats[own])] = scores[own]
            ones, others = np.triu_indices(n_curves, 1)
            yield int(contest), paired_differences(table)[:, :, ones, others].mT.reshape(3, -1)


def _counting_within(lengths: IntArray) -> IntArray:
    """0, 1, ... for each length in turn."""
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)


@udf(f"{_CURVE}[]", FLAG, NUMBER, returns=f"{_CROSSING}[]", rows_per_task=64)
def crossings(curves: Column, higher: Column, held_out_ratio: Column) -> pa.Array:
    """The winner and the loser are places in the contest's list, from 1."""
    field = _Contests.of(curves)
    ones, others = field.pairs()
    contests = field.contests[ones]
    pairs, rows = np.repeat(np.arange(len(ones)), field.n_sizes[contests]), _counting_within(field.n_sizes[contests])
    cells = field.cells.take(field.first_cells[np.array([ones, others])].take(pairs, axis=1) + rows, axis=1)
    paired, owners = np.full((3, len(pairs)), np.nan), contests[pairs]
    for contest, differences in field.paired():
        paired[:, slice(*np.searchsorted(owners, [contest, contest + 1]))] = differences
    signs = np.where(direction(higher), 1, -1)[owners]
    cells[1] *= signs
    paired[0] *= signs
    meetings = kernels.Meetings(pairs, cells[0, 0], cells[1:], paired, to_floats(held_out_ratio)[owners])
    crossed, found = kernels.crossings(meetings.take(np.flatnonzero(cells[0, 0] == cells[0, 1])))

    places = (1 + _counting_within(field.n_curves))[np.array([ones, others])[:, crossed]].astype(np.int32)
    winner, loser = np.where(found.pop("winner") == 1, places, places[::-1])
    found["exceeds_noise"] = to_arrow(found["exceeds_noise"]).cast(pa.bool_())
    is_void = np.bincount(field.contests, field.is_readable, len(curves)) < 2
    return to_lists(
        {"winner": winner, "loser": loser} | found, np.bincount(contests[crossed], minlength=len(curves)), is_void
    )
