"""The user's own functions, views and tables, and what exports and queries say of them."""

import duckdb
import numpy as np
import pandas as pd
import pytest

from lcwh import LcwhError


def in_plain_client(warehouse, query):
    with duckdb.connect(warehouse.path, read_only=True, config={"enable_external_access": False}) as plain:
        return plain.sql(query).fetchall()


def test_a_function_gets_a_curves_lists_as_arrays(small):
    small.register("spread", lambda scores: scores.max() - scores.min())
    small.register("Above", lambda scores, bar=0.6: (scores > bar).sum(), returns="integer")
    found = small.query("select spread(scores), above(scores), above(scores, 0.8) from curves order by learner")
    assert found.to_numpy() == pytest.approx(np.array([[0.395, 4, 3], [0.275, 4, 0]]))


def test_arguments_and_results_of_other_types(small):
    def described(values: list[float], name):
        return {"name": name.upper(), "first": values.index(2), "halves": np.array(values[:2]) / 2, "none": np.nan}

    small.register("described", described, "struct(name varchar, first integer, halves double[], none double)")
    found = small.query("select described([1, 2, 3], 'a')").iloc[0, 0]
    assert {**found, "halves": list(found["halves"])} == {"name": "A", "first": 1, "halves": [0.5, 1], "none": None}


def test_what_cannot_be_assessed_is_null(small):
    small.register("top", np.max)
    assert small.query("select top([]::double[]), top(null), top([1, null])").isna().all(axis=None)


def test_a_function_can_be_replaced_and_outlasts_close(small):
    small.register("f", lambda x: 1)
    small.register("f", lambda x: 2)
    small.close()
    assert small.query("select f(0)").iloc[0, 0] == 2


@pytest.mark.parametrize(
    ("name", "returns", "message"),
    [
        ("plateau", "double", "already"),
        ("median", "double", "already"),
        ("my f", "double", "cannot be a name"),
        ("f", "real number", "must be a SQL type"),
    ],
)
def test_a_bad_registration_is_refused(small, name, returns, message):
    with pytest.raises(LcwhError, match=message):
        small.register(name, len, returns)


def test_a_failing_function_is_named(small):
    small.register("broken", lambda scores: scores[99])
    with pytest.raises(LcwhError, match="broken raised IndexError"):
        small.query("select broken(scores) from curves")


def test_a_view_follows_the_data_and_a_table_keeps_it(small, small_file):
    query = "select sum(occurrences) as n from curve_monotonicity -- all sources"
    assert (small.save("live", query), small.save("kept", query + "\n;", table=True)) == ("view", "table")
    small.analyze(threshold_factor=50)
    assert in_plain_client(small, "from live, kept") == [(0, 1)]
    small.ingest(small_file, source="again")
    small.remove("runs")
    assert in_plain_client(small, "from live, kept") == [(1, 1)]


def test_whatever_a_plain_client_lacks_is_saved_as_a_table(small, small_file):
    small.register("top", max)
    small.query("create temp view sources as select 7 as n; create temp macro eight() as 8; set variable nine = 9")
    queries = {
        "select max(top(scores)) from curves": 0.905,
        "select sum(monotonicity(scores).occurrences) from curves": 1,
        "from sources": 7,
        "select eight()": 8,
        "select getvariable('nine')": 9,
        f"select count(*) from '{small_file}'": 20,
        "select count(*) from warehouse.main.curves": 2,
        "select rising from (pivot curves on learner using count(*) group by source)": 1,
    }
    for query, expected in queries.items():
        assert small.save("result", query) == "table"
        assert in_plain_client(small, "from result") == [(pytest.approx(expected),)]


def test_saved_relations_are_known_to_schema_and_export(small, tmp_path):
    small.save("Mine", "select learner from curves order by learner desc")
    assert small.schema().set_index("relation").loc["Mine", "description"].startswith("Saved from: select learner")
    assert small.schema("Mine")["column"].tolist() == ["learner"]
    assert {"Mine", "sources", "analyses"} < {path.stem for path in small.export(out=tmp_path / "out")}
    assert (tmp_path / "out" / "Mine.csv").read_text().split() == ["learner", "rising", "dipping"]
    assert "threshold_factor" in (tmp_path / "out" / "analyses.csv").read_text()
    small.drop("mine")
    assert "Mine" not in small.schema()["relation"].tolist()


