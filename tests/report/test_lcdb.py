"""The report of the full warehouse."""

import pytest
from playwright.sync_api import expect

from tests.report.support import LAPTOP, PHONE, downloaded, drawn_lines, opened


@pytest.fixture(scope="module")
def full_report(full, tmp_path_factory):
    return full.report(tmp_path_factory.mktemp("page") / "report.html")


@pytest.mark.parametrize("screen", [LAPTOP, PHONE])
def test_prevalence_starts_on_the_first_screen_and_nothing_is_too_wide(visit, full_report, screen):
    assert full_report.stat().st_size < 10e6
    page = visit(full_report, screen)
    chart = page.locator(".dots svg").first.bounding_box()
    assert chart["y"] < screen[1]
    assert chart["width"] > 0.85 * screen[0]
    assert page.evaluate("document.documentElement.scrollWidth") <= screen[0]
    expect(page.locator(".findings").first).to_contain_text("Dips are most common for SVC_sigmoid (")
    expect(page.locator("#explorer")).to_contain_text("Of the 42,726 curves with scores in lcdb, 4,367 are here")


def test_filtering_downloading_and_comparing_curves(visit_once, full, full_report):
    page = visit_once(full_report)
    page.fill("#curves [name=words]", "svc_SIGMOID")
    page.select_option("[name=verdict]", "dip")
    wanted = full.query("from curve_tests where learner = 'SVC_sigmoid' and verdict = 'dip'")
    rows = downloaded(page.locator("#curves"))
    assert {row["curve_id"] for row in rows} == set(wanted["curve_id"])
    page.click("#curves .next")
    page.locator("#curves tbody tr").nth(2).click()
    expect(page.locator("#curve h2")).to_contain_text(f"SVC_sigmoid on {rows[12]['dataset_name']}")
    expect(page.locator("#curve .words")).to_contain_text("There is a real dip")
    expect(page.locator("#curve .key")).to_contain_text("Forecast, 90% interval")
    page.get_by_text("learners on this dataset").click()
    rivals = full.query(f"from curves where dataset = '{rows[12]['dataset']}' and is_primary and n_points > 0")
    expect(drawn_lines(page.locator("#curve"))).to_have_count(len(rivals))

    page.fill("#curves [name=words]", "SGDClasifier")
    expect(page.locator("#curves .message")).to_contain_text('No curve matches. Did you mean "SGDClassifier"')


def test_a_table_sorts_and_its_sql_gives_its_download(visit_once, full, full_report):
    table = opened(visit_once(full_report), "learner_prevalence")
    wanted = full.query(table.locator("pre").text_content())
    for is_rising in (True, False):
        table.get_by_role("button", name="Share flagged").click()
        rows, ordered = downloaded(table), wanted.sort_values("prevalence", ascending=is_rising)
        assert [float(row["prevalence"]) for row in rows] == list(ordered["prevalence"])
        expect(table.locator("td").first).to_have_text(ordered["learner"].iloc[0])


def test_the_imbalance_study_explains_itself(visit_once, full, out):
    page = visit_once(full.report(out, "imbalance_exact"))
    said = page.locator(".source").inner_text()
    for words in ("simulated", "minority class is the positive one", "no ROC AUC"):
        assert words in said
    rare, even = full.query(
        "from imbalance_curves where source = 'imbalance_exact' and train_size = 10 and minority_ratio in (0.1, 0.5)"
        " order by minority_ratio"
    ).itertuples()
    assert f"false negative rate from {even.false_negative_rate:.3f} to {rare.false_negative_rate:.3f}" in said
    assert f"false positive rate from {even.false_positive_rate:.3f} to {rare.false_positive_rate:.3f}" in said
    assert min(float(row["c"]) for row in downloaded(opened(page, "imbalance_summary"))) < 0
