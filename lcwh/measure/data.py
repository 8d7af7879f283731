"""The data that models are trained on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import joblib
import numpy as np
import pandas as pd

from lcwh.errors import LcwhError, unknown_name
from lcwh.feedback import counted, notice, printable
from lcwh.ingest.files import formats
from lcwh.ingest.files.numbers import looks_numeric
from lcwh.ingest.files.table import Column, Part, Table, has_content, listing, unreadable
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

    @cached_property
    def digest(self) -> str:
        return str(joblib.hash([self.features, self.labels, self.groups]))

    @property
    def needs_preprocessing(self) -> bool:
        return isinstance(self.features, pd.DataFrame) and bool(
            self.features.select_dtypes(exclude=["number", "bool"]).shape[1] or self.features.isna().any(axis=None)
        )


def data_from(given: Any, labels: Any, groups: Any, ignore: str | Sequence[str] = ()) -> Data:
    """`labels` and `groups` are arrays, or the names of columns."""
    name, path, ignored = "data", None, [ignore] if isinstance(ignore, str) else list(ignore)
    if isinstance(given, str | Path):
        name, path = Path(given).stem, Path(given).resolve() if Path(given).is_file() else None
        given = (
            _read(path, [choice for choice in (labels, groups, *ignored) if isinstance(choice, str)])
            if path
            else _bundled(str(given))
        )
        labels = labels if path or labels is not None else "target"
    elif not isinstance(given, pd.DataFrame) and not hasattr(given, "tocsr"):
        given = given.to_pandas() if hasattr(given, "to_pandas") else np.asarray(given)
        if isinstance(given, np.ndarray) and given.ndim == 2 and pd.isna(given).any():
            given = pd.DataFrame(given).infer_objects()
    if labels is None:
        raise LcwhError(f"Name the column to predict with {argument('y')}.")
    columns = [choice for choice in (labels, groups, *ignored) if isinstance(choice, str)]
    for column in columns:
        if column not in getattr(given, "columns", ()):
            raise unknown_name("column", column, map(str, getattr(given, "columns", ())))
    labels, groups = (given[choice] if isinstance(choice, str) else choice for choice in (labels, groups))
    features, labels = given.drop(columns=columns) if columns else given, np.asarray(labels)
    if labels.shape != features.shape[:1] or (groups is not None and len(groups) != len(labels)):
        raise LcwhError(
            f"There are {features.shape[0]:,} rows, but labels of shape {labels.shape}. Give each row one"
            f" label, and one group or none."
        )
    kept = np.flatnonzero(~pd.isna(labels))
    if len(kept) < len(labels):
        notice(f"Left out {counted(len(labels) - len(kept), 'row')} without a label.")
    codes = None if groups is None else pd.factorize(np.asarray(groups)[kept], use_na_sentinel=False)[0]
    return Data(name, rows_of(features, kept), np.array(labels[kept].tolist()), codes, path)


def rows_of(features: Any, rows: Any) -> Any:
    if isinstance(features, pd.DataFrame):
        return features.iloc[rows]
    return features.tocsr()[rows] if hasattr(features, "tocsr") else features[rows]


def _bundled(name: str) -> pd.DataFrame:
    from sklearn import datasets

    if name not in BUNDLED:
        raise unknown_name("file or bundled dataset", name, BUNDLED)
    return getattr(datasets, f"load_{name}")(as_frame=True).frame


def _read(path: Path, named: list[str]) -> pd.DataFrame:
    with duckdb.connect() as connection, TemporaryDirectory() as scratch:
        with unreadable(str(path)):
            tables = formats.read_file(connection, path, Path(scratch))
        table = Table(connection, [Part(str(path), *tables[0])])
        # A row number would leak the label of a sorted file.
        ids = [column for column in table.columns if _is_row_id(column) and column.name not in named]
        columns = [column for column in table.columns if column not in ids]
        numeric = [column for column in columns if _holds_numbers(column)]
        for column in numeric:
            table.refuse_cell(column, f"{table.number(column)} is null and {has_content(column)}", "is not a number")
        cells = [
            table.number(column)
            if column in numeric
            else f"if({has_content(column)}, trim({column.sql}::varchar), null)"
            for column in columns
        ]
        frame = connection.sql(f"select {', '.join(cells)} from given").df()
    kinds = {"numbers": numeric, "categories": [column for column in columns if column not in numeric], "left out": ids}
    notice(
        printable(
            f"Read {path.name}. " + " ".join(f"{kind.capitalize()}: {listing(of)}." for kind, of in kinds.items() if of)
        )
    )
    return frame.set_axis([column.name for column in columns], axis=1).dropna(how="all")


def _is_row_id(column: Column) -> bool:
    is_named_so = words_of(column.name)[-1:] in (["id"], ["index"], ["uuid"])
    is_unique = len(set(column.cells)) == len(column.cells) and not any("." in cell for cell in column.cells)
    return column.is_unnamed or (is_named_so and is_unique)


def _holds_numbers(column: Column) -> bool:
    """Nearly all cells are enough: a stray word is a mistake to report, and does not make categories."""
    plain = [cell for cell in column.cells if looks_numeric(cell) and not cell.strip("+-0123456789.,eE% ")]
    return len(plain) >= 0.95 * len(column.cells)


def with_preprocessing(estimator: Any, features: pd.DataFrame) -> Any:
    """As one pipeline, so that it is fitted on each training subset alone."""
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder

    is_number = np.array([pd.api.types.is_numeric_dtype(kind) for kind in features.dtypes])
    encoder = OneHotEncoder(handle_unknown="ignore", max_categories=100, sparse_output=False)
    imputer = SimpleImputer(strategy="median", keep_empty_features=True)
    return make_pipeline(make_column_transformer((imputer, is_number), (encoder, ~is_number)), estimator)
