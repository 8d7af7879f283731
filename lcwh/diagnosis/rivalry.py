"""The words for a contest between curves."""

from math import isfinite

from lcwh.diagnosis import figures
from lcwh.diagnosis.figures import amount, chance, size
from lcwh.diagnosis.findings import Comparison, Spell

_MAX_SPELLS = 5
_CHANGES = {True: " (a real change of lead)", False: " (a change within the noise)", None: ""}


def about_contest(contest: Comparison) -> list[str]:
    return [sentence for part in (_now, _ahead, _history) if (sentence := part(contest))]


def _now(contest: Comparison) -> str | None:
    if not contest.leaders:
        return "No size was measured for two of them, so none leads yet."
    last = contest.leaders[-1]
    if last.learner is None:
        return f"At size {size(last.to_size)}, the best tie."
    said = (
        f"{last.learner} leads now: at size {size(last.to_size)} it is {amount(contest.lead)} better than"
        f" {contest.runner_up}"
    )
    if contest.exceeds_noise is None:
        return f"{said}. Whether that is noise cannot be told without repeats that differ."
    paired = f", paired over {contest.n_pairs:,} shared repeats" if contest.n_pairs else ""
    interval = f"95% interval {figures.number(contest.lead_low, 2)} to {figures.number(contest.lead_high, 2)}"
    verdict = "more than noise explains" if contest.exceeds_noise else "which may be noise"
    return f"{said}, {verdict} ({interval}, {figures.p_value(contest.p_value)}{paired})."


def _ahead(contest: Comparison) -> str | None:
    if not (isfinite(contest.chance_at_2x) and isfinite(contest.chance_at_10x)):
        return "Who will lead with more data cannot be said, since not all of them have a forecast."
    twice, tenfold = (f"{factor}× ({size(factor * contest.largest_size)})" for factor in (2, 10))
    return (
        f"The likeliest to lead at {twice} is {contest.best_at_2x}, and at {tenfold} {contest.best_at_10x}. Against"
        f" the closest rival, the chances are {chance(contest.chance_at_2x)} and {chance(contest.chance_at_10x)}."
    )


def _history(contest: Comparison) -> str | None:
    spells = contest.leaders
    if not spells:
        return None
    said = "; ".join(map(_spell, spells[-_MAX_SPELLS:]))
    if len(spells) > _MAX_SPELLS:
        said = f"The lead changes {len(spells) - 1:,} times. Towards the end, {said}"
    return f"{said}." + ("" if contest.is_complete else " Not all were measured at every size.")


def _spell(spell: Spell) -> str:
    first, last = size(spell.from_size), size(spell.to_size)
    where = f"at size {first}" if first == last else f"from size {first} to {last}"
    return (
        f"The best tie {where}"
        if spell.learner is None
        else f"{spell.learner} leads {where}{_CHANGES[spell.exceeds_noise]}"
    )
