"""Each metric's direction and range, and which metric leads: the temporary table given_metrics."""

import json

from lcwh.ingest.files.options import either_direction
from lcwh.ingest.files.parts import Reading
from lcwh.ingest.files.table import Table
from lcwh.metrics import METRICS, Metric, metric_of


def settle(table: Table, reading: Reading, told: bool | None, is_picked: bool) -> dict[str, bool]:
    """Whether higher is better, for each metric that is kept. `is_picked` says that the user chose the scores."""
    found = table.all(
        """select metric, min(least), max(most)
        from (select series, min(score) as least, max(score) as most from given_runs group by series)
        inner join given_curves using (series)
        group by metric order by metric ilike '%baseline%', min(kind), min(first_row), metric"""
    )
    known = {name: _checked(name, least, most, reading) for name, least, most in found}
    is_mixed = len({metric.higher_is_better for name, metric in known.items() if metric and name != "score"}) > 1
    is_guess = {name: metric is None or name == "score" for name, metric in known.items()}
    metrics: list[dict[str, object]] = []
    for name, least, most in found:
        metric = known[name]
        applies = is_guess[name] or not (is_mixed or any(is_guess.values()))
        if told is not None and applies and (metric is None or metric.higher_is_better != told):
            metric = METRICS["score"].running(told)
        if metric is None:
            if is_picked or not any(known.values()):
                raise table.refusal(f'the direction of "{name}" is unknown. Give {either_direction()}.')
            reading.notices.append(f'Skipped "{name}": its direction is unknown. Give {either_direction()}.')
            continue
        if name == "score" and told is None:
            reading.notices.append('A plain "score" is taken to be better when higher, as in scikit-learn.')
        lowest, highest = metric.range_for(least, most)
        metrics.append(
            {"metric": name, "up": metric.higher_is_better, "low": lowest, "high": highest, "rank": len(metrics)}
        )
    table.connection.execute(
        """create or replace temp table given_metrics as
        select m.metric, m.up as higher_is_better, m.low as min_possible_score, m.high as max_possible_score, m.rank
        from unnest(from_json(?, '[{"metric": "text", "up": "bool",
            "low": "double", "high": "double", "rank": "int"}]')) as t (m)""",
        [json.dumps(metrics)],
    )
    if len(metrics) < len(found):
        (n_skipped,) = table.one(
            "delete from given_runs where series in (select series from given_curves anti join given_metrics"
            " using (metric))"
        )
        reading.tally.left_out["of unknown direction"] += n_skipped
    return {str(row["metric"]): bool(row["up"]) for row in metrics}


def _checked(name: str, least: float, most: float, reading: Reading) -> Metric | None:
    metric = metric_of(name)
    is_error = metric and (metric.higher_is_better, metric.lowest, metric.highest) == (False, 0, None)
    if metric and is_error and least < 0 and most <= 0 and not name.lower().endswith(("loss", "nll")):
        reading.notices.append(f'"{name}" is negative throughout, so it is taken to be negated: higher is better.')
        return metric.running(True, None, 0)
    # Most plain scores are shares, and the forecast is better for knowing it.
    return METRICS["share"] if name == "score" and least >= 0 and most <= 1 else metric