@pytest.mark.parametrize(
    ("name", "query", "message"),
    [
        ("Curves", "select 1", "lcwh's own"),
        ("stored_mine", "select 1", "lcwh's own"),
        ("../x", "select 1", "cannot be a name"),
        ("order", "select 1", "cannot be a name"),
        ("kept", "select 1; drop table sources", "one query"),
        ("kept", "delete from sources", "one query"),
        ("kept", "select 1; pivot curves on learner", "one query"),
        ("kept", "", "one query"),
        ("kept", "from nowhere", "nowhere"),
        ("kept", "from reader", "reads itself"),
        ("kept", "select error('late') from curves, (select plateau([1], [1]))", "late"),
    ],
)
def test_a_save_that_fails_loses_nothing(small, name, query, message):
    small.save("kept", "select 5 as n", table=True)
    small.save("reader", "from kept")
    with pytest.raises(LcwhError, match=message):
        small.save(name, query)
    assert in_plain_client(small, "select n, (select count(*) from sources) from reader") == [(5, 1)]


def test_lcwhs_relations_cannot_be_dropped(small):
    with pytest.raises(LcwhError, match="no saved view or table"):
        small.drop("sources")


def test_save_and_latex_on_the_command_line(small, cli, tmp_path):
    text = r"[a]_b & 5% $x$ #1 {c} \d ~^ <e> f--g β≥"
    assert (
        "as a view"
        in cli("save", "odd", "-", input=f"select '{text}' as \"a_b\", -1.23456789e-12 as x, null::int as y").stderr
    )
    lines = [
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"a\_b & x & y \\",
        r"\midrule",
        r"{[}a{]}\_b \& 5\% \$x\$ \#1 \{c\} \textbackslash{}d \textasciitilde{}\textasciicircum{} "
        r"\textless{}e\textgreater{} f-{}-g $\beta$$\geq$ & $-1.23457 \times 10^{-12}$ &  \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]
    assert cli("query", "from odd", "--format", "latex").stdout.splitlines() == lines
    cli("export", "odd", "--out", tmp_path / "tex", "--format", "latex")
    assert (tmp_path / "tex" / "odd.tex").read_text().splitlines() == lines


def test_a_long_relation_is_no_latex_table(small, tmp_path):
    small.save("long", "from range(5000)")
    with pytest.raises(LcwhError, match="too many for a LaTeX table"):
        small.export("long", out=tmp_path, format="latex")


@pytest.mark.parametrize(
    ("query", "params", "is_told"),
    [
        ("from curve_tests where metric = 'auc'", None, True),
        ("from family_ranking where source = 'lcdb' and split = $split", {"split": "test"}, True),
        ("from forecasts where not is_primary and source = 'lcdb'", None, True),
        ("select metric, sum(n_dips) from learner_prevalence group by metric limit 0", None, True),
        ("from prevalence_tests() where metric = 'logloss'", None, True),
        ("from curve_tests where metric = 'accuracy' and learner = 'nobody'", None, False),
        ("from curve_tests where source = 'imbalance' and metric = 'auc'", None, False),
        ("from curve_monotonicity where metric = 'auc' limit 0", None, False),
    ],
)
def test_a_query_says_when_its_results_await_all_curves(full, capsys, query, params, is_told):
    assert full.query(query, params).empty
    assert ("all_curves" in capsys.readouterr().err) == is_told


def test_an_export_says_when_its_analysis_has_not_run(warehouse, tmp_path, capsys):
    warehouse.ingest(pd.DataFrame({"size": [1, 2, 3], "accuracy": 0.5}), source="s", analyses="monotonicity")
    warehouse.save("mine", "from curve_tests")
    capsys.readouterr()
    warehouse.export("mine", "curve_monotonicity", out=tmp_path)
    assert capsys.readouterr().err.count("the analysis tests did not run") == 1


def test_what_a_saved_view_reads_cannot_be_taken_from_it(small):
    small.save("base", "select 1 as a")
    small.save("reader", "select a from base")
    for change in (lambda: small.drop("base"), lambda: small.save("base", "select 1 as b")):
        with pytest.raises(LcwhError, match="reader reads base"):
            change()
    small.save("base", "select 2 as a")
    assert in_plain_client(small, "from reader") == [(2,)]


def test_the_tests_between_learners_can_be_exported_and_described(small, tmp_path):
    (path,) = small.export("prevalence_tests", out=tmp_path)
    assert list(pd.read_csv(path)) == small.schema("prevalence_tests")["column"].tolist()
