"""What the warehouse has found of a curve. Each field is the column of that name in the view that its class names."""

from dataclasses import dataclass, field
from functools import cached_property
from math import inf, isfinite
from typing import Any

from lcwh.diagnosis.figures import Precision
from lcwh.stats.verdicts import Axis, Backing, Dip, NextStep, Reach, Trend

NOT_ANALYSED = "not analysed"


@dataclass(frozen=True)
class Curve:
    """From `curves`."""

    curve_id: str
    source: str
    dataset: str
    dataset_name: str
    learner: str
    metric: str
    split: str
    labels: dict[str, Any]
    is_primary: bool
    higher_is_better: bool
    min_possible_score: float | None
    max_possible_score: float | None
    sizes: list[float]
    scores: list[float]
    std_scores: list[float | None]
    repeat_counts: list[int | None]
    axis: Axis
    held_out_ratio: float | None

    @property
    def is_training(self) -> bool:
        return self.split == "train"


@dataclass(frozen=True)
class DipTest:
    """From `curve_tests`."""

    verdict: Dip = Dip.UNTESTABLE
    status: str = NOT_ANALYSED
    p_value: float | None = None
    start_size: float | None = None
    end_size: float | None = None
    depth: float | None = None
    depth_low: float | None = None
    depth_high: float | None = None
    detectable_depth: float | None = None
    n_repeats: int | None = None


@dataclass(frozen=True)
class Forecast:
    """From `forecasts`. The numbers are NaN where the status says why."""

    size_factor: float
    train_size: float
    score: float
    low: float
    high: float
    gain: float
    gain_low: float
    gain_high: float
    chance_of_gain: float
    chance_of_loss: float
    status: str
    # Whether it was asked for by its size, which is then the same for all curves.
    is_at_size: bool = False


@dataclass(frozen=True)
class Backtest:
    """From `curve_backtests`."""

    seen_size: float
    n_predicted: int | None
    mean_error: float
    last_value_error: float
    coverage: float
    status: str


@dataclass(frozen=True)
class Gap:
    """From `curve_outlooks`."""

    train_curve_id: str
    train_size: float
    train_score: float
    gap: float
    first_size: float
    first_gap: float
    is_large: bool | None


@dataclass(frozen=True)
class Outlook:
    """From `curve_outlooks`. What cannot be assessed is NaN."""

    trend: Trend
    chance_of_gain: float
    chance_of_loss: float
    negligible_gain: float
    status: str
    last_score: float
    backing: Backing | None
    next_step: NextStep | None
    no_gain_since_size: float
    best_size: float
    best_score: float
    worst_step: float
    worst_step_start_size: float
    worst_step_end_size: float
    standard_error: float
    is_noise_borrowed: bool | None
    sampling_error: float
    exponent: float
    exponent_low: float
    exponent_high: float


@dataclass(frozen=True)
class Target:
    """From `sizes_for_target`. `reach` is None where the status says why there is no forecast."""

    score: float
    train_size: float
    low: float
    high: float
    status: str
    chance_at_2x: float
    chance_at_10x: float
    # The same question of the negated score, where that is what was likely meant.
    negated: "Target | None" = None

    @property
    def reach(self) -> Reach | None:
        return Reach(self.status) if self.status in set(Reach) else None


@dataclass(frozen=True)
class DivergedRun:
    """From `diverged_runs`."""

    train_size: float
    repeat_name: str | None
    score: float
    others_mean: float
    others_std: float


@dataclass(frozen=True)
class Crossing:
    """From `curve_crossings`."""

    overtaken_curve_id: str
    start_size: float
    end_size: float
    crossing_size: float
    p_value: float | None
    exceeds_noise: bool | None
    is_final: bool


@dataclass(frozen=True)
class Spell:
    """From `learner_leads`. A tie has no learner."""

    learner: str | None
    from_size: float
    to_size: float
    exceeds_noise: bool | None


@dataclass(frozen=True)
class Comparison:
    """One contest, from `learner_standings` and `learner_comparisons`. A curve goes by its learner, or label=value."""

    contest_id: str
    differs_in: str
    leaders: list[Spell]
    is_complete: bool
    # The last leader against the runner-up.
    runner_up: str | None
    leader_score: float
    runner_up_score: float
    lead: float
    lead_low: float
    lead_high: float
    lead_se: float
    p_value: float
    exceeds_noise: bool | None
    n_pairs: int | None
    # The best forecast, and its chance against its closest rival.
    largest_size: float
    best_at_2x: str | None
    chance_at_2x: float
    best_at_10x: str | None
    chance_at_10x: float


