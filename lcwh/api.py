"""The Python interface."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lcwh.errors import LcwhError
from lcwh.warehouse.store import Loaded, PathLike, Store

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from lcwh.report.comparison import Reproduction
    from lcwh.report.diagnosis import Diagnosis


class Warehouse(Store):
    """A warehouse at `path`, else at `$LCWH_DB`, else at `./lcwh.duckdb`."""

    def ingest(
        self,
        *inputs: Any,
        source: str | None = None,
        analyses: str | Iterable[str] | None = None,
        all_curves: bool = False,
        force: bool = False,
        **options: Any,
    ) -> list[Loaded]:
        """Load and analyse "lcdb", "imbalance" or files; with no input, LCDB and the imbalance study.

        `options` are those of `lcwh ingest`, with underscores.
        """
        from lcwh.ingest.choice import sources_for

        return self.load(sources_for(inputs, source, options), analyses, all_curves, force)

    def measure(self, X: Any, y: Any, estimators: Any, **options: Any) -> "Diagnosis":
        """Train estimators on growing subsets, store the curves and diagnose them.

        `X` may also be a file or a bundled dataset's name, and `y` and `groups` the names of columns. The options
        are sizes, repeats, metrics, groups, ignore, minority_ratios, socol_repeats, seed, source, jobs and scheduler.
        """
        from lcwh.report.diagnosis import diagnose_sources
        from lcwh.warehouse.measuring import measure

        return diagnose_sources(self, [measure(self, X, y, estimators, **options)])

    def query(self, sql: str) -> "pd.DataFrame":
        """Run read-only SQL, with lcwh's functions."""
        import pandas as pd

        with self.relation(sql) as rows:
            return pd.DataFrame() if rows is None else rows.df()

    def status(self) -> "pd.DataFrame":
        """One row per source: its counts, analyses and origin."""
        from lcwh.report.overview import STATUS

        return self._own_frame(STATUS)

    def schema(self, name: str | None = None) -> "pd.DataFrame":
        """The relations or, given a relation's name, its columns."""
        from lcwh.report.overview import schema_query

        return self._own_frame(schema_query(name))

    def _own_frame(self, sql: str) -> "pd.DataFrame":
        with self.reading() as engine:
            return engine.run(sql).df()

    def reproduce(self, study: str, out: PathLike | None = None) -> "Reproduction":
        """The published figures of "gafton2024" or "feng2024" beside ours. Its plots go into the folder `out`."""
        from lcwh.report.studies import reproduce

        result = reproduce(self, study)
        if out is not None:
            from lcwh.report.figures import study_figures

            study_figures(self, study, Path(out))
        return result

    def plot(self, out: PathLike | None = None, **filters: Any) -> "Axes":
        """Draw the curves chosen by source, dataset, learner, metric, split or where, on `ax` if it is given."""
        from lcwh.report.plots import plot

        return plot(self, None if out is None else Path(out), **filters)

    def report(self, out: PathLike, source: str | Iterable[str] | None = None) -> Path:
        """Write one self-contained HTML page."""
        from lcwh.report.page import write_report

        return write_report(self, Path(out), self.source_names(source))


def diagnose(*inputs: Any, target: float | None = None, plot: PathLike | None = None, **options: Any) -> "Diagnosis":
    """Say whether more data would help, for whatever `Warehouse.ingest` reads and with its options.

    `target` is a score of the primary metric, and `plot` a file to draw the curves in. No warehouse is read
    or written.
    """
    from lcwh.report.diagnosis import ANALYSES, check_target, diagnose_sources

    if not inputs:
        raise LcwhError("Give diagnose a file, a data frame or the result of scikit-learn's learning_curve.")
    check_target(target)
    with Warehouse.in_memory() as warehouse:
        loaded = warehouse.ingest(*inputs, analyses=ANALYSES if plot is None else None, **options)
        if plot is not None:
            warehouse.plot(plot)
        return diagnose_sources(warehouse, [result.source for result in loaded], target)
