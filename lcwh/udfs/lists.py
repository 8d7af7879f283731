"""From the lists that SQL passes to batches of curves, and from kernels' results back to columns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lcwh.arrow import to_arrow, to_floats
from lcwh.errors import LcwhError
from lcwh.stats.batch import BoolArray, Columns, CurveBatch, FloatArray, IntArray, RaggedCurves

OK = "ok"
Column: TypeAlias = pa.ChunkedArray


def flatten(lists: Column) -> tuple[FloatArray, IntArray]:
    """All values end to end, and each list's length. A NULL list is empty."""
    array = lists.combine_chunks()
    return to_floats(array.flatten()), np.nan_to_num(to_floats(array.value_lengths())).astype(np.int64)


def alongside(lists: Column, lengths: IntArray, name: str) -> FloatArray:
    """The values of lists that go with the scores, point for point; NaN where either list is NULL."""
    values, own_lengths = flatten(lists)
    unequal = np.flatnonzero((own_lengths != lengths) & (own_lengths > 0) & (lengths > 0))
    if len(unequal):
        row = unequal[0]
        raise LcwhError(f"Got {own_lengths[row]} {name} but {lengths[row]} scores. Give lists of one length.")
    if np.array_equal(own_lengths, lengths):
        return values
    aligned = np.full(lengths.sum(), np.nan)
    aligned[np.repeat(own_lengths > 0, lengths)] = values[np.repeat(lengths > 0, own_lengths)]
    return aligned


def setting(column: Column, name: str, least: float = 0) -> FloatArray:
    values = to_floats(column)
    if not (values >= least).all():
        raise LcwhError(f"{name} must be {least:g} or more, and not NULL.")
    return values


def direction(higher_is_better: Column) -> BoolArray:
    if higher_is_better.null_count:
        raise LcwhError("higher_is_better must be true or false, not NULL.")
    return to_floats(higher_is_better) > 0


def choices(column: Column) -> Iterator[tuple[str, BoolArray]]:
    """Each distinct text, with the rows that hold it."""
    encoded = column.combine_chunks().dictionary_encode(null_encoding="encode")
    codes = to_floats(encoded.indices)
    for code, text in enumerate(encoded.dictionary.to_pylist()):
        yield "NULL" if text is None else text, codes == code


@dataclass(frozen=True)
class Curves:
    """The curves of one call. `status` says why one cannot be assessed."""

    points: RaggedCurves
    status: NDArray[np.object_]

    def __len__(self) -> int:
        return len(self.status)

    def batches(
        self, min_points: int, among: BoolArray | bool = True, least_width: int = 0
    ) -> Iterator[tuple[IntArray, CurveBatch]]:
        """The curves that can be assessed. Those that are too short get that status."""
        usable = (self.status == OK) & among
        short = usable & (self.points.n_points < min_points)
        self.status[short] = "too few points"
        return self.points.batches(usable & ~short, least_width)


def read_points(sizes: Column, scores: Column, positive_sizes: bool = False) -> Curves:
    """Every point as given, those without a score included."""
    values, lengths = flatten(scores)
    places = alongside(sizes, lengths, "sizes")
    points = RaggedCurves(places, values, np.repeat(np.arange(len(lengths)), lengths), len(lengths))
    scored = ~np.isnan(values)
    status = np.full(len(lengths), OK, dtype=object)
    if positive_sizes:
        status[points.any_point(scored & (places <= 0))] = "a size is not positive"
    status[points.any_point(scored & ~np.isfinite(places))] = "a size is missing"
    status[points.any_point(np.isinf(values))] = "a score is infinite"
    status[~points.any_point(scored)] = "no scores"
    return Curves(points, status)


def read_curves(sizes: Column, scores: Column, positive_sizes: bool = False) -> Curves:
    """Mean curves: points without a score are left out, and the rest are put in size order."""
    return read_summaries(sizes, scores, {}, positive_sizes)[0]


def read_summaries(
    sizes: Column, scores: Column, others: Mapping[str, Column], positive_sizes: bool = False
) -> tuple[Curves, list[FloatArray]]:
    """Mean curves, and the values of other lists that go with their points."""
    given = read_points(sizes, scores, positive_sizes)
    usable = ~np.isnan(given.points.scores) & (given.status == OK)[given.points.owners]

    def tidied(values: FloatArray) -> RaggedCurves:
        points = replace(given.points, scores=values)
        return (points if usable.all() else points.keep(usable)).tidied()

    beside = [tidied(alongside(lists, given.points.n_points, name)).scores for name, lists in others.items()]
    return Curves(tidied(given.points.scores), given.status), beside


class Results:
    """A struct per curve, filled batch by batch. Whatever is never filled is NULL."""

    def __init__(self, curves: Curves, struct: str) -> None:
        self._types = dict(field.split() for field in struct.removeprefix("struct(")[:-1].split(","))
        self._columns: dict[str, NDArray[Any]] = {
            name: np.full(len(curves), None if kind == "varchar" else np.nan) for name, kind in self._types.items()
        }
        self._columns["status"] = curves.status

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._columns[name]

    def fill(self, rows: IntArray, columns: Columns) -> None:
        for name, values in columns.items():
            self._columns[name][rows] = values

    def to_arrow(self) -> pa.Array:
        kinds = {"double": pa.float64(), "integer": pa.int32(), "boolean": pa.bool_(), "varchar": pa.string()}
        return to_arrow({name: to_arrow(self._columns[name]).cast(kinds[kind]) for name, kind in self._types.items()})
