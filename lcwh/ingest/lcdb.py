"""LCDB 1.0 (Mohr et al., 2022), from the files of the `lcdb` package."""

from functools import partial
from importlib.util import find_spec
from pathlib import Path

from duckdb import DuckDBPyConnection

from lcwh.errors import LcwhError
from lcwh.ingest.source import Source, Staged, metrics_query

METRICS = ("accuracy", "auc", "f1", "logloss")
LEARNERS = (
    "SVC_linear",
    "SVC_poly",
    "SVC_rbf",
    "SVC_sigmoid",
    "sklearn.discriminant_analysis.LinearDiscriminantAnalysis",
    "sklearn.discriminant_analysis.QuadraticDiscriminantAnalysis",
    "sklearn.ensemble.ExtraTreesClassifier",
    "sklearn.ensemble.GradientBoostingClassifier",
    "sklearn.ensemble.RandomForestClassifier",
    "sklearn.linear_model.LogisticRegression",
    "sklearn.linear_model.PassiveAggressiveClassifier",
    "sklearn.linear_model.Perceptron",
    "sklearn.linear_model.RidgeClassifier",
    "sklearn.linear_model.SGDClassifier",
    "sklearn.naive_bayes.BernoulliNB",
    "sklearn.naive_bayes.MultinomialNB",
    "sklearn.neighbors.KNeighborsClassifier",
    "sklearn.neural_network.MLPClassifier",
    "sklearn.tree.DecisionTreeClassifier",
    "sklearn.tree.ExtraTreeClassifier",
)

# A series number spells out its metric, dataset and learner, which saves a join on every row.
_PER_METRIC, _PER_DATASET = 100_000_000, 100


def package_folder() -> Path:
    # Importing lcdb fails on a dependency that it does not declare.
    spec = find_spec("lcdb")
    if spec is None or spec.origin is None:
        raise LcwhError("The lcdb package is missing. Install it with: pip install lcdb==0.1.0")
    return Path(spec.origin).parent


def dataset_tables() -> dict[str, str]:
    """The files that describe OpenML's datasets."""
    return {"in_package": str(package_folder() / "datasets.csv"), "others": str(Path(__file__).with_name("openml.csv"))}


def lcdb_source(name: str = "lcdb") -> Source:
    folder = package_folder()
    # Hashing 480 MB would take a fifth of the load.
    stats = [path.stat() for path in sorted(folder.glob("data*.csv"))]
    return Source(
        name,
        kind="lcdb",
        origin="LCDB 1.0, from the lcdb package",
        stage=partial(_stage, folder),
        content_mark=str([(stat.st_size, stat.st_mtime_ns) for stat in stats]),
    )


def _stage(folder: Path, connection: DuckDBPyConnection) -> Staged:
    connection.execute("set variable lcdb_folder = ?", [str(folder)])
    connection.execute(f"create or replace temp type lcdb_learner as enum {LEARNERS}")
    runs = " union all ".join(
        f"""
        select
            {index * _PER_METRIC} + openmlid * {_PER_DATASET} + enum_code(learner) as series,
            train_size, inner_seed * 5 + outer_seed as repeat, train_seconds, score_1, score_2, score_3
        from read_csv(
            getvariable('lcdb_folder') || '/database-{metric}.csv',
            auto_detect = false, header = true, quote = '', escape = '', buffer_size = 16000000,
            columns = {{
                openmlid: integer, learner: lcdb_learner, train_size: integer, size_test: varchar,
                outer_seed: utinyint, inner_seed: utinyint, train_seconds: double,
                score_1: double, score_2: double, score_3: double
            }}
        )"""
        for index, metric in enumerate(METRICS)
    )
    curves = f"""
        select
            series, slot, split,
            series % {_PER_METRIC} // {_PER_DATASET} as dataset,
            split_part({list(LEARNERS)}[1 + series % {_PER_DATASET}], '.', -1) as learner,
            {list(METRICS)}[1 + series // {_PER_METRIC}] as metric,
            metric = 'accuracy' and split = 'valid' as is_primary
        from (select distinct series from staged_means)
        cross join (values (1, 'train'), (2, 'valid'), (3, 'test')) as splits (slot, split)"""
    repeats = "select range as repeat, range % 5 as outer_seed, range // 5 as inner_seed from range(125)"
    return Staged([runs], f"from ({curves}) inner join ({metrics_query(METRICS)}) using (metric)", repeats=repeats)
