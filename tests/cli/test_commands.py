import csv
import io
import os
import subprocess
from types import SimpleNamespace

import duckdb
import pytest

from lcwh.cli import main
from tests.support import COMMAND


def test_ingest_prints_the_headline_tables_and_then_has_nothing_to_do(full_cli):
    assert "1,978 of 4,367" in full_cli.first_ingest.stdout
    assert "73.988" in full_cli.first_ingest.stdout
    assert full_cli("ingest").stderr.count("nothing to do") == 3


def test_query_formats(cli, small):
    query = "select 'a|b, \"c\"' as name, 0.5::double as x, null as nothing, 3 as n"
    assert cli.rows(query) == [{"name": 'a|b, "c"', "x": 0.5, "nothing": None, "n": 3}]
    assert cli.rows(f"{query} limit 0") == []
    as_csv = cli("query", "-", "--format", "csv", input=query).stdout
    assert list(csv.reader(io.StringIO(as_csv)))[1] == ['a|b, "c"', "0.5", "", "3"]
    assert '| a\\|b, "c" | 0.5 | NULL | 3 |' in cli("query", query, "--format", "markdown").stdout


def test_piped_tables_are_complete(cli, small):
    assert cli("query", "from range(5000)").stdout.split()[2:] == [str(n) for n in range(5000)]


def test_output_is_utf8_in_any_locale(cli, small):
    result = cli("query", "select chr(27770)", env=os.environ | {"PYTHONIOENCODING": "ascii"}, encoding="utf-8")
    assert "決" in result.stdout


def test_status_and_schema(cli, small):
    assert "runs" in cli("status").stdout
    assert "monotonicity(scores" in cli("schema").stdout
    assert "Wilson" in cli("schema", "learner_prevalence").stdout


def test_the_environment_names_the_database(cli, small):
    result = subprocess.run([*COMMAND, "status"], env=os.environ | {"LCWH_DB": str(cli.database)}, capture_output=True)
    assert b"runs" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["query", "selec 1"], "syntax error"),
        (["query", "from learner_prevalance"], "learner_prevalence"),
        (["query", "select plateau([1], [1, 2])"], "one length"),
        (["export", "plateau_point", "--out", "unused"], "plateau_points"),
        (["schema", "curvs"], "curves"),
        (["remove", "run"], '"runs"'),
        (["analyze", "--analyses", "plateaus"], '"plateau"'),
        (["analyze", "--threshold-factor", "-1"], "0 or more"),
        (["ingest", "absent.csv"], "absent.csv"),
        (["ingest", "lcdb", "--seed", "1"], "--seed"),
    ],
)
def test_errors_are_short_and_name_the_cause(cli, small, arguments, cause):
    message = cli.error(*arguments)
    assert cause in message
    assert len(message.splitlines()) <= 2


def test_reading_a_missing_warehouse_creates_nothing(cli):
    assert "lcwh ingest" in cli.error("query", "select 1")
    assert not cli.database.exists()


def test_a_locked_warehouse_names_its_holder(cli, small):
    with duckdb.connect(cli.database):
        assert f"PID {os.getpid()}" in cli.error("status")


def test_sql_from_stdin_is_utf8_in_any_locale(cli, small):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = cli("query", "-", input="\ufeffselect unicode('決') as code", env=environment, encoding="utf-8")
    assert "27770" in result.stdout


def test_windows_leaves_brackets_in_a_name_alone(tmp_path, monkeypatch, capsys):
    (tmp_path / "run[1].csv").write_text("n,auc\n1,0.25\n")
    (tmp_path / "run1.csv").write_text("n,auc\n1,0.75\n")
    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr("sys.argv", ["lcwh", "diagnose", str(tmp_path / "run[1].csv")])
    main(standalone_mode=False)
    assert "0.25" in capsys.readouterr().out


def test_ingest_sums_up_few_datasets_by_curve(cli, small_file):
    said = " ".join(cli("ingest", small_file).stdout.split())
    assert "dipping leads now: at size 256 it scores 0.9" in said
    assert "heuristic" not in said


def test_the_tested_share_leads_and_orders_the_learners(full_cli):
    said = full_cli.first_ingest.stdout
    assert said.index("The dip test finds") < said.index("1,978 of 4,367") < said.index("99%")
    assert "with a forecast" in said
    assert "the best last mean" in said
    # The heuristic flags Perceptron most often.
    assert said.index("\nSVC_sigmoid") < said.index("\nRidgeClassifier") < said.index("\nPerceptron")


def test_diagnose_writes_a_report_of_a_file_or_a_source(cli, small, small_file, tmp_path):
    for number, given in enumerate([[small_file], ["--source", "runs"]]):
        out = tmp_path / f"{number}.html"
        assert f"Wrote {out}" in cli("diagnose", *given, "--target", 0.8, "--at", "5x", "--report", out).stderr
        assert "The target of 0.8" in out.read_text(encoding="utf-8")
        assert "At 5× (1,280)" in out.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("path", "cause"),
    [("runs.csv", "is an input"), (".", "is a folder"), ("page.pdf", ".html"), ("runs.csv/page.html", "Cannot write")],
)
def test_a_bad_path_for_the_report_fails_before_the_work(cli, small_file, path, cause):
    before = small_file.read_bytes()
    (message,) = cli.error("diagnose", small_file, "--report", path, cwd=small_file.parent).splitlines()
    assert cause in message
    assert small_file.read_bytes() == before
