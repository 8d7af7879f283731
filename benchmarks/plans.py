"""`measure`'s default plan: its time, and what it costs in accuracy. Run: python -m benchmarks.plans [PART]"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from benchmarks.advice import pilots, studies, verdicts
from benchmarks.advice.fresh_fits import fitted
from benchmarks.advice.tables import CLASSIFIERS, rng_of
from benchmarks.harness import BASELINES, lcwh, python, run, show, versus
from benchmarks.lcdb_data import is_held_out_of_lcdb11
from lcwh import Warehouse
from lcwh.measure import budget

ENSEMBLES = ("RandomForestClassifier", "GradientBoostingClassifier", "HistGradientBoostingClassifier")
ROWS_PER_GROUP, N_GROUPS = 8, 80


def speed(folder):
    x, y = make_classification(20_000, 12, n_informative=8, flip_y=0.05, random_state=0)
    pd.DataFrame(x).add_prefix("x").assign(y=y).to_csv(table := folder / "table.csv", index=False)
    rows = []
    for name in ENSEMBLES:
        ours = run(
            lcwh(folder / f"{name}.duckdb", "measure", table, "--label", "y", "--learner", f"sklearn.ensemble.{name}")
        )
        rows.append(versus(name, ours, run(python(BASELINES / "sklearn_default_curve.py", table, name)), 0.5))
    show("20,000 rows with each tool's default plan, whole processes", rows)


def _as_planned(rows, truth):
    """What the default plan would have measured of a pilot that has every size with ten repeats."""
    sizes = np.unique(rows["train_size"])
    planned = np.array(budget.default_sizes(int(sizes[-1]), 2))
    repeats = budget.first_repeats(sizes[np.abs(np.log(sizes[:, None] / planned)).argmin(axis=0)].tolist())
    # LCDB lacks some repeats, so those that it has are counted.
    place = rows.groupby(["train_size", "split"])["seed"].rank() - 1
    seen = rows[(place < rows["train_size"].map(repeats)) & (rows["split"] == "valid")]
    needed = budget.needed_repeats({size: its.to_numpy() for size, its in seen.groupby("train_size")["accuracy"]}, 0.01)
    repeats |= {size: max(count, repeats[size]) for size, count in needed.items()}
    return rows[place < rows["train_size"].map(repeats)], truth


def accuracy(folder):
    """On LCDB's datasets that the forecaster never saw, from pilots of 10,000 rows or more."""
    full = [
        pilots.cut(study, [learner], np.arange(end + 1), rng_of(study.dataset, learner, end, draw).permutation(25)[:10])
        for study in studies.lcdb_studies(["accuracy"])
        if is_held_out_of_lcdb11(study.dataset) and study.valid.shape[2] == 25
        for learner in range(len(study.learners))
        for end in pilots.ends(study, [learner])
        if study.sizes[end] >= 10_000
        for draw in range(3)
    ]
    full = [(rows, truth) for rows, truth in full if len(rows)]
    with Warehouse(folder / "plans.duckdb") as warehouse:
        plans = {"full": full, "default": [_as_planned(*pilot) for pilot in full]}
        answers = {name: pilots.answered(warehouse, name, cut) for name, cut in plans.items()}
    common = set.intersection(*(set(its["dataset"]) for its in answers.values()))
    answers = {name: its[its["dataset"].isin(common)] for name, its in answers.items()}
    show(
        "Forecasts at 10×",
        [
            {"plan": name, "n": len(its), **verdicts.errors(its), **verdicts.ranges(its)}
            for name, its in answers.items()
        ],
    )


def _grouped(problem, n_groups, rng):
    """Each group has a label and traits of its own, which its rows show with noise."""
    traits, labels = problem
    chosen = rng.choice(len(labels), n_groups, replace=False).repeat(ROWS_PER_GROUP)
    return traits[chosen] + rng.normal(0, 0.5, traits[chosen].shape), labels[chosen], chosen


def groups(folder):
    learners, found = (
        {
            name: CLASSIFIERS[name]
            for name in ("LogisticRegression", "GaussianNB", "KNeighborsClassifier", "DecisionTreeClassifier")
        },
        [],
    )
    with Warehouse(folder / "groups.duckdb") as warehouse, verdicts.quiet():
        for number in range(30):
            rng, problem = (
                rng_of("groups", number),
                make_classification(30_000, 10, n_informative=6, random_state=number),
            )
            x, y, members = _grouped(problem, N_GROUPS, rng)
            warehouse.measure(x, y, learners, groups=members, source=str(number), jobs=1)
            test_x, test_y, _ = _grouped(problem, 500, rng)
            for name, learner in learners.items():
                truths = {
                    f"truth_{factor}": np.mean([
                        fitted(learner, *_grouped(problem, size, rng)[:2], rng).score(test_x, test_y)
                        for size in [round(0.8 * N_GROUPS * factor)] * 4
                    ])
                    for factor in (1, 2, 10)
                }  # fmt: skip
                found.append({"source": str(number), "learner": name, **truths})
        answers = warehouse.query(verdicts.ANSWERS).merge(pd.DataFrame(found))
    show(
        f"{N_GROUPS} groups of {ROWS_PER_GROUP} rows",
        [{"n": len(answers), **verdicts.errors(answers), **verdicts.ranges(answers)}],
    )


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        for part in (speed, accuracy, groups):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part(Path(temporary))
