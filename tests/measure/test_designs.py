"""Real designs: groups, time, leaks, baselines and the estimators that people use."""

import json

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris, make_classification
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, TimeSeriesSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, QuantileTransformer, StandardScaler
from sklearn.svm import SVC

from lcwh import LcwhError
from lcwh.measure.designs import as_numbers, rolling_origins
from lcwh.measure.splits import Splitter
from tests.support import outside_file

QUICK = {"sizes": [40, 80], "repeats": 2, "jobs": 1}


def text(diagnosis):
    return " ".join(str(diagnosis).split())


def last_scores(warehouse):
    return warehouse.query("select scores[-1] as last from curves where is_primary order by source, learner")[
        "last"
    ].tolist()


@pytest.fixture
def visits():
    """Eighty patients with ten nearly equal visits each."""
    rng = np.random.default_rng(0)
    traits = rng.normal(size=(80, 3))
    frame = pd.DataFrame(np.repeat(traits, 10, axis=0) + rng.normal(0, 0.05, (800, 3)), columns=["a", "b", "c"])
    outcome = traits[:, 0] + rng.normal(0, 0.5, 80) > 0
    return frame.assign(patient_id=np.repeat(rng.permutation(80), 10), outcome=np.repeat(outcome, 10))


@pytest.fixture
def mixed():
    x, y = load_iris(return_X_y=True, as_frame=True)
    x.iloc[5::7, 0] = np.nan
    return x.assign(colour=["red", "blue", "green"] * 50), y.map(dict(enumerate("pqr")))


def test_groups_grow_whole():
    groups = np.arange(600) // 12
    splitter = Splitter(groups % 2, groups, 0)
    for size in (24, 60, 250):
        train, held = splitter.rows(1, size)
        assert len(set(groups[train])) == np.ceil(size / 12)
        assert set(groups[train] % 2) == {0, 1}
        assert set(train) <= set(splitter.rows(1, 480)[0])
        assert len(held) == 120


def test_the_text_counts_the_groups(warehouse, visits):
    said = text(warehouse.measure(visits, "outcome", GaussianNB(), groups="patient_id", jobs=1))
    assert "at size 640, about 64 patients" in said
    assert "At 10× (6,400, about 640 patients)" in said


