"""Telling the user how their input was read."""

import numpy as np

from lcwh.feedback import notice, printable
from lcwh.ingest.files.columns import listing
from lcwh.ingest.files.headers import FULL_NAME
from lcwh.ingest.files.infer.layout import Score
from lcwh.ingest.files.infer.observations import Observations
from lcwh.ingest.files.infer.reading import Reading

_MOST_NAMES = 12


def show(reading: Reading, kept: Observations, epochs: str) -> None:
    table, layout, notices = reading.table, reading.layout, list(reading.notices)
    directions = [
        f"{name}: {'higher' if metric.higher_is_better else 'lower'} is better"
        for name, metric in reading.metrics.items()
    ]
    lines = {
        "size": str(layout.size),
        "scores": listing([score.column for score in layout.scores], _MOST_NAMES),
        "direction": listing(directions, _MOST_NAMES),
        "epoch": epochs,
        "repeats": _repeats(reading, kept),
        "curves": f"{np.count_nonzero(np.bincount(kept.curve)):,}"
        + (f", by {listing(layout.keys, _MOST_NAMES)}" if layout.keys else ""),
        "ignored": listing([column for column in layout.unused(table) if column.name != FULL_NAME], _MOST_NAMES),
    }
    if any(cell.endswith("%") for score in layout.scores for cell in score.column.cells):
        notices.append("A score with a percent sign is read as a share: 85% is 0.85.")
    if reading.is_one_subsample:
        notices.append("caret resamples one subsample of each size, so dips cannot be tested.")
    described = [f"  {title + ':':<11}{text}" for title, text in lines.items() if text]
    notice("\n".join(map(printable, [f"Read {table.origin}", *described, *(f"  {text}" for text in notices)])))


def _repeats(reading: Reading, kept: Observations) -> str:
    layout = reading.layout
    is_repeat = np.array([repeat.number is not None for repeat in kept.repeats])[kept.repeat]
    if not is_repeat.any():
        return "none: a single run" if np.isnan(kept.spread).all() else _summaries(layout.scores[0])
    counts = np.bincount(kept.points.codes, is_repeat).astype(int)
    fewest, most = max(counts.min(), 1), counts.max()
    by = listing(layout.repeats, _MOST_NAMES) or ("the rows" if layout.rows_are_repeats else "the columns")
    return f"{by}; {most} per size" if fewest == most else f"{by}; unequal, from {fewest} to {most} per size"


def _summaries(score: Score) -> str:
    is_error = score.errors_in_spread is not None
    summary = f"a mean and a {'standard error' if is_error else 'standard deviation'}"
    if score.count:
        return f"{summary} of {score.count} repeats"
    effect = "are tested as if there were two" if is_error else "cannot be tested"
    return f"{summary}; without their number in a column n_repeats, dips {effect}"
