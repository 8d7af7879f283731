"""The words for one curve: the answer, then the range, then the checks. A gain is always an improvement."""

from math import inf, isfinite

from lcwh.diagnosis import figures
from lcwh.diagnosis.figures import Precision, amount, chance, resource, rough_size, size, trimmed
from lcwh.diagnosis.findings import Curve, Findings, Forecast, Outlook, Target
from lcwh.feedback import counted
from lcwh.stats.verdicts import FORECAST_DOUBLINGS, FORECAST_POINTS, Backing, Dip, NextStep, Reach, Trend

_REAL_CHANCE = 0.1
# The commonest class's share from which accuracy says little.
_LOPSIDED = 0.8
NOT_YET_REACHED = (Reach.AHEAD, Reach.OUT_OF_REACH)
TRAINING = "These are training scores, which cannot say whether more data would help."
_BACKING = {
    Backing.FAILED: "Treat the forecast with caution.",
    Backing.WEAK: "That is one short step, so it is only a weak check.",
    Backing.RANGE_ONLY: "Trust the range more than the single figure.",
    Backing.SUPPORTED: "That supports the forecast at 2×; 10× is a longer reach.",
}


def about_curve(found: Findings) -> list[str]:
    if not found.curve.sizes:
        return ["This curve has no scores."]
    if found.curve.is_training:
        return [course(found), TRAINING]
    checks = [part(found) for part in (target, course, guessing, diverged, dip, gap, power_law, trust, next_step)]
    return [*caveats(found), answer(found), *ranges(found), *filter(None, checks)]


def _place(curve: Curve, *values: float, joint: str = "to") -> str:
    return figures.place(curve.axis, *values, joint=joint)


def change(found: Findings, one: Forecast) -> str:
    gain = found.printed_gain(one)
    return f"{found.precision(abs(gain))} {'better' if gain > 0 else 'worse'}" if gain else "about the same"


def today(found: Findings) -> str:
    largest = found.curve.sizes[-1]
    return f"{found.precision(found.last_score)} at {_place(found.curve, largest)}{in_groups(found, largest)}"


def in_groups(found: Findings, value: float) -> str:
    """To follow a size."""
    context = found.context
    if not (context and context.rows_per_group):
        return ""
    return f", about {rough_size(max(round(value / context.rows_per_group), 1))} {context.group_noun}"


def caveats(found: Findings) -> list[str]:
    """What must be known before the answer is."""
    if (context := found.context) is None:
        return []
    shortages = {
        counted(context.n_held_out, "row"): context.has_few_rows,
        f"{context.n_groups_held_out} {context.group_noun}": context.has_few_groups,
        f"{counted(context.n_rarest_held_out or 0, 'row')} of the rarest class": context.has_few_of_rarest,
    }
    said = [
        f"Each split holds out only {what}, too few to judge on, so all that follows is tentative."
        for what, is_short in shortages.items()
        if is_short
    ][:1]
    if context.has_drift:
        curve = found.curve
        _, best = (max if curve.higher_is_better else min)(zip(curve.scores, curve.sizes, strict=True))
        said.append(f"Older rows hurt: the most recent {size(best)} do better than all {size(curve.sizes[-1])}.")
    elif context.is_in_time:
        said.append("More data here means a longer history.")
    if context.beats_guessing is False:
        score, cure = found.precision, "Better features or another learner may matter more than data."
        if found.curve.metric == "accuracy" and context.guess_score >= _LOPSIDED:
            cure = "Accuracy hides progress on a rare class, so measure the metric auc or f1 before you decide."
        said.append(
            f"Its {score(found.last_score)} is no better than guessing {context.guess} ({score(context.guess_score)}),"
            f" within the noise. {cure}"
        )
    return said


def guessing(found: Findings) -> str | None:
    context = found.context
    if not (context and context.beats_guessing):
        return None
    return f"Guessing {context.guess} scores {found.precision(context.guess_score)}."


