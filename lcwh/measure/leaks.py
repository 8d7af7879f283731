"""Columns through which a random split would let the held-out labels into training."""

from typing import Any

import numpy as np
import pandas as pd

from lcwh.errors import LcwhError
from lcwh.measure.data import Data
from lcwh.measure.designs import looks_like_dates
from lcwh.metrics import words_of
from lcwh.spelling import argument
from lcwh.stats.batch import FloatArray, IntArray

_IDENTIFIER_WORDS = {"id", "uuid", "guid", "mrn", "pid", "uid"}
_INDIVIDUALS = {
    "account", "animal", "author", "client", "customer", "device", "document", "donor", "household", "participant",
    "patient", "person", "player", "recording", "session", "speaker", "student", "subject", "user", "video", "writer",
}  # fmt: skip
_NAMING_WORDS = {"code", "key", "name", "no", "nr", "num", "number"}
# The fewest values, and the least share of the label's variance that lies between them. A column whose name does not
# give it away needs far more of both, since an ordinary category can say much of the label too.
_NAMED, _UNNAMED = (6, 0.15), (40, 0.9)


def refuse_leaks(data: Data, strata: IntArray | None, *, knows_time: bool) -> None:
    """`strata` is None for regression."""
    if not isinstance(data.features, pd.DataFrame):
        return
    labels = data.labels.astype(float)[:, None] if strata is None else np.eye(strata.max() + 1)[strata]
    for name, column in data.features.items():
        if name in data.kept:
            continue
        otherwise = (
            f"leave it out with {argument('ignore', name)}, or keep it as a feature with {argument('keep', name)}"
        )
        if looks_like_dates(column):
            if not knows_time:
                raise LcwhError(
                    f'"{name}" holds dates, and a random split would train on the future. Hold out later rows with'
                    f" {argument('time', name)}, {otherwise}."
                )
        elif n_values := _as_identifier(str(name), column, labels, data.groups):
            raise LcwhError(
                f'"{name}" looks like an identifier: its {n_values:,} values repeat, and give the label away. A random'
                f" split would test on those that it was trained on. Hold each out whole with"
                f" {argument('groups', name)}, {otherwise}."
            )


def _as_identifier(name: str, column: "pd.Series[Any]", labels: FloatArray, groups: IntArray | None) -> int:
    """The number of its values if it is one that leaks, and otherwise 0."""
    is_number = pd.api.types.is_numeric_dtype(column)
    if is_number and (column.dropna().astype(float) % 1).any():
        return 0
    words = set(words_of(name))
    is_named = bool(words & _IDENTIFIER_WORDS or (words & _INDIVIDUALS and words <= _INDIVIDUALS | _NAMING_WORDS))
    fewest, least_share = _NAMED if is_named else _UNNAMED
    codes, values = pd.factorize(column if is_number else column.astype(str), sort=True, use_na_sentinel=False)
    if not fewest <= len(values) <= 0.9 * len(codes):
        return 0
    if groups is not None and (pd.Series(groups).groupby(codes).nunique() == 1).all():
        return 0
    counts = np.bincount(codes)
    means = pd.DataFrame(labels).groupby(codes).mean().to_numpy()
    within, total = ((labels - means[codes]) ** 2).sum() / (len(codes) - len(values)), labels.var(axis=0, ddof=1).sum()
    # A count, such as an age, also tells the label, but then its neighbouring values tell the same.
    is_smooth = is_number and not is_named and (np.diff(means, axis=0) ** 2).sum(axis=1).mean() < total / 2
    is_category = not is_named and counts.mean() > len(values)
    return len(values) if within < (1 - least_share) * total and not (is_smooth or is_category) else 0
