"""Runs in an MLflow store, mlruns/ or mlflow.db, through MLflow's own reader."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lcwh.errors import LcwhError, missing_extra
from lcwh.ingest.files.read.run import FoundRun, Run, by_moment

_PAGE = 1000


def is_database(file: Path) -> bool:
    if file.suffix not in (".db", ".sqlite", ".sqlite3"):
        return False
    with file.open("rb") as opened:
        return opened.read(15) == b"SQLite format 3"


def experiment_folders(files: Sequence[Path]) -> list[Path]:
    """A run is EXPERIMENT/RUN_ID/meta.yaml."""
    runs = (file.parent for file in files if file.name == "meta.yaml")
    return sorted({run.parent for run in runs if re.fullmatch(r"[0-9a-f]{32}", run.name)})


def database_runs(database: Path) -> list[FoundRun]:
    with _reading(database), TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        from mlflow import db
        from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

        # MLflow reads only its newest schema, so a copy is brought up to that.
        copy = f"sqlite:///{shutil.copy(database, scratch)}"
        with redirect_stderr(StringIO()):
            db.commands.main(["upgrade", copy], standalone_mode=False)
        store: Any = SqlAlchemyStore(copy, scratch)
        experiments = store.search_experiments(max_results=50_000)
        runs = [run for experiment in experiments for run in _runs(store, experiment, database, [database])]
        store.engine.dispose()
    return runs


def folder_runs(experiment: Path) -> list[FoundRun]:
    root = experiment.resolve().parent
    with _reading(experiment), TemporaryDirectory() as scratch:
        from mlflow.store.tracking.file_store import FileStore

        # MLflow adds folders of its own to a store as it opens it.
        shutil.copytree(
            experiment, Path(scratch, experiment.resolve().name), ignore=shutil.ignore_patterns("artifacts")
        )
        for run in Path(scratch).glob("*/*/meta.yaml"):
            # MLflow wants these even if they are empty, and Git drops empty folders.
            for name in ("artifacts", "metrics", "params"):
                (run.parent / name).mkdir(exist_ok=True)
        store: Any = FileStore(scratch)
        return list(_runs(store, store.get_experiment(experiment.resolve().name), root, []))


@contextmanager
def _reading(store: Path) -> Iterator[None]:
    # Reading one's own files must send nothing anywhere, and MLflow opens its older kind of store only if told to.
    ours = {name: "true" for name in ("MLFLOW_DISABLE_TELEMETRY", "MLFLOW_ALLOW_FILE_STORE") if name not in os.environ}
    os.environ.update(ours)
    try:
        yield
    except ImportError as error:
        raise missing_extra(f"Reading {store}", "MLflow", "mlflow") from error
    except Exception as error:
        # Its errors come from MLflow, SQLAlchemy, Alembic and PyYAML, with no common base.
        cause = str(error).partition("\n")[0].rstrip(".")
        raise LcwhError(f"{store}: MLflow cannot read it: {cause}. Nothing was loaded.") from error
    finally:
        for name in ours:
            del os.environ[name]


def _runs(store: Any, experiment: Any, root: Path, files: list[Path]) -> Iterator[FoundRun]:
    from mlflow.entities import ViewType

    token = None
    while True:
        page = store.search_runs([experiment.experiment_id], "", ViewType.ACTIVE_ONLY, _PAGE, ["start_time"], token)
        for run in page:
            info, data = run.info, run.data
            learner = {name: value for name, value in data.tags.items() if name == "estimator_name"}
            parameters = dict(sorted(data.params.items())) | learner | {"experiment": experiment.name}
            parameters["run name"] = info.run_name
            history = by_moment(entry for key in sorted(data.metrics) for entry in _entries(store, info.run_id, key))
            yield FoundRun(root / info.run_id, Run(parameters, history, info.status != "FINISHED"), files)
        if not (token := page.token):
            return


def _entries(store: Any, run_id: str, key: str) -> list[dict[str, float]]:
    logged = sorted(store.get_metric_history(run_id, key), key=lambda metric: metric.timestamp)
    # What is logged without a step is all at step 0.
    has_steps = any(metric.step for metric in logged)
    return [{"step": metric.step if has_steps else index, key: metric.value} for index, metric in enumerate(logged)]
