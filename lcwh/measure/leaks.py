"""Columns through which a random split would let the held-out labels into training."""

import re
from typing import Any

import numpy as np
import pandas as pd

from lcwh.errors import LcwhError
from lcwh.feedback import notice, printable
from lcwh.measure.data import Data
from lcwh.measure.designs import as_numbers, looks_like_dates
from lcwh.measure.splits import Fixed
from lcwh.metrics import words_of
from lcwh.spelling import argument
from lcwh.stats.batch import FloatArray, IntArray

_IDENTIFIER_WORDS = {"id", "uuid", "guid", "mrn", "pid", "uid"}
_INDIVIDUAL = re.compile(
    "(account|animal|author|client|customer|device|document|donor|household|nhs|participant|pat|patient|person|player"
    "|pt|recording|session|speaker|student|u?subj|subject|user|video|writer)(code|id|key|name|no|nr|num|number)*"
)
_BIRTH_WORDS = {"birth", "birthdate", "birthday", "born", "dob"}
# The fewest values, and the least share of the label's variance that lies between them. A column with few values, or
# whose name does not give it away, needs a far larger share, since an ordinary category can say much of the label too.
_NAMED, _UNNAMED = ((6, 0.6), (20, 0.15)), ((40, 0.6),)


def refuse_leaks(data: Data, strata: IntArray | None, fixed: Fixed | None) -> None:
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
            if data.times is None and not _BIRTH_WORDS & set(words_of(str(name))) and _sees_future(column, fixed):
                instead = f" in place of {argument('cv')}" if fixed else ""
                raise LcwhError(
                    f'"{name}" holds dates, and these splits would train on the future. Hold out later rows with'
                    f" {argument('time', name)}{instead}, {otherwise}."
                )
        elif n_values := _as_identifier(str(name), column, labels, data.groups):
            raise LcwhError(
                f'"{name}" looks like an identifier: its {n_values:,} values repeat, and give the label away. These'
                f" splits would test on those that they train on. To learn how new ones score, hold each out whole"
                f" with {argument('groups', name)}. If only known ones matter, {otherwise}."
            )
    for name, column in data.ignored.items():
        if not looks_like_dates(column) and _as_identifier(name, column, labels, data.groups):
            notice(
                f'"{printable(name)}" is left out, but rows that share it are still on both sides of each split. New'
                f" ones may score far worse: {argument('groups', name)} measures that."
            )


def _sees_future(dates: "pd.Series[Any]", fixed: Fixed | None) -> bool:
    if fixed is None:
        return True
    days = pd.Series(as_numbers(dates, f'"{dates.name}"'))
    return any(days[train].max() > days[held].min() for train, held in fixed.pairs)


def _as_identifier(name: str, column: "pd.Series[Any]", labels: FloatArray, groups: IntArray | None) -> int:
    """The number of its values if it is one that leaks, and otherwise 0."""
    is_number = pd.api.types.is_numeric_dtype(column)
    if is_number and (column.dropna().astype(float) % 1).any():
        return 0
    words = words_of(name)
    is_named = bool(_IDENTIFIER_WORDS.intersection(words) or _INDIVIDUAL.fullmatch("".join(words)))
    codes, values = pd.factorize(column if is_number else column.astype(str), sort=True, use_na_sentinel=False)
    shares = [share for fewest, share in (_NAMED if is_named else _UNNAMED) if len(values) >= fewest]
    if not shares or len(values) > 0.9 * len(codes):
        return 0
    if groups is not None and (pd.Series(groups).groupby(codes).nunique() == 1).all():
        return 0
    counts = np.bincount(codes)
    means = pd.DataFrame(labels).groupby(codes).mean().to_numpy()
    within, total = ((labels - means[codes]) ** 2).sum() / (len(codes) - len(values)), labels.var(axis=0, ddof=1).sum()
    # A count, such as an age, also tells the label, but then its neighbouring values tell the same.
    is_smooth = is_number and not is_named and (np.diff(means, axis=0) ** 2).sum(axis=1).mean() < total / 2
    is_category = not is_named and counts.mean() > len(values)
    return len(values) if within < (1 - min(shares)) * total and not (is_smooth or is_category) else 0
