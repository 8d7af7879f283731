"""The tables that `ingest` and `analyze` end with."""

from typing import Any

from lcwh import sql
from lcwh.diagnosis.summaries import detections
from lcwh.feedback import printable
from lcwh.text import text_table
from lcwh.warehouse.store import Store

_MOST_ROWS = 40


def headlines(store: Store, sources: list[str]) -> str:
    with store.reading():
        tables = [_imbalance(store, source) or _prevalence(store, source) for source in sources]
    return "\n\n".join(filter(None, tables))


def _titled(title: str, rows: list[dict[str, object]], view: str) -> str:
    rest = f"\n... and {len(rows) - _MOST_ROWS:,} more rows in {view}" if len(rows) > _MOST_ROWS else ""
    return f"{printable(title)}\n\n{text_table(rows[:_MOST_ROWS])}{rest}"


def _share(row: dict[str, Any], name: str) -> str | None:
    if row[name] is None:
        return None
    return f"{row[name]:.1%} ({row[name + '_low']:.0%}-{row[name + '_high']:.0%})"


def _prevalence(store: Store, source: str) -> str | None:
    rows = store.records(
        """from learner_prevalence where source = $source and is_primary and n_curves + n_tested > 0
        order by prevalence desc, learner""",
        source=source,
    )
    if not rows:
        return None
    (totals,) = store.records(sql.read("queries", "prevalence_totals"), source=source)
    table = [
        {
            "learner": row["learner"],
            "curves": row["n_curves"],
            "non-monotone": row["n_non_monotone"],
            "prevalence (95%)": _share(row, "prevalence"),
        }
        | (
            {"tested": row["n_tested"], "dips": row["n_dips"], "tested share (95%)": _share(row, "tested_prevalence")}
            if totals["n_tested"]
            else {}
        )
        for row in rows
    ]
    title = f"{source} ({rows[0]['metric']}, {rows[0]['split']}): {'; '.join(detections(totals))}"
    return _titled(title, table, "learner_prevalence")


def _with_error(row: dict[str, Any], name: str, style: str) -> str | None:
    if row[name] is None:
        return None
    error = row[f"{name}_se"]
    if max(abs(row[name]), error or 0) > 1e12:
        return "undetermined"
    return f"{row[name]:{style}}" + ("" if error is None else f" ± {error:{style}}")


def _plateau(row: dict[str, Any]) -> str:
    size, low, high = (
        "none" if value is None else f"{value:,.0f}"
        for value in (row["plateau_size"], row["plateau_size_low"], row["plateau_size_high"])
    )
    return size if row["plateau_agreement"] is None or low == "none" else f"{size} ({low}-{high})"


def _imbalance(store: Store, source: str) -> str | None:
    rows = store.records(
        """from imbalance_summary where source = $source and area_under_curve is not null
        order by dataset, learner, minority_ratio""",
        source=source,
    )
    if not rows:
        return None
    varying = [name for name in ("dataset", "learner") if len({row[name] for row in rows}) > 1]
    table = [
        {name: row[name] for name in varying}
        | {
            "minority ratio": row["minority_ratio"],
            "plateau": _plateau(row),
            "area": _with_error(row, "area_under_curve", ".3f"),
            "a": _with_error(row, "a", ".4f"),
            "b": _with_error(row, "b", ".4f"),
            "c": _with_error(row, "c", ".1f"),
            "sse": _with_error(row, "sse", ".1e"),
        }
        for row in rows
    ]
    note = " (± one standard error; the plateau's 95% range)" if rows[0]["plateau_agreement"] else ""
    return _titled(f"{source}: accuracy under class imbalance, with its logistic fit{note}", table, "imbalance_summary")
