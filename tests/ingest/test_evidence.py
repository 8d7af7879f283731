"""Columns get their parts from their values as well as their names."""

import json
import re
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

from lcwh import LcwhError
from lcwh.measure.data import data_from
from lcwh.metrics import metric_of
from tests.ingest.support import brief


@pytest.mark.parametrize(
    ("content", "sizes"),
    [
        ("n_molecules,auc\n30,.5\n90,.6\n270,.7", [30, 90, 270]),
        ("budget,id,auc\n30,1,.5\n90,2,.6\n270,3,.7", [30, 90, 270]),
        ("kept,n,auc\n0.25,800,.5\n0.5,800,.6\n1,800,.7", [0.25, 0.5, 1]),
        ("shots_per_class,epochs,auc\n1,30,.5\n5,30,.6", [1, 5]),
        ("fraction,n_per_class,auc\n0.5,6,.5\n1,12,.6", [6, 12]),
        ("n_scans,epochs,auc\n30,90,.5\n90,30,.6\n270,10,.7", [30, 90, 270]),
        ("epoch,n_hits,auc\n1,30,.5\n2,90,.6\n3,270,.7", [1, 2, 3]),
    ],
)
def test_the_size_is_the_column_that_behaves_like_one(load, content, sizes):
    assert brief(load(content), "sizes") == [(sizes,)]


def test_a_size_that_only_its_values_show_is_announced(load, capsys):
    load("budget,auc\n30,.5\n90,.6\n270,.7")
    assert '"budget" is taken as the training size' in capsys.readouterr().err


@pytest.mark.parametrize(
    "content", ["max_depth,auc\n2,.5\n4,.6\n8,.7", "row,auc\n1,.5\n2,.6\n3,.7", "epochs,auc\n30,.5\n30,.6\n30,.7"]
)
def test_a_setting_a_counter_and_a_constant_are_no_sizes(load, content):
    with pytest.raises(LcwhError, match="no column is clearly the training size"):
        load(content)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("site,n,mae\n1,10,9\n1,20,8\n2,12,4\n2,24,3", [[9, 8], [4, 3]]),
        ("site,n,mae\n1,10,9\n2,12,4\n1,20,8\n2,24,3\n1,40,7\n2,48,2", [[9, 8, 7], [4, 3, 2]]),
        ("lr,n,mae\n0.1,10,9\n0.1,20,8\n0.2,40,4\n0.2,80,3", [[9, 8], [4, 3]]),
        ("max_depth,n,mae\n3,10,9\n3,20,8\n5,10,4\n5,20,3", [[9, 8], [4, 3]]),
        ("max_depth,n,mae\n3,10,9\n3,20,8\n,10,4\n,20,3", [[9, 8], [4, 3]]),
        ("loss_weight,n,mae\n3,10,9\n3,20,8\n5,10,4\n5,20,3", [[9, 8], [4, 3]]),
        ("aug,k,n,mae\nflip,1,10,9\nFlip,1.0,20,8\nflip,2,10,4\nflip,2.0,20,3", [[9, 8], [4, 3]]),
        ("run_id,version,n,mae\na,v1,10,9\nb,v1,20,8\nc,v2,10,4\nd,v2,20,3", [[9, 8], [4, 3]]),
        # These only change along one curve.
        ("k,n,mae\n3,10,9\n5,20,8\n3,30,7\n5,40,6\n3,50,5\n5,60,4", [[9, 8, 7, 6, 5, 4]]),
        ("support,n,mae\n3,10,9\n3,20,8\n4,40,4\n4,80,3", [[9, 8, 4, 3]]),
        ("batch_size,n,mae\n8,10,9\n8,20,8\n32,40,4\n32,80,3", [[9, 8, 4, 3]]),
        ("lr,epoch,mae\n0.1,1,9\n0.1,2,8\n0.01,3,4\n0.01,4,3", [[9, 8, 4, 3]]),
        ("note,n,mae\n,10,9\nrerun,20,8\n,40,4\nrerun,80,3", [[9, 8, 4, 3]]),
    ],
)
def test_a_column_is_a_label_if_it_splits_the_rows_into_curves(load, content, expected):
    assert [curve["scores"] for curve in load(content)] == expected


