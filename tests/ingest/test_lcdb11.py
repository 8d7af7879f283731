import json
import sys

import numpy as np
import pytest

from lcwh.errors import LcwhError
from lcwh.ingest.lcdb11 import hdf5, lcdb11_source
from tests.support import outside_file

h5py = pytest.importorskip("h5py")

SHAPE = (3, 2, 5, 5, 6, 3, 3, 2)
LISTS = {"dataset_ids": [3, 61, 1590], "learners": ["SVC_rbf", "sklearn.linear_model.SGDClassifier"]}


def scores_of(shape=SHAPE):
    return np.random.default_rng(0).random(shape)


def write(path, scores, key="error rate", lists=LISTS, **options):
    with h5py.File(path, "w") as file:
        file.create_dataset(key, data=scores, **options)
        file.update(lists)
    return path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "scores.hdf5"


@pytest.fixture
def load(warehouse):
    def ingest(path, **options):
        warehouse.ingest("lcdb11", path, analyses=["monotonicity"], **options)
        return warehouse.query

    return ingest


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "explorer"
    (folder / "er").mkdir(parents=True)
    (folder / "meta.json").write_text(json.dumps({"learners": ["it's"], "anchors": [16, 18, 20]}))
    (folder / "names.json").write_text('{"61": "iris"}')
    means = [[0.1, 0.4, 0.5], [None] * 3, [0.1, 0.2, 0.3]]
    (folder / "er" / "61.json").write_text(json.dumps([[means, [[0.01] * 3] * 3]]))
    return folder


@pytest.mark.parametrize(
    ("options", "variant", "chunks"),
    [
        ({}, (0, 0), None),
        ({"scaling": "minmax"}, (1, 0), (2, 1, 1, 5, 3, 3, 1, 1)),
        ({"scaling": "standard", "leakage": True}, (2, 1), SHAPE),
    ],
)
def test_every_score_lands_at_its_place_whatever_the_slices(load, path, monkeypatch, options, variant, chunks):
    monkeypatch.setattr(hdf5, "_SLICE_BYTES", 50_000)
    scores = scores_of()
    rows = load(write(path, scores, chunks=chunks), **options)("from observations")
    place = (
        rows.dataset.map(["3", "61", "1590"].index),
        rows.learner.map(["SVC_rbf", "SGDClassifier"].index),
        rows.outer_seed,
        rows.inner_seed,
        rows.train_size.map([16, 18, 20, 21, 23, 25].index),
        rows.split.map(["train", "valid", "test"].index),
    )
    assert len(rows) == scores.size // 6
    assert rows.score.tolist() == scores[(*place, *variant)].tolist()


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("error rate", ["error_rate", False, 1]),
        ("AUC", ["auc", True, 1]),
        ("f1", ["f1", True, 1]),
        ("log-loss", ["logloss", False, -1]),
    ],
)
def test_each_metric_has_its_direction_and_range(load, path, key, expected):
    rows = load(write(path, scores_of(), key))(
        "select distinct metric, higher_is_better, coalesce(max_possible_score, -1), split"
        " from stored_curves where is_primary"
    )
    assert rows.to_numpy().tolist() == [[*expected, "valid"]]


def test_absent_scores_leave_gaps_and_absent_learners_leave_no_curve(load, path, capsys):
    scores = scores_of()
    scores[1:] = scores[0, 1] = scores[0, 0, :, :, 2] = np.nan
    scores[0, 0, 0, 0, 0] = np.inf
    rows = load(write(path, scores))("from curve_points where is_primary order by train_size")
    assert rows.train_size.tolist() == [16, 18, 21, 23, 25]
    assert rows.n_repeats.tolist() == [24, 25, 25, 25, 25]
    assert "3 infinite scores" in capsys.readouterr().err


