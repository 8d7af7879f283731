"""The words for many curves at once, from rows of the summary views."""

from typing import Any

from lcwh.diagnosis import figures, names
from lcwh.feedback import counted
from lcwh.stats.verdicts import Axis

Row = dict[str, Any]

# The rates are those of `python -m benchmarks.dips`, for 25 to 3 repeats.
FALSE_ALARMS = "it also flags 99% of noisy curves that are truly flat, and 40% to 68% of those that only improve"
_MOST_NAMED = 3
# A fit whose best parameters lie at infinity stops somewhere beyond this.
_UNDETERMINED = 1e12
# As many as tell the class ratios apart, for figures without an error.
_EXACT_DIGITS = {"area_under_curve": 5, "a": 4, "sse": 2}
AREA = "The area is the accuracy summed over the sizes, so it grows with their span. It is no ROC AUC."


def share_of(row: Row, name: str) -> str | None:
    """A share with its interval."""
    return None if row[name] is None else figures.share_with_range(row[name], row[f"{name}_low"], row[f"{name}_high"])


def estimate_of(row: Row, name: str) -> str | None:
    """A figure with its standard error, where it has one."""
    if (value := row[name]) is None:
        return None
    error = row[f"{name}_se"]
    if max(abs(value), error or 0) > _UNDETERMINED:
        return "undetermined"
    return figures.number(value, _EXACT_DIGITS.get(name, 3)) if error is None else figures.with_error(value, error)


def plateau_of(row: Row) -> str:
    size, low, high = (
        "none" if (value := row[f"plateau_size{end}"]) is None else figures.size(value) for end in ("", "_low", "_high")
    )
    return size if row["plateau_agreement"] is None or low == "none" else f"{size} ({low} to {high})"


def detections(totals: Row) -> list[str]:
    """The tested share leads, and the heuristic's never comes without its false alarms."""
    n_tested, n_curves = totals["n_tested"], totals["n_curves"]
    tested = "No curve was tested for dips, so how often more data really hurts is not known."
    if n_tested:
        tested = (
            f"The dip test finds a dip in {totals['n_dips']:,} of {counted(n_tested, 'curve')}"
            f" ({figures.share(totals['tested_prevalence'])}). Noise alone would give up to 5%."
        )
    flagged = f"The drop heuristic flags {totals['n_non_monotone']:,} of {counted(n_curves, 'curve')}"
    return [tested, *([f"{flagged}, but {FALSE_ALARMS}."] if n_curves else [])]


def prevalence(totals: Row, learners: list[Row]) -> list[str]:
    """`learners` come by falling share. Only the test ranks them, since the heuristic would rank their noise."""
    tested, *flagged = detections(totals)
    ranked = [row for row in learners if row["n_tested"]]
    # Of those that tie, all are named or none.
    bar = ranked[min(_MOST_NAMED, len(ranked) - 1)]["tested_prevalence"] if ranked else 0
    top = [
        f"{row['learner']} ({figures.share(row['tested_prevalence'])}, {row['n_dips']:,} of {row['n_tested']:,})"
        for row in ranked
        if row["tested_prevalence"] > bar
    ]
    return [tested, *([f"Dips are most common for {names.listed(top)}."] if top else []), *flagged]


def _foremost(ranked: list[Row], column: str) -> list[Row]:
    """The first and those that tie with it, unless all do."""
    tied = [row for row in ranked if row[column] == ranked[0][column]]
    return tied if len(tied) < len(ranked) else []


def winners(ranked: list[Row]) -> list[str]:
    top = [
        f"{row['learner']} ({row['n_wins']:,} of {counted(row['n_datasets'], 'dataset')})"
        for row in _foremost(ranked, "n_wins")
    ]
    return [f"Noise aside, the best last mean is most often that of {names.listed(top)}."] if top else []


def trends(totals: Row, learners: list[Row], axis: Axis) -> list[str]:
    """`learners` come by falling share of improving curves."""
    if not totals["n_forecast"]:
        return []
    top = [
        f"{row['learner']} ({row['n_improving']:,} of {row['n_forecast']:,})"
        for row in _foremost(learners, "improving_share")
    ]
    return [
        f"Of {counted(totals['n_forecast'], 'curve')} with a forecast, ten times the {figures.resource(axis)} is likely"
        f" to help {totals['n_improving']:,} and to harm {totals['n_worsening']:,}; {totals['n_plateaued']:,} have"
        f" plateaued, and for {totals['n_unclear']:,} it is unclear."
        + (f" It most often helps {names.listed(top)}." if top else "")
    ]


def imbalance_setting(kind: str) -> str:
    """What the scores of a source of this kind mean."""
    positive = (
        "The minority class is the positive one: a false negative is a missed minority case, and a false positive is a"
        " majority case taken for one. The test data is balanced."
    )
    return {
        "simulation": f"These curves are simulated from two Gaussian classes, and are not real data. {positive}",
        "closed form": f"These curves are the closed form of a simulated problem, and are not real data. {positive}",
        "measured": positive,
    }.get(kind, "The scores are as the input gives them, which does not say which class is positive.")


def imbalance_effects(points: list[Row], subject: str) -> list[str]:
    """`points` are of one learner on one dataset, by rising ratio. The rarest minority is set against the commonest."""
    scored = [row for row in points if row["accuracy"] is not None]
    rare, common = (
        {row["train_size"]: row for row in scored if row["minority_ratio"] == scored[end]["minority_ratio"]}
        for end in (0, -1)
    )
    shared = sorted(rare.keys() & common.keys()) if rare != common else []
    return [_effect(common[size], rare[size], subject) for size in dict.fromkeys(shared[:1] + shared[-1:])]


def imbalance_plateaus(summary: list[Row]) -> list[str]:
    judged = [row for row in summary if row["area_under_curve"] is not None]
    return [
        f"With a minority share of {figures.percent(row['minority_ratio'])}, the accuracy "
        + (f"levels off at size {figures.size(row['plateau_size'])}." if row["plateau_size"] else "does not level off.")
        for row in judged[:1] + judged[1:][-1:]
    ]


def _effect(common: Row, rare: Row, subject: str) -> str:
    changes = [
        f"the {metric.replace('_', ' ')} from {common[metric]:.3f} to {rare[metric]:.3f}"
        for metric in ("false_negative_rate", "false_positive_rate", "accuracy")
        if common[metric] is not None and rare[metric] is not None
    ]
    shares = f"from {figures.percent(common['minority_ratio'])} to {figures.percent(rare['minority_ratio'])}"
    return (
        f"For {subject} at size {figures.size(rare['train_size'])}, cutting the minority's share {shares} takes"
        f" {names.listed(changes)}."
    )


def families(rows: list[Row]) -> str:
    fit, extrapolation = (_first(rows, rank) for rank in ("mean_fit_rank", "mean_extrapolation_rank"))
    return (
        f"The best fit comes from {fit}" + f", the best extrapolation from {extrapolation}" * bool(extrapolation) + "."
    )


def _first(rows: list[Row], rank: str) -> str:
    ranks = {row["family"]: row[rank] for row in rows if row[rank] is not None}
    return names.listed([name for name, place in ranks.items() if place == min(ranks.values())]) if ranks else ""
