"""Numbers as they are printed."""

_SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))
# From here on, a size is easier to read with a suffix than with all its digits.
_LONG_SIZE = 1e7


def number(value: float, digits: int = 3) -> str:
    if 10**digits <= abs(value) + 0.5 < 1e15:
        return f"{value:,.0f}"
    return f"{value:#.{digits}g}".rstrip(".") if value else "0"


def score(value: float) -> str:
    # Three digits would hide all that happens near a perfect score, and much of a large loss's change.
    return number(value, 3 if abs(value) < 0.999 else 4)


def amount(value: float) -> str:
    return number(abs(value), 2)


def size(value: float) -> str:
    if value >= _LONG_SIZE:
        return short_size(value)
    return f"{value:,.0f}" if value >= 100 else f"{value:.4g}"


def short_size(value: float) -> str:
    unit, suffix = next(((unit, suffix) for unit, suffix in _SUFFIXES if 0.9995 * unit <= value < 1e15), (1, ""))
    return f"{value / unit:.3g}{suffix}"


def rough_size(value: float) -> str:
    return size(float(f"{value:.3g}" if value >= 100 else f"{value:.2g}"))


def factor(value: float) -> str:
    return f"{size(float(f'{value:.3g}'))}×"


def chance(value: float) -> str:
    """No forecast is sure enough for more."""
    return "over 95%" if value > 0.955 else "under 5%" if value < 0.045 else f"{value:.0%}"


def p_value(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.2g}"
