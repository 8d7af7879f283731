"""Running tasks on local cores or a Dask cluster, and keeping each result as it arrives."""

import json
import sqlite3
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

import cloudpickle
import joblib

from lcwh.cores import stated_cores
from lcwh.errors import LcwhError, missing_extra
from lcwh.feedback import counted, notice, progress
from lcwh.measure.fits import Job, Outcome, Task, run_task
from lcwh.measure.workers import in_workers
from lcwh.spelling import argument

Results = Generator[tuple[Task, Outcome], None, None]


def run_all(job: Job, tasks: list[Task], journal: Path, jobs: int, scheduler: str | None) -> dict[Task, Outcome]:
    """Only what the journal lacks is trained. A fit that failed is tried again."""
    shared = [job.data.digest, job.splitter.digest]
    marks = {name: joblib.hash([shared, identity]) for name, identity in job.identities.items()}
    keys = {task: json.dumps([marks[task.learner], *task[1:]]) for task in tasks}
    journal.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(journal, timeout=600, isolation_level=None)) as kept:
            # Not a write-ahead log, which jobs can neither switch on at once nor share over a network.
            kept.executescript(
                """pragma synchronous = off;
                create table if not exists fits (key text primary key, outcome text not null)"""
            )
            outcomes = {
                task: json.loads(text)
                for task, key in keys.items()
                for (text,) in kept.execute("select outcome from fits where key = ?", [key])
            }
            pending = [
                task for task in tasks if task not in outcomes or job.scorers.keys() - outcomes[task]["scores"].keys()
            ]
            notice(f"Training {counted(len(pending), 'model')}; {len(tasks) - len(pending):,} already done.")
            if pending:
                results = _on_cluster(job, pending, scheduler) if scheduler else _on_cores(job, pending, jobs)
                with closing(results), progress("Training", len(tasks), "fit", len(tasks) - len(pending)) as advance:
                    for task, outcome in results:
                        outcome["scores"] = outcomes.get(task, outcome)["scores"] | outcome["scores"]
                        kept.execute("replace into fits values (?, ?)", [keys[task], json.dumps(outcome)])
                        outcomes[task] = outcome
                        advance(1)
    except sqlite3.Error as error:
        raise LcwhError(f"Cannot keep the fits in {journal}: {error}. Those kept so far will be reused.") from error
    return outcomes


def _on_cores(job: Job, tasks: list[Task], jobs: int) -> Results:
    n_cores = (jobs == -1 and stated_cores()) or jobs
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    try:
        yield from in_workers((joblib.delayed(run_task)(job, task) for task in tasks), n_cores)
    except TerminatedWorkerError as error:
        raise LcwhError(
            f"A worker died, perhaps out of memory. Run it again to resume, with fewer {argument('jobs')}."
        ) from error


def _on_cluster(job: Job, tasks: list[Task], address: str) -> Results:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise missing_extra(argument("scheduler"), "Dask", "dask") from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LcwhError(f"There is no Dask scheduler at {address}. Start one with `dask scheduler`.") from error
    with client:
        # As a task's result, the data reaches each worker once, and survives the loss of any of them.
        shared = client.submit(cloudpickle.loads, cloudpickle.dumps(job), pure=False)
        futures = dict(zip(client.map(run_task, [shared] * len(tasks), tasks, pure=False), tasks, strict=True))
        for future in as_completed(futures, loop=client.loop):
            try:
                yield future.result()
            except KilledWorker:
                yield futures[future], {"scores": {}, "seconds": None, "error": "the fit killed its workers"}
