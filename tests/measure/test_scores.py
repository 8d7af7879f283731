"""Scorers, seeds and learners give what scikit-learn gives when it is called directly."""

import numpy as np
import pytest
from sklearn import linear_model, metrics
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_classification
from sklearn.ensemble import StackingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge, SGDClassifier
from sklearn.model_selection import GridSearchCV, KFold, RandomizedSearchCV, RepeatedKFold, ShuffleSplit
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline, make_pipeline

from lcwh import LcwhError
from lcwh.measure.data import data_from
from lcwh.measure.fits import run_task
from lcwh.measure.learners import named_estimators
from lcwh.measure.plan import Request, plan
from lcwh.measure.scoring import scorer_for
from lcwh.measure.seeding import seeded

X, IS_RARE = make_classification(300, 6, weights=[0.7], flip_y=0.2, random_state=0)
OURS = ["auc", "logloss", "error_rate", "false_positive_rate", "false_negative_rate", "mae", "mse", "rmse"]
PAIRS = [(0, 1), (1, 2), (-1, 1), ("no", "yes"), (False, True), (2.0, 5.0)]


def names_for(n_classes):
    def suits(name):
        try:
            return bool(scorer_for(name, n_classes))
        except LcwhError:
            return False

    # The averages over samples are for several labels to a row.
    return [name for name in metrics.get_scorer_names() + OURS if suits(name) and not name.endswith("_samples")]


def measured(estimator, labels, names):
    """The held-out score of each metric, and the rows that were trained on and held out."""
    planned = plan(data_from(X, labels, None), {"it": estimator}, Request([200], 1, names))
    _, outcome = run_task(planned.job, planned.tasks[0])
    assert outcome["error"] is None
    return {name: scores[1] for name, scores in outcome["scores"].items()}, *planned.job.splitter.rows(0, 200)


def direct_scores(truth, predicted, probability):
    """With 1 as the positive class."""
    positive_ratio, negative_ratio = metrics.class_likelihood_ratios(truth, predicted)
    (_, false_positives), (false_negatives, _) = metrics.confusion_matrix(truth, predicted, normalize="true")
    return {
        **{
            name: getattr(metrics, f"{name}_score")(truth, predicted)
            for name in ("f1", "precision", "recall", "jaccard")
        },
        **dict.fromkeys(["auc", "roc_auc"], metrics.roc_auc_score(truth, probability)),
        "average_precision": metrics.average_precision_score(truth, probability),
        "neg_brier_score": -metrics.brier_score_loss(truth, probability),
        "logloss": metrics.log_loss(truth, probability),
        "error_rate": np.mean(truth != predicted),
        "positive_likelihood_ratio": positive_ratio,
        "neg_negative_likelihood_ratio": -negative_ratio,
        "false_positive_rate": false_positives,
        "false_negative_rate": false_negatives,
    }


@pytest.mark.filterwarnings("ignore:.*perfect score")
@pytest.mark.parametrize("learner", [LogisticRegression, GaussianNB])
@pytest.mark.parametrize(("common", "rare"), PAIRS + [pair[::-1] for pair in PAIRS])
def test_every_scorer_is_the_same_alone_and_in_company_with_the_rarer_class_positive(learner, common, rare):
    labels, names = np.where(IS_RARE, rare, common), names_for(2)
    together, train, held = measured(learner(), labels, names)
    model = learner().fit(X[train], IS_RARE[train])
    direct = direct_scores(IS_RARE[held], model.predict(X[held]), model.predict_proba(X[held])[:, 1])
    expected = {
        name: direct[name] if name in direct else metrics.get_scorer(name)(model, X[held], IS_RARE[held])
        for name in names
    }
    assert direct.keys() < together.keys()
    assert together == pytest.approx(expected, abs=1e-6)
    assert together == {name: measured(learner(), labels, [name])[0][name] for name in names}


@pytest.mark.parametrize("classes", [[0, 1, 2], ["c", "a", "b"], [7, -1, 3]])
def test_scores_of_three_classes_do_not_depend_on_their_names(classes):
    codes = np.digitize(X[:, 0] + np.random.default_rng(0).normal(size=len(X)), [-1, 0])
    names = ["accuracy", "f1_macro", "neg_log_loss", "roc_auc_ovr", "roc_auc_ovo_weighted", "top_k_accuracy"]
    scores, train, held = measured(LogisticRegression(), np.array(classes)[codes], names)
    model = LogisticRegression().fit(X[train], codes[train])
    assert scores == pytest.approx({name: metrics.get_scorer(name)(model, X[held], codes[held]) for name in names})


