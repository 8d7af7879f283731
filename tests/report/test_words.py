"""What the page says of sources of several shapes."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import lcwh
from lcwh.errors import LcwhError
from lcwh.report import budget, writing
from tests.report.support import SIZES, downloaded, drawn_lines, law, opened, scores_table
from tests.support import long_table, outside_file

HOSTILE = ["</script><img src=x onerror=alert(1)>", r"$\frac$", "<b>it's</b> &amp; %{x}", "=1+1", "@a", "-b", "-3"]
DIPPING = [[0.5, 0.52, 0.51], [0.8, 0.81, 0.83], [0.6, 0.62, 0.6], [0.85, 0.88, 0.86], [0.9, 0.91, 0.93]]


def on_datasets(table, names):
    return pd.concat([table.assign(dataset=name) for name in names])


def findings_of(table, out, **questions):
    lcwh.diagnose(table, report=out, **questions)
    return re.search(r'<ul class="findings">(.*?)</ul>', out.read_text(encoding="utf-8"))[1]


def test_few_datasets_open_with_each_models_verdict(visit, few):
    assert few.stat().st_size < 1.5e6
    page = visit(few)
    # At size 1,600 the laws give 0.9 - 0.01 / 40, 0.97 - 4 / 40 and 0.7 - 3 / 40.
    expect(page.locator(".findings li")).to_contain_text(
        [
            "level leads now",
            re.compile(r"More data still helps rising \(0.870? today.* and weak \(0.6[23]5? today"),
            "The curve has plateaued for level",
            "the forecast for weak falls short",
            re.compile(r"at 10× \(16,000\) it is (still )?rising"),
        ]
    )
    expect(page.locator(".source .trend")).to_have_text(["plateaued", "improving", "improving"])
    expect(drawn_lines(page.locator(".source"))).to_have_count(3)
    expect(page.locator('.source figure > svg [data-mark="rule"] .FORECAST')).to_have_count(3)
    expect(page.locator(".map, [data-name=learner_prevalence]")).to_have_count(0)


def test_each_of_several_datasets_has_its_own_winner(out):
    near = scores_table({"level": law(0.9, 0.01), "rising": law(0.97, 4)}).assign(dataset="near")
    far = scores_table({"level": law(0.82, 0.01), "rising": law(0.97, 4)}).assign(dataset="far")
    lone = scores_table({"level": law(0.7, 0.01)}).assign(dataset="lone")
    said = findings_of(pd.concat([near, far, lone]), out)
    assert re.search(r"On near, level has the best mean \(0.900 [^<]* lead at 10× is rising", said)
    assert "On far, rising has the best mean (0.87" in said
    assert "On lone, level is alone (0.700" in said
    assert "More data still helps rising on far and near." in said
    assert "plateaued for level on every dataset." in said


def test_curves_that_end_at_different_sizes_are_not_told_as_level_rivals(out):
    table = scores_table({"brief": law(0.99, 0.5), "half": law(0.9, 2), "whole": law(0.8, 2)})
    said = findings_of(table[table.train_size <= table.learner.map({"brief": 100, "half": 400, "whole": 1600})], out)
    assert "leads now" not in said
    assert "the best mean is that of brief (0.940 at size 100)" in said
    assert "half leads at size 400, the largest that two of them share" in said
    assert re.search(r"whole \(0.750? at size 1,600", said)


@pytest.mark.parametrize(
    ("target", "words"),
    [
        (0.89, "The target of 0.89 is already reached by level."),
        (0.92, "none is likelier to reach the target than rising. The target of 0.92 needs about"),
        (92, "The target of 92 is outside the range"),
    ],
)
def test_the_findings_answer_the_target_for_several_models(out, target, words):
    assert words in findings_of(scores_table({"level": law(0.9, 0.01), "rising": law(0.97, 4)}), out, target=target)


def test_a_model_past_its_best_is_told_with_that_best(out):
    table = scores_table({"steady": law(0.85, 2), "overfit": np.array([0.7, 0.8, 0.9, 0.85, 0.8, 0.75])})
    assert re.search(r"best score came earlier for overfit \(0.900? at size 200\)", findings_of(table, out))


def test_many_datasets_name_the_best_learner_and_whom_data_helps(out):
    usual, upset = (scores_table({"level": law(level, 0.01), "rising": law(0.97, 4)}) for level in (0.9, 0.6))
    said = findings_of(pd.concat([on_datasets(usual, range(7)), on_datasets(upset, range(7, 10))]), out)
    assert "most often that of level (7 of 10 datasets)" in said
    assert "It most often helps rising (10 of 10)" in said


def test_a_model_keeps_its_colour_from_chart_to_chart(visit_once, out):
    tables = [
        scores_table({name: law(0.9 - 0.05 * place, 2) for place, name in enumerate(order)}).assign(dataset=order)
        for order in ("abcd", "dcba", "cadb")
    ]
    lcwh.diagnose(pd.concat(tables), report=out)
    page = visit_once(out)

    def looks(part):
        return {(entry.inner_text(), entry.locator("span").get_attribute("style")) for entry in part.all()}

    legends = looks(page.locator(".source .curves .legend:not(.key) li"))
    assert len(legends) == 4
    page.get_by_text("Zoom in").last.click()
    expect(drawn_lines(page.locator("#curve"))).to_have_count(4)
    assert looks(page.locator("#curve .legend:not(.key) li")) == legends


def test_many_contests_are_folded_away(visit_once, out):
    table = scores_table({"a": law(0.9, 2), "b": law(0.8, 2)})
    lcwh.diagnose(pd.concat([table.assign(depth=2), table.assign(depth=8)]), report=out)
    page = visit_once(out)
    expect(page.locator(".contest:visible")).to_have_count(0)
    page.get_by_text("Who wins where all else is equal").click()
    expect(page.locator(".contest:visible")).to_have_count(4)


def test_a_search_takes_numbers_whole_and_ignores_accents(visit, out):
    datasets = ["site 1", "site 12", "site 21", "Zürich (a+b) 345"]
    lcwh.diagnose(on_datasets(scores_table({"a": law(0.9, 2)}), datasets), report=out)
    page = visit(out)
    for words, found in (("site 1", "site 1"), ("zurich a+b", "Zürich"), ("34", "Zürich")):
        page.fill("#curves [name=words]", words)
        expect(page.locator("#curves tbody tr")).to_have_count(1)
        expect(page.locator("#curves tbody tr")).to_contain_text(found)


def test_the_download_has_the_range_of_each_forecast(visit_once, few):
    row = downloaded(visit_once(few).locator("#curves"))[0]
    assert float(row["score_10x_low"]) < float(row["score_10x"]) < float(row["score_10x_high"])


def test_the_page_uses_the_sentences_of_diagnose(visit_once, out):
    diagnosis = lcwh.diagnose(outside_file("inputs", "long_seeds.csv"), at="5x", target=0.98, report=out)
    lines = visit_once(out).locator(".source .lines > li").all()
    said = {line.locator("a").inner_text(): line.locator(".said li").all_inner_texts() for line in lines}
    for curve in diagnosis:
        assert len(said[curve["learner"]]) >= 5
        assert set(said[curve["learner"]]) <= set(curve["sentences"])


@pytest.mark.parametrize(("n_datasets", "n_charts", "n_maps"), [(3, 1, 0), (9, 9, 0), (10, 0, 1)])
def test_the_number_of_datasets_decides_the_opening(out, n_datasets, n_charts, n_maps):
    lcwh.diagnose(on_datasets(scores_table({"a": law(0.9, 2), "b": law(0.8, 2)}), range(n_datasets)), report=out)
    html = out.read_text(encoding="utf-8")
    assert (html.count('class="chart curves"'), html.count('class="chart map"')) == (n_charts, n_maps)


def test_datasets_on_different_scales_get_a_chart_each(out):
    tables = [
        pd.DataFrame({"dataset": dataset, "n": SIZES, "rmse": unit * (1 - law(0.5, 2))})
        for dataset, unit in (("prices", 40_000), ("ratings", 1))
    ]
    lcwh.diagnose(pd.concat(tables), report=out)
    assert out.read_text(encoding="utf-8").count('class="chart curves"') == 2


def test_the_tested_share_leads_with_its_values_by_the_marks(visit_once, many):
    page = visit_once(many)
    expect(page.locator(".findings li")).to_contain_text(
        ["finds a dip in 12 of 120 curves (10%)", "most common for bumpy (20%, 12 of 60)", "also flags 99%"]
    )
    expect(page.locator(".dots .values").first.locator("text")).to_have_text(["20%", "0%"])


def test_untested_drops_are_not_called_dips(out):
    lcwh.diagnose(on_datasets(long_table({"a": [0.5, 0.7, 0.4, 0.8]}), range(10)), report=out)
    html = out.read_text(encoding="utf-8")
    assert html.index("No curve was tested") < html.index("flags 10 of 10 curves, but it also flags 99%")
    assert "How often each learner has untested drops" in html


def test_tables_have_plain_headings_and_can_be_searched(visit_once, many):
    page = visit_once(many)
    assert [text for text in page.locator("th, dt").all_text_contents() if "_" in text] == []
    assert all(page.locator("dd").all_text_contents())
    table = opened(page, "dataset_learner_map")
    table.locator("[name=words]").fill("set07")
    expect(table.locator("tbody a")).to_have_text(["bumpy", "steady"])
    table.locator("tbody a").first.click()
    title = page.locator("#curve h2").inner_text()
    assert title == "bumpy / depth=8 on set07: accuracy (valid, study)"
    page.fill("#curves [name=words]", title)
    expect(page.locator("#curves tbody a")).to_have_text(["bumpy / depth=8"])


def test_training_curves_get_no_verdict_and_no_forecast(visit_once, out):
    table = long_table({"net": DIPPING})
    lcwh.diagnose(pd.concat([table.assign(split="valid"), table.assign(split="train")]), report=out)
    page = visit_once(out)
    valid, train = downloaded(page.locator("#curves"))
    judged = ("trend", "verdict", "score_10x", "gain_2x", "is_non_monotone")
    assert all(valid[name] for name in judged)
    assert not any(train[name] for name in judged)
    page.locator("#curves tbody a").last.click()
    expect(page.locator("#curve .key li")).to_have_text(["Mean ± 1 standard deviation"], use_inner_text=True)
    expect(page.locator("#curve .words li")).to_contain_text(["So far", "These are training scores"])


@pytest.mark.parametrize("axis", ["epochs", "tokens"])
def test_an_axis_of_epochs_or_tokens_is_named_so(visit_once, out, axis):
    table = scores_table({"a": law(0.9, 2), "b": law(0.8, 2)}).rename(columns={"train_size": axis})
    diagnosis = lcwh.diagnose(table, report=out)
    page = visit_once(out)
    expect(page.locator('.source [data-mark="x-axis label"]').first).to_have_text(axis)
    expect(page.locator(".findings")).to_contain_text(f"a leads now: at 1,600 {axis}")
    expect(page.locator(".findings")).to_contain_text("may misjudge")
    assert diagnosis.plot().get_xlabel() == axis


def test_scores_of_different_kinds_get_a_chart_each(visit_once, out):
    lcwh.diagnose({"n": SIZES, "accuracy": law(0.9, 2), "log_loss": 1 - law(0.9, 2)}, report=out)
    page = visit_once(out)
    for box in page.locator("#curves tbody input").all():
        box.check()
    expect(page.locator('#curve [data-mark="y-axis label"]')).to_have_text(["accuracy", "log_loss (lower is better)"])


def test_names_stay_text(visit, warehouse, out):
    table = long_table(dict.fromkeys(HOSTILE, DIPPING)).assign(metric="<i>accuracy</i>")
    warehouse.ingest(table.assign(dataset=HOSTILE[0]), source=HOSTILE[2])
    warehouse.ingest(on_datasets(table, [f"{HOSTILE[0]}{n}" for n in range(10)]), source="it's & #1?")
    page = visit(warehouse.report(out))
    expect(page.locator(".source h2")).to_have_text([HOSTILE[2], "it's & #1?"])
    assert sorted(page.locator(".source .head a").all_text_contents()) == sorted(HOSTILE)
    assert sorted(page.locator("#source-2 .dots .names").first.locator("text").all_text_contents()) == sorted(HOSTILE)
    page.locator(".cells rect").first.hover()
    expect(page.locator(".readout")).to_contain_text(HOSTILE[0])
    learners = {row["learner"] for row in downloaded(opened(page, "learner_prevalence"))}
    assert learners == {*HOSTILE[:3], "'=1+1", "'@a", "'-b", "-3"}
    page.select_option("[name=source]", "it's & #1?")
    page.fill("#curves [name=words]", HOSTILE[2])
    page.locator("#curves tbody a").first.click()
    page.reload()
    expect(page.locator("#curves .count")).to_have_text("1–10 of 10")
    expect(page.locator("#curve h2")).to_contain_text(f"{HOSTILE[2]} on {HOSTILE[0]}")
    expect(page.locator('#curve [data-mark="y-axis label"]')).to_have_text("<i>accuracy</i>")
    assert page.locator("img, b, i").count() == 0


@pytest.mark.parametrize("analyses", [[], "monotonicity", "tests", "plateau"])
def test_a_source_may_lack_analyses(visit_once, warehouse, small_file, out, analyses):
    warehouse.ingest(small_file, analyses=analyses)
    warehouse.ingest(on_datasets(long_table({"a": DIPPING}), range(10)), source="ten", analyses=analyses)
    page = visit_once(warehouse.report(out))
    expect(page.locator(".findings").first).to_contain_text("There is no forecast for dipping")
    expect(drawn_lines(page.locator("#source-1"))).to_have_count(2)


def test_very_short_and_very_long_curves_are_drawn(visit_once, warehouse, out):
    long = pd.DataFrame({"learner": "long", "train_size": range(1, 2001), "score": [n / 2000 for n in range(2000)]})
    warehouse.ingest(long, source="long", analyses="monotonicity")
    warehouse.ingest(long_table({"short": [0.5]}), source="short")
    page = visit_once(warehouse.report(out))
    expect(page.locator("#source-2 .findings")).to_contain_text("a forecast needs 4 sizes")
    expect(page.locator('#source-2 [data-mark="dot"] .MEAN > *')).to_have_count(1)
    page.locator("#source-1 .head a").click()
    expect(page.locator("#curve")).to_contain_text("501 of 2,000 sizes are drawn")


def test_a_filter_for_curves_that_were_left_out_says_so(visit_once, out, monkeypatch):
    monkeypatch.setattr(budget, "BUDGET", 30)
    lcwh.diagnose({"n": SIZES, "accuracy": law(0.9, 2), "log_loss": 1 - law(0.9, 2)}, source="runs", report=out)
    page = visit_once(out)
    message = page.locator("#curves .message")
    for metric, words in (("log_loss", ""), ("", "log_loss")):
        page.select_option("[name=metric]", metric)
        page.fill("#curves [name=words]", words)
        expect(message).to_contain_text("leaves out 1 curve of log_loss on the valid split of runs")
    page.fill("#curves [name=words]", "accuracy valid")
    expect(message).to_be_hidden()


def test_the_page_says_what_it_leaves_out(warehouse, out, monkeypatch):
    table = long_table({f"m{n}": DIPPING for n in range(50)})
    for source, n_datasets in (("big", 10), ("crowded", 1), ("last", 1)):
        warehouse.ingest(on_datasets(table, range(n_datasets)), source=source, analyses="monotonicity")
    monkeypatch.setattr(budget, "BUDGET", 460)
    monkeypatch.setattr(writing, "MOST_SOURCES", 2)
    html = warehouse.report(out).read_text(encoding="utf-8")
    assert "Of the 500 curves with scores in big, 10 are here: a sample" in html
    assert "only the first 40 learners" in html
    assert "This covers 40 of 50 curves" in html
    assert "Left out: last." in html


def test_the_report_never_overwrites_the_warehouse_or_an_input(small, small_file):
    for path in (small.path, small_file):
        with pytest.raises(LcwhError, match="not overwritten"):
            small.report(path)
