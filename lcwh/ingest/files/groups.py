"""Rows grouped by the values of some columns."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Groups:
    """Each row's group, numbered from 0 to n - 1 without gaps."""

    codes: Indices
    n: int

    @classmethod
    def of(cls, values: NDArray[Any]) -> Self:
        """Numbered in the order of the values."""
        is_dense = values.dtype.kind == "i" and len(values) and values.min() >= 0 and values.max() < 4 * len(values)
        if not is_dense:
            distinct = np.unique(values)
            return cls(np.searchsorted(distinct, values).astype(np.int32), len(distinct))
        # Small whole numbers need no sorting.
        is_present = np.zeros(values.max() + 1, dtype=bool)
        is_present[values] = True
        if is_present.all():
            return cls(values.astype(np.int32, copy=False), len(is_present))
        return cls(np.cumsum(is_present, dtype=np.int32)[values] - 1, int(is_present.sum()))

    @classmethod
    def whole(cls, n_rows: int) -> Self:
        return cls(np.zeros(n_rows, dtype=np.int32), min(n_rows, 1))

    def by(self, *others: "Groups") -> "Groups":
        groups: Groups = self
        for other in others:
            if other.n > 1:
                groups = groups._crossed(other) if groups.n > 1 else other
        return groups

    def _crossed(self, other: "Groups") -> "Groups":
        pairs: Indices = self.codes.astype(np.int32 if self.n * other.n < 2**31 else np.int64)
        pairs *= other.n
        pairs += other.codes
        return Groups.of(pairs)

    def where(self, rows: Flags | Indices) -> "Groups":
        return Groups.of(self.codes[rows])

    def determine(self, other: "Groups") -> bool:
        """Whether `other` is the same throughout each group."""
        return self.by(other).n == self.n

    @property
    def first_rows(self) -> Indices:
        rows = np.full(self.n, len(self.codes), dtype=np.int32)
        np.minimum.at(rows, self.codes, np.arange(len(self.codes), dtype=np.int32))
        return rows

    @property
    def counts(self) -> Indices:
        return np.bincount(self.codes, minlength=self.n)

    def counts_of(self, other: "Groups") -> Indices:
        """How many of the other's groups each group meets."""
        return np.bincount(self.codes[self.by(other).first_rows], minlength=self.n)

    def means(self, values: Floats) -> Floats:
        return np.bincount(self.codes, values, self.n) / self.counts

    def least(self, values: Floats) -> Floats:
        least = np.full(self.n, np.inf)
        np.minimum.at(least, self.codes, values)
        return least

    def most(self, values: Floats) -> Floats:
        most = np.full(self.n, -np.inf)
        np.maximum.at(most, self.codes, values)
        return most
