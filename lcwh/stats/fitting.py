"""Least-squares fits of one family to many curves at once.

The linear parameters are solved exactly (variable projection). The rest start from the best points of a grid
and are refined by Levenberg-Marquardt steps, taken for all curves together.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from lcwh.stats.bases import Span
from lcwh.stats.batch import BoolArray, Columns, CurveBatch, FloatArray, IntArray
from lcwh.stats.families import Family, Form

PARAMETER_NAMES = "abcd"
_MAX_STEPS = 60
_TOLERANCE = 1e-6
# An error this small, relative to the scores' own squares, is round-off.
_EXACT = 1e-22
# A start is dropped if its gain per step, kept up for so many steps, would not bring it to this share of the best.
_PATIENCE, _CLEAR_LEAD = 12, 0.999
# The points that are fitted at once, which bounds the memory, and those evaluated at once, which stay in the cache.
_MAX_CELLS, _BLOCK_CELLS = 2**17, 2**14
_NUDGE = 1e-7
_MIN_SEEN = 4
_GRID_POINTS = 128
# A weight this many times the scores is cancelled by something else: the optimum lies at infinity.
_RUNAWAY = 1e4
# A parameter beyond this, or below its inverse, is held only by the range of a float.
_EXTREME = 1e200


def fit(family: Family, curves: CurveBatch) -> Columns:
    """Columns a to d, `sse` and `status`, for curves with at least as many points as parameters."""
    n_parts = max(1, min(len(curves), -(-int(curves.n_points.sum()) // _MAX_CELLS)))
    parts = [_fit_part(family, curves.take(rows)) for rows in np.array_split(np.arange(len(curves)), n_parts)]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def fit_and_extrapolate(family: Family, curves: CurveBatch) -> Columns:
    """Also `extrapolation_error`: the absolute error at the largest size of a fit to the sizes up to a quarter of it.

    Where that leaves under four points, that fit sees all but the last. It is NaN without a fit.
    """
    n_seen = (curves.sizes <= curves.sizes[:, -1:] / 4).sum(axis=1)
    n_seen = np.where(n_seen < _MIN_SEEN, curves.n_points - 1, n_seen)
    rows = np.flatnonzero(n_seen >= family.n_parameters)
    # One search for both, since a step costs much the same for a few curves as for many.
    owners, counts = np.r_[: len(curves), rows], np.r_[curves.n_points, n_seen[rows]]
    order = np.argsort(counts, kind="stable")
    points = owners[order, None], np.minimum(np.arange(counts.max()), counts[order, None] - 1)
    fitted = fit(family, CurveBatch(curves.sizes[points], curves.scores[points], counts[order]))
    whole, earlier = np.split(np.argsort(order), [len(curves)])
    parameters = [fitted[name][earlier] for name in PARAMETER_NAMES[: family.n_parameters]]
    with np.errstate(all="ignore"):
        missed = np.abs(family.formula(curves.sizes[rows, -1], *parameters) - curves.scores[rows, -1])
    errors = np.full(len(curves), np.nan)
    # An overflow is the worst of forecasts, not a missing one.
    errors[rows] = np.where(np.isnan(fitted["sse"][earlier]), np.nan, np.fmin(missed, _EXTREME))
    return {name: values[whole] for name, values in fitted.items()} | {"extrapolation_error": errors}


def _fit_part(family: Family, curves: CurveBatch) -> Columns:
    width = curves.n_points.max(initial=1)
    sizes, scores, present = (
        np.ascontiguousarray(rows[:, :width].T, dtype=float) for rows in (curves.sizes, curves.scores, curves.present)
    )
    parameters = np.full((len(PARAMETER_NAMES), len(curves)), np.nan)
    least = np.full(len(curves), np.inf)
    at_bound = np.zeros(len(curves), dtype=bool)
    with np.errstate(all="ignore"):
        for candidates, stopped in _candidates(family, sizes, scores, present):
            # Judging by the published formula makes the stored parameters reproduce the stored error.
            errors = (family.formula(sizes, *candidates) - scores) * present
            sse = _dot(errors, errors)
            better = (sse < least) & np.isfinite(candidates).all(axis=0)
            parameters[: family.n_parameters, better] = candidates[:, better]
            least[better], at_bound[better] = sse[better], stopped[better]
    found = np.isfinite(least)
    return {
        **dict(zip(PARAMETER_NAMES, parameters, strict=True)),
        "sse": np.where(found, least, np.nan),
        "status": np.where(found, np.where(at_bound, "at bound", "converged"), "no fit at these sizes"),
    }


def _candidates(
    family: Family, sizes: FloatArray, scores: FloatArray, present: FloatArray
) -> Iterator[tuple[FloatArray, BoolArray]]:
    if not family.forms:
        yield scores[-1:], np.zeros(sizes.shape[1], dtype=bool)
    for form in family.forms:
        yield from _fit_form(form, sizes, scores, present)


def _dot(left: FloatArray, right: FloatArray) -> FloatArray:
    return np.einsum("k...,k...->...", left, right)


@dataclass(frozen=True)
class _Problem:
    """One form on many curves, a column each. With an offset, the targets are centred."""

    form: Form
    features: list[FloatArray]
    targets: FloatArray
    present: FloatArray
    n_points: FloatArray

    def blocks(self, owners: IntArray) -> Iterator[tuple[slice, Self]]:
        """These curves, a few at a time and without the padding that all of those have.

        Each array gets a middle axis, along which one curve can be evaluated at several coordinates.
        """
        n_points = self.n_points[owners]
        step = -(-len(owners) * _BLOCK_CELLS // max(int(n_points.sum()), _BLOCK_CELLS))
        for first in range(0, len(owners), step):
            part = slice(first, first + step)
            width = int(n_points[part].max())
            *features, targets, present = (
                rows[:width].take(owners[part], axis=1)[:, None]
                for rows in (*self.features, self.targets, self.present)
            )
            yield part, type(self)(self.form, features, targets, present, n_points[part])

    def solve(self, at: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray | float]:
        """The residuals, the best weight, and the mean that was taken off the basis."""
        basis = self.form.basis.values(self.features, at)
        is_padded = self.n_points.min() < len(basis)
        mean: FloatArray | float = 0.0
        if self.form.has_offset:
            mean = (_dot(basis, self.present) if is_padded else basis.sum(axis=0)) / self.n_points
            basis -= mean
        if is_padded:
            basis *= self.present
        lowest, highest = self.form.weight_range
        weight = np.minimum(np.maximum(_dot(basis, self.targets) / _dot(basis, basis), lowest), highest)
        basis *= weight
        return np.subtract(self.targets, basis, out=basis), weight, mean

    def linearise(self, owners: IntArray, at: FloatArray) -> FloatArray:
        """Rows: the error, its two half-gradients, and the three entries of the Gauss-Newton matrix."""
        n_coordinates, n_columns = at.shape
        nudged = at[:, None] + _NUDGE * np.eye(n_coordinates, n_coordinates + 1, 1)[:, :, None]
        state = np.zeros((6, n_columns))
        for columns, block in self.blocks(owners):
            # The residuals, and then how each nudge changes them.
            table = block.solve(nudged[:, :, columns])[0]
            table[:, 1:] -= table[:, :1]
            state[: 1 + n_coordinates, columns] = _dot(table, table[:, :1])
            state[3 : 3 + n_coordinates, columns] = _dot(table[:, 1:], table[:, 1:])
            if n_coordinates == 2:
                state[5, columns] = _dot(table[:, 1], table[:, 2])
        state[1:3] /= _NUDGE
        state[3:] /= _NUDGE**2
        return state


def _fit_form(
    form: Form, sizes: FloatArray, scores: FloatArray, present: FloatArray
) -> list[tuple[FloatArray, BoolArray]]:
    """For each region of the search: each curve's parameters, and whether they stopped at a bound."""
    span = Span(sizes[0], sizes[-1])
    n_curves, n_points = sizes.shape[1], present.sum(axis=0)
    level = _dot(scores, present) / n_points if form.has_offset else np.zeros(n_curves)
    problem = _Problem(form, form.basis.features(sizes, span), (scores - level) * present, present, n_points)
    limits = [[np.broadcast_to(end, n_curves) for end in pair] for pair in form.basis.bounds(span)]
    low, high = np.reshape(limits, (-1, 2, n_curves)).transpose(1, 0, 2)

    starts = _best_starts(problem, sizes, low, high) if limits else np.empty((0, 1, n_curves))
    # A curve's starts lie together, which keeps the columns in the order of the curves' lengths.
    n_regions = starts.shape[1]
    owners = np.repeat(np.arange(n_curves), n_regions)
    low, high = low[:, owners], high[:, owners]
    at = starts.transpose(0, 2, 1).reshape(len(starts), len(owners))
    if limits:
        at = _refine(problem, at, low, high, owners)

    weight, mean = np.empty((2, 1, len(owners)))
    for columns, block in problem.blocks(owners):
        _, weight[:, columns], mean[:, columns] = block.solve(at[:, None, columns])
    weight, mean = weight[0], mean[0]
    span = Span(span.first[owners], span.last[owners])
    parameters = np.array(form.parameters(span, level[owners] - weight * mean, weight, at))
    runaway = np.abs(weight) > _RUNAWAY * np.abs(scores).max(axis=0)[owners]
    extreme = (np.abs(parameters) > _EXTREME) | ((np.abs(parameters) < 1 / _EXTREME) & (parameters != 0))
    stopped = runaway | extreme.any(axis=0) | ((at <= low) | (at >= high)).any(axis=0)
    stopped |= np.abs(parameters[1]) > form.max_b
    if form.weight_range[0] < form.weight_range[1]:
        stopped |= np.isin(weight, form.weight_range)
    return [(parameters[:, region::n_regions], stopped[region::n_regions]) for region in range(n_regions)]


