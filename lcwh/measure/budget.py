"""Where fits tell something: the default sizes, and the repeats at each.

The largest sizes cost the most and have the least noise, so on large data they get few repeats unless they need more.
"""

from collections.abc import Sequence

import numpy as np

from lcwh.errors import LcwhError
from lcwh.spelling import argument
from lcwh.stats.batch import FloatArray

FULL_REPEATS = 10
# Up to so many training rows, fits are cheap and every size gets all repeats. From the second on, they are dear.
_SMALL, _LARGE = 2500, 10_000
_N_HALVINGS = 5
# The forecast leans on this many of the largest sizes. Their means should be known to this share of a negligible gain.
_N_DECIDING, _PRECISION = 3, 0.7


def default_sizes(largest: int, smallest: int) -> list[int]:
    if largest > _SMALL:
        return sorted({max(round(largest / 2**halvings), smallest) for halvings in range(_N_HALVINGS + 1)})
    # LCDB's sizes, two to a doubling, and then all that there is.
    ladder = np.round((16 if largest >= 64 else 4) * 2 ** (np.arange(80) / 2)).astype(int)
    return [*ladder[(ladder > smallest) & (ladder < largest / 1.15)].tolist(), max(largest, smallest)]


def checked_sizes(given: Sequence[float], largest: int, n_classes: int) -> list[int]:
    smallest, are_shares = max(n_classes, 2), all(0 < size <= 1 for size in given)
    if not len(given) or not (are_shares or all(size >= 1 and float(size).is_integer() for size in given)):
        raise LcwhError(f"{argument('sizes')} must be all whole numbers, or all fractions of the data.")
    rows = {size: round(size * largest) if are_shares else int(size) for size in sorted(given)}
    least, most = min(rows), max(rows)
    if rows[least] < smallest:
        share = f"{least:g} of the {largest:,} rows left for training gives too few rows: {rows[least]}"
        need = "one of each class" if n_classes else "two"
        raise LcwhError(
            f"{share if are_shares else f'Size {least:g} is too few rows'}, where a fit needs {need}. Start"
            f" {argument('sizes')} at {smallest} rows or more."
        )
    if rows[most] > largest:
        raise LcwhError(
            f"Size {most:,.0f} is larger than the {largest:,} rows left for training. Give smaller {argument('sizes')}."
        )
    return sorted(set(rows.values()))


def first_repeats(sizes: Sequence[int], rows_per_group: float = 1) -> dict[int, int]:
    """Groups are what the noise depends on, so data is only as large as they are many."""
    largest = max(sizes)
    if largest / rows_per_group <= _SMALL:
        return dict.fromkeys(sizes, FULL_REPEATS)
    if largest / rows_per_group < _LARGE:
        return dict.fromkeys(sizes, 5)
    return {size: 2 if size > 0.4 * largest else 3 for size in sizes}


def needed_repeats(scores: dict[int, FloatArray], negligible: float) -> dict[int, int]:
    """For the deciding sizes of one curve, from the spread that they have shown together."""
    deciding = {size: scores[size] for size in sorted(scores)[-_N_DECIDING:]}
    freedom = sum(len(values) - 1 for values in deciding.values())
    variance = sum(len(values) * values.var() for values in deciding.values()) / max(freedom, 1)
    return dict.fromkeys(deciding, int(min(np.ceil(variance / (_PRECISION * negligible) ** 2), FULL_REPEATS)))
