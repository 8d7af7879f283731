"""Which curves the page carries, and what it says of the others."""

from dataclasses import dataclass

from lcwh.feedback import counted
from lcwh.quoting import literal
from lcwh.report.drawings import MOST_POINTS
from lcwh.report.table import Row
from lcwh.warehouse.store import Store

# In points, of about 20 bytes each. A curve's names and verdicts weigh as much as _OVERHEAD points.
BUDGET, _OVERHEAD = 190_000, 18


@dataclass(frozen=True)
class Selection:
    # A query for the rows of `curves` that the page carries.
    sql: str
    notes: list[str]
    # Each source, metric and split that lacks curves, with a sentence for whoever filters for it.
    omissions: list[Row]


def select(store: Store, sources: list[str]) -> Selection | None:
    """Small sources pass their unused share of the budget on."""
    scored = f"n_points > 0 and source in ({', '.join(map(literal, sources))})"
    weighed = store.records(
        f"""select source, count(*) as n_curves, count_if(is_primary) as n_primary,
        sum(weight) as weight_of_all, coalesce(sum(weight) filter (is_primary), 0) as weight_of_primary
        from (select *, least(n_points, {MOST_POINTS}) + {_OVERHEAD} as weight from curves)
        where {scored} group by source order by weight_of_all, source"""
    )
    queries, notes, left = [], [], BUDGET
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
        queries.append(f"({query})")
    chosen = "\n    union all\n    ".join(queries)
    return Selection(chosen, notes, _omissions(store, scored, chosen)) if queries else None


def _omissions(store: Store, scored: str, chosen: str) -> list[Row]:
    rows = store.records(
        f"""select source, metric, split, bool_or(is_primary) as is_sampled, count(*) as n_curves
        from curves anti join ({chosen}) using (curve_id)
        where {scored} group by all order by all"""
    )
    return [
        row
        | {
            "text": f"This page leaves out {counted(row['n_curves'], 'curve')} of {row['metric']} on the"
            f" {row['split']} split of {row['source']}."
        }
        for row in rows
    ]
