import json

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.model_selection import learning_curve
from sklearn.naive_bayes import GaussianNB

from lcwh import LcwhError
from tests.ingest.support import brief
from tests.support import outside_file

# file: the options that it needs, its primary curve, and its number of curves where that is not the listed one
REAL_FILES = {
    "wide_folds.csv": ({"higher_is_better": True}, "true", None),
    "skll_summary.tsv": ({}, "learner = 'RandomForestRegressor' and metric like 'neg%' and split = 'test'", None),
    "sklearn_arrays.json": ({}, "is_primary", None),
    "long_folds_multimetric.csv": ({}, "is_primary and learner = 'Hybrid'", 10),
    "single_run_splits.csv": ({"higher_is_better": True}, "is_primary", None),
    "wide_ragged.json": ({}, "is_primary", None),
    "copied_repeats.csv": ({}, "is_primary", None),
    "long_seeds.csv": ({}, "learner = 'GPR'", None),
    "wandb_api_runs.csv": ({}, "is_primary", None),
    "step_curves_model_size.json": ({"size": "eval_steps"}, "is_primary and learner = 'large random'", 7),
}


@pytest.mark.parametrize("name", REAL_FILES)
def test_real_files_give_their_readings(load, warehouse, name):
    expected = next(
        row for row in json.loads(outside_file("inputs", "readings.json").read_text()) if row["file"] == name
    )
    options, primary, n_curves = REAL_FILES[name]
    if expected["expect"] == "ask":
        with pytest.raises(LcwhError, match=f"`{next(iter(options))}"):
            load(outside_file("inputs", name))
    assert len(load(outside_file("inputs", name), **options)) == (n_curves or expected["curves"])
    (curve,) = warehouse._store.records(f"from curves where {primary}")
    assert (curve["n_points"], curve["sizes"][-1]) == (expected["sizes"], expected["largest_size"])
    assert curve["scores"][-1] == pytest.approx(expected["mean_at_largest_size"])
    assert curve["repeat_counts"][0] == expected["repeats"]
    assert curve["higher_is_better"] is (expected["higher_is_better"] is not False)


def test_a_sheet_without_a_header_is_refused(load):
    with pytest.raises(LcwhError, match="header"):
        load(outside_file("inputs", "headerless.xlsx"))


@pytest.mark.parametrize(
    "content",
    [
        "train_size,accuracy\n500,0.5\n1000,0.853\n",
        "\ufeffMy results\r\n\r\n TRAIN SIZE ; Accuracy \r\n1.000;0,853\r\n;\r\n500 ; 0,5\r\n",
        'n_train,accuracy\n500,50%\n"1,000",85.3 %\n',
        "fraction\tnumSamples\taccuracy\n0.5\t0.5k\t0.5\n1\t1K\t0.853\n".encode("utf-16"),
        "# a note, with a comma\nsize|epoch|accuracy|é\n500|3|0.5|à\n\n1000|9|0.853|à\n".encode("cp1252"),
        "model,n,fold,accuracy\r\nsvm,500,1,0.5\n  \nSVM,1000,1,0.853\r\nsvm,1000,Mean,0.9\nTotal,1500,,1.353\n",
        '{"sizes": [500, 1000], "accuracy": [0.5, 0.853]}',
        '{"n": 500, "metrics": {"accuracy": 0.5}}\n{"n": 1000, "metrics": {"accuracy": 0.853}}\n',
        '{"size": {"0": 500, "1": 1000}, "accuracy": {"0": 0.5, "1": 0.853}}',
        '{"500": {"accuracy": 0.5}, "1000": {"accuracy": 0.853}}',
        "params.train_size,params.lr,metrics.accuracy\n500,0.1,0.5\nparams.train_size,params.lr,metrics.accuracy\n1000,0.1,0.853\n",
    ],
)
def test_one_curve_saved_in_many_ways(load, content):
    assert brief(load(content), "metric", "sizes", "scores") == [("accuracy", [500, 1000], [0.5, 0.853])]


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (
            "n,svm_acc,Forest_acc\n1,.1,.2\n2,.3,.4",
            {},
            [("Forest", "acc", "valid", [0.2, 0.4]), ("svm", "acc", "valid", [0.1, 0.3])],
        ),
        (
            "n,k-NN,svm\n1,1,2\n2,3,4",
            {"higher_is_better": False},
            [("k-NN", "score", "valid", [1, 3]), ("svm", "score", "valid", [2, 4])],
        ),
        ("model,10,20,40\nsvm,1,2,3", {"higher_is_better": True}, [("svm", "score", "valid", [1, 2, 3])]),
        ("n,split0_test_f1,split1_test_f1,mean_test_f1\n1,0,1,9\n2,1,1,9", {}, [("model", "f1", "test", [0.5, 1])]),
        ("n,key,value\n1,val_loss,3\n2,val_loss,2\n1,lr,5", {}, [("model", "loss", "valid", [3, 2])]),
        (
            '"","RMSE","Resample","Data","Training_Size"\n"1",4,"Fold1","Resampling",9\n"2",2,"Fold2","Resampling",9\n'
            '"3",1,NA,"Training",9\n',
            {},
            [("model", "rmse", "train", [1]), ("model", "rmse", "valid", [3])],
        ),
    ],
)
def test_layouts(load, content, options, expected):
    assert brief(load(content, **options), "learner", "metric", "split", "scores") == expected


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("n,fold,acc\n1,1,0.25\n1,2,0.75\n1,Avg.,0.5\n1,Std. Dev.,0.1", {}, [("model", "acc", "valid", [0.5])]),
        ("n,stat,acc\n1,mean,0.5\n1,std,0.1", {}, [("model", "acc", "valid", [0.5])]),
        ("n,mae,mae_err,mae_q25,rank_test_score\n1,3,1,2,1", {}, [("model", "mae", "valid", [3])]),
        ("n,Accuracy\n1,0.5 (0.02)", {}, [("model", "accuracy", "valid", [0.5])]),
        ("n,rf - val_acc,rf - val_acc__MIN\n1,0.5,0.4", {}, [("rf", "acc", "valid", [0.5])]),
        ("n,tr_acc,te_acc\n1,1,0.5", {}, [("model", "acc", "test", [0.5]), ("model", "acc", "train", [1])]),
        ('{"n_1": {"f1": [0, 1]}, "n_2": {"f1": [1, 1]}}', {}, [("model", "f1", "valid", [0.5, 1])]),
        (
            '{"7": {"1": {"f1": 0}, "2": {"f1": 1}}, "8": {"1": {"f1": 1}, "2": {"f1": 1}}}',
            {"size": "key 2", "repeat": "key 1"},
            [("model", "f1", "valid", [0.5, 1])],
        ),
    ],
)
def test_what_is_not_a_score_stays_out_of_the_curves(load, content, options, expected):
    assert brief(load(content, **options), "learner", "metric", "split", "scores") == expected


