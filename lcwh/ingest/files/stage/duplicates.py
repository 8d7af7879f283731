"""Scores that share a curve, a size and a repeat: copies collapse, and others are refused."""

import numpy as np

from lcwh.errors import LcwhError
from lcwh.feedback import counted
from lcwh.ingest.files.groups import Groups
from lcwh.ingest.files.headers import role_of
from lcwh.ingest.files.infer.observations import Observations
from lcwh.ingest.files.infer.progress import moments_of
from lcwh.ingest.files.infer.reading import Reading
from lcwh.spelling import argument

_MOST_TRIED = 20


def without_copies(reading: Reading) -> Observations:
    found = reading.observations
    places = found.points.by(Groups.of(found.repeat))
    if reading.layout.progress:
        places = places.by(moments_of(reading.table, reading.layout.progress).where(found.row))
    if places.n == len(found):
        return found
    if not places.determine(values := Groups.of(found.score).by(Groups.of(found.spread))):
        raise _refusal(reading, places, values)
    is_first = np.zeros(len(found), dtype=bool)
    is_first[places.first_rows] = True
    reading.tally.left_out["an exact copy"] += len(found) - places.n
    reading.notices.append(f"Collapsed {counted(len(found) - places.n, 'score')} that had an exact copy.")
    return found.where(is_first)


def _refusal(reading: Reading, places: Groups, values: Groups) -> LcwhError:
    found, table = reading.observations, reading.table
    clashing = np.flatnonzero(places.codes == np.argmax(places.counts_of(values) > 1))
    first, second = clashing[0], clashing[np.argmax(values.codes[clashing] != values.codes[clashing[0]])]
    where = " and ".join(table.place(found.row[one]).removeprefix(f"{table.origin}, ") for one in (first, second))
    cures = _cures(reading, places, values, is_one_row=found.row[first] == found.row[second])
    return table.refusal(
        f"there are duplicate {found.curves[found.curve[first]].metric} scores of {found.describe(first)}"
        f" ({where})."
        f" {' '.join(cures)}"
    )


def _cures(reading: Reading, places: Groups, values: Groups, is_one_row: bool) -> list[str]:
    """Only those that would settle every clash."""
    table, layout = reading.table, reading.layout
    if is_one_row:
        return [f"Two columns hold the same kind of score. Choose one with {argument('score')}."]
    spare = [column for column in [*layout.unused(table), table.part] if column and column not in layout.keys]
    # A label has few values, and a message is not worth a pass over hundreds of columns.
    likely = sorted(spare, key=lambda column: len(set(column.cells)))[:_MOST_TRIED]
    telling = [
        column
        for column in likely
        if role_of(column.name) != "clock"
        and places.by(column.groups.where(reading.observations.row)).determine(values)
    ]
    cures = []
    if telling:
        column = min(telling, key=lambda column: column.groups.n)
        if column.is_numeric and not layout.size.varies:
            cures.append(f"{layout.size} never changes; if {column} is the size, give {argument('size', column.name)}.")
        repeats = " ".join(argument("repeat", one.name) for one in [*layout.repeats, column])
        cures.append(f"If {column} tells repeats apart, give {repeats}.")
        free = [role for role in ("learner", "dataset") if role not in layout.roles]
        if free and "" not in column.texts and not any(score.learner for score in layout.scores):
            cures.append(f"If it tells curves apart, give {argument(free[0], column.name)}.")
    if layout.progress:
        return cures or ["Add a column that tells the runs apart, such as their seed."]
    return [*cures, f"To make every row a repeat, give {argument('repeat', 'row')}."]
