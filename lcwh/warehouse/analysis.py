"""The analyses: which SQL fills which tables, with which settings."""

import json
import math
import re
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import asdict, dataclass, fields, replace

from lcwh import sql
from lcwh.cores import one_blas_thread
from lcwh.errors import LcwhError, unknown_name
from lcwh.spelling import argument
from lcwh.warehouse.engine import Engine

# The kinds of source that are public databases. They are large, and their datasets are OpenML's.
DATABASES = ("lcdb", "lcdb11")
# So many fit in the default memory limit, as lists and with the copies that a UDF gets.
_SCORES_PER_PART = 4_000_000


@dataclass(frozen=True)
class Settings:
    threshold_factor: float = 0.8
    threshold_rule: str = "mean"
    plateau_threshold: float | None = None

    def __post_init__(self) -> None:
        for name in ("threshold_factor", "plateau_threshold"):
            if not 0 <= (getattr(self, name) or 0) < math.inf:
                raise LcwhError(f"{argument(name)} must be a number of 0 or more.")


@dataclass(frozen=True)
class Analysis:
    """Its file in sql/analyses says all there is to say about it."""

    script: str

    @property
    def tables(self) -> set[str]:
        return set(re.findall(r"insert into (\w+)", self.script))

    @property
    def settings(self) -> list[str]:
        return [setting.name for setting in fields(Settings) if f"${setting.name}" in self.script]

    @property
    def is_costly(self) -> bool:
        """On a large database, a costly analysis covers only the primary curves unless asked for all."""
        return bool(self.steps_aside) or any(
            "$all_curves" in script for script in (self.script, *self.shared_steps.values())
        )

    @property
    def steps_aside(self) -> list[str]:
        return [name for name in sql.names("aside") if f"from {name}" in self.script]

    @property
    def shared_steps(self) -> dict[str, str]:
        """The files of sql/shared whose tables it needs, each after those that it needs itself."""
        return _steps_behind(self.script)


def _steps_behind(script: str) -> dict[str, str]:
    steps: dict[str, str] = {}
    for name in sql.names("shared"):
        if re.search(rf"(from|join) {name}\b", script):
            steps |= _steps_behind(step := sql.read("shared", name)) | {name: step}
    return steps


ANALYSES = {name: Analysis(sql.read("analyses", name)) for name in sql.names("analyses")}


def chosen(names: str | Iterable[str] | None) -> list[str]:
    """The analyses named in a list or a comma-separated text. None means all."""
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
    return kind not in DATABASES


def run(engine: Engine, source: str, runs: dict[str, Run], advance: Callable[[int], object] = int) -> None:
    """A shared step runs once for all the analyses that need the same of it."""
    from lcwh.warehouse import aside

    made: dict[str, bool] = {}
    parts = {covers: _n_parts(engine, source, covers) for covers in {how.covers_all_curves for how in runs.values()}}
    with one_blas_thread(), ExitStack() as running:
        awaited = {
            name: [
                running.enter_context(aside.running(engine, step, source, how.covers_all_curves))
                for step in ANALYSES[name].steps_aside
            ]
            for name, how in runs.items()
        }
        for name in sorted(runs, key=lambda name: len(awaited[name])):
            how = runs[name]
            flags = {
                f"runs_{other}": other in runs and runs[other].covers_all_curves == how.covers_all_curves
                for other in ANALYSES
            }
            n_parts = parts[how.covers_all_curves]
            for table, script in ANALYSES[name].shared_steps.items():
                coverage = how.covers_all_curves and "$all_curves" in script
                if made.get(table) != coverage:
                    engine.run(script, source=source, all_curves=coverage, n_parts=n_parts, **flags)
                    made[table] = coverage
            for hand_over in awaited[name]:
                hand_over()
            _run_one(engine, source, name, how, n_parts)
            advance(1)
    # They can take hundreds of megabytes.
    for table in made:
        engine.run(f"drop table {table}")


def _n_parts(engine: Engine, source: str, all_curves: bool) -> int:
    query = """
        select coalesce(sum(if(is_summary, n_points, list_sum(repeat_counts))), 0) from stored_curves
        where source = $source and (is_primary or $all_curves)"""
    ((n_scores,),) = engine.run(query, source=source, all_curves=all_curves).fetchall()
    return 1 + int(n_scores) // _SCORES_PER_PART


def _run_one(engine: Engine, source: str, name: str, how: Run, n_parts: int) -> None:
    analysis, all_curves = ANALYSES[name], how.covers_all_curves
    used = {setting: asdict(how.settings)[setting] for setting in analysis.settings}
    for table in sorted(analysis.tables):
        engine.run(f"delete from {table} where source = $source", source=source)
    engine.run(analysis.script, source=source, all_curves=all_curves, n_parts=n_parts, **used)
    engine.run(
        """delete from analyses where source = $source and analysis = $name;
        insert into analyses values ($source, $name, $all_curves, $settings)""",
        source=source,
        name=name,
        all_curves=all_curves,
        settings=json.dumps(used),
    )


def run_again(engine: Engine, names: set[str]) -> None:
    """Wherever these analyses have run, and as they ran."""
    for row in engine.records("select source from sources order by source_key"):
        earlier = runs_on(engine, row["source"])
        run(engine, row["source"], {name: how for name, how in earlier.items() if name in names})
