"""The mean curve of repeats that have gaps.

The mean of whichever repeats are present moves with who is absent. So the levels are fitted, by least squares, to the
changes within each repeat between nearby sizes. A change weighs less the more sizes it spans.
"""

import numpy as np

from lcwh.stats.batch import BoolArray, FloatArray, IntArray

# In sizes. It keeps the system of equations narrow.
LONGEST_LINK = 8
# Pairing ignores the scores that have no partner, which is not worth it where those are the majority.
_LEAST_PAIRED_SHARE = 0.5
# The weight of a score itself, against 1 for a change. It decides only the steps that no change spans.
_SCORE_WEIGHT = 1e-7


def bridged(scores: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    """The levels, each repeat's influence on them, and the number of repeats behind each.

    `scores` is [curve, size, repeat], with two scores or more at each size.
    """
    from scipy.linalg import cho_solve_banded, cholesky_banded

    present = np.isfinite(scores)
    counts = present.sum(axis=2)
    links, n_linked = _links(present, counts)
    bands = np.zeros((len(links) + 1, *counts.shape))
    bands[0] = _SCORE_WEIGHT * counts
    for span, is_linked in links.items():
        weights = is_linked.sum(axis=2) / span
        bands[span, :, :-span] = -weights
        bands[0, :, :-span] += weights
        bands[0, :, span:] += weights
    # The curves follow one another along the diagonal.
    factor = cholesky_banded(bands.reshape(len(bands), -1), lower=True), True

    def pulls(levels: FloatArray, on_links: FloatArray, on_scores: FloatArray) -> FloatArray:
        """How far each repeat would move these levels."""
        residuals = np.nan_to_num(scores - levels[:, :, None])
        forces = _SCORE_WEIGHT * on_scores[:, :, None] * residuals
        for span, is_linked in links.items():
            changes = (residuals[:, span:] - residuals[:, :-span]) * is_linked * (on_links[:, :-span, None] / span)
            forces[:, span:] += changes
            forces[:, :-span] -= changes
        return cho_solve_banded(factor, forces.reshape(counts.size, -1)).reshape(scores.shape)

    means, plain = np.nansum(scores, axis=2) / counts, np.ones(counts.shape)
    levels = means + pulls(means, plain, plain).sum(axis=2)
    # A level is known only as well as the steps on either side of it.
    n_usable = np.where(n_linked > 0, n_linked.clip(2), np.inf)
    n_behind = np.minimum(counts, np.minimum(n_usable, np.roll(n_usable, 1, axis=1)))
    return levels, pulls(levels, _bessel(n_linked.clip(2)), _bessel(counts)), n_behind


def _links(present: BoolArray, counts: IntArray) -> tuple[dict[int, BoolArray], IntArray]:
    """By their span, the changes that count, at the size where they start; and the repeats that link each step."""
    spans = range(1, min(LONGEST_LINK, present.shape[1] - 1) + 1)
    links = {span: present[:, :-span] & present[:, span:] for span in spans}
    n_fewer = np.minimum(counts, np.roll(counts, -1, axis=1))
    is_unpaired = _n_linking(links, present) < np.maximum(2, _LEAST_PAIRED_SHARE * n_fewer)
    n_unpaired_before = is_unpaired.cumsum(axis=1) - is_unpaired
    for span, is_linked in links.items():
        is_linked &= (n_unpaired_before[:, span:] == n_unpaired_before[:, :-span])[:, :, None]
    return links, _n_linking(links, present)


def _n_linking(links: dict[int, BoolArray], present: BoolArray) -> IntArray:
    """For the step after each size."""
    is_spanned = np.zeros_like(present)
    for span, is_linked in links.items():
        for offset in range(span):
            is_spanned[:, offset : offset - span] |= is_linked
    return is_spanned.sum(axis=2)


def _bessel(counts: IntArray) -> FloatArray:
    """Residuals are smaller than the errors that they stand for, by this factor."""
    return np.sqrt(counts / (counts - 1))
