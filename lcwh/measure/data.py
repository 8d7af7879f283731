"""The data that models are trained on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd

from lcwh.errors import LcwhError, unknown_name
from lcwh.feedback import counted, notice, printable
from lcwh.ingest.files.columns import Column, cell_text, listing
from lcwh.ingest.files.inputs import Input
from lcwh.ingest.files.numbers import is_missing, looks_numeric
from lcwh.ingest.files.read.joining import joined
from lcwh.ingest.files.read.tables import parts_of
from lcwh.metrics import words_of
from lcwh.spelling import argument

BUNDLED = ("breast_cancer", "diabetes", "digits", "iris", "wine")


@dataclass(frozen=True)
class Data:
    name: str
    features: Any
    labels: Any
    groups: Any
    path: Path | None = None
    # As they were given.
    times: Any = None
    group_column: str | None = None
    # The columns that are features whatever they look like.
    kept: tuple[str, ...] = ()
    ignored: dict[str, Any] = field(default_factory=dict)

    @property
    def n_features(self) -> int:
        return int([*self.features.shape, 1][1])

    @cached_property
    def digest(self) -> str:
        return str(joblib.hash([self.features, self.labels, self.groups]))

    @property
    def needs_preprocessing(self) -> bool:
        return isinstance(self.features, pd.DataFrame) and bool(
            self.features.select_dtypes(exclude=["number", "bool"]).shape[1] or self.features.isna().any(axis=None)
        )


def data_from(
    given: Any,
    labels: Any,
    groups: Any,
    times: Any = None,
    ignore: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
) -> Data:
    """`labels`, `groups` and `times` are arrays, or the names of columns."""
    name, path, group_column = "data", None, groups if isinstance(groups, str) else getattr(groups, "name", None)
    ignored, kept_columns = ([names] if isinstance(names, str) else list(names) for names in (ignore, keep))
    if isinstance(given, str | Path):
        name, path = Path(given).stem, Path(given).resolve() if Path(given).is_file() else None
        others = [choice for choice in (labels, groups, times, *ignored) if isinstance(choice, str)]
        given = _read(path, others, kept_columns) if path else _bundled(str(given))
        labels = labels if path or labels is not None else "target"
    elif not isinstance(given, pd.DataFrame) and not hasattr(given, "tocsr"):
        given = given.to_pandas() if hasattr(given, "to_pandas") else np.asarray(given)
        if isinstance(given, np.ndarray) and given.ndim == 2 and pd.isna(given).any():
            given = pd.DataFrame(given).infer_objects()
    if labels is None:
        raise LcwhError(f"Name the column to predict with {argument('y')}.")
    columns = [choice for choice in (labels, groups, times, *ignored) if isinstance(choice, str)]
    label_column = labels if isinstance(labels, str) else None
    for column in columns + kept_columns:
        if column not in getattr(given, "columns", ()):
            raise unknown_name("column", column, map(str, getattr(given, "columns", ())))
    labels, groups, times = (given[one] if isinstance(one, str) else one for one in (labels, groups, times))
    # The time can be a feature as well.
    columns = [
        column for column in columns if column not in kept_columns or column in ignored or column == label_column
    ]
    features, labels = given.drop(columns=columns) if columns else given, np.asarray(labels)
    if labels.shape != features.shape[:1] or any(
        one is not None and len(one) != len(labels) for one in (groups, times)
    ):
        raise LcwhError(
            f"There are {features.shape[0]:,} rows, but labels of shape {labels.shape}. Give each row one"
            f" label, and one group and time or none."
        )
    kept = np.flatnonzero(~pd.isna(labels))
    if len(kept) < len(labels):
        notice(f"Left out {counted(len(labels) - len(kept), 'row')} without a label.")
    codes = None if groups is None else pd.factorize(np.asarray(groups)[kept])[0]
    if codes is not None and (n_missing := (codes < 0).sum()):
        raise LcwhError(f"{n_missing:,} of the rows have no group. Give each one, or leave those rows out.")
    aside = {column: given[column].iloc[kept] for column in ignored}
    times = None if times is None else np.asarray(times)[kept]
    labels, group_name = np.array(labels[kept].tolist()), group_column if isinstance(group_column, str) else None
    return Data(name, rows_of(features, kept), labels, codes, path, times, group_name, tuple(kept_columns), aside)


def rows_of(features: Any, rows: Any) -> Any:
    if isinstance(features, pd.DataFrame):
        return features.iloc[rows]
    return features.tocsr()[rows] if hasattr(features, "tocsr") else features[rows]


def _bundled(name: str) -> pd.DataFrame:
    from sklearn import datasets

    if name not in BUNDLED:
        raise unknown_name("file or bundled dataset", name, BUNDLED)
    return getattr(datasets, f"load_{name}")(as_frame=True).frame


def _read(path: Path, others: list[str], kept: list[str]) -> pd.DataFrame:
    table = joined(parts_of(Input(str(path), path))[:1])
    if not table.n_rows:
        raise table.refusal("it holds no rows.")
    # A row number would leak the label of a sorted file.
    ids = [column for column in table.columns if _is_row_id(column) and column.name not in others + kept]
    columns = [column for column in table.columns if column not in ids]
    numeric = [column for column in columns if _holds_numbers(column)]
    cells = {column.name: table.checked_numbers(column) if column in numeric else _texts(column) for column in columns}
    features = [column for column in columns if column.name not in others or column.name in kept]
    kinds = {
        "Numeric features": [column for column in features if column in numeric],
        "Categorical features": [column for column in features if column not in numeric],
        "Left out": ids,
    }
    notice(printable(f"Read {path.name}. " + " ".join(f"{kind}: {listing(of)}." for kind, of in kinds.items() if of)))
    return pd.DataFrame(cells).dropna(how="all")


def _texts(column: Column) -> list[str | None]:
    """As they were written, since the classes "a" and "A" may be two."""
    cells = (cell_text(value).strip() for value in column.values.to_pylist())
    return [None if is_missing(cell) else cell for cell in cells]


def _is_row_id(column: Column) -> bool:
    is_named_so = words_of(column.name)[-1:] in (["id"], ["index"], ["uuid"])
    is_unique = len(set(column.cells)) == len(column.cells) and not any("." in cell for cell in column.cells)
    return column.is_unnamed or (is_named_so and is_unique)


def _holds_numbers(column: Column) -> bool:
    """Nearly all cells are enough: a stray word is a mistake to report, and does not make categories."""
    plain = [cell for cell in column.cells if looks_numeric(cell) and not cell.strip("+-0123456789.,eE% ")]
    return len(plain) >= 0.95 * len(column.cells)
