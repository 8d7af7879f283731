"""Finding the training size."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from lcwh.arrow import to_arrow
from lcwh.errors import LcwhError
from lcwh.ingest.files import headers, numbers
from lcwh.ingest.files.columns import Column, listing
from lcwh.ingest.files.headers import Header, SizeRank, role_of
from lcwh.ingest.files.infer.summaries import counts_repeats
from lcwh.ingest.files.options import Options
from lcwh.ingest.files.table import Table
from lcwh.metrics import mentions_metric
from lcwh.spelling import argument


def with_a_row_per_size(table: Table, options: Options, notices: list[str]) -> Table:
    """The table itself, unless its headers are the sizes."""
    if options.size or _named_sizes(table):
        return table
    numbered = [column for column in table.columns if numbers.looks_numeric(column.name)]
    whole = [int(column.name) for column in numbered if column.name.isdecimal()]
    are_all_whole = len(whole) == len(numbered)
    are_folds = are_all_whole and whole in (list(range(len(whole))), list(range(1, len(whole) + 1)))
    are_sizes = len(numbered) > 2 and not are_folds
    if len(numbered) == len(table.columns) and not (are_sizes and are_all_whole):
        raise table.refusal("its first row holds numbers, not column names. Add a header with a train_size column.")
    if not are_sizes:
        return table
    notices.append("The column headers are taken as the training sizes.")
    # Row by row, as they were written.
    values = np.column_stack([table.checked_numbers(column) for column in numbered]).ravel()
    rows, positions = np.divmod(np.arange(len(values)), len(numbered))
    long = replace(table, columns=[column for column in table.columns if column not in numbered]).take(rows)
    sizes = Column.of("train_size", [column.name for column in numbered]).take(positions)
    return replace(long, columns=[*long.columns, sizes, Column("value", pa.chunked_array([to_arrow(values)]))])


def find_size(table: Table, options: Options, notices: list[str]) -> Column:
    size = table.find(options.size) if options.size else _likeliest_size(table, options, notices)
    if headers.size_rank(size.name) == SizeRank.STEPS:
        notices.append(f"The axis is {size}. Epochs and steps are not data sizes, so read size as training time.")
        if table.holds_runs and len(table.parts) > 1 and not options.size:
            notices.append(
                f"No size varies among the runs. {argument('size')} names its parameter, or the word before it in"
                f" their paths; {argument('size', 'file')} takes the first number there."
            )
    return size


def _likeliest_size(table: Table, options: Options, notices: list[str]) -> Column:
    named = _named_sizes(table)
    varying = _best_named(table, [column for column in named if column.varies])
    if varying and headers.size_rank(varying.name) != SizeRank.STEPS:
        return varying
    scores = [table.named(name) for name in options.score]
    evident = [column for column in table.columns if column not in scores and _behaves_like_size(column)]
    if varying:
        evident = [column for column in evident if _outranks_steps(column, varying)]
    if len(evident) == 1:
        which = "The unnamed first column" if evident[0].is_unnamed else str(evident[0])
        notices.append(f"{which} is taken as the training size, by its values; {argument('size')} names another.")
        return evident[0]
    if varying:
        return varying
    if evident:
        raise _ambiguity(table, evident)
    # The first job of a study has only one size.
    if single := _best_named(table, [column for column in named if headers.is_data_size(column.name)]):
        return single
    raise table.refusal(
        f"no column is clearly the training size among {listing(table.columns)}. Name it with {argument('size')}."
    )


def _ambiguity(table: Table, sizes: list[Column]) -> LcwhError:
    return table.refusal(f"{listing(sizes)} could each be the training size. Choose one with {argument('size')}.")


def _named_sizes(table: Table) -> list[Column]:
    named = [column for column in table.columns if _is_named_as_size(column.name) and column.is_numeric]

    def counts_repeats_at(size: Column, column: Column) -> bool:
        return size is not column and size.varies and counts_repeats(table, column, table.numbers(size, is_size=True))

    return [
        column
        for column in named
        if column.name.lower() != "n" or not any(counts_repeats_at(size, column) for size in named)
    ]


def _is_named_as_size(name: str) -> bool:
    if not headers.size_rank(name) or mentions_metric(name):
        return False
    # "train %" is as likely a score as a size, but "train_percent" is not.
    has_own_word = bool(Header.of(name).words) or name == "%" or bool(re.match("(?i)train.*percent", name))
    return has_own_word and role_of(name) is None


def _best_named(table: Table, sizes: list[Column]) -> Column | None:
    def rank(column: Column) -> tuple[bool, int, bool, bool]:
        named = headers.size_rank(column.name)
        is_fraction = all(re.match(r"0[.,]|1([.,]0*)?$|.*%$", cell) for cell in column.cells)
        is_of_a_run = column.is_parameter and named > SizeRank.STEPS
        # A log has both its epoch and its step, of which the step tells every row apart.
        is_logs_step = headers.counts_progress(column.name) and "step" in column.name.lower() and table.holds_runs
        is_plain_unit = not re.search("(?i)episode|update", column.name)
        return is_of_a_run, min(named, SizeRank.FRACTION) if is_fraction else named, is_plain_unit, is_logs_step

    highest = max(map(rank, sizes), default=None)
    best = [column for column in sizes if rank(column) == highest]
    if any(column.cells != best[0].cells for column in best):
        raise _ambiguity(table, best)
    return best[0] if best else None


def _behaves_like_size(column: Column) -> bool:
    """Whole numbers, or shares up to 1, that at least double and do not merely count the rows."""
    name = column.name
    if headers.size_rank(name) or role_of(name) or mentions_metric(name) or headers.rules_out_size(name):
        return False
    if Header.of(name).statistic or Header.of(name).repeat is not None or not column.is_numeric:
        return False
    values = np.unique([numbers.Notation(takes_suffix=True).value(cell) for cell in set(column.cells)])
    values = values[np.isfinite(values)]
    if column.is_unnamed:
        return len(values) > 1 and "0" not in column.cells and "2" not in column.cells[:2]
    if len(values) < 3 or values[0] < 0 or values[-1] < 2 * values[0]:
        return False
    are_counts = (values == values.round()).all() and not (values[0] <= 1 and np.median(np.diff(values)) == 1)
    are_shares = values[-1] == 1 and (values == values.round(2)).all() and bool(Header.of(name).words)
    return bool(are_counts or (are_shares and not Header.of(name).split))


def _outranks_steps(column: Column, steps: Column) -> bool:
    """A count that holds throughout a run, unlike one that grows with every step."""
    is_of_a_run = not headers.counts_progress(steps.name) or 2 * column.groups.n <= len(column.values)
    return headers.is_count(column.name) and is_of_a_run