def test_time_holds_out_later_rows_and_trains_on_the_most_recent():
    times = np.random.default_rng(0).permutation(np.arange(900) // 7).astype(float)
    splitter = Splitter(np.arange(900) % 2, None, 0, rolling_origins(times, None, 4))
    starts = []
    for repeat in range(4):
        train, held = splitter.rows(repeat, 70)
        assert times[train].max() + 1 == times[held].min() == times[train].min() + 10
        starts.append(times[held].min())
    assert starts == sorted(set(starts))


def test_drift_shows_only_on_later_rows(warehouse):
    rng, turn = np.random.default_rng(0), np.linspace(0, 2.2, 1500)
    x = rng.normal(size=(1500, 2))
    frame = pd.DataFrame(
        {"day": pd.date_range("2020-01-01", periods=1500).strftime("%d/%m/%Y"), "a": x[:, 0], "b": x[:, 1]}
    )
    frame = frame.assign(y=x[:, 0] * np.cos(turn) + x[:, 1] * np.sin(turn) > 0).sample(frac=1, random_state=0)
    with pytest.raises(LcwhError, match='`time="day"`'):
        warehouse.measure(frame, "y", LogisticRegression())
    found = warehouse.measure(frame, "y", LogisticRegression(), time="day", sizes=[100, 200, 400, 800, 1200], jobs=1)
    assert found[0]["repeat_counts"] == [5] * 5
    assert found[0]["scores"][0] > 0.9 > 0.8 > found[0]["scores"][-1]
    assert "Older rows hurt" in text(found)
    assert not any(words in text(found) for words in ("expect", "That is small"))
    assert warehouse.query("from forecasts where is_primary")["score"].isna().tolist() == [True, True]


@pytest.mark.parametrize("form", ["%d%b%Y", "%Y/%m", "%Y%m%d", "%Y-%m-%d"])
def test_dates_are_known_in_any_form_and_beside_a_stray_word(warehouse, visits, form):
    days = pd.Series(pd.date_range("2018-01-01", periods=800).strftime(form))
    frame = visits.drop(columns="patient_id").assign(
        day=days.astype(int) if form == "%Y%m%d" else days.where(days.index != 5, "unknown")
    )
    with pytest.raises(LcwhError, match='`time="day"`'):
        warehouse.measure(frame, "outcome", GaussianNB())


def test_a_splitter_must_follow_the_dates_but_not_birthdays(warehouse, visits):
    frame = visits.drop(columns="patient_id").assign(day=pd.date_range("2018-01-01", periods=800))
    for rows, cv in ((frame, KFold(3, shuffle=True)), (frame[::-1], TimeSeriesSplit(3))):
        with pytest.raises(LcwhError, match="train on the future"):
            warehouse.measure(rows, "outcome", GaussianNB(), cv=cv)
    warehouse.measure(frame, "outcome", GaussianNB(), cv=TimeSeriesSplit(3), sizes=[50], jobs=1)
    warehouse.measure(frame.rename(columns={"day": "date_of_birth"}), "outcome", GaussianNB(), **QUICK)
    assert len(warehouse.status()) == 2


def test_two_years_give_one_origin():
    ((train, held),) = rolling_origins(np.repeat([2020.0, 2021], [150, 50]), None, 5).pairs
    assert (len(train), len(held)) == (150, 50)


def test_rows_without_a_group_are_refused(warehouse, visits):
    with pytest.raises(LcwhError, match="5 of the rows have no group"):
        warehouse.measure(visits, "outcome", GaussianNB(), groups=visits["patient_id"].where(visits.index >= 5))


def test_the_methods_say_what_unequal_groups_held_out(warehouse):
    sites = np.repeat(range(4), [130, 30, 20, 20])
    x, y = make_classification(200, random_state=0)
    held = [len(Splitter(y if y.sum() < 100 else 1 - y, sites, 0).rows(repeat, 20)[1]) for repeat in range(8)]
    methods = warehouse.measure(x, y, GaussianNB(), groups=sites, sizes=[20], repeats=8, jobs=1).methods
    assert f" to {max(held)} rows at a time" in methods


def test_dates_that_could_be_read_both_ways_are_refused():
    with pytest.raises(LcwhError, match="day or the month first"):
        as_numbers(["01/02/2024", "03/01/2024"], "it")


@pytest.mark.parametrize("cv", [KFold(4, shuffle=True, random_state=1), TimeSeriesSplit(3, max_train_size=30), 3])
def test_any_splitter_gives_scikit_learns_scores_at_the_full_size(warehouse, cv):
    x, y = make_classification(120, random_state=0)
    warehouse.measure(x, y, GaussianNB(), cv=cv, sizes=[0.5, 1.0], jobs=1)
    assert last_scores(warehouse) == pytest.approx([cross_val_score(GaussianNB(), x, y, cv=cv).mean()])


@pytest.mark.parametrize("name", ["patient_id", "speaker", "USUBJID", "PATNO", "xq7"])
def test_a_repeated_identifier_that_gives_the_label_away_stops_the_run(warehouse, visits, name, capsys):
    visits = visits.rename(columns={"patient_id": name}).assign(outcome=visits["outcome"] ^ (visits.index % 20 == 0))
    with pytest.raises(LcwhError, match=f'`groups="{name}"`.*`ignore="{name}"`.*`keep="{name}"`'):
        warehouse.measure(visits, "outcome", GaussianNB())
    for cure in ("groups", "ignore", "keep"):
        warehouse.measure(visits, "outcome", GaussianNB(), **QUICK, **{cure: name}, source=cure)
    assert warehouse.query("from datasets order by source")["n_features"].tolist() == [3, 3, 4]
    assert " ".join(capsys.readouterr().err.split()).count("still on both sides") == 1


def test_ordinary_columns_raise_nothing(warehouse):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"age": rng.integers(18, 90, 3000), "city": rng.integers(45, size=3000), "shop_id": rng.integers(50, size=3000)}
    )
    frame["treatment_id"] = rng.integers(6, size=3000)
    by_city = frame["city"].map(dict(enumerate(rng.normal(size=45))))
    for labels in (frame["age"] * 1.0, by_city, frame["treatment_id"] + rng.normal(0, 3, 3000)):
        warehouse.measure(frame.assign(city="c" + frame["city"].astype(str)), labels, Ridge(), **QUICK)
    for name in ("digits", "wine", "breast_cancer"):
        warehouse.measure(name, None, GaussianNB(), **QUICK)
    assert len(warehouse.status()) == 6


def test_the_answer_says_when_a_learner_only_guesses(warehouse):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(500, 2)), np.arange(500) < 100
    said = text(warehouse.measure(x, y, LogisticRegression(), jobs=1))
    assert "Its 0.800 is no better than guessing the commonest class (0.800)" in said
    assert "overfitting" not in said
    assert "Guessing the commonest class scores 0.800." in text(
        warehouse.measure(x + 3 * y[:, None], y, GaussianNB(), **QUICK)
    )


@pytest.mark.parametrize(
    ("n_rows", "n_rare", "said"), [(40, 20, "only 8 rows,"), (400, 15, "only 3 rows of the rarest")]
)
def test_too_little_held_out_is_said(warehouse, n_rows, n_rare, said):
    x = np.random.default_rng(0).normal(size=(n_rows, 2))
    assert said in text(warehouse.measure(x, np.arange(n_rows) < n_rare, GaussianNB(), repeats=2, jobs=1))
    with pytest.raises(LcwhError, match=r"0\.002 of the .* gives too few rows"):
        warehouse.measure(x, np.arange(n_rows) < n_rare, GaussianNB(), sizes=[0.002, 1])


