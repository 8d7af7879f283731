"""The dataset ids and learner names that go with an HDF5 file's first two axes."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lcwh.errors import LcwhError
from lcwh.feedback import counted, notice
from lcwh.spelling import argument

# The learners that have a file each, by the word in its name.
_LONE_LEARNERS = {"catboost": "CatBoost", "tabnet": "TabNet", "realmlp": "RealMLP", "tabpfn": "TabPFNv2"}
# The explorer's names, where they differ from those of LCDB 1.0.
_USUAL_NAMES = {
    "SVM_Linear": "SVC_linear",
    "SVM_Poly": "SVC_poly",
    "SVM_RBF": "SVC_rbf",
    "SVM_Sigmoid": "SVC_sigmoid",
    "Decision Tree": "DecisionTreeClassifier",
    "ExtraTree": "ExtraTreeClassifier",
    "PassiveAggressive": "PassiveAggressiveClassifier",
    "MLP": "MLPClassifier",
    "LDA": "LinearDiscriminantAnalysis",
    "QDA": "QuadraticDiscriminantAnalysis",
    "KNN": "KNeighborsClassifier",
    "ens.ExtraTrees": "ExtraTreesClassifier",
    "ens.RandomForest": "RandomForestClassifier",
    "ens.GradientBoosting": "GradientBoostingClassifier",
}


def usual_name(learner: str) -> str:
    """The one name that a learner has in every source."""
    return learner.rpartition(".")[2] if learner.startswith("sklearn.") else _USUAL_NAMES.get(learner, learner)


def dataset_ids(path: Path, holders: Sequence[Any], count: int, metadata: Path | None) -> list[str]:
    return (
        _from_file(path, holders, ("dataset", "openml"), count)
        or _from_tables(path, metadata, "datasets_*_ids.csv", count)
        or _refuse(path, metadata, "datasets_FULL_ids.csv or datasets_CC18_ids.csv", counted(count, "dataset"))
    )


def learner_names(path: Path, holders: Sequence[Any], count: int, metadata: Path | None) -> list[str]:
    names = _from_file(path, holders, ("learner",), count) or _from_tables(path, metadata, "learner_zoo*.csv", count)
    if not names and count == 1:
        names = [name for word, name in _LONE_LEARNERS.items() if word in path.stem.lower()][:1]
        if not names:
            notice(f'{path} does not name its one learner, so it is called "{path.stem}", after the file.')
            names = [path.stem]
    names = names or _refuse(path, metadata, "learner_zoo.csv or learner_zoo_mixNB.csv", counted(count, "learner"))
    return list(map(usual_name, names))


def _from_file(path: Path, holders: Sequence[Any], words: Sequence[str], count: int) -> list[str]:
    """The format fixes no names for these lists, so any array or attribute that has one of `words` will do."""
    found = {
        key: np.atleast_1d(holder[key])
        for holder in holders
        for key in holder
        if any(word in key.lower() for word in words) and not key.lower().startswith(("n_", "num"))
    }
    for key in sorted(found, key=lambda key: "id" not in key.lower()):
        if found[key].shape == (count,):
            return [_text(value) for value in found[key].tolist()]
    for key, values in found.items():
        if values.ndim == 1 and len(values) > 1:
            raise LcwhError(f'{path} lists {len(values)} entries under "{key}", but its scores have {count}.')
    return []


def _text(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _from_tables(path: Path, metadata: Path | None, pattern: str, count: int) -> list[str]:
    for folder in [metadata] if metadata else [path.parent, path.parent / "metadata"]:
        for table in sorted(folder.glob(pattern)):
            try:
                with table.open(encoding="utf-8-sig", newline="") as lines:
                    names = [row[1].strip() for row in csv.reader(lines) if row][1:]
            except (OSError, UnicodeError, IndexError, csv.Error):
                raise LcwhError(f"{table} is not a CSV file with an index and a name on each line.") from None
            if len(names) == count:
                return names
    return []


def _refuse(path: Path, metadata: Path | None, table: str, what: str) -> list[str]:
    raise LcwhError(
        f"{path} does not list its {what}, and {metadata or path.parent} has no {table} of that length."
        f" Name LCDB 1.1's metadata folder with {argument('metadata')}."
    )