@dataclass(frozen=True)
class Context:
    """From `curve_contexts`."""

    guess: str
    guess_score: float
    beats_guessing: bool | None
    n_held_out: int
    n_rarest_held_out: int | None
    n_groups_held_out: int | None
    rows_per_group: float | None
    is_in_time: bool
    group_noun: str
    has_few_rows: bool
    has_few_of_rarest: bool | None
    has_few_groups: bool | None
    has_drift: bool

    @property
    def is_short(self) -> bool:
        return bool(self.has_few_rows or self.has_few_of_rarest or self.has_few_groups)


@dataclass(frozen=True)
class Drop:
    """From `curve_drops`."""

    start_size: float
    end_size: float


@dataclass(frozen=True)
class Fit:
    """From `best_fits`."""

    family: str
    parameters: list[float]


@dataclass(frozen=True)
class Findings:
    """One curve. Whatever has not been analysed, or does not apply, is None or empty.

    Each part has the columns of a view or function of the schema as its attributes.

    Attributes
    ----------
    curve, context
        Its row of `curves`, and of `curve_contexts` if `measure` made it.
    outlook, gap
        From `curve_outlooks`: the trend and its chances, and how far the training score lies ahead.
    forecasts : list
        From `forecasts`, at 2×, 10× and each size that was asked for.
    target, backtest
        From `sizes_for_target` and `curve_backtests`.
    dip_test, drops
        From `curve_tests`, and a list from `curve_drops`.
    diverged_runs, crossings : list
        From `diverged_runs` and `curve_crossings`.
    comparisons : list
        Each contest that it is in, from `learner_standings` and `learner_comparisons`. That of learners comes first.
    plateau_size, fit
        From `plateau_points` and `best_fits`.
    """

    curve: Curve
    dip_test: DipTest = field(default_factory=DipTest)
    outlook: Outlook | None = None
    forecasts: list[Forecast] = field(default_factory=list)
    backtest: Backtest | None = None
    gap: Gap | None = None
    target: Target | None = None
    diverged_runs: list[DivergedRun] = field(default_factory=list)
    crossings: list[Crossing] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    drops: list[Drop] | None = None
    plateau_size: float | None = None
    fit: Fit | None = None
    context: Context | None = None

    @property
    def trend(self) -> Trend:
        return self.outlook.trend if self.outlook else Trend.UNKNOWN

    @property
    def last_score(self) -> float:
        """Without a run that diverged."""
        return self.outlook.last_score if self.outlook else self.curve.scores[-1]

    @cached_property
    def precision(self) -> Precision:
        """One for all of a curve's scores: what its narrowest forecast supports, and enough for a gain that counts."""
        supported = [Precision.of_range(one.low, one.high) for one in self.forecasts if isfinite(one.score)]
        if not supported:
            return Precision.of_score(self.last_score)
        if self.outlook and 0 < self.outlook.negligible_gain < inf:
            supported.append(Precision.showing(self.outlook.negligible_gain))
        return max(supported)

    def printed_gain(self, forecast: Forecast) -> float:
        """The gain between today's score and the forecast as both are printed."""
        change = self.precision.difference(forecast.score, self.last_score)
        return change if self.curve.higher_is_better else -change

    @property
    def tenfold(self) -> Forecast | None:
        """The forecast that the trend rests on, where there is one."""
        found = self.at_factor(10)
        return found if found and isfinite(found.score) and self.trend is not Trend.UNKNOWN else None

    def stays_behind(self, score: float, trends: tuple[Trend, ...] = (Trend.IMPROVING,)) -> bool:
        """Whether the curve has such a trend and yet, as printed, its forecast at 10× is worse than this score."""
        if not (self.tenfold and self.trend in trends):
            return False
        excess = self.precision.difference(self.tenfold.score, score)
        return excess < 0 if self.curve.higher_is_better else excess > 0

    def at_factor(self, factor: float) -> Forecast | None:
        return next((one for one in self.forecasts if one.size_factor == factor), None)
