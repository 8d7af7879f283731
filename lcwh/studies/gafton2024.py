"""Gafton, "Prevalence of non-monotonicity in learning curves", TU Delft, 2024."""

from typing import Any

import numpy as np

from lcwh.errors import LcwhError
from lcwh.spelling import command
from lcwh.stats.batch import CurveBatch
from lcwh.stats.monotonicity import find_drops
from lcwh.studies.comparison import Comparison, Reproduction, published_table
from lcwh.warehouse.store import Store

Verdicts = list[dict[str, Any]]

# Non-monotone curves and all curves, as the thesis and its result files give them.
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
EXPERIMENT_3 = {
    "LinearDiscriminantAnalysis": (41, 42),
    "LogisticRegression": (40, 42),
    "PassiveAggressiveClassifier": (30, 32),
    "SGDClassifier": (26, 29),
}
# The thesis's figures 6 and 7: each bin's upper end, and each learner's curves in it.
BINS: dict[str, dict[str, float]] = {
    "occurrences": {"1-2": 2, "3-4": 4, "5-6": 6, "7 or more": np.inf},
    "significance": {"up to 0.25": 0.25, "0.25-0.5": 0.5, "0.5-0.75": 0.75, "0.75-1": np.inf},
}
_IN_BINS = {
    "occurrences": dict(zip(EXPERIMENT_2, [(112, 28, 2, 1), (126, 48, 5, 1), (104, 103, 13, 6)], strict=True)),
    "significance": dict(zip(EXPERIMENT_2, [(40, 50, 39, 14), (35, 47, 39, 59), (32, 60, 42, 92)], strict=True)),
}
_RESULT_FILE = "result file"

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


def _counts(name: str, published: dict[str, tuple[int, int]], curves: Verdicts, origin: str) -> list[Comparison]:
    totals = tuple(map(sum, zip(*published.values(), strict=True)))
    rows = []
    for learner, (flagged, total) in {"all learners": totals, **published}.items():
        flags = [curve["is_non_monotone"] for curve in curves if learner in (curve["learner"], "all learners")]
        rows.append(
            Comparison(f"{name}: {learner}", f"{flagged:,} of {total:,}", f"{sum(flags):,} of {len(flags):,}", origin)
        )
    return rows


def in_bins(name: str, flagged: Verdicts, learner: str) -> list[int]:
    places = np.searchsorted(list(BINS[name].values()), [one[name] for one in flagged if one["learner"] == learner])
    return np.bincount(places, minlength=len(BINS[name])).tolist()


def _bins(name: str, flagged: Verdicts) -> list[Comparison]:
    published, ours = _IN_BINS[name], {learner: in_bins(name, flagged, learner) for learner in EXPERIMENT_2}
    origin, rows = f"{_RESULT_FILE}, drawn in figures 6 and 7", []
    for place, label in enumerate(BINS[name]):
        figure = f"Experiment 2: {name} {label}"
        total, our_total = (sum(counts[place] for counts in side.values()) for side in (published, ours))
        rows.append(Comparison(figure, str(total), str(our_total), origin))
        rows += [
            Comparison(
                f"{figure}, {learner}",
                str(counts[place]),
                str(ours[learner][place]),
                origin,
                cell=(f"{name} {label}", learner),
            )
            for learner, counts in published.items()
        ]
    return rows


def _third(store: Store) -> list[Comparison]:
    socol = {
        (row["learner"], row["dataset"]): row["is_non_monotone"] == "1"
        for row in published_table("gafton2024_socol.csv")
    }
    curves = [
        one for one in verdicts(store, "train", MEAN, list(EXPERIMENT_3)) if (one["learner"], one["dataset"]) in socol
    ]
    n_same = sum(one["is_non_monotone"] == socol[one["learner"], one["dataset"]] for one in curves)
    origin = f"{_RESULT_FILE}s, for the curves of its tables"
    return [
        *_counts("Experiment 3", EXPERIMENT_3, curves, origin),
        Comparison("Experiment 3: same verdict as Socol's method", "139 of 145", f"{n_same} of {len(curves)}", origin),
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
        *_counts("Experiments 1 and 2", EXPERIMENT_2, second, "thesis, experiments 1 and 2"),
        *_bins("occurrences", flagged),
        *_bins("significance", flagged),
        Comparison("Experiment 2: drop at the first step", "172", str(at_start), "thesis, experiment 2"),
        Comparison("Experiment 2: drop at the very end", "83", str(at_end), "thesis, experiment 2"),
        *_third(store),
        *_counts("Experiment 4", EXPERIMENT_4, fourth, "thesis, experiment 4"),
    ]
    notes = [
        "The thesis does not say which scores it used. Its figures follow from its listing (the as-published"
        " rule) on accuracy: in experiments 1 and 2 the validation score of a single repeat, the second row at"
        " each size; in experiments 3 and 4 the mean training score.",
        "Training accuracy normally falls as data grows, so experiment 4 overstates the problem. Mean validation"
        f" scores flag {sum(curve['is_non_monotone'] for curve in held_out):,} of the same {len(held_out):,}"
        " curves, and lcwh leads with those.",
        'Not reproducible: the 83 drops "at the very end", which the listing does not give, and the 95.5%'
        " accuracy of its abstract, whose labels are unpublished.",
        "A value from a result file is counted from the author's per-curve results, and is not one to cite as printed."
        " The tables of experiment 3 keep the 145 of 228 curves that Socol's method could judge.",
        "The thesis prints no correlation of occurrences and significance. Their rank correlation here is"
        f" {spearmanr(occurrences, significances)[0]:.2f}.",
    ]
    return Reproduction("Gafton (2024), Prevalence of non-monotonicity in learning curves", comparisons, notes)
