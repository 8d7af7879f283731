"""The words for a contest between curves."""

from math import isclose, isfinite

from lcwh.diagnosis import figures
from lcwh.diagnosis.figures import Precision, amount, chance, place, size
from lcwh.diagnosis.findings import Comparison, Spell
from lcwh.stats.verdicts import Axis

_MAX_SPELLS = 5
_CHANGES = {True: " (a real change of lead)", False: " (a change within the noise)", None: ""}


def about_contest(contest: Comparison, axis: Axis) -> list[str]:
    return who_leads(contest, axis) + _history(contest, axis)


def who_leads(contest: Comparison, axis: Axis) -> list[str]:
    return [_now(contest, axis), _ahead(contest, axis)]


def leader_at_10x(contest: Comparison) -> list[str]:
    if not isfinite(contest.chance_at_10x):
        return []
    odds = f"{chance(contest.chance_at_10x)} against the closest rival"
    return [f"The likeliest to lead at 10× is {contest.best_at_10x} ({odds})."]


def _now(contest: Comparison, axis: Axis) -> str:
    if not contest.leaders:
        return "No size was measured for two of them, so none leads yet."
    last = contest.leaders[-1]
    if last.learner is None:
        return f"At {place(axis, last.to_size)}, the best tie."
    precision = _precision(contest)
    where = place(axis, last.to_size)
    leads = f"leads now: at {where}"
    if last.to_size < contest.largest_size:
        leads = f"leads at {where}, the largest that two of them share:"
    said = f"{last.learner} {leads} it {_margin(contest, precision)}"
    if contest.exceeds_noise is None:
        return f"{said}. Whether that is noise cannot be told without repeats that differ."
    paired = f", paired over {contest.n_pairs:,} shared repeats" if contest.n_pairs else ""
    interval = f"95% interval {precision.span(contest.lead_low, contest.lead_high)}"
    verdict = "more than noise explains" if contest.exceeds_noise else "which may be noise"
    return f"{said}, {verdict} ({interval}, {figures.p_value(contest.p_value)}{paired})."


def _precision(contest: Comparison) -> Precision:
    """What the lead's interval supports, and enough for the lead to show."""
    supported = Precision.of_score(contest.leader_score)
    if contest.lead_high > contest.lead_low:
        supported = Precision.of_range(contest.lead_low, contest.lead_high)
        # The verdict turns on which side of zero the interval starts.
        if not supported.difference(contest.lead_low, 0):
            supported = Precision(supported.decimals + 1)
    return max(supported, Precision.showing(abs(contest.lead))) if abs(contest.lead) > 0 else supported


def _margin(contest: Comparison, score: Precision) -> str:
    ahead, behind = contest.leader_score, contest.runner_up_score
    # Over the repeats that both have, the lead need not be the difference of the two means.
    if not isclose(abs(ahead - behind), contest.lead, rel_tol=1e-3):
        return f"is {amount(contest.lead)} better than {contest.runner_up}"
    lead = score(abs(score.difference(ahead, behind)))
    return f"scores {score(ahead)} against {score(behind)} for {contest.runner_up}, a lead of {lead}"


def _ahead(contest: Comparison, axis: Axis) -> str:
    if not (isfinite(contest.chance_at_2x) and isfinite(contest.chance_at_10x)):
        return (
            f"Who will lead with more {figures.resource(axis)} cannot be said, since not all of them have a forecast."
        )
    twice, tenfold = (
        f"{factor}× ({figures.with_unit(size(factor * contest.largest_size), axis)})" for factor in (2, 10)
    )
    still = "still " * (contest.best_at_2x == contest.best_at_10x)
    sooner, later = chance(contest.chance_at_2x), chance(contest.chance_at_10x)
    odds = f"the chance is {sooner} at both" if sooner == later else f"the chances are {sooner} and {later}"
    return (
        f"The likeliest to lead at {twice} is {contest.best_at_2x}, and at {tenfold} it is {still}"
        f"{contest.best_at_10x}. Against the closest rival, {odds}."
    )


def _history(contest: Comparison, axis: Axis) -> list[str]:
    spells = contest.leaders
    if not spells:
        return []
    said = "; ".join(_spell(spell, axis) for spell in spells[-_MAX_SPELLS:])
    if len(spells) > _MAX_SPELLS:
        said = f"The lead changes {len(spells) - 1:,} times. Towards the end, {said}"
    return [f"{said}." + ("" if contest.is_complete else " Not all were measured at every size.")]


def _spell(spell: Spell, axis: Axis) -> str:
    first, last = spell.from_size, spell.to_size
    where = f"at {place(axis, first)}" if first == last else f"from {place(axis, first, last)}"
    return (
        f"The best tie {where}"
        if spell.learner is None
        else f"{spell.learner} leads {where}{_CHANGES[spell.exceeds_noise]}"
    )
