"""Small files in the shapes that people save their curves in."""

import json
from typing import NamedTuple

import openpyxl
import pytest

from lcwh import LcwhError


class Shape(NamedTuple):
    text: str
    n_curves: int
    # The condition that picks one curve, and its {size: (mean, number of repeats)}.
    where: str
    points: dict
    higher_is_better: bool = True
    # The one option without which the file is refused.
    needs: dict | None = None


SHAPES = {
    "unnamed_folds.csv": Shape(
        ",0,1,2\n40,0.5,0.6,0.7\n80,0.7,0.7,0.76\n900,0.8,0.82,0.87\n",
        n_curves=1,
        where="true",
        points={40: (0.6, 3), 80: (0.72, 3), 900: (0.83, 3)},
        needs={"higher_is_better": True},
    ),
    "skll.tsv": Shape(
        "featureset_name\tlearner_name\tmetric\ttrain_set_name\ttraining_set_size\ttrain_score_mean\ttest_score_mean"
        "\ttrain_score_std\ttest_score_std\tscikit_learn_version\tversion\n"
        "rents\tSVR\tr2\ttrain\t30\t0.9\t0.4\t0.02\t0.1\t1.4.2\t5.0\n"
        "rents\tSVR\tr2\ttrain\t90\t0.8\t0.6\t0.01\t0.05\t1.4.2\t5.0\n"
        "rents\tSVR\tneg_mean_squared_error\ttrain\t30\t-2\t-12\t0.3\t2\t1.4.2\t5.0\n"
        "rents\tSVR\tneg_mean_squared_error\ttrain\t90\t-4\t-8\t0.2\t1\t1.4.2\t5.0\n"
        "rents\tLasso\tr2\ttrain\t30\t0.7\t0.3\t0.03\t0.2\t1.4.2\t5.0\n"
        "rents\tLasso\tr2\ttrain\t90\t0.6\t0.5\t0.02\t0.1\t1.4.2\t5.0\n",
        n_curves=6,
        where="learner = 'SVR' and metric like 'neg%' and split = 'test'",
        points={30: (-12, None), 90: (-8, None)},
    ),
    "learning_curve.json": Shape(
        json.dumps(
            {
                "train_sizes": [100, 550, 1000],
                "train_scores": [[1, 0.98], [0.97, 0.96], [0.95, 0.94]],
                "test_scores": [[0.7, 0.74], [0.8, 0.82], [0.85, 0.89]],
                "fit_times": [[0.01, 0.02], [0.11, 0.12], [0.31, 0.29]],
            }
        ),
        n_curves=2,
        where="is_primary",
        points={100: (0.72, 2), 550: (0.81, 2), 1000: (0.87, 2)},
    ),
    "folds_that_end_apart.csv": Shape(
        "MAE,R2,within_0.05,n,fold,size,is_all,model\n"
        "0.5,-1.5,0.2,75,1,200,False,Lasso\n0.4,0.1,0.3,75,1,410,True,Lasso\n"
        "0.6,-1.9,0.1,75,2,200,False,Lasso\n0.3,0.2,0.4,75,2,430,True,Lasso\n"
        "0.3,0.3,0.4,75,1,200,False,Forest\n0.2,0.6,0.5,75,1,410,True,Forest\n"
        "0.4,0.2,0.3,75,2,200,False,Forest\n0.1,0.7,0.6,75,2,430,True,Forest\n",
        n_curves=4,
        where="is_primary and learner = 'Forest'",
        points={200: (0.35, 2), 410: (0.2, 1), 430: (0.1, 1)},
        higher_is_better=False,
    ),
    "splits_without_a_metric.csv": Shape(
        "train_ratio,train_num_samples,train,val,test\n0.1,300,0.99,0.81,0.8\n0.5,1500,0.97,0.9,0.88\n"
        "1,3000,0.96,0.93,0.92\n",
        n_curves=3,
        where="is_primary",
        points={300: (0.8, 1), 1500: (0.88, 1), 3000: (0.92, 1)},
        needs={"higher_is_better": True},
    ),
    "ragged_errors.json": Shape(
        json.dumps(
            [
                {"num_train_samples": 20, "test_errors": [60.5, 64.5, 70]},
                {"num_train_samples": 40, "test_errors": [48, 51]},
                {"num_train_samples": 80, "test_errors": [33.25]},
            ]
        ),
        n_curves=1,
        where="is_primary",
        points={20: (65, 3), 40: (49.5, 2), 80: (33.25, 1)},
        higher_is_better=False,
    ),
    "copied_summaries.csv": Shape(
        "Training Examples,Training Score,Training Score Std,Cross-validation Score,Cross-validation Score Std\n"
        + "60,1.0,0.0,0.71,0.04\n" * 3
        + "240,0.98,0.01,0.86,0.02\n" * 3,
        n_curves=2,
        where="is_primary",
        points={60: (0.71, None), 240: (0.86, None)},
    ),
    "seeds_with_a_ceiling.csv": Shape(
        "N,seed,model,Q2,ceiling\n"
        "25,0,PLS,-0.4,0.95\n25,0,Kriging,0.5,0.95\n25,1,PLS,-0.2,0.96\n25,1,Kriging,0.6,0.96\n"
        "75,0,PLS,0.3,0.97\n75,0,Kriging,0.8,0.97\n75,1,PLS,0.4,0.94\n75,1,Kriging,0.9,0.94\n",
        n_curves=2,
        where="learner = 'PLS'",
        points={25: (-0.3, 2), 75: (0.35, 2)},
    ),
    "tracker_runs.csv": Shape(
        "run_id,name,test_accuracy,test_sensitivity,val_accuracy,train_samples,batch_size,learning_rate,epochs\n"
        "k2x9,all_run_1,93.5,0.91,92.5,800,32,0.001,50\nb7qe,half_run_1,88,0.85,87,400,32,0.001,50\n"
        "z0ru,all_run_2,94.5,0.93,93,800,32,0.001,50\nm4ta,half_run_2,89,0.86,86,400,32,0.001,50\n",
        n_curves=3,
        where="is_primary",
        points={400: (88.5, 2), 800: (94, 2)},
    ),
    "steps_by_model_size.json": Shape(
        json.dumps(
            {
                f"{size} noisy": {
                    "size": size,
                    "condition": "noisy",
                    "train_steps": [1, 100, 200, 300],
                    "train_losses": [3.5, 0.9, 0.5, 0.4],
                    "val_losses": [],
                    "eval_steps": [100, 200, 300],
                    "eval_accs": accuracies,
                }
                for size, accuracies in {"small": [0.3, 0.4, 0.45], "big": [0.35, 0.5, 0.6]}.items()
            }
        ),
        n_curves=2,
        where="is_primary and learner = 'big noisy'",
        points={100: (0.35, 1), 200: (0.5, 1), 300: (0.6, 1)},
        needs={"size": "eval_steps"},
    ),
}


