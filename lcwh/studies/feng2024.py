"""Feng, "A Comparative Analysis of the Impact of Data Imbalances on the Learning Curve", TU Delft, 2024."""

from itertools import pairwise
from typing import Any

from lcwh import sql
from lcwh.errors import LcwhError
from lcwh.spelling import command
from lcwh.studies.comparison import Comparison, Reproduction
from lcwh.warehouse.store import Store

_ORIGIN = "the poster"
_PLATEAUS = {0.1: 80, 0.2: 60, 0.3: 50, 0.4: 50, 0.5: 50}
# What the poster finds each figure to do as the imbalance grows.
_TRENDS = {
    "accuracy": "falls",
    "area_under_curve": "falls",
    "a": "falls",
    "c": "rises",
    "sse": "rises",
    "false_positive_rate": "falls",
    "false_negative_rate": "rises",
}


def summary(store: Store, source: str) -> list[dict[str, Any]]:
    return store.records(sql.read("queries", "poster_summary"), source=source)


def _is_the_posters(rows: list[dict[str, Any]]) -> bool:
    return [row["minority_ratio"] for row in rows] == list(_PLATEAUS) and all(
        row["sizes"] == [*range(10, 90, 10), 100] and None not in (row["area_under_curve"], row["sse"]) for row in rows
    )


def _trend(rows: list[dict[str, Any]], name: str) -> str:
    steps = {more[name] > less[name] for more, less in pairwise(rows)}
    return "mixed" if len(steps) > 1 else "rises" if steps.pop() else "falls"


def _plateaus(rows: list[dict[str, Any]], method: str) -> list[Comparison]:
    return [
        Comparison(
            f"Plateau at ratio {ratio}, {method}", str(size), f"{row['plateau_size'] or float('nan'):.0f}", _ORIGIN
        )
        for row, (ratio, size) in zip(rows, _PLATEAUS.items(), strict=True)
    ]


def reproduce(store: Store) -> Reproduction:
    exact, simulated = summary(store, "imbalance_exact"), summary(store, "imbalance")
    if not (_is_the_posters(exact) and _is_the_posters(simulated)):
        raise LcwhError(
            f"This needs the poster's design, with its plateaus and fits. Run {command('ingest', 'imbalance')}."
        )
    comparisons = [
        *_plateaus(exact, "closed form"),
        *_plateaus(simulated, "Monte Carlo"),
        *(
            Comparison(f"With more imbalance, {name}", trend, _trend(exact, name), _ORIGIN)
            for name, trend in _TRENDS.items()
        ),
    ]
    agreement = ", ".join(f"{row['plateau_agreement'] or 0:.0%} at {row['minority_ratio']}" for row in simulated)
    notes = [
        "Scores are accuracy on balanced test data; trends are those of the closed form. The poster gives only"
        " the plateau's threshold. lcwh takes the first size from which every later interval changes by less"
        " than that per sample, with nested training sets that keep the ratio exactly.",
        "The poster's own run cannot be repeated draw for draw, and a Monte Carlo plateau is uncertain where the"
        " deciding slope lies near the threshold. Resampling the repetitions gives the same plateau this often:"
        f" {agreement}.",
    ]
    return Reproduction("Feng (2024), The impact of data imbalances on the learning curve", comparisons, notes)