def answer(found: Findings) -> str:
    outlook, more = found.outlook, resource(found.curve.axis)
    if outlook is None or outlook.trend is Trend.UNKNOWN:
        return f"Whether more {more} would help cannot be said: {_why_unknown(found)}."
    least, gains, loses = (
        trimmed(outlook.negligible_gain, 2),
        chance(outlook.chance_of_gain),
        chance(outlook.chance_of_loss),
    )
    has_stalled = isfinite(outlook.no_gain_since_size)
    verdict = {
        Trend.IMPROVING: f"More {more} still helps",
        Trend.MAY_IMPROVE: f"It is unclear whether more {more} would help",
        Trend.PLATEAUED: "The curve has plateaued",
        Trend.GETTING_WORSE: f"More {more} is likely to make it worse",
    }[outlook.trend]
    if has_stalled and outlook.trend is Trend.MAY_IMPROVE:
        verdict = f"More {more} has not helped lately, and it is unclear whether it would"
    if outlook.trend is Trend.GETTING_WORSE:
        return f"{verdict}: the chance that 10× as much loses {least} or more is {loses}."
    risk = f", and that it loses as much {loses}" if outlook.chance_of_loss > outlook.chance_of_gain + 0.1 else ""
    return f"{verdict}: the chance that 10× as much gains {least} or more is {gains}{risk}.{shortfall(found)}"


def shortfall(found: Findings) -> str:
    """To follow the answer. Recovering from a fall counts as a gain, which a smaller size may give for nothing."""
    if not ((outlook := found.outlook) and found.stays_behind(outlook.best_score)):
        return ""
    best = f"{found.precision(outlook.best_score)} that it had at {_place(found.curve, outlook.best_size)}"
    return f" Yet it is not forecast to regain the {best}."


def _why_unknown(found: Findings) -> str:
    n_positive = sum(value > 0 for value in found.curve.sizes)
    if n_positive < FORECAST_POINTS:
        above_zero = " above zero" * (n_positive < len(found.curve.sizes))
        return f"a forecast needs {FORECAST_POINTS} sizes{above_zero}, and this curve has {n_positive}"
    return found.outlook.status if found.outlook else "its forecasts are not analysed yet"


def forecast(found: Findings, one: Forecast) -> str:
    reach = figures.with_unit(size(one.train_size), found.curve.axis) + in_groups(found, one.train_size)
    where, score = f"{figures.factor(one.size_factor)} ({reach})", found.precision
    if not isfinite(one.score):
        return f"At {where} there is no forecast: {one.status}."
    # "41,200, 400 better" would read as one number.
    expected = f"{score(one.score)}, {'which is ' * (score.decimals <= 0)}{change(found, one)}"
    return f"At {where}, expect {expected} (90% range {score.span(one.low, one.high)})."


def ranges(found: Findings) -> list[str]:
    if not (tenfold := found.tenfold):
        return []
    gain = max(found.precision, Precision.of_range(tenfold.gain_low, tenfold.gain_high))
    gains = f"The true gain at 10× lies between {gain(tenfold.gain_low)} and {gain(tenfold.gain_high)} (90% range)."
    said = [forecast(found, one) for one in found.forecasts]
    # The verdict's chance allows for a failed backtest, and a range of the gain that does not would contradict it.
    if found.outlook and abs(found.outlook.chance_of_gain - tenfold.chance_of_gain) > 0.01:
        return [
            *said,
            "Those ranges may well be too narrow, since the backtest failed. The chance above allows for that.",
        ]
    return [*said, f"{gains} {scope(found)}"]


def scope(found: Findings) -> str:
    if found.outlook and isfinite(found.outlook.sampling_error):
        return "The scores' ranges allow for the luck of this sample."
    return "The ranges are for this test set, and another may score differently."


def target(found: Findings) -> str | None:
    if (goal := found.target) is None:
        return None
    is_ahead = goal.reach in NOT_YET_REACHED
    if is_ahead and found.trend is Trend.PLATEAUED and min(goal.chance_at_2x, goal.chance_at_10x) > _REAL_CHANCE:
        return (
            f"The target of {trimmed(goal.score)} lies within the uncertainty of a level curve, so luck decides more"
            f" than {resource(found.curve.axis)}. {_odds(goal)}"
        )
    return _target(found, goal)


def has_hope(goal: Target) -> bool:
    """Whether the range reaches a target that the forecast itself falls short of."""
    return goal.reach is Reach.OUT_OF_REACH and isfinite(goal.low)


def _odds(goal: Target) -> str:
    return f"The chance of reaching it is {chance(goal.chance_at_2x)} at 2× and {chance(goal.chance_at_10x)} at 10×."


def sizes_for(goal: Target, largest: float) -> list[float]:
    """The size that a target needs and the ends of its range, with a third digit only where the range is narrow."""
    low = goal.low if isfinite(goal.low) else largest
    is_narrow = goal.high < 1.1 * low or goal.train_size < 1.1 * largest
    return [figures.rounded(value, 3 if is_narrow else 2) for value in (goal.train_size, low, goal.high)]


