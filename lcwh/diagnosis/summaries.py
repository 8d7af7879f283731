"""The words for many curves at once, from rows of the summary views."""

from typing import Any

from lcwh.feedback import counted

Row = dict[str, Any]


def detections(totals: Row) -> list[str]:
    """A clause for each detector that judged any curve."""
    flags = f"the drop heuristic flags {totals['n_non_monotone']:,} of {counted(totals['n_curves'], 'curve')}"
    finds = f"the dip test finds a dip in {totals['n_dips']:,} of {totals['n_tested']:,}"
    return [clause for clause, n_judged in ((flags, totals["n_curves"]), (finds, totals["n_tested"])) if n_judged]


def prevalence(totals: Row, learners: list[Row]) -> list[str]:
    caveat = "The test allows for noise, and the heuristic does not."
    if not totals["n_tested"]:
        caveat = "No curve was tested for dips, so a drop may be noise. The test needs repeats."
    said = [f"{'; '.join(detections(totals)).capitalize()}.", caveat]
    share, count, total, what = (
        ("tested_prevalence", "n_dips", "n_tested", "a tested dip")
        if totals["n_tested"]
        else ("prevalence", "n_non_monotone", "n_curves", "a drop")
    )
    ranked = sorted((row for row in learners if row[total]), key=lambda row: -row[share])
    if len(ranked) > 1 and ranked[0][share] > ranked[1][share]:
        top = ranked[0]
        said.append(f"{top['learner']} has {what} most often: in {top[count]:,} of {counted(top[total], 'curve')}.")
    return said


def gains(row: Row) -> list[str]:
    if not row["n_curves"]:
        return []
    return [
        f"Twice the data should improve the median curve by {row['median_gain']:.2g}. The gain's 90% interval lies "
        f"above zero for {row['n_sure']:,} of {counted(row['n_curves'], 'curve')}."
    ]


def imbalance(rows: list[Row], subject: str) -> list[str]:
    """`rows` are one learner's on one dataset, by rising ratio."""
    judged = [row for row in rows if row["area_under_curve"] is not None]
    ends = judged[:1] + judged[1:][-1:]
    return [
        f"With a minority share of {row['minority_ratio'] * 100:.3g}%, the accuracy of {subject} "
        + ("does not level off" if row["plateau_size"] is None else f"levels off at size {row['plateau_size']:,}")
        + f", and the area under its curve is {row['area_under_curve']:,.2f}."
        for row in ends
    ]


def families(rows: list[Row]) -> list[str]:
    fit, extrapolation = (
        " and ".join(row["family"] for row in rows if row[rank] == 1) for rank in ("fit_rank", "extrapolation_rank")
    )
    if fit == extrapolation:
        return [f"Of the parametric families, {fit} ranks first both by fit and by extrapolation."]
    return [f"Of the parametric families, the best fit comes from {fit}, the best extrapolation from {extrapolation}."]
