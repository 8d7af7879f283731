"""The warehouse's data: what can be done to it without drawing or wording anything."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from duckdb import DuckDBPyRelation

from lcwh.errors import LcwhError, unknown_name
from lcwh.feedback import progress
from lcwh.spelling import argument
from lcwh.warehouse import file, querying
from lcwh.warehouse.engine import Engine, plain_errors
from lcwh.warehouse.interrupts import interruptible

if TYPE_CHECKING:
    from lcwh.ingest.source import Source
    from lcwh.warehouse.analysis import Settings

PathLike = str | os.PathLike[str]


class Loaded(NamedTuple):
    """What `ingest` did with one source.

    Attributes
    ----------
    source : str
        Its name.
    outcome : {"loaded", "replaced", "extended", "analysed", "unchanged"}
        What was done with it.
    n_curves, n_scores : int
        What it now holds.
    """

    source: str
    outcome: str
    n_curves: int
    n_scores: int


class _Holding(threading.local):
    """The engine to which this thread has the file attached, if it has."""

    engine: Engine | None = None


class Store:
    """Holds the file only while a method runs, so other processes can use it in between. Threads can share it."""

    def __init__(self, path: PathLike | None = None) -> None:
        self.path = file.path_of(path)
        self._session = querying.Session(self.path)
        self._holding = _Holding()
        self._is_in_memory = False

    @classmethod
    def in_memory(cls) -> Self:
        """A store for one job in one thread. A failed write is not rolled back."""
        store = cls(":memory:")
        store._holding.engine, store._is_in_memory = file.in_memory(), True
        return store

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._session.close()
        if self._holding.engine:
            self._holding.engine.close()

    def reading(self) -> AbstractContextManager[Engine]:
        """Hold the file across several queries, which then see the same data."""
        return self._held(self._new_reader())

    def writing(self) -> AbstractContextManager[Engine]:
        """One transaction, which the reads and writes within it join."""
        return self._held(file.writing(self.path))

    @contextmanager
    def _new_reader(self) -> Iterator[Engine]:
        with closing(Engine()) as engine, file.reading(engine, self.path), interruptible(engine.connection):
            yield engine

    @contextmanager
    def _held(self, opening: AbstractContextManager[Engine]) -> Iterator[Engine]:
        if self._holding.engine:
            with plain_errors():
                yield self._holding.engine
            return
        with opening as self._holding.engine:
            try:
                yield self._holding.engine
            finally:
                self._holding.engine = None

    def relation(
        self, query: str, parameters: querying.Parameters = None
    ) -> AbstractContextManager[DuckDBPyRelation | None]:
        """The result of a user's SQL."""
        return self._session.relation(query, parameters)

    def register(self, name: str, function: Callable[..., object], returns: str) -> None:
        self._session.register(name, function, returns)

    def save(self, name: str, query: str, is_table: bool) -> str:
        from lcwh.warehouse import saving

        return saving.save(self._session, self.path, name, query, is_table)

    def drop(self, name: str) -> None:
        from lcwh.warehouse import saving

        with self._changing() as engine:
            saving.drop(engine, name)

    def records(self, query: str, **parameters: Any) -> list[dict[str, Any]]:
        with self.reading() as engine:
            return engine.records(query, **parameters)

    @contextmanager
    def drafting(self, *targets: Path) -> Iterator[list[Path]]:
        """Paths to write to in place of the targets, which are replaced together, and only if all goes well."""
        from lcwh.output import replacing

        inputs = [Path(row["path"]) for row in self.records("select unnest(inputs) as path from sources")]
        own = [self.path.with_name(self.path.name + suffix) for suffix in ("", ".wal", ".fits", ".lock")]
        with replacing(targets, protected=own + inputs) as drafts:
            yield drafts

    def source_names(self, wanted: str | Iterable[str] | None = None) -> list[str]:
        """All sources or, once checked, the wanted ones."""
        known = [row["source"] for row in self.records("select source from sources order by source_key")]
        names = [wanted] if isinstance(wanted, str) else list(wanted or known)
        for name in names:
            if name not in known:
                raise unknown_name("source", name, known)
        return names

    def load(
        self,
        sources: "Sequence[Source]",
        analyses: str | Iterable[str] | None = None,
        all_curves: bool = False,
        force: bool = False,
    ) -> list[Loaded]:
        """Load and analyse sources in one transaction, skipping whatever is there already."""
        from lcwh.warehouse import analysis, loading

        wanted, outcomes = analysis.chosen(analyses), {}
        if any(source.kind in analysis.DATABASES for source in sources) and any(
            analysis.ANALYSES[name].is_costly for name in wanted
        ):
            from lcwh.udfs.helpers import hire_helpers

            hire_helpers()
        with self.writing() as engine:
            for source in sources:
                held = engine.records("from sources where source = $name", name=source.name)
                is_current = bool(held) and held[0]["fingerprint"] == source.fingerprint and not force
                earlier = analysis.runs_on(engine, source.name)
                covers_all = all_curves or analysis.covers_all_by_default(source.kind)
                # What was appended to is the same source still, and stays analysed as it was.
                runs = analysis.planned(wanted, covers_all, earlier if is_current or source.is_appended else {})
                if is_current:
                    runs = {name: run for name, run in runs.items() if run != earlier.get(name)}
                with progress(f"Loading {source.name}", 1 + len(runs)) as advance:
                    if not is_current:
                        loading.load(engine, source, force, keeps_inputs=not self._is_in_memory)
                    advance(1)
                    analysis.run(engine, source.name, runs, advance)
                if is_current:
                    outcomes[source.name] = "analysed" if runs else "unchanged"
                else:
                    outcomes[source.name] = "loaded" if not held else "extended" if source.is_appended else "replaced"
            counts = {row["source"]: (row["n_curves"], row["n_scores"]) for row in engine.records("from sources")}
        return [Loaded(name, outcome, *counts[name]) for name, outcome in outcomes.items()]

    def analyze(
        self,
        source: str | Iterable[str] | None,
        analyses: str | Iterable[str] | None,
        all_curves: bool,
        settings: "Settings",
    ) -> list[str]:
        from lcwh.warehouse import analysis

        wanted = analysis.chosen(analyses)
        with self._changing() as engine:
            names = self.source_names(source)
            with progress("Analysing", len(names) * len(wanted)) as advance:
                for name in names:
                    kind = engine.records("from sources where source = $name", name=name)[0]["kind"]
                    covers_all = all_curves or analysis.covers_all_by_default(kind)
                    runs = analysis.planned(wanted, covers_all, analysis.runs_on(engine, name))
                    analysis.run(
                        engine, name, {step: replace(runs[step], settings=settings) for step in wanted}, advance
                    )
        return names

    def remove(self, source: str) -> None:
        from lcwh.warehouse import loading

        with self._changing() as engine:
            self.source_names(source)
            loading.remove(engine, source)

    def _changing(self) -> AbstractContextManager[Engine]:
        """A write that does not create the warehouse."""
        if not self.path.exists():
            raise file.NoWarehouseError(self.path)
        return self.writing()

    def export(self, names: Sequence[str], folder: Path, file_format: str) -> list[Path]:
        from lcwh.warehouse import exporting

        if folder.is_file():
            raise LcwhError(f"{folder} is a file. Give {argument('out')} a folder.")
        with self.reading() as engine:
            targets = exporting.targets(engine, names, folder, file_format)
            with self.drafting(*targets) as drafts:
                for draft in drafts:
                    exporting.write_relation(engine, draft)
        return targets
