import json
from dataclasses import replace

import pytest

from lcwh import LcwhError
from lcwh.ingest.choice import sources_for
from tests.ingest.support import account


def test_many_small_json_files_all_load(warehouse, tmp_path):
    (tmp_path / "runs").mkdir()
    for size in range(1, 41):
        (tmp_path / "runs" / f"r{size}.json").write_text(json.dumps({"train_size": size, "accuracy": size / 50}))
    warehouse.ingest(tmp_path / "runs", analyses=[])
    assert warehouse.query("from curves")["scores"][0].tolist() == [size / 50 for size in range(1, 41)]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "n,fold,auc,f1\n1,1,.5,.1\n1,1,.5,.1\n1,2,NA,.2\n1,mean,.5,.15\n2,1,.6,.3\n",
            (5, {"an exact copy": 2, "in a header, total or summary row": 2, "missing": 1}),
        ),
        ("n,auc\n1,.5\n2,inf\n3,#DIV/0!\n4,-Infinity\n5,#REF!\n", (1, {"infinite": 2, "missing": 2})),
        ("n,epoch,auc\n1,1,.5\n1,2,.4\n2,1,.6\n2,2,.7\n", (2, {"at another epoch": 2})),
        ("name,state,n,auc\na,finished,1,.5\nb,crashed,2,.1\n", (1, {"in an unfinished run": 1})),
        ("n,auc,widgets\n1,.5,3\n2,.6,4\n", (2, {"of unknown direction": 2})),
        ("n,key,value\n1,loss,3\n2,loss,2\n1,lr,5\n", (2, {"of unknown direction": 1})),
        ('{"n": [1, 2, 3], "f1": [0.1, 0.2, 0.3], "auc": [0.6, 0.7]}', (3, {"not matched with a size": 2})),
    ],
)
def test_each_score_is_stored_or_counted_under_its_reason(warehouse, content, expected):
    warehouse.ingest(content.encode(), analyses=[])
    assert account(warehouse) == expected


def test_a_file_that_lacks_a_column_misses_no_score(warehouse):
    warehouse.ingest(b"n,auc,f1\n1,.5,.1\n2,.6,.2\n", b"n,auc\n3,.7\n", analyses=[])
    assert account(warehouse) == (5, {})


def test_a_key_that_json_would_drop_is_refused(warehouse):
    with pytest.raises(LcwhError, match='"100" occurs twice'):
        warehouse.ingest(b'{"100": {"f1": 0.5}, "200": {"f1": 0.6}, "100": {"f1": 0.7}}')


@pytest.mark.parametrize(
    "fault",
    [
        lambda staged: replace(staged, runs=[f"{runs} limit 19" for runs in staged.runs]),
        lambda staged: replace(staged, curves=f"{staged.curves} limit 1"),
    ],
    ids=["a run is lost", "a curve is lost"],
)
def test_a_load_that_does_not_add_up_fails(warehouse, small_file, fault):
    (source,) = sources_for([small_file], None, {})
    with pytest.raises(LcwhError, match="does not add up: of 20 scores"):
        warehouse._store.load([replace(source, stage=lambda connection: fault(source.stage(connection)))])


def test_lcdbs_rows_without_scores_are_counted(full):
    (source,) = full.query("from sources where source = 'lcdb'").itertuples()
    assert source.n_scores + json.loads(source.left_out)["missing"] == 3 * source.n_rows
    assert json.loads(source.left_out)["missing"] >= 2 * 16_608 * 3
