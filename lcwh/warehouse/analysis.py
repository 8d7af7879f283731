"""The analyses: which SQL fills which tables, with which settings."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

from lcwh import sql
from lcwh.errors import LcwhError, unknown_name
from lcwh.warehouse.engine import Engine


@dataclass(frozen=True)
class Settings:
    threshold_factor: float = 0.8
    threshold_rule: str = "mean"
    plateau_threshold: float = 1e-4

    def __post_init__(self) -> None:
        for name in ("threshold_factor", "plateau_threshold"):
            if not 0 <= getattr(self, name) < math.inf:
                raise LcwhError(f"The {name.replace('_', ' ')} must be a number of 0 or more.")


@dataclass(frozen=True)
class Analysis:
    tables: tuple[str, ...]
    settings: tuple[str, ...] = ()
    # On a large database, a costly analysis covers only the primary curves unless asked for all.
    is_costly: bool = True


# Each is filled by the file of its name in sql/analyses.
ANALYSES = {
    "monotonicity": Analysis(("stored_monotonicity",), ("threshold_factor", "threshold_rule"), is_costly=False),
    "plateau": Analysis(("stored_plateaus", "stored_plateau_resamples"), ("plateau_threshold",), is_costly=False),
    "tests": Analysis(("stored_tests",)),
    "shapes": Analysis(("stored_shapes",)),
    "fits": Analysis(("stored_fits", "stored_fit_resamples")),
    "forecasts": Analysis(("stored_forecasts", "stored_backtests", "stored_crossings")),
}


def chosen(names: str | Iterable[str] | None) -> list[str]:
    """The analyses named in a list or a comma-separated text, in running order. None means all."""
    if names is None:
        return list(ANALYSES)
    wanted = [name.strip() for name in (names.split(",") if isinstance(names, str) else names)]
    for name in wanted:
        if name not in ANALYSES:
            raise unknown_name("analysis", name, ANALYSES)
    return [name for name in ANALYSES if name in wanted]


@dataclass(frozen=True)
class Run:
    """How an analysis ran, or is to run, on a source."""

    covers_all_curves: bool = False
    settings: Settings = Settings()


def runs_on(engine: Engine, source: str) -> dict[str, Run]:
    return {
        row["analysis"]: Run(row["covers_all_curves"], Settings(**json.loads(row["settings"])))
        for row in engine.records("from analyses where source = $source", source=source)
    }


def planned(wanted: list[str], all_curves: bool, earlier: dict[str, Run]) -> dict[str, Run]:
    """The wanted analyses and the earlier ones, which keep their settings and cover no less than they did."""
    runs = {name: earlier.get(name, Run()) for name in ANALYSES if name in wanted or name in earlier}
    for name in wanted:
        if all_curves or not ANALYSES[name].is_costly:
            runs[name] = replace(runs[name], covers_all_curves=True)
    return runs


def covers_all_by_default(kind: str) -> bool:
    return kind not in ("lcdb", "lcdb11")


def run(engine: Engine, source: str, name: str, how: Run) -> None:
    analysis, all_curves = ANALYSES[name], how.covers_all_curves
    used = {setting: asdict(how.settings)[setting] for setting in analysis.settings}
    for table in analysis.tables:
        engine.run(f"delete from {table} where source = $source", source=source)
    engine.run(sql.read("analyses", name), source=source, all_curves=all_curves, **used)
    engine.run(
        """delete from analyses where source = $source and analysis = $name;
        insert into analyses values ($source, $name, $all_curves, $settings)""",
        source=source,
        name=name,
        all_curves=all_curves,
        settings=json.dumps(used),
    )