def test_a_merged_name_holds_for_all_its_rows(load, tmp_path):
    frame = pd.DataFrame({"model": ["a", "a", "b", "b"], "n": [1, 2, 1, 2], "auc": [0.1, 0.2, 0.3, 0.4]})
    frame.set_index(["model", "n"]).to_excel(tmp_path / "merged.xlsx")
    assert brief(load(tmp_path / "merged.xlsx"), "learner", "scores") == [("a", [0.1, 0.2]), ("b", [0.3, 0.4])]


def test_settings_become_labels_and_run_ids_repeats(load):
    rows = [f"r{n}{lr}{run},{n},{lr},0.{n}{run}" for n in (1, 2) for lr in (0.1, 0.5) for run in (1, 3)]
    curves = load("\n".join(["run_id,n,lr,auc", *rows]))
    assert brief(curves, "labels", "repeat_counts") == [('{"lr":"0.1"}', [2, 2]), ('{"lr":"0.5"}', [2, 2])]


def test_summaries_keep_their_spread(load):
    assert brief(load("n,auc_mean,auc_se,n_seeds\n1,0.5,0.25,4"), "std_scores", "repeat_counts") == [([0.5], [4])]
    assert brief(load("n,auc\n1,0.5 ± 0.25"), "scores", "std_scores", "repeat_counts") == [([0.5], [0.25], [None])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("n_train,train_size,auc\n1,5,.5\n2,9,.6", "`size`"),
        ("n,widgets\n1,.5\n2,.6", "`higher_is_better=True`"),
        ("n,auc\n1,.5\n1,.6\n2,.7", '`repeat="row"`'),
        ("Title\nn,auc\n1,.5\n\n2,n/a yet\n3,.6", 'given.csv, line 5: "n/a yet" in column "auc"'),
        ("n,auc\n1,.5\n2,1e200", 'line 3: "1e200"'),
        ("n,auc\n1,.5\n-2,.6", 'line 3: "-2"'),
        ("n,auc\n1,.5\n,.6\n3,.7", "line 3: the empty cell"),
        ("n,seed,auc\n1,1,.5\n2,.6\n3,1,.7\n4,1,.7", "line 3"),
        ("n,auc\n500,0.5\n1.000,0.6", "thousands"),
        ("model,n,auc\nsvm,1,.5\n,2,.6", "line 3: the empty cell"),
        ('{"7": {"1": {"f1": 0}, "2": {"f1": 1}}, "8": {"1": {"f1": 1}, "2": {"f1": 1}}}', "`size`"),
        ("n,auc\n", "no rows"),
        ("", "no rows"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(load, content, message):
    with pytest.raises(LcwhError, match=message):
        load(content)


def test_the_reading_and_missing_scores_are_reported(load, capsys):
    load("n,seed,mae,note\n1,1,3,x\n1,2,NA,x\n2,1,,x\n2,2,1,x")
    shown = capsys.readouterr().err
    assert all(text in shown for text in ("mae: lower is better", '"seed"', "2 missing scores", '"note"'))


def test_names_stay_text(load):
    names = ["'; drop table sources; --", 'say "hi", twice', "決定木", "007", "None"]
    frame = pd.DataFrame({"model": names * 2, "n": [1] * 5 + [2] * 5, "f1": 0.5})
    assert [curve["learner"] for curve in load(frame.to_csv(index=False))] == sorted(names)


def test_frames_and_binary_formats(load, tmp_path):
    frame = pd.DataFrame({"train_size": [10, 20, 10, 20], "seed": [1, 1, 2, 2], "r2": [-1, 0.5, 0, 1]})
    frame.to_parquet(tmp_path / "a[1].parquet")
    frame.to_excel(tmp_path / "a.xlsx", startrow=2, startcol=1, index=False)
    np.savez(tmp_path / "a.npz", train_sizes=[10, 20], r2=[[-1, 0], [0.5, 1]])
    objects = [frame, frame.set_index("train_size"), pl.from_pandas(frame), pa.table(frame), duckdb.from_df(frame)]
    for content in [*objects, *tmp_path.glob("a*")]:
        assert brief(load(content), "metric", "sizes", "scores") == [("r2", [10, 20], [-0.5, 0.75])]


def test_scikit_learns_tuple(load):
    result = learning_curve(
        GaussianNB(), *load_iris(return_X_y=True), scoring="neg_log_loss", shuffle=True, random_state=0
    )
    test, train = load(result)
    assert (test["is_primary"], test["higher_is_better"], train["split"]) == (True, True, "train")
    assert test["scores"] == pytest.approx(result[2].mean(axis=1))


@pytest.mark.parametrize(
    ("stems", "expected"),
    [(("svm", "tree"), [("svm", [1, 1]), ("tree", [1, 1])]), (("seed_1", "seed_2"), [("model", [2, 2])])],
)
def test_files_of_a_folder_are_learners_or_repeats(load, tmp_path, stems, expected):
    (tmp_path / "runs").mkdir()
    for index, stem in enumerate(stems):
        (tmp_path / "runs" / f"{stem}.csv").write_text(f"n,auc\n1,0.{index}\n2,0.{index + 5}\n")
    for path in (tmp_path / "runs", tmp_path / "runs" / "*.csv"):
        assert brief(load(path), "learner", "repeat_counts") == expected


def test_stdin(cli):
    cli("ingest", "-", input="n,auc\n1,0.5\n2,0.6\n")
    assert cli.rows("select source, scores from curves") == [{"source": "stdin", "scores": [0.5, 0.6]}]


def test_another_file_of_the_same_name_does_not_replace_a_source(small, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "runs.csv").write_text("n,auc\n1,0.5\n")
    with pytest.raises(LcwhError, match="`source`"):
        small.ingest(tmp_path / "other" / "runs.csv")
    assert len(small.query("from observations")) == 20


@given(
    st.lists(st.integers(1, 10**7), min_size=3, max_size=5, unique=True).map(sorted),
    st.integers(0, 10**6),
    st.sampled_from(["long", "folds", "records", "arrays"]),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ","), ("|", ".")]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["", "Results\n\n"]),
)
def test_any_layout_and_dialect_reads_back_equal(load, warehouse, sizes, seed, layout, dialect, encoding, title):
    scores = np.random.default_rng(seed).uniform(0, 50, (len(sizes), 3)).round(5)
    wide = pd.DataFrame(scores, pd.Index(sizes, name="Train Size")).rename(columns="mae_fold_{}".format)
    long = pd.DataFrame({"n": np.repeat(sizes, 3), "fold": [0, 1, 2] * len(sizes), "mae": scores.ravel()})
    options = {"sep": dialect[0], "decimal": dialect[1]}
    text = {
        "long": title + long.sample(frac=1, random_state=seed).to_csv(index=False, **options),
        "folds": title + wide.to_csv(**options),
        "records": long.to_json(orient="records", lines=bool(title)),
        "arrays": json.dumps({"sizes": sizes, "mae": scores.tolist()}),
    }[layout]
    load(text.encode(encoding))
    stored = warehouse.query("select train_size, repeat, score from observations order by all")
    np.testing.assert_array_equal(stored, long)


PIECES = [
    b"n",
    b"auc",
    b"seed",
    b",",
    b";",
    b"\n",
    b"\r",
    b'"',
    b"1",
    b"0.5",
    b"{",
    b"[",
    b"}",
    b"]",
    b":",
    b"\xff",
    b" ",
]


@given(
    st.sampled_from([b"", b"n,auc\n1,", b'{"n": [1, 2], "auc": ', b"PAR1", b"PK\x03\x04"]),
    st.binary(max_size=30) | st.lists(st.sampled_from(PIECES)).map(b"".join),
)
def test_arbitrary_bytes_give_curves_or_a_clear_error(load, start, rest):
    try:
        outcome = load(start + rest)
    except LcwhError as error:
        outcome = "given.csv" in str(error)
    assert outcome
