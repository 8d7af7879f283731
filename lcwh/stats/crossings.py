"""Where one curve overtakes another, for many pairs at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtr, stdtr

from lcwh.stats.batch import ROUND_OFF, Columns, FloatArray, IntArray
from lcwh.stats.comparisons import normal_scores, tested_leads

_ALPHA = 0.05


@dataclass(frozen=True)
class Meetings:
    """One entry per pair of curves and size that both have, in order. `tested_leads` describes the arrays."""

    pairs: IntArray
    sizes: FloatArray
    sides: FloatArray
    paired: FloatArray
    held_out_ratios: FloatArray

    def take(self, entries: IntArray) -> Self:
        return type(self)(*(values.take(entries, axis=-1) for values in vars(self).values()))


def crossings(meetings: Meetings) -> tuple[IntArray, Columns]:
    """The pair of each crossing, and its description. The means are oriented so that higher is better.

    A crossing exceeds the noise if the spell in the lead that it begins is clear, and the last clear spell before it
    was the rival's. So a reversal counts once, however often the curves wobble across each other on the way.
    """
    first, second = meetings.sides[0]
    signs = np.sign(first - second) * (np.abs(first - second) > ROUND_OFF * np.maximum(np.abs(first), np.abs(second)))
    n_ahead, n_behind = (np.bincount(meetings.pairs, signs == sign) for sign in (1, -1))
    meetings = meetings.take(np.flatnonzero((signs != 0) & (n_ahead * n_behind > 0)[meetings.pairs]))
    pairs, sizes, leads = meetings.pairs, meetings.sizes, np.subtract(*meetings.sides[0])

    starts = np.flatnonzero((np.diff(pairs, prepend=-1) != 0) | (np.diff(np.sign(leads), prepend=0) != 0))
    spell_p = _spell_p_values(meetings, leads, starts)
    spell_pairs, is_first_ahead = pairs[starts], leads[starts] > 0
    spells = 1 + np.flatnonzero(np.diff(spell_pairs) == 0)
    last_clear = np.maximum.accumulate(np.where(spell_p < _ALPHA, np.arange(len(starts)), -1))[spells - 1]
    was_rivals = (
        (last_clear >= 0)
        & (spell_pairs[last_clear] == spell_pairs[spells])
        & (is_first_ahead[last_clear] != is_first_ahead[spells])
    )
    p_value = np.maximum(spell_p[np.where(was_rivals, last_clear, spells - 1)], spell_p[spells])
    after = starts[spells]
    before = after - 1
    along = leads[before] / (leads[before] - leads[after])
    return pairs[after], {
        "winner": np.where(leads[after] > 0, 1, 2).astype(np.int32),
        "start_size": sizes[before],
        "end_size": sizes[after],
        "crossing_size": sizes[before] * (sizes[after] / sizes[before]) ** along,
        "p_value": p_value,
        "exceeds_noise": np.where(np.isnan(p_value), np.nan, p_value < _ALPHA),
        "is_final": np.diff(pairs[after], append=-1) != 0,
    }


def _spell_p_values(meetings: Meetings, leads: FloatArray, starts: IntArray) -> FloatArray:
    """One-sided, at each spell's clearest size; NaN without a spread.

    Each is corrected for the sizes at which its curve could have led by chance: all but the rival's clear ones.
    """
    tested, pairs = tested_leads(meetings.sides, meetings.paired, meetings.held_out_ratios), meetings.pairs
    with np.errstate(all="ignore"):
        t = np.where(
            tested["error"] > ROUND_OFF * np.abs(leads), np.sign(leads) * tested["lead"] / tested["error"], np.nan
        )
        z = normal_scores(t, tested["freedom"])
    n_sizes, side = np.bincount(pairs)[pairs], 2 * pairs + (leads > 0)
    n_clear = np.bincount(side, ndtr(-z) * n_sizes < _ALPHA, minlength=2 * pairs.max(initial=0) + 2)
    is_clearest = z == np.repeat(np.fmax.reduceat(z, starts), np.diff(starts, append=len(z)))
    p_values = np.full(len(z), np.nan)
    p_values[is_clearest] = stdtr(tested["freedom"][is_clearest], -t[is_clearest])
    return np.fmin.reduceat(np.minimum(p_values * (n_sizes - n_clear[side ^ 1]), 1), starts)