def test_a_setting_is_no_learner_among_scores_of_unknown_name(load):
    curves = load("n,lr,widgets\n1,0.1,5\n2,0.1,6\n1,0.2,7\n2,0.2,8", higher_is_better=True)
    assert brief(curves, "labels", "scores") == [('{"lr":"0.1"}', [5, 6]), ('{"lr":"0.2"}', [7, 8])]


def test_a_setting_that_forms_no_curves_but_differs_among_repeats_is_named(load, capsys):
    load("n,seed,params.lr,auc\n1,1,0.3,.5\n1,2,0.4,.6\n2,1,0.5,.6\n2,2,0.6,.7")
    assert 'The repeats of a size differ in "params.lr"' in capsys.readouterr().err


def test_one_record_files_of_two_settings_are_two_curves(load, folder):
    records = [{"lr": lr, "n": n, "auc": n / 100} for lr, n in [(0.1, 10), (0.1, 20), (0.001, 40), (0.001, 80)]]
    curves = load(folder({f"{name}.json": json.dumps(one) for name, one in zip("abcd", records, strict=True)}))
    assert brief(curves, "labels", "sizes") == [('{"lr":"0.001"}', [40, 80]), ('{"lr":"0.1"}', [10, 20])]


@pytest.mark.parametrize(
    ("column", "expected"),
    [("C", [("given", '{"c":"1"}'), ("given", '{"c":"2"}')]), ("n_features", [("a", "{}"), ("b", "{}")])],
)
def test_a_setting_outranks_the_files_names_and_a_description_of_the_data_does_not(load, folder, column, expected):
    files = {f"{name}.csv": f"model,{column},n,auc\nsvm,{c},1,.5\nsvm,{c},2,.6" for name, c in (("a", 1), ("b", 2))}
    assert brief(load(folder(files)), "dataset", "labels") == expected


def test_a_file_with_a_further_fold_adds_a_repeat(load, folder):
    files = {"a.csv": "size,fold_1_f1,fold_2_f1\n1,0,0.5\n2,1,1", "b.csv": "size,fold_3_f1\n1,1\n2,1"}
    assert brief(load(folder(files)), "learner", "scores", "repeat_counts") == [("model", [0.5, 1], [3, 3])]


def test_files_named_by_learner_and_seed_are_repeats_of_each_learner(load, folder):
    files = {f"{name}_seed{seed}.csv": f"n,auc\n1,{seed}\n2,1" for name in ("ours", "theirs") for seed in (0, 1)}
    assert brief(load(folder(files)), "learner", "scores") == [("ours", [0.5, 1]), ("theirs", [0.5, 1])]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            {f"{name}_{n}": {"n": n, "f1": f1} for name in ("big", "wee") for n, f1 in ((50, 0.5), (500, 0.75))},
            [("big", "f1", [0.5, 0.75]), ("wee", "f1", [0.5, 0.75])],
        ),
        (
            {
                "sizes": [1, 2],
                "models": {name: [{"size": n, "f1": [0, 1, n / 4 - 1]} for n in (4, 8)] for name in "ab"},
            },
            [("a", "f1", [1 / 3, 2 / 3]), ("b", "f1", [1 / 3, 2 / 3])],
        ),
        ("n,knn_rmse_cm,gp_rmse_cm\n1,4,3\n2,2,1", [("gp", "rmse_cm", [3, 1]), ("knn", "rmse_cm", [4, 2])]),
        ([{"n": n, "f1_mean": 9, "f1s": [0, n]} for n in (1, 2)], [("model", "f1", [0.5, 1])]),
        ("run,n,f1\nplain,1,0\nplain,2,1\nmixup,1,1\nmixup,2,1", [("mixup", "f1", [1, 1]), ("plain", "f1", [0, 1])]),
        ("run,n,f1\nodd-owl,1,0\nshy-elk,1,1\nred-ant,2,1", [("model", "f1", [0.5, 1])]),
        ('n, model, f1,\n1, "svm, rbf", 0,\n2, "svm, rbf", 1,', [("svm, rbf", "f1", [0, 1])]),
        ("run,n,f1\nr1,1,0\nr1,2,1\nr2,1,1\nr2,2,1", [("model", "f1", [0.5, 1])]),
    ],
)
def test_learners_are_found_under_their_own_names(load, content, expected):
    assert brief(load(content), "learner", "metric", "scores") == expected


