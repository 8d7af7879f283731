"""What a learner needs before it can take the data. Each step is fitted on the training subset alone."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from lcwh.errors import LcwhError
from lcwh.measure.data import Data
from lcwh.measure.fits import fitted, group_splitters, is_pairwise
from lcwh.measure.splits import Splitter
from lcwh.spelling import argument

_TRIAL_ROWS = 200
_COLUMN_STEPS = ("Transformer", "Encoder", "Imputer", "Vectorizer", "Union")


def prepared(name: str, estimator: Any, data: Data, splitter: Splitter, scale: bool) -> Any:
    if group_splitters(estimator) and data.groups is None:
        raise LcwhError(f'The learner "{name}" splits by groups inside. Say what they are with {argument("groups")}.')
    if is_pairwise(estimator):
        if data.features.shape != (len(data.labels),) * 2 or scale:
            raise LcwhError(
                f'The learner "{name}" takes precomputed kernels or distances. Give it the square matrix between all'
                f" rows, and no {argument('scale')}."
            )
        return estimator
    own = make_pipeline(_scaler(data.features), estimator) if scale else estimator
    if not data.needs_preprocessing:
        return own
    # A pipeline that starts with such a step may need the columns as they are. Only a trial can tell.
    encoded = make_pipeline(_encoder(data.features, scale), estimator)
    if not any(word in type(_first_step(estimator)).__name__ for word in _COLUMN_STEPS):
        return encoded
    return own if _can_fit(own, data, splitter) or not _can_fit(encoded, data, splitter) else encoded


def _first_step(estimator: Any) -> Any:
    """Of the pipeline that a search or an ensemble wraps, if there is one."""
    pipelines = (part for part in [estimator, *estimator.get_params().values()] if isinstance(part, Pipeline))
    first = next((pipeline.steps[0][1] for pipeline in pipelines), None)
    return _first_step(first) if isinstance(first, Pipeline) else first


def _can_fit(estimator: Any, data: Data, splitter: Splitter) -> bool:
    rows = splitter.rows(0, min(round(_TRIAL_ROWS * splitter.rows_per_group**0.5), splitter.largest_size()))[0]
    # With a gap of each column that has one.
    rows = np.union1d(rows, data.features.isna().to_numpy().argmax(axis=0))
    with warnings.catch_warnings(action="ignore"):
        try:
            fitted(clone(estimator), data, rows)
        except Exception:
            return False
    return True


def _is_number(features: pd.DataFrame) -> Any:
    return np.array([pd.api.types.is_numeric_dtype(kind) for kind in features.dtypes])


def _encoder(features: pd.DataFrame, scale: bool) -> Any:
    encoder = OneHotEncoder(handle_unknown="ignore", max_categories=100, sparse_output=False)
    imputer = SimpleImputer(strategy="median", keep_empty_features=True)
    numbers = make_pipeline(imputer, StandardScaler()) if scale else imputer
    return make_column_transformer((numbers, _is_number(features)), (encoder, ~_is_number(features)))


def _scaler(features: Any) -> Any:
    """It leaves a frame's names and other columns as they are, and sparse data sparse."""
    if not isinstance(features, pd.DataFrame) or not all(isinstance(name, str) for name in features.columns):
        return StandardScaler(with_mean=not hasattr(features, "tocsr"))
    scaled = (StandardScaler(), _is_number(features))
    return make_column_transformer(scaled, remainder="passthrough", verbose_feature_names_out=False).set_output(
        transform="pandas"
    )
