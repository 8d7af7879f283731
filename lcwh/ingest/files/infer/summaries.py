"""The spreads and counts beside scores that are means."""

import re
from dataclasses import replace

import numpy as np

from lcwh.ingest.files.columns import Column
from lcwh.ingest.files.groups import Floats
from lcwh.ingest.files.headers import Header, plain_words, role_of, stated_spread
from lcwh.ingest.files.infer.layout import Layout, Score
from lcwh.ingest.files.numbers import SPREAD
from lcwh.ingest.files.table import Table

# Beyond this, a bare "n" counts rows of data.
_MOST_REPEATS = 100
# Standard errors in half of an interval, by its level. The normal's figure errs towards more noise than a t's.
_ERRORS_IN_MARGIN = {"90": 1.645, "99": 2.576}


def counts_repeats(table: Table, column: Column, sizes: Floats) -> bool:
    """Beside a spread: "count", "folds" and their like, or an "n" that is small and does not grow with the size."""
    name = column.name.strip().lower()
    if name not in ("n", "count", "folds", "seeds", "reps", "trials", "replicates") or not column.is_numeric:
        return False
    counts = table.numbers(column)[np.argsort(sizes)]
    counts = counts[~np.isnan(counts)]
    if not (len(counts) and (counts == counts.round()).all() and any(map(_holds_spreads, table.columns))):
        return False
    grows = (np.diff(counts) >= 0).all() and counts[-1] > counts[0]
    return name != "n" or not (grows or counts.max() > _MOST_REPEATS)


def _holds_spreads(column: Column) -> bool:
    return Header.of(column.name).statistic in ("std", "se") or any(re.search(SPREAD, cell) for cell in column.cells)


def with_summary(score: Score, table: Table, layout: Layout) -> Score:
    """With the columns of its spread and its count, if there are any."""
    header = Header.of(score.column.name)
    counts = [column for column in table.columns if role_of(column.name) == "count" and column.is_numeric]
    own = [
        column
        for column in counts
        if Header.of(" ".join(plain_words(column.name)[:-1])) == replace(header, statistic=None)
    ]
    score = replace(score, count=own[0] if own else layout.roles.get("count"))
    if stated := stated_spread(score.column.name):
        if re.search(r"\bci(?![a-z])|conf", stated):
            level = next((errors for level, errors in _ERRORS_IN_MARGIN.items() if level in stated), 1.96)
            return replace(score, errors_in_spread=level)
        return replace(score, errors_in_spread=1 if Header.of(stated).statistic == "se" else None)
    spreads = {Header.of(column.name): column for column in reversed(table.columns) if column is not score.column}
    # "train_std" goes with "train_score" too, and a bare "std" with whatever there is.
    for words, split in ((header.words, header.split), ((), header.split), ((), None)):
        for statistic in ("std", "se"):
            spread = spreads.get(Header(words, split, statistic, None))
            if header.repeat is None and spread and spread.is_numeric:
                _check_same_unit(table, score.column, spread)
                return replace(score, spread=spread, errors_in_spread=1 if statistic == "se" else None)
    return score


def _check_same_unit(table: Table, means: Column, spreads: Column) -> None:
    if means.cells and spreads.cells and len({any("%" in cell for cell in one.cells) for one in (means, spreads)}) > 1:
        raise table.refusal(
            f"only one of {means} and {spreads} has a percent sign, so the spread's unit is unclear. Write it in"
            " both or in neither."
        )
