"""The words that verdicts and statuses are stored as, and the limits that sentences quote. It imports no NumPy."""

from enum import StrEnum

# A forecast needs this many sizes, and reaches this many doublings beyond the largest.
FORECAST_POINTS, FORECAST_DOUBLINGS = 4, 10


class Trend(StrEnum):
    """What ten times the data would do."""

    IMPROVING = "improving"
    MAY_IMPROVE = "may improve"
    PLATEAUED = "plateaued"
    GETTING_WORSE = "getting worse"
    UNKNOWN = "unknown"


class Dip(StrEnum):
    FOUND = "dip"
    NOT_DETECTED = "no dip detected"
    UNTESTABLE = "untestable"


class Reach(StrEnum):
    """The status of a target. Any other says why there is no forecast."""

    AHEAD = "ok"
    REACHED = "already reached"
    OUT_OF_REACH = "not within reach"
    OUT_OF_RANGE = "the target is outside the metric's range"
    OTHER_SIGN = "the scores are negative, and the target is not"
    OTHER_SCALE = "the scores are percentages, and the target is a share"


class Backing(StrEnum):
    """What the backtest says of the forecast."""

    UNCHECKED = "unchecked"
    FAILED = "failed"
    WEAK = "one short step"
    RANGE_ONLY = "only the range held"
    SUPPORTED = "supported"


class NextStep(StrEnum):
    """What would sharpen the answer most."""

    MORE_SIZES = "more sizes"
    ANY_REPEATS = "repeats"
    MORE_REPEATS = "more repeats"
    LARGER_SIZE = "a larger size"


class Axis(StrEnum):
    """What the sizes count."""

    EXAMPLES = "training size"
    TOKENS = "tokens"
    EPOCHS = "epochs"
    STEPS = "steps"

    @property
    def is_time(self) -> bool:
        return self in (Axis.EPOCHS, Axis.STEPS)