def written(folder, name):
    (folder / name).write_text(SHAPES[name].text)
    return folder / name


@pytest.mark.parametrize("name", SHAPES)
def test_each_shape_gives_its_curves(warehouse, tmp_path, name):
    shape = SHAPES[name]
    warehouse.ingest(written(tmp_path, name), analyses=[], **shape.needs or {})
    assert len(warehouse.query("from curves")) == shape.n_curves
    (curve,) = warehouse.query(f"from curves where {shape.where}").itertuples()
    means, repeat_counts = zip(*shape.points.values(), strict=True)
    assert curve.sizes.tolist() == list(shape.points)
    assert curve.scores.tolist() == pytest.approx(means)
    assert curve.repeat_counts.tolist() == list(repeat_counts)
    assert curve.higher_is_better == shape.higher_is_better


@pytest.mark.parametrize("name", [name for name, shape in SHAPES.items() if shape.needs])
def test_an_ambiguous_shape_is_refused_with_the_option_that_settles_it(cli, tmp_path, name):
    (option,) = SHAPES[name].needs
    assert f"--{option.replace('_', '-')}" in cli.error("ingest", written(tmp_path, name))


def test_a_sheet_of_bare_numbers_is_refused(warehouse, tmp_path):
    book = openpyxl.Workbook()
    for row in [[0.9, 0.95, 0.61, 0.6], [0.5, 0.6, 0.8, 0.77], [0.3, 0.45, 0.88, 0.83]]:
        book.active.append(row)
    book.save(tmp_path / "log.xlsx")
    with pytest.raises(LcwhError, match="header"):
        warehouse.ingest(tmp_path / "log.xlsx")
