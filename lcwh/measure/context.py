"""What a measured score should be read against: the score of guessing, and how much was held out."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier, DummyRegressor

from lcwh.measure.fits import Job, Task, run_task
from lcwh.metrics import words_of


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
        "is_in_time": bool(job.splitter.fixed and job.splitter.fixed.is_in_time),
        "group_noun": group_noun(job.data.group_column),
    }
    scores = {metric: [found[metric][1] for found in guessed if metric in found] for metric in job.scorers}
    return {metric: shared | {"guess_score": np.mean(values) if values else None} for metric, values in scores.items()}


def group_noun(column: str | None) -> str:
    """Such as "patients" for "patient_id"."""
    words = [word for word in words_of(column or "") if word not in ("id", "no", "nr", "num", "number", "name", "code")]
    if len(words) != 1 or not re.fullmatch(r"[a-z]{3,}(?<!id)(?<!no)", words[0]):
        return "groups"
    return re.sub(
        r"(?<=[^aeiou])ys$",
        "ies",
        re.sub(r"(ch|sh|x|ss)s$", r"\1es", words[0].removesuffix("s" * (words[0][-2] != "s")) + "s"),
    )