@pytest.mark.parametrize("last_axes", [(), (1,), (1, 1)])
def test_a_lone_learner_with_short_axes_is_named_after_the_file(load, tmp_path, last_axes):
    (tmp_path / "datasets_CC18_ids.csv").write_text("\ufeffindex,ids\n0,7\n1,9\n", encoding="utf-8")
    path = write(tmp_path / "ER_catboost.hdf5", scores_of((2, 1, 5, 5, 4, 3, *last_axes)), lists={})
    rows = load(path)("select dataset, learner from curves where is_primary order by all")
    assert rows.to_numpy().tolist() == [["7", "CatBoost"], ["9", "CatBoost"]]
    for options in ({"scaling": "minmax"}, {"leakage": True}):
        with pytest.raises(LcwhError, match=f"no scores for `{next(iter(options))}"):
            lcdb11_source(path, **options)


def test_72_datasets_take_the_cc18_ids_from_the_metadata_folder(load, path):
    write(path, scores_of((72, 24, 1, 1, 2, 3, 1, 1)), lists={})
    rows = load(path, metadata=outside_file("reference", "lcdb11"))("from curves where is_primary")
    assert len(rows) == 72 * 24
    assert {"3", "41027"} <= set(rows.dataset)
    assert {"SVC_linear", "DummyClassifier"} <= set(rows.learner)


def test_the_metadata_folder_names_the_axes_by_the_list_of_matching_length(load, path, tmp_path):
    metadata = tmp_path / "lists"
    metadata.mkdir()
    tables = {
        "datasets_CC18_ids.csv": "index,datasets_CC18_ids\n0,70\n1,50\n",
        "datasets_FULL_ids.csv": "index,datasets_FULL_ids\n0,10\n1,50\n2,70\n",
        "learner_zoo.csv": "index,learner_full,learner\n0,SVC_poly,Poly\n1,sklearn.dummy.DummyClassifier,Dummy\n",
        "learner_zoo_mixNB.csv": "index,learner_zoo_mixNB\n0,first\n1,second\n",
    }
    for name, text in tables.items():
        (metadata / name).write_text(text, encoding="utf-8-sig")
    for ids in (["70", "50"], ["10", "50", "70"]):
        scores = scores_of((len(ids), 2, 1, 1, 2, 3, 1, 1))
        rows = load(write(path, scores, lists={}), metadata=metadata)("from curves where is_primary")
        assert {(row.dataset, row.learner): list(row.scores) for row in rows.itertuples()} == {
            (dataset, learner): scores[i, j, 0, 0, :, 1, 0, 0].tolist()
            for i, dataset in enumerate(ids)
            for j, learner in enumerate(["SVC_poly", "DummyClassifier"])
        }


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ({"scores": np.zeros((3, 2, 5))}, r"shape \(3, 2, 5\)"),
        ({"key": "accuracy"}, "no array named"),
        ({"lists": {}}, "`metadata`"),
        ({"lists": LISTS | {"dataset_ids": [1, 2]}}, "lists 2 entries"),
        ({"lists": LISTS | {"dataset_ids": [1, 2, 2]}}, '"2" twice'),
        ({"scores": np.full(SHAPE, np.nan)}, "no scores"),
    ],
)
def test_a_wrong_file_is_refused_with_the_cause(load, path, contents, message):
    with pytest.raises(LcwhError, match=message):
        load(write(path, **{"scores": scores_of()} | contents))


def test_a_missing_path_another_format_and_a_missing_h5py_are_named(path, monkeypatch):
    with pytest.raises(LcwhError, match="does not exist"):
        lcdb11_source(path)
    path.write_text("text")
    with pytest.raises(LcwhError, match="cannot be read as HDF5"):
        lcdb11_source(path)
    monkeypatch.setitem(sys.modules, "h5py", None)
    with pytest.raises(LcwhError, match=r'pip install "\.\[hdf5\]"'):
        lcdb11_source(path)


def test_the_explorer_gives_means_and_standard_errors_with_no_repeats(load, folder):
    query = load(folder)
    rows = query("from curve_points where is_primary order by train_size")
    assert rows[["dataset_name", "learner", "train_size", "mean_score"]].to_numpy().tolist() == [
        ["iris", "it's", 16, 0.4],
        ["iris", "it's", 20, 0.2],
    ]
    assert rows["standard_error"].tolist() == pytest.approx([0.01, 0.01])
    assert query("from observations")["repeat"].isna().all()


