"""What a column's name says about its part in a learning curve."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from lcwh.metrics import mentions_metric, words_of

_SPLITS = {
    "train": r"(x )?train|training|trn|tr|in sample",
    "valid": r"cross ?val\w*|(x )?val|(x )?valid|validation|cv|dev|eval|evaluation|oof|oob|resampling",
    "test": r"(x )?test|testing|te|out of sample|hold ?out|held ?out",
}
_STATISTICS = {
    "se": r"se|sem|(?<=(mae|mse|acc|auc) )err(or)?|std ?err(or)?|standard error",
    "std": r"std ?dev|std|sd|stdev|standard deviation",
    # "mean absolute error" and its like are metrics of their own.
    "mean": r"(mean|avg|average)(?! (abs|sq|precision|poisson|gamma|pinball|iou))",
    "other": r"min|max(?! error)|lower|upper|low|high|lo|hi|ci\d*|var|gap|diff|deltas?|rank"
    r"|[qp]\d\d|quantile|iqr|gain|reduction|improvement",
}
# A change in a metric, or a distance from it, need not run the way the metric does.
_CHANGE = (
    r"drop|decrease|decline|degradation|deficit|shortfall|increase|change|gap|diff|difference|delta|gain|reduction"
    r"|improvement"
)
_REPEAT = (
    r"(random |outer |inner |cv |data |split |train )?(seed|fold|repeat|repetition|rep|replicate|resample"
    r"|trial)|random state"
)
_COUNT = (
    r"size|n|num|number|count|sample|example|instance|rows|images|points|obs|observations|tokens|labell?ed"
    r"|data|shots?|m"
)
_NOT_TRAINING_DATA = (
    r"batch|test|val|valid|validation|eval|model|hidden|params?|parameters|features?|vocab|layers?|embed\w*|dim"
    r"|image|img|kernel|window|patch|file|classes|estimators|neighbors|trees|components|jobs|workers|leaf|time|sec\w*"
    r"|depth|width|heads|units|filters|channels|length|clusters|gpus|threads|year|memory|flops?"
    r"|seed|fold|runs|repeats|reps|splits|minority|positive|pos|warmup|dropout|learning|std|rate|per|id|index|idx"
)
_TIME_UNIT = r"step|epoch|iteration|iter|timesteps?|episodes?|updates?"
_PROGRESS = r"((global|train|training|trainer|current|eval|metrics)[ _/.]?)*_?(step|epoch|iteration|iter)"
_ROLES = {
    "repeat": rf"({_REPEAT}|run|split|cv)( (id|idx|index|no|num|number))?",
    "id": r"(run |experiment |job |full )?(id|uuid|name)",
    "learner": (
        r"(learner|model|algorithm|algo|classifier|clf|regressor|estimator|method|arch|architecture)("
        r" (name|type))?"
    ),
    "dataset": r"(data ?set|task|corpus|benchmark|featureset|openml ?id)( (name|id))?",
    "metric": r"(metric|measure|scoring|scorer|tag|key)( name)?",
    "count": r"(n|num|number of) (repeats|reps|runs|seed|fold|splits|trials)|repeats|runs",
    "seconds": r"(fit|train|training) ?(times?|seconds)( s)?",
    "clock": r".*\b(\w*times?|timestamp|seconds|secs?|duration|elapsed|date|created|version)\b.*",
}


class SizeRank(IntEnum):
    """How surely a name is that of the training size."""

    NONE = 0
    STEPS = 1
    FRACTION = 2
    PER_CLASS = 3
    COUNT = 4
    TRAINING_COUNT = 5


# The column that keeps a run's name whole, once its size and seed have been taken out.
FULL_NAME = "full name"
# What a header such as "accuracy ± SE" says of the spread in its cells.
_STATED_SPREAD = re.compile(r"(?<=\S)\s*(?:±|\+/-)([^()\[\]]*)")


def stated_spread(name: str) -> str:
    found = _STATED_SPREAD.search(name)
    return " ".join(words_of(found[1])) if found else ""


def plain_words(name: str) -> list[str]:
    """Without the prefixes that experiment trackers add, and without a stated spread."""
    name = _STATED_SPREAD.sub(" ", name)
    return words_of(
        re.sub(r"(?i)^(params?|metrics?|config|summary|hparams?|tags(\.mlflow)?)[./]|^param_", "", name.strip())
    )


def is_setting(name: str) -> bool:
    """By a tracker's prefix, or by a last word that makes "loss_weight" no loss."""
    return bool(re.search(r"(?i)^(params?|config|hparams?|tags)[./_]|[\W_](weight|lambda|coef|threshold)$", name))