def test_every_regression_scorer_is_the_same_alone_and_in_company():
    target, names = 20 + X[:, 0] + IS_RARE, names_for(0)
    together, train, held = measured(Ridge(), target, names)
    assert together["mae"] == pytest.approx(
        metrics.mean_absolute_error(target[held], Ridge().fit(X[train], target[train]).predict(X[held]))
    )
    assert together == {name: measured(Ridge(), target, [name])[0][name] for name in names}


def test_the_learner_trains_on_the_users_labels():
    labels, learner = np.where(IS_RARE, "ill", "well"), LogisticRegression(class_weight={"ill": 9, "well": 1})
    scores, train, held = measured(learner, labels, ["precision"])
    predicted = learner.fit(X[train], labels[train]).predict(X[held])
    assert scores["precision"] == metrics.precision_score(labels[held], predicted, pos_label="ill")


def test_metrics_share_their_predictions(monkeypatch):
    calls, predict = [], GaussianNB.predict
    monkeypatch.setattr(GaussianNB, "predict", lambda self, rows: calls.append(len(rows)) or predict(self, rows))
    measured(GaussianNB(), 2 - IS_RARE, ["accuracy", "f1", "jaccard", "average_precision", "auc"])
    assert calls == [200, 60]


@pytest.mark.parametrize(
    "learner",
    [
        GridSearchCV(LogisticRegression(), {"C": np.logspace(-3, 1, 12)}, cv=ShuffleSplit(1), scoring="neg_log_loss"),
        StackingClassifier([("bayes", GaussianNB())], cv=KFold(3, shuffle=True)),
        make_pipeline(CalibratedClassifierCV(GaussianNB(), cv=RepeatedKFold(n_splits=2, n_repeats=2))),
        GridSearchCV(Pipeline([("last", GaussianNB())]), [{"last": [SGDClassifier("log_loss", alpha=0.1)]}], cv=2),
        RandomizedSearchCV(CalibratedClassifierCV(GaussianNB()), {"cv": [KFold(2, shuffle=True)]}, n_iter=1, cv=2),
    ],
    ids=["search", "stack", "pipeline", "estimator in a grid", "splitter in a grid"],
)
def test_nested_randomness_follows_the_seed(learner):
    assert len({measured(learner, IS_RARE, ["logloss"])[0]["logloss"] for _ in range(3)}) == 1


def test_seeding_keeps_a_fixed_state_and_leaves_the_users_objects_alone():
    frozen = FrozenEstimator(SGDClassifier().fit(X, IS_RARE))
    grid = {"cv": [KFold(shuffle=True, random_state=3), KFold(shuffle=True)]}
    copy = seeded(GridSearchCV(CalibratedClassifierCV(frozen), grid), 8)
    assert [splitter.random_state for splitter in copy.param_grid["cv"]] == [3, 8]
    assert (grid["cv"][1].random_state, frozen.estimator.random_state) == (None, None)


def test_passive_aggressive_takes_the_step_of_crammer_et_al():
    # PA-I moves by min(C, loss / |x|²), and PA-II by loss / (|x|² + 1 / 2C). Here the loss is 1 and |x|² is 4.
    for parameters, step in {"C=1": 1 / 4, "C=0.1": 0.1, "C=0.5, loss='squared_hinge'": 1 / 5}.items():
        (model,) = named_estimators(f"PassiveAggressiveClassifier({parameters}, fit_intercept=False)").values()
        assert model.partial_fit([[2.0]], [1], classes=[0, 1]).coef_.item() == pytest.approx(2 * step)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_passive_aggressive_equals_the_class_where_scikit_learn_has_it():
    if not hasattr(linear_model, "PassiveAggressiveClassifier"):
        pytest.skip("this scikit-learn has dropped the class")
    (ours,) = named_estimators("sklearn.linear_model.PassiveAggressiveClassifier(random_state=1)").values()
    theirs, labels = linear_model.PassiveAggressiveClassifier(random_state=1), np.arange(len(X)) % 3
    assert ours.fit(X, labels).coef_ == pytest.approx(theirs.fit(X, labels).coef_)