@pytest.mark.parametrize("text", ["[[1, 2]]", "[[1], [1, 2]]", "{}", "[["])
def test_a_bad_explorer_file_is_named(load, folder, text):
    (folder / "er" / "3.json").write_text(text)
    with pytest.raises(LcwhError, match=r"3\.json"):
        load(folder)


def test_the_explorer_has_no_scaling_axis(folder):
    with pytest.raises(LcwhError, match="apply to HDF5"):
        lcdb11_source(folder, scaling="standard")


def test_an_explorer_folder_keeps_datasets_learners_and_splits_apart(load, folder):
    learners, splits = ["SVC_linear", "DecisionTreeClassifier"], ["train", "valid", "test"]
    (folder / "meta.json").write_text(json.dumps({"learners": ["SVM_Linear", "Decision Tree"]}))
    expected = {}
    # Without anchors, the sizes are LCDB 1.1's 137. A dataset's curves end where its rows do.
    for dataset, n_sizes in {"61": 3, "1000": 5}.items():
        table = np.full((2, 2, 137, 3), None)
        table[:, :, :n_sizes] = scores_of((2, 2, n_sizes, 3))
        (folder / "er" / f"{dataset}.json").write_text(json.dumps(table.tolist()))
        for i, j in np.ndindex(2, 3):
            expected[dataset, learners[i], splits[j]] = list(
                zip([16, 18, 20, 21, 23][:n_sizes], table[i, 0, :n_sizes, j], strict=True)
            )
    rows = load(folder)("from curves")
    assert {
        (row.dataset, row.learner, row.split): list(zip(row.sizes, row.scores, strict=True))
        for row in rows.itertuples()
    } == expected


def test_the_real_explorer_sample_loads(load):
    rows = load(outside_file("reference", "lcdb11"))("from curves where is_primary and learner = 'SVC_linear'")
    curves = rows[rows.dataset.isin(["3", "61", "1590"])].set_index("dataset_name")
    assert set(curves.index) == {"kr-vs-kp", "iris", "adult"}
    assert list(curves.scores["kr-vs-kp"][:2]) == [0.3043, 0.3001]
    assert curves.n_points["iris"] == 24


@pytest.mark.parametrize(
    ("name", "learners"),
    [("LCDB11_ER_265_tabpfn", ["TabPFNv2"]), ("LCDB11_ER_265_4mixNB", ["mixA", "mixB", "mixC", "mixD"])],
)
def test_the_further_files_name_their_learners(load, tmp_path, name, learners):
    (tmp_path / "learner_zoo.csv").write_text("index,learner_full\n0,SVC_poly\n1,SVC_rbf\n")
    (tmp_path / "learner_zoo_mixNB.csv").write_text("index,learner_zoo_mixNB\n0,mixA\n1,mixB\n2,mixC\n3,mixD\n")
    path = write(tmp_path / f"{name}.hdf5", scores_of((1, len(learners), 1, 2, 2, 3, 3, 1)), lists={"dataset_ids": [3]})
    assert load(path)("select distinct learner from curves order by 1")["learner"].tolist() == learners


def test_a_split_without_scores_has_no_curve(load, path):
    scores = scores_of()
    scores[:, :, :, :, :, 0] = np.nan
    assert set(load(write(path, scores, "AUC"))("from curves")["split"]) == {"valid", "test"}


def test_datasets_get_their_names_and_meta_features(load, path):
    lists = LISTS | {"dataset_ids": [179, 1590, 15]}
    rows = load(write(path, scores_of(), lists=lists))(
        "select distinct dataset_name, n_instances, n_features, n_classes from curves natural join datasets order by 1"
    )
    assert rows.to_numpy().tolist() == [
        ["adult (1590)", 48842, 15, 2],
        ["adult (179)", 48842, 15, 2],
        ["breast-w", 699, 10, 2],
    ]
