"""Numbers as they are printed, in the terminal and on the page alike."""

import math
from dataclasses import dataclass
from typing import Self

from lcwh.stats.verdicts import Axis

_SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))
# From here on, a size is easier to read with a suffix than with all its digits.
_LONG_SIZE = 1e7
# Beyond these, nobody could count the zeros.
_LARGEST_PLAIN, _MOST_DECIMALS = 1e15, 12
# A range spans at least so many units of the last digit, and under ten times as many.
_UNITS_IN_RANGE = 4
_MOST_DIGITS = 5


@dataclass(frozen=True, order=True)
class Precision:
    """The last digit of numbers that are read together. Decimals of -2 round to hundreds."""

    decimals: int

    @classmethod
    def of_digits(cls, value: float, digits: int) -> Self:
        return cls(digits - 1 - int(f"{value:.{digits - 1}e}".partition("e")[2] or 0))

    @classmethod
    def of_score(cls, value: float) -> Self:
        """For a score that comes without a range."""
        # Three digits would hide all that happens near a perfect score, and much of a large loss's change.
        return cls.of_digits(value, 3 if abs(value) < 0.999 else 4)

    @classmethod
    def of_range(cls, low: float, high: float) -> Self:
        if not 0 < high - low < math.inf:
            return cls.of_score(low)
        return min(cls.showing((high - low) / _UNITS_IN_RANGE), cls.of_digits(max(-low, high), _MOST_DIGITS))

    @classmethod
    def showing(cls, step: float) -> Self:
        """The coarsest at which a change by `step` shows."""
        return cls(-math.floor(math.log10(step) + 1e-9))

    def __call__(self, value: float) -> str:
        if abs(value) >= _LARGEST_PLAIN or self.decimals > _MOST_DECIMALS:
            return f"{value:.3g}"
        return f"{round(value, self.decimals):z,.{max(self.decimals, 0)}f}"

    def difference(self, value: float, other: float) -> float:
        """Between the two as they are printed, so that a reader's own sum comes out right."""
        return round(value, self.decimals) - round(other, self.decimals)

    def span(self, low: float, high: float) -> str:
        return f"{self(low)} to {self(high)}"

    def with_range(self, value: float, low: float, high: float) -> str:
        return f"{self(value)} ({self.span(low, high)})"


def number(value: float, digits: int = 3) -> str:
    return Precision.of_digits(value, digits)(value) if value else "0"


def trimmed(value: float, digits: int = 10) -> str:
    """Without zeros after the last decimal, as a person would state a setting."""
    precision = Precision.of_digits(value, digits)
    text = (min(precision, Precision(_MOST_DECIMALS)) if round(value, _MOST_DECIMALS) else precision)(value)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def amount(value: float) -> str:
    return number(abs(value), 2)


def with_error(value: float, error: float) -> str:
    precision = Precision.of_digits(error, 2) if error else Precision.of_score(value)
    return f"{precision(value)} ± {precision(error)}"


def size(value: float) -> str:
    if value >= _LONG_SIZE:
        return short_size(value)
    return f"{value:,.0f}" if value >= 100 else trimmed(value, 4)


def short_size(value: float) -> str:
    unit, suffix = next(((unit, suffix) for unit, suffix in _SUFFIXES if 0.9995 * unit <= value < 1e15), (1, ""))
    return f"{trimmed(value / unit, 3)}{suffix}"


def rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def rough_size(value: float) -> str:
    return size(rounded(value, 3 if value >= 100 else 2))


def with_unit(sizes: str, axis: Axis) -> str:
    """A size, or a stretch of them. Where they count examples, the bare number is clear."""
    return sizes if axis is Axis.EXAMPLES else f"{sizes} {axis.removesuffix('s') if sizes == '1' else axis}"


def place(axis: Axis, *values: float, joint: str = "to") -> str:
    """Such as "size 100", "size 100 to 400" or "3 to 12 epochs"."""
    sizes = f" {joint} ".join(map(size, values))
    return f"size {sizes}" if axis is Axis.EXAMPLES else with_unit(sizes, axis)


def resource(axis: Axis) -> str:
    """What there would be more of."""
    return "training time" if axis.is_time else "data"


def size_heading(axis: Axis) -> str:
    return "size" if axis is Axis.EXAMPLES else axis.value


def factor(value: float) -> str:
    return f"{size(rounded(value, 3))}×"


def percent(value: float) -> str:
    return f"{trimmed(100 * value, 3)}%"


def share(value: float) -> str:
    """Of counted curves. Only none and all are printed as none and all."""
    return "<1%" if 0 < value < 0.005 else ">99%" if 0.995 <= value < 1 else f"{value:.0%}"


def share_with_range(value: float, low: float, high: float) -> str:
    return f"{share(value)} ({low:.0%} to {high:.0%})"


def chance(value: float) -> str:
    """No forecast is sure enough for more."""
    return "over 95%" if value > 0.955 else "under 5%" if value < 0.045 else f"{value:.0%}"


def p_value(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.2g}"
