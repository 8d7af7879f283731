"""Training models for a warehouse, which stays unlocked until they are done."""

import json
from contextlib import suppress
from typing import Any

from lcwh.errors import LcwhError
from lcwh.feedback import notice
from lcwh.measure.data import Data
from lcwh.measure.learners import named_estimators
from lcwh.measure.plan import Plan, Request, plan
from lcwh.measure.runners import run_all
from lcwh.measure.source import measured_source, origin_of, settings_of
from lcwh.spelling import argument
from lcwh.warehouse import file
from lcwh.warehouse.store import Store


def measure(
    store: Store,
    data: Data,
    learners: object,
    request: Request,
    source: str | None,
    jobs: int,
    scheduler: str | None,
) -> str:
    """Gives the name of the source."""
    if jobs == 0:
        raise LcwhError(f"{argument('jobs')} must be a number of cores, or -1 for all.")
    planned = plan(data, named_estimators(learners), request)
    with suppress(file.NoWarehouseError):
        # A name that cannot be had is refused before any training.
        _name_for(store, source, planned)
    tasks = dict.fromkeys(planned.tasks + [task for near in planned.neighbours.values() for task in near])
    journal = store.path.with_name(f"{store.path.name}.fits")
    outcomes = run_all(planned.job, list(tasks), journal, jobs, scheduler)
    planned = planned.refined(outcomes)
    if further := [task for task in planned.tasks if task not in outcomes]:
        notice("The largest sizes are noisy, so they get more repeats.")
        outcomes |= run_all(planned.job, further, journal, jobs, scheduler)
    with store.writing():
        name = _name_for(store, source, planned)
        store.load([measured_source(name, planned, outcomes)])
    notice(f"The curves are in the source {name}.")
    return name


def _name_for(store: Store, given: str | None, planned: Plan) -> str:
    """A source that the user did not name is replaced only by a run that holds all of its fits."""
    held = {row["source"]: row for row in store.records("from sources")}
    if given in held and held[given]["kind"] != "measured":
        raise LcwhError(
            f'The source "{given}" already holds {held[given]["origin"]}. Choose another {argument("source")}.'
        )
    origin, ours = origin_of(planned), settings_of(planned)

    def is_covered(source: dict[str, Any]) -> bool:
        its = json.loads(source["settings"])
        is_same_study = source["origin"] == origin and all(
            its.get(name) == ours[name] for name in ("learners", "splits")
        )
        return (
            is_same_study
            and set(its["metrics"]) <= set(ours["metrics"])
            and its["socol_repeats"] <= ours["socol_repeats"]
            and all(
                count <= planned.repeats.get(size, 0)
                for size, count in zip(its["sizes"], its["repeats_by_size"], strict=True)
            )
        )

    stem = planned.job.data.name
    names = [stem, *(f"{stem}_{number}" for number in range(2, len(held) + 2))]
    return given or next(name for name in names if name not in held or is_covered(held[name]))
