"""Which rows are held out and which are trained on. All of it follows from the seed and the repeat."""

from dataclasses import dataclass

import joblib
import numpy as np

from lcwh.stats.batch import IntArray

_HELD_OUT_SHARE = 0.2
_BALANCED_SHARE, _MOST_BALANCED = 0.3, 5000


@dataclass(frozen=True)
class Fixed:
    """Splits that are not drawn at random: for each repeat, the rows to train on and those to hold out."""

    pairs: list[tuple[IntArray, IntArray]]
    # Whether the rows to train on run from the oldest to the newest, so that a subset is the most recent.
    is_in_time: bool
    description: str


@dataclass(frozen=True)
class Splitter:
    # Each row's class, numbered from the commonest. All zero for regression.
    strata: IntArray
    groups: IntArray | None
    seed: int
    fixed: Fixed | None = None

    @property
    def digest(self) -> str:
        """What decides the splits, beside the data."""
        return str(joblib.hash([self.seed, self.fixed]))

    @property
    def is_in_time(self) -> bool:
        return self.fixed is not None and self.fixed.is_in_time

    @property
    def _n_held_out(self) -> int:
        share = max(round(_HELD_OUT_SHARE * len(self.strata)), 1)
        return share if self.groups is None else max(share, int(np.bincount(self.groups).max()))

    @property
    def _n_held_out_per_class(self) -> int:
        return int(np.clip(_BALANCED_SHARE * (self.strata == 1).sum(), 1, _MOST_BALANCED))

    @property
    def rows_per_group(self) -> float:
        return 1 if self.groups is None else len(self.groups) / (self.groups.max() + 1)

    def largest_size(self, ratio: float | None = None) -> int:
        if self.fixed:
            return min(len(train) for train, _ in self.fixed.pairs)
        if ratio is None:
            return len(self.strata) - self._n_held_out
        return int(((np.bincount(self.strata) - self._n_held_out_per_class) / [1 - ratio, ratio]).min() + 1e-9)

    def held_out_ratio(self, ratio: float | None = None) -> float:
        """Held-out rows for each row that is left to train on."""
        if self.fixed:
            return float(np.mean([len(held) / len(train) for train, held in self.fixed.pairs]))
        n_held_out = self._n_held_out if ratio is None else 2 * self._n_held_out_per_class
        return n_held_out / (len(self.strata) - n_held_out)

    def rows(self, repeat: int, size: int, ratio: float | None = None) -> tuple[IntArray, IntArray]:
        """The training rows, nested across sizes, and the held-out rows, which are the same at every size."""
        rng = np.random.default_rng([self.seed, repeat])
        shuffled = rng.permutation(len(self.strata))
        if self.fixed:
            train, held = self.fixed.pairs[repeat]
            return train[-size:] if self.fixed.is_in_time else self._growing(rng.permutation(train), rng)[:size], held
        if ratio is not None:
            n_held, n_minority = self._n_held_out_per_class, round(ratio * size)
            majority, minority = (shuffled[self.strata[shuffled] == label] for label in (0, 1))
            chosen = np.r_[majority[n_held:][: size - n_minority], minority[n_held:][:n_minority]]
            return shuffled[np.isin(shuffled, chosen)], np.r_[majority[:n_held], minority[:n_held]]
        order = self._growing(shuffled, rng)
        if self.groups is None:
            return order[:size], order[self.largest_size() :]
        # The group that the cut runs through is trained on.
        is_held = ~np.isin(self.groups, self.groups[order[: self.largest_size()]])
        return order[:size], np.flatnonzero(is_held)

    def _growing(self, rows: IntArray, rng: np.random.Generator) -> IntArray:
        """The order in which rows join the training set. With groups, each is used up before the next begins."""
        if self.groups is None:
            return rows[_stratified(self.strata[rows])]
        groups, own = np.unique(self.groups[rows], return_inverse=True)
        # A group counts for the rarest class that it has.
        rarest = np.zeros(len(groups), dtype=np.int64)
        np.maximum.at(rarest, own, self.strata[rows])
        drawn = rng.permutation(len(groups))
        places = np.argsort(drawn[_stratified(rarest[drawn])])
        return rows[np.argsort(places[own], kind="stable")]


def _stratified(strata: IntArray) -> IntArray:
    """An order that starts with one of each class, and then keeps the classes' shares throughout."""
    counts, ranks = np.bincount(strata), np.empty(len(strata))
    ranks[np.argsort(strata, kind="stable")] = np.arange(len(strata)) - np.repeat(counts.cumsum() - counts, counts)
    return np.argsort(np.where(ranks > 0, (ranks + 0.5) / counts[strata], 0), kind="stable")
