"""The Python interface."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

from lcwh.errors import LcwhError
from lcwh.warehouse.store import Loaded, PathLike, Store

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from lcwh.diagnosis.diagnosis import Diagnosis
    from lcwh.diagnosis.questions import Questions
    from lcwh.ingest.source import Source
    from lcwh.studies.comparison import Reproduction

Names: TypeAlias = str | Sequence[str]
Horizons: TypeAlias = float | str | Sequence[float | str]
Choice: TypeAlias = str | int | Iterable[str | int] | None


class Warehouse:
    """A warehouse file, which is held only while a method runs. Threads can share one.

    Parameters
    ----------
    path : str or path, optional
        The file. The default is ``$LCWH_DB``, else ``./lcwh.duckdb``. The first load creates it.
    """

    def __init__(self, path: PathLike | None = None) -> None:
        self._store = Store(path)

    @property
    def path(self) -> Path:
        """The warehouse's file."""
        return self._store.path

    def __repr__(self) -> str:
        return f"Warehouse({str(self.path)!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Forget the temporary tables and settings of earlier queries, and free their memory."""
        self._store.close()

    def ingest(
        self,
        *inputs: object,
        source: str | None = None,
        analyses: str | Iterable[str] | None = None,
        all_curves: bool = False,
        force: bool = False,
        append: bool = False,
        size: str | None = None,
        score: Names | None = None,
        repeat: Names | None = None,
        learner: Names | None = None,
        dataset: str | None = None,
        higher_is_better: bool | None = None,
        epoch: Literal["best", "last"] | None = None,
        ratios: Sequence[float] | None = None,
        sizes: Sequence[int] | None = None,
        repetitions: int | None = None,
        seed: int | None = None,
        learners: object = None,
        dimension: int | None = None,
        separation: float | None = None,
        scaling: Literal["none", "minmax", "standard"] | None = None,
        leakage: bool | None = None,
        metadata: PathLike | None = None,
    ) -> list[Loaded]:
        """Load and analyse curves, in one transaction.

        Parameters
        ----------
        *inputs
            ``"lcdb"``, ``"imbalance"``, ``"lcdb11"`` and its path, or any number of files, folders, patterns, data
            frames and results of scikit-learn's ``learning_curve``. With none, LCDB and the imbalance study.
        source : str, optional
            The name to load them under. The default for a file is its stem.
        analyses : str or list of str, optional
            Only these analyses.
        all_curves : bool
            Analyse all of LCDB's curves, not just the primary ones.
        force : bool
            Reload an unchanged input, or replace a source of another origin.
        append : bool
            Files: add to the source, as if all were loaded together.
        size : str, optional
            Files: the column of training sizes, by name or position.
        score : str or list of str, optional
            Files: the columns of scores.
        repeat : str or list of str, optional
            Files: the columns of seeds or folds, or ``"row"`` to make every row a repeat.
        learner : str, optional
            Files: the column that names the learner.
        dataset : str, optional
            Files: the column that names the dataset.
        higher_is_better : bool, optional
            Files: the direction of the scores.
        epoch : {"best", "last"}, optional
            Files: which epoch of a run gives its score. The default is the best by the leading validation metric.
        ratios : list of float, optional
            Imbalance: the minority ratios. The default is 0.1 to 0.5.
        sizes : list of int, optional
            Imbalance: the training sizes. The default is 10 to 100.
        repetitions : int, optional
            Imbalance: the number of repetitions. The default is 1,000.
        seed : int, optional
            Imbalance: the random seed. The default is 0.
        learners : optional
            Imbalance: classifiers, as `measure` takes them. The default is nearest mean.
        dimension : int, optional
            Imbalance: the number of features. The default is 2.
        separation : float, optional
            Imbalance: the distance between the class centres. The default is 2.
        scaling : {"none", "minmax", "standard"}, optional
            LCDB 1.1: the scaling of the features. The default is none.
        leakage : bool, optional
            LCDB 1.1: take the variant that was preprocessed on all data.
        metadata : str or path, optional
            LCDB 1.1: the folder with the lists of ids and learners.

        Returns
        -------
        list of Loaded
            Each source's name, what was done with it, and its counts.
        """
        options = _stated(locals(), but=("self", "inputs", "source", "analyses", "all_curves", "force", "append"))
        sources = _sources(inputs, source, options | ({"append": True} if append else {}))
        return self._store.load(sources, analyses, all_curves, force)

    def measure(
        self,
        X: object,
        y: object,
        estimators: object,
        *,
        sizes: Sequence[float] | None = None,
        repeats: int | None = None,
        metrics: Names = (),
        groups: object = None,
        time: object = None,
        cv: object = None,
        ignore: Names = (),
        keep: Names = (),
        scale: bool = False,
        minority_ratios: Sequence[float] = (),
        socol_repeats: int = 0,
        seed: int = 0,
        source: str | None = None,
        jobs: int = -1,
        scheduler: str | None = None,
        target: float | None = None,
        at: Horizons = (),
        plot: PathLike | None = None,
    ) -> "Diagnosis":
        """Train estimators on growing subsets, store the curves and diagnose them. The same call resumes a run.

        Parameters
        ----------
        X : array, data frame, path or str
            The features, a table file, or the name of one of scikit-learn's bundled datasets.
        y : array, str or None
            The labels, or their column. A bundled dataset needs none.
        estimators : estimator, str, list or dict
            scikit-learn estimators or learners' names. A dict names each.
        sizes : list of numbers, optional
            Training sizes, as counts or as fractions. The default depends on the number of rows.
        repeats : int, optional
            The number of splits. The default is 10 on small data, and on large data as many as its noise needs.
        metrics : str or list of str
            The first is the primary one. The default is accuracy or R².
        groups : array or str, optional
            Each row's group, or their column. A group is held out whole, and a larger size has more groups.
        time : array or str, optional
            Each row's date or time, or their column. Later rows are held out, and the most recent are trained on.
        cv : splitter, int or list of splits, optional
            As scikit-learn takes it, in place of the random splits.
        ignore : str or list of str
            Columns that are no features.
        keep : str or list of str
            Columns that are features although they look like identifiers or dates.
        scale : bool
            Standardise the numeric features, within each training subset.
        minority_ratios : list of float
            Train at these class ratios, and test on balanced data.
        socol_repeats : int
            The number of seeds for Socol's slope method, which 0 leaves out.
        seed : int
            The random seed.
        source : str, optional
            The name to load the curves under. The default is the data's name.
        jobs : int
            The number of cores, or -1 for all that ``$LCWH_CORES`` allows.
        scheduler : str, optional
            The address of a Dask cluster to train on instead.
        target, at, plot
            As in `lcwh.diagnose`.

        Returns
        -------
        Diagnosis
        """
        from lcwh.diagnosis.diagnosis import diagnose_sources
        from lcwh.diagnosis.questions import Questions
        from lcwh.measure.data import data_from
        from lcwh.measure.plan import Request
        from lcwh.measure.storing import measure

        questions = Questions.of(target, at)
        _check_plot(plot)
        request = Request(sizes, repeats, metrics, seed, minority_ratios, socol_repeats, cv, scale)
        data = data_from(X, y, groups, time, ignore, keep)
        name = measure(self._store, data, estimators, request, source, jobs, scheduler)
        return _plotted(diagnose_sources(self._store, [name], questions), plot)

    def analyze(
        self,
        source: str | Iterable[str] | None = None,
        *,
        analyses: str | Iterable[str] | None = None,
        all_curves: bool = False,
        threshold_factor: float = 0.8,
        threshold_rule: Literal["mean", "std"] = "mean",
        plateau_threshold: float | None = None,
    ) -> list[str]:
        """Recompute results with other settings.

        Parameters
        ----------
        source : str or list of str, optional
            Only these sources.
        analyses : str or list of str, optional
            Only these analyses.
        all_curves : bool
            Analyse all of LCDB's curves. An analysis that covered all of a source's curves goes on doing so.
        threshold_factor : float
            A drop counts from this many typical steps.
        threshold_rule : {"mean", "std"}
            A typical step is the steps' mean size, or their standard deviation.
        plateau_threshold : float, optional
            Find plateaus by this change per sample, in place of the negligible gain.

        Returns
        -------
        list of str
            The names of the sources.
        """
        from lcwh.warehouse.analysis import Settings

        settings = Settings(threshold_factor, threshold_rule, plateau_threshold)
        return self._store.analyze(source, analyses, all_curves, settings)

    def remove(self, source: str) -> None:
        """Delete a source with its results.

        Parameters
        ----------
        source : str
            Its name.
        """
        self._store.remove(source)

    def diagnose(
        self,
        source: str | Iterable[str] | None = None,
        *,
        target: float | None = None,
        at: Horizons = (),
        report: PathLike | None = None,
    ) -> "Diagnosis":
        """Say whether more data would help, from the stored results.

        Parameters
        ----------
        source : str or list of str, optional
            Only these sources.
        target, at, report
            As in `lcwh.diagnose`.

        Returns
        -------
        Diagnosis
        """
        from lcwh.diagnosis.diagnosis import diagnose_sources
        from lcwh.diagnosis.questions import Questions

        questions = Questions.of(target, at)
        _check_report(report, ())
        _write_report(self._store, report, source, questions)
        return diagnose_sources(self._store, source, questions)

    def query(self, sql: str, params: Mapping[str, object] | Sequence[object] | None = None) -> "pd.DataFrame":
        """Run read-only SQL, with lcwh's functions.

        Parameters
        ----------
        sql : str
            One or more statements.
        params : dict or list, optional
            Values for ``$name`` or for ``?``. A data frame in a dict is a table of that name during this call.

        Returns
        -------
        DataFrame
            The result of the last statement.
        """
        import pandas as pd

        with self._store.relation(sql, params) as rows:
            return pd.DataFrame() if rows is None else rows.df()

    def register(self, name: str, function: Callable[..., object], returns: str = "double") -> None:
        """Make a Python function callable from this object's `query` and `save`.

        Parameters
        ----------
        name : str
            Its name in SQL. Registering a name again replaces the function.
        function : callable
            It is called once a row. A list of numbers arrives as a NumPy array with NaN for NULL, or as a list where
            the argument is annotated as one. A row with a NULL or an empty list among its arguments gives NULL.
        returns : str
            The SQL type of its result, such as ``"boolean"``, ``"double[]"`` or, for a dict,
            ``"struct(slope double, n integer)"``. None and NaN become NULL.
        """
        self._store.register(name, function, returns)

    def save(self, name: str, sql: str, table: bool = False) -> str:
        """Keep a query in the warehouse, where `query`, `export`, `schema` and any DuckDB client find it.

        Parameters
        ----------
        name : str
            Its name. It replaces what was saved under that name before.
        sql : str
            One query.
        table : bool
            Keep today's rows, which no later ingest changes. So does a query that needs a function of lcwh's or your
            own, a temporary table or a file. Any other is kept as a view, which follows the data.

        Returns
        -------
        str
            ``"view"`` or ``"table"``.
        """
        return self._store.save(name, sql, table)

    def drop(self, name: str) -> None:
        """Delete a view or table that `save` kept.

        Parameters
        ----------
        name : str
            Its name.
        """
        self._store.drop(name)

    def status(self) -> "pd.DataFrame":
        """List the sources.

        Returns
        -------
        DataFrame
            One row per source: its counts, analyses and origin.
        """
        from lcwh.warehouse.overview import STATUS

        with self._store.reading() as engine:
            return engine.run(STATUS).df()

    def schema(self, name: str | None = None) -> "pd.DataFrame":
        """List the relations, or one relation's columns.

        Parameters
        ----------
        name : str, optional
            The relation.

        Returns
        -------
        DataFrame
            Each with its description.
        """
        from lcwh.warehouse.overview import schema_query

        with self._store.reading() as engine:
            return engine.run(schema_query(engine, name)).df()

    def export(self, *names: str, out: PathLike, format: Literal["csv", "parquet", "latex"] = "csv") -> list[Path]:
        """Write relations as files, in a stable row order.

        Parameters
        ----------
        *names : str
            The relations. With none, every summary and saved query, with the sources and their settings.
        out : str or path
            The folder to write into.
        format : {"csv", "parquet", "latex"}
            The files' format.

        Returns
        -------
        list of Path
            The files.
        """
        return self._store.export(names, Path(out), format)

    def reproduce(
        self, study: Literal["gafton2024", "feng2024", "lcdb11"], out: PathLike | None = None
    ) -> "Reproduction":
        """Set a study's published figures beside ours.

        Parameters
        ----------
        study : {"gafton2024", "feng2024", "lcdb11"}
            The study.
        out : str or path, optional
            A folder for its table, as CSV and LaTeX, and its figures, as PDF, SVG and PNG.

        Returns
        -------
        Reproduction
            It prints as a table, and has ``to_latex()`` and ``to_csv()``.
        """
        from lcwh.studies import reproduce

        return reproduce(self._store, study, None if out is None else Path(out))

    def plot(
        self,
        out: PathLike | None = None,
        *,
        kind: Literal["curves", "time", "families"] = "curves",
        source: Choice = None,
        dataset: Choice = None,
        learner: Choice = None,
        metric: Choice = None,
        split: Choice = None,
        where: str | None = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw curves with their dips, plateaus, fits and forecasts.

        Parameters
        ----------
        out : str or path, optional
            A .png, .svg or .pdf file to write.
        kind : {"curves", "time", "families"}
            ``"time"`` draws training time against size instead. ``"families"`` draws the critical-difference diagram of
            the parametric families, which takes only a source, a metric and a split.
        source, dataset, learner : str or list, optional
            Only these. A dataset goes by its id or its name.
        metric, split : str or list, optional
            These in place of the primary ones.
        where : str, optional
            A SQL condition on ``curves``, ``curve_verdicts`` or ``plateau_points``.
        ax : Axes, optional
            Matplotlib axes to draw on.

        Returns
        -------
        Axes
            The first panel, which shows in a notebook. The others are in its ``figure.axes``.
        """
        from lcwh.plotting.kinds import plot_of_kind

        filters = {"source": source, "dataset": dataset, "learner": learner, "metric": metric, "split": split}
        return plot_of_kind(kind, self._store, filters, where, out, ax)

    def report(self, out: PathLike, source: str | Iterable[str] | None = None) -> Path:
        """Write one self-contained HTML page.

        Parameters
        ----------
        out : str or path
            The file.
        source : str or list of str, optional
            Only these sources.

        Returns
        -------
        Path
            The file.
        """
        from lcwh.diagnosis.questions import Questions

        _write_report(self._store, out, source, Questions())
        return Path(out)


def diagnose(
    *inputs: object,
    target: float | None = None,
    at: Horizons = (),
    plot: PathLike | None = None,
    report: PathLike | None = None,
    source: str | None = None,
    all_curves: bool = False,
    size: str | None = None,
    score: Names | None = None,
    repeat: Names | None = None,
    learner: Names | None = None,
    dataset: str | None = None,
    higher_is_better: bool | None = None,
    epoch: Literal["best", "last"] | None = None,
    ratios: Sequence[float] | None = None,
    sizes: Sequence[int] | None = None,
    repetitions: int | None = None,
    seed: int | None = None,
    learners: object = None,
    dimension: int | None = None,
    separation: float | None = None,
    scaling: Literal["none", "minmax", "standard"] | None = None,
    leakage: bool | None = None,
    metadata: PathLike | None = None,
) -> "Diagnosis":
    """Say whether more data would help. No warehouse is read or written.

    Parameters
    ----------
    *inputs
        Files, folders, data frames, the result of scikit-learn's ``learning_curve``, or whatever else
        `Warehouse.ingest` reads.
    target : float, optional
        A score of the primary metric, on the input's sign and scale. The answer gives the size that reaches it.
    at : number, str or list, optional
        Further sizes to forecast: ``50000``, or ``"5x"`` for five times the largest.
    plot : str or path, optional
        A .png, .svg or .pdf file to draw the primary curves in.
    report : str or path, optional
        An HTML file to write the answers and the curves into, as `Warehouse.report` does.
    source, all_curves, size, score, repeat, learner, dataset, higher_is_better, epoch
        As in `Warehouse.ingest`.
    ratios, sizes, repetitions, seed, learners, dimension, separation, scaling, leakage, metadata
        As in `Warehouse.ingest`, for the imbalance study and LCDB 1.1.

    Returns
    -------
    Diagnosis
        It prints as words. Its ``curves`` and ``findings`` have the numbers.
    """
    options = _stated(locals(), but=("inputs", "target", "at", "plot", "report", "source", "all_curves"))
    from lcwh.diagnosis.diagnosis import diagnose_sources
    from lcwh.diagnosis.questions import Questions
    from lcwh.warehouse.analysis import ANALYSES

    if not inputs:
        raise LcwhError("Give diagnose a file, a data frame or the result of scikit-learn's learning_curve.")
    questions = Questions.of(target, at)
    _check_plot(plot)
    _check_report(report, inputs)
    # No sentence needs these two, and a chart needs only the fits.
    unneeded = {"shapes"} if plot or report else {"shapes", "fits"}
    with Store.in_memory() as store:
        store.load(_sources(inputs, source, options), ANALYSES.keys() - unneeded, all_curves)
        _write_report(store, report, None, questions)
        return _plotted(diagnose_sources(store, None, questions), plot)


def _check_plot(path: PathLike | None) -> None:
    """Before the work that it is to show."""
    if path is not None:
        from lcwh.plotting.canvas import check_format

        check_format(Path(path))


def _check_report(path: PathLike | None, inputs: Sequence[object]) -> None:
    if path is not None:
        from lcwh.report import check_report_path

        check_report_path(Path(path), [Path(one) for one in inputs if isinstance(one, str | Path)])


def _write_report(
    store: Store, path: PathLike | None, source: str | Iterable[str] | None, questions: "Questions"
) -> None:
    if path is not None:
        from lcwh.report import write_report

        write_report(store, Path(path), store.source_names(source), questions)


def _plotted(diagnosis: "Diagnosis", path: PathLike | None) -> "Diagnosis":
    if path is not None:
        diagnosis.plot(path)
    return diagnosis


def _stated(arguments: dict[str, Any], but: Sequence[str]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if name not in but and value is not None}


def _sources(inputs: Sequence[object], name: str | None, options: dict[str, Any]) -> "list[Source]":
    from lcwh.ingest.choice import is_imbalance_study, sources_for

    if is_imbalance_study(inputs) and {"learner", "learners"} & options.keys():
        from lcwh.measure.learners import classifier_makers

        options["learners"] = classifier_makers(options.pop("learner" if "learner" in options else "learners"))
    return sources_for(inputs, name, options)
