"""The report, in a real browser."""

import csv
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.report import launch
from lcwh.errors import LcwhError
from lcwh.report import explorer, writing
from tests.support import long_table

HOSTILE = ["</script><img src=x onerror=alert(1)>", r"$\frac$", "<b>it's</b> &amp; %{x}", "=1+1", "@a", "-b", "-3"]
DIPPING = [[0.5, 0.52, 0.51], [0.8, 0.81, 0.83], [0.6, 0.62, 0.6], [0.85, 0.88, 0.86], [0.9, 0.91, 0.93]]


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("the report's browser tests need chromium on PATH")
    with sync_playwright() as playwright, launch(playwright) as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a report. The test fails on any console error, dialog or request beyond the file itself."""
    trouble = []
    with browser.new_context(offline=True) as context:

        def open_page(path, width=1200):
            page = context.new_page()
            page.set_default_timeout(10_000)
            page.set_viewport_size({"width": width, "height": 800})
            page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
            page.on("pageerror", lambda error: trouble.append(error))
            page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
            own = (path.as_uri(), "data:", "blob:")
            page.on("request", lambda request: request.url.startswith(own) or trouble.append(request.url))
            page.goto(path.as_uri())
            page.wait_for_selector("body[data-ready]")
            return page

        yield open_page
    assert trouble == []


@pytest.fixture(scope="module")
def full_report(full, tmp_path_factory):
    return full.report(tmp_path_factory.mktemp("page") / "report.html")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "report.html"


def draw_all(page):
    for chart in page.locator(".chart").all():
        chart.scroll_into_view_if_needed()
        chart.locator(".cartesianlayer .trace, .cartesianlayer image").first.wait_for(state="attached")


def opened(page, name):
    table = page.locator(f'details[data-name="{name}"]').first
    table.locator("summary").first.click()
    table.locator("tbody tr").first.wait_for()
    return table


def downloaded(page, table):
    with page.expect_download() as download:
        table.locator(".download").click()
    with download.value.path().open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def point_at_first_cell(page, n_learners):
    page.locator(".map").first.scroll_into_view_if_needed()
    area = page.locator(".map .nsewdrag").first
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    place = box["x"] + 2, box["y"] + box["height"] / n_learners / 2
    page.mouse.move(*place)
    page.locator(".map .hovertext").wait_for()
    return place


@pytest.mark.parametrize("width", [1200, 390])
def test_the_full_report_is_light_and_draws_everything_within_the_screen(visit, full_report, width):
    assert full_report.stat().st_size < 10e6
    page = visit(full_report, width)
    draw_all(page)
    expect(page.locator("#findings")).to_contain_text("of 4,367 curves")
    expect(page.locator("#explorer")).to_contain_text("Of the 42,726 curves with scores in lcdb, 4,367 are here")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert all(area.bounding_box()["width"] > 120 for area in page.locator(".nsewdrag").all())


def test_filtering_clicking_and_downloading_curves(visit, full, full_report):
    page = visit(full_report)
    page.fill("[name=words]", "svc_SIGMOID")
    page.select_option("[name=verdict]", "dip")
    wanted = full.query("from curve_tests where learner = 'SVC_sigmoid' and verdict = 'dip'")
    rows = downloaded(page, page.locator("#curves"))
    assert {row["curve_id"] for row in rows} == set(wanted["curve_id"])
    page.click("#curves .next")
    page.locator("#curves tbody tr").nth(2).click()
    expect(page.locator("#curve h3")).to_contain_text(f"SVC_sigmoid on {rows[12]['dataset_name']} (")
    expect(page.locator("#curve ul")).to_contain_text("There is a real dip")
    expect(page.locator("#curve .legend")).to_contain_text("Forecast, 90% interval")
    drawn = page.evaluate("document.querySelector('.drawing').data.find(trace => trace.name === 'Mean').y")
    (stored,) = full._store.records("select scores from curves where curve_id = $id", id=rows[12]["curve_id"])
    assert drawn == pytest.approx(stored["scores"], rel=1e-5)


def test_a_filter_that_matches_nothing_suggests_near_names(visit, full_report):
    page = visit(full_report)
    page.fill("[name=words]", "SGDClasifier")
    expect(page.locator("#message")).to_contain_text('No curve matches. Did you mean "SGDClassifier"')
    expect(page.locator("#curve")).to_be_hidden()


def test_a_table_sorts_and_its_sql_gives_its_download(visit, full, full_report):
    page = visit(full_report)
    table = opened(page, "learner_prevalence")
    table.locator(".sql summary").click()
    wanted = full.query(table.locator("pre").inner_text())
    for is_rising in (True, False):
        table.get_by_role("button", name="prevalence", exact=True).click()
        rows, ordered = downloaded(page, table), wanted.sort_values("prevalence", ascending=is_rising)
        assert [float(row["prevalence"]) for row in rows] == list(ordered["prevalence"])
        expect(table.locator("td").first).to_have_text(ordered["learner"].iloc[0])


def test_a_click_on_the_map_shows_that_curve(visit, full_report):
    page = visit(full_report)
    page.mouse.click(*point_at_first_cell(page, 20))
    expect(page.locator("#curves .count")).to_have_text("1–1 of 1")
    expect(page.locator("#curve h3")).to_contain_text("SVC_sigmoid on")


def test_names_stay_text(visit, warehouse, out):
    table = long_table(dict.fromkeys(HOSTILE, DIPPING)).assign(dataset=HOSTILE[0], metric="<i>accuracy</i>")
    warehouse.ingest(table, source=HOSTILE[2])
    page = visit(warehouse.report(out))
    draw_all(page)
    assert sorted(page.locator(".chart").first.locator(".ytick text").all_text_contents()) == sorted(HOSTILE)
    assert sorted(page.locator("#curves td:first-child").all_text_contents()) == sorted(HOSTILE)
    expect(page.locator("#findings h3")).to_have_text(HOSTILE[2])
    expect(page.locator("#curve .ytitle")).to_contain_text("<i>accuracy</i>")
    point_at_first_cell(page, len(HOSTILE))
    expect(page.locator(".map .hovertext")).to_contain_text(HOSTILE[0])
    assert page.locator("img").count() == 0
    learners = {row["learner"] for row in downloaded(page, opened(page, "learner_prevalence"))}
    assert learners == {*HOSTILE[:3], "'=1+1", "'@a", "'-b", "-3"}


def test_an_imbalance_report_downloads_negative_numbers_as_numbers(visit, full, out):
    page = visit(full.report(out, "imbalance"))
    draw_all(page)
    expect(page.locator("#findings h3")).to_have_text(["imbalance"])
    assert min(float(row["c"]) for row in downloaded(page, opened(page, "imbalance_summary"))) < 0


@pytest.mark.parametrize("analyses", [None, "monotonicity", "tests", "plateau"])
def test_a_source_may_lack_analyses(visit, warehouse, small_file, out, analyses):
    warehouse.ingest(small_file, analyses=analyses)
    page = visit(warehouse.report(out))
    draw_all(page)
    expect(page.locator("#curves tbody tr")).to_have_count(2)
    expect(page.locator("#curve .legend")).to_contain_text("Mean")


def test_very_short_and_very_long_curves_are_drawn(visit, warehouse, out):
    long = pd.DataFrame({"learner": "long", "train_size": range(1, 2001), "score": [n / 2000 for n in range(2000)]})
    warehouse.ingest(long, source="long", analyses="monotonicity")
    warehouse.ingest(long_table({"short": [0.5]}), source="short")
    page = visit(warehouse.report(out))
    expect(page.locator("#curve ul")).to_contain_text("501 of 2,000 sizes are drawn")
    page.fill("[name=words]", "short")
    expect(page.locator("#curve ul")).to_contain_text("a forecast needs 4 sizes")


def test_the_page_says_what_it_leaves_out(warehouse, small_file, out, monkeypatch):
    warehouse.ingest(long_table({f"m{n}": DIPPING for n in range(50)}), source="big", analyses="monotonicity")
    warehouse.ingest(small_file, analyses="monotonicity")
    monkeypatch.setattr(explorer, "BUDGET", 230)
    monkeypatch.setattr(writing, "MOST_SOURCES", 1)
    html = warehouse.report(out).read_text(encoding="utf-8")
    assert "Of the 50 curves with scores in big, 10 are here: a sample" in html
    assert "only the first 40 learners" in html
    assert "Left out: runs." in html


def test_the_report_never_overwrites_the_warehouse_or_an_input(small, small_file):
    for path in (small.path, small_file):
        with pytest.raises(LcwhError, match="not overwritten"):
            small.report(path)
