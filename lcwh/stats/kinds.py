"""What the names of a learner and a metric tell the forecaster."""

import re
from functools import lru_cache

from lcwh.metrics import metric_of

# Each kind's family, and a pattern over the name in lower case, with spaces for punctuation. The first match counts.
_LEARNERS = {
    "dummy": ("dummy", r"dummy|majority"),
    "tabpfn": ("pretrained", r"tab ?(pfn|icl)"),
    "tabnet": ("network", r"tab ?net"),
    "realmlp": ("network", r"real ?mlp"),
    "mlp": ("network", r"mlp|multi ?layer ?perceptron|neural ?net"),
    "catboost": ("boosting", r"cat ?boost"),
    "gradient boosting": ("boosting", r"gradient ?boost|xgb|l(ight)? ?gbm|\b(h?gb[mt]?|gbdt)\b"),
    "extra trees": ("forest", r"extra ?trees"),
    "random forest": ("forest", r"forest|\brf\b"),
    "extra tree": ("tree", r"extra ?tree"),
    "decision tree": ("tree", r"decision ?tree|\b(tree|cart|dt)\b"),
    "linear svm": ("linear", r"sv[mcr] ?linear|linear ?sv[mcr]|sv[mcr] kernel linear"),
    "polynomial svm": ("kernel", r"sv[mcr].*poly"),
    "sigmoid svm": ("kernel", r"sv[mcr].*sigmoid"),
    "rbf svm": ("kernel", r"sv[mcr].*rbf|\bsv[cr]\b"),
    "passive aggressive": ("online", r"passive ?aggressive"),
    "perceptron": ("online", r"perceptron"),
    "sgd": ("online", r"sgd ?(classifier|regressor)"),
    "logistic": ("linear", r"logistic|log ?reg|logit"),
    "ridge": ("linear", r"\bridge"),
    "least squares": ("linear", r"linear ?regression|\bols\b"),
    "lasso": ("linear", r"lasso|elastic ?net"),
    "lda": ("linear", r"linear ?discriminant|\blda\b"),
    "qda": ("quadratic", r"quadratic ?discriminant|\bqda\b"),
    "bernoulli bayes": ("bayes", r"bernoulli ?(nb|naive)"),
    "multinomial bayes": ("bayes", r"multinomial ?(nb|naive)"),
    "complement bayes": ("bayes", r"complement ?(nb|naive)"),
    "gaussian bayes": ("bayes", r"gaussian ?(nb|naive)|naive ?bayes|\bg?nb\b"),
    "centroid": ("bayes", r"nearest ?(centroid|mean)"),
    "neighbours": ("neighbours", r"neighbou?rs|\bk ?nn\b"),
}
# Other metrics are known to the forecaster only by their range.
_METRICS = ("accuracy", "auc", "f1", "logloss", "r2", "rmse", "mse", "mae")

_FAMILIES = list(dict.fromkeys(family for family, _ in _LEARNERS.values()))
N_LEARNER_KINDS, N_FAMILIES, N_METRIC_KINDS = len(_LEARNERS), len(_FAMILIES), len(_METRICS)
UNKNOWN = -1
# By the learner's kind. The last entry serves UNKNOWN.
FAMILY_OF_KIND = [*(_FAMILIES.index(family) for family, _ in _LEARNERS.values()), UNKNOWN]


@lru_cache(maxsize=10_000)
def learner_kind(name: str) -> int:
    # A pipeline is named after its steps, of which the last is the learner.
    words = re.sub(r"[\W_]+", " ", name.rpartition(" + ")[2].lower())
    return next((kind for kind, (_, pattern) in enumerate(_LEARNERS.values()) if re.search(pattern, words)), UNKNOWN)


@lru_cache(maxsize=1000)
def metric_kind(name: str) -> int:
    metric = metric_of(name)
    known = metric and metric.name.replace("error_rate", "accuracy")
    return _METRICS.index(known) if known in _METRICS else UNKNOWN