def test_intervals_names_and_notes_beside_a_score_are_no_repeats_and_no_scores(load):
    point = {"folds": ["F1", "F2", "F3"], "mae": {"mean": 2, "std": 1, "n": 3}, "mae_ci_95": [1, 3]}
    content = {"folds": {"F1": {"start": "2025-01-13", "days": 30}}, "curve": {"10": point, "20": point}}
    assert brief(load(content), "metric", "std_scores", "repeat_counts") == [("mae", [1, 1], [3, 3])]


@pytest.mark.parametrize("name", ["timesteps", "episode", "num_updates"])
def test_a_count_of_training_time_is_no_data_size(load, name):
    assert brief(load(f"{name},reward\n100,1\n200,2\n400,3"), "axis") == [("steps",)]


def test_each_held_out_split_of_the_leading_metric_is_primary(load):
    curves = load("n,split,r2,mae\n1,scaffold,.1,3\n1,random,.2,2\n1,train,.9,1")
    assert [(one["metric"], one["split"]) for one in curves if one["is_primary"]] == [
        ("r2", "random"),
        ("r2", "scaffold"),
    ]


@pytest.mark.parametrize(
    ("name", "higher_is_better"),
    [
        ("default_risk_auc", True),
        ("auc_default_risk", True),
        ("focal_loss_accuracy", True),
        ("accuracy_at_lowest_loss", True),
        ("brier_skill_score", True),
        ("dice_loss", False),
        ("loss_dice", False),
        ("error_top1", False),
        ("brier_score", False),
        ("rel_L2", False),
        ("accuracy_focal_loss", None),
    ],
)
def test_a_name_with_words_of_both_directions_goes_by_its_head_word(name, higher_is_better):
    assert getattr(metric_of(name), "higher_is_better", None) is higher_is_better


@pytest.mark.parametrize(
    "content",
    ["n,train_score,test_score\n1,.99,.9\n2,.95,.8\n3,.9,.7", "n,score\n1,.5\n2,.9\n3,.45", "n,auc\n1,.9\n2,.8\n3,.7"],
)
def test_a_curve_that_gets_worse_loads_where_nothing_puts_its_direction_in_doubt(load, content):
    assert all(curve["higher_is_better"] for curve in load(content))


# Each file that is refused, and every cure that its message names, with the number of curves that the cure gives.
CURES = {
    "x,y2,auc\n10,5,.5\n20,50,.6\n40,500,.7": [({"size": "x"}, 1)],
    "n_train,train_size,auc\n1,5,.5\n2,9,.6": [({"size": "n_train"}, 1)],
    "n,a,b\n1,1,2\n2,3,4": [({"higher_is_better": True}, 2), ({"higher_is_better": False, "score": "a"}, 1)],
    "n,accuracy_focal_loss\n1,.5\n2,.6": [
        ({"higher_is_better": True, "score": "2"}, 1),
        ({"higher_is_better": False}, 1),
    ],
    "n,score\n1,9\n2,7\n3,6": [({"higher_is_better": True}, 1), ({"higher_is_better": False}, 1)],
    "n,train_score,test_score\n1,1,9\n2,3,7\n3,4,6": [
        ({"higher_is_better": True}, 2),
        ({"higher_is_better": False}, 2),
    ],
    "n,metric,value\n1,widgets,1\n2,widgets,2": [({"higher_is_better": True}, 1), ({"higher_is_better": False}, 1)],
    "n,auc\n1,.5\n1,.6": [({"repeat": "row"}, 1)],
    "n,seed,auc\n1,1,.5\n1,1,.6\n2,1,.6\n1,2,.5\n2,2,.7": [({"repeat": "row"}, 1)],
    "n,seed,pid,auc\n1,1,71,.5\n1,1,72,.6\n2,1,73,.7": [
        ({"repeat": ["seed", "pid"]}, 1),
        ({"learner": "pid"}, 3),
        ({"repeat": "row"}, 1),
    ],
    "n,x,auc\n9,0.1,.5\n9,0.2,.6": [
        ({"size": "x"}, 1),
        ({"repeat": "x"}, 1),
        ({"learner": "x"}, 2),
        ({"repeat": "row"}, 1),
    ],
    "n,val_auc,dev_auc\n1,.5,.6\n2,.6,.7": [({"score": "val_auc"}, 1)],
    "n,iteration,auc\n1,1,.5\n1,2,.6\n2,1,.7\n2,2,.8": [({"repeat": "iteration"}, 1), ({"epoch": "best"}, 1)],
}


