"""A fitted classifier as the scorers see it."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if

from lcwh.stats.batch import IntArray


class RankedClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Answers as if the classes were named 0, 1, ... from the commonest on.

    The rarer of two is then both the class 1 and the last class, which is what each scorer takes as positive. Scorers
    can share a prediction only if they agree on that: scikit-learn's cache of predictions ignores `pos_label`.
    """

    def __init__(self, model: Any, classes: list[Any]) -> None:
        self.model, self.classes = model, classes

    @property
    def classes_(self) -> IntArray:
        return np.sort(self._ranks(self.model.classes_))

    def predict(self, features: Any) -> IntArray:
        return self._ranks(self.model.predict(features))

    @available_if(lambda self: hasattr(self.model, "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, features: Any) -> Any:
        return self._in_rank_order(self.model.predict_proba(features))

    @available_if(lambda self: hasattr(self.model, "decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, features: Any) -> Any:
        margins = np.asarray(self.model.decision_function(features))
        if margins.size > len(margins):
            return self._in_rank_order(margins)
        # A single margin speaks for the model's second class.
        first, second = self._ranks(self.model.classes_)
        return margins.ravel() if second > first else -margins.ravel()

    def _ranks(self, labels: Any) -> IntArray:
        """A label that the data does not have, such as an abstention, gets -1."""
        rank_of = {label: rank for rank, label in enumerate(self.classes)}
        return np.array([rank_of.get(label, -1) for label in np.ravel(labels).tolist()])

    def _in_rank_order(self, columns: Any) -> Any:
        order = np.argsort(self._ranks(self.model.classes_))
        if np.shape(columns)[1:] != order.shape:
            raise ValueError("the learner does not give one score for each class")
        return np.asarray(columns)[:, order]
