"""The HTML report of a full warehouse: build time, size and time until usable. Run: python -m benchmarks.report"""

import shutil
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.harness import lcwh, race, run, show

BROWSER_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def program(browser):
    return shutil.which(f"{browser}-esr") or shutil.which(browser)


def launch(playwright, name="chromium"):
    if name == "firefox":
        # This channel drives an ordinary Firefox, through WebDriver BiDi.
        return playwright.firefox.launch(channel="moz-firefox", executable_path=program(name))
    return playwright.chromium.launch(executable_path=program(name), args=BROWSER_FLAGS)


def seconds_until_usable(browser, path):
    """From opening the file, with nothing cached, until the controls answer and every chart is drawn."""
    with browser.new_context() as context:
        page = context.new_page()
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-ready] .chart svg", state="attached")
        return time.perf_counter() - start


def main(folder):
    if not program("chromium"):
        raise SystemExit("This benchmark needs chromium on PATH.")
    database, out = folder / "full.duckdb", folder / "report.html"
    run(lcwh(database, "ingest"))
    (build,) = race(lcwh(database, "report", "--out", out))
    small = folder / "small.html"
    run(lcwh(database, "report", "--source", "imbalance", "--out", small))
    results = [
        ("build (s)", build.seconds, 5),
        ("size (MB)", out.stat().st_size / 1e6, 10),
        ("size of imbalance alone (MB)", small.stat().st_size / 1e6, 1.5),
    ]
    for name in filter(program, ("chromium", "firefox")):
        with sync_playwright() as playwright, launch(playwright, name) as browser:
            usable = statistics.median(seconds_until_usable(browser, out) for _ in range(5))
        results.append((f"usable in {name} (s)", usable, 2))
    rows = [
        {"measure": name, "lcwh": f"{value:.2f}", "under": limit, "met": "yes" if value < limit else "no"}
        for name, value, limit in results
    ]
    show("The report of LCDB and the imbalance study", rows)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