def _target(found: Findings, goal: Target) -> str:
    curve = found.curve
    name, largest = f"The target of {trimmed(goal.score)}", curve.sizes[-1]
    match goal.reach:
        case Reach.REACHED:
            return f"{name} is already reached, from about {_place(curve, figures.rounded(goal.train_size, 3))} on."
        case Reach.AHEAD:
            needed, low, high = sizes_for(goal, largest)
            span = f"{size(low)} to {size(high)}" if isfinite(high) else f"from {size(low)} to possibly never"
            about = f"about {_place(curve, needed)}{in_groups(found, needed)}"
            times = figures.factor(figures.rounded(needed / largest, 2))
            return f"{name} needs {about}, {times} the largest ({span}). {_odds(goal)}"
        case Reach.OUT_OF_REACH if max(goal.chance_at_2x, goal.chance_at_10x) >= 0.5:
            return f"{name} cannot be given a size, since the curve has not risen so far. {_odds(goal)}"
        case Reach.OUT_OF_REACH:
            verdict = "is more likely missed than reached" if has_hope(goal) else "is not within reach"
            luck = (
                f" With luck it takes about {size(figures.rounded(goal.low, 2))}." if largest < goal.low < inf else ""
            )
            return f"{name} {verdict}, even with {2**FORECAST_DOUBLINGS:,}× as much.{luck} {_odds(goal)}"
        case Reach.OUT_OF_RANGE:
            return f"{name} is outside the range of {curve.metric}. Give it with the sign and scale of the scores."
        case Reach.OTHER_SCALE:
            return (
                f"{name} looks like a share, but the scores are percentages. Give {trimmed(100 * goal.score)} instead."
            )
        case Reach.OTHER_SIGN if goal.negated:
            meant = f"{trimmed(goal.score)} likely means {trimmed(-goal.score)}"
            return f"The scores are negative, as negated errors are, so {meant}. {_target(found, goal.negated)}"
    return f"The size for {name.lower()} cannot be forecast: {goal.status}."


def course(found: Findings) -> str:
    curve, outlook, score, last = found.curve, found.outlook, found.precision, today(found)
    if len(curve.sizes) == 1:
        return f"The only point is {last}."
    said = f"So far the score goes from {score(curve.scores[0])} at {_place(curve, curve.sizes[0])} to {last}."
    if curve.sizes[0] == 0 and not curve.is_training:
        said += " The score at zero is a reference, and no part of the forecast."
    if outlook and isfinite(since := outlook.no_gain_since_size):
        times = figures.factor(curve.sizes[-1] / since)
        said += f" From {_place(curve, since)} on, {times} the {resource(curve.axis)} brought nothing that counts."
    if outlook and isfinite(outlook.best_size):
        said += f" Its best was {score(outlook.best_score)}, at {_place(curve, outlook.best_size)}."
    return said


def diverged(found: Findings) -> str | None:
    if not found.diverged_runs:
        return None
    last, runs = found.diverged_runs[-1], list(dict.fromkeys(str(run.repeat_name) for run in found.diverged_runs))
    who = f"The run {runs[0]}" if len(runs) == 1 else f"The runs {' and '.join(runs)}"
    score = found.precision
    n_sizes = len({run.train_size for run in found.diverged_runs})
    where = _place(found.curve, last.train_size) + f" and {counted(n_sizes - 1, 'smaller size')}" * (n_sizes > 1)
    return (
        f"{who} at {where} diverged, to {score(last.score)} where the others average {score(last.others_mean)}."
        " Everything here but the dip test leaves that out."
    )


def dip(found: Findings) -> str:
    test, curve = found.dip_test, found.curve
    if test.verdict is Dip.FOUND and test.depth and test.start_size is not None and test.end_size:
        return (
            f"There is a real dip: the score gets {amount(test.depth)} worse between"
            f" {_place(curve, test.start_size, test.end_size, joint='and')}, more than noise explains"
            f" ({figures.p_value(test.p_value or 0)})."
        )
    if len(curve.sizes) == 1:
        return "Dips are untestable with one size."
    fall = _worst_step(curve, found.outlook)
    if test.verdict is Dip.UNTESTABLE:
        untestable = f"untestable ({test.status})."
        return (
            f"{fall}; whether that is real is {untestable}"
            if fall
            else f"{_no_fall(found)}dips are {untestable}".capitalize()
        )
    seen = (
        f"{fall}, which noise can explain ({figures.p_value(test.p_value)})."
        if fall and test.p_value is not None
        else f"{_no_fall(found)}no dip was found.".capitalize()
    )
    return seen + (
        f" One under about {amount(test.detectable_depth)} could go unnoticed." if test.detectable_depth else ""
    )