def _best_starts(problem: _Problem, sizes: FloatArray, low: FloatArray, high: FloatArray) -> FloatArray:
    """[coordinate, region, curve]. Curves with the same sizes share one evaluation of the grid."""
    form = problem.form
    sharing: dict[bytes, list[int]] = {}
    edges = np.r_[0, 1 + np.flatnonzero((sizes[:, 1:] != sizes[:, :-1]).any(axis=0)), sizes.shape[1]]
    for start, stop in pairwise(edges.tolist()):
        sharing.setdefault(sizes[:, start].tobytes(), []).extend(range(start, stop))
    best = []
    for columns in sharing.values():
        first = slice(columns[0], columns[0] + 1)
        n_points = int(problem.n_points[columns[0]])
        points = slice(0, n_points, -(-n_points // _GRID_POINTS))
        features = [feature[points, first] for feature in problem.features]
        grid = form.basis.starts(features).clip(low[:, first, None], high[:, first, None])
        basis = form.basis.values(features, grid.reshape(len(grid), -1))
        if form.has_offset:
            basis = basis - basis.mean(axis=0)
        winners = _best_candidates(problem.targets[points, columns].T, basis, grid.shape[1], form.weight_range)
        best.append(grid[:, np.arange(grid.shape[1])[:, None], winners.T])
    return np.concatenate(best, axis=2)[:, :, np.argsort(np.concatenate(list(sharing.values())))]


def _best_candidates(
    targets: FloatArray, basis: FloatArray, n_regions: int, weight_range: tuple[float, float]
) -> IntArray:
    """[curve, region]: the column of the basis that removes the most error, counted within its region."""
    norms = np.sqrt(_dot(basis, basis))
    is_usable = (norms > 0) & (norms < np.inf)
    units, norms = np.where(is_usable, basis / norms, 0), np.where(is_usable, norms, 1)
    winners, step = [], 4 * _BLOCK_CELLS // len(norms)
    for first in range(0, len(targets), step):
        products = targets[first : first + step] @ units
        if np.isinf(weight_range).all():
            gains = np.abs(products, out=products)
        else:
            weights = np.minimum(np.maximum(products, weight_range[0] * norms), weight_range[1] * norms)
            gains = np.where(is_usable, weights * (2 * products - weights), -np.inf)
        winners.append(gains.reshape(len(gains), n_regions, -1).argmax(axis=2))
    return np.concatenate(winners)


def _refine(problem: _Problem, starts: FloatArray, low: FloatArray, high: FloatArray, owners: IntArray) -> FloatArray:
    ends = starts.copy()
    active: IntArray = np.arange(starts.shape[1])
    at, state = starts, problem.linearise(owners, starts)
    damping: FloatArray = np.full(len(active), 1e-3)
    least, gain, going = np.full(owners.max() + 1, np.inf), np.zeros_like(damping), np.ones(len(active), dtype=bool)
    exact = _EXACT * _dot(problem.targets, problem.targets)[owners]
    for _ in range(_MAX_STEPS):
        np.fmin.at(least, owners, state[0])
        trial = np.minimum(np.maximum(at + _step(state, damping, at <= low, at >= high), low), high)
        best, promised = least[owners], _promised_gain(state, trial - at)
        may_win = (state[0] <= best) | (state[0] - _PATIENCE * np.maximum(promised, gain) <= _CLEAR_LEAD * best)
        going &= may_win & (promised > _TOLERANCE / 100 * state[0]) & (damping < 1e4) & (best > exact)
        if not going.all():
            if not len(keep := np.flatnonzero(going)):
                break
            active, owners, exact, damping, gain = active[keep], owners[keep], exact[keep], damping[keep], gain[keep]
            at, state, low, high, trial = (rows.take(keep, axis=1) for rows in (at, state, low, high, trial))
        tried = problem.linearise(owners, trial)
        improved = tried[0] < state[0]
        going = (np.abs(tried[0] - state[0]) > _TOLERANCE * state[0]) | np.isnan(tried[0])
        gain = np.where(improved, np.maximum(state[0] - tried[0], gain / 3), gain / 1.5)
        at, state = np.where(improved, trial, at), np.where(improved, tried, state)
        damping = np.where(improved, damping / 4, np.maximum(damping * 20, 1e-3))
        ends[:, active] = at
    return ends


def _promised_gain(state: FloatArray, move: FloatArray) -> FloatArray:
    """How far the error would change if the linearisation held."""
    n_coordinates = len(move)
    change = _dot(2 * state[1 : 1 + n_coordinates] + state[3 : 3 + n_coordinates] * move, move)
    return np.abs(change + 2 * state[5] * move[0] * move[-1])


def _step(state: FloatArray, damping: FloatArray, at_low: BoolArray, at_high: BoolArray) -> FloatArray:
    """The damped Gauss-Newton step. A coordinate that presses on its bound stays there."""
    n_coordinates = len(at_low)
    gradient, diagonal = state[1:3].copy(), state[3:5] * (1 + damping)
    held = diagonal <= 0
    held[:n_coordinates] |= np.where(gradient[:n_coordinates] > 0, at_low, at_high)
    gradient[held], diagonal[held] = 0, 1
    cross = np.where(held.any(axis=0), 0, state[5])
    step = (cross * gradient[::-1] - diagonal[::-1] * gradient) / (diagonal.prod(axis=0) - cross**2)
    return step[:n_coordinates] / np.maximum(np.abs(step).max(axis=0) / 2, 1)
