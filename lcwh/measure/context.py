"""What a measured score should be read against: the score of guessing, how much was held out, and drift."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier, DummyRegressor

from lcwh.measure.fits import Job, Outcome, Task, run_task
from lcwh.measure.plan import Plan
from lcwh.measure.scoring import metric_for
from lcwh.metrics import words_of
from lcwh.stats import dips
from lcwh.stats.repeats import tabulate_grid
from lcwh.stats.verdicts import Dip


def contexts(job: Job, ratio: float | None, size: int, n_repeats: int) -> dict[str, dict[str, Any]]:
    """For each metric, the columns of stored_contexts. Guessing gets the learners' own splits at their largest size."""
    guesser = DummyClassifier() if job.classes else DummyRegressor()
    blind = replace(job, data=replace(job.data, features=np.zeros((len(job.data.labels), 1))), estimators={"": guesser})
    guessed = [run_task(blind, Task("", ratio, size, repeat))[1]["scores"] for repeat in range(n_repeats)]
    held = [job.splitter.rows(repeat, size, ratio)[1] for repeat in range(n_repeats)]
    groups, rarest = job.splitter.groups, len(job.classes) - 1
    shared = {
        "guess": "the commonest class" if job.classes else "the mean",
        "n_held_out": np.median([len(rows) for rows in held]).round(),
        "n_rarest_held_out": np.median([(job.splitter.strata[rows] == rarest).sum() for rows in held]).round()
        if job.classes
        else None,
        "n_groups_held_out": None if groups is None else np.median([len(set(groups[rows])) for rows in held]).round(),
        "rows_per_group": None if groups is None else job.splitter.rows_per_group,
        "is_in_time": job.splitter.is_in_time,
        "group_noun": group_noun(job.data.group_column),
    }
    scores = {metric: [found[metric][1] for found in guessed if metric in found] for metric in job.scorers}
    return {metric: shared | {"guess_score": np.mean(values) if values else None} for metric, values in scores.items()}


def has_drift(plan: Plan, outcomes: dict[Task, Outcome], learner: str, metric: str) -> bool:
    """Whether the dip test finds that older rows hurt, and the longest history has not made up for it."""
    if not plan.job.splitter.is_in_time:
        return False
    sizes = plan.sizes
    scores = np.full((1, len(sizes), max(plan.repeats.values())), np.nan)
    for task, score in plan.held_out_scores(outcomes, learner, metric).items():
        scores[0, sizes.index(task.size), task.repeat] = score
    sign = 1 if metric_for(metric).higher_is_better else -1
    for _, curve in dips.prepared(tabulate_grid(np.array(sizes, dtype=float), sign * scores)):
        test, means = dips.dip_tests(curve), curve.means[0]
        peak = means[curve.sizes[0] <= test["start_size"][0]].max(initial=-np.inf)
        return bool(test["verdict"][0] == Dip.FOUND and means[-1] < peak - test["depth"][0] / 2)
    return False


def group_noun(column: str | None) -> str:
    """Such as "patients" for "patient_id"."""
    words = [word for word in words_of(column or "") if word not in ("id", "no", "nr", "num", "number", "name", "code")]
    if len(words) != 1 or not re.fullmatch(r"[a-z]{3,}(?<!id)(?<!no)", words[0]):
        return "groups"
    singular = words[0] if words[0].endswith("ss") else words[0].removesuffix("s")
    if singular.endswith(("ch", "sh", "x", "ss")):
        return f"{singular}es"
    return f"{singular[:-1]}ies" if re.search(r"[^aeiou]y$", singular) else f"{singular}s"
