"""Real browsers, and reports of several shapes."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import lcwh
from benchmarks.report import launch, program
from tests.report.support import law, scores_table


@pytest.fixture(scope="package")
def start_browser():
    """Each browser starts once."""
    started = {}

    def start(name):
        if not program(name):
            pytest.skip(f"this test of the report needs {name} on PATH")
        if name not in started:
            started[name] = launch(playwright, name)
        return started[name]

    with sync_playwright() as playwright:
        yield start
        for browser in started.values():
            browser.close()


def visits(browser):
    """The test fails on any console error, dialog or request beyond the file itself."""
    trouble, contexts = [], []

    def open_page(address, screen=(1200, 800), **options):
        address = address if isinstance(address, str) else address.as_uri()
        contexts.append(browser.new_context(viewport=dict(zip(("width", "height"), screen, strict=True)), **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        own = (address.partition("#")[0], "data:", "blob:")
        page.on("request", lambda request: request.url.startswith(own) or trouble.append(request.url))
        page.goto(address)
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture(params=["chromium", "firefox"])
def visit(request, start_browser):
    """Opens a report, in each browser in turn."""
    yield from visits(start_browser(request.param))


@pytest.fixture
def visit_once(start_browser):
    """For what does not depend on the browser, or needs Chromium's emulation."""
    yield from visits(start_browser("chromium"))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "report.html"


@pytest.fixture(scope="package")
def few(tmp_path_factory):
    """Three learners on one dataset, with training scores."""
    table = scores_table({"level": law(0.9, 0.01), "rising": law(0.97, 4), "weak": law(0.7, 3)})
    path = tmp_path_factory.mktemp("few") / "few.html"
    lcwh.diagnose(pd.concat([table.assign(split="valid"), table.assign(split="train", accuracy=0.99)]), report=path)
    return path


@pytest.fixture(scope="package")
def many(tmp_path_factory):
    """Two learners on 30 datasets, with two values of a label. Only bumpy with depth 8 dips, on the first 12."""
    tables = [
        scores_table({"steady": law(0.9, 2), "bumpy": law(0.85, 2) - 0.2 * is_dipping * (np.arange(6) == 3)}).assign(
            dataset=f"set{number:02}", depth=depth
        )
        for number in range(30)
        for depth in (2, 8)
        for is_dipping in [depth == 8 and number < 12]
    ]
    path = tmp_path_factory.mktemp("many") / "many.html"
    lcwh.diagnose(pd.concat(tables), source="study", report=path)
    return path
