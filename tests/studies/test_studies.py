import json

import numpy as np
import pandas as pd
import pytest

from lcwh import LcwhError
from lcwh.studies.gafton2024 import MEAN, SECOND_ROW, verdicts
from tests.support import outside_file, reference


@pytest.mark.parametrize(
    ("experiment", "split", "score", "count"),
    [(2, "valid", SECOND_ROW, 626), (3, "train", MEAN, 228), (4, "train", MEAN, 3171)],
)
def test_the_thesis_is_reproduced_verdict_for_verdict(full, experiment, split, score, count):
    published = reference(f"gafton2024_experiment{experiment}.csv")
    both = published.merge(pd.DataFrame(verdicts(full._store, split, score)), on=["dataset", "learner"])
    assert (both["non-monotone"] == both["is_non_monotone"]).sum() == len(published) == count


@pytest.mark.parametrize(
    ("split", "score", "published"),
    [
        (
            "valid",
            "list(score order by load_order)[2]",
            {
                "LinearDiscriminantAnalysis": (143, 172),
                "QuadraticDiscriminantAnalysis": (180, 206),
                "SGDClassifier": (226, 248),
            },
        ),
        (
            "train",
            "favg(score order by load_order)",
            {
                "SVC_sigmoid": (229, 247),
                "ExtraTreesClassifier": (44, 203),
                "MultinomialNB": (135, 137),
                "KNeighborsClassifier": (115, 204),
            },
        ),
    ],
    ids=["experiment 2", "experiment 4"],
)
def test_plain_sql_gives_the_thesis_totals_per_learner(full, split, score, published):
    totals = full.query(
        f"""with points as (
            select dataset, learner, train_size, {score} as score from observations
            where source = 'lcdb' and metric = 'accuracy' and split = '{split}' and learner in {tuple(published)}
            group by all
        ),
        listed as (select dataset, learner, list(score order by train_size) as scores from points group by all)
        select learner, count_if(monotonicity_as_published(scores).is_non_monotone), count(*)
        from listed group by learner"""
    )
    assert {learner: (flagged, total) for learner, flagged, total in totals.itertuples(index=False)} == published


def test_only_the_known_figure_of_the_thesis_disagrees(full):
    result = full.reproduce("gafton2024")
    assert [(row.published, row.ours) for row in result.comparisons if not row.agrees] == [("83", "19")]
    assert not any("correlation" in row.figure for row in result.comparisons)
    assert {row.figure: row.ours for row in result.comparisons}["Experiment 3: all learners"] == "137 of 145"
    assert "1,436 of the same 3,171" in " ".join(result.notes)


def test_the_poster_agrees_with_the_closed_form(full):
    assert [row.agrees for row in full.reproduce("feng2024").comparisons if "Monte" not in row.figure] == [True] * 12


@pytest.mark.parametrize("study", ["gafton2024", "feng2024", "lcdb11"])
def test_a_missing_source_names_the_command_that_loads_it(small, study):
    with pytest.raises(LcwhError, match=r"Warehouse\.ingest"):
        small.reproduce(study)


def test_the_explorers_files_give_the_published_shares(warehouse):
    warehouse.ingest("lcdb11", outside_file("reference", "lcdb11"), analyses="shapes")
    ours = {row.figure: float(row.ours.rstrip("%")) for row in warehouse.reproduce("lcdb11").comparisons}
    assert ours["All learners: non-monotone"] == pytest.approx(9.6, abs=2)
    assert ours["Rank correlation over learners: non-monotone"] >= 0.9


@pytest.mark.parametrize("form", ["hdf5", "explorer"])
def test_either_form_of_lcdb11_is_set_beside_the_published_shares(warehouse, tmp_path, form):
    h5py = pytest.importorskip("h5py")
    # [dataset, learner, size]: LDA peaks on one dataset of four, and is missing on another.
    errors = np.tile([0.4, 0.3, 0.25, 0.22], (4, 2, 1))
    errors[0, 0, 2], errors[1, 0] = 0.45, np.nan
    scores = errors[:, :, None, None, :, None] + np.random.default_rng(0).normal(0, 0.01, (4, 2, 5, 5, 4, 3))
    path = tmp_path / form
    if form == "hdf5":
        with h5py.File(path, "w") as file:
            names = ["sklearn.discriminant_analysis.LinearDiscriminantAnalysis", "SVC_rbf"]
            file.update({"error rate": scores, "dataset_ids": [3, 6, 11, 12], "learners": names})
    else:
        (path / "er").mkdir(parents=True)
        (path / "meta.json").write_text(json.dumps({"learners": ["LDA", "SVM_RBF"], "anchors": [16, 18, 20, 21]}))
        for dataset, table in zip([3, 6, 11, 12], scores, strict=True):
            summary = np.stack([table.mean(axis=(1, 2)), table.std(axis=(1, 2), ddof=1) / 5], axis=1)
            (path / "er" / f"{dataset}.json").write_text(json.dumps(summary.tolist()))
    warehouse.ingest("lcdb11", path, analyses="shapes")
    warehouse.reproduce("lcdb11", tmp_path / "out")
    table = pd.read_csv(tmp_path / "out" / "lcdb11.csv", index_col="figure", dtype=str)[["published", "ours"]]
    assert table.loc["LinearDiscriminantAnalysis: peaking"].tolist() == ["24.5%", "25.0%"]
    assert table.loc["SVC_rbf: non-monotone"].tolist() == ["3.8%", "0.0%"]
    assert r"SVC\_rbf & 19.2\% / 0.0\%" in (tmp_path / "out" / "lcdb11.tex").read_text()
    assert "SVC_rbf" in (tmp_path / "out" / "lcdb11_peaking.svg").read_text()
    assert (tmp_path / "out" / "lcdb11_peaking.pdf").read_bytes().startswith(b"%PDF")
