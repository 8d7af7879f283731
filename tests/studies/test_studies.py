import pandas as pd
import pytest

from lcwh import LcwhError
from lcwh.studies.gafton2024 import MEAN, SECOND_ROW, verdicts
from tests.support import reference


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
    assert "1,436 of the same 3,171" in " ".join(result.notes)


def test_the_poster_agrees_with_the_closed_form(full):
    assert [row.agrees for row in full.reproduce("feng2024").comparisons if "Monte" not in row.figure] == [True] * 12


@pytest.mark.parametrize("study", ["gafton2024", "feng2024"])
def test_a_missing_source_names_the_command_that_loads_it(small, study):
    with pytest.raises(LcwhError, match=r"Warehouse\.ingest"):
        small.reproduce(study)
