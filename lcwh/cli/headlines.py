"""The summaries that `ingest` and `analyze` end with."""

from collections.abc import Iterable

from lcwh import sql
from lcwh.diagnosis import layout, names, overview, summaries
from lcwh.diagnosis.questions import Questions
from lcwh.diagnosis.shape import Shape, best_curves, left_untold, shape_of, wins
from lcwh.text import text_table
from lcwh.warehouse.store import Store

_MOST_ROWS = 40


def headlines(store: Store, sources: list[str]) -> str:
    with store.reading():
        shapes = [shape_of(store, source) for source in sources]
        blocks = [part(store, shape) for shape in shapes for part in (_verdicts, _prevalence, _imbalance)]
    return "\n\n".join(filter(None, blocks))


def _block(title: str, said: Iterable[str], rows: list[dict[str, object]], view: str) -> str:
    rest = f"\n... and {len(rows) - _MOST_ROWS:,} more rows in {view}" if len(rows) > _MOST_ROWS else ""
    return f"{layout.bulleted(title, said)}\n\n{text_table(rows[:_MOST_ROWS])}{rest}"


def _title(shape: Shape) -> str:
    return f"{shape.source} ({shape.metric}, {shape.split})"


def _verdicts(store: Store, shape: Shape) -> str | None:
    if not shape.has_verdicts:
        return None
    curves = best_curves(store, shape.source, Questions())
    rows = layout.rows_of(curves, names.varying_parts([found.curve for found in curves]))
    return _block(_title(shape), overview.verdicts(curves) + left_untold(shape, curves), rows, "curve_outlooks")


def _prevalence(store: Store, shape: Shape) -> str | None:
    rows = shape.has_shares and store.records(sql.read("queries", "prevalence_by_learner"), source=shape.source)
    if not rows:
        return None
    (totals,) = store.records(sql.read("queries", "prevalence_totals"), source=shape.source)
    tested = {"tested": "n_tested", "dips": "n_dips"} if totals["n_tested"] else {}
    table = [
        {"learner": row["learner"]}
        | {heading: row[name] for heading, name in tested.items()}
        | ({"tested share (95%)": summaries.share_of(row, "tested_prevalence")} if tested else {})
        | {
            "curves": row["n_curves"],
            "flagged": row["n_non_monotone"],
            "heuristic (95%)": summaries.share_of(row, "prevalence"),
        }
        for row in rows
    ]
    all_trends, *trends = store.records(sql.read("queries", "trends_by_learner"), source=shape.source)
    said = [
        *summaries.prevalence(totals, rows),
        *summaries.trends(all_trends, trends, shape.axis),
        *summaries.winners(wins(store, shape.source)),
    ]
    return _block(_title(shape), said, table, "learner_prevalence")


def _imbalance(store: Store, shape: Shape) -> str | None:
    rows = store.records(
        """from imbalance_summary where source = $source and area_under_curve is not null
        order by dataset, learner, minority_ratio""",
        source=shape.source,
    )
    if not rows:
        return None
    varying = [name for name in ("dataset", "learner") if len({row[name] for row in rows}) > 1]
    table = [
        {name: row[name] for name in varying}
        | {
            "minority ratio": row["minority_ratio"],
            "plateau": summaries.plateau_of(row),
            "area": summaries.estimate_of(row, "area_under_curve"),
        }
        | {name: summaries.estimate_of(row, name) for name in ("a", "b", "c", "sse")}
        for row in rows
    ]
    title = f"{shape.source}: accuracy under {'simulated ' * shape.is_simulated}class imbalance, with its logistic fit"
    errors = ["± is one standard error, and the plateau has its 95% range."] if rows[0]["plateau_agreement"] else []
    return _block(title, [summaries.AREA, *errors], table, "imbalance_summary")