@lru_cache(maxsize=10_000)
def counts_progress(name: str) -> bool:
    """The name "epoch" counts a run's progress, whereas "epochs" and "best_epoch" describe a whole run."""
    return bool(re.fullmatch(_PROGRESS, name.lower()))


def names_a_change(name: str) -> bool:
    """As "accuracy_drop" and "drop_in_accuracy" do. "drop_f1" and "accuracy_with_drop" are no changes."""
    pattern = rf"(?<!\bno)(?<!\bwith)(?<!\bwithout) ({_CHANGE})( (percent|pct))?$|\b({_CHANGE}) (in|of) |^(delta|diff) "
    return bool(re.search(pattern, " ".join(plain_words(name)))) and mentions_metric(name)


def is_count(name: str) -> bool:
    return bool(re.search(rf"\b({_COUNT}|labels|budget)\b", " ".join(plain_words(name))))


def _counts_scores(name: str) -> bool:
    """As "mae.n" does beside "mae.mean"."""
    return plain_words(name)[-1:] in (["n"], ["count"]) and mentions_metric(name)


def rules_out_size(name: str) -> bool:
    return bool(re.search(rf"\b({_NOT_TRAINING_DATA})\b", " ".join(plain_words(name))))


def is_data_size(name: str) -> bool:
    return size_rank(name) > SizeRank.STEPS


@lru_cache(maxsize=10_000)
def role_of(name: str) -> str | None:
    text = " ".join(plain_words(name))
    role = next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, text)), None)
    return role or ("count" if _counts_scores(name) else None)


def split_of(text: str) -> str | None:
    words = " ".join(words_of(text)).removesuffix(" set").removesuffix(" score")
    return next((split for split, pattern in _SPLITS.items() if re.fullmatch(pattern, words)), None)


@lru_cache(maxsize=10_000)
def size_rank(name: str) -> SizeRank:
    words = plain_words(re.sub(r"(?i)(train|training|sample|dataset|data|n|num)(size|train|samples)", r"\1 \2", name))
    text = " ".join(words)
    if re.fullmatch(rf"(\w+ )?((global|train|training|eval|val|valid|n|num) )?({_TIME_UNIT})", text):
        return SizeRank.NONE if re.match("warmup|best|max|per", text) else SizeRank.STEPS
    if re.fullmatch(rf"((train|training|labels|{_COUNT}|of) )+per (class|label|category)", text):
        return SizeRank.PER_CLASS
    if re.search(rf"\b({_NOT_TRAINING_DATA})\b", text):
        return SizeRank.NONE
    if re.search(r"\b(fraction|frac|ratio|percent|percentage|pct|proportion|portion|share)\b", text):
        return SizeRank.FRACTION
    if not re.search(rf"\b({_COUNT}|anchor)\b", text):
        return SizeRank.NONE
    if re.search(r"\b(train|training|labell?ed)\b", text):
        return SizeRank.TRAINING_COUNT
    neutral = rf"{_COUNT}|anchor|of|set|dataset|subset|seen|used|abs|total|no|k"
    return SizeRank.COUNT if all(re.fullmatch(neutral, word) for word in words) else SizeRank.NONE


@dataclass(frozen=True)
class Header:
    """A score column's name in parts: "split0_test_f1" is repeat 0, split test, and the words f1."""

    words: tuple[str, ...]
    split: str | None
    statistic: str | None
    repeat: str | None

    @staticmethod
    @lru_cache(maxsize=10_000)
    def of(name: str) -> "Header":
        text = " ".join(word for word in plain_words(name) if word != "percent")
        numbered = re.search(rf"\b(?:{_REPEAT}|run|split|cv) ?(?P<number>\d+)\b|^(?P<bare>\d+)$", text)
        text = text.replace(numbered[0], " ") if numbered else text
        text, statistic = _take(text, _STATISTICS)
        text, split = _take(text, _SPLITS)
        # "test" wins in scikit-learn's "cv_test_score".
        text, second = _take(text, {"test": _SPLITS["test"]})
        return Header(
            tuple(text.split()), second or split, statistic, numbered and (numbered["number"] or numbered["bare"])
        )


def _take(text: str, patterns: dict[str, str]) -> tuple[str, str | None]:
    for name, pattern in patterns.items():
        rest, found = re.subn(rf"\b(?:{pattern})\b", " ", text, count=1)
        if found:
            return " ".join(rest.split()), name
    return text, None