@pytest.mark.parametrize("content", CURES)
def test_every_cure_that_a_message_names_works(load, content):
    with pytest.raises(LcwhError) as refusal:
        load(content)
    named = set(re.findall(r"`(\w+)(?:=([^`]+))?`", str(refusal.value)))
    tried = {
        (name, json.dumps(one) if isinstance(one, str) else str(one))
        for options, _ in CURES[content]
        for name, value in options.items()
        for one in (value if isinstance(value, list) else [value])
    }
    assert {name for name, _ in named} == {name for name, _ in tried}
    assert {(name, value) for name, value in named if value} <= tried
    for options, n_curves in CURES[content]:
        assert len(load(content, **options)) == n_curves


def test_the_cure_for_a_skipped_column_loads_it(load, capsys):
    content = "n,auc,widgets\n1,.5,3\n2,.6,4"
    load(content)
    assert 'Skipped "widgets": its direction is unknown. To load it, give `score` and' in capsys.readouterr().err
    curves = load(content, score=["auc", "widgets"], higher_is_better=False)
    assert brief(curves, "metric", "higher_is_better") == [("auc", True), ("widgets", False)]


@pytest.mark.parametrize(
    ("name", "encoding"), [("β-VAE", "utf-8"), ("한국어", "utf-8-sig"), ("决策树", "utf-16"), ("forêt", "cp1252")]
)
def test_names_survive_their_encoding(load, name, encoding):
    assert brief(load(f"model,n,auc\n{name},1,.5\n".encode(encoding)), "learner") == [(name,)]


def test_a_size_that_lost_all_its_scores_is_named(load, capsys):
    assert brief(load("n,seed,mae\n5,1,inf\n5,2,#NUM!\n9,1,2\n9,2,"), "sizes") == [([9],)]
    shown = capsys.readouterr().err
    assert all(text in shown for text in ("Size 5 lost all its scores", "1 infinite score", "2 missing scores"))


def test_a_hidden_sheet_is_passed_over(load, tmp_path):
    book = openpyxl.Workbook()
    for sheet, score in ((book.active, 0.5), (book.create_sheet("old"), 0.25)):
        sheet.append(["n", "auc"])
        sheet.append([1, score])
    book["old"].sheet_state = "hidden"
    book.save(tmp_path / "book.xlsx")
    assert brief(load(tmp_path / "book.xlsx"), "learner", "scores") == [("model", [0.5])]


def test_many_spare_columns_get_one_notice_and_hide_no_label(load, capsys):
    table = pd.DataFrame(np.random.default_rng(0).random((20, 300))).add_prefix("extra_")
    table = table.assign(n=[*range(1, 11)] * 2, auc=0.5, lr=[0.1] * 10 + [0.2] * 10)
    assert brief(load(table.to_csv(index=False)), "labels") == [('{"lr":"0.1"}',), ('{"lr":"0.2"}',)]
    assert capsys.readouterr().err.count("Skipped") == 1


def test_a_table_to_train_on_keeps_the_case_of_its_classes(tmp_path):
    (tmp_path / "letters.csv").write_text("width,letter\n1,a\n2,A\n3,a")
    assert data_from(tmp_path / "letters.csv", "letter", None).labels.tolist() == ["a", "A", "a"]


def test_diagnosing_a_small_csv_imports_no_heavy_reader(small_file):
    check = (
        "import lcwh, sys; lcwh.diagnose(sys.argv[1]); print({'pandas', 'mlflow', 'tensorboard'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", check, small_file], text=True) == "set()\n"
