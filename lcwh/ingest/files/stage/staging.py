"""The third stage as a whole."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from lcwh.ingest.files.columns import Column
from lcwh.ingest.files.groups import Floats, Indices
from lcwh.ingest.files.infer.curves import Curve
from lcwh.ingest.files.infer.observations import Observations
from lcwh.ingest.files.infer.reading import Reading
from lcwh.ingest.files.options import Options
from lcwh.ingest.files.stage import describing
from lcwh.ingest.files.stage.duplicates import without_copies
from lcwh.ingest.files.stage.epochs import one_epoch_per_run
from lcwh.ingest.source import Staged, offer


def stage(connection: DuckDBPyConnection, reading: Reading, options: Options) -> Staged:
    kept, epochs = without_copies(reading), ""
    if reading.layout.progress:
        kept, epochs = one_epoch_per_run(reading, kept, options.epoch)
    describing.show(reading, kept, epochs)

    used = sorted(np.flatnonzero(np.bincount(kept.curve)), key=lambda number: kept.curves[number])
    series = np.zeros(len(kept.curves), dtype=np.int32)
    series[used] = np.arange(1, len(used) + 1)
    runs = offer(connection, "given_runs", _runs(reading, kept, series))
    named = [repeat for repeat in kept.repeats if repeat.name]
    repeats = {"repeat": [repeat.number for repeat in named], "repeat_name": [repeat.name for repeat in named]}
    return Staged(
        [f"select series, train_size, repeat, train_seconds, score as score_1 from ({runs})"],
        curves=offer(connection, "given_curves", _curves(reading, [kept.curves[number] for number in used])),
        repeats=offer(connection, "given_repeats", repeats) if named else None,
        summaries=f"""
            select
                series, train_size, try_cast(n_given as integer) as n_repeats,
                spread::double * if(spread_is_error, sqrt(abs(n_repeats)), 1) as std_score,
                if(spread_is_error and n_repeats is null, spread, null) as reported_error
            from ({runs})
            where repeat is null and (spread is not null or n_given is not null)""",
        tally=reading.tally,
        settings=options.stated(),
    )


def _runs(reading: Reading, kept: Observations, series: Indices) -> dict[str, Any]:
    table, scores = reading.table, reading.layout.scores

    def numbers_in(columns: list[Column | None]) -> Floats | pa.Array:
        """From a column for each score."""
        if not any(columns):
            return pa.nulls(len(kept))
        numbers = [table.numbers(column) if column else np.full(table.n_rows, np.nan) for column in columns]
        return np.array(numbers)[kept.column, kept.row]

    return {
        "series": series[kept.curve],
        "train_size": kept.size,
        "repeat": np.array([repeat.number for repeat in kept.repeats], dtype=float)[kept.repeat],
        "score": kept.score,
        "spread": pa.nulls(len(kept)) if np.isnan(kept.spread).all() else kept.spread,
        "spread_is_error": np.array([score.errors_in_spread is not None for score in scores])[kept.column],
        "n_given": numbers_in([score.count for score in scores]),
        "train_seconds": numbers_in([reading.layout.roles.get("seconds")] * len(scores)),
    }


def _curves(reading: Reading, curves: list[Curve]) -> dict[str, Any]:
    metrics = [reading.metrics[curve.metric] for curve in curves]
    primary = _primary({(curve.metric, curve.split) for curve in curves}, list(reading.metrics))
    return dict(zip(Curve._fields, zip(*curves, strict=True), strict=True)) | {
        "series": np.arange(1, len(curves) + 1),
        "is_primary": [(curve.metric, curve.split) in primary for curve in curves],
        "higher_is_better": [metric.higher_is_better for metric in metrics],
        "min_possible_score": np.array([metric.lowest for metric in metrics], dtype=float),
        "max_possible_score": np.array([metric.highest for metric in metrics], dtype=float),
        "axis": [reading.axis.value] * len(curves),
        "held_out_ratio": np.full(len(curves), reading.held_out_ratio or np.nan),
        "is_one_subsample": [reading.is_one_subsample] * len(curves),
    }


def _primary(kinds: Collection[tuple[str, str]], metrics: list[str]) -> set[tuple[str, str]]:
    """The leading metric on test, else on valid, else on each held-out split, such as "random" and "temporal"."""
    held_out = [(metric, split) for metric, split in kinds if split != "train"] or kinds
    leading = min((metric for metric, _ in held_out), key=metrics.index)
    splits = {split for metric, split in held_out if metric == leading}
    return {(leading, split) for split in splits & {"test"} or splits & {"valid"} or splits}
