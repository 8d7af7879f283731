import gzip
import json
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lcwh import LcwhError, Warehouse
from tests.support import ROOT

CURVES = "from curves where source = 'study' order by all"


@pytest.fixture
def add(warehouse, tmp_path):
    """Writes a file, appends it to the source "study", and gives that source's curves."""

    def run(name, content, *fields, **options):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
        warehouse.ingest(tmp_path / name, source="study", append=True, analyses=[], **options)
        return stored(warehouse, f"select {', '.join(fields or ['learner', 'scores'])} {CURVES}")

    return run


def stored(warehouse, query=CURVES):
    with warehouse._store.relation(query) as rows:
        return rows.fetchall()


@st.composite
def shared_out(draw):
    """A table of results, and its rows in two or three heaps."""
    axes = {
        "model": draw(st.sampled_from([["svm"], ["svm", "tree"]])),
        "lr": draw(st.sampled_from([[0.1], [0.1, 0.001]])),
        "n": [10, 20, 40],
        "seed": [1, 2, 3],
    }
    table = pd.DataFrame(product(*axes.values()), columns=list(axes))
    table["auc"] = np.random.default_rng(draw(st.integers(0, 99))).random(len(table)).round(4)
    column = draw(st.sampled_from([name for name, values in axes.items() if len(values) > 1]))
    heaps = [rows.copy() for _, rows in table.groupby(column, sort=False)]
    if draw(st.booleans()):
        heaps[-1]["model"] = heaps[-1]["model"].str.upper()
    return heaps, column


@settings(max_examples=20)
@given(shared_out(), st.sampled_from(["csv", "json", "parquet"]))
def test_appending_equals_loading_everything_together(shared, suffix):
    heaps, column = shared
    with TemporaryDirectory() as folder, Warehouse(Path(folder, "w.duckdb")) as warehouse:
        paths = [Path(folder, f"{name}.{suffix}") for name in ("first", "second", "third")[: len(heaps)]]
        for heap, path in zip(heaps, paths, strict=True):
            getattr(heap.reset_index(drop=True), f"to_{suffix}")(path, **({"index": False} if suffix == "csv" else {}))
            warehouse.ingest(path, source="study", append=True, analyses=[])
        appended = stored(warehouse)
        # More repeats or sizes are rows of the same table. Files with other curves stay files.
        together = [pd.concat(heaps, ignore_index=True)] if column in ("n", "seed") else paths
        warehouse.ingest(*together, source="study", force=True, analyses=[])
        assert appended == stored(warehouse)


def test_repeats_and_sizes_are_added_and_nothing_is_overwritten(add):
    add("a.csv", "n,seed,auc\n1,a,0.25\n2,a,0.5")
    curves = add("a.csv", "n,seed,auc\n1,a,0.25\n1,b,0.75\n3,a,1", "scores", "repeat_counts")
    assert curves == [([0.5, 0.5, 1], [2, 1, 1])]
    with pytest.raises(LcwhError, match="duplicate"):
        add("a.csv", "n,seed,auc\n2,a,0.9")


@pytest.mark.parametrize("second", ["b.csv", "a.csv"])
def test_another_setting_is_another_curve_even_once_the_first_file_is_gone(add, tmp_path, second):
    add("a.csv", "n,lr,seed,auc\n1,0.1,1,0.5\n2,0.1,1,0.6")
    (tmp_path / "a.csv").unlink()
    assert add(second, "n,lr,seed,auc\n1,0.001,2,0.7\n2,0.001,2,0.8", "scores") == [([0.5, 0.6],), ([0.7, 0.8],)]


def test_a_setting_that_only_one_file_states_is_not_averaged_away(add):
    add("a.csv", "n,seed,auc\n1,1,0.5\n2,1,0.6")
    assert len(add("b.csv", "n,lr,seed,auc\n1,0.001,2,0.7\n2,0.001,2,0.8")) == 2


def test_a_folders_source_names_later_files_too(add, warehouse, tmp_path):
    (tmp_path / "results").mkdir()
    for name in ("knn", "tree"):
        (tmp_path / "results" / f"{name}.csv").write_text("n,seed,auc\n1,1,0.25\n2,1,0.5")
    warehouse.ingest(tmp_path / "results", source="study")
    add("later/svm.csv", "n,seed,auc\n1,1,0.25\n2,1,0.5")
    add("later/tree.csv", "n,seed,auc\n1,2,0.75\n2,2,1")
    curves = add("more_seeds.csv", "model,n,seed,auc\nSVM,1,2,0.25\nSVM,2,2,1")
    assert curves == [("knn", [0.25, 0.5]), ("svm", [0.25, 0.75]), ("tree", [0.5, 0.75])]


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_a_grown_log_counts_its_old_rows_once(add, suffix):
    log = pd.DataFrame({"n": [1, 1, 2, 2, 1, 2], "auc": [0.5, 0.5, 0.75, 0.75, 0.5, 0]})

    def first(rows, **options):
        text = rows.to_csv(index=False) if suffix == "csv" else rows.to_json(orient="records")
        return add(f"log.{suffix}", text, "scores", "repeat_counts", **options)

    first(log[:4], repeat="row")
    assert first(log) == first(log) == [([0.5, 0.5], [3, 3])]
    with pytest.raises(LcwhError, match="cannot be told from the new"):
        first(log[1:])


