"""Gafton, "Prevalence of non-monotonicity in learning curves", TU Delft, 2024."""

from typing import Any

import numpy as np

from lcwh.errors import LcwhError
from lcwh.spelling import command
from lcwh.stats.batch import CurveBatch
from lcwh.stats.monotonicity import find_drops
from lcwh.studies.comparison import Comparison, Reproduction
from lcwh.warehouse.store import Store

Verdicts = list[dict[str, Any]]

# Non-monotone curves and all curves, as the thesis gives them.
EXPERIMENT_2 = {
    "LinearDiscriminantAnalysis": (143, 172),
    "QuadraticDiscriminantAnalysis": (180, 206),
    "SGDClassifier": (226, 248),
}
EXPERIMENT_4 = {
    "SVC_sigmoid": (229, 247),
    "LinearDiscriminantAnalysis": (141, 172),
    "ExtraTreesClassifier": (44, 203),
    "RandomForestClassifier": (89, 202),
    "LogisticRegression": (204, 244),
    "PassiveAggressiveClassifier": (233, 248),
    "Perceptron": (240, 248),
    "RidgeClassifier": (182, 208),
    "SGDClassifier": (243, 248),
    "BernoulliNB": (195, 202),
    "MultinomialNB": (135, 137),
    "KNeighborsClassifier": (115, 204),
    "MLPClassifier": (180, 205),
    "DecisionTreeClassifier": (43, 202),
    "ExtraTreeClassifier": (42, 201),
}
_OCCURRENCES = {"1-2": 342, "3-4": 179, "5-6": 20, "7 or more": 8}
_SIGNIFICANCES = {"up to 0.25": 107, "0.25-0.5": 157, "0.5-0.75": 120, "0.75-1": 165}

SECOND_ROW = "list(score order by load_order)[2]"
# Without a round-off guard the last bit of a mean matters, so the order of the sum is fixed.
MEAN = "favg(score order by load_order)"


def verdicts(store: Store, split: str, score: str, learners: list[str] | None = None) -> Verdicts:
    """The as-published rule on LCDB's accuracy, where `score` aggregates the observations at one size."""
    sources = store.records("select source from sources where kind = 'lcdb' order by source_key")
    if not sources:
        raise LcwhError(f"This needs LCDB in the warehouse. Load it with {command('ingest', 'lcdb')}.")
    return store.records(
        f"""
        with points as (
            select dataset, learner, train_size, {score} as score
            from observations
            where source = $source and metric = 'accuracy' and split = $split
                and ($learners is null or list_contains($learners::varchar[], learner))
            group by all
        ),
        listed as (select dataset, learner, list(score order by train_size) as scores from points group by all)
        select *, unnest(monotonicity_as_published(scores)) from listed order by learner, dataset""",
        source=sources[0]["source"],
        split=split,
        learners=learners,
    )


def _counts(name: str, published: dict[str, tuple[int, int]], curves: Verdicts) -> list[Comparison]:
    totals = tuple(map(sum, zip(*published.values(), strict=True)))
    rows = []
    for learner, (flagged, total) in {"all learners": totals, **published}.items():
        flags = [curve["is_non_monotone"] for curve in curves if learner in (curve["learner"], "all learners")]
        rows.append(Comparison(f"{name}: {learner}", f"{flagged:,} of {total:,}", f"{sum(flags):,} of {len(flags):,}"))
    return rows


def _bins(name: str, published: dict[str, int], bins: list[int]) -> list[Comparison]:
    return [
        Comparison(f"Experiment 2: {name} {label}", str(count), str(bins.count(index)))
        for index, (label, count) in enumerate(published.items())
    ]


def _drops_at_ends(scores: list[float]) -> tuple[bool, bool]:
    """Whether a drop begins with the first step, and whether one is still falling at the last."""
    drops = find_drops(CurveBatch.of(range(len(scores)), scores), 0.8, as_published=True)
    return drops.starts[0] == 0, drops.ends[-1] == len(scores) - 2 and scores[-1] < scores[-2]


def reproduce(store: Store) -> Reproduction:
    from scipy.stats import spearmanr

    second = verdicts(store, "valid", SECOND_ROW, list(EXPERIMENT_2))
    fourth, held_out = (verdicts(store, split, MEAN, list(EXPERIMENT_4)) for split in ("train", "valid"))
    flagged = [curve for curve in second if curve["is_non_monotone"]]
    occurrences, significances = ([curve[name] for curve in flagged] for name in ("occurrences", "significance"))
    at_start, at_end = np.sum([_drops_at_ends(curve["scores"]) for curve in flagged], axis=0)
    comparisons = [
        *_counts("Experiments 1 and 2", EXPERIMENT_2, second),
        *_bins("occurrences", _OCCURRENCES, np.digitize(occurrences, [3, 5, 7]).tolist()),
        *_bins("significance", _SIGNIFICANCES, np.digitize(significances, [0.25, 0.5, 0.75], right=True).tolist()),
        Comparison(
            "Experiment 2: rank correlation of the two",
            "0.24",
            f"{spearmanr(occurrences, significances)[0]:.2f}",
        ),
        Comparison("Experiment 2: drop at the first step", "172", str(at_start)),
        Comparison("Experiment 2: drop at the very end", "83", str(at_end)),
        *_counts("Experiment 4", EXPERIMENT_4, fourth),
    ]
    notes = [
        "The thesis does not say which scores it used. Its figures follow from its listing (the as-published"
        " rule) on accuracy: in experiments 1 and 2 the validation score of a single repeat, the second row at"
        " each size; in experiments 3 and 4 the mean training score.",
        "Training accuracy normally falls as data grows, so experiment 4 overstates the problem. Mean validation"
        f" scores flag {sum(curve['is_non_monotone'] for curve in held_out):,} of the same {len(held_out):,}"
        " curves, and lcwh leads with those.",
        'Not reproducible: the 83 drops "at the very end", which the listing does not give, and the 95.5%'
        " accuracy, whose labels are unpublished. Experiment 3 needs the thesis's list of 228 curves, which lcwh"
        " does not ship.",
    ]
    return Reproduction("Gafton (2024), Prevalence of non-monotonicity in learning curves", comparisons, notes)
