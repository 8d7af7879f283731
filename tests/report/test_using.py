"""Comparing, addresses, the keyboard and touch."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.report.support import LAPTOP, PHONE, downloaded, drawn_lines, is_on_screen, opened, step


def test_ticked_curves_share_one_scale_and_all_learners_are_a_click_away(visit, few):
    page = visit(few)
    chart = page.locator("#curve")
    page.select_option("[name=split]", "valid")
    for name in ("level", "weak"):
        page.get_by_label(f"Compare {name} on").check()
    page.get_by_text("Compare these 2").click()
    assert is_on_screen(chart.locator("svg").first)
    expect(drawn_lines(chart)).to_have_count(2)
    level, weak = (line.bounding_box() for line in drawn_lines(chart).all())
    # On scales of their own, both would fill the height.
    assert level["y"] + level["height"] < weak["y"]
    assert level["height"] < weak["height"] / 10
    page.get_by_text("All 3 learners on this dataset").click()
    expect(drawn_lines(chart)).to_have_count(3)
    expect(chart).to_contain_text("level leads now")
    page.get_by_label("Remove weak").click()
    expect(chart.locator(".head > span a")).to_have_text(["level", "rising"])
    wide = drawn_lines(chart).last.bounding_box()["height"]
    chart.get_by_text("Zoom in").click()
    expect(chart.get_by_text("Zoom out")).to_be_visible()
    assert drawn_lines(chart).last.bounding_box()["height"] > 2 * wide


def test_a_copied_link_and_a_reload_show_the_same(visit, many):
    page = visit(many)
    page.fill("#curves [name=words]", "bumpy")
    page.select_option("[name=verdict]", "dip")
    page.locator("#curves").get_by_role("button", name="Dataset").click()
    page.click("#curves .next")
    page.locator("#curves tbody a").first.click()
    copy = visit(page.evaluate("location.href"))
    page.reload()
    for shown in (page, copy):
        expect(shown.locator("#curve h2")).to_contain_text("bumpy / depth=8 on set10")
        expect(shown.locator("#curves [name=words]")).to_have_value("bumpy")
        expect(shown.locator("#curves .count")).to_have_text("11–12 of 12")
        assert is_on_screen(shown.locator("#curve svg").first)


def test_back_returns_to_the_map_and_the_filters_agree_with_the_rows(visit, many):
    page = visit(many)
    cell = page.locator(".cells rect").first
    cell.click()
    # Of the cell's two curves, the one with the dip.
    expect(page.locator("#curve h2")).to_contain_text("bumpy / depth=8 on set00")
    step(page, -1)
    expect(page.locator("#curve")).to_be_hidden()
    assert is_on_screen(cell)

    listing = page.locator("#curves")
    listing.locator("[name=words]").press_sequentially("set03")
    page.select_option("[name=verdict]", "dip")
    for n_entries, words, verdict, n_rows in ((-1, "set03", "", 4), (-1, "", "", 120), (2, "set03", "dip", 1)):
        step(page, n_entries)
        expect(listing.locator("[name=words]")).to_have_value(words)
        expect(listing.locator("[name=verdict]")).to_have_value(verdict)
        assert len(downloaded(listing)) == n_rows


def test_a_mistyped_address_says_so_and_breaks_nothing(visit_once, few):
    page = visit_once(few.as_uri() + "#curve?curves=constructor&curves.page=99&curves.sort=%ZZ")
    expect(page.locator("#curve")).to_contain_text("not among those that this page holds")
    expect(page.locator("#curves .count")).to_have_text("1–6 of 6")


def test_tab_goes_through_the_rows_and_out_of_the_table(visit, few):
    page = visit(few)
    page.locator("#curves tbody input").first.focus()
    page.keyboard.press("Space")
    expect(page.locator("#curves tbody input").first).to_be_checked()
    for control in page.locator("#curves tbody :is(input, a), #curves .previous").all()[1:]:
        page.keyboard.press("Tab")
        expect(control).to_be_focused()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#curve")).to_be_focused()
    step(page, -1)
    expect(page.locator("#curves tbody a").last).to_be_focused()


@pytest.mark.parametrize("screen", [PHONE, LAPTOP])
def test_a_chosen_curve_comes_into_view_and_axe_finds_nothing(visit, many, few, screen):
    for report, table in ((few, None), (many, "dataset_learner_map")):
        page = visit(report, screen)
        if table:
            opened(page, table)
        page.locator("#curves tbody a").first.click()
        assert is_on_screen(page.locator("#curve h2"))
        assert is_on_screen(page.locator("#curve svg").first)
        assert page.evaluate("document.documentElement.scrollWidth") <= screen[0]
        page.get_by_text("on this dataset").click()
        found = Axe().run(page).response["violations"]
        assert [(one["id"], one["nodes"][0]["html"]) for one in found] == []


def test_a_swipe_scrolls_the_map_and_only_a_tap_opens_a_curve(visit_once, many):
    page = visit_once(many, PHONE, has_touch=True, is_mobile=True)
    scroller, touch = page.locator(".map .scroll"), page.context.new_cdp_session(page)
    for dx, dy in ((-20, 0), (0, -20), (-12, 12)):
        scroller.evaluate("(map) => map.scrollIntoView({ block: 'center' })")
        box = scroller.bounding_box()
        path = [{"x": box["x"] + 200 + dx * i, "y": box["y"] + 12 + dy * i} for i in range(6)]
        for kind, points in [("Start", path[:1]), *(("Move", [point]) for point in path[1:]), ("End", [])]:
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    assert scroller.evaluate("(map) => map.scrollLeft") > 0
    assert "#" not in page.url
    page.reload()
    cell = page.locator(".cells rect").first
    colour = cell.evaluate("(cell) => getComputedStyle(cell).fill")
    cell.tap()
    expect(page.locator("#curve h2")).to_contain_text("on set00")
    step(page, -1)
    expect(cell).to_have_css("fill", colour)