@pytest.mark.parametrize(("metric", "options"), [("auc", {}), ("widgets", {"higher_is_better": True})])
def test_an_opposite_direction_is_refused(add, metric, options):
    add("a.csv", f"n,seed,{metric}\n1,1,0.5\n2,1,0.6", **options)
    with pytest.raises(LcwhError, match=r"Cannot append.*(direction|higher)"):
        add("b.csv", f"n,seed,{metric}\n1,2,0.5\n2,2,0.6", higher_is_better=False)
    assert add("b.csv", f"n,seed,{metric}\n1,2,0.5\n2,2,0.6", "repeat_counts") == [([2, 2],)]


def test_earlier_analyses_keep_their_settings(add, warehouse):
    add("a.csv", "n,seed,auc\n1,1,0.5\n2,1,0.9\n3,1,0.4")
    warehouse.analyze(analyses="monotonicity", threshold_factor=9)
    add("b.csv", "n,seed,auc\n4,1,0.9")
    assert stored(warehouse, "select is_non_monotone from curve_monotonicity") == [(False,)]
    assert json.loads(stored(warehouse, "select settings from analyses")[0][0])["threshold_factor"] == 9


def test_appending_without_a_sources_name_creates_nothing(small, tmp_path):
    (tmp_path / "more.csv").write_text("n,auc\n1,0.5")
    with pytest.raises(LcwhError, match='no source "more"'):
        small.ingest(tmp_path / "more.csv", append=True)


def test_a_source_of_format_1_grows_without_its_files(warehouse):
    warehouse.path.write_bytes(gzip.decompress((ROOT / "tests/warehouse/formats/1.duckdb.gz").read_bytes()))
    query = "select learner, train_size, repeat_name, score from observations where source = 'runs'"
    before, metric = (
        stored(warehouse, query),
        stored(warehouse, "select metric from curves where source = 'runs'")[0][0],
    )
    more = pd.DataFrame({"model": "Dipping", "n": [16, 32], "seed": "c", metric: [0.25, 0.75]})
    with pytest.raises(LcwhError, match='nothing says what "lr" were'):
        warehouse.ingest(more.assign(lr=0.1), source="runs", append=True)
    warehouse.ingest(more, source="runs", append=True)
    assert set(stored(warehouse, query)) == {*before, ("dipping", 16, "c", 0.25), ("dipping", 32, "c", 0.75)}


@pytest.mark.parametrize("sizes_of_jobs", [[[10], [20]], [[10, 20]]])
def test_jobs_can_come_in_any_order(add, sizes_of_jobs):
    jobs = list(product([1, 2], sizes_of_jobs, [0.1, 0.01, 0.001]))
    for job, (seed, sizes, lr) in enumerate(jobs):
        rows = "".join(f"{n},{lr},{seed},0.{n}{job}\n" for n in sizes)
        curves = add(f"job{job}.csv", f"n,lr,seed,auc\n{rows}", "labels", "repeat_counts")
    assert curves == [(f'{{"lr":"{lr}"}}', [2, 2]) for lr in (0.001, 0.01, 0.1)]


def test_a_job_that_runs_again_with_another_score_is_refused(add):
    add("job_0.csv", "n,seed,auc\n1,0,0.5\n2,0,0.6")
    with pytest.raises(LcwhError, match="duplicate"):
        add("redo.csv", "n,seed,auc\n1,0,0.5\n2,0,0.7")


def test_files_named_after_learners_are_not_averaged(add):
    add("svm.csv", "n,seed,auc\n1,0,0.5\n2,0,0.6")
    assert add("forest.csv", "n,seed,auc\n1,1,0.7\n2,1,0.8") == [("forest", [0.7, 0.8]), ("svm", [0.5, 0.6])]


def test_a_log_may_fill_in_blanks_and_statuses_as_it_grows(add):
    add("log.csv", "n,auc,status\n1,0.5,running\n2,,running", repeat="row")
    assert add("log.csv", "n,auc,status\n1,0.50,done\n2,0.6,done\n1,0.7,done", "repeat_counts") == [([2, 1],)]
