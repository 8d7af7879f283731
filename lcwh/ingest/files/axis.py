"""Finding the training size."""

import re

from lcwh.ingest.files import headers, numbers
from lcwh.ingest.files.headers import Header, role_of
from lcwh.ingest.files.options import Options
from lcwh.ingest.files.table import Column, Table, listing
from lcwh.metrics import metric_of
from lcwh.spelling import argument


def find_size(table: Table, options: Options, notices: list[str]) -> Column:
    size = table.find(options.size) if options.size else _named_size(table) or _size_by_layout(table, notices)
    if headers.size_rank(size.name) == headers.STEPS:
        notices.append(f"The axis is {size}. Epochs and steps are not data sizes, so read size as training time.")
    return size


def _named_size(table: Table) -> Column | None:
    def rank(column: Column) -> tuple[bool, int]:
        named = headers.size_rank(column.name)
        is_fraction = all(re.match(r"0[.,]|1([.,]0*)?$|.*%$", cell) for cell in column.cells)
        return column.varies, min(named, headers.FRACTION) if is_fraction else named

    sizes = [
        column
        for column in table.columns
        if headers.size_rank(column.name) and column.is_numeric and not metric_of(column.name)
        # "train %" is as likely a score as a size.
        if (role_of(column.name) is None and (Header.of(column.name).words or column.name.strip() == "%"))
        or (column.name.lower().startswith("train") and "percent" in column.name.lower())
    ]
    best = [column for column in sizes if rank(column) == max(map(rank, sizes))]
    if any(column.cells != best[0].cells for column in best):
        raise table.refusal(f"{listing(best)} could each be the training size. Choose one with {argument('size')}.")
    return best[0] if best else None


def _size_by_layout(table: Table, notices: list[str]) -> Column:
    first, *rest = table.columns
    numbered = [column for column in table.columns if numbers.looks_numeric(column.name)]
    whole = [int(column.name) for column in numbered if column.name.isdecimal()]
    are_folds = len(whole) == len(numbered) and whole in (list(range(len(whole))), list(range(1, len(whole) + 1)))
    if len(numbered) == len(table.columns) and not (len(whole) == len(numbered) > 2 and not are_folds):
        raise table.refusal("its first row holds numbers, not column names. Add a header with a train_size column.")
    if len(numbered) > 2 and not are_folds:
        table.turn_headers_into_sizes(numbered)
        notices.append("The column headers are taken as the training sizes.")
        return table.columns[-2]
    if (
        rest
        and first.is_unnamed
        and first.is_numeric
        and first.varies
        and "0" not in first.cells
        and "2" not in first.cells[:2]
    ):
        notices.append(f"The unnamed first column is taken as the training size; {argument('size')} names another.")
        return first
    raise table.refusal(
        f"no column is clearly the training size among {listing(table.columns)}. Name it with {argument('size')}."
    )
