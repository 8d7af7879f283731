"""Where one curve overtakes another, for many pairs at once."""

import numpy as np
from scipy.special import stdtr

from lcwh.stats.batch import ROUND_OFF, Columns, FloatArray, IntArray
from lcwh.stats.comparisons import unpaired_errors

_ALPHA = 0.05


def crossings(pairs: IntArray, sizes: FloatArray, first: FloatArray, second: FloatArray) -> tuple[IntArray, Columns]:
    """The pair of each crossing, and its description.

    There is one entry per pair and common size, in order. `first` and `second` hold rows of oriented means,
    standard deviations and counts.

    A crossing exceeds the noise if the spell in the lead that it begins is clear, and the last clear spell before it
    was the rival's. So a reversal counts once, however often the curves wobble across each other on the way.
    """
    leads = first[0] - second[0]
    untied = np.abs(leads) > ROUND_OFF * np.maximum(np.abs(first[0]), np.abs(second[0]))
    pairs, sizes, leads, first, second = (
        pairs[untied],
        sizes[untied],
        leads[untied],
        first[:, untied],
        second[:, untied],
    )
    starts = np.flatnonzero((np.diff(pairs, prepend=-1) != 0) | (np.diff(np.sign(leads), prepend=0) != 0))
    spell_p = np.fmin.reduceat(_lead_p_values(pairs, leads, first, second), starts)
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


def _lead_p_values(pairs: IntArray, leads: FloatArray, first: FloatArray, second: FloatArray) -> FloatArray:
    """One-sided, by Welch's test; NaN without a spread.

    Each is corrected for the sizes at which its curve could have led by chance: all but the rival's clear ones.
    """
    with np.errstate(all="ignore"):
        error, freedom = unpaired_errors(np.array([first[1], second[1]]), np.array([first[2], second[2]]))
        p_values = np.where(error > ROUND_OFF * np.abs(leads), stdtr(freedom, -np.abs(leads) / error), np.nan)
    n_sizes, side = np.bincount(pairs)[pairs], 2 * pairs + (leads > 0)
    n_clear = np.bincount(side, p_values * n_sizes < _ALPHA, minlength=2 * pairs.max(initial=0) + 2)
    return np.minimum(p_values * (n_sizes - n_clear[side ^ 1]), 1)
