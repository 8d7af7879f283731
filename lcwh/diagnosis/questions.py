"""What a user asks beyond the standing answers."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from lcwh.errors import LcwhError
from lcwh.spelling import argument

_HORIZON = re.compile(r"(?i)(?P<number>\d*\.?\d+(e\+?\d+)?)\s*(?P<unit>[x×kmbt]?)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,_]\d{3})+")
_UNITS = {"": 1, "k": 1e3, "m": 1e6, "b": 1e9, "t": 1e12}


@dataclass(frozen=True)
class Horizon:
    """Either a multiple of each curve's largest size, or a size."""

    factor: float | None = None
    size: float | None = None


@dataclass(frozen=True)
class Questions:
    target: float | None = None
    horizons: tuple[Horizon, ...] = ()

    @classmethod
    def of(cls, target: float | None, at: float | str | Iterable[float | str] | None) -> Self:
        try:
            score = None if target is None else float(target)
        except (TypeError, ValueError):
            score = math.nan
        if score is not None and not math.isfinite(score):
            raise LcwhError(f"{argument('target')} must be a finite number, on the scale of the scores.")
        given = at if isinstance(at, Iterable) and not isinstance(at, str) else [] if at is None else [at]
        return cls(score, tuple(dict.fromkeys(_horizon(part) for one in given for part in _parts(str(one).strip()))))


def _parts(text: str) -> list[str]:
    return [re.sub("[,_]", "", text)] if _THOUSANDS.fullmatch(text) else text.split(",")


def _horizon(text: str) -> Horizon:
    found = _HORIZON.fullmatch(text.strip())
    if not found or not 0 < (number := float(found["number"])) < math.inf:
        raise LcwhError(f'{argument("at")} takes a size such as 50000 or a multiple such as 5x, and not "{text}".')
    unit = found["unit"].lower()
    return Horizon(size=number * _UNITS[unit]) if unit in _UNITS else Horizon(factor=number)
