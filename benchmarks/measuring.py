"""`measure` against scikit-learn, then the two studies of docs/measure.md. Run: python -m benchmarks.measuring
[PART]"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from sklearn.datasets import load_digits

from benchmarks.harness import BASELINES, lcwh, python, run, show, versus
from lcwh import Warehouse

SIZES, REPEATS = "64,128,256,512,1024,1400", 22
LEARNERS = ["NearestMean", "LogisticRegression", "KNeighborsClassifier", "DecisionTreeClassifier"]


def speed(folder):
    rows = []
    for metrics, target in ((["accuracy"], 1.1), (["accuracy", "f1_macro", "neg_log_loss"], 0.5)):
        options = ["--sizes", SIZES, "--repeats", REPEATS, "--metric", ",".join(metrics), "--jobs", 2]
        learner = "RandomForestClassifier(n_estimators=300)"
        ours = run(lcwh(folder / f"{target}.duckdb", "measure", "digits", "--learner", learner, *options))
        theirs = run(python(BASELINES / "sklearn_curves.py", SIZES, REPEATS, *metrics))
        rows.append(versus(f"measure, {len(metrics)} metrics / learning_curve", ours, theirs, target))
    show("Whole processes", rows)


def imbalance(folder):
    ratios, sizes = [0.01, 0.1, 0.5], [100, 200, 400]
    images, digits = load_digits(return_X_y=True)
    with Warehouse(folder / "imbalance.duckdb") as warehouse:
        warehouse.ingest("imbalance", learners=LEARNERS, ratios=ratios, sizes=sizes, repetitions=50)
        warehouse.measure(
            images, digits % 2, LEARNERS, minority_ratios=ratios, sizes=sizes, repeats=20, source="digits"
        )
        rows = warehouse._store.records(
            """pivot (from imbalance_curves where train_size = 400 and source != 'imbalance_exact') on minority_ratio
            using first(printf('%.2f (%.2f / %.2f)', accuracy, false_positive_rate, false_negative_rate))
            group by source, learner order by source desc, learner"""
        )
    show("Accuracy (false positives / false negatives) with 400 rows, by minority ratio", rows)


def socol(folder):
    learners, rows = ["LinearDiscriminantAnalysis", "NearestMean", "DecisionTreeClassifier"], []
    with Warehouse(folder / "socol.duckdb") as warehouse:
        for dataset in ("breast_cancer", "wine"):
            seconds = []
            for socol_repeats in (0, 25):
                start = time.perf_counter()
                warehouse.measure(
                    dataset, None, learners, sizes=[16, 23, 32, 64, 128], repeats=25, socol_repeats=socol_repeats
                )
                seconds.append(time.perf_counter() - start)
            print(f"{dataset}: {seconds[0]:.1f} s for the curves, {seconds[1]:.1f} s more for the slopes")
        rows = warehouse._store.records(
            """select dataset, learner, is_non_monotone, has_dip, is_non_monotone_lcdb11, is_non_monotone_socol
            from curve_verdicts where is_primary order by all"""
        )
    show("Verdicts", rows)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        for part in (speed, imbalance, socol):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part(Path(temporary))
