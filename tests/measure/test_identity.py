"""Results are reused or replaced only by the learner that gave them."""

import importlib
import json
import os
import subprocess
import sys

import duckdb
import numpy as np
import pytest
import sklearn
from sklearn.datasets import load_iris
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

from lcwh import LcwhError
from lcwh.measure import splits
from lcwh.measure.identity import identity_of

X, Y = load_iris(return_X_y=True)
NOTEBOOK = """
import dataclasses, functools, logging, threading
import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

OFFSET = 101
WORDS = {"a", "b", "c", "d102"}
WEIGHTS = np.array([103.0])
LOG = logging.getLogger("notebook")
unrelated = 999

@dataclasses.dataclass
class Settings:
    scale: int = 104

@functools.cache
def cached(depth):
    return cached(depth - 1) if depth else 105

def helper(rows, power=106):
    return sum(row + OFFSET for row in rows) * 107

class Base(TransformerMixin, BaseEstimator):
    shift = 108
    def fit(self, rows, labels=None):
        self.unrelated = 109
        return self
    @property
    def width(self):
        return 110
    @staticmethod
    def height():
        return 111

class Step(Base):
    def transform(self, rows):
        LOG.debug("%s", (helper([1]), WORDS, WEIGHTS, cached(2), Settings(), "a" in {"x", "y", "z112"}))
        return rows

def scaling(factor):
    return lambda rows: rows * factor + 113

learner = make_pipeline(Step(), FunctionTransformer(scaling(114)), SVC(C=115))
"""
CONSTANT = """
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

class Constant(ClassifierMixin, BaseEstimator):
    def fit(self, rows, labels):
        self.classes_ = np.unique(labels)
        return self
    def predict(self, rows):
        from answers import answer
        return np.full(len(rows), answer())
"""
SKEWED = np.repeat([0, 1], [120, 30])


def notebook_learner(code):
    cells = {"__name__": "__main__"}
    exec(code, cells)
    return cells["learner"]


@pytest.mark.parametrize("number", range(101, 116))
def test_an_edit_to_anything_that_a_learner_uses_changes_its_identity(number):
    edited = NOTEBOOK.replace(str(number), "7")
    assert identity_of(notebook_learner(edited)) != identity_of(notebook_learner(NOTEBOOK))


def test_line_numbers_unused_globals_and_earlier_fits_do_not_count():
    moved = notebook_learner("\n\n" + NOTEBOOK.replace("999", "7")).fit(X, Y)
    assert identity_of(moved) == identity_of(notebook_learner(NOTEBOOK))


def test_nested_parameters_and_frozen_fits_count():
    learners = [
        *(GridSearchCV(SVC(), {"C": [1, last]}) for last in (2, 3)),
        *(GridSearchCV(SVC(), {"C": [1, 2]}, cv=KFold(folds)) for folds in (2, 3)),
        *(FrozenEstimator(SVC().fit(X[::step], Y[::step])) for step in (1, 2)),
        *(FunctionTransformer(function) for function in (np.log, np.exp, np.mean, np.median)),
    ]
    assert len(set(map(identity_of, learners))) == len(learners)


def test_the_versions_of_scikit_learn_and_of_the_splitting_code_count(monkeypatch, tmp_path):
    identities = {identity_of(SVC())}
    monkeypatch.setattr(sklearn, "__version__", "0.1")
    identities.add(identity_of(SVC()))
    (tmp_path / "splits.py").write_text("other = 'code'")
    monkeypatch.setattr(splits, "__file__", str(tmp_path / "splits.py"))
    assert len(identities | {identity_of(SVC())}) == 3


def test_the_versions_of_another_library_and_of_what_it_requires_count(monkeypatch, tmp_path):
    site = tmp_path / "site-packages"
    for name in ("outer", "inner"):
        (site / f"{name}.dist-info").mkdir(parents=True)
        (site / f"{name}.dist-info" / "top_level.txt").write_text(name)
    (site / "outer.py").write_text("")
    monkeypatch.syspath_prepend(site)
    learner = notebook_learner(NOTEBOOK.replace("def helper(rows, power=106):", "def helper(rows):\n    import outer"))

    def identity(outer, inner):
        (site / "outer.dist-info" / "METADATA").write_text(f"Name: outer\nVersion: {outer}\nRequires-Dist: inner>=1\n")
        (site / "inner.dist-info" / "METADATA").write_text(f"Name: inner\nVersion: {inner}\n")
        return identity_of(learner)

    assert len({identity(1, 1), identity(1, 1), identity(2, 1), identity(1, 2)}) == 3


def test_a_script_resumes_in_another_process_until_its_code_changes(tmp_path):
    def run(code, hash_seed, repeats):
        call = f"lcwh.Warehouse('w.duckdb').measure('iris', None, learner, sizes=[30], repeats={repeats}, jobs=1)"
        (tmp_path / "script.py").write_text(f"{code}\nimport lcwh\n{call}")
        environment = os.environ | {"PYTHONHASHSEED": str(hash_seed)}
        command = [sys.executable, "script.py"]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True).stderr

    run(NOTEBOOK, 1, 2)
    resumed, edited = run(NOTEBOOK, 2, 3), run(NOTEBOOK.replace("107", "7"), 2, 3)
    assert "2 already done" in resumed
    assert "source iris." in resumed
    assert "; 0 already done" in edited
    assert "source iris_2." in edited


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_edited_module_is_trained_afresh(warehouse, tmp_path, monkeypatch, jobs):
    (tmp_path / "constant.py").write_text(CONSTANT)
    monkeypatch.syspath_prepend(tmp_path)
    for answer in ("0", "0 + 1"):
        (tmp_path / "answers.py").write_text(f"def answer(): return {answer}")
        importlib.invalidate_caches()
        warehouse.measure(X, SKEWED, "constant.Constant", sizes=[30], repeats=4, jobs=jobs)
        del sys.modules["constant"]
        sys.modules.pop("answers", None)
    scores = warehouse.query("select distinct source, score from observations where split = 'valid' order by all")
    assert scores.to_numpy().tolist() == [["data", pytest.approx(0.8)], ["data_2", pytest.approx(0.2)]]


def test_other_parameters_under_one_name_get_another_source(warehouse):
    for cost in (1e4, 1e-4, 1e4):
        warehouse.measure(X, Y, {"svm": SVC(C=cost)}, sizes=[30], repeats=2, jobs=1)
    assert sorted(warehouse._store.source_names()) == ["data", "data_2"]


def test_a_source_without_identities_is_not_replaced(cli):
    command = ["measure", "iris", "--learner", "NearestMean", "--sizes", 30, "--jobs", 1]
    cli(*command)
    with duckdb.connect(cli.database) as connection:
        settings = json.loads(connection.sql("select settings from sources").fetchall()[0][0])
        del settings["learners"]
        connection.execute("update sources set settings = ?", [json.dumps(settings)])
    assert "source iris_2." in cli(*command).stderr


@pytest.mark.parametrize(
    "learners",
    [{1: SVC(C=1), "1": SVC(C=2)}, [make_pipeline(FunctionTransformer(np.abs), SVC())] * 2, ["SVC_rbf", "svc-rbf"]],
)
def test_two_learners_never_share_a_name(warehouse, learners):
    with pytest.raises(LcwhError, match="2 learners have the name"):
        warehouse.measure(X, Y, learners)
