"""From a learner's name to a scikit-learn estimator."""

import ast
import re
from collections import Counter
from collections.abc import Mapping
from functools import partial
from importlib import import_module
from typing import Any

from lcwh.errors import LcwhError, unknown_name
from lcwh.ingest.imbalance import NEAREST_MEAN, Maker
from lcwh.ingest.lcdb import LEARNERS
from lcwh.measure.seeding import seeded

_SHORT_NAMES = {
    **{path.rpartition(".")[2]: path for path in LEARNERS},
    **{f"SVC_{kernel}": f"sklearn.svm.SVC(kernel='{kernel}')" for kernel in ("poly", "rbf", "sigmoid")},
    "SVC_linear": "sklearn.svm.LinearSVC",
    NEAREST_MEAN: "sklearn.neighbors.NearestCentroid",
}


def named_estimators(learners: Any) -> dict[str, Any]:
    """From a name, an estimator, a list of either, or a mapping from names to either."""
    if isinstance(learners, Mapping):
        pairs = [(str(name), _named(one)[1]) for name, one in learners.items()]
    else:
        pairs = [_named(one) for one in (learners if isinstance(learners, list | tuple) else [learners])]
    if not pairs:
        raise LcwhError("Give at least one learner.")
    ((name, count),) = Counter(name for name, _ in pairs).most_common(1)
    if count > 1:
        raise LcwhError(f'{count} learners have the name "{name}". Give none twice. In Python, a dict can name each.')
    return dict(pairs)


def classifier_makers(learners: Any) -> dict[str, Maker | None]:
    """For the imbalance study, which has a nearest mean of its own."""
    from sklearn.base import is_classifier

    makers: dict[str, Maker | None] = {}
    for name, estimator in named_estimators(learners).items():
        if not is_classifier(estimator):
            raise LcwhError(f"{name} is not a classifier, and the imbalance study needs one.")
        makers[name] = None if name == NEAREST_MEAN else partial(seeded, estimator)
    return makers


def _named(learner: Any) -> tuple[str, Any]:
    return _build(learner) if isinstance(learner, str) else (_name_of(learner), learner)


def _name_of(estimator: Any) -> str:
    if not hasattr(estimator, "fit") or isinstance(estimator, type):
        raise LcwhError(f"{estimator!r} is not a scikit-learn estimator. Give an instance, or a learner's name.")
    if steps := getattr(estimator, "steps", None):
        return " + ".join(_name_of(step) for _, step in steps if hasattr(step, "fit"))
    # A memory address would give the learner a new name in every process.
    return re.sub(r" at 0x[0-9a-fA-F]+", "", " ".join(repr(estimator).split())).removesuffix("()")


def _build(text: str) -> tuple[str, Any]:
    path, _, arguments = text.strip().partition("(")
    by_letters = {re.sub(r"[\W_]", "", name).lower(): name for name in _SHORT_NAMES}
    short = by_letters.get(re.sub(r"[\W_]", "", path).lower())
    if short is None and "." not in path:
        raise LcwhError(f"{unknown_name('learner', path, _SHORT_NAMES)} An import path works too.")
    full, _, preset = _SHORT_NAMES.get(short or "", path).partition("(")
    module, _, class_name = full.rpartition(".")
    try:
        estimator = _maker(module, class_name)(**_parameters(preset) | _parameters(arguments))
        estimator.get_params()
        if hasattr(estimator, "_parameter_constraints"):
            estimator._validate_params()
    except (ImportError, AttributeError, TypeError, ValueError, SyntaxError) as error:
        raise LcwhError(
            f'Cannot make the learner "{text}": {str(error).rstrip(".")}. Write it like sklearn.svm.SVC(C=10).'
        ) from error
    return (short or class_name) + (f"({arguments}" if arguments.strip(") ") else ""), estimator


def _maker(module: str, class_name: str) -> Any:
    import sklearn

    has_successor = tuple(map(int, re.findall(r"\d+", sklearn.__version__)[:2])) >= (1, 8)
    if has_successor and (module, class_name) == ("sklearn.linear_model", "PassiveAggressiveClassifier"):
        return _passive_aggressive
    return getattr(import_module(module), class_name)


def _passive_aggressive(C: float = 1.0, loss: str = "hinge", **shared: Any) -> Any:
    """The equivalent that scikit-learn documents for the class, which it deprecates in 1.8 and drops in 1.10."""
    from sklearn.linear_model import SGDClassifier

    rates = {"hinge": "pa1", "squared_hinge": "pa2"}
    if loss not in rates:
        raise ValueError(f"its loss must be {' or '.join(rates)}")
    return SGDClassifier(loss="hinge", penalty=None, learning_rate=rates[loss], eta0=C, **shared)


def _parameters(arguments: str) -> dict[str, Any]:
    """Only literals: a learner's name never runs code."""
    call = ast.parse(f"f({arguments or ')'}", mode="eval").body
    if not isinstance(call, ast.Call) or call.args:
        raise ValueError("its parameters need names")
    return {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
