"""False alarms and power of the three dip detectors. Run: python -m benchmarks.dips [--development]

The test's constants were chosen on the development half of LCDB's datasets. Figures are for the other half.
"""

import sys
from collections import defaultdict

import numpy as np

from benchmarks import dip_truth
from benchmarks.harness import show
from benchmarks.lcdb_data import lcdb
from lcwh.stats.batch import CurveBatch, RaggedCurves
from lcwh.stats.dips import dip_tests, prepared
from lcwh.stats.monotonicity import find_drops, summarise
from lcwh.stats.repeats import RepeatBatch, tabulate
from lcwh.stats.shapes import shapes
from lcwh.stats.summaries import SummaryBatch

REPEATS = (25, 10, 5, 3)
TREADS = (2, 3, 5)
FALL = ("start_size", "end_size", "depth_low", "depth_high")
NOISES = ("gaussian", "heavy-tailed", "unpaired", "uneven", "one noisy size", "drifting", "gaps", "discrete")


def detect(scores, is_paired=True, has_rivals=False):
    """Each detector's verdicts, and where lcwh places the fall."""
    n_curves, n_sizes, n_repeats = scores.shape
    owners, rows, repeats = np.nonzero(np.isfinite(scores))
    points = RaggedCurves(rows.astype(float), scores[owners, rows, repeats], owners, n_curves)
    found = defaultdict(lambda: np.full(n_curves, np.nan))
    for rows, batch in prepared(tabulate(points, repeats * (1.0 if is_paired else np.nan))):
        tested = dip_tests(batch)
        for name in ("p_value", *FALL):
            found[name][rows] = tested[name]
    verdicts = {"lcwh": found["p_value"] < 0.05}
    if has_rivals:
        grid = np.broadcast_to(16 * 2 ** (np.arange(n_sizes) / 2), scores.shape[:2])
        means = CurveBatch.of(grid, scores.mean(axis=2))
        summaries = SummaryBatch(grid, means.scores, scores.std(axis=2, ddof=1), np.full(grid.shape, n_repeats))
        verdicts |= {
            "lcwh at 1%": found["p_value"] < 0.01,
            "summaries": dip_tests(summaries)["p_value"] < 0.05,
            "heuristic": summarise(means, find_drops(means, 0.8))["is_non_monotone"] == 1,
            "LCDB 1.1": shapes(RepeatBatch(grid, scores, n_repeats))["is_non_monotone"] == 1,
        }
    return verdicts, [found[name] for name in FALL]


def covers(truth, start, end, low, high):
    """Whether each reported interval holds the true fall between the reported sizes."""
    rows = np.flatnonzero(np.isfinite(start))
    fall = np.maximum(truth[rows, start[rows].astype(int)] - truth[rows, end[rows].astype(int)], 0)
    return (low[rows] <= fall + 1e-12) & (fall <= high[rows])


def rates(populations, n_repeats, rng, n_draws, noise="lcdb"):
    """{detector: {case: share flagged}}, and under "interval" the share of falls that it covers."""
    flagged = defaultdict(lambda: defaultdict(list))
    for truth, residuals in populations:
        cases = [("monotone", truth), ("flat", dip_truth.flattened(truth))]
        cases = n_draws * [*cases, *((tread, dip_truth.staircase(residuals, tread)) for tread in TREADS)]
        cases += [("power", dip_truth.with_dip(truth, residuals, n_repeats, *dip, rng)) for dip in dip_truth.DIPS]
        for case, means in cases:
            scores = dip_truth.observe(means, residuals, n_repeats, noise, rng)
            verdicts, fall = detect(scores, is_paired=noise != "unpaired", has_rivals=noise == "lcdb")
            for detector, flags in verdicts.items():
                flagged[detector][case].append(flags)
            flagged["interval"][case].append(covers(means, *fall))
            if case == "power":
                flagged["interval"]["found"].append(
                    covers(means, np.where(verdicts["lcwh"], fall[0], np.nan), *fall[1:])
                )
    return {name: {case: np.concatenate(v).mean() for case, v in cases.items()} for name, cases in flagged.items()}


def cell(shares):
    staircase = max(shares[tread] for tread in TREADS)
    return f"{shares['monotone']:.1%} / {shares['flat']:.1%} / {staircase:.1%}; {shares['power']:.2f}"


def row(whole, gapped):
    return {name: cell(shares) for name, shares in whole.items() if name != "interval"} | {
        "power ratio": f"{whole['lcwh']['power'] / whole['LCDB 1.1']['power']:.2f}",
        "a fifth missing": cell(gapped["lcwh"]),
        "power kept": f"{gapped['lcwh']['power'] / whole['lcwh']['power']:.0%}",
        "interval: flat / found": f"{whole['interval']['flat']:.1%} / {whole['interval']['found']:.1%}",
    }


def main(held_out):
    rng = np.random.default_rng(int(held_out))
    real = list(dip_truth.lcdb_noise(lcdb(), held_out))
    title = f"{sum(len(truth) for truth, _ in real):,} LCDB curves. False alarms on monotone / flat / staircase; power"
    show(title, [{"repeats": r} | row(rates(real, r, rng, 3), rates(real, r, rng, 3, "gaps")) for r in REPEATS])
    table = []
    for noise in NOISES:
        for n_sizes in (5, 16, 100):
            population = [dip_truth.synthetic_noise(noise, 200 if n_sizes == 100 else 600, n_sizes, rng)]
            cells = {f"{r} repeats": cell(rates(population, r, rng, 1, noise)["lcwh"]) for r in REPEATS}
            table.append({"noise": noise, "sizes": n_sizes} | cells)
    show("lcwh's test on simulated noise", table)


if __name__ == "__main__":
    main(held_out="--development" not in sys.argv)
