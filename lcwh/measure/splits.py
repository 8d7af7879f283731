"""Which rows are held out and which are trained on. All of it follows from the seed and the repeat."""

from dataclasses import dataclass

import numpy as np

from lcwh.stats.batch import IntArray

_HELD_OUT_SHARE = 0.2
_BALANCED_SHARE, _MOST_BALANCED = 0.3, 5000


@dataclass(frozen=True)
class Splitter:
    # Each row's class, numbered from the commonest. All zero for regression.
    strata: IntArray
    groups: IntArray | None
    seed: int

    @property
    def _n_held_out(self) -> int:
        share = max(round(_HELD_OUT_SHARE * len(self.strata)), 1)
        return share if self.groups is None else max(share, int(np.bincount(self.groups).max()))

    @property
    def _n_held_out_per_class(self) -> int:
        return int(np.clip(_BALANCED_SHARE * (self.strata == 1).sum(), 1, _MOST_BALANCED))

    def largest_size(self, ratio: float | None = None) -> int:
        if ratio is None:
            return len(self.strata) - self._n_held_out
        return int(((np.bincount(self.strata) - self._n_held_out_per_class) / [1 - ratio, ratio]).min() + 1e-9)

    def held_out_ratio(self, ratio: float | None = None) -> float:
        """Held-out rows for each row that is left to train on."""
        n_held_out = self._n_held_out if ratio is None else 2 * self._n_held_out_per_class
        return n_held_out / (len(self.strata) - n_held_out)

    def rows(self, repeat: int, size: int, ratio: float | None = None) -> tuple[IntArray, IntArray]:
        """The training rows, nested across sizes, and the held-out rows, which are the same at every size."""
        rng = np.random.default_rng([self.seed, repeat])
        shuffled = rng.permutation(len(self.strata))
        if ratio is not None:
            n_held, n_minority = self._n_held_out_per_class, round(ratio * size)
            majority, minority = (shuffled[self.strata[shuffled] == label] for label in (0, 1))
            chosen = np.r_[majority[n_held:][: size - n_minority], minority[n_held:][:n_minority]]
            return shuffled[np.isin(shuffled, chosen)], np.r_[majority[:n_held], minority[:n_held]]
        if self.groups is None:
            order = self._stratified(shuffled)
            return order[:size], order[self.largest_size() :]
        groups = rng.permutation(self.groups.max() + 1)
        is_held = np.isin(self.groups, groups[np.bincount(self.groups)[groups].cumsum() <= self._n_held_out])
        return self._stratified(shuffled[~is_held[shuffled]])[:size], np.flatnonzero(is_held)

    def _stratified(self, rows: IntArray) -> IntArray:
        """An order that starts with one row of each class, and then keeps the classes' shares throughout."""
        strata = self.strata[rows]
        counts, ranks = np.bincount(strata), np.empty(len(rows))
        ranks[np.argsort(strata, kind="stable")] = np.arange(len(rows)) - np.repeat(counts.cumsum() - counts, counts)
        return rows[np.argsort(np.where(ranks > 0, (ranks + 0.5) / counts[strata], 0), kind="stable")]
