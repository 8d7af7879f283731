"""Every command, SQL function and Python method, small and large. Run: python -m benchmarks.interfaces"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.files import write_curves
from benchmarks.harness import lcwh, run, show
from lcwh import Warehouse

ON_MEANS = [
    "monotonicity(scores)",
    "drops(sizes, scores)",
    "plateau(sizes, scores)",
    "area_under_curve(sizes, scores)",
    "fit_curve(sizes, scores, 'mmf4')",
    "forecast(sizes, scores, 1e6)",
    "size_for_target(sizes, scores, 0.95)",
    "backtest(sizes, scores)",
    "crossings(sizes, scores, sizes, list_reverse(scores))",
]
ON_SUMMARIES = [f"{name}(sizes, scores, std_scores, repeat_counts)" for name in ("summary_dip_test", "summary_shape")]
RELATIONS = [
    "curve_outlooks", "learner_comparisons", "learner_standings", "learner_leads", "diverged_runs", "best_fits",
    "forecasts_at(5)", "sizes_for_target(0.9)", "prevalence_tests()", "family_tests()", "crossing_prevalence",
    "training_times",
]  # fmt: skip
ON_REPEATS = [f"{name}(list(train_size), list(score), list(repeat))" for name in ("dip_test", "curve_shape")]


def last_gain(scores: list[float]) -> float:
    return scores[-1] - scores[len(scores) // 2]


def seconds(action, *arguments):
    """The second call, so that imports do not count."""
    action(*arguments)
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def sweep(database, source, folder):
    commands = {
        "status": [],
        "schema": [],
        "query": ["from plateau_points", "--format", "csv"],
        "export": ["--out", folder / "exports"],
        "plot": [
            "--where",
            "curve_id = (select min(curve_id) from curves where is_primary)",
            "--out",
            folder / "a.png",
        ],
        "report": ["--out", folder / "report.html"],
        "diagnose": ["--source", source, "--at", "5x", "--target", 0.9],
        "analyze": [],
    }
    for name, arguments in commands.items():
        yield f"lcwh {name}", run(lcwh(database, name, *arguments)).seconds
    with Warehouse(database) as warehouse:
        for call in ON_MEANS + ON_SUMMARIES:
            yield call.partition("(")[0], seconds(warehouse.query, f"select {call} from curves where is_primary")
        for call in ON_REPEATS:
            query = f"select {call} from observations where is_primary group by curve_id"
            yield call.partition("(")[0], seconds(warehouse.query, query)
        for relation in RELATIONS:
            yield relation, seconds(warehouse.query, f"from {relation}")
        warehouse.register("last_gain", last_gain)
        registered = "select curve_id, last_gain(scores) from curves where is_primary"
        yield "a registered function", seconds(warehouse.query, registered)
        yield "Warehouse.save", seconds(warehouse.save, "last_gains", registered)
        yield "Warehouse.diagnose", seconds(warehouse.diagnose, source)
        yield "Warehouse.query, fitted_parameters", seconds(warehouse.query, "from fitted_parameters")
    yield "pandas.read_sql, fitted_parameters", seconds(pd.read_sql, "from fitted_parameters", f"lcwh:///{database}")


def main(folder):
    small, large = folder / "small.duckdb", folder / "large.duckdb"
    run(lcwh(small, "ingest", write_curves(folder / "small.csv", 1, 137, 25)))
    run(lcwh(large, "ingest"))
    timings = zip(sweep(small, "small", folder), sweep(large, "lcdb", folder), strict=True)
    show(
        "Seconds",
        [{"": name, "one curve of 137 sizes": f"{a:.3f}", "LCDB": f"{b:.3f}"} for (name, a), (_, b) in timings],
    )


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
