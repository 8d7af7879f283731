"""Finished fits as a source."""

from collections import Counter
from typing import Any

import joblib
import numpy as np
from duckdb import DuckDBPyConnection

from lcwh.errors import LcwhError
from lcwh.feedback import counted, notice, printable
from lcwh.ingest.imbalance import ratio_labels
from lcwh.ingest.source import Source, Staged, offer
from lcwh.measure.context import contexts, has_drift
from lcwh.measure.fits import Outcome, Task
from lcwh.measure.methods import methods_of
from lcwh.measure.plan import Plan
from lcwh.measure.scoring import metric_for
from lcwh.stats.slopes import slope_verdicts


def origin_of(plan: Plan) -> str:
    data, ratios = plan.job.data, sorted(plan.request.minority_ratios)
    return f"{', '.join(plan.job.estimators)} on {data.path or data.name} ({data.digest[:8]})" + (
        f" at ratios {ratios}" if ratios else ""
    )


def settings_of(plan: Plan) -> dict[str, Any]:
    return {
        "learners": plan.job.identities,
        "splits": plan.job.splitter.digest,
        "sizes": plan.sizes,
        "repeats_by_size": [plan.repeats[size] for size in plan.sizes],
        "metrics": list(plan.job.scorers),
        "minority_ratios": sorted(map(float, plan.request.minority_ratios)),
        "repeats": int(max(plan.repeats.values())),
        "socol_repeats": int(plan.request.socol_repeats),
    }


def _columns(rows: list[dict[str, Any]]) -> dict[str, Any]:
    is_text = {name for name, value in rows[0].items() if isinstance(value, str)}
    return {name: np.array([row[name] for row in rows], dtype=object if name in is_text else float) for name in rows[0]}


def measured_source(name: str, plan: Plan, outcomes: dict[Task, Outcome]) -> Source:
    metrics, data = list(plan.job.scorers), plan.job.data
    curves = dict.fromkeys((task.learner, task.ratio, metric) for task in plan.tasks for metric in metrics)
    series = {curve: number for number, curve in enumerate(curves)}
    runs = [
        {
            "series": series[task.learner, task.ratio, metric],
            "train_size": task.size,
            "repeat": task.repeat,
            "train_seconds": outcomes[task]["seconds"],
            "score_1": scores[0],
            "score_2": scores[1],
        }
        for task in plan.tasks
        for metric in metrics
        if (scores := outcomes[task]["scores"].get(metric))
    ]
    failures = [
        {
            "learner": task.learner,
            "minority_ratio": task.ratio,
            "train_size": task.size,
            "repeat": task.repeat,
            "error": outcome["error"],
        }
        for task, outcome in outcomes.items()
        if set(metrics) - outcome["scores"].keys()
    ]
    for (learner, error), count in Counter((row["learner"], row["error"]) for row in failures).most_common(5):
        notice(printable(f"{counted(count, 'fit')} of {learner} failed: {error[:200]}"))
    if not runs:
        raise LcwhError("Every fit failed, so nothing was loaded.")
    if failures:
        notice("The table fit_failures lists them all.")
    described = [
        {
            "series": number,
            "slot": slot,
            "dataset": data.name,
            "learner": learner,
            "metric": metric,
            "split": split,
            "labels": ratio_labels(ratio),
            "is_primary": metric == metrics[0] and slot == 2,
            **metric_for(metric).columns,
            "held_out_ratio": plan.job.splitter.held_out_ratio(ratio),
        }
        for (learner, ratio, metric), number in series.items()
        for slot, split in ((1, "train"), (2, "test" if ratio else "valid"))
    ]
    slopes = _slopes(plan, outcomes, series, metrics[0])
    largest = dict(sorted(plan.points, key=lambda point: point[1]))
    around = {ratio: contexts(plan.job, ratio, size, plan.repeats[size]) for ratio, size in largest.items()}
    in_context = [
        {"series": number, "slot": 2, "has_drift": has_drift(plan, outcomes, learner, metric), **around[ratio][metric]}
        for (learner, ratio, metric), number in series.items()
    ]
    sized = {"dataset": data.name, "n_instances": len(data.labels), "n_features": data.n_features}

    def stage(connection: DuckDBPyConnection) -> Staged:
        def query(title: str, rows: list[dict[str, Any]]) -> str:
            return offer(connection, f"measured_{title}", _columns(rows))

        extras = {"fit_failures": failures, "stored_slopes": slopes, "stored_contexts": in_context}
        return Staged(
            [query("runs", runs)],
            query("curves", described),
            datasets=query("datasets", [sized]),
            extras={table: query(table, rows) for table, rows in extras.items() if rows},
        )

    settings = settings_of(plan) | {"methods": methods_of(plan, len(failures))}
    inputs = [data.path] if data.path else []
    return Source(
        name,
        "measured",
        origin_of(plan),
        stage,
        joblib.hash([runs, described, slopes]),
        settings,
        plan.request.seed,
        inputs,
        may_replace_any=True,
    )


def _slopes(plan: Plan, outcomes: dict[Task, Outcome], series: dict[Any, int], metric: str) -> list[dict[str, Any]]:
    around: dict[int, dict[int, Any]] = {}
    for (learner, ratio, size), tasks in plan.neighbours.items():
        scored = [(task.size, scores[1]) for task in tasks if (scores := outcomes[task]["scores"].get(metric))]
        around.setdefault(series[learner, ratio, metric], {})[size] = np.reshape(scored, (-1, 2))
    rows = []
    for number, samples in around.items():
        slopes, verdict = slope_verdicts(list(samples.values()), metric_for(metric).higher_is_better)
        rows += [
            {"series": number, "slot": 2, "train_size": size, "slope": slope, "is_non_monotone_socol": verdict}
            for size, slope in zip(samples, slopes, strict=True)
        ]
    return rows