def _worst_step(curve: Curve, outlook: Outlook | None) -> str | None:
    if outlook is None or not isfinite(outlook.worst_step):
        return None
    return (
        f"The worst step makes the score {amount(outlook.worst_step)} worse, from"
        f" {_place(curve, outlook.worst_step_start_size, outlook.worst_step_end_size)}"
    )


def _no_fall(found: Findings) -> str:
    return "the score never gets worse from one size to the next; " if found.outlook else ""


def gap(found: Findings) -> str | None:
    # A learner that only guesses has a small gap, and no merit in it.
    is_guessing = found.context and found.context.beats_guessing is False
    if not (apart := found.gap) or (is_guessing and not apart.is_large):
        return None
    score = found.precision
    start = f"At {_place(found.curve, apart.train_size)} the training score is {score(apart.train_score)}"
    if apart.gap <= 0:
        return f"{start}, no better than the held-out score: there is no sign of overfitting."
    held_out = apart.train_score - (apart.gap if found.curve.higher_is_better else -apart.gap)
    printed = abs(score.difference(apart.train_score, held_out))
    said = f"{start}, a gap of {score(printed) if printed else amount(apart.gap)} to the held-out score"
    if apart.first_size < apart.train_size:
        said += f" (it was {score(apart.first_gap)} at {size(apart.first_size)})"
    if apart.is_large is None:
        return f"{said}."
    if apart.is_large:
        return f"{said}. The model fits its training data better than new data; regularisation may narrow that."
    advice = " A more flexible model or better features may bring more than data would."
    return f"{said}. That is small." + (advice if found.trend is Trend.PLATEAUED else "")


def power_law(found: Findings) -> str | None:
    if not ((outlook := found.outlook) and isfinite(outlook.exponent)):
        return None
    low, high = outlook.exponent_low, outlook.exponent_high
    exponent = min(Precision.of_range(low, high), Precision(3))
    return (
        f"The curve follows a power law with exponent {exponent(outlook.exponent)}"
        f" (90% range {exponent.span(low, high)})."
    )


def trust(found: Findings) -> str | None:
    test, outlook = found.backtest, found.outlook
    if outlook is None or outlook.backing is None or found.trend is Trend.UNKNOWN:
        return None
    if outlook.backing is Backing.UNCHECKED or test is None or test.n_predicted is None:
        return (
            f"The forecast is unchecked, since a backtest needs {FORECAST_POINTS + 1} sizes: take it as a rough guide."
        )
    return (
        f"A backtest from up to {_place(found.curve, test.seen_size)} missed by {amount(test.mean_error)} (assuming no"
        f" change: {amount(test.last_value_error)}), and its range held {round(test.coverage * test.n_predicted)} of"
        f" {counted(test.n_predicted, 'later point')}. {_BACKING[outlook.backing]}"
    )


def next_step(found: Findings) -> str | None:
    if (outlook := found.outlook) is None:
        return None
    noise = f"the last mean has a standard error of {amount(outlook.standard_error)}"
    if outlook.is_noise_borrowed:
        cause = "there is one run" if found.curve.repeat_counts[-1] == 1 else "the seeds agree exactly"
        noise = (
            f"{cause} at the largest size, so its standard error of {amount(outlook.standard_error)} is borrowed from"
            " nearby sizes"
        )
    match outlook.next_step:
        case NextStep.MORE_SIZES:
            wanted = FORECAST_POINTS + 1 - sum(value > 0 for value in found.curve.sizes)
            return f"More sizes would sharpen this: add at least {wanted}, for a backtested forecast."
        case NextStep.ANY_REPEATS if found.curve.repeat_counts[-1] is None and any(found.curve.std_scores):
            return "The number of runs behind each mean would sharpen this, and their separate scores even more."
        case NextStep.ANY_REPEATS if (found.curve.repeat_counts[-1] or 0) > 1:
            return "The repeats agree exactly at every size, so they say nothing of the noise."
        case NextStep.ANY_REPEATS:
            return "More seeds would sharpen this: the noise is unmeasured. Try five."
        case NextStep.MORE_REPEATS:
            return f"More seeds would sharpen this most: {noise}."
        case NextStep.LARGER_SIZE:
            return f"A larger size would sharpen this more than seeds: {noise}."
    return None


def heuristic(found: Findings) -> str | None:
    if found.drops is None:
        return None
    return f"The drop heuristic, which ignores noise, counts {counted(len(found.drops), 'drop')}."
