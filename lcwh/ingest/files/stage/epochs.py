"""One score for each run that was logged epoch by epoch."""

from dataclasses import dataclass

import numpy as np

from lcwh.feedback import counted
from lcwh.ingest.files.columns import listing
from lcwh.ingest.files.groups import Flags, Floats, Groups, Indices
from lcwh.ingest.files.infer.observations import Observations
from lcwh.ingest.files.infer.progress import moments_of
from lcwh.ingest.files.infer.reading import Reading
from lcwh.ingest.files.infer.rows import UNFINISHED
from lcwh.spelling import argument


@dataclass(frozen=True)
class _Logs:
    """Each array and grouping has an entry for each score."""

    found: Observations
    moment: Floats
    # The score, with the sign that makes higher better.
    merit: Floats
    is_training: Flags
    # The runs of one dataset, learner and labels.
    studies: Groups
    runs: Groups
    # One run's scores of one metric and split.
    lines: Groups

    def per_run(self, values: Floats, among: Flags) -> Floats:
        """The greatest value of each run, or -inf if it has none."""
        return self.runs.most(np.where(among, values, -np.inf))

    def moments_of_best(self) -> Floats:
        """For each line, the first moment at which it had its best score."""
        is_best = self.merit == self.lines.most(self.merit)[self.lines.codes]
        return self.lines.least(np.where(is_best, self.moment, np.inf))


def one_epoch_per_run(reading: Reading, found: Observations, rule: str | None) -> tuple[Observations, str]:
    """The scores that are kept, and how they were chosen."""
    logs = _logs_of(reading, found)
    is_logged = _is_logged_throughout(logs)
    if not is_logged.any():
        return found, ""
    is_judge = _judges(reading, logs, is_logged)
    judge = found.curves[found.curve[is_judge][0]]
    # The best of several test or training scores is no fair estimate, so it takes asking for.
    rule = rule or ("last" if judge.split in ("test", "train") else "best")
    last = logs.per_run(logs.moment, is_judge)
    best = logs.per_run(logs.moments_of_best()[logs.lines.codes], is_judge)
    is_empty = np.isinf(last)
    is_unfinished = ~is_empty & _stopped_short(logs, is_judge, is_logged)
    is_whole = ~(is_empty | is_unfinished)
    _leave_out(reading, logs, is_empty, "in a run without a validation score", f"without a {judge.metric} score")
    _leave_out(reading, logs, is_unfinished, UNFINISHED, "that stopped before the others while still improving")

    chosen = (best if rule == "best" else last)[logs.runs.codes]
    # A training score is often logged a few steps before each validation.
    latest = logs.lines.most(np.where(logs.moment <= chosen, logs.moment, -np.inf))[logs.lines.codes]
    is_chosen = ~is_logged | (logs.moment == np.where(logs.is_training, latest, chosen))
    in_whole_run = is_whole[logs.runs.codes]
    reading.tally.left_out["at another epoch"] += int((in_whole_run & ~is_chosen).sum())
    n_validations = np.bincount(logs.runs.codes, is_judge)
    if n_improving := int((is_whole & (best == last) & (n_validations > 1)).sum()):
        reading.notices.append(
            f"{n_improving:,} of {counted(int(is_whole.sum()), 'run')} were still improving at their last epoch, so"
            " longer training may change the curve."
        )
    if once := sorted(
        {f"{found.curves[one].split} {found.curves[one].metric}" for one in np.unique(found.curve[~is_logged])}
    ):
        reading.notices.append(f"Logged once per run, and taken as it is: {listing(once)}.")
    other = argument("epoch", "last" if rule == "best" else "best")
    by = f" by {judge.split} {judge.metric}" * (rule == "best")
    return found.where(in_whole_run & is_chosen), f"each run's {rule} {reading.layout.progress[0]}{by}; or give {other}"


def _logs_of(reading: Reading, found: Observations) -> _Logs:
    curves = found.curves
    signs = np.array(
        [1 if (its := reading.metrics.get(curve.metric)) and its.higher_is_better else -1 for curve in curves]
    )
    studies = found.studies()
    runs = studies.by(found.sizes, Groups.of(found.repeat))
    return _Logs(
        found,
        moment=moments_of(reading.table, reading.layout.progress).codes[found.row].astype(float),
        merit=signs[found.curve] * found.score,
        is_training=np.array([curve.split == "train" for curve in curves])[found.curve],
        studies=studies,
        runs=runs,
        lines=runs.by(Groups.of(found.curve)),
    )


def _is_logged_throughout(logs: _Logs) -> Flags:
    """As against a test score, which each run gets once, after its training."""
    curves = Groups.of(logs.found.curve)
    return (curves.counts > curves.counts_of(logs.lines))[curves.codes]


def _judges(reading: Reading, logs: _Logs, is_logged: Flags) -> Flags:
    """The scores of each study's leading validation curve."""
    found, metrics = logs.found, list(reading.metrics)
    splits = {"valid": 0, "test": 2, "train": 3}

    def rank(number: int) -> tuple[int, int, int]:
        curve = found.curves[number]
        return splits.get(curve.split, 1), metrics.index(curve.metric), number

    places = np.full(len(found.curves), np.inf)
    ranked = sorted(np.unique(found.curve[is_logged]), key=rank)
    places[ranked] = np.arange(len(ranked))
    return places[found.curve] == logs.studies.least(places[found.curve])[logs.studies.codes]


def _stopped_short(logs: _Logs, is_judge: Flags, is_logged: Flags) -> Flags:
    """A log does not say that its run died. But early stopping waits until some score has ceased to improve."""
    lengths = np.bincount(logs.runs.codes, is_judge).astype(np.intp)
    has_turned = (logs.moments_of_best() < logs.lines.most(logs.moment))[logs.lines.codes]
    is_improving = np.bincount(logs.runs.codes, has_turned & is_logged & ~logs.is_training) == 0
    studies = logs.studies.where(logs.runs.first_rows)
    points = studies.by(logs.found.sizes.where(logs.runs.first_rows))
    is_alone = _n_alike(points, lengths) == 1
    return is_improving & is_alone & (lengths < np.maximum(_usual(studies, lengths), _usual(points, lengths)))


def _n_alike(groups: Groups, lengths: Indices) -> Indices:
    alike = groups.by(Groups.of(lengths))
    return alike.counts[alike.codes]


def _usual(groups: Groups, lengths: Indices) -> Floats:
    """The length that most runs of each run's group share, or 0."""
    n_alike = _n_alike(groups, lengths)
    is_usual = (n_alike > 1) & (2 * n_alike > groups.counts[groups.codes])
    return groups.most(np.where(is_usual, lengths, 0.0))[groups.codes]


def _leave_out(reading: Reading, logs: _Logs, is_out: Flags, reason: str, description: str) -> None:
    if not is_out.any():
        return
    reading.tally.left_out[reason] += int(is_out[logs.runs.codes].sum())
    names = [_run_name(reading, logs.found, first) for first in logs.runs.first_rows[is_out]]
    reading.notices.append(f"Left out {counted(len(names), 'run')} {description}: {listing(names)}.")


def _run_name(reading: Reading, found: Observations, index: int) -> str:
    return reading.table.run_name(found.row[index]) if reading.table.holds_runs else found.describe(index)
