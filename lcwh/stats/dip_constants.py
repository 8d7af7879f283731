"""The constants that decide the dip test's p-value. `benchmarks/dip_constants.py` checks the calibrated ones."""

from dataclasses import dataclass
from typing import NamedTuple


class Layout(NamedTuple):
    """A window of sizes, the number skipped and a later window, with the weight of each such contrast."""

    before: int
    gap: int
    after: int
    weight: float
    # In its place, for the contrast that ends at the last size. A fall that lasts matters most.
    end_weight: float

    @property
    def span(self) -> int:
        return self.before + self.gap + self.after


_WIDE = Layout(6, 0, 3, weight=0.55, end_weight=9)


@dataclass(frozen=True)
class Shrinkage:
    """How far a contrast's variance, which few repeats estimate badly, leans on that of the neighbouring sizes."""

    # Calibrated.
    # How many degrees of freedom the neighbours' variance counts for in the average with the contrast's own.
    prior_weight: float = 14.0
    # How many it adds to the t-distribution. Fewer, because the neighbours' noise is only roughly the same.
    prior_freedom: float = 5.0
    # The standard deviation, in sizes, of the kernel that says who the neighbours are. Wider is steadier but biased.
    neighbourhood: float = 2.5
    # The least share of its own variance that a contrast keeps, since one size can be far noisier than its neighbours.
    least_own_share: float = 0.7

    # Chosen by design.
    # The kernel ends this many steps away, beyond three of its standard deviations.
    reach: int = 8
    # A short curve has few neighbours: it takes this many other sizes to double a contrast's own freedom.
    sizes_to_double_freedom: float = 3.0
    # Drift is estimated as if this many more contrasts had shown none, so that a handful cannot set it.
    driftless_contrasts: float = 4.0
    # The share of the curve's mean noise that is added at every size, so that a quiet stretch is not noiseless.
    noise_floor: float = 1e-3


@dataclass(frozen=True)
class Weighting:
    """How the contrasts share the error rate. Only the ratios of the weights matter."""

    # The windows are chosen by design. Their weights are calibrated, relative to that of two neighbouring sizes.
    short_layouts: tuple[Layout, ...] = (
        Layout(1, 0, 1, weight=1, end_weight=1),
        # Falls that take two steps.
        Layout(1, 1, 1, weight=0.35, end_weight=0.35),
        # Slow declines, which show only across a gap.
        Layout(2, 2, 1, weight=0.45, end_weight=25),
    )
    # The first of the wide ones. Each further one is twice as wide and, overlapping more, weighs a quarter.
    wide_layout: Layout = _WIDE


@dataclass(frozen=True)
class Correction:
    """The factor on the Bonferroni correction: `scale * (falling share + least_share) * (1 + caution / freedom²)`.

    Contrasts that rise cannot raise a false alarm, so only the share of the weight that falls is paid for.
    """

    # Calibrated.
    # Sets the level. Half the weight falls on a flat curve, so it takes about 2 to restore the full correction.
    scale: float = 2.25
    # Keeps some correction on a curve that rises everywhere else.
    least_share: float = 0.012
    # The fewer the repeats, the less a t-distribution can be trusted with skewed noise.
    caution: float = 4.0
    # A contrast counts as falling by Φ(sharpness * t): nearly its sign, but with no jump in the p-value.
    sharpness: float = 5.0
    # The weighted p-values are pooled as a norm of this order. Below infinity, several telling contrasts add up.
    order: float = 3.0


@dataclass(frozen=True)
class DipConstants:
    shrinkage: Shrinkage = Shrinkage()
    weighting: Weighting = Weighting()
    correction: Correction = Correction()


SHIPPED = DipConstants()