def test_one_command_to_the_decision(cli, visits, tmp_path):
    visits.to_csv(tmp_path / "visits.csv", index=False)
    result = cli(
        "measure", tmp_path / "visits.csv", "--label", "outcome", "--group", "patient_id", "--learner", "NearestMean",
        "--scale", "--target", 0.99, "--at", "5x", "--plot", tmp_path / "a.svg", "--format", "json", "--methods",
        "--jobs", 1, "--repeats", 3,
    )  # fmt: skip
    curve, told = json.loads(result.stdout)[0], " ".join(result.stderr.split())
    assert ([one["size_factor"] for one in curve["forecasts"]], curve["target"]["score"]) == ([2, 5, 10], 0.99)
    assert 'Numeric features: "a", "b", "c".' in told
    assert all(words in told for words in ("800 rows from 80 patients", "3 random splits", "were standardised"))
    assert (tmp_path / "a.svg").exists()


def test_scaling_equals_a_pipeline_that_scales(warehouse):
    warehouse.measure("wine", None, KNeighborsClassifier(), scale=True, **QUICK)
    warehouse.measure("wine", None, make_pipeline(StandardScaler(), KNeighborsClassifier()), **QUICK)
    scaled, piped = last_scores(warehouse)
    assert scaled == piped > 0.9


@pytest.mark.parametrize(
    "estimator",
    [
        GridSearchCV(
            make_pipeline(make_column_transformer((OneHotEncoder(), ["colour"]), ("passthrough", [2, 3])), SVC()),
            {"svc__C": [1, 10]},
            cv=2,
        ),
        make_pipeline(QuantileTransformer(n_quantiles=20), LogisticRegression()),
        LGBMClassifier(n_estimators=20, min_child_samples=3, verbose=-1),
    ],
    ids=["search", "quantiles", "lightgbm"],
)
def test_estimators_that_people_use_take_text_and_gaps(warehouse, mixed, estimator):
    warehouse.measure(*mixed, estimator, **QUICK)
    assert warehouse.query("from fit_failures").empty
    assert last_scores(warehouse)[0] > 0.8


def test_xgboost_takes_classes_by_any_name(warehouse, mixed):
    warehouse.measure(*mixed, pytest.importorskip("xgboost").XGBClassifier(n_estimators=5), metrics="auc", **QUICK)
    assert last_scores(warehouse)[0] > 0.9


def test_an_inner_group_splitter_gets_the_groups(warehouse, visits):
    search = GridSearchCV(LogisticRegression(), {"C": [0.1, 1]}, cv=GroupKFold(2))
    with pytest.raises(LcwhError, match="splits by groups inside"):
        warehouse.measure(visits, "outcome", search, ignore="patient_id")
    warehouse.measure(visits, "outcome", search, groups="patient_id", sizes=[300], repeats=2, jobs=1)
    assert warehouse.query("from fit_failures").empty


def test_a_precomputed_kernel_equals_the_built_in_one(warehouse):
    x, y = load_iris(return_X_y=True)
    with pytest.raises(LcwhError, match="square matrix"):
        warehouse.measure(x, y, SVC(kernel="precomputed"))
    warehouse.measure(rbf_kernel(x, gamma=0.5), y, SVC(kernel="precomputed"), **QUICK)
    warehouse.measure(x, y, SVC(gamma=0.5), **QUICK)
    precomputed, built_in = last_scores(warehouse)
    assert precomputed == built_in


def test_large_data_gets_few_repeats_unless_it_is_noisy_or_they_are_asked_for(warehouse, capsys):
    x, y = make_classification(20_000, flip_y=0.02, class_sep=2, random_state=0)
    calm = warehouse.measure(x, y, GaussianNB(), jobs=1)[0]
    assert (calm["sizes"], calm["repeat_counts"]) == ([500, 1000, 2000, 4000, 8000, 16_000], [3, 3, 3, 3, 2, 2])
    assert warehouse.measure(x, y, GaussianNB(), repeats=4, jobs=1)[0]["repeat_counts"] == [4] * 6
    rare = y * (np.arange(20_000) % 40 == 0)
    noisy, again = (warehouse.measure(x, rare, GaussianNB(), metrics="auc", jobs=1)[0] for _ in range(2))
    assert noisy["repeat_counts"][-1] > 2
    assert noisy == again
    assert capsys.readouterr().err.count("Training 0 models") == 2


@pytest.mark.parametrize(
    ("name", "options", "said"),
    [
        ("visits30", {"groups": "patient_id", "metrics": "auc"}, "More data still helps"),
        ("timed", {"time": "admit_date", "metrics": "auc"}, "Older rows hurt"),
        ("majority_only", {}, "no better than guessing the commonest class"),
        ("tiny_table", {}, "only 6 rows, too few to judge on"),
    ],
)
def test_published_tables(warehouse, name, options, said):
    label = "kind" if name == "tiny_table" else "outcome"
    learner = "RandomForestClassifier(n_estimators=20)" if name == "visits30" else "LogisticRegression"
    assert said in text(
        warehouse.measure(outside_file("cases", "tables", f"{name}.csv"), label, learner, jobs=1, **options)
    )
