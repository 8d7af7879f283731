"""Splits in time, and those of a scikit-learn splitter."""

import copy
import re
import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import TimeSeriesSplit, check_cv

from lcwh.errors import LcwhError
from lcwh.feedback import counted
from lcwh.measure.data import Data
from lcwh.measure.splits import Fixed
from lcwh.spelling import argument
from lcwh.stats.batch import IntArray

N_ORIGINS = 5
# The rolling origins share this last part of the rows.
_LATER_SHARE = 0.2
_DATE = re.compile(
    r"\d{4}[/-]\d\d(-\d\d)?\b.*|\d{1,4}[./-](\d{1,2}|[A-Za-z]{3})[./-]\d{2,4}\b.*|\d\d?[A-Za-z]{3}\d{4}\b.*"
    r"|.*[A-Za-z]{3,9}\.? (\d{1,2}, )?\d{4}"
)
_DATE_IN_DIGITS = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\.0)?")


def looks_like_dates(column: "pd.Series[Any]") -> bool:
    """Nearly all cells are enough: a stray word does not make dates into categories."""
    if pd.api.types.is_datetime64_any_dtype(column) or isinstance(column.dtype, pd.PeriodDtype):
        return True
    is_number, sample = pd.api.types.is_numeric_dtype(column), column.dropna().head(200).astype(str)
    dates = sample[sample.str.fullmatch((_DATE_IN_DIGITS if is_number else _DATE).pattern)]
    return len(dates) > 0.9 * len(sample) and (is_number or bool(_readings(dates)))


def _readings(texts: "pd.Series[Any]") -> "list[pd.Series[Any]]":
    """The dates with the month first and with the day first, as far as each reading fits them all."""
    found = []
    for options in ({"format": "ISO8601"}, {"dayfirst": False}, {"dayfirst": True}):
        with suppress(ValueError, TypeError), warnings.catch_warnings(action="ignore"):
            found.append(pd.to_datetime(texts.astype(str).where(texts.notna()), utc=True, **options))
            if "format" in options:
                break
    return found


def as_numbers(times: Any, name: str) -> Any:
    """Numbers as they are, and dates as days. NaN where there is none."""
    column = pd.Series(np.asarray(times)).infer_objects()
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(dtype=float)
    if not (readings := _readings(column)):
        raise LcwhError(f"{name} holds neither numbers nor dates of one format. Write its dates like 2024-12-31.")
    if not readings[0].equals(readings[-1]):
        raise LcwhError(f"The dates in {name} could have the day or the month first. Write them like 2024-12-31.")
    return ((readings[0] - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)).to_numpy(dtype=float)


def rolling_origins(times: Any, groups: IntArray | None, n_origins: int) -> Fixed:
    """Each origin holds out the stretch after it. Rows of one moment stay on one side, and so do groups.

    Where there are few different times, there are fewer origins.
    """
    if np.isnan(times).any():
        raise LcwhError(f"{np.isnan(times).sum():,} of the rows have no time. Give each one, or leave those rows out.")
    order = np.argsort(times, kind="stable")
    wanted = np.linspace(1 - _LATER_SHARE, 1, n_origins + 1)[:-1] * len(order)
    moments = np.flatnonzero(np.diff(times[order])) + 1
    if not len(moments):
        raise LcwhError("All rows are of one time, so none are later.")
    origins = np.unique([moments[np.abs(moments - place).argmin()] for place in wanted])
    pairs = []
    for origin, end in zip(origins, [*origins[1:], len(order)], strict=True):
        train, held = order[:origin], order[origin:end]
        if groups is not None:
            held = held[~np.isin(groups[held], groups[train])]
        if not len(held):
            raise LcwhError(
                f"No group is new after one of the origins. Give fewer {argument('repeats')}, or score on new groups"
                f" at any time by leaving the time out with {argument('ignore')}."
            )
        pairs.append((train, held))
    return Fixed(pairs, True, f"{counted(len(pairs), 'rolling origin')} that held out the rows that followed")


def from_splitter(cv: Any, data: Data, is_classification: bool, seed: int) -> Fixed:
    try:
        splitter = check_cv(cv, data.labels, classifier=is_classification)
        if getattr(splitter, "random_state", 0) is None and getattr(splitter, "shuffle", True):
            splitter = copy.copy(splitter)
            splitter.random_state = seed
        with warnings.catch_warnings(action="ignore"):
            pairs = [
                (np.asarray(one), np.asarray(other))
                for one, other in splitter.split(data.features, data.labels, data.groups)
            ]
    except (ValueError, TypeError, IndexError) as error:
        raise LcwhError(f"Cannot split the data with {argument('cv')}: {str(error).rstrip('.')}.") from error
    if not pairs or min(len(rows) for pair in pairs for rows in pair) == 0:
        raise LcwhError(f"Each split of {argument('cv')} needs rows to train on and rows to hold out.")
    if data.groups is not None and any(np.isin(data.groups[held], data.groups[train]).any() for train, held in pairs):
        raise LcwhError(f"{argument('cv')} puts rows of one group on both sides. Give a splitter such as GroupKFold.")
    name = type(splitter).__name__ if hasattr(cv, "split") or isinstance(cv, int) else "a given list"
    return Fixed(pairs, isinstance(splitter, TimeSeriesSplit), f"the {len(pairs)} splits of {name}")
