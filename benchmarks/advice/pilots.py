"""Pilots cut from the long curves of LCDB, and given to lcwh as a user's table."""

import numpy as np
import pandas as pd

from benchmarks.advice.studies import LAYOUTS, NEW_LEARNERS, layout, mean_of
from benchmarks.advice.tables import rng_of
from benchmarks.advice.verdicts import ANSWERS, quiet

REPEATS = (1, 3, 5, 25)
FIRST_END, MOST_RIVALS = 8, 5


def ends(study, learners):
    """The positions of the sizes, from the ninth on, for which these learners were also measured at tenfold."""
    is_known = np.isfinite(study.truth_at(10 * study.sizes)[learners]) & np.isfinite(study.truth[learners])
    return [end for end in np.flatnonzero(is_known.all(axis=0)) if end >= FIRST_END]


def cut(study, learners, kept, repeats):
    """The rows of the pilot, and its truth. `repeats` of None gives the means alone."""
    train, valid = (scores[np.ix_(learners, kept)].astype(float) for scores in (study.train, study.valid))
    scores = np.array([mean_of(part)[..., None] if repeats is None else part[..., repeats] for part in (train, valid)])
    split, learner, size, repeat = np.nonzero(np.isfinite(scores))
    rows = {
        "learner": study.learners[learners][learner],
        "train_size": study.sizes[kept][size],
        "seed": repeat,
        "split": np.array(["train", "valid"])[split],
        study.metric: scores[split, learner, size, repeat].clip(0, None if study.metric == "logloss" else 1),
    }
    factors = np.array([1, 2, 10])
    truth = pd.DataFrame(
        study.truth_at(study.sizes[kept[-1]] * factors)[learners], columns=[f"truth_{f}" for f in factors]
    )
    return pd.DataFrame(rows), truth.assign(learner=study.learners[learners], n_repeats=scores.shape[-1])


def _at_random(study, learners, rng):
    if possible := ends(study, learners):
        kept = layout(study.sizes, rng.choice(possible), rng.choice(LAYOUTS))
        yield cut(study, learners, kept, rng.permutation(study.valid.shape[2])[: rng.choice(REPEATS)])


def single_pilots(study, n_draws=3):
    rng = rng_of("pilots", study.dataset, study.metric)
    for learner in np.repeat(np.arange(len(study.learners)), n_draws):
        yield from _at_random(study, [learner], rng)


def rival_pilots(study, n_draws=40):
    rng = rng_of("rivals", study.dataset)
    for _ in range(n_draws * (len(study.learners) > 1)):
        yield from _at_random(study, rng.permutation(len(study.learners))[:MOST_RIVALS], rng)


def new_learner_pilots(study):
    """The mean curves of LCDB 1.1's new learners, up to a tenth and a fortieth of their largest size."""
    for learner in np.flatnonzero(np.isin(study.learners, NEW_LEARNERS)):
        known = np.flatnonzero(np.isfinite(study.truth[learner]))
        for share in (10, 40) if len(known) else ():
            if len(kept := known[study.sizes[known] <= study.sizes[known[-1]] / share]) >= 6:
                yield cut(study, [learner], kept, None)


def answered(warehouse, source, pilots):
    """lcwh's answers beside the truth. Each pilot is a dataset of its own, so only its own learners are rivals."""
    tables = [[part.assign(dataset=str(number)) for part in pilot] for number, pilot in enumerate(pilots)]
    rows, truths = map(pd.concat, zip(*tables, strict=True))
    with quiet():
        warehouse.ingest(rows.reset_index(drop=True), source=source, analyses="forecasts")
    answers = warehouse.query(f"from ({ANSWERS}) where source = $source", {"source": source})
    return answers.merge(truths.dropna(), on=["dataset", "learner"])


def picks(warehouse, source, answers):
    """The regrets of lcwh's pick and of today's leader, and whether each curve did end up ahead of each rival."""
    places = warehouse.query("from learner_standings where source = $source", {"source": source})
    entries = answers.merge(places[["dataset", "learner", "place_at_10x"]]).assign(
        last=lambda rows: rows["scores"].str[-1]
    )
    entries["regret"] = entries.groupby("dataset")["truth_10"].transform("max") - entries["truth_10"]
    is_leader = entries["last"] == entries.groupby("dataset")["last"].transform("max")
    ours, leaders = (
        entries[chosen].groupby("dataset")["regret"].mean().mean()
        for chosen in (entries["place_at_10x"] == 1, is_leader)
    )
    truths = answers[["dataset", "learner", "truth_10"]]
    pairs = warehouse.query("from learner_comparisons where source = $source and learner < rival", {"source": source})
    pairs = pairs.merge(truths).merge(truths.rename(columns={"learner": "rival", "truth_10": "rivals_truth"}))
    return ours, leaders, pairs.assign(is_ahead=pairs["truth_10"] > pairs["rivals_truth"])
