"""The name of the curve, and of the repeat, that each score belongs to."""

import hashlib
import json
import re
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from lcwh.ingest.files.columns import Column, folded
from lcwh.ingest.files.groups import Groups, Indices
from lcwh.ingest.files.headers import Header, SizeRank, size_rank, split_of
from lcwh.ingest.files.infer.layout import Layout, Score
from lcwh.ingest.files.numbers import is_missing
from lcwh.ingest.files.table import Table

_MAX_METRICS = 1000


class Curve(NamedTuple):
    dataset: str
    learner: str
    labels: str
    metric: str
    split: str

    @property
    def study(self) -> tuple[str, str, str]:
        """What the curves of the same runs share."""
        return self.dataset, self.learner, self.labels


class Repeat(NamedTuple):
    number: int | None
    # Unless the number is its name.
    name: str | None = None

    def __str__(self) -> str:
        return self.name or str(self.number)


def name_curves(table: Table, layout: Layout, source: str, rows: Indices) -> tuple[list[Curve], Indices]:
    """The curves in the order of their first scores, and the curve of each column of scores in each of the rows."""
    for column in map(layout.roles.get, ("metric", "split")):
        if column and len(column.texts) > _MAX_METRICS:
            raise table.refusal(f"column {column} names more than {_MAX_METRICS:,} metrics or splits.")
    groups = Groups.whole(table.n_rows).by(*(column.groups for column in layout.keys)).where(rows)
    firsts = groups.first_rows
    order = np.argsort(firsts)
    named = _curves_at(rows[firsts[order]], layout, source)
    number_of = {curve: number for number, curve in enumerate(dict.fromkeys(named))}
    numbers = np.array([number_of[curve] for curve in named], np.int32).reshape(len(layout.scores), groups.n)
    return list(number_of), numbers[:, np.argsort(order)][:, groups.codes]


def _curves_at(rows: Indices, layout: Layout, source: str) -> list[Curve]:
    """For each column of scores in turn. There may be a million curves, so each distinct name is worked out once."""
    said = {role: column.texts_at(rows) for role, column in layout.roles.items() if column in layout.keys}
    datasets, learners, metrics, splits = (
        said.get(role, [""] * len(rows)) for role in ("dataset", "learner", "metric", "split")
    )
    datasets = [name or source for name in datasets] * len(layout.scores)
    learners = [score.learner or name or "model" for score in layout.scores for name in learners]
    kinds = [
        kind for score in layout.scores for kind in map(cache(partial(_kind, score, "split" in said)), metrics, splits)
    ]
    metrics = [metric for metric, _ in kinds]
    return list(
        map(
            Curve,
            _respelled(datasets),
            _respelled(learners),
            _labels_at(rows, layout.labels) * len(layout.scores),
            _respelled(metrics),
            _respelled(_splits_of(kinds, layout)),
        )
    )


def _kind(score: Score, has_splits: bool, metric: str, split: str) -> tuple[str, str]:
    # Trackers log "val_loss" as one name.
    if not has_splits and (header := Header.of(metric)).split and header.words:
        metric, split = "_".join(header.words), header.split
    return metric if metric and score.metric == "score" else score.metric, score.split or split_of(split) or split


def _labels_at(rows: Indices, columns: Sequence[Column]) -> list[str]:
    @cache
    def as_json(*values: str) -> str:
        labels = {column.name.lower(): value or None for column, value in zip(columns, values, strict=True)}
        return json.dumps(labels, sort_keys=True, separators=(",", ":"), ensure_ascii=False)

    return list(map(as_json, *(column.texts_at(rows) for column in columns))) if columns else [as_json()] * len(rows)


def _splits_of(kinds: list[tuple[str, str]], layout: Layout) -> list[str]:
    """Frameworks log the training score without a prefix: accuracy beside val_accuracy."""
    stated = {(metric.lower(), split) for metric, split in set(kinds)}
    is_log = bool(layout.progress) or size_rank(layout.size.name) == SizeRank.STEPS
    validates = any(split == "valid" for _, split in stated)

    @cache
    def unstated_split(metric: str) -> str:
        if (metric, "valid") not in stated and not (is_log and validates and metric == "loss"):
            return "valid"
        return "unstated" if (metric, "train") in stated else "train"

    return [split or unstated_split(metric.lower()) for metric, split in kinds]


def _respelled(names: list[str]) -> list[str]:
    """An "SVM" among "svm"s is the same name, and takes the first spelling."""
    first: dict[str, str] = {}
    spellings = {name: first.setdefault(folded(name), name) for name in dict.fromkeys(names)}
    return [spellings[name] for name in names]


def name_repeats(table: Table, layout: Layout, rows: Indices) -> tuple[list[Repeat], Indices]:
    """The repeats, and the repeat of each column of scores in each of the rows."""
    if layout.rows_are_repeats:
        codes, names = np.arange(len(rows)), [[f"row {row + 1}"] for row in rows]
    else:
        groups = Groups.whole(table.n_rows).by(*(column.groups for column in layout.repeats)).where(rows)
        codes, names = groups.codes, [_cells_at(row, layout.repeats) for row in rows[groups.first_rows]]
    by_fold = {
        fold: [_repeat("/".join([*cells, fold] if fold else cells)) for cells in names]
        for fold in dict.fromkeys(score.repeat for score in layout.scores)
    }
    repeats = list(dict.fromkeys(repeat for of_fold in by_fold.values() for repeat in of_fold))
    number_of = {repeat: number for number, repeat in enumerate(repeats)}
    numbers = np.array([[number_of[repeat] for repeat in by_fold[score.repeat]] for score in layout.scores], np.int32)
    return repeats, numbers[:, codes]


def _cells_at(row: int, columns: list[Column]) -> list[str]:
    return [cell for column in columns if not is_missing(cell := column.text_at(row))]


def _repeat(name: str) -> Repeat:
    if not name:
        return Repeat(None)
    if re.fullmatch(r"-?\d{1,15}(\.0)?", name):
        return Repeat(int(float(name)))
    # 52 bits, so that a double holds it exactly.
    return Repeat(int.from_bytes(hashlib.md5(name.encode(), usedforsecurity=False).digest()[8:], "little") >> 12, name)
