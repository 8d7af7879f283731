"""The curves that the page carries, within a fixed budget."""

import base64
import gzip
import json
import math
from dataclasses import dataclass, replace
from typing import Any

from lcwh.diagnosis import names, sentences
from lcwh.diagnosis.findings import Findings
from lcwh.diagnosis.questions import Questions
from lcwh.diagnosis.reading import read_findings
from lcwh.plotting import chart
from lcwh.quoting import literal
from lcwh.report.table import Table, compact, fetch
from lcwh.warehouse.store import Store

# In points, of about 20 bytes each. A curve's names and verdicts weigh as much as _OVERHEAD points.
BUDGET, _OVERHEAD = 190_000, 18
MOST_POINTS = 500

_LISTING = """select
    learner, dataset_name, trend, verdict, p_value, is_non_monotone, plateau_size, gain_2x,
    source, dataset, metric, split, labels, is_primary, curve_id
from (
    {chosen}
)
left join (select curve_id, is_non_monotone from curve_monotonicity) using (curve_id)
left join (select curve_id, verdict, p_value from curve_tests) using (curve_id)
left join (select curve_id, plateau_size from plateau_points) using (curve_id)
left join (select curve_id, trend from curve_outlooks) using (curve_id)
left join (select curve_id, gain_2x from expected_gains) using (curve_id)
order by is_primary desc, p_value, source, dataset, learner, metric, split, labels"""

_FIT_POINTS, _MOST_DROPS, _DIGITS = 12, 50, 5


@dataclass(frozen=True)
class Explorer:
    table: Table
    # JSON, gzipped and in base64, since sentences are most of it and repeat.
    drawings: str
    notes: list[str]


def explorer(store: Store, sources: list[str], questions: Questions) -> Explorer | None:
    selections, notes = _choose(store, sources)
    if not selections:
        return None
    table = fetch(store, "curves", _LISTING.format(chosen="\n    union all\n    ".join(selections)), BUDGET)
    ids = [row["curve_id"] for row in table.rows]
    with store.reading() as engine:
        drawings = [_drawing(found) for found in read_findings(engine, ids, questions, compares=False)]
    rounded = [{name: compact(value, 6) for name, value in row.items()} for row in table.rows]
    return Explorer(replace(table, rows=rounded), _packed(drawings), notes)


def _drawing(found: Findings) -> dict[str, Any]:
    curve, drops = found.curve, found.drops or []
    checks = (part(found) for part in (sentences.diverged, sentences.dip, sentences.heuristic))
    said = [*([] if curve.is_training else [sentences.answer(found)]), *sentences.ranges(found), *checks]
    if len(curve.sizes) > MOST_POINTS:
        said.append(f"{len(_thinned(curve.sizes))} of {len(curve.sizes):,} sizes are drawn.")
    if len(drops) > _MOST_DROPS:
        said.append(f"The first {_MOST_DROPS} drops are shaded.")
    marks = chart.marks_of(replace(found, drops=drops[:_MOST_DROPS]), n_fit_points=_FIT_POINTS)
    context = names.joined(curve, ["source", "metric", "split", "labels"])
    return {
        "title": f"{curve.learner} on {curve.dataset_name} ({context})",
        "axes": [curve.axis, chart.score_label(curve, shows_split=True)],
        "marks": [
            [m.kind.name, m.label.capitalize(), *map(_thinned, (m.sizes, m.scores, m.lows, m.highs))] for m in marks
        ],
        "sentences": [sentence for sentence in said if sentence],
    }


def _packed(drawings: list[dict[str, Any]]) -> str:
    text = json.dumps(drawings, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=4, mtime=0)).decode()


def _thinned(values: list[float]) -> list[float]:
    every = math.ceil(len(values) / MOST_POINTS) or 1
    return compact(values[:-1:every] + values[-1:], _DIGITS)


def _choose(store: Store, sources: list[str]) -> tuple[list[str], list[str]]:
    """A query for each source's curves, and what they leave out. Small sources pass their unused share on."""
    weighed = store.records(
        f"""select source, count(*) as n_curves, count_if(is_primary) as n_primary,
        sum(weight) as weight_of_all, coalesce(sum(weight) filter (is_primary), 0) as weight_of_primary
        from (select *, least(n_points, {MOST_POINTS}) + {_OVERHEAD} as weight from curves)
        where n_points > 0 and source in ({", ".join(map(literal, sources))})
        group by source order by weight_of_all, source"""
    )
    selections, notes, left = [], [], BUDGET
    for position, row in enumerate(weighed):
        share = left // (len(weighed) - position)
        query = f"from curves where source = {literal(row['source'])} and n_points > 0"
        if row["weight_of_all"] > share:
            count, which = row["n_primary"], "those of the primary metric and split"
            query += " and is_primary"
            if row["weight_of_primary"] > share:
                count, which = count * share // row["weight_of_primary"], f"a sample of {which}"
                # The id is a hash, so this order favours no learner or dataset.
                query += f" order by curve_id limit {count}"
            notes.append(
                f"Of the {row['n_curves']:,} curves with scores in {row['source']}, {count:,} are here: {which}."
            )
        left -= min(share, row["weight_of_all"])
        selections.append(f"({query})")
    return selections, notes
