import duckdb
import pandas as pd
import pytest

from lcwh import LcwhError
from tests.support import long_table


def flagged(warehouse):
    return warehouse.query("select learner from curve_monotonicity where is_non_monotone")["learner"].tolist()


def test_unchanged_input_is_not_loaded_again(warehouse, small_file):
    def outcome(**options):
        return warehouse.ingest(small_file, **options)[0].outcome

    assert [outcome(analyses="plateau"), outcome(), outcome(), outcome(force=True)] == [
        "loaded", "analysed", "unchanged", "replaced",
    ]  # fmt: skip
    small_file.write_text(small_file.read_text().replace("0.91", "0.93"))
    assert outcome() == "replaced"
    assert warehouse._store.records("select max(score) as best, count(*) as n from observations") == [
        {"best": 0.93, "n": 20}
    ]


def test_removing_a_source_leaves_the_others(small, small_file):
    small.ingest(small_file, source="copy")
    small.remove("runs")
    assert small.query("select source, count(*) from observations group by all").to_numpy().tolist() == [["copy", 20]]
    assert small.query("select distinct source from stored_fits")["source"].tolist() == ["copy"]


def test_analyze_applies_and_records_settings(small):
    assert flagged(small) == ["dipping"]
    small.analyze(threshold_factor=3, plateau_threshold=1)
    assert flagged(small) == []
    assert small.query("from plateau_points")["plateau_size"].tolist() == [16, 16]
    assert small.query("select settings.threshold_factor from analyses").dropna().iloc[0, 0] == "3"


def test_a_falling_loss_is_monotone(warehouse, tmp_path):
    long_table({"net": [3.0, 2.0, 1.5, 1.4]}).assign(metric="logloss").to_parquet(tmp_path / "loss.parquet")
    warehouse.ingest(tmp_path / "loss.parquet")
    assert warehouse._store.records("select is_non_monotone from curve_monotonicity") == [{"is_non_monotone": False}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("train_size,repeat\n1,1\n", "score"),
        ("train_size,score\n1,0.5\n2,high\n", 'line 3: "high" in column "score"'),
        ("train_size,score,repeat\n1,0.5,1\n1,0.6,1\n", "duplicate"),
    ],
)
def test_a_failed_ingest_changes_nothing(small, small_file, content, cause):
    before = small.query("from observations order by all")
    small_file.write_text(content)
    with pytest.raises(LcwhError, match=cause):
        small.ingest(small_file)
    pd.testing.assert_frame_equal(small.query("from observations order by all"), before)


def test_a_failed_first_ingest_leaves_no_file(warehouse, small_file):
    small_file.write_text("train_size,score,repeat\n1,0.5,1\n1,0.6,1\n")
    with pytest.raises(LcwhError):
        warehouse.ingest(small_file)
    assert not warehouse.path.exists()


@pytest.mark.parametrize("is_duckdb", [True, False])
def test_a_foreign_file_is_refused_untouched(warehouse, small_file, is_duckdb):
    if is_duckdb:
        duckdb.connect(warehouse.path).execute("create table sources as select 1").close()
    else:
        warehouse.path.write_text("my notes\n" * 2000)
    before = warehouse.path.read_bytes()
    for attempt in (lambda: warehouse.ingest(small_file), warehouse.status):
        with pytest.raises(LcwhError, match="not an lcwh warehouse"):
            attempt()
    assert warehouse.path.read_bytes() == before


def test_exports_are_the_summaries_in_a_stable_order(full, tmp_path):
    first, second = full.export(out=tmp_path / "a"), full.export(out=tmp_path / "b")
    names = {path.stem for path in first}
    assert {"learner_prevalence", "plateau_points", "fitted_parameters", "imbalance_summary"} <= names
    assert not {"observations", "curve_points"} & names
    assert [path.name for path, twin in zip(first, second, strict=True) if path.read_bytes() != twin.read_bytes()] == []
