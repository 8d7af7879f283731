"""What the report's tests share."""

import csv
import io

import numpy as np

from tests.support import long_table

SIZES = 50 * 2 ** np.arange(6)
PHONE, LAPTOP = (390, 720), (1366, 640)

# Firefox tells its driver nothing of downloads, so the file is read where the page hands it over.
_SAVED_TEXT = """async (button) => {
    const original = URL.createObjectURL;
    let saved;
    URL.createObjectURL = (blob) => ((saved = blob), original(blob));
    const click = HTMLAnchorElement.prototype.click;
    HTMLAnchorElement.prototype.click = () => {};
    button.click();
    URL.createObjectURL = original;
    HTMLAnchorElement.prototype.click = click;
    return saved.text();
}"""


def law(limit, factor):
    return limit - factor * SIZES**-0.5


def scores_table(means):
    """Five seeds around each learner's means, which stay exactly as given."""
    rng = np.random.default_rng(0)
    noise = {name: rng.normal(0, 0.002, (len(SIZES), 5)) for name in means}
    curves = {name: mean[:, None] + noise[name] - noise[name].mean(1, keepdims=True) for name, mean in means.items()}
    return long_table(curves, list(SIZES)).rename(columns={"repeat": "seed", "score": "accuracy"})


def opened(page, name):
    table = page.locator(f'details[data-name="{name}"]').first
    table.locator("summary").first.click()
    table.locator("tbody tr").first.wait_for()
    return table


def downloaded(table):
    if table.page.context.browser.browser_type.name == "firefox":
        text = table.locator(".download").evaluate(_SAVED_TEXT)
    else:
        with table.page.expect_download() as download:
            table.locator(".download").click()
        text = download.value.path().read_text(encoding="utf-8")
    return list(csv.DictReader(io.StringIO(text, newline="")))


def step(page, n_entries):
    """Back or Forward. Playwright's own wait for a page load would not end in Firefox."""
    page.evaluate(
        "(n) => new Promise((done) => (addEventListener('popstate', () => setTimeout(done)), history.go(n)))", n_entries
    )


def drawn_lines(chart):
    return chart.locator('[data-mark="line"] .MEAN path')


def is_on_screen(locator):
    return locator.evaluate(
        "(part) => (({ top, bottom }) => top >= 0 && bottom <= innerHeight)(part.getBoundingClientRect())"
    )
