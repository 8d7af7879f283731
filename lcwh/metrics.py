"""What each metric is called, which way it runs, its range, and the gain that counts as negligible."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

# A gain is negligible below this share of a perfect score or a closed range, and otherwise below the second
# share of the distance to the best possible score or, without one, of the curve's span.
NEGLIGIBLE_OF_RANGE, NEGLIGIBLE_OF_DISTANCE = 0.01, 0.03


@dataclass(frozen=True)
class Metric:
    """`spellings` is a pattern over `words_of` a name. `function`, in sklearn.metrics, lets `measure` compute it."""

    name: str
    spellings: str
    higher_is_better: bool
    lowest: float | None = None
    highest: float | None = None
    function: str | None = None
    is_for_regression: bool = False

    def running(self, higher_is_better: bool, lowest: float | None = None, highest: float | None = None) -> Self:
        """The same metric after a change of sign or origin."""
        return replace(self, higher_is_better=higher_is_better, lowest=lowest, highest=highest)

    def range_for(self, least: float, most: float) -> tuple[float | None, float | None]:
        """The range that suits the scores: in percent if they are, and open wherever they leave it."""
        lowest, highest = self.lowest, self.highest
        if lowest is not None and highest == 1 and 1.5 < most <= 100:
            lowest, highest = 100 * lowest, 100
        return (
            None if lowest is None or least < lowest else lowest,
            None if highest is None or most > highest else highest,
        )

    @property
    def columns(self) -> dict[str, bool | float | None]:
        """As a stored curve has it."""
        return {
            "higher_is_better": self.higher_is_better,
            "min_possible_score": self.lowest,
            "max_possible_score": self.highest,
        }


# The first that matches counts, so "error rate" comes before "error", and "hamming loss" is a loss.
_KNOWN = [
    Metric("skill", r"skill|d ?2", True, None, 1),
    Metric("false_positive_rate", r"false positive rate|fpr", False, 0, 1),
    Metric("false_negative_rate", r"(miss|false negative) rate|fnr", False, 0, 1),
    Metric("error_rate", r"(error|err|misclassification) rate|[ewct]er", False, 0, 1, "zero_one_loss"),
    Metric("perplexity", r"perplexity|ppl", False, 1),
    Metric("logloss", r"log ?loss|nll|\w*entropy|bce|xent", False, 0, None, "log_loss"),
    Metric("rmse", r"n?rmse|rmsep|rmsecv|root mean squared? error", False, 0, None, "root_mean_squared_error", True),
    Metric("mse", r"n?mse|mean squared? error", False, 0, None, "mean_squared_error", True),
    Metric("mae", r"mae|mean absolute error", False, 0, None, "mean_absolute_error", True),
    Metric(
        "loss",
        r"\w*loss|error|err|n?r?msle|medae|[sw]?mape|mase|brier|deviance|bp[bc]|fid|ece|crps|cost|risk|regret"
        r"|misclassification|(rel|relative) l ?[12]|l ?[12] (rel|relative)",
        False,
        0,
    ),
    Metric("r2", r"[rq] ?2|r ?squared?|rsq|explained variance", True, None, 1, "r2_score", True),
    Metric(
        "correlation", r"kappa|qwk|mcc|matthews|pearsonr?|spearmanr?|kendall|corr\w*|ari|silhouette|gini", True, -1, 1
    ),
    Metric("accuracy", r"\w*accuracy|b?acc[15]?|top ?[15]|exact match|em", True, 0, 1, "accuracy_score"),
    Metric("auc", r"auc|auroc|roc|c index", True, 0, 1, "roc_auc_score"),
    Metric("f1", r"f ?[12]|f ?beta|f ?(score|measure)", True, 0, 1, "f1_score"),
    Metric("precision", r"precision|ppv", True, 0, 1, "precision_score"),
    Metric("recall", r"recall|sensitivity|sens|tpr", True, 0, 1, "recall_score"),
    Metric("jaccard", r"jaccard|m?iou", True, 0, 1, "jaccard_score"),
    Metric(
        "share",
        r"aupr|auprc|specificity|spec|tnr|npv|dice|m?ap ?\d*|ndcg|mrr|bleu|rouge\w*|meteor|chr ?f|ssim|nmi"
        r"|(hit|success|win) rate",
        True,
        0,
        1,
    ),
    Metric("score", r"psnr|reward|likelihood|score", True),
]
METRICS = {metric.name: metric for metric in _KNOWN}
_ANY_METRIC = re.compile(rf"\b({'|'.join(metric.spellings for metric in _KNOWN)})\b")
# These also name tasks and variants, as in "credit risk auc" and "error top 1", so any other metric's word beats them.
_VAGUE = re.compile(r"score|risk|cost|regret|reward|likelihood|top ?[15]")
_PREPOSITION = re.compile(r" (of|at|on|for|with|per|by|under|vs) ")


class _Mention(NamedTuple):
    metric: Metric
    found: re.Match[str]


def words_of(name: str) -> list[str]:
    """Lower-case words, with plurals made singular: "valAccs (R²)" gives val, acc, r2."""
    return list(_words_of(name))


@lru_cache(maxsize=10_000)
def _words_of(name: str) -> tuple[str, ...]:
    name = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name).replace("²", "2").replace("^", "").replace("%", " percent ")
    words = re.findall(r"\d+\.\d+|[^\W_]+", name.replace("#", " num ").lower())
    plural = r"^(score|error|err|acc|size|sample|example|instance|step|epoch|iteration|fold|seed|auc|f1|mae|r?mse)s$"
    singular = (re.sub(plural, r"\1", word) for word in words)
    return tuple(word.replace("losses", "loss").replace("accuracies", "accuracy") for word in singular)


def split_metric(words: list[str]) -> tuple[Metric, str, str] | None:
    """The metric that the words name, its own words, and the rest. None too if they name two and neither leads."""
    text = " ".join(words)
    head = _head(text)
    if head is None:
        return None
    metric, found = head
    if {"neg", "negative", "negated"} & set(words[:1]) and not metric.higher_is_better:
        metric = metric.running(True, None, 0)
    elif re.search(r"\bneg\w* log ?likelihood", text):
        metric = metric.running(False)
    elif re.search(r"^(1|one minus) ", text) and metric.highest == 1:
        metric = metric.running(False, 0)
    return metric, found[0], " ".join((text[: found.start()] + text[found.end() :]).split())


def mentions_metric(name: str) -> bool:
    """Whether or not its direction can be told."""
    return bool(_ANY_METRIC.search(" ".join(words_of(name))))


@lru_cache(maxsize=10_000)
def _head(text: str) -> _Mention | None:
    if not _ANY_METRIC.search(text):
        return None
    mentions = [
        _Mention(metric, found) for metric in _KNOWN if (found := re.search(rf"\b({metric.spellings})\b", text))
    ]
    if _agree(mentions) or mentions[0].metric.name == "skill":
        return mentions[0]
    preposition = _PREPOSITION.search(text)
    phrase = text[: preposition.start()] if preposition else text
    mentions = [one for one in mentions if one.found.end() <= len(phrase)] or mentions
    mentions = [one for one in mentions if not _VAGUE.fullmatch(one.found[0])] or mentions[:1]
    if _agree(mentions):
        return mentions[0]
    first, last = min(mentions, key=lambda one: one.found.start()), max(mentions, key=lambda one: one.found.end())
    if last.found.start() - first.found.end() <= 1 and first.found.start() == 0:
        # "dice loss" and "loss dice" are both losses.
        return next(one for one in mentions if not one.metric.higher_is_better)
    # "focal loss accuracy" ends in its head word. "accuracy focal loss" could as well begin with it.
    return last if first.found.start() > 0 and last.found.end() == len(phrase) else None


def _agree(mentions: list[_Mention]) -> bool:
    return len({one.metric.higher_is_better for one in mentions}) == 1


def metric_of(name: str) -> Metric | None:
    found = split_metric(words_of(name))
    return found[0] if found else None
